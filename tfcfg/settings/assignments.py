"""A value given to a setting, with where it was given and the releases that it is for."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from tfcfg.base import Code, Finding, Version, did_you_mean, listed
from tfcfg.base.versions import Bounds
from tfcfg.bazel.redaction import remember_secrets
from tfcfg.cpu.target import Target
from tfcfg.settings import keys, kinds
from tfcfg.settings.declaration import Setting, Variable
from tfcfg.settings.kinds import BadValueError, Raw
from tfcfg.settings.references import Template, without_quotes


class Assignment(NamedTuple):
    key: str
    value: Any
    source: str
    """`tfcfg.yaml:7`, `$CC_OPT_FLAGS`, `--set` and the like."""
    variable: Variable | None = None
    problem: Finding | None = None
    """Why the value cannot be used."""
    adds: bool = False
    """True if it adds to the list before it. From `in_force`, true if that list is the default."""
    section: Bounds | None = None
    """The key under `releases` that it stands in."""
    template: Template | None = None
    """The value as it was typed, if it names an environment variable."""

    @property
    def name(self) -> str:
        """What the user called it."""
        return self.variable.name if self.variable else self.key

    @property
    def is_ambient(self) -> bool:
        """Whether it is from a variable that shells export for other reasons."""
        return bool(self.variable and self.variable.ambient)

    @property
    def problem_can_wait(self) -> bool:
        """A bad value from the environment matters only if it is the one that counts."""
        return bool(self.variable or self.template)

    def is_for(self, release: Version | None) -> bool:
        """False if it stands in a section for other releases."""
        return self.section is None or (release is not None and self.section.covers(release))


def setting_named(key: str) -> Setting[Any] | None:
    """The setting that a key gives a value to, as `configs`, `configs+` and `defines.NAME` do."""
    tables = (s for s in keys.SETTINGS.values() if s.kind.is_table and key.startswith(f"{s.key}."))
    return keys.SETTINGS.get(key.removesuffix("+")) or next(tables, None)


def assign(
    key: str, raw: Raw, source: str, folder: str, environ: Mapping[str, str] | None = None
) -> Assignment:
    """From a file or the command line, where relative paths start from `folder`.

    Without `environ`, a dollar sign in the value is plain text.
    """
    setting = setting_named(key)
    if setting is None:
        return Assignment(key, None, source, problem=unknown_setting(key.removesuffix("+"), source))
    kind = setting.kind
    if key.endswith("+") and not kind.is_list:
        error = BadValueError("this setting is not a list", f"Write {setting.key} without the +.")
        return bad_assignment(key, error, source)
    if name := key.removesuffix("+").removeprefix(setting.key).removeprefix("."):
        raw = [f"{name}={text}" for text in ([raw] if isinstance(raw, str) else raw)]
    adds = key.endswith("+") or (kind.is_table and bool(raw))
    assignment = Assignment(setting.key, None, source, adds=adds)
    if environ is not None and (template := Template.find(raw, folder, is_path=kind.holds_paths)):
        return with_variables(assignment._replace(template=template), environ)
    return _with_value(assignment, lambda: raw, folder)


def with_variables(assignment: Assignment, environ: Mapping[str, str]) -> Assignment:
    """The assignment with these values for the variables that it names."""
    if assignment.template is None:
        return assignment
    template = assignment.template.knowing(environ)
    with suppress(BadValueError):  # It is reported below.
        raw = template.expanded()
        remember_secrets(dict(template.variables), [raw] if isinstance(raw, str) else raw)
    return _with_value(assignment._replace(template=template), template.expanded, template.folder)


def _with_value(assignment: Assignment, typed: Callable[[], Raw], folder: str) -> Assignment:
    kind = keys.SETTINGS[assignment.key].kind
    try:
        raw = typed()
        # An empty program is the default, as for `--set compiler.path=$UNSET`.
        is_default = raw == "" and (kind is kinds.PROGRAM or assignment.template is not None)
        value = None if is_default else kind.read(raw, folder)
    except BadValueError as error:
        problem = bad_assignment(assignment.key, error, assignment.source).problem
        return assignment._replace(value=None, problem=problem)
    return assignment._replace(value=value, problem=None)


def assign_variable(setting: Setting[Any], variable: Variable, text: str) -> Iterator[Assignment]:
    is_switch = setting.kind is kinds.SWITCH
    text = without_quotes(text)
    if not (text or is_switch or variable.counts_when_empty):
        return
    source = f"${variable.name}"
    try:
        value = _read_variable(setting, variable, text)
    except BadValueError as error:
        problem = Code("bad-value").finding(str(error), fix=error.fix, place=source)
        yield Assignment(setting.key, None, source, variable, problem)
    else:
        yield Assignment(setting.key, value, source, variable)


def assign_objects(values: Mapping[str, object], source: str, at: str = "") -> Iterator[Assignment]:
    """From Python values, under dotted keys or in nested mappings. None restores the default."""
    for name, value in values.items():
        key = f"{at}{name}"
        if isinstance(value, Mapping) and not setting_named(key):
            yield from assign_objects(value, source, f"{key}.")
        elif value is None and key in keys.SETTINGS:
            yield Assignment(key, None, source)
        elif setting_named(key) is keys.CPU_TARGET and value is not None:
            yield _assign_targets(key, value, source)
        else:
            environ = None if isinstance(value, os.PathLike) else os.environ
            try:
                yield assign(key, _as_typed(key, value), source, os.curdir, environ)
            except BadValueError as error:
                yield bad_assignment(key, error, source)


def _assign_targets(key: str, value: object, source: str) -> Assignment:
    """Beside names and paths, a program may give machines that it has already read."""
    targets: list[object] = []
    for item in value if isinstance(value, list | tuple) else [value]:
        if isinstance(item, Target):
            targets.append(item)
            continue
        try:
            environ = None if isinstance(item, os.PathLike) else os.environ
            named = assign(key, _as_text(item), source, os.curdir, environ)
        except BadValueError as error:
            return bad_assignment(key, error, source)
        if named.problem:
            return named
        targets += named.value or ()
    return Assignment(keys.CPU_TARGET.key, tuple(targets), source, adds=key.endswith("+"))


def bad_assignment(key: str, error: BadValueError, source: str) -> Assignment:
    problem = Code("bad-value").finding(f"{key}: {error}", fix=error.fix, place=source)
    setting = setting_named(key)
    return Assignment(setting.key if setting else key, None, source, problem=problem)


def unknown_setting(key: str, source: str) -> Finding:
    if key in keys.SECTIONS:
        inside = [name for name in keys.SETTINGS if name.startswith(f"{key}.")]
        message, fix = f"{key} is a section, not a setting", f"It holds {listed(inside)}."
    else:
        message = f"there is no setting {key!r}"
        fix = f"{_suggestion(key)}`tfcfg schema` lists them all."
    return Code("unknown-setting").finding(message, fix=fix, place=source)


def _suggestion(key: str) -> str:
    last = key.rpartition(".")[2]
    for setting in keys.SETTINGS.values():
        if any(variable.name == last.upper() for variable in setting.variables):
            return f"The setting for {last.upper()} is {setting.key}. "
    misplaced = [name for name in keys.SETTINGS if name.rpartition(".")[2] == last]
    if len(misplaced) == 1:
        return f"Did you mean {misplaced[0]}? "
    top = () if "." in key else (*keys.SECTIONS, "profiles", "releases", "version")
    return did_you_mean(key.lower(), [*keys.SETTINGS, *top])


def _read_variable(setting: Setting[Any], variable: Variable, text: str) -> object:
    if variable.read:
        return variable.read(text)
    if setting.kind is kinds.SWITCH:
        return kinds.read_upstream_switch(text)
    if setting.kind is kinds.VERSION:
        return kinds.TEXT.read(text, None)  # Upstream passes it on unchecked.
    if setting.kind is kinds.PROGRAM and text != text.rstrip():
        raise BadValueError(
            f"{text!r} ends with a space",
            f'Remove it. In cmd, write set "{variable.name}=PATH", with the quotes.',
        )
    if setting.kind is kinds.PROGRAM and kinds.is_bare_name(text):
        raise BadValueError(
            f"{text!r} is a name, and upstream wants a path here",
            f"Give the whole path, or put the name in the setting {setting.key}.",
        )
    return setting.kind.read(text, None)


def _as_typed(key: str, value: object) -> Raw:
    if (
        isinstance(value, float)
        and key in keys.SETTINGS
        and keys.SETTINGS[key].kind.name == "version"
    ):
        raise BadValueError(
            f"the number {value} may have lost a final zero", "Pass it as a string."
        )
    setting = setting_named(key)
    if isinstance(value, Mapping) and setting and setting.kind.is_table:
        return [name if v is None else f"{name}={_as_text(v)}" for name, v in value.items()]
    return list(map(_as_text, value)) if isinstance(value, list | tuple) else _as_text(value)


def _as_text(value: object) -> str:
    if not isinstance(value, str | int | float | os.PathLike):
        raise BadValueError(
            f"a {type(value).__name__} cannot be a setting's value",
            "Pass text, a number, a path or a list.",
        )
    return str(value).lower() if isinstance(value, bool) else str(value)

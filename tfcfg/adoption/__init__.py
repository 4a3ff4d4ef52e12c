"""The library of `tfcfg init`: a first `tfcfg.yaml`, from the configuration that is there."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import attrs

from tfcfg.adoption.command import adopt_command
from tfcfg.adoption.rc_import import NO_FIXES, ForeignRc, adopt
from tfcfg.adoption.settings_text import SCHEMA_NAME, settings_text, without_secret
from tfcfg.base import Code, Finding, InputError
from tfcfg.base.writer import File
from tfcfg.bazel.expansion import COMMAND_LINE
from tfcfg.bazel.redaction import redacted_findings
from tfcfg.checkout import Checkout, read_checkout
from tfcfg.host import Host
from tfcfg.host.installation import read_installation
from tfcfg.knowledge import releases
from tfcfg.knowledge.trees import READ_BY_REPOSITORY_RULES
from tfcfg.planning.context import Context
from tfcfg.planning.plan import Plan
from tfcfg.planning.planner import attempt_plan
from tfcfg.planning.rules.python import exported_version
from tfcfg.settings import Settings, keys, layers
from tfcfg.settings.assignments import Assignment, assign
from tfcfg.settings.references import without_quotes
from tfcfg.settings.schema import json_schema

_USUAL_INTERPRETERS = ("./.venv/bin/python", "./venv/bin/python", "python3", "python")


class Starter(NamedTuple):
    settings_file: File
    schema_file: File
    """For editors, which find it through the settings file's first line."""
    findings: tuple[Finding, ...]


def make_starter(
    workspace: Path,
    path: Path,
    settings: Settings,
    host: Host,
    *,
    with_fixes: bool,
    rc: ForeignRc | None = None,
    command: ForeignRc | None = None,
    environ: Mapping[str, str] | None = None,
) -> Starter:
    """Without fixes, the file at `path` gives exactly the options that `rc` and `settings` give.

    A Bazel `command` comes after both. `environ` is searched for the variables that only the tree's
    repository rules read.
    """
    checkout = _read_checkout(workspace, settings, host)
    findings: list[Finding] = []
    not_here: list[Finding] = []
    if rc:
        # The file says which of the shell's general variables, such as $PREFIX, were meant.
        given = tuple(a for a in settings.assignments if not (a.variable and a.variable.ambient))
        settings = attrs.evolve(layers.checked(settings), assignments=given)
        adopted, findings, not_here = adopt(rc, checkout, settings, host, exactly=not with_fixes)
        settings = attrs.evolve(settings, assignments=(*adopted, *map(_adding_lines, given)))
    settings = layers.add(settings, [] if with_fixes else [NO_FIXES])
    planner = _Planner(workspace, host, {error.message for error in not_here})
    from_shell = []
    for assignment in _variables_for_bazel(planner.plan(settings), environ or {}):
        if left_out := _reason_to_leave_in_shell(assignment, with_fixes=with_fixes):
            findings.append(left_out)
        else:
            from_shell.append(assignment)
    settings = attrs.evolve(settings, assignments=(*from_shell, *settings.assignments))
    if command:
        settings, of_command = adopt_command(command, settings, planner.plan)
        findings += of_command
    plan = planner.plan(settings)

    folder = os.path.dirname(os.path.abspath(path))
    kept = [
        _fit_to_write(assignment, folder, host.environ, findings)
        for assignment in _worth_keeping(plan, planner)
    ]
    text = _text_that_works(planner, path, list(filter(None, kept)), findings)
    # A rule that stops at a missing path leaves its other settings unread.
    of_plan = [each for each in plan.findings if not (not_here and each.code == "no-effect")]
    return Starter(
        File(path, text),
        File(path.with_name(SCHEMA_NAME), json.dumps(json_schema(), indent=2) + "\n"),
        redacted_findings([*of_plan, *findings]),
    )


class _Planner(NamedTuple):
    """Plans as `write` does, but passes over what only the machine of an adopted file has."""

    workspace: Path
    host: Host
    not_here: set[str]
    """The messages of those errors."""

    def plan(self, settings: Settings) -> Plan:
        attempt = attempt_plan(self.workspace, settings, self.host)
        if errors := [error for error in attempt.errors if error.message not in self.not_here]:
            raise InputError(*errors)
        return attempt.plan


def _read_checkout(workspace: Path, settings: Settings, host: Host) -> Checkout:
    try:
        return read_checkout(workspace, settings, host)
    except InputError as error:
        findings = [
            _suggesting_installed(item, workspace, host) if item.code == "unknown-release" else item
            for item in error.findings
        ]
        raise InputError(*settings.problems, *findings) from None


def _suggesting_installed(error: Finding, workspace: Path, host: Host) -> Finding:
    key = keys.DOWNSTREAM_INSTALLED.key
    for name in _USUAL_INTERPRETERS:
        where = str(workspace / name) if "/" in name else name
        with suppress(InputError):
            release = read_installation(host, where).release
            fix = f"To build against the TensorFlow {release} that {name} has, set {key}.\n"
            value = os.path.relpath(where) if "/" in name else name
            return attrs.evolve(error, fix=fix + error.fix, settings={key: value})
    fix = f"To build against an installed TensorFlow, pass --set {key}=PYTHON.\n"
    return attrs.evolve(error, fix=fix + error.fix)


def _adding_lines(assignment: Assignment) -> Assignment:
    """Extra lines that the user gives come after those of the rc file, and do not replace them."""
    return assignment._replace(adds=True) if assignment.key == keys.EXTRA_LINES.key else assignment


def _worth_keeping(plan: Plan, planner: _Planner) -> Iterator[Assignment]:
    """The variables that count, and every option, in the order in which settings are declared."""
    for setting in keys.SETTINGS.values():
        assignment = layers.in_force(plan.settings, setting, plan.checkout.release)
        if assignment is None or (setting is keys.FIXES and assignment.adds):
            continue  # Adding to the default list of fixes leaves them all on.
        if assignment.variable and assignment not in plan.used and not planner.not_here:
            continue
        is_ambient = assignment.variable and assignment.variable.ambient
        is_from_shell = is_ambient and assignment.source.startswith("$")
        if not (is_from_shell and _changes_nothing(assignment, plan, planner)):
            is_whole = setting is keys.EXTRA_LINES or assignment.source == COMMAND_LINE
            yield assignment._replace(adds=assignment.adds and not is_whole)


def _changes_nothing(assignment: Assignment, plan: Plan, planner: _Planner) -> bool:
    """Whether the options are the same without it, as they mostly are without $PYTHONPATH."""
    others = tuple(item for item in plan.settings.assignments if item.key != assignment.key)
    try:
        without = planner.plan(attrs.evolve(plan.settings, assignments=others))
    except InputError:
        return False
    return [flag.option for flag in without.options] == [flag.option for flag in plan.options]


def _fit_to_write(
    assignment: Assignment, folder: str, environ: Mapping[str, str], findings: list[Finding]
) -> Assignment | None:
    """As much of it as is safe to write and reads back. The rest is added to `findings`."""
    template = assignment.template
    value = template.text if template else assignment.value
    texts = list(value) if isinstance(value, tuple) else [str(value)]
    safe = tuple(text for text in texts if without_secret(text, environ) is not None)
    if len(safe) < len(texts):
        findings.append(_left_out(assignment, "it seems to hold credentials", in_part=bool(safe)))
        template = template and template._replace(text=safe)
        return assignment._replace(value=safe, template=template) if safe else None
    raw = texts if isinstance(value, tuple) else texts[0]
    read = assignment if template else assign(assignment.key, raw, assignment.source, folder)
    if read.problem:
        findings.append(_left_out(assignment, f"the file would refuse it ({read.problem.message})"))
        return None
    if read.value != assignment.value:
        message = f"in the file, this relative path starts from {folder}"
        fix = f"Check {assignment.key} there."
        findings.append(Code("path-anchored").finding(message, fix=fix, place=assignment.source))
    return assignment


def _text_that_works(
    planner: _Planner, path: Path, kept: list[Assignment], findings: list[Finding]
) -> str:
    """Plan with the file as `write` will, since a setting is checked more than a variable is.

    A setting that is refused is left out and added to `findings`. Raise InputError if that fails.
    """
    while True:
        text = settings_text(kept, os.path.dirname(os.path.abspath(path)), planner.host.environ)
        written = layers.read_file(path, path.name, text)
        try:
            planner.plan(written)
            return text
        except InputError as failure:
            key_at = {assignment.source: assignment.key for assignment in written.assignments}
            refused = {key_at.get(error.place or "", ""): error for error in failure.findings}
        given = {assignment.key: assignment for assignment in kept}
        if not all(key and given[key].source.startswith("$") for key in refused):
            raise InputError(*(_at_source(error, given.get(key)) for key, error in refused.items()))
        for key, error in refused.items():
            findings.append(_left_out(given[key], f"the file would refuse it ({error.message})"))
        kept = [assignment for assignment in kept if assignment.key not in refused]


def _at_source(error: Finding, assignment: Assignment | None) -> Finding:
    return attrs.evolve(error, place=assignment.source) if assignment else error


def _left_out(assignment: Assignment, reason: str, *, in_part: bool = False) -> Finding:
    return Code("left-out").finding(
        f"{'part of ' if in_part else ''}{assignment.name} is left out of the file, since {reason}",
        fix="Keep passing it to `tfcfg write`, or add it by hand, with ${env:NAME} for a secret.",
        place=assignment.source,
    )


def _variables_for_bazel(plan: Plan, environ: Mapping[str, str]) -> Iterator[Assignment]:
    """A setting for each variable of the shell that ./configure ignores, and Bazel would read."""
    context = Context(plan.checkout, plan.settings, plan.host)
    if (exported := exported_version(context)) and not context.get(keys.PYTHON_VERSION):
        yield assign(keys.PYTHON_VERSION.key, exported[1], f"${exported[0]}", os.curdir)
    for name in sorted(environ.keys() & READ_BY_REPOSITORY_RULES.keys()):
        value = without_quotes(environ[name])
        is_written = any(f"_env={name}=" in flag.option for flag in plan.options)
        is_read = context.has(READ_BY_REPOSITORY_RULES[name])
        if value and is_read and not is_written:
            yield from _setting_for(context, name, value)


def _setting_for(context: Context, name: str, value: str) -> Iterator[Assignment]:
    own = {"WHEEL_NAME": keys.WHEEL_NAME.key}
    if context.peek(keys.ROCM_ENABLED) and context.has(releases.ROCM):
        own["TF_ROCM_AMDGPU_TARGETS"] = keys.ROCM_TARGETS.key
    if name in own and not (named := assign(own[name], value, f"${name}", os.curdir)).problem:
        yield named
    else:
        yield assign(keys.BAZEL_REPO_ENV.key, [f"{name}={value}"], f"${name}", os.curdir)


def _reason_to_leave_in_shell(assignment: Assignment, *, with_fixes: bool) -> Finding | None:
    name, fix = assignment.source.removeprefix("$"), "Keep it set in the shell that runs Bazel."
    if assignment.problem:
        reason = f"{assignment.key} would refuse its value"
    elif not with_fixes:
        reason = "--no-fixes keeps to what ./configure writes"
        fix = f"Bazel reads it. Keep it set in Bazel's shell, or give it in {assignment.key}."
    else:
        return None
    message = f"{name} is left out of the file, since {reason}"
    return Code("left-out").finding(message, fix=fix, place=assignment.source)

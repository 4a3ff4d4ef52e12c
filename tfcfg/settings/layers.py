"""The Settings value: assignments in the order they were made, of which the last wins."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import attrs

from tfcfg.base import Code, Finding, InputError, Version, did_you_mean, listed
from tfcfg.base.versions import parse_release
from tfcfg.bazel.redaction import remember_secrets
from tfcfg.bazel.syntax import options_in
from tfcfg.knowledge.releases import has
from tfcfg.settings import keys
from tfcfg.settings.assignments import (
    Assignment,
    assign_objects,
    assign_variable,
    unknown_setting,
    with_variables,
)
from tfcfg.settings.declaration import Setting
from tfcfg.settings.references import without_quotes
from tfcfg.settings.yaml_file import SettingsFile

T = TypeVar("T")


FILE_NAME = "tfcfg.yaml"

# A variable that starts so and is not upstream's may be a misspelling.
_FAMILIAR_PREFIXES = (
    *("TF_", "HERMETIC_", "LOCAL_CU", "LOCAL_NC", "CC_OPT", "PYTHON_BIN", "PYTHON_LIB"),
    *("CLANG_C", "GCC_HOST", "CUDA_TOOL", "CUDNN_IN", "NCCL_IN", "TENSORRT_IN"),
)


@attrs.frozen
class Settings:
    """What the user wants. `Settings()` holds the defaults; each `with_` call wins over the last.

    The command line applies the file, upstream's variables, each profile, then its own options.
    """

    assignments: tuple[Assignment, ...] = ()
    profiles: Mapping[str, tuple[Assignment, ...]] = attrs.field(factory=dict, hash=False)
    unknown_variables: tuple[tuple[str, str], ...] = ()
    """Names and values that look like upstream's variables, and are not."""
    problems: tuple[Finding, ...] = ()
    """Held back, so that the command line can report every bad setting in one run."""
    chosen_profiles: tuple[str, ...] = ()
    """The profiles that have been applied, in order."""
    is_from_program: bool = attrs.field(default=False, eq=False)
    """True if a program gave values that `tfcfg write` would not find by itself."""
    bazel_options: tuple[str, ...] = ()
    """What Bazel's command line will add. A plan takes them into account, and writes none."""

    @property
    def every_assignment(self) -> tuple[Assignment, ...]:
        """With those of every profile, whether it is applied or not."""
        return tuple(chain(self.assignments, *self.profiles.values()))

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> Settings:
        """Read a `tfcfg.yaml`. Raise InputError with all that is wrong in it.

        A variable that a value names is taken from this process, until `with_environ` gives it.
        """
        settings = checked(read_file(Path(os.path.expanduser(path)), os.fspath(path)))
        return attrs.evolve(settings, is_from_program=Path(path).name != FILE_NAME)

    def with_environ(self, environ: Mapping[str, str]) -> Settings:
        """Add upstream's variables. As with upstream, a bad one matters only if it gets read."""
        remember_secrets(environ)
        assigned = {assignment.key for assignment in self.assignments}
        added = [
            assignment
            for setting in keys.SETTINGS.values()
            for variable in setting.variables
            if variable.name in environ
            for assignment in assign_variable(setting, variable, environ[variable.name])
            if assignment.value != "" or setting.key not in assigned
        ]
        unknown = [
            (name, without_quotes(environ[name]))
            for name in sorted(environ)
            if name.startswith(_FAMILIAR_PREFIXES) and name not in keys.VARIABLES
        ]
        return attrs.evolve(
            self,
            assignments=(*(with_variables(item, environ) for item in self.assignments), *added),
            profiles={
                name: tuple(with_variables(item, environ) for item in profile)
                for name, profile in self.profiles.items()
            },
            unknown_variables=(*self.unknown_variables, *unknown),
        )

    def with_profile(self, name: str) -> Settings:
        """Add one of the file's profiles."""
        return checked(add_profile(self, name))

    def with_values(self, values: Mapping[str, object]) -> Settings:
        """Add values by key: `{"cpu.opt_flags": ["-O3"]}`, or nested.

        None restores a default, and a `+` after a list's key adds to the list.
        """
        settings = checked(add(self, assign_objects(values, "with_values()")))
        return attrs.evolve(settings, is_from_program=True) if values else settings

    def with_settings(self, other: Settings) -> Settings:
        """Add everything in `other`, with its profiles."""
        return Settings(
            (*self.assignments, *other.assignments),
            {
                name: (*self.profiles.get(name, ()), *other.profiles.get(name, ()))
                for name in (*self.profiles, *other.profiles)
            },
            (*self.unknown_variables, *other.unknown_variables),
            (*self.problems, *other.problems),
            (*self.chosen_profiles, *other.chosen_profiles),
            is_from_program=True,
            bazel_options=(*self.bazel_options, *other.bazel_options),
        )

    def with_bazel_options(self, words: Iterable[str]) -> Settings:
        """Add the options among these words of a `bazel build` command. Targets are left out."""
        return attrs.evolve(self, bazel_options=(*self.bazel_options, *options_in(list(words))))

    def value(self, key: str, *, release: str | None = None) -> Any:
        """The value that a setting was given, or None if it has its default.

        A list is a tuple, and names with values are a dict. With a `release`, the file's sections
        for that release count too.
        """
        if key not in keys.SETTINGS:
            raise InputError(unknown_setting(key, "value()"))
        value = value_of(self, keys.SETTINGS[key], parse_release(release) if release else None)
        if value is None or not keys.SETTINGS[key].kind.is_table:
            return value
        entries = (entry.partition("=") for entry in value)
        return {name: text if equals else None for name, equals, text in entries}


def read_file(path: Path, name: str, text: str | None = None) -> Settings:
    """The settings in a file that messages call `name`, with its problems held back.

    `text` stands in for the content of a file that is yet to be written.
    """
    file = SettingsFile(path, name, text)
    return Settings(file.assignments, file.profiles, problems=tuple(file.problems))


def add(settings: Settings, assignments: Iterable[Assignment]) -> Settings:
    added = tuple(assignments)
    problems = [item.problem for item in added if item.problem and not item.problem_can_wait]
    return attrs.evolve(
        settings,
        assignments=(*settings.assignments, *added),
        problems=tuple(dict.fromkeys([*settings.problems, *problems])),
    )


def add_profile(settings: Settings, name: str) -> Settings:
    if name in settings.profiles:
        chosen = attrs.evolve(settings, chosen_profiles=(*settings.chosen_profiles, name))
        return add(chosen, settings.profiles[name])
    fix = f"{did_you_mean(name, settings.profiles)}Profiles on offer: {listed(settings.profiles)}."
    problem = Code("unknown-profile").finding(f"there is no profile {name!r}", fix=fix)
    return attrs.evolve(settings, problems=(*settings.problems, problem))


def checked(settings: Settings) -> Settings:
    if settings.problems:
        raise InputError(*settings.problems)
    return settings


def applies(assignment: Assignment, release: Version) -> bool:
    """Whether the release has this setting, under the name that it was given by."""
    setting, variable = keys.SETTINGS.get(assignment.key), assignment.variable
    if setting is None or not has(release, setting.releases):
        return False
    return assignment.is_for(release) and (variable is None or has(release, variable.releases))


def in_force(settings: Settings, setting: Setting[T], release: Version | None) -> Assignment | None:
    """The assignment that wins, with all that was added to its list.

    With no release, the variables of any release count, and no section under `releases` does.
    """
    winner = None
    for item in settings.assignments:
        if item.key == setting.key and (applies(item, release) if release else item.is_for(None)):
            winner = _extended(winner, item) if winner and item.adds else item
    return winner if winner and (winner.value is not None or winner.problem) else None


def _extended(earlier: Assignment, addition: Assignment) -> Assignment:
    if addition.value is None and not addition.problem:
        return earlier
    items = (*(earlier.value or ()), *(addition.value or ()))
    if keys.SETTINGS[addition.key].kind.is_table:
        items = tuple({entry.partition("=")[0]: entry for entry in items}.values())
    return addition._replace(
        value=items,
        problem=earlier.problem or addition.problem,
        adds=earlier.adds or earlier.value is None,
        template=None,
    )


def value_of(settings: Settings, setting: Setting[T], release: Version | None = None) -> T | None:
    """The value that wins, or None for the default. Raise InputError if it is a bad one."""
    assignment = in_force(settings, setting, release)
    if assignment and assignment.problem:
        raise InputError(assignment.problem)
    return assignment.value if assignment else None

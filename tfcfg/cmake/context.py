"""What the rules of the CMake build are given, and what they yield."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

import attrs

from tfcfg.base.findings import Code, Finding, InputError, Severity
from tfcfg.base.versions import Span
from tfcfg.bazel.entries import DEFAULT
from tfcfg.checkout import Checkout
from tfcfg.cmake.paths import is_windows_path, obstacle
from tfcfg.cmake.project import LISTS, read_project
from tfcfg.cmake.tools import builds_here
from tfcfg.host import Host
from tfcfg.planning.context import Context
from tfcfg.settings import Settings
from tfcfg.settings.assignments import Assignment
from tfcfg.settings.declaration import Setting
from tfcfg.settings.keys import SETTINGS
from tfcfg.settings.layers import in_force

T = TypeVar("T")

CMAKE_CANNOT_BUILD = Code(
    "cmake-cannot-build", Severity.ERROR, "This release's CMake build cannot do what is asked."
)
BAD_WINDOWS_PATH = Code(
    "bad-windows-path", Severity.ERROR, "A path would not reach CMake on Windows unchanged."
)
VARIABLE_IN_PATH = Code(
    "variable-in-path", Severity.WARNING, "A path holds a %NAME%, which is taken literally."
)

_VARIABLE = re.compile(r"%[\w()]+%")


class Entry(NamedTuple):
    """One variable of CMake's initial cache."""

    name: str
    value: str
    type: Literal["BOOL", "STRING", "PATH", "FILEPATH"]
    setting: str
    """The key of the setting that decides it."""
    source: str


Outcome = Entry | Finding
Rule = Callable[["CMakeContext"], Iterable[Outcome]]


class CMakeContext(Context):
    """A Context in which the CMakeLists.txt, not `./configure`, decides what is on offer."""

    def __init__(self, checkout: Checkout, settings: Settings, host: Host) -> None:
        super().__init__(checkout, settings, host)
        self.project = read_project(checkout)
        self.builds_here = builds_here(host)

    def offers(self, setting: Setting[T]) -> bool:
        return True

    def assignment(self, setting: Setting[T]) -> Assignment | None:
        return in_force(self._readable_settings, setting, None)

    @cached_property
    def _readable_settings(self) -> Settings:
        """The assignments for this release, whichever releases Bazel has each setting in."""
        assignments = tuple(
            item._replace(section=None)
            for item in self.settings.assignments
            if item.is_for(self.release) and not self.passes_over(item)
        )
        return attrs.evolve(self.settings, assignments=assignments)

    def passes_over(self, item: Assignment) -> bool:
        """True for a variable of another release, or one that holds a path of this machine."""
        if not item.variable:
            return False
        is_local_path = SETTINGS[item.key].kind.holds_paths and not is_windows_path(str(item.value))
        return not self.knows(item) or (is_local_path and not self.builds_here)

    def knows(self, item: Assignment) -> bool:
        return not item.variable or self.has(item.variable.releases)

    def entry(self, name: str, value: str | bool, setting: Setting[Any]) -> Entry:
        source = self.place(setting) or DEFAULT
        if isinstance(value, bool):
            return Entry(name, "ON" if value else "OFF", "BOOL", setting.key, source)
        return Entry(name, value, "STRING", setting.key, source)

    def option(
        self, name: str, value: str | bool, setting: Setting[Any], since: Span | None = None
    ) -> Iterator[Entry]:
        """An option of the CMakeLists.txt. Turning on one that it does not declare is an error."""
        if name in self.project.options:
            yield self.entry(name, value, setting)
        elif value:
            other = f"TensorFlow {since.first} to 1.10" if since else "a release that has it"
            raise self.cannot_build(
                setting,
                f"TensorFlow {self.release} cannot honour {setting.key}: {LISTS} has no {name}",
                fix=f"Remove the setting, or build {other}.",
            )

    def cannot_build(self, setting: Setting[Any], message: str, *, fix: str) -> InputError:
        return CMAKE_CANNOT_BUILD.error(message, fix=fix, place=self.place(setting))

    def location(self, setting: Setting[str]) -> str | None:
        """The path that a setting names. Only on Windows itself can it be checked to exist."""
        path = self.get(setting)
        if path and self.builds_here:
            path = self.host.which(path) or path
            if not self.host.exists(path):
                raise self.not_found(setting, f"{path} does not exist")
        elif path and not is_windows_path(path):
            problem = f"is {path}, which is not a path on the Windows machine"
            if variable := _VARIABLE.search(path):
                problem = f"has no drive letter, since {variable[0]} is not expanded"
            raise BAD_WINDOWS_PATH.error(
                f"{setting.key} {problem}",
                fix="Give the whole path there, with its drive letter, or leave the setting out.",
                place=self.place(setting),
            )
        return path

    def path_option(
        self,
        name: str,
        path: str | None,
        setting: Setting[str],
        kind: Literal["PATH", "FILEPATH"] = "FILEPATH",
    ) -> Iterator[Outcome]:
        """With no path, CMake is left to search."""
        if path:
            yield from self.check_path(path, setting)
            yield self.entry(name, path, setting)._replace(type=kind)

    def check_path(
        self, path: str, setting: Setting[str], *, in_batch: bool = False
    ) -> Iterator[Finding]:
        if problem := obstacle(path, in_batch=in_batch):
            raise BAD_WINDOWS_PATH.error(
                f"the path for {setting.key}, {path}, {problem}",
                fix="Give a path without that: move the folder, or reach it with `mklink /j`.",
                place=self.place(setting),
            )
        if variable := _VARIABLE.search(path):
            yield VARIABLE_IN_PATH.finding(
                f"{variable[0]} in {setting.key} is not expanded",
                fix="Write its value there, unless the folder really has that name.",
                place=self.place(setting),
            )

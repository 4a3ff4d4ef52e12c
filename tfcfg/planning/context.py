"""What a rule is given, and the few ways in which it reads settings and makes flags."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import attrs

from tfcfg.base import Code, Finding, InputError, Span, System, Version
from tfcfg.base.writer import Output
from tfcfg.bazel.entries import DEFAULT, Flag, RawLine
from tfcfg.checkout import Checkout, read_bazel_version
from tfcfg.host import Host
from tfcfg.host.tools import bazel_version, find_bazel
from tfcfg.knowledge import releases
from tfcfg.knowledge.release_table import nearest_tested
from tfcfg.rendering.goals import products_in
from tfcfg.settings import Settings, keys
from tfcfg.settings.assignments import Assignment, unknown_setting
from tfcfg.settings.declaration import Setting
from tfcfg.settings.layers import in_force

T = TypeVar("T")
C = TypeVar("C", bound="Context")

EVERY_FIX = "all"


Outcome = Flag | Finding | RawLine | Output
Rule = Callable[["Context"], Iterable[Outcome]]


class Reason(NamedTuple):
    """A reason and its origin, shared by the flags that are made from it."""

    reason: str
    setting: str | None
    source: str

    def flag(self, option: str, *, command: str = "build", config: str | None = None) -> Flag:
        return Flag(option, command=command, config=config, **self._asdict())

    def action_env(self, name: str, value: str | bool) -> Flag:
        return self.flag(f"--action_env={name}={int(value) if isinstance(value, bool) else value}")

    def copts(self, option: str, *, config: str | None = None) -> list[Flag]:
        """A compiler flag for both the target and the build's own tools."""
        return [self.flag(f"--{name}={option}", config=config) for name in ("copt", "host_copt")]


class Context:
    """The inputs of a rule. A caller's own rule can count on `value`, `host`, `facts`, `flags`
    and `release`.

    A built-in rule never reads what an earlier one left behind. It calls the function that makes
    the choice, through `once`. What depends on the other rules' options is a step, not a rule.
    """

    def __init__(self, checkout: Checkout, settings: Settings, host: Host) -> None:
        self.checkout = checkout
        self.release = checkout.release
        self.settings = settings
        self.host = host
        self.used: set[Assignment] = {checkout.chosen_by} if checkout.chosen_by else set()
        """The assignments that a rule has read. The rest get a no-effect warning."""
        self.flags: list[Flag] = []
        """The flags of the rules before this one."""
        self.facts: dict[str, Any] = {}
        """For a caller's own rule: the facts of the plan that the built-in rules make."""
        self._choices: dict[object, Any] = {}

    @cached_property
    def bazel(self) -> str | None:
        """The Bazel that `bazel.path` names, or else the one on PATH. None if it is not there."""
        named = self.peek(keys.BAZEL_PATH)
        return self.host.which(named) if named else find_bazel(self.host)

    @cached_property
    def bazel_version(self) -> Version | None:
        """The one in .bazelversion, or else that of the Bazel that would run."""
        pinned = read_bazel_version(self.checkout.root)
        if pinned or not self.bazel:
            return pinned
        return bazel_version(self.host, self.bazel, self.checkout.root).version

    @cached_property
    def expected_bazel(self) -> Version:
        """The one in .bazelversion, or else the one that the release was tested with."""
        tested = nearest_tested(self.release, System.LINUX).build_tool_versions.first
        return read_bazel_version(self.checkout.root) or Version.parse(tested)

    def once(self: C, choose: Callable[[C], T]) -> T:
        """The result of a function that several rules depend on."""
        if choose not in self._choices:
            self._choices[choose] = choose(self)
        result: T = self._choices[choose]
        return result

    def value(self, key: str) -> Any:
        """The value of the setting with this key, or None for its default."""
        if key not in keys.SETTINGS:
            raise InputError(unknown_setting(key, "value()"))
        return self.get(keys.SETTINGS[key])

    def has(self, trait: releases.Trait) -> bool:
        return releases.has(self.release, trait)

    def look_up(self, table: Mapping[Span, T]) -> T:
        return releases.look_up(self.release, table)

    def offers(self, setting: Setting[T]) -> bool:
        """Whether this release has the setting on this system."""
        return self.has(setting.releases) and setting.exists_on(self.host.os, self.release)

    def assignment(self, setting: Setting[T]) -> Assignment | None:
        """The assignment in force. Looking does not count as using it."""
        return in_force(self.settings, setting, self.release) if self.offers(setting) else None

    def get(self, setting: Setting[T]) -> T | None:
        """The user's value, or None for the default. Raise InputError if it is a bad one."""
        if assignment := self.assignment(setting):
            self.used.add(assignment)
            if assignment.problem:
                raise InputError(assignment.problem)
        return self.peek(setting)

    def peek(self, setting: Setting[T]) -> T | None:
        """The user's value, for a rule that may yet pass it over. A bad one reads as None."""
        assignment = self.assignment(setting)
        if assignment is None or assignment.problem:
            return None
        value: T = self._at_home(assignment.value) if setting.kind.holds_paths else assignment.value
        return value

    def version(self, setting: Setting[str]) -> Version | None:
        """As `get`. A version from one of upstream's variables has not been checked yet."""
        text = self.get(setting)
        try:
            return Version.parse(text.strip()) if text else None
        except ValueError as error:
            raise self.refuse(setting, str(error), fix="Use numbers and dots only.") from None

    @property
    def products(self) -> list[str]:
        """Those that the settings ask for. Looking does not count as using that setting."""
        return products_in(self.settings, self.release)

    def was_read(self, setting: Setting[T]) -> bool:
        """Whether the user gave it, and a rule has taken it up."""
        return self.assignment(setting) in self.used

    def enabled(self, switch: Setting[bool], *, default: bool | None = None) -> bool:
        """A switch that the release or the system lacks is off. `default` replaces its own."""
        if (value := self.get(switch)) is not None:
            return value
        return self.is_on_by_default(switch) if default is None else default and self.offers(switch)

    def is_on_by_default(self, switch: Setting[bool]) -> bool:
        return self.offers(switch) and self.has(switch.on_by_default)

    def wants_fix(self, name: str) -> bool:
        """Adding to the default list, which has every fix, leaves them all on."""
        names, given = self.get(keys.FIXES), self.assignment(keys.FIXES)
        if names is None or (given and given.adds):
            return True
        return name in names or EVERY_FIX in names

    def because(self, reason: str, setting: Setting[Any] | None = None) -> Reason:
        if setting is None:
            return Reason(reason, None, DEFAULT)
        return Reason(reason, setting.key, self.place(setting) or DEFAULT)

    def switch_flags(self, switch: Setting[bool], config: str, why: Reason) -> Iterator[Flag]:
        """Old releases hand a switch to the build as it is; later ones pick a config."""
        enabled = self.enabled(switch)
        if self.has(releases.SWITCHES_ARE_ACTION_ENV):
            yield why.action_env(switch.variables[0].name, enabled)
        elif enabled:
            yield why.flag(f"--config={config}")

    @property
    def repo_env(self) -> str:
        """The option that gives an environment variable to the tree's repository rules."""
        return "--repo_env" if self.has(releases.BAZEL_HAS_REPO_ENV) else "--action_env"

    def place(self, setting: Setting[T]) -> str | None:
        assignment = self.assignment(setting)
        return assignment.source if assignment else None

    def names(self, setting: Setting[T]) -> str:
        """The setting for a message, with the variable that this release has for it."""
        variables = [v.name for v in setting.variables if self.has(v.releases)]
        return f"{setting.key} (${variables[-1]})" if variables else setting.key

    def refuse(
        self,
        setting: Setting[T],
        message: str,
        *,
        fix: str,
        settings: Mapping[str, object] | None = None,
    ) -> InputError:
        return Code("bad-value").error(
            message, fix=fix, place=self.place(setting), settings=settings
        )

    def not_found(
        self,
        setting: Setting[T],
        message: str,
        *,
        advice: str = "",
        evidence: str | None = None,
        settings: Mapping[str, object] | None = None,
        code: Code | None = None,
    ) -> InputError:
        fix = f"Install it, or set {self.names(setting)} to where it is. {advice}".strip()
        return (code or Code("not-found")).error(
            message, fix=fix, place=self.place(setting), evidence=evidence, settings=settings
        )

    def program(
        self,
        setting: Setting[str],
        *defaults: str,
        advice: str = "",
        settings: Mapping[str, object] | None = None,
    ) -> str:
        """The path of the program that a setting names, else of the first default that is there."""
        given = self.get(setting)
        for candidate in [given] if given else defaults:
            if found := self.host.which(candidate):
                return found
        if not given:
            problem = f"{defaults[-1]} is not on PATH"
        elif self.host.exists(given):
            problem = f"{given} is not an executable file"
        else:
            problem = f"there is no program {given}"
        raise self.not_found(setting, problem, advice=advice, settings=None if given else settings)

    @contextmanager
    def errors_point_at(self, setting: Setting[T]) -> Iterator[None]:
        """Give the place of this setting to any error inside that has no place of its own."""
        try:
            yield
        except InputError as error:
            place, hint = self.place(setting), f"The setting is {self.names(setting)}."
            raise InputError(
                *(
                    item
                    if item.place
                    else attrs.evolve(item, place=place, fix=f"{item.fix} {hint}")
                    for item in error.findings
                )
            ) from None

    def _at_home(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(self._at_home, value))
        return self.host.expand_home(value) if isinstance(value, str) else value


def independently(context: C, *steps: Callable[[C], Iterable[T]]) -> Iterator[T | Finding]:
    """Run every step, whichever of them fail, so that one run reports all that is wrong."""
    for step in steps:
        try:
            yield from step(context)
        except InputError as error:
            yield from error.findings

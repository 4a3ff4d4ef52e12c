"""What the rules have decided to write, and what Bazel will make of it among the other rc files."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import attrs

from tfcfg.base import Finding, System, Version
from tfcfg.base.writer import File, Output
from tfcfg.bazel.entries import DEFAULT, Flag, RawLine
from tfcfg.bazel.expansion import COMMAND_LINE, Expansion, Option, expand, subject_of
from tfcfg.bazel.reader import RcFiles, RcLine
from tfcfg.checkout import RC_NAME, Checkout, read_bazel_version
from tfcfg.host import Host
from tfcfg.knowledge.bazel import HIDES_ACTION_ENV_FROM_REPOSITORIES, STRICT, SYSTEM_PATH
from tfcfg.planning.context import Context
from tfcfg.resolved import Sourced
from tfcfg.settings import keys
from tfcfg.settings.declaration import Setting

T = TypeVar("T")

_PLACEHOLDER = "--tfcfg_plan"
_IMPORT = re.compile(r"\s*(try-)?import\s")


@attrs.frozen
class Draft:
    checkout: Checkout
    flags: tuple[Flag, ...]
    """In the order that they are written."""
    raw_lines: tuple[RawLine, ...] = ()
    side_files: tuple[Output, ...] = ()
    findings: tuple[Finding, ...] = ()
    withheld: tuple[Flag, ...] = ()
    """Each `--config` that is left out because the workspace does not define it."""
    fixes: tuple[str, ...] = ()
    """The names of the fixes that changed it."""
    command_line: tuple[str, ...] = ()
    """The options that the user gives to Bazel's command. They count, and are not written."""

    @property
    def options(self) -> tuple[Flag, ...]:
        """Every option in the rc file: the flags, then those on the user's extra lines."""
        return (*self.flags, *(flag for line in self.raw_lines for flag in line.flags()))


class Withdrawn(NamedTuple):
    """A step yields this to take back a flag or a finding of a rule."""

    item: Flag | Finding


class Applied(NamedTuple):
    """A step yields this to say that the fix of this name has changed the plan."""

    name: str


Change = Flag | Finding | Withdrawn | Applied
Step = Callable[[Context, "Effect"], Iterable[Change]]
"""The one way to look at the effect and add to it. `planner.STEPS` lists them in order."""


class Effect:
    """The options of `bazel build --config=opt`, with those that the user adds to that command.

    The draft's options have their source as a place.

    The files are read once, with a placeholder for the draft, so that a changed draft is cheap.
    """

    def __init__(self, draft: Draft, tree: RcFiles, os: System, sees_shell: bool = True) -> None:
        self.draft = draft
        self.tree = tree
        self.os = os
        self.sees_shell = sees_shell
        """Whether a variable that no rc file sets has the value that this shell gives it."""
        self._flags = draft.options

    @classmethod
    def of(cls, draft: Draft, os: System) -> Effect:
        imports = [line.text for line in draft.raw_lines if _IMPORT.match(line.text)]
        texts = {file.path: file.text for file in draft.side_files if isinstance(file, File)}
        texts[draft.checkout.rc_path] = "\n".join([f"build {_PLACEHOLDER}", *imports])
        return cls(draft, draft.checkout.read_rc_as_written(texts), os)

    def with_draft(self, draft: Draft) -> Effect:
        return Effect(draft, self.tree, self.os, self.sees_shell)

    def in_any_shell(self) -> Effect:
        """The effect that does not count on a variable being exported when Bazel runs."""
        return Effect(self.draft, self.tree, self.os, sees_shell=False)

    def with_flags(self, *flags: Flag) -> Effect:
        """The effect with these flags after the draft's own."""
        if not flags:
            return self
        return self.with_draft(attrs.evolve(self.draft, flags=(*self.draft.flags, *flags)))

    def flags_for(self, *settings: Setting[Any]) -> list[Flag]:
        """The draft's flags that these settings decide."""
        wanted = {setting.key for setting in settings}
        return [flag for flag in self.draft.flags if flag.setting in wanted]

    @cached_property
    def lines(self) -> tuple[RcLine, ...]:
        """Those of every file, with one for each of the draft's flags, numbered by its index."""
        path = self.draft.checkout.rc_path
        planned = [
            RcLine(flag.command, flag.config, (flag.option,), path, index, _place(flag))
            for index, flag in enumerate(self._flags)
        ]
        lines: list[RcLine] = []
        for line in self.tree.lines:
            lines += planned if line.words == (_PLACEHOLDER,) else [line]
        return tuple(lines)

    @cached_property
    def defined_configs(self) -> frozenset[str]:
        own = {flag.config for flag in self._flags if flag.config}
        return self.draft.checkout.configs | self.tree.configs | own

    @property
    def needs_opt_config(self) -> bool:
        """False if that config is on already, or has no option, which leaves it undefined."""
        is_on = any(f.section == "build" and f.option == "--config=opt" for f in self._flags)
        return "opt" in self.defined_configs and not is_on

    @cached_property
    def pinned_bazel(self) -> Version | None:
        return read_bazel_version(self.draft.checkout.root)

    @cached_property
    def expansion(self) -> Expansion:
        arguments = self.draft.command_line
        # If the user gives that config again, it is the later mention that counts.
        if self.needs_opt_config and "--config=opt" not in arguments:
            arguments = ("--config=opt", *arguments)
        return expand(self.tree._replace(lines=self.lines), "build", arguments, os=self.os)

    @property
    def options(self) -> tuple[Option, ...]:
        """Weakest first."""
        return self.expansion.options

    def flag_of(self, item: Option | RcLine) -> Flag | None:
        """The flag of the draft or the command line that this is. None for TensorFlow's own."""
        if isinstance(item, Option) and item.file is None and item.text != "--config=opt":
            return Flag(re.sub(r"[\r\n]", " ", item.text), source=COMMAND_LINE)
        flag = self._flags[item.number] if item.file == self.draft.checkout.rc_path else None
        return None if flag and flag.setting == keys.DOWNSTREAM_CHECKOUT.key else flag

    @cached_property
    def causes(self) -> dict[Option, Flag | None]:
        """For each option, the draft's flag that it is or, failing that, whose config holds it."""
        causes = {}
        outermost = None
        for option in self.options:
            flag = self.flag_of(option)
            if not option.configs:
                outermost = flag
            causes[option] = flag or outermost
        return causes

    def is_from_command_line(self, option: Option) -> bool:
        """Then it comes after every line of the generated file."""
        cause = self.causes[option]
        return cause is not None and cause.source == COMMAND_LINE

    def named(self, *names: str) -> list[Option]:
        """Every use of options that add up, such as --copt."""
        return [option for option in self.options if option.name in names]

    def config(self, name: str) -> Option | None:
        """The first option that turns this config on."""
        return next((option for option in self.named("config") if option.value == name), None)

    def last(self, name: str, variable: str = "") -> Option | None:
        """The option that counts for `--name`, or for `--name=variable=`."""
        return self._last.get((name, variable))

    def value(self, name: str) -> str | None:
        option = self.last(name)
        return option.value if option else None

    def switch(self, name: str) -> bool | None:
        """Whether a yes-or-no option is on. None if no rc file mentions it."""
        option = self.last(name)
        if option is None:
            return None
        return option.text != f"--no{name}" and option.value.lower() not in ("0", "false", "no")

    def assigned(self, name: str, variable: str) -> str | None:
        """The value in `--name=variable=value`."""
        return assigned_value(self.last(name, variable))

    def action_path(self, host: Host) -> str:
        """The PATH on which the build's actions look for programs."""
        is_fixed = self.switch(STRICT) and not self.last("action_env", "PATH")
        usual = ":".join(SYSTEM_PATH) if is_fixed and self.os != System.WINDOWS else None
        return self.assigned("action_env", "PATH") or usual or host.environ.get("PATH", os.defpath)

    def repository_option(self, variable: str) -> Option | None:
        """The option that gives an environment variable to the tree's repository rules."""
        bazel = self.pinned_bazel
        if bazel and HIDES_ACTION_ENV_FROM_REPOSITORIES.covers(bazel):
            return self.last("repo_env", variable)
        return self.last("repo_env", variable) or self.last("action_env", variable)

    @cached_property
    def _last(self) -> dict[tuple[str, str] | None, Option]:
        return {subject_of(option): option for option in self.options}


def assigned_value(option: Option | None) -> str | None:
    """The value in an option such as `--define=name=value`."""
    return option.value.partition("=")[2] if option and "=" in option.value[1:] else None


def _place(flag: Flag) -> str:
    return RC_NAME if flag.source == DEFAULT else flag.source


def from_option(effect: Effect, option: Option, value: T) -> Sourced[T]:
    flag = effect.flag_of(option)
    if flag is None:
        return Sourced(value, option.place)
    return Sourced(value, flag.source, is_chosen=flag.source != DEFAULT)


def from_cause(effect: Effect, option: Option, value: T) -> Sourced[T]:
    """For a switch, which is the user's choice if they turned on the config that holds it."""
    flag = effect.causes[option]
    if flag is None or flag.source == DEFAULT:
        return Sourced(value, option.place)
    return Sourced(value, flag.source, is_chosen=True)


def chosen(context: Context, setting: Setting[T]) -> Sourced[T] | None:
    """The user's value, for a choice that no option carries."""
    value = context.peek(setting)
    return Sourced(value, context.place(setting) or DEFAULT, is_chosen=True) if value else None


def variable(context: Context, effect: Effect, *names: str) -> Sourced[str] | None:
    """The first of these variables that is not empty, as a repository rule sees them.

    Where no rc file gives a value, the rule sees that of the shell which runs Bazel.
    """
    for name in names:
        option = effect.repository_option(name)
        value = assigned_value(option)
        if option and value:
            return from_option(effect, option, value)
        if value is None and effect.sees_shell and (exported := context.host.environ.get(name)):
            return Sourced(exported, f"${name}")
    return None


def is_set_to_one(context: Context, effect: Effect, *names: str) -> bool:
    """Whether any of these switches is on. Repository rules accept only 1."""
    return any((found := variable(context, effect, name)) and found.value == "1" for name in names)

"""Options that the user gives to Bazel directly."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from tfcfg.bazel.entries import DEFAULT, Flag, RawLine
from tfcfg.bazel.syntax import Role, scan_options, split_line
from tfcfg.bazel.vocabulary import SECTIONS
from tfcfg.knowledge import releases
from tfcfg.planning.context import Context, Outcome, independently
from tfcfg.settings.assignments import BAD_VALUE
from tfcfg.settings.keys import bazel, general

_HEADING = "Options for Bazel"


def extra_lines(context: Context) -> Iterator[Outcome]:
    """The last rule, so that what the user gives to Bazel wins over the other settings."""
    for outcome in independently(context, _named_options, _raw_lines):
        yield attrs.evolve(outcome, subject=_HEADING) if isinstance(outcome, Flag) else outcome


def _named_options(context: Context) -> Iterator[Outcome]:
    repo_env = "repo_env" if context.has(releases.BAZEL_HAS_REPO_ENV) else "action_env"
    for setting, option, reason in (
        (bazel.DEFINES, "define", "Values that BUILD files select on."),
        (bazel.LINKOPTS, "linkopt", "Flags for the linker."),
        (bazel.REPO_ENV, repo_env, "Environment variables for the tree's repository rules."),
        (bazel.ACTION_ENV, "action_env", "Environment variables for the build's actions."),
    ):
        for value in context.get(setting) or ():
            yield context.because(reason, setting).flag(f"--{option}={value}")
    for option in context.get(bazel.STARTUP) or ():
        why = context.because("Options for starting Bazel's server.", bazel.STARTUP)
        yield why.flag(option, command="startup")


def _raw_lines(context: Context) -> Iterator[Outcome]:
    place = context.place(general.EXTRA_LINES) or DEFAULT
    for text in context.get(general.EXTRA_LINES) or ():
        if problem := fault_in(text):
            yield BAD_VALUE.finding(
                f"an extra line {problem}",
                fix="Write a command, then each option as --name=value, with spaces in quotes.",
                place=place,
            )
        else:
            yield RawLine(text, general.EXTRA_LINES.key, place)


def fault_in(line: str) -> str | None:
    """Why the line cannot go into an rc file, if it cannot."""
    if line.endswith("\\"):
        return "ends in a backslash, which would join it to the next"
    first, *words = split_line(line) or ["build"]
    if first in ("import", "try-import"):
        return None if len(words) == 1 else "must import exactly one path"
    if first.partition(":")[0] not in SECTIONS:
        return "does not start with a Bazel command"
    for _index, role, word in scan_options(words):
        if role is Role.UNFINISHED:
            return f"gives {word} no value"
        if role is Role.LOOSE:
            return f"has the stray word {word!r}, which Bazel would take for a target"
    return None

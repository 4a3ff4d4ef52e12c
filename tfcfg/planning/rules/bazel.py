"""Bazel's caches, and the options that the user gives to Bazel directly."""

from collections.abc import Iterator

import attrs

from tfcfg.base.findings import Code
from tfcfg.bazel.entries import DEFAULT, Flag, RawLine
from tfcfg.bazel.syntax import SECTIONS, Role, scan_options, split_line
from tfcfg.knowledge.bazel import HAS_DISABLE_DOWNLOAD, NAMES_DISABLE_DOWNLOAD
from tfcfg.planning.context import Context, Outcome, Reason, independently
from tfcfg.settings import keys

_PLACES = (
    (keys.CACHE_DISK, "disk_cache", "Keeps results for every checkout on this machine."),
    (keys.CACHE_REMOTE, "remote_cache", "Shares results between machines."),
    (keys.CACHE_EXECUTOR, "remote_executor", "Runs actions on other machines."),
)
# `query` and, before Bazel 7, `fetch` download too, and read no `build` line.
_DOWNLOADING_COMMANDS = ("build", "query", "fetch")

_HEADING = "Options for Bazel"


def cache(context: Context) -> Iterator[Outcome]:
    for setting, name, reason in _PLACES:
        if place := context.get(setting):
            yield context.because(reason, setting).flag(f"--{name}={place}")
    if (upload := context.get(keys.CACHE_UPLOAD)) is not None:
        why = context.because(
            "Whether this machine's results go to the remote cache.", keys.CACHE_UPLOAD
        )
        yield why.flag(f"--remote_upload_local_results={str(upload).lower()}")
    for why, option in _download_options(context):
        yield from (why.flag(option, command=command) for command in _DOWNLOADING_COMMANDS)


def _download_options(context: Context) -> Iterator[tuple[Reason, str]]:
    if folder := context.get(keys.CACHE_REPOSITORY):
        why = context.because("Keeps the archives that Bazel downloads.", keys.CACHE_REPOSITORY)
        yield why, f"--repository_cache={folder}"
    for folder in context.get(keys.CACHE_DISTDIR) or ():
        why = context.because(
            "Looks here for an archive before downloading it.", keys.CACHE_DISTDIR
        )
        yield why, f"--distdir={folder}"
    if context.get(keys.CACHE_OFFLINE):
        yield context.because("Forbids downloads.", keys.CACHE_OFFLINE), _offline_option(context)


def _offline_option(context: Context) -> str:
    bazel = context.bazel_version
    if bazel and not HAS_DISABLE_DOWNLOAD.covers(bazel):
        raise context.refuse(
            keys.CACHE_OFFLINE,
            f"Bazel {bazel} has no option that forbids downloads",
            fix="Turn cache.offline off. Bazel still downloads nothing that is in the cache.",
        )
    # Later versions still take the old name, with a warning.
    prefix = "" if bazel and NAMES_DISABLE_DOWNLOAD.covers(bazel) else "experimental_"
    return f"--{prefix}repository_disable_download"


def extra_lines(context: Context) -> Iterator[Outcome]:
    """The last rule, so that what the user gives to Bazel wins over the other settings."""
    for outcome in independently(context, _named_options, _raw_lines):
        yield attrs.evolve(outcome, subject=_HEADING) if isinstance(outcome, Flag) else outcome


def _named_options(context: Context) -> Iterator[Outcome]:
    repo_env = context.repo_env
    for setting, option, reason in (
        (keys.DEFINES, "--define", "Values that BUILD files select on."),
        (keys.LINKOPTS, "--linkopt", "Flags for the linker."),
        (keys.BAZEL_REPO_ENV, repo_env, "Environment variables for the tree's repository rules."),
        (keys.BAZEL_ACTION_ENV, "--action_env", "Environment variables for the build's actions."),
    ):
        for value in context.get(setting) or ():
            yield context.because(reason, setting).flag(f"{option}={value}")
    for option in context.get(keys.BAZEL_STARTUP) or ():
        why = context.because("Options for starting Bazel's server.", keys.BAZEL_STARTUP)
        yield why.flag(option, command="startup")


def _raw_lines(context: Context) -> Iterator[Outcome]:
    place = context.place(keys.EXTRA_LINES) or DEFAULT
    for text in context.get(keys.EXTRA_LINES) or ():
        if problem := fault_in(text):
            yield Code("bad-value").finding(
                f"an extra line {problem}",
                fix="Write a command, then each option as --name=value, with spaces in quotes.",
                place=place,
            )
        else:
            yield RawLine(text, keys.EXTRA_LINES.key, place)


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

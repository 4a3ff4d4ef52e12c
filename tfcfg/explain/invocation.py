"""The part of a Bazel command line that comes before the command, and the rc files it selects."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from tfcfg.base.files import OVER_LIMIT, UNREADABLE_FILE
from tfcfg.base.findings import Code, Finding, Severity, did_you_mean
from tfcfg.base.systems import System
from tfcfg.base.versions import Version
from tfcfg.bazel.expansion import MAX_WORDS, Option, parse_options
from tfcfg.bazel.reader import RcFiles
from tfcfg.bazel.redaction import redacted
from tfcfg.bazel.syntax import Role, scan_options
from tfcfg.bazel.vocabulary import COMMANDS
from tfcfg.host import Host
from tfcfg.knowledge.bazel import READS_BAZELRC_VARIABLE

BAD_BAZEL_COMMAND = Code(
    "bad-bazel-command", Severity.ERROR, "A Bazel command line does not name one of its commands."
)
MISPLACED_OPTION = Code(
    "rc-misplaced-option", Severity.ERROR, "A Bazel option stands where Bazel refuses it."
)

_LAUNCHERS = ("bazel", "bazelisk")
_RC_SELECTORS = ("bazelrc", "home_rc", "ignore_all_rc_files", "system_rc", "workspace_rc")
# Those that people put before the command by mistake.
_BUILD_OPTIONS = ("action_env", "compilation_mode", "config", "copt", "define", "repo_env")


class Invocation(NamedTuple):
    """`bazel STARTUP COMMAND ARGUMENTS`."""

    startup: list[Option]
    command: str
    arguments: Sequence[str]

    def is_on(self, switch: str, *, default: bool) -> bool:
        mentions = [option.text for option in self.startup if option.name == switch]
        return mentions[-1] == f"--{switch}" if mentions else default


def split_invocation(words: Sequence[str]) -> Invocation:
    """Split a command line at its command. A leading `bazel`, pasted with the rest, is dropped."""
    if words and words[0] in _LAUNCHERS:
        words = words[1:]
    loose = (index for index, role, _word in scan_options(words) if role is Role.LOOSE)
    index = next(loose, None)
    if index is None or words[index] not in COMMANDS:
        word = "" if index is None else redacted(words[index])
        raise BAD_BAZEL_COMMAND.error(
            f"`{word}` is not a Bazel command" if word else "these arguments name no Bazel command",
            fix=f"{did_you_mean(word, COMMANDS)}Give them as you would to Bazel, for instance "
            "`tfcfg explain -- build --config=opt`.",
        )
    startup, _none = parse_options([Option(word) for word in words[:index]])
    for option in startup:
        if option.name in _BUILD_OPTIONS:
            raise MISPLACED_OPTION.error(
                f"--{option.name} is not a startup option", fix=f"Put it after `{words[index]}`."
            )
    return Invocation(startup, words[index], words[index + 1 :])


def rc_paths(
    invocation: Invocation, workspace: Path, cwd: Path, host: Host, bazel: Version | None
) -> Iterator[Path]:
    """The rc files that Bazel would try, weakest first."""
    if invocation.is_on("ignore_all_rc_files", default=False):
        return
    if invocation.is_on("system_rc", default=True):
        windows_folder = host.environ.get("PROGRAMDATA", "C:/ProgramData")
        yield Path(windows_folder if host.os == System.WINDOWS else "/etc", "bazel.bazelrc")
    if invocation.is_on("workspace_rc", default=True):
        yield workspace / ".bazelrc"
    home = host.environ.get("HOME") or host.environ.get("USERPROFILE")
    if home and invocation.is_on("home_rc", default=True):
        yield Path(home, ".bazelrc")
    if bazel is None or READS_BAZELRC_VARIABLE.covers(bazel):
        names = filter(None, host.environ.get("BAZELRC", "").split(","))
        yield from (_readable(cwd / name, "$BAZELRC") for name in names)
    requested = [option.value for option in invocation.startup if option.name == "bazelrc"]
    for name in takewhile(lambda name: name != "/dev/null", requested):
        yield _readable(cwd / name, "--bazelrc")


def _readable(path: Path, place: str) -> Path:
    if os.path.isdir(path) or not os.access(path, os.R_OK):
        raise UNREADABLE_FILE.error(
            f"cannot read the rc file {path}",
            fix="Check the path and its permissions.",
            place=place,
        )
    return path


def startup_options(invocation: Invocation, rc: RcFiles) -> tuple[list[Option], list[Finding]]:
    """The options of the `startup` lines and then the command line's, with their faults."""
    lines = [line for line in rc.lines if line.command == "startup" and line.config is None]
    if sum(len(line.words) for line in lines) > MAX_WORDS:
        raise OVER_LIMIT.error(
            f"the startup options have more than {MAX_WORDS:,} words, which is the limit",
            fix="Check that this is an rc file.",
            place=lines[-1].place,
        )
    written, findings = parse_options(
        [Option(word, line.place, line.file, line.number) for line in lines for word in line.words]
    )
    findings += [
        MISPLACED_OPTION.finding(
            f"--{option.name} chooses the rc files, so Bazel refuses it inside one",
            fix="Give it on the command line, before the command, or use `import`.",
            place=option.place,
        )
        for option in written
        if option.name in _RC_SELECTORS
    ]
    return [*written, *invocation.startup], findings

"""A Bazel command line and its rc files: which are read, and what Bazel refuses or ignores."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product, takewhile
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from tfcfg.base import Code, Finding, Severity, System, Version, did_you_mean, listed
from tfcfg.bazel.expansion import MAX_WORDS, Option, find_rivals, parse_options
from tfcfg.bazel.reader import RcFiles
from tfcfg.bazel.redaction import redacted
from tfcfg.bazel.syntax import COMMANDS, Role, scan_options
from tfcfg.host import Host
from tfcfg.knowledge import bazel as bazel_versions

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
    if words and PureWindowsPath(words[0]).stem in _LAUNCHERS and words[0][0] != "-":
        words = words[1:]
    loose = (index for index, role, _word in scan_options(words) if role is Role.LOOSE)
    index = next(loose, None)
    if index is None or words[index] not in COMMANDS:
        word = "" if index is None else redacted(words[index])
        raise Code("bad-bazel-command").error(
            f"`{word}` is not a Bazel command" if word else "these arguments name no Bazel command",
            fix=f"{did_you_mean(word, COMMANDS)}Give them as you would to Bazel, for instance "
            "`tfcfg explain -- build --config=opt`.",
        )
    startup, _none = parse_options([Option(word) for word in words[:index]])
    for option in startup:
        if option.name in _BUILD_OPTIONS:
            raise Code("rc-misplaced-option").error(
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
    if (home := host.home_folder()) and invocation.is_on("home_rc", default=True):
        yield Path(home, ".bazelrc")
    if bazel is None or bazel_versions.READS_BAZELRC_VARIABLE.covers(bazel):
        names = filter(None, host.environ.get("BAZELRC", "").split(","))
        yield from (_readable(cwd / name, "$BAZELRC") for name in names)
    requested = [option.value for option in invocation.startup if option.name == "bazelrc"]
    for name in takewhile(lambda name: name != "/dev/null", requested):
        yield _readable(cwd / name, "--bazelrc")


def _readable(path: Path, place: str) -> Path:
    if os.path.isdir(path) or not os.access(path, os.R_OK):
        raise Code("unreadable-file").error(
            f"cannot read the rc file {path}",
            fix="Check the path and its permissions.",
            place=place,
        )
    return path


def startup_options(invocation: Invocation, rc: RcFiles) -> tuple[list[Option], list[Finding]]:
    """The options of the `startup` lines and then the command line's, with their faults."""
    lines = [line for line in rc.lines if line.command == "startup" and line.config is None]
    if sum(len(line.words) for line in lines) > MAX_WORDS:
        raise Code("over-limit").error(
            f"the startup options have more than {MAX_WORDS:,} words, which is the limit",
            fix="Check that this is an rc file.",
            place=lines[-1].place,
        )
    written, findings = parse_options(
        [Option(word, line.place, line.file, line.number) for line in lines for word in line.words]
    )
    findings += [
        Code("rc-misplaced-option").finding(
            f"--{option.name} chooses the rc files, so Bazel refuses it inside one",
            fix="Give it on the command line, before the command, or use `import`.",
            place=option.place,
        )
        for option in written
        if option.name in _RC_SELECTORS
    ]
    return [*written, *invocation.startup], findings


def refused_flags(options: Iterable[Option], bazel: Version) -> Iterator[Finding]:
    changes = [change for change in bazel_versions.CHANGED_FLAGS if change[1].covers(bazel)]
    for option, (verb, _versions, pattern, fix) in product(options, changes):
        if re.match(pattern, option.text):
            code = Code("rc-refused-flag") if verb == "refuses" else Code("rc-deprecated-flag")
            message = f"Bazel {bazel}, which .bazelversion names, {verb} {option.text}"
            yield code.finding(message, fix=fix, place=option.place)


def as_read_by(bazel: Version, rc: RcFiles) -> RcFiles:
    """Without the `always` lines, for a Bazel that is too old to know them."""
    if bazel_versions.KNOWS_ALWAYS_SECTION.covers(bazel):
        return rc
    ignored = [
        Code("rc-ignored-lines").finding(
            f"Bazel {bazel}, which .bazelversion names, ignores a line that starts with `always`",
            fix="Start it with `common`.",
            place=line.place,
        )
        for line in rc.lines
        if line.command == "always"
    ]
    lines = tuple(line for line in rc.lines if line.command != "always")
    return rc._replace(lines=lines, findings=(*rc.findings, *ignored))


def unread_legacy_rc(rc: RcFiles, workspace: Path) -> Iterator[Finding]:
    """Older TensorFlow keeps its configs in a file that only the Bazel of its day read unasked."""
    legacy = workspace / "tools/bazel.rc"
    if legacy not in rc.files and legacy.is_file():
        yield Code("rc-ignored-lines").finding(
            "no rc file imports this one, and only early 0.x releases of Bazel read it unasked",
            fix="To include it, put --bazelrc=tools/bazel.rc before the command.",
            place="tools/bazel.rc",
            severity=Severity.NOTE,
        )


def rival_compiler_flags(options: Iterable[Option]) -> Iterator[Finding]:
    """Bazel passes every --copt on, so here it is the compiler that overrides."""
    for option, winner in find_rivals(options).items():
        yield Code("rc-rival-compiler-flags").finding(
            f"the compiler ignores {option.text}, since {winner.text} ({winner.place}) follows",
            place=option.place,
        )


def dropped_opt_flags(options: Sequence[Option], with_opt: Sequence[Option]) -> Iterator[Finding]:
    """`with_opt` are the options that the same command would have under --config=opt."""
    present = {option.text for option in options}
    dropped = [
        option
        for option in with_opt
        if option.configs[:1] == ("opt",) and option.text not in present
        # By default that config only silences a warning, or repeats a default of the tree.
        if not re.match(r"--(host_)?copt=-Wno-|--define=with_default_optimizations=", option.text)
    ]
    if dropped:
        names = listed(dict.fromkeys(redacted(option.text) for option in dropped), most=4)
        yield Code("opt-config-left-out").finding(
            f"without --config=opt, this command does not get {names}",
            place=dropped[0].place,
        )

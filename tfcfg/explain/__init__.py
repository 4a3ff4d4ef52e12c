"""The options that Bazel will really use, each with its origin and what overrides it."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product, takewhile
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import attrs

from tfcfg.base import Code, Finding, InputError, Severity, System, Version, did_you_mean, listed
from tfcfg.base.files import decode, read_bytes
from tfcfg.bazel.expansion import (
    MAX_WORDS,
    Option,
    Override,
    expand,
    find_overrides,
    find_rivals,
    parse_options,
)
from tfcfg.bazel.reader import MAX_SIZE, RcFiles, read_rc_files
from tfcfg.bazel.redaction import redacted, redacted_findings, remember_secrets
from tfcfg.bazel.syntax import COMMANDS, Role, scan_options
from tfcfg.checkout import (
    TOOLS_RC,
    read_bazel_version,
    read_release,
    remember_written_secrets,
    tree_in,
)
from tfcfg.host import Host
from tfcfg.knowledge import bazel as bazel_versions
from tfcfg.knowledge import releases
from tfcfg.rendering.rc_file import origin_of
from tfcfg.settings import FILE_NAME
from tfcfg.settings.layers import read_file
from tfcfg.source import outside_checkout

_LAUNCHERS = ("bazel", "bazelisk")
_RC_SELECTORS = ("bazelrc", "home_rc", "ignore_all_rc_files", "system_rc", "workspace_rc")
# Those that people put before the command by mistake.
_BUILD_OPTIONS = ("action_env", "compilation_mode", "config", "copt", "define", "repo_env")
_COMPILING_COMMANDS = ("build", "test", "run", "coverage", "aquery")
_MAX_QUOTED = 1000
"""A winner is repeated for each option that it beats."""


@attrs.frozen
class Winner:
    """The option that overrides another."""

    option: str
    """Cut short, with `...`, past 1,000 characters."""
    source: str
    configs: tuple[str, ...]
    only_in_repository_rules: bool
    """The loser is an --action_env, which actions still see, and this a --repo_env."""


@attrs.frozen
class ExplainedOption:
    option: str
    """As Bazel reports it, `--name=value`, but with `***` for any credential."""
    source: str
    """`.bazelrc:12` or `command line`."""
    configs: tuple[str, ...]
    """The configs that led to it, outermost first."""
    reason: str | None
    """Why tfcfg wrote it; None for an option that is not tfcfg's."""
    overridden_by: Winner | None


@attrs.frozen
class Explanation:
    command: str
    options: tuple[ExplainedOption, ...]
    """In Bazel's order, weakest first. Each `--config` is followed by what it stands for."""
    startup_options: tuple[ExplainedOption, ...]
    findings: tuple[Finding, ...]
    """If one is an error, Bazel would not run this command."""


def explain_command(
    workspace: str | os.PathLike[str],
    arguments: Sequence[str] = ("build",),
    *,
    host: Host | None = None,
    cwd: str | os.PathLike[str] | None = None,
) -> Explanation:
    """Work out what `bazel ARGUMENTS` would use in a workspace, without starting Bazel.

    `host` gives the operating system and the home folder. `cwd` is where the command is typed; it
    defaults to the workspace. Faults in the rc files are findings. Raise InputError for a command
    line that cannot be understood, and for input past a limit.
    """
    if isinstance(arguments, str):
        raise TypeError("arguments must be a sequence of words, not one string")
    root = tree_in(Path(workspace).resolve())
    host, bazel = host or Host(), read_bazel_version(root)
    invocation = split_invocation(arguments)

    here = Path(cwd or root).resolve()
    rc = _read(list(_rc_paths(invocation, root, here, host, bazel)), root, here, bazel)
    startup, startup_findings = _startup_options(invocation, rc)
    options, expansion_findings = expand(rc, invocation.command, invocation.arguments, os=host.os)
    remember_secrets(host.environ, [option.text for option in (*startup, *options)])
    with suppress(InputError):  # Bazel needs no settings file, and so neither does this.
        remember_written_secrets(root, read_file(outside_checkout(root) / FILE_NAME, FILE_NAME))

    findings = [*rc.findings, *startup_findings, *expansion_findings]
    if limits := [finding for finding in findings if finding.code == "over-limit"]:
        raise InputError(*limits)
    if bazel:
        findings += _refused_flags(options, bazel)
    for loser, winner in find_rivals(options).items():  # Bazel passes every --copt on.
        message = f"the compiler ignores {loser.text}, since {winner.text} ({winner.place}) follows"
        findings.append(Code("rc-rival-compiler-flags").finding(message, place=loser.place))
    if invocation.command in _COMPILING_COMMANDS and "opt" in rc.configs:
        asked = ["--config=opt", *invocation.arguments]
        with_opt = expand(rc, invocation.command, asked, os=host.os).options
        findings += _dropped_opt_flags(options, with_opt)
    return Explanation(
        invocation.command, _explained(options), _explained(startup), redacted_findings(findings)
    )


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
            "`-- build --config=opt`.",
        )
    startup, _none = parse_options([Option(word) for word in words[:index]])
    for option in startup:
        if option.name in _BUILD_OPTIONS:
            raise Code("rc-misplaced-option").error(
                f"--{option.name} is not a startup option", fix=f"Put it after `{words[index]}`."
            )
    return Invocation(startup, words[index], words[index + 1 :])


def _rc_paths(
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
        message, fix = f"cannot read the rc file {path}", "Check the path and its permissions."
        raise Code("unreadable-file").error(message, fix=fix, place=place)
    return path


def _read(paths: list[Path], root: Path, cwd: Path, bazel: Version | None) -> RcFiles:
    """The rc files as this Bazel sees them, with a finding for what it passes over."""
    cwd = cwd if cwd.is_relative_to(root) else root  # Bazel runs inside its workspace.
    rc = read_rc_files(paths, root, cwd=cwd)
    release, legacy = read_release(root), root / TOOLS_RC
    is_old = release and releases.has(release, releases.CONFIGS_IN_TOOLS_RC)
    if is_old and root / ".bazelrc" in paths and legacy not in rc.files:
        rc = read_rc_files([legacy, *paths], root, cwd=cwd)  # As that release's Bazel does.
    lines, findings, ignored = rc.lines, list(rc.findings), Code("rc-ignored-lines").finding
    if bazel and not bazel_versions.KNOWS_ALWAYS_SECTION.covers(bazel):
        said = f"Bazel {bazel}, which .bazelversion names, ignores a line that starts with `always`"
        places = (line.place for line in lines if line.command == "always")
        findings += [ignored(said, fix="Start it with `common`.", place=place) for place in places]
        lines = tuple(line for line in lines if line.command != "always")
    if legacy not in rc.files and legacy.is_file():
        said = "no rc file imports this one, and only early 0.x releases of Bazel read it unasked"
        fix = "To include it, put --bazelrc=tools/bazel.rc before the command."
        findings.append(ignored(said, fix=fix, place=TOOLS_RC, severity=Severity.NOTE))
    return rc._replace(lines=lines, findings=tuple(findings))


def _startup_options(invocation: Invocation, rc: RcFiles) -> tuple[list[Option], list[Finding]]:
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


def _refused_flags(options: Iterable[Option], bazel: Version) -> Iterator[Finding]:
    changes = [change for change in bazel_versions.CHANGED_FLAGS if change[1].covers(bazel)]
    for option, (verb, _versions, pattern, fix) in product(options, changes):
        if re.match(pattern, option.text):
            code = Code("rc-refused-flag") if verb == "refuses" else Code("rc-deprecated-flag")
            message = f"Bazel {bazel}, which .bazelversion names, {verb} {option.text}"
            yield code.finding(message, fix=fix, place=option.place)


def _dropped_opt_flags(options: Sequence[Option], with_opt: Sequence[Option]) -> Iterator[Finding]:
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
        message = f"without --config=opt, this command does not get {names}"
        yield Code("opt-config-left-out").finding(message, place=dropped[0].place)


def _explained(options: Sequence[Option]) -> tuple[ExplainedOption, ...]:
    overrides = find_overrides(options)
    winners = {override: _winner(override) for override in set(overrides.values())}
    reasons = {file: _reasons_in(file) if file else {} for file in {each.file for each in options}}
    return tuple(
        ExplainedOption(
            redacted(option.text),
            option.place,
            option.configs,
            redacted(reasons[option.file].get(option.number, "")) or None,
            winners[overrides[option]] if option in overrides else None,
        )
        for option in options
    )


def _winner(override: Override) -> Winner:
    option, text = override.winner, redacted(override.winner.text)
    quoted = text if len(text) <= _MAX_QUOTED else f"{text[:_MAX_QUOTED]}..."
    return Winner(quoted, option.place, option.configs, override.only_in_repository_rules)


def _reasons_in(path: Path) -> dict[int, str]:
    """By line number, the comment above each run of options; none if tfcfg did not write it."""
    if not path.is_file():  # a pipe can be read only once
        return {}
    text = decode(read_bytes(path, limit=MAX_SIZE), errors="replace")
    if not origin_of(text):
        return {}
    reasons: dict[int, str] = {}
    comment: list[str] = []
    reason = ""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line.startswith("##"):
            comment, reason = [], ""
        elif line.startswith("#"):
            comment.append(line.removeprefix("#").strip())
        else:
            comment, reason = [], " ".join(comment) or reason
            reasons[number] = reason
    return reasons

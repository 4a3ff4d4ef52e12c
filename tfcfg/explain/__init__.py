"""The options that Bazel will really use, each with its origin and what overrides it."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import attrs

from tfcfg.base import Finding, InputError
from tfcfg.base.files import decode, read_bytes
from tfcfg.bazel.expansion import Option, Override, expand, find_overrides
from tfcfg.bazel.reader import MAX_SIZE, read_rc_files
from tfcfg.bazel.redaction import is_secret_name, redacted, redacted_findings, remember_secrets
from tfcfg.bazel.syntax import split_file
from tfcfg.checkout import RC_NAME, read_bazel_version, read_release, read_tree_file, tree_in
from tfcfg.explain.invocation import (
    as_read_by,
    dropped_opt_flags,
    rc_paths,
    refused_flags,
    rival_compiler_flags,
    split_invocation,
    startup_options,
    unread_legacy_rc,
)
from tfcfg.host import Host
from tfcfg.knowledge import releases
from tfcfg.rendering.rc_file import HEADER
from tfcfg.settings import FILE_NAME, Settings
from tfcfg.settings.layers import read_file
from tfcfg.source import outside_checkout

__all__ = ["ExplainedOption", "Explanation", "Winner", "explain_command"]

_COMPILING_COMMANDS = ("build", "test", "run", "coverage", "aquery")
# A reference to a variable, with the text of its word on either side.
_REFERENCE = re.compile(r"""(?<![^\s"'])([^\s"'$]+)\$\{env:(\w+)[^{}]*\}([^\s"'$]*)""")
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
    here = Path(cwd or root).resolve()
    host = host or Host()
    bazel = read_bazel_version(root)
    invocation = split_invocation(arguments)

    paths = list(rc_paths(invocation, root, here, host, bazel))
    # Bazel runs inside its workspace, wherever the question is asked.
    folder = here if here.is_relative_to(root) else root
    rc = read_rc_files(paths, root, cwd=folder)
    release, legacy = read_release(root), root / "tools/bazel.rc"
    is_old = release and releases.has(release, releases.CONFIGS_IN_TOOLS_RC)
    if is_old and root / ".bazelrc" in paths and legacy not in rc.files:
        rc = read_rc_files([legacy, *paths], root, cwd=folder)  # As that release's Bazel does.
    if bazel:
        rc = as_read_by(bazel, rc)
    startup, startup_findings = startup_options(invocation, rc)
    options, expansion_findings = expand(rc, invocation.command, invocation.arguments, os=host.os)
    remember_secrets(host.environ, [option.text for option in (*startup, *options)])
    with suppress(InputError):  # Bazel needs no settings file, and so neither does this.
        remember_written_secrets(root, read_file(outside_checkout(root) / FILE_NAME, FILE_NAME))

    findings = [*rc.findings, *startup_findings, *expansion_findings]
    if limits := [finding for finding in findings if finding.code == "over-limit"]:
        raise InputError(*limits)
    if bazel:
        findings += refused_flags(options, bazel)
    findings += [*unread_legacy_rc(rc, root), *rival_compiler_flags(options)]
    if invocation.command in _COMPILING_COMMANDS and "opt" in rc.configs:
        asked = ["--config=opt", *invocation.arguments]
        with_opt = expand(rc, invocation.command, asked, os=host.os).options
        findings += dropped_opt_flags(options, with_opt)
    return Explanation(
        invocation.command, _explained(options), _explained(startup), redacted_findings(findings)
    )


def remember_written_secrets(root: Path, settings: Settings) -> None:
    """Hide what an earlier `write` took from a secret variable, which may have changed since.

    For a setting such as `-DKEY=${env:GITHUB_PAT}`, that is what follows `-DKEY=` in the rc file.
    """
    layers = (settings.assignments, *settings.profiles.values())
    templates = [item.template.text for layer in layers for item in layer if item.template]
    texts = [text for each in templates for text in ([each] if isinstance(each, str) else each)]
    lines = split_file(read_tree_file(root / RC_NAME) or "") if texts else ()
    written = [word for _number, words in lines for word in words]
    for before, name, after in _REFERENCE.findall(" ".join(texts)):
        pattern = re.compile(rf"(?<![^=\s]){re.escape(before)}(.+){re.escape(after)}")
        for match in filter(None, map(pattern.search, written if is_secret_name(name) else ())):
            remember_secrets({name: match[1]})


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
    option = override.winner
    text = redacted(option.text)
    return Winner(
        text if len(text) <= _MAX_QUOTED else f"{text[:_MAX_QUOTED]}...",
        option.place,
        option.configs,
        override.only_in_repository_rules,
    )


def _reasons_in(path: Path) -> dict[int, str]:
    """By line number, the comment above each run of options; none if tfcfg did not write it."""
    if not path.is_file():  # a pipe can be read only once
        return {}
    text = decode(read_bytes(path, limit=MAX_SIZE), errors="replace")
    lines = [line.strip() for line in text.split("\n")]
    if lines[0] != HEADER.splitlines()[0]:
        return {}

    reasons: dict[int, str] = {}
    comment: list[str] = []
    reason = ""
    for number, line in enumerate(lines, 1):
        if not line or line.startswith("##"):
            comment, reason = [], ""
        elif line.startswith("#"):
            comment.append(line.removeprefix("#").strip())
        else:
            comment, reason = [], " ".join(comment) or reason
            reasons[number] = reason
    return reasons

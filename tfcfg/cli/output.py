"""How every command prints: results to stdout, messages to stderr, or one JSON object."""

import json
import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import attrs
import click

from tfcfg.base import Finding, LostChoice, Severity, errors_in
from tfcfg.bazel.redaction import redacted, redacted_data, redacted_findings, without_secrets
from tfcfg.cli.terminal import columns, folded, laid_out, status, styled
from tfcfg.rendering.goals import Goals

JSON_VERSION = 1
EXIT_FINDING = 1

ACCEPTED = "tfcfg.accept"
"""The key in click's `meta` of the codes that the `accept` setting lists."""
_REMARKS = "tfcfg.remarks"
_UNPRINTED = "tfcfg.unprinted"
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def remember_flag(ctx: click.Context, flag: click.Parameter, is_given: bool) -> bool:
    """The callback of a flag that `was_given` is asked about."""
    ctx.meta[f"tfcfg.{flag.name}"] = is_given
    return is_given


def was_given(flag_name: str) -> bool:
    return bool(_meta().get(f"tfcfg.{flag_name}"))


json_option = click.option(
    "--json", "as_json", is_flag=True, callback=remember_flag, help="Print one JSON object."
)


def say(text: str = "", *, err: bool = False, whole: bool = False, **style: Any) -> None:
    """Print text for a person. Its lines stay `whole` if they are there to be pasted."""
    stream = sys.stderr if err else sys.stdout
    encoding = stream.encoding if stream else "utf-8"  # There is none after the shell's `>&-`.
    # Control characters from outside are shown, not obeyed.
    text = _CONTROL_CHARACTERS.sub(lambda match: f"\\x{ord(match[0]):02x}", without_secrets(text))
    text = text.encode(encoding, "backslashreplace").decode(encoding)
    with status.lifted():
        click.echo(styled(text if whole else laid_out(text, err=err), err=err, **style), err=err)


def say_commands(heading: str, commands: Sequence[Sequence[str]]) -> None:
    if commands:
        say(heading, bold=True)
        say("\n".join(f"  {shlex.join(command)}" for command in commands), whole=True, fg="cyan")


def show(text: str) -> None:
    """A program's output. It goes to stderr, as Bazel's does, and stdout holds only the result."""
    with status.lifted(ends_line=text.endswith("\n")):
        click.echo(text.encode(errors="replace"), err=True, nl=False)


def print_verbatim(text: str) -> None:
    """Print a generated file or a diff, byte for byte."""
    click.echo(text.encode("utf-8", "surrogateescape"), nl=False)


def remark(*findings: Finding) -> None:
    """Report these with the first findings that the running command prints."""
    for key in (_REMARKS, _UNPRINTED):
        _meta().setdefault(key, []).extend(findings)


def unaccepted(findings: Iterable[Finding]) -> list[Finding]:
    """The findings that the `accept` setting leaves. Printing and `exit_for` call this."""
    refusal = "An error cannot be accepted."
    kept = []
    for finding in findings:
        if finding.code not in _meta().get(ACCEPTED, ()) or finding.fix.endswith(refusal):
            kept.append(finding)
        elif finding.severity is Severity.ERROR:
            kept.append(attrs.evolve(finding, fix=f"{finding.fix}\n{refusal}".lstrip()))
    return kept


def print_findings(findings: Iterable[Finding], *, err: bool = True) -> None:
    """Findings are messages, unless they are the command's result (`err=False`)."""
    shown = _to_show(findings)
    for text in folded(shown) if columns(err=err) else map(str, shown):
        is_command = text.startswith("   ")  # The advice has indented it.
        say(text, err=err, whole=is_command, fg="cyan" if is_command else None)


def print_json(findings: Iterable[Finding], **fields: object) -> None:
    shown = [attrs.asdict(finding) for finding in _to_show(findings)]
    # The `text` of --stdout is the file itself.
    fields |= {key: redacted_data(fields[key], without_secrets) for key in fields.keys() - {"text"}}
    click.echo(json.dumps({"version": JSON_VERSION, "findings": shown, **fields}, indent=2))


def lost_remarks() -> list[Finding]:
    """The remarks that a build must not start with."""
    return [item for item in _meta().get(_REMARKS, ()) if isinstance(item, LostChoice)]


def exit_for(findings: Iterable[Finding]) -> None:
    """End with status 1 on an error or, under --strict, on a warning that is not accepted."""
    findings = unaccepted([*_meta().get(_REMARKS, ()), *findings])
    if errors_in(findings):
        raise click.exceptions.Exit(EXIT_FINDING)
    codes = dict.fromkeys(item.code for item in findings if item.severity is Severity.WARNING)
    if codes and was_given("strict"):
        advice = f"Remove each cause, or add its code to the `accept` setting: {', '.join(codes)}"
        say(f"--strict does not allow these warnings. {advice}", err=True)
        raise click.exceptions.Exit(EXIT_FINDING)


def _to_show(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return redacted_findings(unaccepted([*_meta().pop(_UNPRINTED, ()), *findings]))


def _meta() -> dict[str, Any]:
    ctx = click.get_current_context(silent=True)
    return ctx.meta if ctx else {}


def typed_commands(goals: Goals, *options: str) -> list[list[str]]:
    """Bazel's command, then any that packages the wheel, as they would be typed."""
    packagers = (recipe.packager for recipe in goals.recipes.values() if recipe.packager)
    commands = [["bazel", "build", *goals.arguments(*options)]]
    commands += ([program, "dist", *rest] for program, *rest in packagers)
    return [list(map(redacted, command)) for command in commands]

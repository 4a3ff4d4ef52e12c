"""How every command prints: results to stdout, messages to stderr, or one JSON object."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

import attrs
import click

from tfcfg.base import Code, Finding, InputError, LostChoice, Severity, errors_in
from tfcfg.bazel.redaction import redacted, redacted_findings, without_secrets
from tfcfg.knowledge.products import Product
from tfcfg.rendering.goals import Goals

JSON_VERSION = 1

EXIT_FINDING = 1
EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130
EXIT_PIPE_CLOSED = 141

STRICT = "tfcfg.strict"
"""The key in click's `meta` of whether --strict was given."""
ACCEPTED = "tfcfg.accept"
"""The key in click's `meta` of the codes that the `accept` setting lists."""
_WANTS_JSON = "tfcfg.json"
_REMARKS = "tfcfg.remarks"
_REMARKS_PRINTED = "tfcfg.remarks_printed"
_COLOURS = {Severity.NOTE: "cyan", Severity.WARNING: "yellow", Severity.ERROR: "red"}
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

bazel_arguments = click.argument("arguments", nargs=-1, metavar="[-- BAZEL_ARGS]")
product_option = click.option(
    "--product",
    "products",
    multiple=True,
    type=click.Choice(list(map(str, Product)), case_sensitive=False),
    help="What to build in a checkout. Default: the `products` setting, or else the wheel.",
)


def _remember_json(ctx: click.Context, _parameter: click.Parameter, wanted: bool) -> bool:
    ctx.meta[_WANTS_JSON] = wanted
    return wanted


json_option = click.option(
    "--json", "as_json", is_flag=True, callback=_remember_json, help="Print one JSON object."
)


def say(text: str = "", *, err: bool = False) -> None:
    """Print text for a person. Control characters from outside are shown, not obeyed."""
    click.echo(_printable(without_secrets(text), err), err=err)


def print_verbatim(text: str) -> None:
    """Print a generated file or a diff, byte for byte."""
    click.echo(text.encode("utf-8", "surrogateescape"), nl=False)


def remark(*findings: Finding) -> None:
    """Report these with the first findings that the running command prints."""
    _meta().setdefault(_REMARKS, []).extend(findings)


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
    colour = False if os.environ.get("NO_COLOR") else None
    for finding in _to_show(findings):
        label = f"{finding.severity.value}:"
        styled = click.style(label, fg=_COLOURS[finding.severity], bold=True)
        text = _printable(str(finding), err).replace(label, styled, 1)
        click.echo(text, err=err, color=colour)


def print_json(findings: Iterable[Finding], **fields: object) -> None:
    listed = [attrs.asdict(finding) for finding in _to_show(findings)]
    # The `text` of --stdout is the file itself.
    fields = {key: item if key == "text" else _hidden(item) for key, item in fields.items()}
    click.echo(json.dumps({"version": JSON_VERSION, "findings": listed, **fields}, indent=2))


def _hidden(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: _hidden(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_hidden, value))
    return without_secrets(value) if isinstance(value, str) else value


def lost_remarks() -> list[Finding]:
    """The remarks that a build must not start with."""
    return [item for item in _meta().get(_REMARKS, ()) if isinstance(item, LostChoice)]


def exit_for(findings: Iterable[Finding]) -> None:
    """End with status 1 on an error or, under --strict, on a warning that is not accepted."""
    findings = unaccepted([*_meta().get(_REMARKS, ()), *findings])
    if errors_in(findings):
        raise click.exceptions.Exit(EXIT_FINDING)
    codes = dict.fromkeys(item.code for item in findings if item.severity is Severity.WARNING)
    if codes and _meta().get(STRICT):
        advice = f"Remove each cause, or add its code to the `accept` setting: {', '.join(codes)}"
        say(f"--strict does not allow these warnings. {advice}", err=True)
        raise click.exceptions.Exit(EXIT_FINDING)


def _to_show(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    meta = _meta()
    remarks = () if meta.get(_REMARKS_PRINTED) else meta.get(_REMARKS, ())
    meta[_REMARKS_PRINTED] = bool(meta.get(_REMARKS))
    return redacted_findings(unaccepted([*remarks, *findings]))


def _meta() -> dict[str, Any]:
    ctx = click.get_current_context(silent=True)
    return ctx.meta if ctx else {}


@contextmanager
def failures_reported(ctx: click.Context) -> Iterator[None]:
    """The one place where bad input, a failing system and Ctrl-C become a message and a status."""
    try:
        yield
    except InputError as error:
        _fail(ctx, error.findings)
    except click.UsageError as error:
        if redacted(error.format_message()) == error.format_message():
            raise
        # It quotes the argument, URL and all.
        raise click.UsageError(redacted(error.format_message()), error.ctx) from None
    except BrokenPipeError:
        _drop_unwritten_output()
        ctx.exit(EXIT_PIPE_CLOSED)
    except OSError as error:
        _fail(ctx, [_system_error(error)])
    except UnicodeEncodeError as error:
        message = f"this locale's encoding, {error.encoding}, cannot spell a path or argument"
        fix = "Set PYTHONUTF8=1, or use a UTF-8 locale."
        _fail(ctx, [Code("system-error").finding(message, fix=fix)])
    except KeyboardInterrupt:
        ctx.exit(EXIT_INTERRUPTED)


def _fail(ctx: click.Context, findings: Sequence[Finding]) -> NoReturn:
    with suppress(OSError):  # With nowhere to print, the status still tells.
        print_findings(findings)
        if ctx.meta.get(_WANTS_JSON):
            print_json(findings)
    _drop_unwritten_output()
    ctx.exit(EXIT_BAD_INPUT)


def _system_error(error: OSError) -> Finding:
    try:
        os.getcwd()
    except FileNotFoundError:
        return Code("system-error").finding(
            "the current folder no longer exists", fix="Change to a folder that does."
        )
    return Code("system-error").finding(
        error.strerror or str(error),
        fix="Check permissions and free space, also where the output goes.",
        place=error.filename and str(error.filename),
    )


def _drop_unwritten_output() -> None:
    """Or else Python tries it again on the way out, and changes the exit status."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _printable(text: str, err: bool) -> str:
    stream = sys.stderr if err else sys.stdout
    encoding = stream.encoding if stream else "utf-8"  # There is none after the shell's `>&-`.
    shown = _CONTROL_CHARACTERS.sub(lambda match: f"\\x{ord(match[0]):02x}", text)
    return shown.encode(encoding, "backslashreplace").decode(encoding)


def typed_commands(goals: Goals, *options: str) -> list[list[str]]:
    """Bazel's command, then any that packages the wheel, as they would be typed."""
    packagers = (recipe.packager for recipe in goals.recipes.values() if recipe.packager)
    commands = [["bazel", "build", *goals.arguments(*options)]]
    commands += ([program, "dist", *rest] for program, *rest in packagers)
    return [list(map(redacted, command)) for command in commands]


def show(text: str) -> None:
    """To stderr, as Bazel does, so that stdout holds only the result."""
    click.echo(text.encode(errors="replace"), err=True, nl=False)


def terminal_width() -> int | None:
    """None where a progress bar would only clutter a log."""
    is_terminal = sys.stderr and sys.stderr.isatty()
    if not is_terminal or os.environ.get("CI") or os.environ.get("TERM") == "dumb":
        return None
    return os.get_terminal_size(sys.stderr.fileno()).columns or 80

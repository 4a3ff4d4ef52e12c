"""How every command prints: results to stdout, messages to stderr, or one JSON object.

Only a terminal gets wrapped lines, colour, folded findings and a status line.
"""

import json
import os
import re
import shlex
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import attrs
import click

from tfcfg.base import Finding, Severity, errors_in, listed
from tfcfg.base.wrapping import INTRODUCTION, unbroken, wrapped
from tfcfg.bazel.redaction import redacted, redacted_data, redacted_findings, without_secrets
from tfcfg.rendering.goals import Goals

JSON_VERSION = 1
EXIT_FINDING = 1

ACCEPTED = "tfcfg.accept"
"""The key in click's `meta` of the codes that the `accept` setting lists."""
_REMARKS = "tfcfg.remarks"
_UNPRINTED = "tfcfg.unprinted"
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# The second group of each gets the style.
_HIGHLIGHTS: dict[str, dict[str, Any]] = {
    r"(?m)^( {0,2})([\w-]\S*(?: \w+)?)(?=  )": {"bold": True},  # The first cell of a row.
    r"(?m)^()([A-Z][^.\n]*)(?=\n[ x] )": {"bold": True},  # A heading.
    r"(?m)^(  )(\| .*)": {"dim": True},
    r"(?m)(^| )(\[[a-z0-9-]+\])$": {"dim": True},
    r"(?m)^((?:\S.*?: )??)(error:)": {"fg": "red", "bold": True},
    r"(?m)^((?:\S.*?: )??)(warning:)": {"fg": "yellow", "bold": True},
    r"(?m)^((?:\S.*?: )??)(note:)": {"fg": "blue", "bold": True},
    rf"({INTRODUCTION}\s+)(.+)": {"fg": "cyan"},
    r"()(`[^`\n]+`)": {"fg": "cyan"},
}
_NAME = re.compile(r"[^\s,;`'()]*[^\s,;`'().:]")
_MOST_DIFFERENCES = 3


def remember_flag(ctx: click.Context, flag: click.Parameter, is_given: bool) -> bool:
    """The callback of a flag that `was_given` is asked about."""
    ctx.meta[f"tfcfg.{flag.name}"] = is_given
    return is_given


def was_given(flag_name: str) -> bool:
    return bool(_meta().get(f"tfcfg.{flag_name}"))


json_option = click.option(
    "--json", "as_json", is_flag=True, callback=remember_flag, help="Print one JSON object."
)


def say(text: str, *, err: bool = False, whole: bool = False, **style: Any) -> None:
    """Print text for a person. Its lines stay `whole` if they are there to be pasted."""
    stream = sys.stderr if err else sys.stdout
    encoding = stream.encoding if stream else "utf-8"  # There is none after the shell's `>&-`.
    # Control characters from outside are shown, not obeyed.
    text = _CONTROL_CHARACTERS.sub(lambda match: f"\\x{ord(match[0]):02x}", without_secrets(text))
    text = text.encode(encoding, "backslashreplace").decode(encoding)
    with status.lifted():
        click.echo(_styled(text if whole else laid_out(text, err=err), err=err, **style), err=err)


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
    for text in _folded(shown) if columns(err=err) else map(str, shown):
        is_command = text.startswith("   ")  # The advice has indented it.
        say(text, err=err, whole=is_command, fg="cyan" if is_command else None)


def print_json(findings: Iterable[Finding], **fields: object) -> None:
    shown = [attrs.asdict(finding) for finding in _to_show(findings)]
    # The `text` of --stdout is the file itself.
    fields |= {key: redacted_data(fields[key], without_secrets) for key in fields.keys() - {"text"}}
    click.echo(json.dumps({"version": JSON_VERSION, "findings": shown, **fields}, indent=2))


def remarks() -> list[Finding]:
    return list(_meta().get(_REMARKS, ()))


def refused_by_strict(findings: Iterable[Finding]) -> list[str]:
    """The codes of the warnings that are not accepted. Empty without --strict."""
    codes = (item.code for item in unaccepted(findings) if item.severity is Severity.WARNING)
    return list(dict.fromkeys(codes)) if was_given("strict") else []


def exit_for(findings: Iterable[Finding]) -> None:
    """End with status 1 on an error or, under --strict, on a warning that is not accepted."""
    findings = [*remarks(), *findings]
    if errors_in(findings):
        raise click.exceptions.Exit(EXIT_FINDING)
    if codes := refused_by_strict(findings):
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


def columns(*, err: bool = False) -> int | None:
    """The width of stdout or stderr. None if that is no terminal."""
    with suppress(OSError, AttributeError):  # There is no stream after the shell's `>&-`.
        return os.get_terminal_size((sys.stderr if err else sys.stdout).fileno()).columns or 80
    return None


def live_width() -> int | None:
    """The width for a progress bar. None where one would only clutter a log."""
    return None if os.environ.get("CI") or os.environ.get("TERM") == "dumb" else columns(err=True)


def _styled(text: str, *, err: bool, **style: Any) -> str:
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    has_style = any(style.values()) and columns(err=err) and not is_plain
    return click.style(text, **style) if has_style else text


def laid_out(text: str, *, err: bool) -> str:
    """For a terminal, the text wrapped and highlighted. Otherwise, as it is."""
    if not (width := columns(err=err)):
        return text
    text = "\n".join(row for line in text.split("\n") for row in wrapped(line, width))
    for pattern, style in _HIGHLIGHTS.items():
        text = re.sub(pattern, r"\1" + _styled(r"\2", err=err, **style), text)
    return text


def _folded(findings: Iterable[Finding]) -> Iterator[str]:
    """Lines with one of the findings that differ only in a name, and the same advice only once."""
    groups: dict[tuple[str, ...], dict[Finding, list[str]]] = {}
    for finding in findings:
        for first, others in (item for group in groups.values() for item in group.items()):
            if name := _other_name(first, finding):
                others.append(name)
                break
        else:
            groups.setdefault((finding.code, finding.severity, finding.fix), {})[finding] = []
    for group in groups.values():
        for first, others in group.items():
            yield str(attrs.evolve(first, fix="", settings={}))
            yield from [f"  The same goes for {listed(others)}."] if others else []
        advice = (Finding("", f.severity, "", unbroken(f.fix), settings=f.settings) for f in group)
        yield from (*dict.fromkeys(line for f in advice for line in str(f).split("\n")[1:]), "")


def _other_name(first: Finding, other: Finding) -> str:
    """What `other` has in place of the names in `first`. Empty if it differs in more than names."""
    if attrs.evolve(other, message=first.message, fix=first.fix, place=first.place) != first:
        return ""
    old, new = (_NAME.findall(f"{item.message} {item.place or ''}") for item in (first, other))
    changes = {a: b for a, b in zip(old, new, strict=False) if a != b}
    fixes = (first.fix, _NAME.sub(lambda word: changes.get(word[0], word[0]), first.fix))
    if len(old) != len(new) or len(changes) > _MOST_DIFFERENCES or other.fix not in fixes:
        return ""
    name, *details = dict.fromkeys(word.removeprefix("$") for word in changes.values()) or [""]
    return f"{name} ({', '.join(details)})" if details else name


def duration(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{seconds:.1f} s"


class _StatusLine:
    """The terminal's last line, which says what is being done and counts the time that it takes."""

    def __init__(self) -> None:
        self.text = ""
        self.since = 0.0
        self._has_room = True
        self._lock = threading.RLock()

    @contextmanager
    def saying(self, text: str) -> Iterator[None]:
        """Show it while the block runs, which may change `text` and `since`."""
        self.text, self.since, ended = text, time.monotonic(), threading.Event()
        threading.Thread(target=self._tick, args=[ended], daemon=True).start()
        try:
            self._draw()
            yield
        finally:
            with suppress(OSError), self.lifted():  # After a hang-up there is no terminal.
                ended.set()
                self.text = ""

    @contextmanager
    def lifted(self, *, ends_line: bool = True) -> Iterator[None]:
        """What the block prints appears above the line, which gives way to an unended one."""
        with self._lock:
            if self.text and self._has_room and live_width():
                click.echo("\r\x1b[K", err=True, nl=False)
            yield
            self._has_room = ends_line
            self._draw()

    def _tick(self, ended: threading.Event) -> None:
        with suppress(OSError):
            while not ended.wait(0.1):
                self._draw()

    def _draw(self) -> None:
        with self._lock:
            if self.text and self._has_room and (width := live_width()):
                line = f"{duration(time.monotonic() - self.since)}  {self.text}"[: width - 1]
                click.echo(f"\r{_styled(line, err=True, fg='blue')}\x1b[K", err=True, nl=False)


status = _StatusLine()

"""What only a terminal gets: wrapped lines, colour, folded findings and a status line."""

import os
import re
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import attrs
import click

from tfcfg.base import Finding, listed
from tfcfg.base.wrapping import INTRODUCTION, unbroken, wrapped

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


def columns(*, err: bool = False) -> int | None:
    """The width of stdout or stderr. None if that is no terminal."""
    with suppress(OSError, AttributeError):  # There is no stream after the shell's `>&-`.
        return os.get_terminal_size((sys.stderr if err else sys.stdout).fileno()).columns or 80
    return None


def live_width() -> int | None:
    """The width for a progress bar. None where one would only clutter a log."""
    return None if os.environ.get("CI") or os.environ.get("TERM") == "dumb" else columns(err=True)


def styled(text: str, *, err: bool = False, **style: Any) -> str:
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    has_style = any(style.values()) and columns(err=err) and not is_plain
    return click.style(text, **style) if has_style else text


def laid_out(text: str, *, err: bool) -> str:
    """For a terminal, the text wrapped and highlighted. Otherwise, as it is."""
    if not (width := columns(err=err)):
        return text
    text = "\n".join(row for line in text.split("\n") for row in wrapped(line, width))
    for pattern, style in _HIGHLIGHTS.items():
        text = re.sub(pattern, r"\1" + styled(r"\2", err=err, **style), text)
    return text


def folded(findings: Iterable[Finding]) -> Iterator[str]:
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
                click.echo(f"\r{styled(line, err=True, fg='blue')}\x1b[K", err=True, nl=False)


status = _StatusLine()

"""The log of a run: what its programs print, shown as it comes and kept as plain text."""

from __future__ import annotations

import shlex
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, NamedTuple

import attrs

from tfcfg.bazel.redaction import redacted
from tfcfg.host import Host
from tfcfg.host.streaming import run_streaming, without_escapes

_ERASE_LINE_ABOVE = "\x1b[1A\x1b[K"
_TALLEST_PROGRESS_BAR = 200


class Screen:
    """Turns a program's output into text to show and lines to keep, both without credentials."""

    def __init__(self, *, erasable: bool) -> None:
        self._held_back = _TALLEST_PROGRESS_BAR if erasable else 0
        self._lines: list[str] = []
        self._unended: list[bytes] = []

    def feed(self, chunk: bytes) -> tuple[str, list[str]]:
        """Only whole lines come out, since a chunk may end in the middle of a secret."""
        ended, newline, rest = chunk.rpartition(b"\n")
        if not newline:
            self._unended.append(rest)
            return "", []
        text = b"".join([*self._unended, ended, newline]).decode(errors="replace")
        self._unended = [rest]
        shown = redacted(text)
        for line in shown.replace("\r", "").split("\n")[:-1]:
            if "\x1b" in line:
                del self._lines[max(0, len(self._lines) - line.count(_ERASE_LINE_ABOVE)) :]
                # A colour code may have hidden where a word starts.
                self._lines.append(redacted(without_escapes(line)))
            else:
                self._lines.append(line)
        final = max(0, len(self._lines) - self._held_back)
        kept, self._lines = self._lines[:final], self._lines[final:]
        return shown, kept

    def finish(self) -> tuple[str, list[str]]:
        self._held_back = 0
        shown, kept = self.feed(b"\n")
        return (shown, kept) if kept[-1] else (shown.removesuffix("\n"), kept[:-1])


class Ran(NamedTuple):
    """How a program ended, and where its output starts in the log."""

    name: str
    status: int
    offset: int
    lines_before: int


@attrs.define
class Log:
    file: IO[bytes]
    name: str | None
    """What findings call the file. None if it is not kept."""
    show: Callable[[str], None]
    terminal_width: int | None = None
    """With a width, Bazel draws its live progress bar."""
    _line_count: int = 0

    def say(self, text: str) -> None:
        self.keep(text)
        self.show(f"{redacted(text)}\n")

    def keep(self, text: str) -> None:
        """Add to the file, without showing it."""
        self._write(redacted(text).split("\n"))

    def run(
        self, host: Host, argv: Sequence[str], cwd: Path, *, answer: IO[bytes] | None = None
    ) -> Ran:
        """Run a program. A query's `answer` goes to that file, and its messages are not shown."""
        self._write([f"$ {shlex.join(map(redacted, argv))}"])
        offset, lines_before = self.file.tell(), self._line_count
        screen = Screen(erasable=self.terminal_width is not None)

        def take(shown: str, kept: list[str]) -> None:
            self._write(kept)
            if shown and answer is None:
                self.show(shown)

        try:
            status = run_streaming(
                host, argv, cwd, lambda chunk: take(*screen.feed(chunk)), stdout=answer
            )
        finally:
            take(*screen.finish())
        return Ran(Path(argv[0]).name, status, offset, lines_before)

    def lines_of(self, ran: Ran) -> Iterator[bytes]:
        """The output of the program that ran last. Read all of it before the log goes on."""
        self.file.seek(ran.offset)
        return iter(self.file)

    def tail(self, ran: Ran) -> str | None:
        lines = deque(self.lines_of(ran), maxlen=5)
        return "\n".join(line.decode(errors="replace").rstrip()[:200] for line in lines) or None

    def _write(self, lines: Sequence[str]) -> None:
        if lines:
            self.file.write("\n".join([*lines, ""]).encode(errors="replace"))
            self.file.flush()
            self._line_count += sum(line.count("\n") + 1 for line in lines)

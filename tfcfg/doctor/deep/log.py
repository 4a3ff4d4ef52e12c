"""The log of a run: what its programs print, shown as it comes and kept as plain text."""

from __future__ import annotations

import codecs
import re
import shlex
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, BinaryIO, NamedTuple, cast

import attrs

from tfcfg.base.findings import Finding, errors_in
from tfcfg.bazel.redaction import redacted
from tfcfg.diagnose import UNKNOWN_FAILURE, diagnose_log
from tfcfg.host.streaming import run_streaming
from tfcfg.planning.plan import Plan

_ERASE_LINE_ABOVE = "\x1b[1A\x1b[K"
_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\x1b\]0;[^\x07]*\x07|\r")
_TALLEST_PROGRESS_BAR = 200


class PlainLines:
    """Turns output for a terminal into the lines that would stay on its screen."""

    def __init__(self, *, erasable: bool) -> None:
        self._held_back = _TALLEST_PROGRESS_BAR if erasable else 0
        self._lines: deque[str] = deque()
        self._unended: list[str] = []

    def feed(self, text: str) -> list[str]:
        """The lines that can no longer change."""
        *ends, rest = text.split("\n")
        for end in ends:
            self._add("".join([*self._unended, end]))
            self._unended.clear()
        self._unended.append(rest)
        return [self._lines.popleft() for _ in range(len(self._lines) - self._held_back)]

    def finish(self) -> list[str]:
        self._add("".join(self._unended))
        if not self._lines[-1]:
            self._lines.pop()
        return list(self._lines)

    def _add(self, line: str) -> None:
        for _ in range(min(line.count(_ERASE_LINE_ABOVE), len(self._lines))):
            self._lines.pop()
        self._lines.append(_ESCAPE.sub("", line))


class Ran(NamedTuple):
    """How a program ended, and where its output starts in the log."""

    name: str
    status: int
    offset: int
    lines_before: int


@attrs.define
class Log:
    file: BinaryIO
    name: str | None
    """What findings call the file. None if it is not kept."""
    show: Callable[[str], None]
    terminal_width: int | None = None
    """With a width, Bazel draws its live progress bar."""
    _line_count: int = 0

    def say(self, line: str) -> None:
        self.keep([line])
        self.show(f"{line}\n")

    def run(self, plan: Plan, argv: Sequence[str], *, answer: IO[bytes] | None = None) -> Ran:
        """Run a program at the top of the workspace. A query's `answer` goes to that file."""
        self.keep([f"$ {shlex.join(map(redacted, argv))}"])
        offset, lines_before = self.file.tell(), self._line_count
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        plain = PlainLines(erasable=self.terminal_width is not None)

        def take(chunk: bytes) -> None:
            text = decoder.decode(chunk)
            self.keep(plain.feed(text))
            if answer is None:
                self.show(text)

        try:
            status = run_streaming(plan.host, argv, plan.checkout.root, take, stdout=answer)
        finally:
            self.keep(plain.finish())
        return Ran(Path(argv[0]).name, status, offset, lines_before)

    def diagnose(self, plan: Plan, failed: Ran) -> list[Finding]:
        """Why the program that ran last failed. There is always an error among the findings."""
        with TemporaryFile() as output:
            self.file.seek(failed.offset)
            output.writelines(self.file)
            output.seek(0)
            findings = diagnose_log(cast(BinaryIO, output), plan=plan)
        findings = [attrs.evolve(f, place=self._place(f.place, failed)) for f in findings]
        if errors_in(findings):
            return findings
        message = f"{failed.name} failed with exit status {failed.status}"
        unknown = UNKNOWN_FAILURE.finding(message, place=self.name, evidence=self.tail(failed))
        return [unknown, *findings]

    def tail(self, ran: Ran) -> str | None:
        """The last lines of the program that ran last."""
        self.file.seek(ran.offset)
        lines = deque(self.file, maxlen=5)
        return "\n".join(line.decode(errors="replace").rstrip()[:200] for line in lines) or None

    def _place(self, place: str | None, ran: Ran) -> str | None:
        """A temporary file's name is a number. Its line numbers start after `lines_before`."""
        line = re.fullmatch(r"(?:[0-9]+|.*[/\\]tmp\w+):([0-9]+)", place or "")
        if not line:
            return place
        return self.name and f"{self.name}:{ran.lines_before + int(line[1])}"

    def keep(self, lines: Sequence[str]) -> None:
        """Add lines to the file, without showing them."""
        # TensorFlow's .bazelrc has --announce_rc, which prints the options in ~/.bazelrc too.
        safe = (redacted(line) if "--" in line or "://" in line else line for line in lines)
        self.file.write("".join(f"{line}\n" for line in safe).encode(errors="replace"))
        self.file.flush()
        self._line_count += len(lines)

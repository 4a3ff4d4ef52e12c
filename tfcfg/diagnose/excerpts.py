"""Keeping the few stretches of a log that are worth reading line by line."""

import re
from functools import cached_property
from typing import NamedTuple

from tfcfg.base import KIB
from tfcfg.bazel.redaction import redacted
from tfcfg.diagnose import wordings
from tfcfg.diagnose.log import LINE_REACH, Window, decoded, without_escapes, without_prefix
from tfcfg.diagnose.search import Survey
from tfcfg.diagnose.wordings import LineKind

# A failed step can print its command and many warnings before its error.
_EXCERPT_SIZE = 256 * KIB
_OPENING_SIZE = 32 * KIB
_NEAR_LINES = 25

_KINDS = (wordings.STEPS, wordings.ERRORS, wordings.SUMMARIES, wordings.ANNOUNCEMENTS)
SIGNS = tuple(sign for kind in (*_KINDS, wordings.SUCCESSES, wordings.STARTS) for sign in kind)

_FINISHED = re.compile(wordings.any_of("finished"))
_MORE_WORK = re.compile(wordings.any_of("progress"))


class LogLine(NamedTuple):
    number: int
    text: str


class _Excerpt(NamedTuple):
    number: int
    """That of the first line of `text`."""
    text: bytes
    before: bytes


class Excerpts:
    """The log from the first line of each kind, counted since a build last succeeded."""

    def __init__(self) -> None:
        self._kept: dict[LineKind, _Excerpt] = {}
        self._read: dict[LineKind, list[LogLine]] = {}
        self._head = b""
        self._tail = (1, b"")
        self._error_before_start: _Excerpt | None = None
        self.bazel_start = 0
        """The line on which Bazel last started, before any build had failed."""

    def extend(self, window: Window) -> None:
        """Take note of every window, before `search` sees it."""
        self._head = self._head or window.text[:_OPENING_SIZE].rpartition(b"\n")[0]
        self._tail = (window.first_line, window.text)
        for kind, excerpt in self._kept.items():
            if len(excerpt.text) < _EXCERPT_SIZE:
                longer = excerpt.text + window.text[window.start : window.end]
                self._kept[kind] = excerpt._replace(text=longer)

    def search(self, survey: Survey) -> None:
        start = 0
        if success := survey.last(wordings.SUCCESSES):
            self._kept.clear()
            self._error_before_start = None
            start = success.seen_until
        for kind in _KINDS:
            self._keep_first(kind, survey, start)
        started = survey.last(wordings.STARTS)
        if not started or started.start < start:
            return
        if not self._shows_before(started.number, wordings.STEPS, wordings.SUMMARIES):
            self.bazel_start = started.number
            if self._shows_before(started.number, wordings.ERRORS):
                self._error_before_start = self._kept.pop(wordings.ERRORS)
                self._keep_first(wordings.ERRORS, survey, started.seen_until)

    def finish(self) -> None:
        """An error from before Bazel's start counts after all, if the log shows nothing later."""
        later = self._kept.keys() - {wordings.ANNOUNCEMENTS}
        is_going_on = any(is_progress(line.text) for line in self.ending[-1:])
        if self._error_before_start and not (later or is_going_on):
            self._kept[wordings.ERRORS] = self._error_before_start
            self.bazel_start = 0

    def _keep_first(self, kind: LineKind, survey: Survey, start: int) -> None:
        if kind not in self._kept and (seen := survey.first(kind, after=start)):
            self._kept[kind] = _Excerpt(seen.line.number, seen.line.onwards, seen.line.before)

    def _shows_before(self, number: int, *kinds: LineKind) -> bool:
        return any(self._kept[kind].number < number for kind in kinds if kind in self._kept)

    def lines_from(self, kind: LineKind) -> list[LogLine]:
        """The first line of a kind and those after it, without blank ones. Empty if it has none."""
        if kind not in self._read:
            excerpt = self._kept.get(kind)
            self._read[kind] = _lines(excerpt.number, excerpt.text) if excerpt else []
        return self._read[kind]

    def lines_before(self, kind: LineKind) -> list[LogLine]:
        number, _, before = self._kept[kind]
        return _lines(number - before.count(b"\n"), before)

    def around(self, number: int) -> str:
        """The line with this number and the few after it, then the few before it."""
        lines = [line for kind in self._kept for line in self.lines_before(kind)]
        lines += [line for kind in self._kept for line in self.lines_from(kind)]
        near = {line for line in lines + self.ending if abs(line.number - number) <= _NEAR_LINES}
        ordered = sorted(near, key=lambda line: (line.number < number, line))
        return "\n".join(redacted(line.text)[:LINE_REACH] for line in ordered)

    @property
    def opening(self) -> list[LogLine]:
        return _lines(1, self._head)

    @cached_property
    def ending(self) -> list[LogLine]:
        """The last lines, once the whole log has been read."""
        return _lines(*self._tail)

    @property
    def ends_in_success(self) -> bool:
        lines = [line.text for line in self.ending]
        if lines and _FINISHED.search(lines[-1]):
            return True
        for line in reversed(lines):
            if any(cue in line for sign in wordings.SUCCESSES for cue in sign.cues):
                return True
            if is_progress(line):
                break
        return False


def is_progress(text: str) -> bool:
    return _MORE_WORK.match(text) is not None


def _lines(first_number: int, text: bytes) -> list[LogLine]:
    numbered = enumerate(decoded(without_escapes(text)).split("\n"), first_number)
    lines = (
        LogLine(number, without_prefix(part).rstrip())
        for number, line in numbered
        for part in line.split("\r")
    )
    return [line for line in lines if line.text]

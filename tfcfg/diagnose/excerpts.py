"""Keeping the few stretches of a log that are worth reading line by line."""

from functools import cached_property
from typing import NamedTuple

from tfcfg.base import KIB
from tfcfg.bazel.redaction import redacted
from tfcfg.diagnose import log
from tfcfg.diagnose.log import Window
from tfcfg.diagnose.search import Survey
from tfcfg.diagnose.wordings import WORDINGS, wording
from tfcfg.knowledge.catalogue import LogPattern

# A failed step can print its command and many warnings before its error.
_EXCERPT_SIZE = 256 * KIB
_OPENING_SIZE = 32 * KIB
_NEAR_LINES = 25

LineKind = tuple[LogPattern, ...]


def _kind(name: str) -> LineKind:
    no_reason, ignored = wording("no_reason").pattern, wording("ignored").pattern
    has_reason = rf"^(?!.*(?:{no_reason}|{ignored})).*?"

    def expanded(pattern: str) -> str:
        return pattern.replace("{{no_reason}}", no_reason).replace("{{has_reason}}", has_reason)

    rows = (row | {"pattern": expanded(row.get("pattern", ""))} for row in WORDINGS[name])
    return tuple(LogPattern(**row) for row in rows)


STEPS = _kind("steps")
SUMMARIES = _kind("summaries")
ERRORS = _kind("errors")
SUCCESSES = _kind("successes")
WHOLE_SUCCESSES = SUCCESSES[:1]  # CMake and MSBuild also report that of one part among many.
STARTS = _kind("starts")
ANNOUNCEMENTS = _kind("announcements")
SIGNS = (*STEPS, *ERRORS, *SUMMARIES, *ANNOUNCEMENTS, *SUCCESSES, *STARTS)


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
        self.opening: list[LogLine] = []
        self._tail = (1, b"")
        self._error_before_start: _Excerpt | None = None
        self.bazel_start = 0
        """The line on which Bazel last started, before any build had failed."""

    def extend(self, window: Window) -> None:
        """Take note of every window, before `search` sees it."""
        self.opening = self.opening or _lines(1, window.text[:_OPENING_SIZE].rpartition(b"\n")[0])
        self._tail = (window.first_line, window.text)
        for kind, excerpt in self._kept.items():
            if len(excerpt.text) < _EXCERPT_SIZE:
                longer = excerpt.text + window.text[window.start : window.end]
                self._kept[kind] = excerpt._replace(text=longer)

    def search(self, survey: Survey) -> None:
        start = 0
        if success := survey.last(WHOLE_SUCCESSES):
            self._kept.clear()
            self._error_before_start = None
            start = success.seen_until
        for kind in (STEPS, ERRORS, SUMMARIES, ANNOUNCEMENTS):
            self._keep_first(kind, survey, start)
        started = survey.last(STARTS)
        if not started or started.start < start:
            return
        if not self._shows_before(started.number, STEPS, SUMMARIES):
            self.bazel_start = started.number
            if self._shows_before(started.number, ERRORS):
                self._error_before_start = self._kept.pop(ERRORS)
                self._keep_first(ERRORS, survey, started.seen_until)

    def finish(self) -> None:
        """An error from before Bazel's start counts after all, if the log shows nothing later."""
        later = self._kept.keys() - {ANNOUNCEMENTS}
        is_going_on = any(wording("progress").match(line.text) for line in self.ending[-1:])
        if self._error_before_start and not (later or is_going_on):
            self._kept[ERRORS] = self._error_before_start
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
        return "\n".join(redacted(line.text)[: log.LINE_REACH] for line in ordered)

    @cached_property
    def ending(self) -> list[LogLine]:
        """The last lines, once the whole log has been read."""
        return _lines(*self._tail)

    @property
    def ends_in_success(self) -> bool:
        lines = [line.text for line in self.ending]
        if lines and wording("finished").search(lines[-1]):
            return True
        for line in reversed(lines):
            if any(cue in line for sign in SUCCESSES for cue in sign.cues):
                return True
            if wording("progress").match(line):
                break
        return False


def _lines(first_number: int, text: bytes) -> list[LogLine]:
    numbered = enumerate(log.decoded(log.without_escapes(text)).split("\n"), first_number)
    lines = (
        LogLine(number, log.without_prefix(part).rstrip())
        for number, line in numbered
        for part in line.split("\r")
    )
    return [line for line in lines if line.text]

"""Searching a log for the lines that patterns with cues describe.

Searching a gigabyte for each of some hundred cues is too slow, and so is one pattern that joins
them. But a big log repeats itself, apart from its numbers. So a line is examined only when its
shape (the line with every digit a zero) is new, and only for cues whose words have all turned up.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from tfcfg.base import MIB
from tfcfg.diagnose import log
from tfcfg.diagnose.log import Line, Window
from tfcfg.diagnose.wordings import wording
from tfcfg.knowledge.catalogue import LogPattern, named_groups

_MEMORY_LIMIT = 16 * MIB
_MEMORY_PER_SHAPE = 100

_TO_SHAPE = bytes.maketrans(b"123456789\r", b"000000000\n")
# Paths and flags stay whole, which keeps the words few. A capital E ends a word too, so that the
# cue "Error:" is found in every exception's name.
_SEPARATORS = bytes([*range(0x20), *b"!\"'(),.:;<=>[]`E", *range(0x7F, 0x100)])
_TO_WORDS = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))

_ERROR_LABEL = r"(?:[Ee]rror|ERROR)(?: [A-Z]+\d+)?\s?:"
_LABEL = re.compile(f"(?P<harmless>{wording('harmless_labels').pattern})|{_ERROR_LABEL}")


class _Cue(NamedTuple):
    sign: LogPattern
    text: bytes
    shape: bytes
    words: frozenset[bytes]

    def may_show_in_lines_like(self, line: bytes) -> bool:
        # A long line may have been cut short, and a like line may have the digits of the cue.
        if len(line) >= log.LINE_REACH or self.text not in (plain := log.without_escapes(line)):
            return True
        return match_line(self.sign, log.without_prefix(log.decoded(plain))) is not None


class Sieve:
    """Lets through some cues that show no sign, and every cue that does."""

    def __init__(self, signs: Iterable[LogPattern]) -> None:
        self._vocabulary: set[bytes] = set()
        self._by_longest_word: dict[bytes, list[_Cue]] = defaultdict(list)
        for sign, text in [(each, cue.encode()) for each in signs for cue in each.cues]:
            shape = text.translate(_TO_SHAPE)
            cue = _Cue(sign, text, shape, frozenset(_words(shape)))
            self._vocabulary |= cue.words
            self._by_longest_word[max(cue.words, key=len, default=b"")].append(cue)
        self._forget()

    def cues_in(self, window: Window) -> set[tuple[LogPattern, bytes]]:
        if self._memory_used > _MEMORY_LIMIT:
            self._forget()
        # From the start of a line: without its label, a warning would look like an error.
        reach = max(window.start - log.LINE_REACH, 0)
        start = window.text.rfind(b"\n", reach, window.start) + 1 or reach
        text = window.text[start : window.end + log.LINE_REACH]
        # A bytearray is translated a third quicker than bytes, even with the two copies.
        shapes = bytes(bytearray(text).translate(_TO_SHAPE)).split(b"\n")
        distinct = set(shapes)
        if new := list(distinct - self._known_shapes):
            self._examine(new, shapes, text)
        return {cue for cue, showing in self._showing.items() if not distinct.isdisjoint(showing)}

    def _examine(self, new: list[bytes], shapes: list[bytes], text: bytes) -> None:
        self._known_shapes.update(new)
        self._memory_used += sum(map(len, new)) + _MEMORY_PER_SHAPE * len(new)
        plain = log.without_escapes(b"\n".join(new))
        words = self._vocabulary.intersection(_words(plain))
        # A cue in another script has no words.
        keys = words if plain.isascii() else {b"", *words}
        cues = [
            cue
            for key in keys
            for cue in self._by_longest_word[key]
            if cue.words <= words and cue.shape in plain
        ]
        if not cues:
            return
        lines = dict(zip(shapes, text.replace(b"\r", b"\n").split(b"\n"), strict=True))
        for shape, plain_shape in zip(new, plain.split(b"\n"), strict=True):
            for cue in cues:
                if cue.shape in plain_shape and cue.may_show_in_lines_like(lines[shape]):
                    self._showing[cue.sign, cue.text].add(shape)

    def _forget(self) -> None:
        self._known_shapes: set[bytes] = set()
        self._showing: dict[tuple[LogPattern, bytes], set[bytes]] = defaultdict(set)
        self._memory_used = 0


def _words(text: bytes) -> list[bytes]:
    return text.translate(_TO_WORDS).split()


class Sighting(NamedTuple):
    line: Line
    sign: LogPattern
    cue: str

    @property
    def facts(self) -> dict[str, str]:
        match = re.search(self.sign.pattern, _around(self.cue, self.line.whole))
        return {**self.sign.facts, **named_groups(match)}

    @property
    def quoted(self) -> str:
        return log.shortened(self.line.whole, self.cue)


class Survey:
    """A close look at one window, for the signs that it may show."""

    def __init__(self, window: Window, possible: set[tuple[LogPattern, bytes]]) -> None:
        self._raw = window
        self._possible = possible
        self._signs = {sign for sign, _ in possible}

    @cached_property
    def _window(self) -> Window:
        """It is not needed where the cues are all of causes that have been found already."""
        return self._raw.plain()

    def first(self, signs: Iterable[LogPattern], after: int = 0) -> Sighting | None:
        """The earliest line that shows one of the signs; on one line, the first sign counts."""
        firsts = (self._first(sign, cue, after) for sign, cue in self._cues(signs))
        return min(filter(None, firsts), key=lambda seen: seen.line.start, default=None)

    def last(self, signs: Iterable[LogPattern]) -> Line | None:
        """The latest line that shows one of the signs, which must not depend on context."""
        lasts = (self._last(sign, cue) for sign, cue in self._cues(signs))
        return max(filter(None, lasts), key=lambda line: line.start, default=None)

    def _cues(self, signs: Iterable[LogPattern]) -> list[tuple[LogPattern, bytes]]:
        cues = ((sign, cue.encode()) for sign in signs if sign in self._signs for cue in sign.cues)
        return [cue for cue in cues if cue in self._possible]

    def _first(self, sign: LogPattern, cue: bytes, after: int) -> Sighting | None:
        text, start, end, _ = self._window
        position = max(start, after)
        while 0 <= (position := text.find(cue, position)) < end:
            if (fitting := self._context_may_fit_from(sign, position)) > position:
                position = fitting
                continue
            line = Line(self._window, position)
            if match_line(sign, line.text):
                return Sighting(line, sign, cue.decode())
            position = line.seen_until
        return None

    def _context_may_fit_from(self, sign: LogPattern, position: int) -> int:
        """`position` if the lines around suit the sign, or else the next place where they may."""
        text = self._window.text
        start, end = max(position - log.CONTEXT_REACH, 0), position + log.CONTEXT_REACH
        for phrase in sign.unless:
            if (excuse := text.rfind(phrase.encode(), start, end)) >= 0:
                return excuse + log.CONTEXT_REACH + 1
        near = [phrase.encode() for phrase in sign.near]
        if not near or any(phrase in text[start:end] for phrase in near):
            return position
        later = (text.find(phrase, start) for phrase in near)
        return min(
            (max(at - log.CONTEXT_REACH, position + 1) for at in later if at >= 0),
            default=len(text),
        )

    def _last(self, sign: LogPattern, cue: bytes) -> Line | None:
        text, start, position, _ = self._window
        while (position := text.rfind(cue, start, position + len(cue) - 1)) >= 0:
            line = Line(self._window, position)
            if match_line(sign, line.text):
                return line
        return None


def match_line(sign: LogPattern, text: str) -> re.Match[str] | None:
    match = re.search(sign.pattern, text)
    return match if match and (sign.in_warning or not is_harmless(text)) else None


def is_harmless(text: str) -> bool:
    """A line's first label says whether it is a warning, a notice or quoted source."""
    label = _LABEL.search(text)
    return bool(label and label["harmless"])


def shows(signs: Iterable[LogPattern], text: str) -> bool:
    """Whether a line by itself shows one of the signs."""
    return any(
        cue in text and match_line(sign, _around(cue, text)) for sign in signs for cue in sign.cues
    )


def _around(cue: str, text: str) -> str:
    position = max(text.find(cue), 0)
    return text[max(position - log.LINE_REACH, 0) : position + log.LINE_REACH]


def read_details(patterns: Iterable[str], text: str) -> dict[str, str]:
    found = (named_groups(re.search(pattern, text)) for pattern in patterns)
    return {name: fact for facts in found for name, fact in facts.items()}

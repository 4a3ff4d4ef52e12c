"""Version numbers, of TensorFlow and of every tool, and ranges of them."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from operator import eq, ge, gt, le, lt, ne
from typing import NamedTuple

_NUMBER = r"[0-9]{1,9}"
# A tag, a branch or a package's version: v2.20.0, r2.20, 2.20.0-rc0 or 2.21.0.dev20250809+cpu.
_RELEASE = re.compile(
    rf"[vr]?(?P<number>{_NUMBER}(\.{_NUMBER})*)([-.]?(rc|a|b|alpha|beta|dev|post)[0-9]*)?(\+[\w.]+)?"
)
# A version, a program's name or a wheel's tag: 3.12, python3.12, cp312, 3.14t or 3.14-freethreaded.
_PYTHON = re.compile(
    r"(c?python[ -]?|cp|py)?"
    rf"(?P<number>{_NUMBER}\.{_NUMBER}(\.{_NUMBER})?|[23][0-9]{{0,2}})((rc|a|b)[0-9]+)?"
    r"(?P<free>t|[-+ ](ft|nogil|free-?threaded))?"
)
_COMPARISON = re.compile(rf"(<=|>=|==|!=|<|>|) *[vr]?({_NUMBER}(?:\.{_NUMBER}){{0,2}})(?:\.[*x])?")
_SIGNS = {"<=": le, ">=": ge, "==": eq, "!=": ne, "<": lt, ">": gt}


class Version(tuple[int, ...]):
    """Dotted numbers, which sort as tuples do."""

    __slots__ = ()

    @classmethod
    def parse(cls, text: str) -> Version:
        """Read `2`, `2.21` or `2.21.0`; raise ValueError for anything else."""
        if not re.fullmatch(rf"{_NUMBER}(\.{_NUMBER})*", text):
            raise ValueError(f"{text!r} is not a version number")
        return cls(map(int, text.split(".")))

    @classmethod
    def search(cls, text: str, after: str = r"(?<![\w.])") -> Version | None:
        """The first dotted number in `text` that directly follows the pattern `after`."""
        match = re.search(rf"{after}(?P<version>{_NUMBER}(\.{_NUMBER})+)", text)
        return cls.parse(match["version"]) if match else None

    @classmethod
    def at_start(cls, text: str) -> Version | None:
        """12.2 for `12.2.rc1`, and 12 for `12`."""
        match = re.match(rf"{_NUMBER}(\.{_NUMBER})*", text)
        return cls.parse(match[0]) if match else None

    @property
    def major(self) -> int:
        return self[0]

    @property
    def series(self) -> Version:
        """Exactly two parts: 2.21 for 2.21.3, and 9.0 for 9."""
        return Version((*self, 0)[:2])

    def starts_with(self, prefix: Version) -> bool:
        return self[: len(prefix)] == prefix

    def __str__(self) -> str:
        return ".".join(map(str, self))


def parse_release(text: str) -> Version:
    """The number of a release, however it is written. Raise ValueError if it is none."""
    if not (match := _RELEASE.fullmatch(text.strip().lower())):
        raise ValueError(f"{text!r} is not the number of a release")
    return Version.parse(match["number"])


class PythonVersion(NamedTuple):
    """It prints as TensorFlow's rules take it: `3.12`, or `3.14-ft` for a free-threaded one."""

    number: Version
    is_free_threaded: bool = False

    @classmethod
    def parse(cls, text: str) -> PythonVersion:
        """Read any usual spelling; raise ValueError for anything else."""
        if not (match := _PYTHON.fullmatch(text.strip().lower())):
            raise ValueError(f"{text!r} is not a version of Python")
        digits = match["number"]
        dotted = digits if "." in digits else f"{digits[0]}.{digits[1:]}".rstrip(".")
        return cls(Version.parse(dotted), bool(match["free"]))

    def __str__(self) -> str:
        return f"{self.number}-ft" if self.is_free_threaded else str(self.number)


class Span(NamedTuple):
    """An inclusive range of versions, where an empty end is open.

    An end covers its whole series: 2.4.4 is within `Span("2.1", "2.4")`. A version that leaves
    out a part stands for the newest of its series: 2.4 is within `Span("2.4.1")`.
    """

    first: str = ""
    last: str = ""

    def covers(self, version: Version) -> bool:
        newest = (*version, sys.maxsize, sys.maxsize)
        if self.first and newest < Version.parse(self.first):
            return False
        return not self.last or newest[: self.last.count(".") + 1] <= Version.parse(self.last)

    def __str__(self) -> str:
        if self.first == self.last:
            return self.first or "all"
        if self.first and self.last:
            return f"{self.first} to {self.last}"
        return f"{self.first} and later" if self.first else f"up to {self.last}"


class Bounds(NamedTuple):
    """Comparisons that must all hold. A number stands for its series: 2.17.1 is `<=2.17`."""

    comparisons: tuple[tuple[str, Version], ...]

    @classmethod
    def parse(cls, text: str) -> Bounds:
        """Read `2.15`, `<=2.17` or `>=2.16, <2.20`; raise ValueError for anything else."""
        parts = re.split(r" *, *|(?<=[0-9*x]) +", text.strip())
        matches = [match for part in parts if (match := _COMPARISON.fullmatch(part))]
        if len(matches) < len(parts):
            raise ValueError(f"{text!r} is not a range of versions, such as '>=2.4,<2.15'")
        return cls(tuple((match[1] or "==", Version.parse(match[2])) for match in matches))

    def covers(self, version: Sequence[int]) -> bool:
        """A version that leaves out a part stands for the newest of its series."""
        newest = (*version, *[sys.maxsize] * 3)
        return all(_SIGNS[sign](newest[: len(bound)], bound) for sign, bound in self.comparisons)

    def is_empty(self) -> bool:
        bounds = (bound for _sign, bound in self.comparisons)
        near = ((*b[:-1], b[-1] + step, 0, 0) for b in bounds for step in (-1, 0, 1))
        return not any(map(self.covers, near))

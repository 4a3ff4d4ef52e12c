"""What tfcfg has to tell the user: one type for every command, and one exception."""

from __future__ import annotations

import json
import shlex
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import cache
from typing import Any

import attrs

from tfcfg.base.systems import Word
from tfcfg.base.tables import tables_beside


class Severity(Word):
    """Severities compare by weight, and not as text: a note is the least."""

    NOTE = "note"
    WARNING = "warning"
    ERROR = "error"

    def __lt__(self, other: str) -> bool:
        return _WEIGHTS[self] < _WEIGHTS[other]

    def __le__(self, other: str) -> bool:
        return _WEIGHTS[self] <= _WEIGHTS[other]

    def __gt__(self, other: str) -> bool:
        return _WEIGHTS[self] > _WEIGHTS[other]

    def __ge__(self, other: str) -> bool:
        return _WEIGHTS[self] >= _WEIGHTS[other]


_WEIGHTS: Mapping[str, int] = {severity: weight for weight, severity in enumerate(Severity)}


@attrs.frozen
class Finding:
    """Something that is wrong or worth knowing, with the way out."""

    code: str
    """A stable name for the kind of finding, listed in docs/codes.md."""
    severity: Severity
    message: str
    fix: str = ""
    place: str | None = None
    """Where to look: `tfcfg.yaml:7`, `$CC_OPT_FLAGS`, `build.log:912`."""
    evidence: str | None = None
    """Text from outside that shows it, such as a line of a log or a program's output."""
    settings: Mapping[str, object] = attrs.field(factory=dict, hash=False)
    """The values that remove it, by the key of their setting. Empty if no setting does."""

    def __str__(self) -> str:
        place = f"{self.place}: " if self.place else ""
        quoted = [f"  | {line}" for line in (self.evidence or "").splitlines()]
        advice = [f"  {line}" for line in self.fix.splitlines()]
        if self.settings:
            advice.append(f"  To apply: {shlex.join(set_words(self.settings))}")
        headline = f"{place}{self.severity.value}: {self.message} [{self.code}]"
        return "\n".join([headline, *quoted, *advice])


class LostChoice(Finding):
    """A warning that the result would not be what was chosen. `build` does not start with one."""

    @classmethod
    def of(cls, finding: Finding) -> LostChoice:
        return cls(**attrs.asdict(finding, recurse=False))


class InputError(Exception):
    """The input cannot be used. `findings` holds everything that is wrong with it."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(*findings)
        self.findings = findings

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


class Code:
    """A kind of finding. Its `entry` is in findings.yaml, unless the catalogue gives one."""

    def __init__(self, name: str, entry: Mapping[str, str] | None = None) -> None:
        entry = entry or own_codes()[name]
        self.name = name
        self.severity = Severity(entry.get("severity", "error"))
        self.summary = entry["summary"]
        self.fix = entry.get("fix", "")

    def finding(
        self,
        message: str,
        *,
        fix: str = "",
        place: str | None = None,
        evidence: str | None = None,
        severity: Severity | None = None,
        settings: Mapping[str, object] | None = None,
        is_lost: bool = False,
    ) -> Finding:
        kind, severity = LostChoice if is_lost else Finding, severity or self.severity
        return kind(self.name, severity, message, fix or self.fix, place, evidence, settings or {})

    def lost_choice(self, message: str, **details: Any) -> Finding:
        return self.finding(message, is_lost=True, **details)

    def error(self, message: str, **details: Any) -> InputError:
        """The exception to raise when there is no point in going on."""
        return InputError(self.finding(message, severity=Severity.ERROR, **details))


@cache
def own_codes() -> Mapping[str, Mapping[str, str]]:
    return dict(tables_beside(__file__))


def set_words(settings: Mapping[str, object]) -> list[str]:
    """The command-line words that give these values. A key that ends in `+` adds to its list."""
    texts = {key: v if isinstance(v, str) else json.dumps(v) for key, v in settings.items()}
    return [word for key, text in texts.items() for word in ("--set", f"{key}={text}")]


def errors_in(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity is Severity.ERROR]


def errors_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: finding.severity, reverse=True)


def counted(count: int, noun: str) -> str:
    """`no files`, `1 file` or `1,200 files`."""
    return f"{count:,} {noun}{'s' * (count > 1)}" if count else f"no {noun}s"


def listed(
    names: Iterable[object], conjunction: str = "and", *, most: int = 0, rest: str = "more"
) -> str:
    """Names as a sentence would list them: `a, b and c`. With `most`, `a, b and 7 more`."""
    words = [str(name) for name in names] or ["none"]
    if most and len(words) > most + 1:
        words[most:] = [f"{len(words) - most} {rest}"]
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that suggests the nearest known word, with a space after it; or nothing."""
    return "".join(f"Did you mean {match}? " for match in get_close_matches(word, list(known), 1))

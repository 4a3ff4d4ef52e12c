"""The result of `verify`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

import attrs

from tfcfg.base.findings import Finding
from tfcfg.base.systems import Word
from tfcfg.bazel.redaction import redacted_findings
from tfcfg.verify.fact import Facts, shown

_COLUMN = 16


@attrs.frozen
class Report:
    """What a build is, and how it differs from what it was compared with."""

    facts: Mapping[str, Any]
    """By the names in docs/verify.md. None where one is unknown or does not apply."""
    evidence: Mapping[str, str]
    """For each fact, where it was read, or why it could not be."""
    unknown: tuple[str, ...]
    """The names of the facts that apply, but could not be read."""
    findings: tuple[Finding, ...]

    def __str__(self) -> str:
        """A table of the facts that apply."""
        rows = [
            _row(name, shown(value), self.evidence[name])
            for name, value in self.facts.items()
            if value is not None or name in self.unknown
        ]
        return "\n".join(rows)


def make_report(facts: Facts, findings: Iterable[Finding]) -> Report:
    named = attrs.asdict(facts, recurse=False)
    return Report(
        facts=MappingProxyType({name: _plain(fact.value) for name, fact in named.items()}),
        evidence=MappingProxyType({name: fact.evidence for name, fact in named.items()}),
        unknown=tuple(name for name, fact in named.items() if fact.applies and fact.value is None),
        findings=redacted_findings(findings),
    )


def _plain(value: object) -> object:
    return str(value) if isinstance(value, Word) else value


def _row(name: str, value: str, evidence: str) -> str:
    if len(value) >= _COLUMN:
        value += "\n" + " " * 2 * _COLUMN
    return f"{name:{_COLUMN}}{value:{_COLUMN}}{evidence}"

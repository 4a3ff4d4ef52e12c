"""What is known about a build, each fact with its evidence, and the report that shows it."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, Generic, Literal, TypeVar

import attrs

from tfcfg.base import Finding, System, Version
from tfcfg.bazel.redaction import redacted_findings

T = TypeVar("T", covariant=True)

Mkl = Literal["absent", "on", "runtime-switch"]

BASELINES = ("SSE2", "SSE3", "SSE4.1", "SSE4.2", "AVX", "AVX2", "AVX512F")


@attrs.frozen
class Fact(Generic[T]):
    value: T | None
    """None if it is unknown, and then the evidence says why."""
    evidence: str
    applies: bool = True
    alternatives: tuple[T, ...] = ()
    """Less likely values that the evidence allows too."""


def unknown(why: str) -> Fact[T]:
    return Fact(None, why)


def not_applicable(why: str) -> Fact[T]:
    return Fact(None, why, applies=False)


_NOT_ASKED_TO_RUN: Fact[Any] = not_applicable("it was only read; --run also runs it")


@attrs.frozen(kw_only=True)
class Facts:
    """The names and their order are those of `verify --json`, as in docs/reference.md."""

    release: Fact[str]
    wheel_name: Fact[str]
    python: Fact[str]
    os: Fact[System]
    arch: Fact[str]
    baseline_isa: Fact[str]
    cpu_features: Fact[list[str]]
    guard_features: Fact[list[str]]
    mkl: Fact[Mkl]
    mkl_libraries: Fact[list[str]]
    is_mkl_enabled: Fact[str]
    cxx11_abi: Fact[int]
    cuda: Fact[bool]
    cuda_version: Fact[str]
    cudnn_version: Fact[str]
    cuda_libraries: Fact[list[str]]
    sass: Fact[list[int]]
    ptx: Fact[list[int]]
    glibc_floor: Fact[str]
    glibcxx_floor: Fact[str]
    compiler: Fact[str]
    products: Fact[list[str]]
    run: Fact[str] = _NOT_ASKED_TO_RUN
    runs: Fact[list[str]] = _NOT_ASKED_TO_RUN


def version_in(fact: Fact[str]) -> Version | None:
    """The numbers of a version, without a suffix such as -rc1."""
    return Version.search(fact.value) if fact.value else None


def unused_baselines(features: frozenset[str], facts: Facts) -> list[str]:
    """The instruction sets among these that the build is known not to require, lowest first."""
    if facts.baseline_isa.value is None:
        return []
    higher = BASELINES[BASELINES.index(facts.baseline_isa.value) + 1 :]
    unused = [name for name in higher if name.lower() in features]
    # Without the guard, AVX is the one step that a sample cannot miss.
    is_certain = facts.guard_features.value is not None or "AVX" in unused
    return unused if is_certain else []


def shown(value: object) -> str:
    if isinstance(value, list):
        return " ".join(map(str, value)) or "none"
    if isinstance(value, bool):
        return str(value).lower()
    return "unknown" if value is None else str(value)


_COLUMN = 16


@attrs.frozen
class Report:
    """What a build is, and how it differs from what it was compared with."""

    facts: Mapping[str, Any]
    """By the names in docs/reference.md. None where one is unknown or does not apply."""
    evidence: Mapping[str, str]
    """For each fact, where it was read, or why it could not be."""
    unknown: tuple[str, ...]
    """The names of the facts that apply, but could not be read."""
    findings: tuple[Finding, ...]

    def __str__(self) -> str:
        """A table of the facts that apply. The findings tell of each run."""
        rows = []
        for name, value in self.facts.items():
            if (value is not None or name in self.unknown) and name != "runs":
                cell = shown(value)
                if len(cell) >= _COLUMN:
                    cell += "\n" + " " * 2 * _COLUMN
                rows.append(f"{name:{_COLUMN}}{cell:{_COLUMN}}{self.evidence[name]}")
        return "\n".join(rows)


def make_report(facts: Facts, findings: Iterable[Finding]) -> Report:
    named = attrs.asdict(facts, recurse=False)
    os = {"os": str(facts.os.value)}  # As plain text, like the other values.
    return Report(
        facts=MappingProxyType({name: fact.value for name, fact in named.items()} | os),
        evidence=MappingProxyType({name: fact.evidence for name, fact in named.items()}),
        unknown=tuple(name for name, fact in named.items() if fact.applies and fact.value is None),
        findings=redacted_findings(findings),
    )

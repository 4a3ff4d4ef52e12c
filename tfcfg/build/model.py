"""What a run is asked to do, and what comes of it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs

from tfcfg.base import Finding, Word, errors_in
from tfcfg.planning.plan import Plan
from tfcfg.rendering.goals import Goals

REJECTED = "rejected-builds"
"""In the workspace, for the results that fail their checks."""


class Check(Word):
    DOCTOR = "doctor"
    DEEP = "deep"
    VERIFY = "verify"
    RUN = "run"


class Step(Word):
    PLAN = "Checking the plan"
    DEEP = "Checking with Bazel"
    BUILD = "Building"
    PACKAGE = "Packaging the results"
    VERIFY = "Verifying the results"
    FETCH = "Fetching"


class Status(Word):
    PLANNED = "planned"
    STOPPED = "stopped by a check"
    FAILED = "failed"
    FAILED_VERIFY = "built, but fails verify"
    BUILT = "built"
    FETCHED = "fetched"


@attrs.frozen
class Artifact:
    path: Path
    sha256: str
    size: int
    product: str | None
    """`wheel`, `c`, `c++` or `lite`. None for a file of a target that was named."""


@attrs.define
class Variant:
    """One combination of settings. The steps of a run fill it in."""

    name: str
    """Empty unless there is a matrix."""
    folder: str
    """Where its results go, inside the folder of the run."""
    plan: Plan
    goals: Goals
    status: Status = Status.PLANNED
    findings: list[Finding] = attrs.Factory(list)
    commands: list[list[str]] = attrs.Factory(list)
    """Those that built and packaged it, as they could be typed."""
    artifacts: list[Artifact] = attrs.Factory(list)
    rejected: list[Artifact] = attrs.Factory(list)
    """In place of `artifacts`, if the results fail their checks. They are not in the output."""
    verified: dict[str, Mapping[str, Any]] = attrs.Factory(dict)
    """The facts that `verify` read, by the name of the file."""
    seconds: float = 0.0


@attrs.frozen
class BuildResult:
    variants: tuple[Variant, ...]
    """In the order in which they were built."""
    log: Path | None
    """None after a dry run."""

    @property
    def findings(self) -> list[Finding]:
        return list(dict.fromkeys(f for variant in self.variants for f in variant.findings))

    @property
    def artifacts(self) -> list[Artifact]:
        return [artifact for variant in self.variants for artifact in variant.artifacts]

    @property
    def succeeded(self) -> bool:
        stopped = any(v.status in (Status.STOPPED, Status.FAILED_VERIFY) for v in self.variants)
        return not (stopped or errors_in(self.findings))


def shown_path(path: Path) -> str:
    """Relative to the current folder if it is inside that, and otherwise whole."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)

"""Really compiling a little of each third-party repository, where that needs no generated file."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from tfcfg.base.findings import Finding
from tfcfg.doctor.deep.actions import Kind
from tfcfg.doctor.deep.session import Session
from tfcfg.rendering.goals import Goals

_MOST_FILES_IN_A_SAMPLE = 4
_CANDIDATES_PER_REPOSITORY = 5
# What a target may depend on and still be compiled at once: nothing here is generated.
_READY = (
    "^(cc_library|cc_import|filegroup|alias|config_setting|constraint_[a-z]+|license"
    "|[a-z_]+_(flag|setting)) rule$|^source file$|^package group$"
)


def compile_samples(bazel: Session, goals: Goals, kinds: Sequence[Kind]) -> list[Finding]:
    """The options are those of the build, so Bazel keeps the objects. Raise NoAnswerError."""
    candidates = _candidates(kinds)
    ready = _needing_nothing_generated(bazel, goals, candidates) if candidates else set()
    samples = {_repository(label): label for label in reversed(candidates) if label in ready}
    if not samples:
        return []
    bazel.log.say(f"Compiling a sample from {len(samples)} of the third-party repositories.")
    objects_only = ["--output_groups=compilation_outputs", "--show_result=0", "--symlink_prefix=/"]
    ran = bazel.run("build", [*goals.options, *objects_only, *sorted(samples.values())])
    return bazel.diagnose(ran) if ran.status else []


def _candidates(kinds: Sequence[Kind]) -> list[str]:
    """A few of the smallest targets of each repository, smallest first."""
    sizes = Counter(
        compilation.label
        for compilation in {
            compilation
            for kind in kinds
            if not (kind.is_for_tool or kind.has_transition)
            for compilation in kind.compilations
            if re.match(r"@+(?!@|bazel_tools//)", compilation.label)
        }
    )
    taken: Counter[str] = Counter()
    candidates = []
    for label in sorted(sizes, key=lambda label: (sizes[label], label)):
        taken[_repository(label)] += 1
        is_early = taken[_repository(label)] <= _CANDIDATES_PER_REPOSITORY
        if is_early and sizes[label] <= _MOST_FILES_IN_A_SAMPLE and '"' not in label:
            candidates.append(label)
    return candidates


def _needing_nothing_generated(bazel: Session, goals: Goals, labels: Sequence[str]) -> set[str]:
    quoted = " ".join(f'"{label}"' for label in labels)
    # Each is asked alone. Together, a toolchain that one names would count against all.
    ready = " + ".join(
        f'(let t = "{label}" in $t except rdeps($t, deps($t) intersect $slow))' for label in labels
    )
    query = f'let all = deps(set({quoted})) in let slow = $all except kind("{_READY}", $all) in '
    query += ready
    with bazel.answer("cquery", [*goals.options, "--noimplicit_deps", query]) as answer:
        printed = re.findall(r"(?m)^@+(\S+)", answer.read().decode(errors="replace"))
    # `cquery` prints a repository's apparent name where `aquery` prints its canonical one.
    names = {_without_decoration(label) for label in printed}
    return {label for label in labels if _without_decoration(label.lstrip("@")) in names}


def _without_decoration(label: str) -> str:
    repository, _, rest = label.partition("//")
    parts = re.split(r"[~+]", repository)
    return f"{parts[-1] if len(parts) > 2 else parts[0]}//{rest}"


def _repository(label: str) -> str:
    return label.partition("//")[0]

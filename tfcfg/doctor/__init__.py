"""Finding what would break a build, before it starts. Nothing is changed or downloaded."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from tempfile import TemporaryDirectory
from typing import NamedTuple

import attrs

from tfcfg.base.findings import Finding, InputError, errors_in
from tfcfg.bazel.expansion import UNDEFINED_CONFIG
from tfcfg.bazel.redaction import redacted_findings
from tfcfg.cpu.compilers import UNUSABLE_COMPILER
from tfcfg.doctor import (
    bazel,
    compiler,
    contradictions,
    cpu,
    cuda,
    glibc,
    machine,
    probes,
    programs,
    python,
    rocm,
    system_libs,
    toolchain,
    windows,
    workspace,
    xcode,
)
from tfcfg.doctor.build import CHECK_SKIPPED, Build, Change, Remediable
from tfcfg.doctor.remedies import as_remediable, with_working_changes
from tfcfg.host import PROGRAM_FAILED, Host
from tfcfg.knowledge.causes.bazel import BAZEL_VERSION_MISMATCH, UNDEFINED_BAZEL_CONFIG
from tfcfg.knowledge.causes.compiler import CLANG_OFFSETOF_EXTENSION
from tfcfg.knowledge.causes.cuda import CUDA_COMPONENT_NOT_FOUND
from tfcfg.knowledge.causes.python import HERMETIC_PYTHON_UNSUPPORTED, WHEEL_WRONG_PYTHON
from tfcfg.knowledge.tested import nearest_tested
from tfcfg.planning.context import NOT_FOUND
from tfcfg.planning.fixes.compiler import OFFSETOF_WARNING
from tfcfg.planning.fixes.python import HERMETIC_PYTHON
from tfcfg.planning.plan import Plan
from tfcfg.planning.planner import attempt_plan
from tfcfg.planning.review.choices import turning_on
from tfcfg.planning.rules.bazel import BAZEL_OUT_OF_RANGE, NO_BAZEL
from tfcfg.planning.rules.bazel import bazel as bazel_rule
from tfcfg.planning.rules.cuda import cuda as cuda_rule
from tfcfg.planning.rules.python_version import NO_PYTHON_LOCK
from tfcfg.planning.rules.unused import NO_EFFECT
from tfcfg.settings import Settings

__all__ = ["check_plan"]

_Check = Callable[[Build], Iterable[Finding | Remediable]]

_CHECKS: tuple[_Check, ...] = (
    bazel.bazel,
    workspace.rc_files,
    workspace.downstream,
    python.python,
    contradictions.contradictions,
    compiler.compiler,
    toolchain.toolchain,
    xcode.xcode,
    windows.windows,
    cuda.cuda,
    rocm.rocm,
    programs.programs,
    machine.memory,
    machine.disk,
    machine.spaces,
    workspace.generated_files,
)
# These try the compiler, which tells nothing new while the options contradict each other.
_TRIALS: tuple[_Check, ...] = (cpu.cpu, glibc.glibc, probes.probes, system_libs.system_libs)
# Reasons for `make_plan` to refuse that are findings here, and not bad input.
_FAULTS_OF_THE_MACHINE = {
    code.name
    for code in (NOT_FOUND, PROGRAM_FAILED, UNUSABLE_COMPILER, NO_PYTHON_LOCK, BAZEL_OUT_OF_RANGE)
}
# Where the plan and a check report the same fault, the plan's finding gives way to the check's.
_GIVES_WAY_TO = {
    UNDEFINED_CONFIG.name: UNDEFINED_BAZEL_CONFIG.name,
    NO_PYTHON_LOCK.name: HERMETIC_PYTHON_UNSUPPORTED.name,
    BAZEL_OUT_OF_RANGE.name: BAZEL_VERSION_MISMATCH.name,
    NO_BAZEL.name: NO_BAZEL.name,
}
_CAUSES_OF_TRAPS = (
    (turning_on(HERMETIC_PYTHON.name), WHEEL_WRONG_PYTHON),
    (turning_on(OFFSETOF_WARNING.name), CLANG_OFFSETOF_EXTENSION),
)


class Examination(NamedTuple):
    plan: Plan
    """Not fit to write if the machine made a rule fail, in which case there is an error."""
    findings: list[Finding]


def check_plan(plan: Plan, *, host: Host | None = None) -> list[Finding]:
    """What would go wrong in building this plan, errors first. `host` defaults to the plan's.

    The plan's own warnings are included. Untested is a warning, and known to fail is an error.
    """
    with TemporaryDirectory() as scratch:
        return _report(Build(plan, host or plan.host, scratch=scratch), plan.findings)


def examine(root: str | os.PathLike[str], settings: Settings, host: Host) -> Examination:
    """Plan and check, going on where the machine would stop `make_plan`. Bad settings still do."""
    with TemporaryDirectory() as scratch:
        build, planned = _planned(root, settings, host, scratch)
        return Examination(build.plan, _report(build, planned))


def _planned(
    root: str | os.PathLike[str], settings: Settings, host: Host, scratch: str
) -> tuple[Build, list[Finding]]:
    """The build, and what planning has found. Raise InputError for a bad setting."""
    plan, errors, errors_by_rule = attempt_plan(root, settings, host)
    if bad_input := [error for error in errors if error.code not in _FAULTS_OF_THE_MACHINE]:
        raise InputError(*bad_input)
    lacks_cuda = errors_by_rule.get(cuda_rule, [])
    faults = [
        attrs.evolve(error, code=CUDA_COMPONENT_NOT_FOUND.name)
        if error in lacks_cuda and error.code == NOT_FOUND.name
        else error
        for error in errors
    ]
    failed_rules = errors_by_rule.keys() - {bazel_rule}  # That rule writes nothing.
    # The settings that a failed rule never reached only seem to have no effect.
    inherited = [f for f in plan.findings if not (failed_rules and f.code == NO_EFFECT.name)]
    return Build(plan, host, failed_rules, scratch), [*faults, *inherited]


def _report(build: Build, planned: Iterable[Finding]) -> list[Finding]:
    def findings_with(change: Change) -> list[Remediable]:
        settings = build.plan.settings.with_values(change)
        return _check(*_planned(build.checkout.root, settings, build.host, build.scratch))

    findings = with_working_changes(_check(build, planned), findings_with)
    if build.sources.is_tensorflow and errors_in(findings):
        tested = nearest_tested(build.release, build.host.os)
        findings.append(tested.note(gpu=build.resolved.cuda is not None))
    return sorted(redacted_findings(findings), key=lambda item: item.severity, reverse=True)


def _check(build: Build, planned: Iterable[Finding]) -> list[Remediable]:
    checked = list(_results(build, _CHECKS))
    errors = errors_in(finding for finding, _changes in checked)
    if any(error.code == contradictions.CONTRADICTION.name for error in errors):
        note = "nothing is tried with the compiler until the options agree"
        checked.append(as_remediable(CHECK_SKIPPED.finding(note)))
    else:
        checked += _results(build, _TRIALS)
    found = {finding.code for finding, _changes in checked}
    kept = (as_remediable(finding) for finding in planned if _better_code(finding) not in found)
    return [*kept, *checked]


def _results(build: Build, checks: Iterable[_Check]) -> Iterator[Remediable]:
    for check in checks:
        try:
            yield from map(as_remediable, check(build))
        except InputError as error:  # A program that fails stops only the check that runs it.
            yield from map(as_remediable, error.findings)


def _better_code(planned: Finding) -> str | None:
    """The code under which a check reports the same fault as this finding of the plan."""
    causes = (cause.name for settings, cause in _CAUSES_OF_TRAPS if settings == planned.settings)
    return next(causes, _GIVES_WAY_TO.get(planned.code))

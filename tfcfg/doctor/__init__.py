"""Finding what would break a build, before it starts. Nothing is changed or downloaded."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from tempfile import TemporaryDirectory
from typing import NamedTuple

import attrs

from tfcfg.base import Code, Finding, InputError, errors_first, errors_in, listed
from tfcfg.bazel.expansion import UNDEFINED_CONFIG
from tfcfg.bazel.redaction import redacted_findings
from tfcfg.doctor import compiler, cuda, machine, programs, rocm, system_libs, toolchain
from tfcfg.doctor.build import Build, Change, Remediable, skipped
from tfcfg.doctor.trial import reason_not_to_try
from tfcfg.host import Host, TimeLimitError
from tfcfg.knowledge import catalogue
from tfcfg.knowledge.conditions import VERSIONS
from tfcfg.knowledge.cuda_solver import problems_of_choices
from tfcfg.knowledge.products import Product
from tfcfg.knowledge.release_table import nearest_tested
from tfcfg.planning.fixes.model import turning_on
from tfcfg.planning.known_problems import applies
from tfcfg.planning.plan import Plan
from tfcfg.planning.planner import attempt_plan
from tfcfg.planning.rules.python import NO_PYTHON_LOCK
from tfcfg.planning.rules.workspace import BAZEL_OUT_OF_RANGE
from tfcfg.planning.rules.workspace import bazel as bazel_rule
from tfcfg.rendering.goals import goals_of
from tfcfg.settings import Settings

_Check = Callable[[Build], Iterable[Finding | Remediable]]
Recheck = Callable[[Change], list[Remediable]]
"""Plans and checks again with a change. It raises InputError if planning refuses the change."""

_CHECKS: tuple[_Check, ...] = (
    programs.bazel,
    machine.rc_files,
    machine.downstream,
    programs.python,
    toolchain.contradictions,
    compiler.compiler,
    toolchain.toolchain,
    programs.xcode,
    programs.windows,
    cuda.cuda,
    rocm.rocm,
    programs.programs,
    machine.memory,
    machine.disk,
    machine.spaces,
    machine.generated_files,
)
# These try the compiler, which tells nothing new while the options contradict each other.
_TRIALS: tuple[_Check, ...] = (
    compiler.cpu,
    toolchain.glibc,
    compiler.probes,
    system_libs.system_libs,
    cuda.clang_capabilities,
)
# Reasons for `make_plan` to refuse that are findings here, and not bad input.
_FAULTS_OF_THE_MACHINE = {
    "cuda-component-not-found",
    *(code.name for code in (Code("not-found"), Code("program-failed"), Code("unusable-compiler"))),
    *(code.name for code in (NO_PYTHON_LOCK, BAZEL_OUT_OF_RANGE)),
}
_OF_THE_COMPILER = {"compiler", "gcc", "clang", "libstdcxx"}

# How many changes are tried for one finding, and how many may build on each other. Each costs a new
# plan and, with another compiler, new compilations.
_MOST_CANDIDATES = 4
_MOST_ROUNDS = 3
# These settings say what is built, so a further change may not touch them.
_PURPOSES = ("configs", "products", "cuda.enabled", "rocm.enabled")


class Examination(NamedTuple):
    plan: Plan
    """Not fit to write if the machine made a rule fail, in which case there is an error."""
    findings: list[Finding]


def check_plan(plan: Plan, *, host: Host | None = None) -> list[Finding]:
    """What would go wrong in building this plan, errors first. `host` defaults to the plan's.

    The plan's own warnings are included. Untested is a note, and known to fail is an error.
    """
    with TemporaryDirectory() as scratch:
        return _report(Build(plan, host or plan.host, scratch=scratch), plan.findings, deep=False)


def examine(
    root: str | os.PathLike[str],
    settings: Settings,
    host: Host,
    *,
    products: Sequence[str] = (),
    arguments: Sequence[str] = (),
    deep: bool = False,
) -> Examination:
    """Plan and check, going on where the machine would stop `make_plan`. Bad settings still do.

    The `products`, and any targets among Bazel's `arguments`, replace the products of the settings.
    With `deep`, the caller will have Bazel try even a compiler that is not on this machine.
    """

    def products_of(plan: Plan) -> Sequence[str] | None:
        if not arguments:
            return products or None
        goals = goals_of(plan.checkout, plan.resolved, plan.settings, products, arguments)
        has_wheel = any("pip_package" in each or each == "//..." for each in goals.user_targets)
        return [*goals.recipes, *([Product.WHEEL] if has_wheel else [])]

    with TemporaryDirectory() as scratch:
        build, planned = _planned(root, settings, host, scratch, products_of)
        return Examination(build.plan, _report(build, planned, deep=deep))


def _planned(
    root: str | os.PathLike[str],
    settings: Settings,
    host: Host,
    scratch: str,
    products: Callable[[Plan], Collection[str] | None],
) -> tuple[Build, list[Finding]]:
    """The build, and what planning has found. Raise InputError for a bad setting."""
    plan, errors, failed_rules = attempt_plan(root, settings, host)
    if bad_input := [error for error in errors if error.code not in _FAULTS_OF_THE_MACHINE]:
        raise InputError(*bad_input)
    failed_rules.discard(bazel_rule)  # That rule writes nothing.
    # The settings that a failed rule never reached only seem to have no effect.
    inherited = [f for f in plan.findings if not (failed_rules and f.code == "no-effect")]
    return Build(plan, host, failed_rules, scratch, products(plan)), [*errors, *inherited]


def _report(build: Build, planned: Iterable[Finding], *, deep: bool) -> list[Finding]:
    def findings_with(change: Change) -> list[Remediable]:
        root, settings = build.checkout.root, build.plan.settings.with_values(change)
        products = None if "products" in change else build.products
        return _check(*_planned(root, settings, build.host, build.scratch, lambda _: products))

    findings = with_working_changes(_check(build, planned), findings_with)
    if not deep and (reason := reason_not_to_try(build, build.resolved.compilers.target)):
        findings.append(skipped(f"the compiler and its flags are not tried: {reason}"))
    if build.sources.is_tensorflow and errors_in(findings):
        tested = nearest_tested(build.release, build.host.os)
        findings.append(tested.note(gpu=build.resolved.cuda is not None))
    return errors_first(redacted_findings(findings))


def _check(build: Build, planned: Iterable[Finding]) -> list[Remediable]:
    checked = list(_results(build, (*_CHECKS, _known_problems)))
    errors = errors_in(finding for finding, _changes in checked)
    if any(error.code == "contradictory-options" for error in errors):
        note = skipped("nothing is tried with the compiler until the options agree")
        checked.append(as_remediable(note))
    else:
        checked += _results(build, _TRIALS)
    # The checks see more than planning does, such as ~/.bazelrc, so they have the last word on a
    # known problem, and on which configs are defined.
    found = {(f.code, f.severity) for f, _changes in checked if f.code in catalogue.codes()}
    kept = (f for f in planned if not any(f.code == c and f.severity <= s for c, s in found))
    return [*(as_remediable(f) for f in kept if f.code != UNDEFINED_CONFIG.name), *checked]


def _results(build: Build, checks: Iterable[_Check]) -> Iterator[Remediable]:
    for check in checks:
        try:
            yield from map(as_remediable, check(build))
        except TimeLimitError as error:
            yield as_remediable(skipped(f"a check is left unfinished: {error.findings[0].message}"))
        except InputError as error:  # A program that fails stops only the check that runs it.
            yield from map(as_remediable, error.findings)


def _known_problems(build: Build) -> Iterator[Remediable]:
    facts, blanks = build.facts, {"release": str(build.release.series)}
    blanks |= {"tested_compiler": build.tested.compiler} if build.tested else {}
    for problem in catalogue.foreseeable() if build.sources.is_tensorflow else ():
        if not (problem.when and applies(problem, facts)):
            continue
        names = dict.fromkeys(problem.when.names())
        finding = problem.finding(blanks, build=facts)
        versions = ((VERSIONS[name], facts.get(name)) for name in names if name in VERSIONS)
        if has := [f"{label} {listed(values)}" for label, values in versions if values]:
            finding = attrs.evolve(finding, message=f"{finding.message} ({', '.join(has)})")
        fix = problem.repair or (problem.name if problem.options else None)
        changes = chain(
            [turning_on(fix)] if fix else [],
            [finding.settings] if finding.settings else [],
            cuda.fitting_changes(build) if problem in problems_of_choices() else (),
            compiler.other_compilers(build) if _OF_THE_COMPILER & names.keys() else (),
        )
        yield Remediable(finding, changes)


def as_remediable(result: Finding | Remediable) -> Remediable:
    if isinstance(result, Remediable):
        return result
    return Remediable(result, [result.settings] if result.settings else [])


def with_working_changes(results: Sequence[Remediable], recheck: Recheck) -> list[Finding]:
    """The findings, each with the first of its changes that removes it and brings no new error."""
    before = [finding for finding, _changes in results]
    outcomes: dict[str, list[Remediable] | None] = {}

    def outcome(change: Change) -> list[Remediable] | None:
        if (key := repr(change)) not in outcomes:
            outcomes[key] = None
            with suppress(InputError):
                outcomes[key] = [Remediable(f, list(changes)) for f, changes in recheck(change)]
        return outcomes[key]

    def first_working(
        finding: Finding, candidates: Iterable[Change], so_far: Change, rounds: int
    ) -> Change:
        """A change that brings a new error is kept if that error's own change completes it."""
        for candidate in islice(candidates, _MOST_CANDIDATES):
            change = _merged(so_far, candidate)
            if (after := outcome(change)) is None or _remains(finding, before, after):
                continue
            if (new := _new_error(before, after)) is None:
                return change
            further = (each for each in new.changes if _is_compatible(change, each))
            if rounds > 1 and (whole := first_working(finding, further, change, rounds - 1)):
                return whole
        return {}

    return [attrs.evolve(f, settings=first_working(f, c, {}, _MOST_ROUNDS)) for f, c in results]


def _remains(finding: Finding, before: Sequence[Finding], after: Sequence[Remediable]) -> bool:
    """Also true if it is only reworded, as when the message names a version that changed."""
    kind = finding.code, finding.severity
    old = [each.message for each in before if (each.code, each.severity) == kind]
    new = [each.message for each, _changes in after if (each.code, each.severity) == kind]
    return finding.message in new or len(new) >= len(old)


def _new_error(before: Sequence[Finding], after: Sequence[Remediable]) -> Remediable | None:
    old, errors = errors_in(before), errors_in(finding for finding, _changes in after)
    grown = Counter(each.code for each in errors) - Counter(each.code for each in old)
    messages = {each.message for each in old}
    new = [each for each in errors if each.code in grown]
    new = [each for each in new if each.message not in messages] or new
    return next((result for result in after if result.finding in new), None)


def _is_compatible(change: Change, further: Change) -> bool:
    """A further change neither takes back the first, nor gives up what the build is for."""
    return all(key.endswith("+") or key not in (*change, *_PURPOSES) for key in further)


def _merged(change: Change, further: Change) -> Change:
    merged = {**change, **further}
    for key, items in further.items():
        if key.endswith("+") and isinstance(earlier := change.get(key), list):
            merged[key] = [*earlier, *items] if isinstance(items, list) else [*earlier, items]
    return merged

"""Whether a build is what was asked for."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tfcfg.base.findings import Code, Finding, InputError, Severity, errors_in, listed
from tfcfg.base.versions import Version
from tfcfg.bazel.redaction import redacted_findings
from tfcfg.checkout import Checkout, read_checkout, read_release, workspace_root
from tfcfg.cpu import Target, read_target
from tfcfg.host import Host
from tfcfg.knowledge import releases
from tfcfg.planning.context import Context
from tfcfg.planning.fixes import unknown_fixes
from tfcfg.planning.planner import plan_despite_errors
from tfcfg.settings import Settings
from tfcfg.settings.keys import cpu, general
from tfcfg.settings.layers import checked, value_of
from tfcfg.verify.expectations import (
    REBUILD,
    WITHOUT_OPT,
    Expectation,
    PlannedBuild,
    expectations_of,
    same_version,
)
from tfcfg.verify.fact import Fact, Facts, shown, unused_baselines, version_in
from tfcfg.verify.targets import compare_with_target

NOT_AS_ASKED = Code(
    "not-as-asked", Severity.ERROR, "A fact of the build differs from what the settings ask for."
)
MORE_THAN_ASKED = Code(
    "more-than-asked", Severity.WARNING, "The build has something that the settings do not name."
)
OTHER_PATCH = Code(
    "other-patch-release", Severity.WARNING, "The build is another patch of the expected series."
)
FEATURES_UNUSED = Code(
    "features-unused", Severity.WARNING, "The build uses less of the CPU than every target has."
)
NOT_CONFIRMED = Code(
    "not-confirmed", Severity.WARNING, "A setting cannot be compared, because a fact is unknown."
)
AS_ASKED = Code("as-asked", Severity.NOTE, "No fact of the build differs from the settings.")

# Without these lines, a build with Clang would not reach the plan's `build:cuda` lines.
_IN_EVERY_TREE = ["build:cuda --repo_env=TF_NEED_CUDA=1", "build:cuda_clang --config=cuda"]
_OTHER_COMMIT = "It was built from another checkout, or from this one at another commit."
# MSVC has no flag for the steps below these, and GCC 4.8 has none for the step above.
_ALWAYS_PLANNED = frozenset({"AVX", "AVX2"})


class Inputs(NamedTuple):
    """What a plan is made from. They are read before the build, so that bad input fails at once."""

    settings: Settings
    host: Host
    checkout: Checkout | None
    """None if nothing names the release, and then the build's own is taken."""
    targets: tuple[Target, ...]
    """Each machine that the settings name. A plan keeps only what they have in common."""
    place_of_targets: str | None


def read_inputs(
    workspace: str | os.PathLike[str] | None, settings: Settings, host: Host, *, with_targets: bool
) -> Inputs:
    root, checkout = workspace_root(workspace) if workspace else None, None
    if root and read_release(root):
        checkout = read_checkout(root, checked(settings), host)
    elif named := value_of(checked(settings), general.TENSORFLOW):
        checkout = _without_tree(Version.parse(named))
    context = Context(checkout or _without_tree(None), settings, host)
    if mistakes := list(unknown_fixes(context)):
        raise InputError(*mistakes)
    names = context.get(cpu.TARGET) if with_targets else None
    targets = tuple(read_target(name, host=host) for name in names or ())
    return Inputs(settings, host, checkout, targets, context.place(cpu.TARGET))


def compare_with_plan(facts: Facts, inputs: Inputs) -> list[Finding]:
    plan = _plan_for(facts, inputs)
    expectations = list(expectations_of(plan, facts))
    if inputs.checkout:
        release = inputs.checkout.release
        is_met_by = partial(same_version, str(release.series))
        expected = Expectation(f"TensorFlow {release}", "release", is_met_by, None, _OTHER_COMMIT)
        expectations.insert(0, expected)
    findings, agreed = [], []
    for text, name, is_met, place, advice in expectations:
        fact: Fact[Any] = getattr(facts, name)
        if fact.value is None:
            if place and fact.applies:
                message = f"expected {text}, but {name} is unknown"
                findings.append(NOT_CONFIRMED.finding(message, evidence=fact.evidence, place=place))
        elif is_met(fact.value):
            agreed.append(name)
        else:
            message = f"expected {text}, but this build's {name} is {shown(fact.value)}"
            findings.append(
                NOT_AS_ASKED.finding(message, evidence=fact.evidence, fix=advice, place=place)
            )
    findings += _harmless_differences(facts, plan)
    findings += _against_targets(facts, inputs.targets, inputs.place_of_targets)
    if agreed and not errors_in(findings):
        findings.append(AS_ASKED.finding(f"this build is as asked in {listed(agreed)}"))
    return findings


def _plan_for(facts: Facts, inputs: Inputs) -> PlannedBuild:
    """Plan for the system that built. This machine may lack the tree, the compiler and CUDA."""
    host = inputs.host.with_environ(inputs.host.environ)
    host.os, host.arch = facts.os.value or host.os, facts.arch.value or host.arch
    checkout = inputs.checkout or _without_tree(version_in(facts.release))
    settings = inputs.settings
    if not checkout.is_tensorflow:
        settings = settings.with_values({f"{general.EXTRA_LINES.key}+": _IN_EVERY_TREE})
    plan, errors, _ = plan_despite_errors(checkout, settings, host)
    if bad_values := [assignment.problem for assignment in plan.used if assignment.problem]:
        raise InputError(*redacted_findings(bad_values))
    return PlannedBuild(plan.resolved, host, is_complete=checkout.is_tensorflow and not errors)


def _without_tree(release: Version | None) -> Checkout:
    """A checkout with no files, so that no rc file of the current folder counts."""
    release = release or Version.parse(releases.NEWEST)
    return Checkout(Path(os.devnull), release, is_tensorflow=False, imports_output=False)


def _harmless_differences(facts: Facts, plan: PlannedBuild) -> Iterator[Finding]:
    resolved = plan.resolved
    built, meant = version_in(facts.release), resolved.release
    if built and built.series == meant.series and not built.starts_with(meant):
        yield OTHER_PATCH.finding(
            f"expected TensorFlow {meant}, but this build's release is {facts.release.value}",
            fix=_OTHER_COMMIT,
        )
    if facts.mkl.value == "on" and not (resolved.mkl.value or resolved.mkl.is_chosen):
        yield MORE_THAN_ASKED.finding(
            "this build has MKL on, which the settings do not ask for",
            evidence=facts.mkl.evidence,
            fix="If you pass --config=mkl yourself, set `mkl: true` instead.",
            settings={"mkl": True},
        )
    asked, named = plan.capabilities(), resolved.cuda and resolved.cuda.capabilities
    if named and asked and (found := set(facts.sass.value or ())) > asked:
        yield MORE_THAN_ASKED.finding(
            f"this build also has SASS for {listed(sorted(found - asked))}",
            fix=REBUILD,
            place=named.source,
        )


def _against_targets(
    facts: Facts, targets: tuple[Target, ...], place: str | None
) -> Iterator[Finding]:
    for target in targets:
        yield from compare_with_target(facts, target, REBUILD)
    features = [target.features for target in targets]
    if features and (unused := unused_baselines(frozenset.intersection(*features), facts)):
        yield FEATURES_UNUSED.finding(
            f"every target has {unused[-1]}, but this build stops at {facts.baseline_isa.value}",
            fix=WITHOUT_OPT,
            place=place,
            severity=Severity.ERROR if _ALWAYS_PLANNED.intersection(unused) else None,
        )

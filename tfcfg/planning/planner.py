"""The pipeline: settings, checkout and host go through rules and fixes and become a plan."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import attrs

from tfcfg.base.findings import Code, Finding, InputError, Severity, errors_in
from tfcfg.base.versions import Version
from tfcfg.base.writer import Output
from tfcfg.bazel.entries import Flag, RawLine
from tfcfg.bazel.redaction import redacted_findings
from tfcfg.checkout import Checkout, read_checkout
from tfcfg.host import Host
from tfcfg.knowledge import releases
from tfcfg.planning.configs import settle_configs, without_repeated_configs
from tfcfg.planning.context import Context, Deferred, Outcome, Rule, independently
from tfcfg.planning.draft import Draft
from tfcfg.planning.effect import Effect
from tfcfg.planning.fixes import apply_fixes, unknown_fixes
from tfcfg.planning.plan import Plan
from tfcfg.planning.resolution import resolve
from tfcfg.planning.review import review
from tfcfg.planning.rules import optimisation
from tfcfg.planning.rules.registry import RULES
from tfcfg.planning.rules.unused import unused_settings
from tfcfg.settings import Settings
from tfcfg.settings.assignments import BAD_VALUE
from tfcfg.settings.keys import general
from tfcfg.settings.layers import applies

T = TypeVar("T")

RELEASE_TOO_OLD = Code("release-too-old", Severity.ERROR, "The release is older than 1.10.")


class Attempt(NamedTuple):
    plan: Plan
    """With any error it lacks options, and is not fit to write."""
    errors: list[Finding]
    errors_by_rule: dict[Rule, list[Finding]]
    """Those among the errors that a rule gave. The rest are the settings' and the review's."""


def make_plan(
    workspace: str | os.PathLike[str],
    settings: Settings | None = None,
    *,
    host: Host | None = None,
    rules: Mapping[str, Rule] = RULES,
) -> Plan:
    """Decide the configuration of a workspace. Nothing is written.

    Raise InputError with every bad setting. To add a rule or leave one out, pass a changed copy
    of `RULES`.
    """
    attempt = attempt_plan(workspace, settings or Settings(), host or Host(), rules)
    if attempt.errors:
        raise InputError(*attempt.errors)
    return attempt.plan


def attempt_plan(
    workspace: str | os.PathLike[str],
    settings: Settings,
    host: Host,
    rules: Mapping[str, Rule] = RULES,
) -> Attempt:
    """Plan as far as possible. Raise InputError only if the workspace itself cannot be used."""
    try:
        checkout = read_checkout(workspace, settings, host)
        _refuse_old(checkout.release)
        return plan_despite_errors(checkout, settings, host, rules)
    except InputError as error:
        raise InputError(*redacted_findings([*settings.problems, *error.findings])) from None


def plan_despite_errors(
    checkout: Checkout, settings: Settings, host: Host, rules: Mapping[str, Rule] = RULES
) -> Attempt:
    """Run the whole pipeline. A rule that fails leaves out its own options, and nothing else."""
    context = Context(checkout, settings, host)
    for heading, rule in rules.items():
        context.outcomes[heading] = list(_under(heading, independently(context, rule)))
    effect, unwanted_repairs = apply_fixes(context, Effect.of(_drafted(context), host.os))
    effect, findings_by_heading = _with_deferred_steps(context, effect)
    findings = [
        *(finding for found in findings_by_heading.values() for finding in found),
        *independently(context, unknown_fixes),
    ]
    if not checkout.is_tensorflow:
        effect = effect.with_draft(settle_configs(context, effect.draft))
    if settings.problems or errors_in(findings):
        findings = [*settings.problems, *findings, *_bad_variables(context)]
    findings += unused_settings(context) if not settings.problems else ()
    used = tuple(item for item in settings.assignments if item in context.used)
    resolved = resolve(context, effect)
    findings += [*effect.draft.findings, *review(context, effect, resolved, unwanted_repairs)]

    shown = redacted_findings(findings)
    fields = attrs.asdict(effect.draft, recurse=False)
    accepted = context.peek(general.ACCEPT) or ()
    fields["findings"] = tuple(
        item for item in shown if item.severity < Severity.ERROR and item.code not in accepted
    )
    fields["is_from_script"] = rules is not RULES
    fields["lost_choices"] = tuple(f for f in shown if f.code in ("choice-loses", "fix-is-off"))
    plan = Plan(**fields, settings=settings, host=host, resolved=resolved, used=used)
    errors_by_rule = {
        rules[heading]: errors_in(redacted_findings(found))
        for heading, found in findings_by_heading.items()
        if errors_in(found)
    }
    return Attempt(plan, errors_in(shown), errors_by_rule)


def set_cc_opt_flags(
    environ: Mapping[str, str], *, release: str = releases.NEWEST, host: Host | None = None
) -> tuple[Flag, ...]:
    """The flags that upstream's step of this name writes for `CC_OPT_FLAGS`; no tree is needed."""
    try:
        version = Version.parse(release)
    except ValueError as error:
        raise BAD_VALUE.error(str(error), fix='Pass a release such as "2.21".') from None
    _refuse_old(version)
    checkout = Checkout(Path(), version, is_tensorflow=False)
    context = Context(checkout, Settings().with_environ(environ), host or Host())
    return _only(Flag, _under("Optimisation", optimisation.optimisation(context)))


def _under(heading: str, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """The outcomes, with this heading on each flag that has none of its own."""
    for outcome in outcomes:
        if not isinstance(outcome, Outcome):
            raise TypeError(f"the rule {heading!r} yielded {outcome!r}, not a Flag or Finding")
        if isinstance(outcome, Flag) and not outcome.subject:
            outcome = attrs.evolve(outcome, subject=heading)
        yield outcome


def _drafted(context: Context) -> Draft:
    outcomes = [outcome for outcomes in context.outcomes.values() for outcome in outcomes]
    return Draft(
        context.checkout,
        flags=without_repeated_configs(_only(Flag, outcomes)),
        raw_lines=_only(RawLine, outcomes),
        side_files=tuple(outcome for outcome in outcomes if isinstance(outcome, Output)),
        command_line=context.settings.bazel_options,
    )


def _with_deferred_steps(
    context: Context, effect: Effect
) -> tuple[Effect, dict[str, list[Finding]]]:
    """The effect with the flags of those steps in place, and each rule's findings."""
    flags = list(effect.draft.flags)
    earlier: set[int] = set()
    findings: dict[str, list[Finding]] = {}
    for heading, outcomes in context.outcomes.items():
        findings[heading] = list(_only(Finding, outcomes))
        for outcome in outcomes:
            earlier.add(id(outcome))
            if isinstance(outcome, Deferred):
                step = partial(_run_step, outcome, effect)
                results = list(_under(heading, independently(context, step)))
                position = sum(id(flag) in earlier for flag in flags)
                flags[position:position] = _only(Flag, results)
                earlier.update(map(id, results))
                findings[heading] += _only(Finding, results)
    if len(flags) > len(effect.draft.flags):
        effect = effect.with_draft(attrs.evolve(effect.draft, flags=tuple(flags)))
    return effect, findings


def _run_step(deferred: Deferred, effect: Effect, context: Context) -> Iterable[Flag | Finding]:
    return deferred.step(context, effect)


def _only(kind: type[T], outcomes: Iterable[Outcome]) -> tuple[T, ...]:
    return tuple(outcome for outcome in outcomes if isinstance(outcome, kind))


def _refuse_old(release: Version) -> None:
    if releases.has(release, releases.OLDER_THAN_TFCFG):
        raise RELEASE_TOO_OLD.error(
            f"TensorFlow {release} is older than {releases.OLDEST}, where tfcfg's rules start",
            fix="Use the tree's own ./configure. For its Windows CMake build, use `tfcfg cmake`.",
        )


def _bad_variables(context: Context) -> Iterator[Finding]:
    """Those that a failed rule never came to read, which would otherwise cost another run."""
    for assignment in context.settings.assignments:
        variable = assignment.variable
        if assignment.problem and variable and not variable.ambient:
            if applies(assignment, context.release):
                yield assignment.problem

"""The pipeline: settings, checkout and host go through rules and fixes and become a plan."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import attrs

from tfcfg.base import Code, Finding, InputError, LostChoice, Severity, Version, errors_in
from tfcfg.base.versions import parse_release
from tfcfg.base.writer import Output
from tfcfg.bazel.entries import Flag, RawLine
from tfcfg.bazel.redaction import redacted_findings, remember_secrets
from tfcfg.checkout import Checkout, read_checkout
from tfcfg.host import Host
from tfcfg.knowledge import releases
from tfcfg.knowledge.catalogue import current_code
from tfcfg.planning.configs import settle_configs, undefined_configs, without_repeated_configs
from tfcfg.planning.context import Context, Outcome, Rule, independently
from tfcfg.planning.effect import Applied, Change, Draft, Effect, Step, Withdrawn
from tfcfg.planning.fixes import OF_CHOICES, OF_FLAGS, unknown_fixes
from tfcfg.planning.fixes.choices import settled_by_options
from tfcfg.planning.kernels import nvcc_for_kernels
from tfcfg.planning.known_problems import known_problems
from tfcfg.planning.plan import Plan
from tfcfg.planning.resolution import resolve
from tfcfg.planning.review import review
from tfcfg.planning.review.unused import unused_settings
from tfcfg.planning.rules import optimisation
from tfcfg.planning.rules.downstream import optimise
from tfcfg.planning.rules.registry import RULES
from tfcfg.planning.target import flags_for_target
from tfcfg.resolved import facts_of
from tfcfg.settings import Settings, keys
from tfcfg.settings.layers import applies

T = TypeVar("T")


# A file may well hold settings that only some of its builds use.
_LOSSES_THAT_CAN_BE_ACCEPTED = ("no-effect", "never-read")

STEPS: tuple[tuple[str, Step], ...] = (
    *(("Fixes", fix.step) for fix in OF_CHOICES),
    ("Fixes", settled_by_options),
    ("Build", undefined_configs),
    ("TensorFlow", nvcc_for_kernels),
    ("Optimisation", flags_for_target),
    ("Optimisation", optimise),
    ("Fixes", known_problems),
    *(("Fixes", fix.step) for fix in OF_FLAGS),
)
"""What is decided from the effect of the rules, in order, each with the section that it adds to."""

_Yielded = Outcome | Withdrawn | Applied
_Sections = dict[str, list[_Yielded]]
"""What the rules and steps have yielded, under the headings of the generated file."""


class Attempt(NamedTuple):
    plan: Plan
    """With any error it lacks options, and is not fit to write."""
    errors: list[Finding]
    failed_rules: set[Rule]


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
    remember_secrets(host.environ)
    try:
        checkout = read_checkout(workspace, settings, host)
        _refuse_old(checkout.release)
        return plan_despite_errors(checkout, settings, host, rules)
    except InputError as error:
        raise InputError(*redacted_findings([*settings.problems, *error.findings])) from None


def plan_despite_errors(
    checkout: Checkout, settings: Settings, host: Host, rules: Mapping[str, Rule] = RULES
) -> Attempt:
    """A rule that fails leaves out its own options, and nothing else."""
    context = Context(checkout, settings, host)
    if rules is RULES:
        return _attempt(context, rules, ())
    # A caller's own rule may ask what the built-in ones come to, so those are planned first.
    usual = _attempt(Context(checkout, settings, host), RULES, ()).plan
    context.facts = usual.facts
    return _attempt(context, rules, usual.flags)


def _attempt(context: Context, rules: Mapping[str, Rule], usual: Sequence[Flag]) -> Attempt:
    settings = context.settings
    sections = _run_rules(context, rules, usual)
    effect = _run_steps(context, sections)
    if not context.checkout.is_tensorflow:
        effect = effect.with_draft(settle_configs(context, effect.draft))
    findings = [*effect.draft.findings, *independently(context, unknown_fixes)]
    if settings.problems or errors_in(findings):
        findings = [*settings.problems, *findings, *_bad_variables(context)]
    used = tuple(item for item in settings.assignments if item in context.used)
    resolved = resolve(context, effect)
    findings += unused_settings(context, facts_of(resolved)) if not settings.problems else ()
    shown = redacted_findings([*findings, *review(context, effect, resolved)])

    accepted = set(map(current_code, context.peek(keys.ACCEPT) or ()))
    warnings = [finding for finding in shown if finding.severity < Severity.ERROR]
    draft = attrs.evolve(
        effect.draft, findings=tuple(item for item in warnings if item.code not in accepted)
    )
    plan = Plan(
        **attrs.asdict(draft, recurse=False),
        settings=settings,
        host=context.host,
        resolved=resolved,
        used=used,
        rules=rules,
        lost_choices=tuple(
            item
            for item in warnings
            if isinstance(item, LostChoice)
            and not (item.code in accepted and item.code in _LOSSES_THAT_CAN_BE_ACCEPTED)
        ),
        is_from_script=rules is not RULES,
    )
    remaining = set(errors_in(effect.draft.findings))
    failed = (name for name in rules if remaining.intersection(_only(Finding, sections[name])))
    return Attempt(plan, errors_in(shown), {rules[name] for name in failed})


def _run_rules(context: Context, rules: Mapping[str, Rule], usual: Sequence[Flag]) -> _Sections:
    """`usual` has the flags that the steps will add to the sections of the built-in rules."""
    sections: _Sections = {}
    for heading, rule in rules.items():
        sections[heading] = outcomes = list(_under(heading, independently(context, rule)))
        own = _only(Flag, outcomes)
        context.flags += own
        if rule is RULES.get(heading):
            context.flags += (flag for flag in usual if flag.subject == heading and flag not in own)
        context.flags += (flag for line in _only(RawLine, outcomes) for flag in line.flags())
    return sections


def _run_steps(context: Context, sections: _Sections) -> Effect:
    """Each step sees the work of those before it, and adds to the end of its own section."""
    effect = Effect.of(_drafted(context, sections), context.host.os)
    for heading, step in STEPS:
        if outcomes := list(_under(heading, _guarded(step, context, effect))):
            sections.setdefault(heading, []).extend(outcomes)
            effect = effect.with_draft(_drafted(context, sections))
    return effect


def _guarded(step: Step, context: Context, effect: Effect) -> Iterator[Change]:
    return independently(context, lambda _: step(context, effect))


def _drafted(context: Context, sections: _Sections) -> Draft:
    yielded = [outcome for outcomes in sections.values() for outcome in outcomes]
    withdrawn = {each.item for each in _only(Withdrawn, yielded)}
    return Draft(
        context.checkout,
        flags=without_repeated_configs(f for f in _only(Flag, yielded) if f not in withdrawn),
        raw_lines=_only(RawLine, yielded),
        side_files=tuple(outcome for outcome in yielded if isinstance(outcome, Output)),
        findings=tuple(item for item in _only(Finding, yielded) if item not in withdrawn),
        fixes=tuple(each.name for each in _only(Applied, yielded)),
        command_line=context.settings.bazel_options,
    )


def set_cc_opt_flags(
    environ: Mapping[str, str], *, release: str = releases.NEWEST, host: Host | None = None
) -> tuple[Flag, ...]:
    """The flags that upstream's step of this name writes for `CC_OPT_FLAGS`; no tree is needed."""
    try:
        version = parse_release(release)
    except ValueError as error:
        raise Code("bad-value").error(str(error), fix='Pass a release such as "2.21".') from None
    _refuse_old(version)
    checkout = Checkout(Path(), version, is_tensorflow=False)
    context = Context(checkout, Settings().with_environ(environ), host or Host())
    return _only(Flag, _under("Optimisation", optimisation.optimisation(context)))


def _under(heading: str, outcomes: Iterable[_Yielded]) -> Iterator[_Yielded]:
    """The outcomes, with this heading on each flag that has none of its own."""
    for outcome in outcomes:
        if not isinstance(outcome, _Yielded):
            raise TypeError(f"the rule {heading!r} yielded {outcome!r}, not a Flag or Finding")
        if isinstance(outcome, Flag) and not outcome.subject:
            outcome = attrs.evolve(outcome, subject=heading)
        yield outcome


def _only(kind: type[T], outcomes: Iterable[object]) -> tuple[T, ...]:
    return tuple(outcome for outcome in outcomes if isinstance(outcome, kind))


def _refuse_old(release: Version) -> None:
    if releases.has(release, releases.OLDER_THAN_TFCFG):
        raise Code("release-too-old").error(
            f"TensorFlow {release} is older than {releases.OLDEST}, where tfcfg's rules start"
        )


def _bad_variables(context: Context) -> Iterator[Finding]:
    """Those that a failed rule never came to read, which would otherwise cost another run."""
    for assignment in context.settings.assignments:
        if assignment.problem and assignment.variable and not assignment.is_ambient:
            if applies(assignment, context.release):
                yield assignment.problem

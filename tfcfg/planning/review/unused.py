"""Choices that upstream would drop without a word."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from tfcfg.base.findings import Code, Finding, Severity, listed
from tfcfg.base.versions import Span
from tfcfg.knowledge import releases
from tfcfg.knowledge.trees import READ_BY_REPOSITORY_RULES
from tfcfg.planning.context import Context
from tfcfg.settings.assignments import Assignment
from tfcfg.settings.declaration import Setting
from tfcfg.settings.keys import SETTINGS, VARIABLES, build, cuda, general
from tfcfg.settings.kinds import SWITCH
from tfcfg.settings.layers import applies, in_force

NEVER_READ = Code(
    "never-read", Severity.WARNING, "This release never reads the variable or setting."
)
NO_EFFECT = Code(
    "no-effect", Severity.WARNING, "A choice has no effect on this host or with the other choices."
)
OVERRIDDEN_BY_VARIABLE = Code(
    "overridden-by-variable", Severity.NOTE, "A variable overrides a value in tfcfg.yaml."
)
LIST_REPLACED = Code(
    "list-replaced", Severity.NOTE, "A list replaces an earlier one that it may be meant to extend."
)

_CUMULATIVE = (general.FIXES.key, general.EXTRA_LINES.key, build.CONFIGS.key)
_OFF = ("", "0", "f", "false", "n", "no")
_ADVICE = {
    "TF_NEED_MKL": "Use the setting `mkl: true`.",
    "TF_DOWNLOAD_MKL": "Use the setting `mkl: true`.",
    "TF_NEED_OPENCL": "The switch was TF_NEED_OPENCL_SYCL, up to 2.3.",
    "TF_PYTHON_VERSION": "Use the setting python.version.",
    "HERMETIC_PYTHON_VERSION": "Use the setting python.version.",
}
# Lower, and HERMETIC_NCCL_VERSION, which Bazel reads, would count as a misspelling.
_MISSPELLING_SIMILARITY = 0.9


def unused_settings(context: Context) -> Iterator[Finding]:
    """Run after the rules. Packagers turn dozens of things off, so those share one warning."""
    unread = dict([*_unknown_variables(context), *_of_other_releases(context)])
    unread_and_off = [name for name, finding in unread.items() if finding is None]
    yield from filter(None, unread.values())
    if unread_and_off:
        yield NEVER_READ.finding(
            f"configuring TensorFlow {context.release} never reads {listed(unread_and_off, 'or')}",
            fix="Nothing is lost by leaving that out.",
        )
    for setting in SETTINGS.values():
        assignment = in_force(context.settings, setting, context.release)
        if assignment and assignment in context.used:
            yield from _overridden(context, assignment)
            yield from _replaced_list(context, assignment)
        elif assignment and assignment.problem and not assignment.variable:
            yield assignment.problem  # It names a variable that is unset, or has a bad value.
        elif (
            assignment
            and setting.planned
            and not (assignment.variable and assignment.variable.ambient)
        ):
            if setting.kind is not SWITCH or assignment.value is not False:
                yield _no_effect(context, setting, assignment)


def _unknown_variables(context: Context) -> Iterator[tuple[str, Finding | None]]:
    for name, text in context.settings.unknown_variables:
        if name in context.look_up(releases.PYTHON_VERSION_VARIABLES):
            continue  # Bazel reads it, and the Python rule says so.
        if context.has(READ_BY_REPOSITORY_RULES.get(name, ())):
            continue
        nearest = get_close_matches(name, sorted(VARIABLES), 1, _MISSPELLING_SIMILARITY)
        if not (nearest or name in _ADVICE or name.startswith("TF_NEED_")):
            continue
        if text.strip().lower() in _OFF and (name in _ADVICE or not nearest):
            yield name, None
            continue
        fix = _ADVICE.get(name) or (f"Did you mean {nearest[0]}?" if nearest else "Unset it.")
        yield name, _never_read(context, name, f"${name}", fix)


def _of_other_releases(context: Context) -> Iterator[tuple[str, Finding | None]]:
    assignments = [item for item in context.settings.assignments if item.is_for(context.release)]
    known = {item.name for item in assignments if applies(item, context.release)}
    for item in {item.name: item for item in assignments if item.name not in known}.values():
        setting = SETTINGS[item.key]
        if not setting.planned or (item.variable and item.variable.ambient):
            continue
        if item.variable and context.has(READ_BY_REPOSITORY_RULES.get(item.name, ())):
            continue  # ./configure no longer reads it, but Bazel does.
        if item.value in (False, "", None) and not item.problem:
            yield item.name, None
        elif context.has(setting.releases):
            fix = f"This release has {context.names(setting)} for that."
            yield item.name, _never_read(context, item.name, item.source, fix)
        else:
            spans = [setting.releases] if isinstance(setting.releases, Span) else setting.releases
            fix = f"Remove it: it is for TensorFlow {listed(spans)}."
            yield item.name, _never_read(context, item.name, item.source, fix)


def _never_read(context: Context, name: str, place: str, fix: str) -> Finding:
    message = f"configuring TensorFlow {context.release} never reads {name}"
    return NEVER_READ.lost_choice(message, fix=fix, place=place)


def _no_effect(context: Context, setting: Setting[Any], assignment: Assignment) -> Finding:
    cause, fix = "with the other choices", "Remove it, or the setting that takes its place."
    rivals = [context.assignment(SETTINGS[key]) for key in setting.gives_way_to]
    if winners := [rival.name for rival in rivals if rival and rival in context.used]:
        cause, fix = f"while {listed(winners)} makes that choice", "Remove one or the other."
    switch, is_lost = setting.needs, False
    while switch:  # The outermost switch that is off is the one to name.
        if context.peek(switch) is False or not (
            context.peek(switch) or _is_on_by_default(context, switch)
        ):
            state, verb = (
                ("off", "Turn that on") if switch.kind is SWITCH else ("unset", "Set that")
            )
            cause, fix = f"while {context.names(switch)} is {state}", f"{verb}, or remove this."
            is_lost = _is_never_decided(context, switch)
        switch = switch.needs
    if not context.offers(setting):
        cause = f"on {context.host.os.label} with TensorFlow {context.release}"
        fix = "Remove it, or build on another system."
        is_lost = setting is cuda.ENABLED
    message = f"{assignment.name} has no effect {cause}"
    report = NO_EFFECT.lost_choice if is_lost else NO_EFFECT.finding
    return report(message, fix=fix, place=assignment.source)


def _is_never_decided(context: Context, switch: Setting[Any]) -> bool:
    """Then it was forgotten. Otherwise its settings wait for the builds that turn it on."""
    settings = context.settings
    layers = (settings.assignments, *settings.profiles.values())
    return all(assignment.key != switch.key for layer in layers for assignment in layer)


def _is_on_by_default(context: Context, switch: Setting[Any]) -> bool:
    return context.offers(switch) and context.has(switch.on_by_default)


def _earlier(context: Context, winner: Assignment) -> list[Assignment]:
    """The assignments that the winner replaces. Those that come after it only add to it."""
    own = [a for a in context.settings.assignments if a.key == winner.key]
    own = [assignment for assignment in own if applies(assignment, context.release)]
    return own[: max((index for index, item in enumerate(own) if not item.adds), default=0)]


def _overridden(context: Context, winner: Assignment) -> Iterator[Finding]:
    if not winner.variable:
        return
    for loser in _earlier(context, winner):
        if not loser.variable and loser.value != winner.value:
            yield OVERRIDDEN_BY_VARIABLE.finding(
                f"{winner.source} overrides {loser.key}",
                fix="Unset it, or pass --isolated, if the file is to decide.",
                place=loser.source,
            )


def _replaced_list(context: Context, winner: Assignment) -> Iterator[Finding]:
    if winner.key not in _CUMULATIVE or winner.value in ((), ("all",)):
        return
    for loser in _earlier(context, winner):
        if not set(loser.value or ()) <= set(winner.value or ()):
            yield LIST_REPLACED.finding(
                f"this list of {winner.key} replaces that of {loser.source} whole",
                fix=f"To add to that list, write `{winner.key}+` here.",
                place=winner.source,
            )

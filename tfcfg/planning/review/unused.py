"""Choices that upstream would drop without a word."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from tfcfg.base import Code, Finding, Span, listed
from tfcfg.knowledge import releases
from tfcfg.knowledge.compilers import Family
from tfcfg.knowledge.trees import READ_BY_REPOSITORY_RULES
from tfcfg.planning.context import Context
from tfcfg.settings import keys
from tfcfg.settings.assignments import Assignment
from tfcfg.settings.declaration import Setting
from tfcfg.settings.kinds import SWITCH
from tfcfg.settings.layers import applies, in_force

_Facts = Mapping[str, Any]

_CUMULATIVE = (keys.FIXES.key, keys.EXTRA_LINES.key, keys.CONFIGS.key)
_OFF = ("", "0", "f", "false", "n", "no")
# Names that no ./configure reads, each with the fact that it is meant to decide.
_ADVICE = {
    "TF_NEED_MKL": ("mkl", "Use the setting `mkl: true`."),
    "TF_DOWNLOAD_MKL": ("mkl", "Use the setting `mkl: true`."),
    "TF_NEED_OPENCL": ("sycl.enabled", "The switch was TF_NEED_OPENCL_SYCL, up to 2.3."),
    "TF_PYTHON_VERSION": ("python.version", "Use the setting python.version."),
    "HERMETIC_PYTHON_VERSION": ("python.version", "Use the setting python.version."),
}
# Lower, and HERMETIC_NCCL_VERSION, which Bazel reads, would count as a misspelling.
_MISSPELLING_SIMILARITY = 0.9


def unused_settings(context: Context, facts: _Facts | None = None) -> Iterator[Finding]:
    """Run after the rules. Packagers turn dozens of things off, so those share one warning.

    `facts` are the plan's. A choice that they show to hold by other means is not lost.
    """
    facts = facts or {}
    unread = dict([*_unknown_variables(context, facts), *_of_other_releases(context, facts)])
    unread_and_off = [name for name, finding in unread.items() if finding is None]
    yield from filter(None, unread.values())
    if unread_and_off:
        yield Code("never-read").finding(
            f"configuring TensorFlow {context.release} never reads {listed(unread_and_off, 'or')}",
            fix="Nothing is lost by leaving that out.",
        )
    for setting in keys.SETTINGS.values():
        assignment = in_force(context.settings, setting, context.release)
        if assignment is None:
            continue
        if assignment in context.used:
            yield from _overridden(context, assignment)
            yield from _replaced_list(context, assignment)
        elif assignment.problem and not assignment.variable:
            yield assignment.problem  # It names a variable that is unset, or has a bad value.
        elif setting.planned and not assignment.is_ambient:
            is_off = setting.kind is SWITCH and assignment.value is False
            # Bazel's repository rules read some of upstream's variables for themselves.
            is_read_later = assignment.variable and _holds(setting.key, assignment.value, facts)
            if not (is_off or is_read_later):
                yield _no_effect(context, assignment, facts)


def _unknown_variables(context: Context, facts: _Facts) -> Iterator[tuple[str, Finding | None]]:
    for name, text in context.settings.unknown_variables:
        if name in context.look_up(releases.PYTHON_VERSION_VARIABLES):
            continue  # Bazel reads it, and the Python rule says so.
        if context.has(READ_BY_REPOSITORY_RULES.get(name, ())):
            continue
        nearest = get_close_matches(name, sorted(keys.VARIABLES), 1, _MISSPELLING_SIMILARITY)
        if not (nearest or name in _ADVICE or name.startswith("TF_NEED_")):
            continue
        if text.strip().lower() in _OFF and (name in _ADVICE or not nearest):
            yield name, None
            continue
        if name in _ADVICE:
            key, fix = _ADVICE[name]
            is_lost = not (facts.get(key) is True or _holds(key, text, facts))
        else:
            # Scripts carry switches such as TF_NEED_S3, which no release since 1.10 has had.
            fix, is_lost = f"Did you mean {nearest[0]}?" if nearest else "Unset it.", bool(nearest)
        yield name, _never_read(context, name, f"${name}", fix, is_lost)


def _of_other_releases(context: Context, facts: _Facts) -> Iterator[tuple[str, Finding | None]]:
    assignments = [item for item in context.settings.assignments if item.is_for(context.release)]
    known = {item.name for item in assignments if applies(item, context.release)}
    for item in {item.name: item for item in assignments if item.name not in known}.values():
        setting = keys.SETTINGS[item.key]
        if not setting.planned or item.is_ambient:
            continue
        if item.variable and context.has(READ_BY_REPOSITORY_RULES.get(item.name, ())):
            continue  # ./configure no longer reads it, but Bazel does.
        if item.value in (False, "", None) and not item.problem:
            yield item.name, None
            continue
        if context.has(setting.releases):
            fix = f"This release has {context.names(setting)} for that."
        else:
            spans = [setting.releases] if isinstance(setting.releases, Span) else setting.releases
            fix = f"Remove it: it is for TensorFlow {listed(spans)}."
        is_lost = not (item.variable and _is_left_over(context, item, facts))
        yield item.name, _never_read(context, item.name, item.source, fix, is_lost)


def _is_left_over(context: Context, variable: Assignment, facts: _Facts) -> bool:
    """Whether a variable of another release asks for nothing that this build would lack.

    A packager's script keeps its block of variables from one release to the next.
    """
    setting = keys.SETTINGS[variable.key]
    if setting.key.startswith("features.") and setting.on_by_default:
        return True  # It only ever gave the default answer to a question that has gone.
    if setting is keys.COMPILER_CLANG:
        return facts.get("compiler.family") == Family.CLANG
    if context.assignment(setting) or _holds(setting.key, variable.value, facts):
        return True
    return not all(_is_on(context, s) or facts.get(s.key) for s in _switches_of(setting))


def _holds(key: str, value: object, facts: _Facts) -> bool:
    """Whether the build has this value. The version 12 stands for 12.5.1 too."""
    if isinstance(value, str) and isinstance(facts.get(key), str):
        return f"{facts[key]}.".startswith(f"{value}.")
    return value is not None and facts.get(key) == value


def _never_read(context: Context, name: str, place: str, fix: str, is_lost: bool) -> Finding:
    message = f"configuring TensorFlow {context.release} never reads {name}"
    return Code("never-read").finding(message, fix=fix, place=place, is_lost=is_lost)


def _no_effect(context: Context, assignment: Assignment, facts: _Facts) -> Finding:
    setting, is_lost = keys.SETTINGS[assignment.key], False
    cause, fix = "with the other choices", "Remove it, or the setting that takes its place."
    rivals = [context.assignment(keys.SETTINGS[key]) for key in setting.gives_way_to]
    if not context.offers(setting):
        cause = f"on {context.host.os.label} with TensorFlow {context.release}"
        fix = "Remove it, or build on another system."
        is_lost = setting is keys.CUDA_ENABLED
    elif off := [switch for switch in _switches_of(setting) if not _is_on(context, switch)]:
        switch = off[-1]
        state, verb = ("off", "Turn that on") if switch.kind is SWITCH else ("unset", "Set that")
        cause, fix = f"while {context.names(switch)} is {state}", f"{verb}, or remove this."
        # A config may turn the GPU on behind the switch's back, and then with its own values.
        is_replaced = facts.get(setting.key) and not _holds(setting.key, assignment.value, facts)
        is_lost = bool(is_replaced) or is_never_decided(context, switch)
    elif winners := [rival.name for rival in rivals if rival and rival in context.used]:
        cause, fix = f"while {listed(winners)} makes that choice", "Remove one or the other."
    elif setting is keys.CUDA_HOST_COMPILER and not assignment.variable and facts.get("cuda.clang"):
        cause = "while Clang compiles the CUDA code"
        fix = "Turn cuda.clang off, or remove this."
        is_lost = all(is_never_decided(context, s) for s in (keys.CUDA_CLANG, keys.COMPILER_PATH))
    message = f"{assignment.name} has no effect {cause}"
    return Code("no-effect").finding(message, fix=fix, place=assignment.source, is_lost=is_lost)


def _switches_of(setting: Setting[Any]) -> list[Setting[Any]]:
    """Those that it needs, with the outermost last."""
    return [setting.needs, *_switches_of(setting.needs)] if setting.needs else []


def _is_on(context: Context, switch: Setting[Any]) -> bool:
    value = context.peek(switch)
    return context.is_on_by_default(switch) if value is None else bool(value)


def is_never_decided(context: Context, switch: Setting[Any]) -> bool:
    """Then it was forgotten. Otherwise its settings wait for the builds that turn it on."""
    return all(assignment.key != switch.key for assignment in context.settings.every_assignment)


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
            yield Code("overridden-by-variable").finding(
                f"{winner.source} overrides {loser.key}", place=loser.source
            )


def _replaced_list(context: Context, winner: Assignment) -> Iterator[Finding]:
    if winner.key not in _CUMULATIVE or winner.value in ((), ("all",)):
        return
    for loser in _earlier(context, winner):
        if not set(loser.value or ()) <= set(winner.value or ()):
            yield Code("list-replaced").finding(
                f"this list of {winner.key} replaces that of {loser.source} whole",
                fix=f"To add to that list, write `{winner.key}+` here.",
                place=winner.source,
            )

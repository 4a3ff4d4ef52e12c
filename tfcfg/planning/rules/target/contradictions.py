"""Flags, of the user or of the tree, that would turn on what the target lacks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tfcfg.base.findings import Code, Finding, LostChoice, Severity, listed
from tfcfg.bazel.entries import Flag
from tfcfg.bazel.expansion import Option
from tfcfg.cpu import HOST, Target, in_order
from tfcfg.cpu.compilers import NATIVE, demands, live_compiler
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect
from tfcfg.planning.rules.target.build_files import lacking_here
from tfcfg.settings.keys import cpu as keys

CONTRADICTS_TARGET = Code(
    "contradicts-target", Severity.ERROR, "A compiler flag turns on what the target lacks."
)
FLAG_UNCHECKED = Code(
    "flag-unchecked", Severity.WARNING, "A compiler flag could not be compared with the target."
)


def contradicting_opt_flags(
    context: Context, target: Target, compiler: str | None
) -> Iterator[Finding]:
    flags = context.get(keys.OPT_FLAGS) or ()
    place = context.place(keys.OPT_FLAGS)
    fix = f"Take it out of {context.names(keys.OPT_FLAGS)}: {keys.TARGET.key} chooses the features."
    problems = list(_problems(context, flags, target, compiler))
    harmful = {flag for flag, problem, _lacking in problems if problem}
    settings = {keys.OPT_FLAGS.key: [flag for flag in flags if flag not in harmful]}
    for flag, problem, _lacking in problems:
        if problem:
            yield CONTRADICTS_TARGET.finding(problem, fix=fix, place=place, settings=settings)
        else:
            message = f"cannot tell whether {target.name} can run what {flag} turns on"
            yield FLAG_UNCHECKED.finding(message, fix=fix, place=place)


def against_rc_files(
    context: Context, effect: Effect, target: Target, planned: Sequence[str], compiler: str | None
) -> Iterator[Flag | Finding]:
    """The target's -march does not undo an inherited -mavx, so each such feature is turned off."""
    inherited = {
        option.value: option
        for option in effect.named("copt", "cxxopt", "conlyopt")
        if not ((own := effect.flag_of(option)) and own.setting == keys.OPT_FLAGS.key)
    }
    # The target's flags come after these, and cancel a rival such as -march=haswell.
    early = [flag for flag, option in inherited.items() if _comes_first(effect, option)]
    late = [flag for flag in inherited if flag not in early]
    turned_off: set[str] = set()
    for flag, problem, lacking in _problems(context, [*early, *planned, *late], target, compiler):
        if not problem or flag not in inherited:
            continue
        option = inherited[flag]
        can_undo = flag in early and target.arch == "x86_64" and re.fullmatch(r"-m[\w.-]+", flag)
        if can_undo:
            turned_off |= lacking
        if not can_undo or effect.flag_of(option) or not option.configs:
            yield _contradicting_line(effect, option, problem, is_undone=bool(can_undo))
    why = context.because("Turns off what other lines turn on, and the target lacks.", keys.TARGET)
    for feature in in_order(target.arch, turned_off):
        yield why.flag(f"--copt=-mno-{feature}", config="opt")
    # The same configs give those flags to the build's own tools, which run on this machine.
    if turned_off and any(option.value in inherited for option in effect.named("host_copt")):
        for feature in in_order(target.arch, lacking_here(context, turned_off)):
            yield why.flag(f"--host_copt=-mno-{feature}", config="opt")


def _comes_first(effect: Effect, option: Option) -> bool:
    """Bazel puts every --copt before any --cxxopt, and --config=opt after the other lines."""
    is_late = "opt" in option.configs or effect.is_from_command_line(option)
    return option.name == "copt" and not is_late


def _contradicting_line(effect: Effect, option: Option, problem: str, is_undone: bool) -> Finding:
    via = "".join(f" or --config={name}" for name in option.configs if name != "opt")
    if is_undone:
        fix = f"The target's flags turn that off again, so {option.text}{via} can go."
    else:
        fix = f"The result will not run there unless you remove {option.text}{via}."
    severity = None if effect.is_from_command_line(option) else Severity.WARNING
    finding = CONTRADICTS_TARGET.finding(problem, fix=fix, place=option.place, severity=severity)
    return finding if is_undone else LostChoice.of(finding)


class _Problem(NamedTuple):
    flag: str
    message: str | None
    """None if tfcfg cannot tell what the flag turns on."""
    lacking: frozenset[str]


def _problems(
    context: Context, flags: Sequence[str], target: Target, compiler: str | None
) -> Iterator[_Problem]:
    live = live_compiler(compiler, target.arch, context.host)
    for flag, features in demands(flags, target.arch, live, context.host).items():
        lacking = (features or frozenset()) - target.features
        excess = f"turns on {listed(sorted(lacking))}, which {target.name} lacks"
        if flag in NATIVE and target.name == HOST:
            continue
        if flag in NATIVE:
            how = f"and {excess}" if lacking else "not the target"
            yield _Problem(flag, f"{flag} means this machine, {how}", lacking)
        elif lacking:
            yield _Problem(flag, f"{flag} {excess}", lacking)
        elif features is None:
            yield _Problem(flag, None, lacking)

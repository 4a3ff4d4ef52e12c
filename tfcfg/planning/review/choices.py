"""Choices that are written and do not take effect."""

import re
from collections.abc import Container, Iterator

import attrs

from tfcfg.base import Code, Finding, Severity, errors_in, listed
from tfcfg.bazel.entries import Flag
from tfcfg.bazel.expansion import Option, find_overrides, find_rivals
from tfcfg.bazel.redaction import redacted
from tfcfg.cpu import FEATURES
from tfcfg.cpu.compilers import demands, features_in, live_compiler, usual_compiler
from tfcfg.knowledge.compilers import Family, is_machine_flag
from tfcfg.knowledge.toolchains import CUDA_COMPILER_OPTION
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect
from tfcfg.planning.resolution.gpu import cuda_switch
from tfcfg.planning.resolution.toolchains import is_choice, requested_compiler, stands_in_the_way
from tfcfg.resolved import Provider, Resolved
from tfcfg.settings import keys

# These say how the build runs, and change nothing in its result.
_ONLY_HOW_IT_RUNS = re.compile(
    r"jobs|local_\w*resources|\w+_cache|remote_\w+|distdir|\w*repository_disable_download"
    r"|keep_going|verbose_failures|subcommands|color|curses|announce_rc|\w+_strategy"
)


def lost_choices(effect: Effect) -> Iterator[Finding]:
    """One finding for each setting and line that beats it."""
    winners = {loser: beaten.winner for loser, beaten in find_overrides(effect.options).items()}
    winners |= find_rivals(effect.options)
    findings: dict[tuple[str | None, str], Finding] = {}
    for loser, winner in winners.items():
        choice = effect.causes[loser]
        if not (choice and is_choice(choice)) or _is_meant_to_win(effect, loser, winner):
            continue
        findings.setdefault((choice.setting, winner.place), _lost(choice, loser, winner))
    yield from findings.values()


def _is_meant_to_win(effect: Effect, loser: Option, winner: Option) -> bool:
    choice, rival = effect.causes[loser], effect.causes[winner]
    if choice and rival and rival.setting == choice.setting:
        # One setting gave both, so the later one is meant, unless a config of the tree hides it.
        return not (effect.flag_of(loser) and winner.configs and not effect.flag_of(winner))
    if effect.is_from_command_line(winner) and _ONLY_HOW_IT_RUNS.fullmatch(loser.name):
        return True
    if effect.flag_of(loser):
        return False
    # The defines are what a config means. Other settings and configs may refine them.
    is_bare = effect.is_from_command_line(winner) and not winner.configs
    is_refined = rival and rival.setting != keys.EXTRA_LINES.key and not is_bare
    return loser.name != "define" or bool(is_refined)


def refused_by_bazel(effect: Effect) -> Iterator[Finding]:
    """Only warnings, since the user's ~/.bazelrc, which is not read here, may supply a config."""
    for finding in errors_in(effect.expansion.findings):
        yield attrs.evolve(finding, severity=Severity.WARNING)


def _lost(choice: Flag, loser: Option, winner: Option) -> Finding:
    lost, won = redacted(loser.text), redacted(winner.text)
    fix = "Remove one of the two."
    if "opt" in winner.configs and "opt" not in loser.configs:
        fix = "Remove one of the two, or put both under build:opt, which comes last."
    elif winner.configs and "opt" not in winner.configs:
        fix = f"Remove one of the two, or leave out --config={winner.configs[0]}."
    return Code("choice-loses").finding(
        f"{choice.setting or 'an option'} gives {lost}, but {winner.place} overrides it with {won}",
        fix=f"{fix} `tfcfg explain` shows the order.",
        place=choice.source,
        is_lost=not _ONLY_HOW_IT_RUNS.fullmatch(loser.name),
    )


def compiler(context: Context, effect: Effect) -> Iterator[Finding]:
    request = requested_compiler(context, effect)
    if request is None:
        return
    key = request.setting or "CC"
    severity = Severity.ERROR if key == keys.COMPILER_PATH.key else Severity.WARNING
    other = stands_in_the_way(context, effect, request)
    if other and other.provider == Provider.TOOLCHAIN and not other.family:
        yield Code("compiler-not-confirmed").finding(
            f"{key} names {request}, and tfcfg cannot tell whether the toolchain that "
            f"{other.source} selects runs it",
            place=request.source,
            # With CUDA it is also nvcc's host compiler. Without, compiler.path may do nothing.
            severity=severity if severity == Severity.ERROR and not cuda_switch(effect) else None,
        )
    elif other:
        yield Code("choice-loses").finding(
            f"{key} names {request}, but this build can only compile with {other}",
            fix=f"Remove {key}, name a compiler of that kind, or drop what selects that toolchain.",
            place=request.source,
            severity=severity,
            # A toolchain of the user's own may well run that very compiler.
            is_lost=other.provider != Provider.TOOLCHAIN,
        )
    elif request.family == Family.GCC and request.path:
        option = effect.last(CUDA_COMPILER_OPTION)
        if option and option.value == Family.CLANG:
            yield Code("choice-loses").lost_choice(
                f"{key} names GCC, but {option.origin} gives the CUDA code and options to Clang",
                fix=f"Name a Clang, or leave out {option.origin} and let cuda.enabled choose nvcc.",
                place=request.source,
                severity=severity,
            )


def switches(context: Context, resolved: Resolved) -> Iterator[Finding]:
    mkl = context.assignment(keys.MKL)
    if mkl and mkl.value is False and resolved.mkl.value:
        yield Code("bad-value").finding(
            f"a config or a line here turns MKL on, and mkl is off at {mkl.source}",
            fix="Remove one of the two.",
            place=resolved.mkl.source,
            settings={keys.MKL.key: True},
        )
    for switch, gpu in ((keys.CUDA_ENABLED, resolved.cuda), (keys.ROCM_ENABLED, resolved.rocm)):
        if gpu and not context.peek(switch):
            family, given = switch.key.partition(".")[0], context.assignment(switch)
            yield Code("config-without-setting").finding(
                f"this turns {family} on while {switch.key} is off, so the build has the tree's "
                f"own versions and GPUs, and no {family}.* setting counts",
                fix=f"To choose those yourself, set {switch.key}.",
                place=gpu.source,
                severity=None if given else Severity.NOTE,
                # `TF_NEED_CUDA=0` and then `--config=cuda` is how many scripts have always done it.
                is_lost=bool(given and not given.variable),
            )


def gpu_choices(context: Context, effect: Effect, resolved: Resolved) -> Iterator[Finding]:
    """These become configs, whose options a later config or option can replace."""
    for switch, gpu in ((keys.CUDA_ENABLED, resolved.cuda), (keys.ROCM_ENABLED, resolved.rocm)):
        if not gpu and any(f.turns_on for f in effect.draft.flags if f.setting == switch.key):
            yield Code("choice-loses").lost_choice(
                f"{switch.key} is on, but a later option turns it off",
                fix="Remove one of the two. `tfcfg explain` shows the order.",
                place=context.place(switch),
            )
    wish, runs = context.assignment(keys.CUDA_CLANG), resolved.compilers.gpu
    option = effect.last(CUDA_COMPILER_OPTION)
    if not (wish and wish in context.used and not wish.problem and runs and option):
        return
    if wish.value != (option.value == Family.CLANG) and wish.value != (runs.family == Family.CLANG):
        yield Code("choice-loses").finding(
            f"{wish.name} is {'on' if wish.value else 'off'}, but {option.origin} gives the CUDA "
            f"code to {'nvcc' if wish.value else 'Clang'}",
            fix="Remove one of the two.",
            place=wish.source,
            # A script that answers ./configure and then names a config means that config.
            is_lost=not wish.variable,
        )


def processor_flags(context: Context, effect: Effect, resolved: Resolved) -> Iterator[Finding]:
    """People expect an -march to undo a config's -mavx, and it does not."""
    own = resolved.cpu.opt_flags
    chooses_processor = any(flag.startswith(("-march=", "-mcpu=")) for flag in own.value)
    if resolved.cpu.target or not (own.is_chosen and chooses_processor):
        return
    inherited = {
        option.value: option
        for option in effect.named("copt")
        if option.configs and is_machine_flag(option.value) and not effect.flag_of(option)
    }
    if inherited and (excess := _beyond_own_flags(context, resolved, inherited)):
        yield Code("choice-loses").lost_choice(
            f"cpu.opt_flags does not undo {listed(excess)}, which "
            f"--config={inherited[excess[0]].configs[-1]} adds at {inherited[excess[0]].place}",
            fix="Use cpu.target, which turns off what the target lacks, or add -mno- flags.",
            place=own.source,
        )


def _beyond_own_flags(context: Context, resolved: Resolved, flags: Container[str]) -> list[str]:
    arch, host = resolved.cpu.arch, context.host
    if arch is None or arch not in FEATURES:
        return []
    live = live_compiler(resolved.compilers.target.path or usual_compiler(arch, host), arch, host)
    wanted = demands(resolved.cpu.opt_flags.value, arch, live, host).values()
    if None in wanted:
        return []
    allowed = features_in(wanted)
    demanded = demands(resolved.cpu.machine_flags, arch, live, host)
    return [flag for flag, on in demanded.items() if flag in flags and on and on - allowed]


def flags_with_spaces(effect: Effect, resolved: Resolved) -> Iterator[Finding]:
    hermetic = resolved.compilers.target
    if hermetic.provider != Provider.DOWNLOAD or hermetic.family != Family.CLANG:
        return
    for option in effect.named("copt", "cxxopt", "conlyopt"):
        if " " in option.value and hermetic.version and effect.flag_of(option):
            yield Code("flag-is-split").lost_choice(
                f"the wrapper of the hermetic Clang splits {option.value!r} at its space",
                place=option.place,
            )

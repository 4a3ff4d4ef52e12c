"""`--config=opt` for a `cpu.target`: its flags for what ships, and none for the build's tools."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from tfcfg.base import Code, Finding, InputError, Severity, System, did_you_mean, listed
from tfcfg.bazel.entries import Flag
from tfcfg.bazel.expansion import Option
from tfcfg.cpu import HOST, Target, cpu_flags, in_order, probe_target
from tfcfg.cpu.compilers import NATIVE, TRIPLES, Dialect, demands, live_compiler, usual_compiler
from tfcfg.cpu.selection import narrowed_for, unconfirmed_flags
from tfcfg.host.tools import identify_compiler
from tfcfg.knowledge import releases
from tfcfg.knowledge.bazel import TOOLS_APART
from tfcfg.knowledge.compilers import Family, is_machine_flag
from tfcfg.knowledge.toolchains import CROSS_CONFIGS
from tfcfg.planning.context import Context, Reason
from tfcfg.planning.effect import Effect
from tfcfg.planning.resolution import toolchains
from tfcfg.planning.resolution.toolchains import Toolchain
from tfcfg.planning.rules import optimisation
from tfcfg.resolved import Compiler, Provider
from tfcfg.settings import keys

# No toolchain that a release downloads knows fewer features.
_UNKNOWN_COMPILER = Dialect(is_clang=False, major=8)
_SELECTS_TOOLCHAIN = re.compile(r"--(cpu|crosstool_top|platforms|extra_toolchains|\w+_env=CC)=")
SSE42_REASON = "Tells TensorFlow Lite's BUILD files not to add -msse4.2."
_LITE_FLAGS = "tensorflow/lite/build_def.bzl"
# A config_setting in tensorflow/BUILD looks for this flag, in exactly this spelling.
_NO_SSE42 = "-mno-sse4.2"


def flags_for_target(context: Context, effect: Effect) -> Iterator[Flag | Finding]:
    if context.was_read(keys.CPU_CROSS_CONFIG) and (config := context.get(keys.CPU_CROSS_CONFIG)):
        yield from _check_cross_config(config, context, effect)
    if context.was_read(keys.CPU_TARGET) and (target := optimisation.readable_target(context)):
        own = list(_own_flags(context))
        yield from _processor_flags(target, context, effect)
        yield from own


def tools_can_share(context: Context, effect: Effect) -> bool:
    """Whether what is compiled for the target is sure to run where the build's own tools do."""
    if toolchains.is_cross_build(context, effect) or effect.value("remote_executor"):
        return False
    flags = [option.value for option in effect.named("copt", "cxxopt", "conlyopt")]
    demanded = demands(flags, context.host.arch, None, context.host)
    needs = [features for flag, features in demanded.items() if flag not in NATIVE]
    if target := optimisation.readable_target(context):
        needs = [target.features if target.arch == context.host.arch else None]
    with suppress(InputError):
        here = probe_target(context.host).features if needs else frozenset()
        return all(features is not None and features <= here for features in needs)
    return False


def _processor_flags(target: Target, context: Context, effect: Effect) -> Iterator[Flag | Finding]:
    """These depend on the compiler that runs, and on what the other lines turn on."""
    yield from _check_architecture(context, effect, target)
    flags, findings, compiler = _flags_for_compiler(context, effect, target)
    yield from (*target.findings, *findings)
    yield from _contradicting_opt_flags(context, target, compiler)

    why = context.because("Uses only what the target's processor can run.", keys.CPU_TARGET)
    yield from (why.flag(f"--copt={flag}", config="opt") for flag in flags)
    yield from _against_rc_files(context, effect, target, flags, compiler)
    yield from _against_build_files(context, target)
    is_shared = effect.switch(TOOLS_APART) is False
    if is_shared and not tools_can_share(context, effect):
        # As on Windows, and on Linux from 2.6 to 2.12.
        reason = "Keeps the target's CPU flags out of tools that run during the build."
        why = context.because(reason, keys.CPU_TARGET)
        yield why.flag("--distinct_host_configuration=true", config="opt")
    if not flags and not context.has(releases.DEFINES_DEFAULT_OPTIMIZATIONS):
        # Bazel refuses a config that has no lines, as for an Atom with MSVC.
        yield optimisation.default_optimisations(context, keys.CPU_TARGET)


def _own_flags(context: Context) -> Iterator[Flag]:
    why = context.because("Further compiler flags for --config=opt.", keys.CPU_OPT_FLAGS)
    for flag in context.get(keys.CPU_OPT_FLAGS) or ():
        if is_machine_flag(flag) or context.has(releases.HOST_TOOLS_ARE_NATIVE):
            yield why.flag(f"--copt={flag}", config="opt")
        else:
            yield from why.copts(flag, config="opt")


class _TargetFlags(NamedTuple):
    flags: tuple[str, ...]
    findings: tuple[Finding, ...]
    compiler: str | None
    """A GCC or Clang on this machine that can say what other flags mean for the target."""


def _flags_for_compiler(context: Context, effect: Effect, target: Target) -> _TargetFlags:
    """With CUDA these are for the host compiler: nvcc itself never sees them."""
    host = context.host
    if host.os == System.WINDOWS:
        result = cpu_flags(target, "msvc", host=host)
        return _TargetFlags(result.flags, result.findings, None)
    compiler = toolchains.compilers_of(context, effect).target
    setting = keys.COMPILER_PATH
    local = compiler.path if compiler.path and host.which(compiler.path) else None
    if context.peek(keys.CPU_CROSS_CONFIG):
        setting = keys.CPU_CROSS_COMPILER
        local = context.program(setting) if context.get(setting) else None
    if local is None:
        dialect = _dialect_of(compiler)
        target = narrowed_for(target, dialect)
        note = Code("flags-unconfirmed").finding(
            f"the build's compiler is not here to ask, so the CPU flags are those of {dialect}",
            fix=f"To build with an installed one, name it in {setting.key}.",
        )
        flags = unconfirmed_flags(target, dialect).flags
        return _TargetFlags(flags, (note,), usual_compiler(target.arch, host))
    with context.errors_point_at(setting):
        result = cpu_flags(target, local, host=host)
    return _TargetFlags(result.flags, result.findings, local)


def _dialect_of(compiler: Compiler) -> Dialect:
    if compiler.provider == Provider.MACHINE or not compiler.version:
        return _UNKNOWN_COMPILER
    return Dialect(compiler.family == Family.CLANG, compiler.version.major)


def _check_cross_config(config: str, context: Context, effect: Effect) -> Iterator[Finding]:
    arch = optimisation.wanted_architecture(context)
    if config not in effect.defined_configs:
        raise context.refuse(
            keys.CPU_CROSS_CONFIG,
            f"this workspace defines no --config={config}",
            fix=did_you_mean(config, sorted(effect.defined_configs)) + _how_to_cross(context, arch),
        )
    if not any(_SELECTS_TOOLCHAIN.match(o.text) for o in effect.options if config in o.configs):
        yield Code("no-cross-toolchain").finding(
            f"--config={config} does not seem to select a toolchain or a platform",
            fix=_how_to_cross(context, arch),
            place=context.place(keys.CPU_CROSS_CONFIG),
            severity=Severity.WARNING,
        )
    if toolchains.toolchain_of(context, effect) == Toolchain.EMBEDDED_ARM:
        yield from _other_than_the_download(config, context, effect)


def _other_than_the_download(config: str, context: Context, effect: Effect) -> Iterator[Finding]:
    """Those toolchains hard-code the name and the include folders of the GCC that they download."""
    if not context.peek(keys.CPU_CROSS_COMPILER):
        return
    named = identify_compiler(context.host, context.program(keys.CPU_CROSS_COMPILER))
    runs = toolchains.compilers_of(context, effect).target
    is_same = named.family == runs.family and (
        not (named.version and runs.version) or named.version.starts_with(runs.version)
    )
    if not is_same:
        yield Code("cross-compiler-unused").lost_choice(
            f"--config={config} will not run {named.path}: it compiles only with {runs}",
            fix="Remove cpu.cross_compiler, or define a config that selects that compiler.",
            place=context.place(keys.CPU_CROSS_COMPILER),
            settings={keys.CPU_CROSS_COMPILER.key: ""},
        )


def _check_architecture(context: Context, effect: Effect, target: Target) -> Iterator[Finding]:
    """Raise InputError if the build would be for another architecture than the target's."""
    option, fix = toolchains.platform_option(effect), _how_to_cross(context, target.arch)
    if option and (built := toolchains.architecture_in(option)) and built != target.arch:
        cause = f"--config={option.configs[0]}" if option.configs else option.text
        raise context.refuse(
            keys.CPU_TARGET,
            f"{cause} builds for {built}, and the target is {target.arch}",
            fix=f"Remove {cause}, or choose a target with that architecture.",
        )
    if target.arch == context.host.arch or option or context.peek(keys.CPU_CROSS_CONFIG):
        return
    problem = f"the target is {target.arch} and this machine is {context.host.arch}"
    place = context.place(keys.CPU_TARGET)
    if not _is_cross_compiler(context, effect, target):
        problem += ", but no cross toolchain is set"
        offered = _offered(context, target.arch)
        settings = {keys.CPU_CROSS_CONFIG.key: offered[0]} if offered else {}
        raise Code("no-cross-toolchain").error(problem, fix=fix, place=place, settings=settings)
    problem += ", but compiler.path also builds the tools that must run here"
    yield Code("no-cross-toolchain").finding(
        problem, fix=fix, place=place, severity=Severity.WARNING
    )


def _is_cross_compiler(context: Context, effect: Effect, target: Target) -> bool:
    """Whether the compiler in effect builds for the target without being told to."""
    live = live_compiler(
        toolchains.compilers_of(context, effect).target.path, target.arch, context.host
    )
    return live is not None and not live.cross_flags


def _offered(context: Context, arch: str) -> list[str]:
    known = CROSS_CONFIGS.get((context.host.os, arch), ())
    return [name for name in known if name in context.checkout.configs]


def _how_to_cross(context: Context, arch: str) -> str:
    offered = _offered(context, arch)
    which = (
        f"this tree has {listed(offered)}" if offered else "define one in .bazelrc or extra_lines"
    )
    return (
        f"Set cpu.cross_config to a --config that selects a toolchain for {arch} "
        f"({which}),\nand cpu.cross_compiler to its compiler, such as "
        f"{TRIPLES.get(arch, arch)}-gcc, if that toolchain uses an installed one."
    )


def _against_build_files(context: Context, target: Target) -> Iterator[Flag | Finding]:
    if target.arch != "x86_64" or not _builds_tensorflow_on_linux(context):
        return
    if "sse4.2" not in target.features and adds_sse42(context):
        yield from without_sse42(context, context.because(SSE42_REASON, keys.CPU_TARGET))
        if _NO_SSE42 not in (context.checkout.sources.read("tensorflow/BUILD") or _NO_SSE42):
            yield Code("needs-sse42").lost_choice(
                f"{target.name} lacks sse4.2, but this tree adds -msse4.2 and has no switch for it",
                fix=f"Remove the flag from {_LITE_FLAGS}, or TensorFlow Lite will die of SIGILL.",
                place=context.place(keys.CPU_TARGET),
            )
    if "sse3" not in target.features:
        yield Code("needs-sse3").lost_choice(
            f"{target.name} lacks sse3, but TensorFlow's BUILD files add -msse3 after these flags",
            place=context.place(keys.CPU_TARGET),
        )


def adds_sse42(context: Context) -> bool:
    if not _builds_tensorflow_on_linux(context):
        return False
    text = context.checkout.sources.read(_LITE_FLAGS)
    return context.has(releases.ADDS_SSE42) if text is None else '"-msse4.2"' in text


def without_sse42(context: Context, why: Reason) -> Iterator[Flag]:
    yield why.flag(f"--copt={_NO_SSE42}", config="opt")
    if _lacking_here(context, {"sse4.2"}):
        # The build's own tools link TensorFlow Lite too, and run on this machine.
        yield why.flag(f"--host_copt={_NO_SSE42}", config="opt")


def _lacking_here(context: Context, features: set[str]) -> set[str]:
    """Those of these x86-64 features that the machine which builds is known to lack."""
    with suppress(InputError):
        here = probe_target(context.host)
        if here.arch == "x86_64":
            return features - here.features
    return set()


def _builds_tensorflow_on_linux(context: Context) -> bool:
    return context.checkout.sources.is_tensorflow and context.host.os == System.LINUX


def _contradicting_opt_flags(
    context: Context, target: Target, compiler: str | None
) -> Iterator[Finding]:
    flags = context.get(keys.CPU_OPT_FLAGS) or ()
    place = context.place(keys.CPU_OPT_FLAGS)
    fix = f"Take it out of {context.names(keys.CPU_OPT_FLAGS)}: cpu.target chooses the features."
    problems = list(_problems(context, flags, target, compiler))
    harmful = {flag for flag, problem, _lacking in problems if problem}
    settings = {keys.CPU_OPT_FLAGS.key: [flag for flag in flags if flag not in harmful]}
    for flag, problem, _lacking in problems:
        if problem:
            yield Code("contradicts-target").finding(
                problem, fix=fix, place=place, settings=settings
            )
        else:
            message = f"cannot tell whether {target.name} can run what {flag} turns on"
            yield Code("flag-unchecked").finding(message, fix=fix, place=place)


def _against_rc_files(
    context: Context, effect: Effect, target: Target, planned: Sequence[str], compiler: str | None
) -> Iterator[Flag | Finding]:
    """The target's -march does not undo an inherited -mavx, so each such feature is turned off."""
    inherited = {
        option.value: option
        for option in effect.named("copt", "cxxopt", "conlyopt")
        if not ((own := effect.flag_of(option)) and own.setting == keys.CPU_OPT_FLAGS.key)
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
    why = context.because(
        "Turns off what other lines turn on, and the target lacks.", keys.CPU_TARGET
    )
    for feature in in_order(target.arch, turned_off):
        yield why.flag(f"--copt=-mno-{feature}", config="opt")
    # The same configs give those flags to the build's own tools, which run on this machine.
    if turned_off and any(option.value in inherited for option in effect.named("host_copt")):
        for feature in in_order(target.arch, _lacking_here(context, turned_off)):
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
    return Code("contradicts-target").finding(
        problem, fix=fix, place=option.place, severity=severity, is_lost=not is_undone
    )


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

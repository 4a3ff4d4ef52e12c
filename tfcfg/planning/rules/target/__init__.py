"""`--config=opt` for a `cpu.target`: its flags for what ships, and none for the build's tools."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from tfcfg.base.findings import Finding
from tfcfg.bazel.entries import Flag
from tfcfg.cpu import Target
from tfcfg.knowledge import releases
from tfcfg.knowledge.compilers import is_machine_flag
from tfcfg.planning.context import Context, Deferred, Outcome
from tfcfg.planning.effect import Effect
from tfcfg.planning.resolution.cpu import chosen_target
from tfcfg.planning.rules.optimisation import default_optimisations
from tfcfg.planning.rules.target.build_files import against_build_files
from tfcfg.planning.rules.target.contradictions import against_rc_files, contradicting_opt_flags
from tfcfg.planning.rules.target.cross import check_architecture, check_cross_config
from tfcfg.planning.rules.target.dialect import flags_for_compiler
from tfcfg.settings.keys import cpu as keys


def flags_for_target(context: Context) -> Iterator[Outcome]:
    if config := context.get(keys.CROSS_CONFIG):
        why = context.because("The toolchain for the target.", keys.CROSS_CONFIG)
        yield why.flag(f"--config={config}")
        yield Deferred(partial(check_cross_config, config))
    if target := context.once(chosen_target):
        yield Deferred(partial(_processor_flags, target))
        yield from _own_flags(context)


def _processor_flags(target: Target, context: Context, effect: Effect) -> Iterator[Flag | Finding]:
    """These depend on the compiler that runs, and on what the other lines turn on."""
    yield from check_architecture(context, effect, target)
    flags, findings, compiler = flags_for_compiler(context, effect, target)
    yield from findings
    yield from contradicting_opt_flags(context, target, compiler)

    why = context.because("Uses only what the target's processor can run.", keys.TARGET)
    yield from (why.flag(f"--copt={flag}", config="opt") for flag in flags)
    yield from against_rc_files(context, effect, target, flags, compiler)
    yield from against_build_files(context, target)
    if effect.switch("distinct_host_configuration") is False:
        # As on Windows, and on Linux from 2.6 to 2.12.
        reason = "Keeps the target's CPU flags out of tools that run during the build."
        why = context.because(reason, keys.TARGET)
        yield why.flag("--distinct_host_configuration=true", config="opt")
    if not flags and not context.has(releases.DEFINES_DEFAULT_OPTIMIZATIONS):
        # Bazel refuses a config that has no lines, as for an Atom with MSVC.
        yield default_optimisations(context, keys.TARGET)


def _own_flags(context: Context) -> Iterator[Flag]:
    why = context.because("Further compiler flags for --config=opt.", keys.OPT_FLAGS)
    for flag in context.get(keys.OPT_FLAGS) or ():
        if is_machine_flag(flag) or context.has(releases.HOST_TOOLS_ARE_NATIVE):
            yield why.flag(f"--copt={flag}", config="opt")
        else:
            yield from why.copts(flag, config="opt")

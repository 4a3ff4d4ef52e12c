"""`--config=opt` for a `cpu.target`: its flags for what ships, and none for the build's tools."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from tfcfg.base.findings import Finding, InputError
from tfcfg.bazel.entries import Flag
from tfcfg.cpu import Target, probe_target
from tfcfg.cpu.compilers import NATIVE
from tfcfg.knowledge import releases
from tfcfg.knowledge.compilers import is_machine_flag
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect
from tfcfg.planning.resolution.toolchains import is_cross_build
from tfcfg.planning.rules.optimisation import chosen_target, default_optimisations
from tfcfg.planning.rules.target.build_files import against_build_files
from tfcfg.planning.rules.target.contradictions import against_rc_files, contradicting_opt_flags
from tfcfg.planning.rules.target.cross import check_architecture, check_cross_config
from tfcfg.planning.rules.target.dialect import flags_for_compiler
from tfcfg.settings.keys import cpu as keys


def flags_for_target(context: Context, effect: Effect) -> Iterator[Flag | Finding]:
    if context.was_read(keys.CROSS_CONFIG) and (config := context.get(keys.CROSS_CONFIG)):
        yield from check_cross_config(config, context, effect)
    if context.was_read(keys.TARGET) and (target := _readable_target(context)):
        own = list(_own_flags(context))
        yield from _processor_flags(target, context, effect)
        yield from own


def tools_can_share(context: Context, effect: Effect) -> bool:
    """Whether what is compiled for the target is sure to run where the build's own tools do."""
    if is_cross_build(context, effect) or effect.value("remote_executor"):
        return False
    if target := _readable_target(context):
        with suppress(InputError):
            here = probe_target(context.host)
            return here.arch == target.arch and target.features <= here.features
        return False
    flags = (option.value for option in effect.named("copt", "cxxopt", "conlyopt"))
    return all(flag in NATIVE for flag in flags if is_machine_flag(flag))


def _readable_target(context: Context) -> Target | None:
    with suppress(InputError):  # The rule has reported it.
        return context.once(chosen_target)
    return None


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
    is_shared = effect.switch("distinct_host_configuration") is False
    if is_shared and not tools_can_share(context, effect):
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

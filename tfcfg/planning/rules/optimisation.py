"""The compiler flags of `--config=opt`."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tfcfg.base import InputError, System
from tfcfg.bazel.entries import Flag
from tfcfg.cpu import Target, read_target
from tfcfg.knowledge import releases
from tfcfg.knowledge.toolchains import CROSS_CONFIGS
from tfcfg.planning.context import Context, Outcome
from tfcfg.settings import keys
from tfcfg.settings.declaration import Setting


def optimisation(context: Context) -> Iterator[Outcome]:
    targets, cross_config = context.get(keys.CPU_TARGET), context.get(keys.CPU_CROSS_CONFIG)
    if cross_config:
        why = context.because("The toolchain for the target.", keys.CPU_CROSS_CONFIG)
        yield why.flag(f"--config={cross_config}")
    if targets:
        context.once(chosen_target)  # Its flags depend on the compiler, so a step adds them.
    else:
        yield from _as_upstream(context)
    if context.has(releases.DEFINES_DEFAULT_OPTIMIZATIONS):
        yield default_optimisations(context)


def chosen_target(context: Context) -> Target | None:
    """What the machines in `cpu.target` have in common. Raise InputError if one is unreadable."""
    if not (sources := context.peek(keys.CPU_TARGET)):
        return None
    with context.errors_point_at(keys.CPU_TARGET):
        return read_target(*sources, host=context.host)


def readable_target(context: Context) -> Target | None:
    """None also for a target that cannot be read, which this module's rule reports."""
    with suppress(InputError):
        return context.once(chosen_target)
    return None


def default_optimisations(context: Context, setting: Setting[Any] | None = None) -> Flag:
    why = context.because("Tells BUILD files that --config=opt is on.", setting)
    return why.flag("--define=with_default_optimizations=true", config="opt")


def wanted_architecture(context: Context) -> str:
    """The architecture that the settings ask to build for."""
    if target := context.once(chosen_target):
        return target.arch
    config = context.peek(keys.CPU_CROSS_CONFIG)
    crossing = (arch for (_os, arch), names in CROSS_CONFIGS.items() if config in names)
    return next(crossing, context.host.arch)


def _as_upstream(context: Context) -> Iterator[Outcome]:
    flags, given = context.get(keys.CPU_OPT_FLAGS), context.assignment(keys.CPU_OPT_FLAGS)
    if flags is None or (given and given.adds):
        flags = (*_default_flags(context), *(flags or ()))
    if context.has(releases.HOST_TOOLS_ARE_NATIVE):
        why = context.because("Compiler flags for --config=opt.", keys.CPU_OPT_FLAGS)
        yield from (why.flag(f"--copt={flag}", config="opt") for flag in flags)
        if context.host.arch != "ppc64le" and context.host.os != System.WINDOWS:
            why = context.because("The build's own tools are tuned for this machine.")
            yield why.flag("--host_copt=-march=native", config="opt")
    else:
        why = context.because(
            "Compiler flags for --config=opt, also for the build's own tools.", keys.CPU_OPT_FLAGS
        )
        for flag in flags:
            yield from why.copts(flag, config="opt")


def _default_flags(context: Context) -> tuple[str, ...]:
    if context.host.arch == "ppc64le":
        return ("-mcpu=native",)
    if context.host.os == System.WINDOWS:
        return ("/arch:AVX",)
    return context.look_up(releases.DEFAULT_OPT_FLAGS)

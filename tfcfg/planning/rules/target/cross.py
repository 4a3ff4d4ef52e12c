"""Whether the toolchain in effect builds for the target's architecture."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tfcfg.base.findings import Code, Finding, Severity, did_you_mean, listed
from tfcfg.cpu import Target
from tfcfg.cpu.compilers import TRIPLES, live_compiler
from tfcfg.host.compilers import identify_compiler
from tfcfg.knowledge.toolchains import CROSS_CONFIGS
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect
from tfcfg.planning.resolution.compilers import compilers_of
from tfcfg.planning.resolution.toolchains import (
    Toolchain,
    architecture_in,
    platform_option,
    toolchain_of,
)
from tfcfg.planning.rules.optimisation import wanted_architecture
from tfcfg.settings.keys import compiler, general
from tfcfg.settings.keys import cpu as keys

NO_CROSS_TOOLCHAIN = Code(
    "no-cross-toolchain", Severity.ERROR, "The target's architecture needs a cross toolchain."
)
CROSS_COMPILER_UNUSED = Code(
    "cross-compiler-unused", Severity.WARNING, "The cross toolchain brings a compiler of its own."
)

_SELECTS_TOOLCHAIN = re.compile(r"--(cpu|crosstool_top|platforms|extra_toolchains|\w+_env=CC)=")


def check_cross_config(config: str, context: Context, effect: Effect) -> Iterator[Finding]:
    arch = wanted_architecture(context)
    if config not in effect.defined_configs:
        raise context.refuse(
            keys.CROSS_CONFIG,
            f"this workspace defines no --config={config}",
            fix=did_you_mean(config, sorted(effect.defined_configs)) + _how_to_cross(context, arch),
        )
    if not any(_SELECTS_TOOLCHAIN.match(o.text) for o in effect.options if config in o.configs):
        yield NO_CROSS_TOOLCHAIN.finding(
            f"--config={config} does not seem to select a toolchain or a platform",
            fix=_how_to_cross(context, arch),
            place=context.place(keys.CROSS_CONFIG),
            severity=Severity.WARNING,
        )
    if toolchain_of(context, effect) == Toolchain.EMBEDDED_ARM:
        yield from _other_than_the_download(config, context, effect)


def _other_than_the_download(config: str, context: Context, effect: Effect) -> Iterator[Finding]:
    """Those toolchains hard-code the name and the include folders of the GCC that they download."""
    if not context.peek(keys.CROSS_COMPILER):
        return
    named = identify_compiler(context.host, context.program(keys.CROSS_COMPILER))
    runs = compilers_of(context, effect).target
    is_same = named.family == runs.family and (
        not (named.version and runs.version) or named.version.starts_with(runs.version)
    )
    if not is_same:
        yield CROSS_COMPILER_UNUSED.lost_choice(
            f"--config={config} will not run {named.path}: it compiles only with {runs}",
            fix=f"Remove {keys.CROSS_COMPILER.key}, or define a config that selects that compiler.",
            place=context.place(keys.CROSS_COMPILER),
            settings={keys.CROSS_COMPILER.key: ""},
        )


def check_architecture(context: Context, effect: Effect, target: Target) -> Iterator[Finding]:
    """Raise InputError if the build would be for another architecture than the target's."""
    option, fix = platform_option(effect), _how_to_cross(context, target.arch)
    if option and (built := architecture_in(option)) and built != target.arch:
        cause = f"--config={option.configs[0]}" if option.configs else option.text
        raise context.refuse(
            keys.TARGET,
            f"{cause} builds for {built}, and the target is {target.arch}",
            fix=f"Remove {cause}, or choose a target with that architecture.",
        )
    if target.arch == context.host.arch or option or context.peek(keys.CROSS_CONFIG):
        return
    problem = f"the target is {target.arch} and this machine is {context.host.arch}"
    place = context.place(keys.TARGET)
    if not _is_cross_compiler(context, effect, target):
        problem += ", but no cross toolchain is set"
        offered = _offered(context, target.arch)
        settings = {keys.CROSS_CONFIG.key: offered[0]} if offered else {}
        raise NO_CROSS_TOOLCHAIN.error(problem, fix=fix, place=place, settings=settings)
    problem += f", but {compiler.COMPILER.key} also builds the tools that must run here"
    yield NO_CROSS_TOOLCHAIN.finding(problem, fix=fix, place=place, severity=Severity.WARNING)


def _is_cross_compiler(context: Context, effect: Effect, target: Target) -> bool:
    """Whether the compiler in effect builds for the target without being told to."""
    live = live_compiler(compilers_of(context, effect).target.path, target.arch, context.host)
    return live is not None and not live.cross_flags


def _offered(context: Context, arch: str) -> list[str]:
    known = CROSS_CONFIGS.get((context.host.os, arch), ())
    return [name for name in known if name in context.checkout.configs]


def _how_to_cross(context: Context, arch: str) -> str:
    offered = _offered(context, arch)
    which = (
        f"this tree has {listed(offered)}"
        if offered
        else f"define one in .bazelrc or {general.EXTRA_LINES.key}"
    )
    return (
        f"Set {keys.CROSS_CONFIG.key} to a --config that selects a toolchain for {arch} "
        f"({which}),\nand {keys.CROSS_COMPILER.key} to its compiler, such as "
        f"{TRIPLES.get(arch, arch)}-gcc, if that toolchain uses an installed one."
    )

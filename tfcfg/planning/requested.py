"""The compiler that the user asked for, held against the one that the build will run."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from tfcfg.base.findings import InputError
from tfcfg.base.systems import System
from tfcfg.bazel.entries import DEFAULT, Flag
from tfcfg.host.compilers import identify_compiler
from tfcfg.knowledge.compilers import Family
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect
from tfcfg.planning.resolution.compilers import compilers_of
from tfcfg.planning.resolution.toolchains import is_cross_build
from tfcfg.resolved import Compiler, Provider
from tfcfg.settings.keys import SETTINGS, cpu, cuda
from tfcfg.settings.keys import compiler as keys

_PATH_SETTINGS = {
    s.key for s in (keys.COMPILER, keys.CLANG_PATH, cuda.CLANG_PATH, cuda.HOST_COMPILER)
}


class RequestedCompiler(NamedTuple):
    path: str | None
    """None if the user only turned Clang off, which asks for this machine's own compiler."""
    family: Family | None
    setting: str | None
    """None for an option on Bazel's command line."""
    source: str

    def __str__(self) -> str:
        return self.path or "this machine's GCC"


def is_choice(flag: Flag) -> bool:
    """False for a default, and for a variable that shells export for other reasons."""
    setting = SETTINGS.get(flag.setting or "")
    ambient = [f"${v.name}" for v in setting.variables if v.ambient] if setting else []
    return flag.source not in (DEFAULT, *ambient)


def requested_compiler(context: Context, effect: Effect) -> RequestedCompiler | None:
    """A setting that names one comes first. Failing that, an option that sets CC asks for one."""
    named = [flag for flag in effect.draft.flags if flag.setting in _PATH_SETTINGS]
    if (option := effect.repository_option("CC")) and (by_option := effect.flag_of(option)):
        named.append(by_option)
    for flag in named:
        name, _, assignment = flag.option.partition("=")
        if flag.source != DEFAULT and name.endswith("_env"):
            path = assignment.partition("=")[2]
            with suppress(InputError):
                if path and context.host.which(path):
                    family = identify_compiler(context.host, path).family
                    return RequestedCompiler(path, family, flag.setting, flag.source)
    switch = context.assignment(keys.USE_CLANG)
    if switch and switch in context.used and switch.value is False:
        return RequestedCompiler(None, None, switch.key, switch.source)
    return None


def stands_in_the_way(
    context: Context, effect: Effect, request: RequestedCompiler
) -> Compiler | None:
    """The other compiler that the build runs, if it does. In a cross build, that of the tools."""
    compilers = compilers_of(context, effect)
    is_cross = is_cross_build(context, effect) or bool(context.assignment(cpu.CROSS_CONFIG))
    running = compilers.tools if is_cross else compilers.target
    if request.path is None:
        is_met = running.provider != Provider.DOWNLOAD
    elif context.host.os == System.WINDOWS:
        is_met = running.family == request.family
    elif running.provider == Provider.TOOLCHAIN:
        is_met = is_cross  # A cross toolchain may well bring its own compiler for tools.
    else:
        real_path = context.host.real_path
        is_met = running.path is not None and real_path(running.path) == real_path(request.path)
    return None if is_met else running

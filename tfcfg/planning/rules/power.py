"""What a ppc64le build machine needs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tfcfg.base.versions import Version
from tfcfg.bazel.entries import Flag
from tfcfg.knowledge import releases
from tfcfg.knowledge.compilers import LINKERS_WITH_MMA
from tfcfg.planning.context import Context
from tfcfg.settings.keys import compiler, environment


def power(context: Context) -> Iterator[Flag]:
    if context.host.arch != "ppc64le":
        return
    if context.has(releases.POWER_LIMITS_OPENMP):
        why = context.because("OpenBLAS would start a thread for each of POWER's many cores.")
        yield why.action_env("OMP_NUM_THREADS", "1")
    if context.has(releases.POWER_DISPATCHES_MMA):
        setting = compiler.COMPILER if context.assignment(compiler.COMPILER) else environment.CXX
        program = context.get(setting) or context.host.which("gcc")
        if program:
            with context.errors_point_at(setting):
                yield from _gcc_flags(context, program)


def _gcc_flags(context: Context, program: str) -> Iterator[Flag]:
    # Upstream goes by the banner's first word, so a prefixed GCC gets none of this.
    if not re.match(r"\s*(gcc|g\+\+)\s", context.host.run([program, "--version"]).checked().stdout):
        return
    if context.has(releases.POWER_LINKS_WITH_GOLD):
        yield context.because("GCC links with gold on POWER.").flag("--linkopt=-fuse-ld=gold")
    banner = context.host.run([program, "-Wl,-version"]).checked().stdout
    linker = Version.search(banner, after=r"GNU ld (?:version |\(.*\) )")
    if linker and LINKERS_WITH_MMA.covers(linker):
        why = context.because("This linker lets Eigen pick POWER10's matrix unit at run time.")
        yield why.flag("--copt=-DEIGEN_ALTIVEC_ENABLE_MMA_DYNAMIC_DISPATCH=1")

"""OpenCL, through ComputeCpp or triSYCL."""

from __future__ import annotations

from collections.abc import Iterator

from tfcfg.base.systems import System
from tfcfg.bazel.entries import Flag
from tfcfg.knowledge import releases
from tfcfg.planning.context import Context, Outcome, independently
from tfcfg.settings.keys import accelerators as keys


def sycl(context: Context) -> Iterator[Outcome]:
    if not context.has(releases.SYCL):
        return
    why = context.because("Whether to build for OpenCL.", keys.SYCL)
    yield from context.switch_flags(keys.SYCL, "sycl", why)
    if context.enabled(keys.SYCL):
        yield from independently(context, _host_compilers, _implementation)


def _host_compilers(context: Context) -> Iterator[Flag]:
    for setting, default in ((keys.SYCL_CXX, "g++"), (keys.SYCL_CC, "gcc")):
        why = context.because("Compiles the code that stays on the CPU.", setting)
        yield why.action_env(setting.variables[0].name, context.program(setting, default))


def _implementation(context: Context) -> Iterator[Flag]:
    computecpp = context.enabled(keys.COMPUTECPP, default=True)
    why = context.because("Whether ComputeCpp implements SYCL, or triSYCL.", keys.COMPUTECPP)
    yield why.action_env("TF_NEED_COMPUTECPP", computecpp)
    if computecpp:
        setting, default = keys.COMPUTECPP_PATH, "/usr/local/computecpp"
        proof = "/lib/libComputeCpp.so" if context.host.os == System.LINUX else ""
    else:
        setting, default, proof = keys.TRISYCL_PATH, "/usr/local/triSYCL/include", ""
    folder = context.get(setting) or default
    if not context.host.exists(folder + proof):
        raise context.not_found(setting, f"{folder}{proof} does not exist")
    yield context.because("Where that implementation of SYCL is installed.", setting).action_env(
        setting.variables[0].name, folder
    )

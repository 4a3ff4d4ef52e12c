"""What the GPU platforms have in common."""

from __future__ import annotations

from collections.abc import Iterator

from tfcfg.base.findings import Code, Finding, Severity, listed
from tfcfg.bazel.entries import Flag
from tfcfg.knowledge import releases
from tfcfg.planning.context import Context
from tfcfg.settings.keys import accelerators, cuda, environment

TWO_GPU_PLATFORMS = Code(
    "two-gpu-platforms", Severity.ERROR, "More than one of CUDA, ROCm and SYCL is on."
)


def one_platform(context: Context) -> Iterator[Finding]:
    switches = (accelerators.SYCL, accelerators.ROCM, cuda.ENABLED)
    chosen = [switch for switch in switches if context.enabled(switch)]
    if len(chosen) > 1 and context.has(releases.ONE_GPU_PLATFORM):
        yield TWO_GPU_PLATFORMS.finding(
            f"{listed(map(context.names, chosen))} are on, and a build takes one GPU platform",
            fix="Leave only one of them on.",
            place=context.place(chosen[-1]),
        )


def library_path(context: Context) -> Iterator[Flag]:
    value = context.get(environment.LD_LIBRARY_PATH)
    if value is not None and value != "1":  # Upstream takes 1 to mean "do not pass it on".
        why = context.because(
            "The build runs programs that load the GPU's libraries.", environment.LD_LIBRARY_PATH
        )
        yield why.action_env("LD_LIBRARY_PATH", value)

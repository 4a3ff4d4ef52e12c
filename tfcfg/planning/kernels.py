"""CUDA against an installed TensorFlow: the macros run this machine's nvcc on the kernels."""

from collections.abc import Iterator

from tfcfg.base import Code, Finding, Version, listed
from tfcfg.bazel.entries import Flag
from tfcfg.host.installation import CudaBuild
from tfcfg.knowledge import macros
from tfcfg.knowledge.cuda_solver import Tree, compilable
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect
from tfcfg.planning.resolution.gpu import Nvcc, find_nvcc, kernel_capabilities, kernels_switch
from tfcfg.planning.rules.cuda import capabilities_in_setting, chosen_capabilities
from tfcfg.settings import keys


def nvcc_for_kernels(context: Context, effect: Effect) -> Iterator[Flag | Finding]:
    installed, switch = context.checkout.installed, kernels_switch(context, effect)
    has_macros = context.was_read(keys.STARLARK) and context.peek(keys.STARLARK)
    if not (installed and switch and has_macros):
        return
    if installed.cuda is None:
        raise Code("bad-value").error(
            "the installed TensorFlow has no CUDA support, so it would never run the kernels",
            fix="Install the package `tensorflow` in its place, or turn CUDA off.",
            place=switch.source,
            settings={keys.CUDA_ENABLED.key: False},
        )
    nvcc = context.once(find_nvcc)
    if nvcc is None:
        toolkit = context.get(keys.CUDA_PATH)
        problem = f"{toolkit} has no working bin/nvcc" if toolkit else "found no working nvcc"
        raise context.not_found(keys.CUDA_PATH, problem)
    if not context.get(keys.CUDA_PATH):
        why = context.because("The nvcc that compiles CUDA kernels.", keys.CUDA_ENABLED)
        yield why.flag(f"--repo_env={macros.NVCC_VARIABLE}={nvcc.path}", command="common")
    yield from _versions(context, installed.cuda, nvcc)
    yield from _capabilities(context, installed.cuda, nvcc)


def _versions(context: Context, build: CudaBuild, nvcc: Nvcc) -> Iterator[Finding]:
    if build.version is None:
        return
    asked = context.version(keys.CUDA_VERSION)
    if asked and not build.version.starts_with(Version(asked[:2])):
        raise context.refuse(
            keys.CUDA_VERSION,
            f"the installed TensorFlow was built with CUDA {build.version}, not {asked}",
            fix="Remove cuda.version; cuda.path chooses the toolkit.",
        )
    if nvcc.version.major != build.version.major:
        yield Code("cuda-differs-from-installed").finding(
            f"{nvcc.path} is CUDA {nvcc.version.series}, and the installed TensorFlow was built "
            f"with {build.version.series}, so the kernels may fail on a GPU that it can use",
            fix=f"Set cuda.path to a toolkit of CUDA {build.version.major}.",
            place=context.place(keys.CUDA_PATH),
        )


def _capabilities(context: Context, build: CudaBuild, nvcc: Nvcc) -> Iterator[Finding]:
    if context.get(keys.CUDA_CAPABILITIES):
        context.once(capabilities_in_setting)  # `host` is an error where there is no GPU.
    chosen = chosen_capabilities(context)
    wanted = chosen or build.capabilities
    lacking = [name for name in wanted if not compilable([name], nvcc.version, Tree())]
    problem = f"nvcc {nvcc.version.series} cannot compile for {listed(lacking)}"
    capabilities = kernel_capabilities(context, nvcc)
    if chosen and lacking:
        fix = "Leave that out, or set cuda.path to a toolkit that can."
        raise context.refuse(keys.CUDA_CAPABILITIES, problem, fix=fix)
    if capabilities is None:
        raise context.refuse(
            keys.CUDA_ENABLED,
            problem if lacking else "the installed TensorFlow does not state its capabilities",
            fix="Set cuda.capabilities to those of your GPUs.",
        )
    if lacking:
        yield Code("capabilities-left-out").finding(
            f"{problem}, which the installed TensorFlow supports, so the kernels leave that out",
            fix="Set cuda.capabilities, or set cuda.path to another toolkit.",
            settings={keys.CUDA_CAPABILITIES.key: list(capabilities.value)},
        )

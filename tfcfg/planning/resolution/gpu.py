"""CUDA and ROCm, whether a setting, a variable, a config or a raw line turns them on."""

import os
from contextlib import suppress
from typing import NamedTuple

import attrs

from tfcfg.base import InputError, Version
from tfcfg.bazel.entries import DEFAULT
from tfcfg.bazel.expansion import Option
from tfcfg.host.gpus import installed_version
from tfcfg.knowledge import releases
from tfcfg.knowledge.compilers import Family
from tfcfg.knowledge.cuda_solver import Tree, compilable
from tfcfg.knowledge.macros import CUDA_FLAG, TENSORFLOW_REPOSITORY
from tfcfg.knowledge.toolchains import CUDA_SWITCH_OPTION
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect, assigned_value, chosen, from_cause, from_option, variable
from tfcfg.planning.rules.cuda import chosen_capabilities
from tfcfg.planning.rules.cuda.by_search import find_libraries
from tfcfg.resolved import Compiler, Cuda, Downstream, Provider, Rocm, Sourced
from tfcfg.settings import keys


def is_on(effect: Effect, platform: str, switch: str) -> Option | None:
    """The option that turns a GPU platform on. The oldest releases have only the variable."""
    if option := effect.last("repo_env", switch):
        return option if assigned_value(option) == "1" else None
    for option in effect.named("config"):
        if option.value in (platform, f"{platform}_clang"):
            return option
    option = effect.last("action_env", switch)
    return option if assigned_value(option) == "1" else None


def cuda_switch(effect: Effect) -> Option | None:
    if (is_enabled := effect.switch(CUDA_SWITCH_OPTION)) is not None:
        return effect.last(CUDA_SWITCH_OPTION) if is_enabled else None
    return is_on(effect, "cuda", "TF_NEED_CUDA")


def rocm_switch(effect: Effect) -> Option | None:
    return is_on(effect, "rocm", "TF_NEED_ROCM")


def cuda_of(context: Context, effect: Effect) -> Cuda | None:
    if context.checkout.installed:
        return cuda_against_installed(context, effect)
    if not (switch := cuda_switch(effect)):
        return None
    source = from_cause(effect, switch, True).source
    if context.has(releases.HERMETIC_CUDA):
        return _hermetic_cuda(context, effect, source)
    return _local_cuda(context, effect, source)


def rocm_of(context: Context, effect: Effect) -> Rocm | None:
    if not (switch := rocm_switch(effect)):
        return None
    return Rocm(
        source=from_cause(effect, switch, True).source,
        path=variable(context, effect, "ROCM_PATH"),
        targets=_list_in(variable(context, effect, "TF_ROCM_AMDGPU_TARGETS")),
    )


def _hermetic_cuda(context: Context, effect: Effect, source: str) -> Cuda:
    """An installed copy replaces the download, whichever version the options ask for."""
    path = variable(context, effect, "LOCAL_CUDA_PATH")
    cudnn_path = variable(context, effect, "LOCAL_CUDNN_PATH")
    version = variable(context, effect, "HERMETIC_CUDA_VERSION", "TF_CUDA_VERSION")
    cudnn_version = variable(context, effect, "HERMETIC_CUDNN_VERSION", "TF_CUDNN_VERSION")
    if path:
        found = installed_version(context.host, path.value, "CUDA")
        version = attrs.evolve(path, value=str(found)) if found else None
    if cudnn_path:
        found = installed_version(context.host, cudnn_path.value, "cuDNN")
        cudnn_version = attrs.evolve(cudnn_path, value=str(found)) if found else None
    names = ("HERMETIC_CUDA_COMPUTE_CAPABILITIES", "TF_CUDA_COMPUTE_CAPABILITIES")
    capabilities = _list_in(variable(context, effect, *names))
    nccl_path = variable(context, effect, "LOCAL_NCCL_PATH")
    return Cuda(source, version, cudnn_version, capabilities, path, cudnn_path, nccl_path)


def _local_cuda(context: Context, effect: Effect, source: str) -> Cuda:
    """A version that is asked for counts even if it is not installed: the build then stops."""
    version = variable(context, effect, "TF_CUDA_VERSION") or chosen(context, keys.CUDA_VERSION)
    cudnn = variable(context, effect, "TF_CUDNN_VERSION") or chosen(
        context, keys.CUDA_CUDNN_VERSION
    )
    path = variable(context, effect, "CUDA_TOOLKIT_PATH")
    if context.has(releases.CUDA_BY_SEARCH) and path:
        with suppress(InputError):
            found = context.once(find_libraries)
            if found.toolkit == path.value:
                version = _made_exact(version, found.cuda_version)
                cudnn = _made_exact(cudnn, found.cudnn_version)
    return Cuda(
        source,
        version,
        cudnn,
        _list_in(variable(context, effect, "TF_CUDA_COMPUTE_CAPABILITIES")),
        path,
        cudnn_path=variable(context, effect, "CUDNN_INSTALL_PATH"),
        nccl_path=variable(context, effect, "NCCL_INSTALL_PATH"),
    )


def _made_exact(asked: Sourced[str] | None, found: str) -> Sourced[str]:
    """The version that was found, unless an option asks for another."""
    if asked is None:
        return Sourced(found, DEFAULT)
    return attrs.evolve(asked, value=found) if found.startswith(asked.value.strip()) else asked


def _list_in(text: Sourced[str] | None) -> Sourced[tuple[str, ...]] | None:
    return Sourced(tuple(text.value.split(",")), text.source, text.is_chosen) if text else None


class Nvcc(NamedTuple):
    path: str
    version: Version


def downstream_of(context: Context) -> Downstream:
    installed, dependency = context.checkout.installed, context.checkout.dependency
    capabilities = kernel_capabilities(context, None) if installed else None
    return Downstream(
        installed=installed.package if installed else None,
        checkout=str(dependency.root) if dependency else None,
        repository=(context.peek(keys.DOWNSTREAM_REPOSITORY) or TENSORFLOW_REPOSITORY)
        if dependency
        else None,
        configs=(context.peek(keys.DOWNSTREAM_CONFIGS) or ()) if dependency else (),
        capabilities=capabilities.value if capabilities else (),
    )


def cuda_against_installed(context: Context, effect: Effect) -> Cuda | None:
    """The version is that of the installed package. The toolkit's own is the GPU compiler's."""
    installed, switch = context.checkout.installed, kernels_switch(context, effect)
    if not (installed and switch):
        return None
    version = installed.cuda and installed.cuda.version
    return Cuda(
        source=switch.source,
        version=Sourced(str(version), installed.package) if version else None,
        cudnn_version=None,
        capabilities=kernel_capabilities(context, context.once(find_nvcc)),
        path=chosen(context, keys.CUDA_PATH),
        cudnn_path=None,
        nccl_path=None,
    )


def nvcc_against_installed(context: Context, effect: Effect) -> Compiler | None:
    if not kernels_switch(context, effect):
        return None
    path, version = context.once(find_nvcc) or (None, None)
    place = context.place(keys.CUDA_PATH)
    return Compiler(Provider.MACHINE, Family.NVCC, version, path, place or DEFAULT, bool(place))


def kernels_switch(context: Context, effect: Effect) -> Sourced[bool] | None:
    """What turns CUDA on for the macros: their own flag in an rc file, or else the setting."""
    if option := effect.last(CUDA_FLAG):
        return from_option(effect, option, True) if effect.switch(CUDA_FLAG) else None
    return chosen(context, keys.CUDA_ENABLED)


def kernel_capabilities(context: Context, nvcc: Nvcc | None) -> Sourced[tuple[str, ...]] | None:
    """The chosen ones, or else those of the installed package that this nvcc can compile for."""
    if names := chosen_capabilities(context):
        place = context.place(keys.CUDA_CAPABILITIES) or context.place(keys.CPU_TARGET)
        return Sourced(names, place or DEFAULT, is_chosen=True)
    installed = context.checkout.installed
    if not (installed and installed.cuda):
        return None
    names = installed.cuda.capabilities
    if nvcc:
        names = compilable(names, nvcc.version, Tree())
    return Sourced(names, installed.package) if names else None


def find_nvcc(context: Context) -> Nvcc | None:
    """The macros look in the same places, for a clone that has no rc file yet."""
    toolkit = context.peek(keys.CUDA_PATH)
    places = (
        [os.path.join(toolkit, "bin/nvcc")] if toolkit else ["nvcc", "/usr/local/cuda/bin/nvcc"]
    )
    with suppress(InputError):
        if path := next(filter(None, map(context.host.which, places)), None):
            banner = context.host.run([path, "--version"]).checked().stdout
            if version := Version.search(banner, after="release "):
                return Nvcc(path, version)
    return None

"""What a workspace gets from the TensorFlow that it builds against."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import NamedTuple

from tfcfg.base.findings import InputError
from tfcfg.base.versions import Version
from tfcfg.bazel.entries import DEFAULT
from tfcfg.knowledge.compilers import Family
from tfcfg.knowledge.cuda_solver import Tree, compilable
from tfcfg.knowledge.macros import CUDA_FLAG
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect
from tfcfg.planning.resolution.sources import chosen, from_option
from tfcfg.planning.rules.cuda.capabilities import chosen_capabilities
from tfcfg.resolved import Compiler, Cuda, Downstream, Provider, Sourced
from tfcfg.settings.keys import cpu, cuda
from tfcfg.settings.keys import downstream as keys


class Nvcc(NamedTuple):
    path: str
    version: Version


def downstream_of(context: Context) -> Downstream:
    installed, dependency = context.checkout.installed, context.checkout.dependency
    capabilities = kernel_capabilities(context, None) if installed else None
    return Downstream(
        installed=installed.package if installed else None,
        checkout=str(dependency.root) if dependency else None,
        repository=(context.peek(keys.REPOSITORY) or keys.OWN_NAME) if dependency else None,
        configs=(context.peek(keys.CONFIGS) or ()) if dependency else (),
        capabilities=capabilities.value if capabilities else (),
    )


def cuda_against_installed(context: Context, effect: Effect) -> Cuda | None:
    """The version is that of the installed package. The toolkit's own is the GPU compiler's."""
    installed, switch = context.checkout.installed, cuda_switch(context, effect)
    if not (installed and switch):
        return None
    version = installed.cuda and installed.cuda.version
    return Cuda(
        source=switch.source,
        version=Sourced(str(version), installed.package) if version else None,
        cudnn_version=None,
        capabilities=kernel_capabilities(context, context.once(find_nvcc)),
        path=chosen(context, cuda.TOOLKIT_PATH),
        cudnn_path=None,
        nccl_path=None,
    )


def nvcc_against_installed(context: Context, effect: Effect) -> Compiler | None:
    if not cuda_switch(context, effect):
        return None
    path, version = context.once(find_nvcc) or (None, None)
    place = context.place(cuda.TOOLKIT_PATH)
    return Compiler(Provider.MACHINE, Family.NVCC, version, path, place or DEFAULT, bool(place))


def cuda_switch(context: Context, effect: Effect) -> Sourced[bool] | None:
    """What turns CUDA on for the macros: their own flag in an rc file, or else the setting."""
    if option := effect.last(CUDA_FLAG):
        return from_option(effect, option, True) if effect.switch(CUDA_FLAG) else None
    return chosen(context, cuda.ENABLED)


def kernel_capabilities(context: Context, nvcc: Nvcc | None) -> Sourced[tuple[str, ...]] | None:
    """The chosen ones, or else those of the installed package that this nvcc can compile for."""
    if names := chosen_capabilities(context):
        place = context.place(cuda.CAPABILITIES) or context.place(cpu.TARGET)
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
    toolkit = context.peek(cuda.TOOLKIT_PATH)
    places = (
        [os.path.join(toolkit, "bin/nvcc")] if toolkit else ["nvcc", "/usr/local/cuda/bin/nvcc"]
    )
    with suppress(InputError):
        if path := next(filter(None, map(context.host.which, places)), None):
            banner = context.host.run([path, "--version"]).checked().stdout
            if version := Version.search(banner, after="release "):
                return Nvcc(path, version)
    return None

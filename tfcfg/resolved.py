"""What the build will do, as one typed value. None stands for unknown."""

from collections.abc import Mapping
from typing import Any, Generic, TypeVar

import attrs

from tfcfg.base import System, Version, Word
from tfcfg.cpu import Target
from tfcfg.knowledge.compilers import Family

T = TypeVar("T", covariant=True)


@attrs.frozen
class Sourced(Generic[T]):
    """A value that is in effect, and what put it there."""

    value: T
    source: str
    """A place such as `tfcfg.yaml:7`, `$CC_OPT_FLAGS` or `.bazelrc:319`, or else `default`."""
    is_chosen: bool = False
    """True if the user's settings led to it, and False for a default of tfcfg or of the tree."""


@attrs.frozen
class Python:
    path: Sourced[str] | None
    """The interpreter on this machine."""
    version: Sourced[str] | None
    """The version that the wheel is for, such as `3.11`. From 2.14 Bazel downloads that one."""


class Provider(Word):
    """Who supplies a compiler."""

    MACHINE = "machine"
    DOWNLOAD = "download"
    """Bazel downloads it, as with the hermetic toolchain."""
    TOOLCHAIN = "toolchain"
    """A Bazel toolchain that tfcfg cannot look into names it."""


@attrs.frozen
class Compiler:
    provider: Provider
    family: Family | None
    version: Version | None
    path: str | None
    """Where it is on this machine, or the name that Bazel will look for and not find."""
    source: str
    is_chosen: bool = False

    def __str__(self) -> str:
        """As in `Clang 18.1.8 at /usr/bin/clang`."""
        name = " ".join(map(str, filter(None, (self.family and self.family.label, self.version))))
        if self.provider == Provider.DOWNLOAD:
            return f"{name}, which Bazel downloads"
        if self.path:
            return f"{name} at {self.path}" if name else f"unknown ({self.path} does not answer)"
        if self.provider == Provider.TOOLCHAIN:
            return f"{name or 'unknown'}, from the toolchain that {self.source} selects"
        return name


@attrs.frozen
class Compilers:
    target: Compiler
    """Compiles what is shipped. With nvcc, this is the compiler of the host code."""
    tools: Compiler
    """Compiles the programs that run during the build."""
    gpu: Compiler | None
    """Compiles the GPU kernels. None in a build without them."""


@attrs.frozen
class Cpu:
    arch: str | None
    """The architecture that the result runs on, as Linux names it."""
    opt_flags: Sourced[tuple[str, ...]]
    """The compiler flags that the plan gives to `--config=opt`."""
    machine_flags: tuple[str, ...]
    """Every processor flag that the target's compiler gets from any rc file, in order."""
    target: Target | None
    """What the machines in `cpu.target` have in common."""
    target_names: tuple[str, ...]
    features: tuple[str, ...] | None
    """With a target, the features that the result may use: its own, and any that a flag adds."""


@attrs.frozen
class Cuda:
    source: str
    """What turns CUDA on."""
    version: Sourced[str] | None
    cudnn_version: Sourced[str] | None
    capabilities: Sourced[tuple[str, ...]] | None
    """As they are spelt for the tree: `8.6`, `sm_86` or `compute_86`."""
    path: Sourced[str] | None
    """The installed toolkit. None if Bazel downloads one."""
    cudnn_path: Sourced[str] | None
    nccl_path: Sourced[str] | None


@attrs.frozen
class Rocm:
    source: str
    """What turns ROCm on."""
    path: Sourced[str] | None
    targets: Sourced[tuple[str, ...]] | None
    """The `gfx` names to compile for. None if the build asks this machine's GPUs."""


@attrs.frozen
class Resources:
    jobs: int | None
    memory: int | None
    """In MiB."""
    disk_cache: str | None
    remote_cache: str | None
    remote_executor: str | None
    downloads: str | None = None
    """Which remote results Bazel is told to fetch: `minimal`, `toplevel` or `all`."""


@attrs.frozen
class Downstream:
    """How a workspace that is not TensorFlow gets TensorFlow."""

    installed: str | None
    """The folder of the installed package."""
    checkout: str | None
    repository: str | None
    """The name that the workspace gives to that checkout."""
    configs: tuple[str, ...]
    """The configs of that checkout that are defined for the command line."""
    capabilities: tuple[str, ...] = ()
    """The GPUs that the macros compile kernels for, even if Bazel's command line turns CUDA on."""


@attrs.frozen(kw_only=True)
class Resolved:
    """What `bazel build --config=opt` will do, given the plan and the workspace's own rc files."""

    release: Version
    os: System
    bazel: str | None
    """The path of the Bazel to run, or None if there is none."""
    python: Python
    compilers: Compilers
    cpu: Cpu
    cuda: Cuda | None
    """None if CUDA is off."""
    rocm: Rocm | None
    """None if ROCm is off."""
    sycl: bool
    mkl: Sourced[bool]
    cxx11_abi: Sourced[bool] | None
    """None if no option sets it, so that the compiler's default counts."""
    wheel_name: Sourced[str] | None
    system_libs: tuple[str, ...]
    resources: Resources
    configs: tuple[str, ...]
    """The further configs that the settings turn on."""
    configs_in_effect: frozenset[str]
    """Every config that Bazel expands, whoever asks for it."""
    fixes: tuple[str, ...]
    """The fixes that changed the plan."""
    starlark: bool
    """Whether `tf_configure.json` is written."""
    downstream: Downstream
    needs_opt_config: bool
    """True if the command line must say `--config=opt` for any of this to hold."""
    variables: Mapping[str, str] = attrs.field(hash=False)
    """The environment variables that rc files give to the tree's repository rules."""


def facts_of(resolved: Resolved) -> dict[str, Any]:
    """Every key is always there. None stands for unknown, or for what does not apply."""
    compiler, gpu = resolved.compilers.target, resolved.compilers.gpu
    cpu, cuda, rocm, resources = resolved.cpu, resolved.cuda, resolved.rocm, resolved.resources
    return {
        "tensorflow": str(resolved.release),
        "host.os": str(resolved.os),
        "python.path": _value(resolved.python.path),
        "python.version": _value(resolved.python.version),
        "compiler.path": compiler.path,
        "compiler.family": _text(compiler.family),
        "compiler.version": _text(compiler.version),
        "compiler.hermetic": compiler.provider == Provider.DOWNLOAD,
        "compiler.tools_family": _text(resolved.compilers.tools.family),
        "compiler.gpu_family": _text(gpu and gpu.family),
        "cpu.arch": cpu.arch,
        "cpu.features": cpu.features,
        "cpu.glibc": _text(cpu.target and cpu.target.glibc),
        "cpu.opt_flags": cpu.opt_flags.value,
        "cpu.machine_flags": cpu.machine_flags,
        "cuda.enabled": cuda is not None,
        "cuda.clang": bool(cuda and gpu and gpu.family == Family.CLANG),
        "cuda.version": cuda and _value(cuda.version),
        "cuda.cudnn_version": cuda and _value(cuda.cudnn_version),
        "cuda.capabilities": cuda and _value(cuda.capabilities),
        "cuda.path": cuda and _value(cuda.path),
        "rocm.enabled": rocm is not None,
        "rocm.targets": rocm and _value(rocm.targets),
        "sycl.enabled": resolved.sycl,
        "mkl": resolved.mkl.value,
        "cxx11_abi": _value(resolved.cxx11_abi),
        "wheel_name": _value(resolved.wheel_name),
        "system_libs": resolved.system_libs,
        "configs": resolved.configs,
        "fixes": resolved.fixes,
        "jobs": resources.jobs,
        "memory": resources.memory,
        "cache.disk": resources.disk_cache,
        "cache.remote": resources.remote_cache,
        "cache.executor": resources.remote_executor,
        "starlark": resolved.starlark,
        "downstream.installed": resolved.downstream.installed,
        "downstream.checkout": resolved.downstream.checkout,
        "downstream.repository": resolved.downstream.repository,
        "downstream.configs": resolved.downstream.configs,
    }


def _value(sourced: Sourced[T] | None) -> T | None:
    return sourced.value if sourced else None


def _text(value: object) -> str | None:
    return None if value is None else str(value)

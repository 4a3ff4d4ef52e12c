"""CUDA and the libraries that go with it."""

from __future__ import annotations

import re

from tfcfg.base.findings import InputError
from tfcfg.base.systems import System
from tfcfg.knowledge import releases
from tfcfg.knowledge.gpus import Capability, gpu_named, split_gpus, upstream_spelling
from tfcfg.knowledge.releases import (
    ALL,
    CUDA_BY_LIBRARY_NAME,
    CUDA_BY_SEARCH,
    HERMETIC_CUDA,
    LOCAL_CUDA,
)
from tfcfg.settings.declaration import Setting, Variable
from tfcfg.settings.kinds import (
    PATH,
    PROGRAM,
    SWITCH,
    TEXT,
    VERSION,
    WORDS,
    BadValueError,
    list_of,
    scalar,
)

THIS_MACHINE = "host"


def _read_capability(text: str) -> str:
    capability = upstream_spelling("".join(text.split())) or ""
    if not (parsed := Capability.parse(capability)):
        raise BadValueError(
            f"{text.strip()!r} is not a compute capability",
            "Write each as 8.6, sm_86 or compute_86, with commas between them.",
        )
    if parsed.major < 3:
        raise BadValueError(
            f"TensorFlow does not support compute capability {capability}", "Use 3.0 or higher."
        )
    return capability


def _read_gpu(text: str) -> str:
    """A product's name becomes its capability here. `host` waits for the machine."""
    if text.strip().lower() == THIS_MACHINE:
        return THIS_MACHINE
    if Capability.parse("".join(text.split())) or re.fullmatch(r"[0-9.\s]{0,3}", text):
        return _read_capability(text)
    try:
        gpu = gpu_named(text)
    except InputError as error:
        raise BadValueError(error.findings[0].message, error.findings[0].fix) from None
    if not gpu.capability:
        raise BadValueError(
            f"{gpu.name} is a GPU of AMD, which CUDA does not serve",
            "Turn rocm.enabled on instead, and put it in rocm.targets.",
        )
    return _read_capability(gpu.architecture)


def _read_capabilities(text: str) -> tuple[str, ...]:
    """Upstream's variables take no product names."""
    return tuple(map(_read_capability, split_gpus(text)))


def _local(name: str) -> tuple[Variable, ...]:
    """A variable of the releases that use an installed toolkit; some copy it even when empty."""
    return (
        Variable(name, CUDA_BY_LIBRARY_NAME),
        Variable(name, CUDA_BY_SEARCH, counts_when_empty=True),
    )


ENABLED = Setting(
    "cuda.enabled",
    SWITCH,
    "Build for CUDA.",
    "TF_NEED_CUDA",
    not_on={System.WINDOWS: releases.NO_CUDA_ON_WINDOWS},
)
CUDA_VERSION = Setting(
    "cuda.version",
    VERSION,
    "The CUDA version.",
    (*_local("TF_CUDA_VERSION"), Variable("HERMETIC_CUDA_VERSION", HERMETIC_CUDA)),
    needs=ENABLED,
)
CUDNN_VERSION = Setting(
    "cuda.cudnn_version",
    VERSION,
    "The cuDNN version.",
    (*_local("TF_CUDNN_VERSION"), Variable("HERMETIC_CUDNN_VERSION", HERMETIC_CUDA)),
    needs=ENABLED,
)
CAPABILITIES = Setting(
    "cuda.capabilities",
    list_of(
        scalar("capability", _read_gpu, type=["string", "number"]),
        split_gpus,
        "list of capabilities",
    ),
    "The GPUs to compile for, each a capability (8.6 or, from 2.3, sm_86 or compute_86), a name "
    "such as RTX 3090, or host. Default: the GPUs that cpu.target records, else 3.5 and 7.0. "
    "With downstream.installed, the default is that package's.",
    (
        Variable("TF_CUDA_COMPUTE_CAPABILITIES", LOCAL_CUDA, _read_capabilities),
        Variable("HERMETIC_CUDA_COMPUTE_CAPABILITIES", HERMETIC_CUDA, _read_capabilities),
    ),
    needs=ENABLED,
)
TOOLKIT_PATH = Setting(
    "cuda.path",
    PATH,
    "The installed toolkit. With hermetic CUDA it replaces the download.",
    (Variable("CUDA_TOOLKIT_PATH", LOCAL_CUDA), Variable("LOCAL_CUDA_PATH", HERMETIC_CUDA)),
    needs=ENABLED,
)
CUDNN_PATH = Setting(
    "cuda.cudnn_path",
    PATH,
    "The installed cuDNN.",
    (*_local("CUDNN_INSTALL_PATH"), Variable("LOCAL_CUDNN_PATH", HERMETIC_CUDA)),
    needs=ENABLED,
)
SEARCH_PATHS = Setting(
    "cuda.search_paths",
    list_of(PATH, lambda text: map(str.strip, text.split(",")), "list of paths"),
    "Where to look for CUDA and its libraries. Default: the usual places.",
    Variable("TF_CUDA_PATHS", read=lambda text: WORDS.read(text.split(","), None)),
    releases=CUDA_BY_SEARCH,
    needs=ENABLED,
)
CUBLAS_VERSION = Setting(
    "cuda.cublas_version",
    VERSION,
    "The cuBLAS version.",
    Variable("TF_CUBLAS_VERSION", counts_when_empty=True),
    releases=CUDA_BY_SEARCH,
    needs=ENABLED,
)
NCCL_VERSION = Setting(
    "cuda.nccl_version",
    VERSION,
    "The version of an installed NCCL to use.",
    _local("TF_NCCL_VERSION"),
    releases=LOCAL_CUDA,
    needs=ENABLED,
)
NCCL_PATH = Setting(
    "cuda.nccl_path",
    PATH,
    "The installed NCCL.",
    (*_local("NCCL_INSTALL_PATH"), Variable("LOCAL_NCCL_PATH", HERMETIC_CUDA)),
    needs=ENABLED,
)
NCCL_HEADER_PATH = Setting(
    "cuda.nccl_header_path",
    PATH,
    "The folder of nccl.h.",
    Variable("NCCL_HDR_PATH", counts_when_empty=True),
    releases=CUDA_BY_SEARCH,
    needs=ENABLED,
)
TENSORRT = Setting(
    "cuda.tensorrt",
    SWITCH,
    "Build with TensorRT.",
    "TF_NEED_TENSORRT",
    releases=LOCAL_CUDA,
    not_on={System.MACOS: ALL, System.WINDOWS: releases.NO_TENSORRT_ON_WINDOWS},
    needs=ENABLED,
)
TENSORRT_VERSION = Setting(
    "cuda.tensorrt_version",
    VERSION,
    "The TensorRT version.",
    Variable("TF_TENSORRT_VERSION", counts_when_empty=True),
    releases=CUDA_BY_SEARCH,
    needs=TENSORRT,
)
TENSORRT_PATH = Setting(
    "cuda.tensorrt_path",
    PATH,
    "The installed TensorRT.",
    _local("TENSORRT_INSTALL_PATH"),
    releases=LOCAL_CUDA,
    needs=TENSORRT,
)
USE_CLANG = Setting(
    "cuda.clang",
    SWITCH,
    "Compile the CUDA code with Clang instead of nvcc. Default: on from 2.14. Turn it off "
    "and set compiler.path to Clang for nvcc with Clang as its host compiler.",
    "TF_CUDA_CLANG",
    on_by_default=releases.PREFERS_CLANG,
    not_on={System.WINDOWS: ALL},
    needs=ENABLED,
)
CLANG_PATH = Setting(
    "cuda.clang_path",
    PROGRAM,
    "The Clang that compiles CUDA code. Default: as for compiler.clang_path.",
    "CLANG_CUDA_COMPILER_PATH",
    not_on={System.WINDOWS: ALL},
    needs=USE_CLANG,
)
HOST_COMPILER = Setting(
    "cuda.host_compiler",
    PROGRAM,
    "The GCC that nvcc uses for host code. Default: the toolkit's link to one, else gcc on PATH.",
    "GCC_HOST_COMPILER_PATH",
    not_on={System.WINDOWS: ALL},
    needs=ENABLED,
)
CONFIG_REPO = Setting(
    "cuda.config_repo",
    TEXT,
    "A ready-made CUDA repository, as in remote builds. No CUDA lines are written then.",
    Variable("TF_CUDA_CONFIG_REPO", counts_when_empty=True),
    releases=LOCAL_CUDA,
    needs=ENABLED,
)

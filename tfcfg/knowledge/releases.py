"""How TensorFlow's releases differ: each difference has a name here, and rules ask by that name.

Unless an entry names another source, it is how `configure.py` behaves at the release tags (for
2.16 and later, in development snapshots). 2.18 follows 2.19; see docs/tested.md. What changes with
every release, such as the versions of its tools, is in releases.yaml.
"""

from collections.abc import Mapping
from typing import TypeVar

from tfcfg.base import Span, System, Version
from tfcfg.knowledge.release_table import known_releases

T = TypeVar("T")

Trait = Span | tuple[Span, ...]
"""The releases that behave in some way."""

ALL = Span()
OLDEST = "1.10"
NEWEST = str(known_releases()[0])
OLDER_THAN_TFCFG = Span(last="1.9")
NOT_NEWER_THAN_TFCFG = Span(last=NEWEST)


def has(release: Version, trait: Trait) -> bool:
    spans = (trait,) if isinstance(trait, Span) else trait
    return any(span.covers(release) for span in spans)


def look_up(release: Version, table: Mapping[Span, T]) -> T:
    """The first row that covers the release. Tables end in an open range, so there is one."""
    return next(value for span, value in table.items() if span.covers(release))


# The tree and Bazel

ROOT_RC_NEEDS_IMPORT = Span(last="1.12")
CONFIGS_IN_TOOLS_RC = Span(last="1.12")  # A patch release of 1.12 moved them.
REPEATS_CONFIGS_FOR_TEST = Span(last="1.13")
SWITCHES_ARE_ACTION_ENV = Span(last="1.14")
BAZEL_HAS_REPO_ENV = Span("2.1")  # Its oldest Bazel, 0.27.1, has the flag.
BAZEL_HAS_RENAMED_STRICT_ENV = Span("1.14")  # 1.13 also takes 0.19, which has only the old name.
LIMITS_BAZEL_VERSION = Span("1.13", "2.9")
USES_NATIVE_HTTP_ARCHIVE = Span(last="1.12")  # Their ./configure accepts Bazels that lack it.
BAZEL_VERSIONS: Mapping[Span, Span] = {
    Span(last="1.12"): Span("0.15.0"),
    Span(last="1.13"): Span("0.19.0", "0.21.0"),
    Span(last="1.14"): Span("0.24.1", "0.25.2"),
    Span(last="2.0"): Span("0.24.1", "0.26.1"),
    Span(last="2.1"): Span("0.27.1", "0.29.1"),
    Span(last="2.2"): Span("2.0.0", "2.0.0"),
    Span(last="2.4"): Span("3.1.0", "3.99.0"),
    Span(last="2.6"): Span("3.7.2", "3.99.0"),
    Span(last="2.7"): Span("3.7.2", "4.99.0"),
    Span(last="2.8"): Span("4.2.1", "4.99.0"),
    Span(last="2.9"): Span("4.2.2", "5.99.0"),
    ALL: ALL,
}

# Python

PYTHON_NAMES: Mapping[Span, tuple[str, ...]] = {
    Span(last="2.2"): ("python", "python3"),
    ALL: ("python3", "python"),
}
FORCES_PYTHON_2_TOOLS = Span("1.15")
PASSES_PYTHONPATH = Span("1.13")
# From each tree's python_repo.bzl. Later releases still fall back on TF_PYTHON_VERSION.
HERMETIC_PYTHON = Span("2.14")
FREE_THREADED_PYTHON = Span("2.21")
PYTHON_VERSION_VARIABLES: Mapping[Span, tuple[str, ...]] = {
    Span(last="2.13"): (),
    Span(last="2.17"): ("TF_PYTHON_VERSION",),
    ALL: ("HERMETIC_PYTHON_VERSION", "TF_PYTHON_VERSION"),
}
DEFAULT_HERMETIC_PYTHON: Mapping[Span, str | None] = {
    Span(last="2.15"): "3.10",
    Span(last="2.16"): "3.11",
    ALL: None,  # That of python3 on PATH.
}

# What is built, and how. From the trees' BUILD and .bazelrc files and TensorFlow's build guide.

PACKAGES_WITH_SCRIPT = Span(last="2.16")
PYWRAP = Span("2.20")
PYWRAP_IS_ASKED_FOR = Span("2.20", "2.20")
LITE_HAS_LIBRARY = Span("1.12")
NAMES_LIBRARIES_BY_SYSTEM = Span("1.14")
MKL_CONFIGS: Mapping[Span, Mapping[str, str]] = {
    Span(last="2.3"): {"x86_64": "mkl"},
    ALL: {"x86_64": "mkl", "aarch64": "mkl_aarch64"},
}
BUNDLES_UPB = Span("2.2")
PACKS_WITH_PATCHELF = Span("2.13")
NVCC_WRAPPER_STARTS_PYTHON = Span(last="2.18")  # Later, its first line says `python3`.
WHEEL_RULE_RUNS_PATCHELF = Span("2.17", "2.19")  # Earlier, a script does, outside Bazel.

# IsMklEnabled(), from tensorflow/core/util/port.cc.

HAS_IS_MKL_ENABLED = Span("1.7")
DECIDES_MKL_AT_RUN_TIME = Span("2.11")
MEANING_OF_IS_MKL_ENABLED = {
    Span(last="1.11"): "a constant: whether INTEL_MKL was defined",
    Span(last="2.10"): "a constant: whether INTEL_MKL and ENABLE_MKL were defined (--config=mkl)",
    DECIDES_MKL_AT_RUN_TIME: "whether oneDNN is in use, so True does not prove --config=mkl",
}

# Published wheels, from RELEASE.md
WHEEL_HAS_CUDA = {
    (System.LINUX, "x86_64"): Span("2.1"),
    (System.WINDOWS, "x86_64"): Span("2.1", "2.10"),
}
CUDA_IS_IN_ANOTHER_WHEEL = Span(last="2.0")  # That of tensorflow-gpu.
WHEEL_HAS_CUDA_EXTRA = Span("2.14")
# These accept any later cuDNN 9, and pip then picks one that has dropped the GPUs before 7.5.
WHEEL_TAKES_NEWEST_CUDNN = Span("2.20")

# Features

IGNITE_SWITCH = Span("1.12", "1.12")
NGRAPH_SWITCH = Span("1.11", "1.11")
XLA_IS_OPTIONAL = Span(last="2.4")
FEATURES_ARE_DEFINES = Span(last="1.12")
CLOUD_SWITCHES = Span(last="1.11")
XLA_HAS_GENERATED_CONFIG = Span("1.13", "2.1")
XLA_IS_BUILT_IN = Span("2.5")
XLA_DEFAULT_SYSTEMS: Mapping[Span, tuple[System, ...]] = {
    Span(last="1.11"): (),
    Span(last="1.14"): (System.LINUX,),
    Span(last="2.1"): (System.LINUX, System.MACOS),
    ALL: (System.LINUX, System.MACOS, System.WINDOWS),
}
SYCL = Span(last="2.3")
MPI = Span(last="2.0")
MPI_LIBRARY_FOLDERS: Mapping[Span, tuple[str, ...]] = {
    Span(last="1.12"): ("lib",),
    ALL: ("lib", "lib64", "lib32"),
}
TURNS_OFF_GRPC_ARES = Span(last="1.11")
GENERATES_V2_CONFIG = Span("1.12", "1.15")
STRIPS_ALWAYS = Span(last="1.10")

# System libraries

SYSTEM_LIBS = Span("1.11")
PASSES_PREFIX = Span("1.12")
PASSES_SYSTEM_FOLDERS = Span("1.12", "2.20")
PASSES_PROTOBUF_INCLUDE = Span("2.4")
S390X_NEEDS_SYSTEM_SSL = Span("2.14")

# ROCm

ROCM = Span("1.12")
ONE_GPU_PLATFORM = Span("1.12")
PASSES_ROCM_PATH = (Span("2.1.2", "2.1"), Span("2.3"))
PASSES_HIP_PLATFORM = Span("2.9")
ROCM_HAS_MLIR_SWITCH = Span("2.4", "2.4")
PASSES_ROCM_ROOT = Span(last="2.4")
# From rocm_configure.bzl, for a workspace that lacks that file.
ROCM_TAKES_GCC = Span(last="2.21")
ROCM_TAKES_CLANG = Span("2.18")
PASSES_TENSILE_PATH = Span("2.6", "2.11")

# CUDA

CUDA_BY_LIBRARY_NAME = Span(last="1.13")
CUDA_BY_SEARCH = Span("1.14", "2.17")
LOCAL_CUDA = Span(last="2.17")
HERMETIC_CUDA = Span("2.18")  # From the recipes of Spack, EasyBuild and conda-forge.
DEFAULT_CAPABILITIES = ("3.5", "7.0")
NAMED_CAPABILITIES = Span("2.3")
DEFAULT_CUDA_VERSION: Mapping[Span, str] = {Span(last="1.12"): "9.0", ALL: "10.0"}
DEFAULT_NCCL_VERSION: Mapping[Span, str] = {Span(last="1.12"): "2.2", ALL: ""}
BUNDLES_NCCL_1 = Span(last="1.12")
CUDART_IN_MULTIARCH_FOLDER = Span("1.11")
NCCL_HAS_HEADER_PATH = Span("1.12")
SEARCHES_CUDNN_FOLDER = Span("2.1")
CHECKS_CUDA_MATH_LIBRARIES = Span("2.3")
NEEDS_NVML_HEADER = Span("2.15")
RESOLVES_TOOLKIT_PATH = Span("2.3")
CUDNN_HEADERS: Mapping[Span, tuple[str, ...]] = {
    Span(last="2.2"): ("cudnn.h",),
    ALL: ("cudnn.h", "cudnn_version.h"),
}
TENSORRT_HEADERS: Mapping[Span, tuple[str, ...]] = {
    Span(last="2.6"): ("NvInfer.h", "NvInferVersion.h"),
    ALL: ("NvInferVersion.h",),
}
PYWRAP_FAILS_WITH_CUDA = Span("2.19", "2.19")  # From tensorflow#96445.

# Compilers

DOWNLOADS_CLANG = Span(last="2.13")
DOWNLOADED_CLANG_USES_LLD = Span("1.12")
PREFERS_CLANG = Span("2.14")
NO_CLANG_ON_WINDOWS = Span(last="2.16")
OFFSETOF_SILENCED_FOR: Mapping[Span, tuple[int, ...]] = {
    Span(last="2.15"): (16,),
    ALL: (16, 17),
}
RESOLVES_LINKED_HOST_GCC = Span("2.1")
RESOLVES_EVERY_HOST_GCC = Span("2.12")

HERMETIC_TOOLCHAIN = Span("2.21")  # Bazel downloads the tested Clang, and a sysroot.
# From RELEASE.md. Before that, published packages and builds from source differ.
CXX11_ABI = Span("2.9")
CXX_STANDARD: Mapping[Span, int] = {  # From each release's .bazelrc.
    Span(last="2.0"): 11,
    Span(last="2.9"): 14,
    ALL: 17,
}

# Optimisation

ADDS_SSE42 = Span("2.10")  # For a tree without tensorflow/lite/build_def.bzl, which says.
HOST_TOOLS_ARE_NATIVE = Span(last="2.4.0")
DEFINES_DEFAULT_OPTIMIZATIONS = Span(last="2.4")
DEFAULT_OPT_FLAGS: Mapping[Span, tuple[str, ...]] = {
    Span(last="1.12"): ("-march=native",),
    Span(last="2.4.0"): ("-march=native", "-Wno-sign-compare"),
    ALL: ("-Wno-sign-compare",),
}

# ppc64le

POWER_LIMITS_OPENMP = Span("1.11", "2.0")
POWER_DISPATCHES_MMA = Span("2.10")
POWER_LINKS_WITH_GOLD = Span("2.12")

# Windows

NO_CUDA_ON_WINDOWS = Span("2.11")
NO_TENSORRT_ON_WINDOWS = Span(last="2.8")
NO_ANDROID_ON_WINDOWS = Span(last="2.2")
WINDOWS_ASKS_VC_VERSION = Span("2.1", "2.4")
WINDOWS_OVERRIDES_INLINE = Span("1.11")
WINDOWS_FLAGS_ARE_GENERATED = Span(last="2.1")
WINDOWS_TRIMS_HEADERS = Span("1.14", "2.1")
WINDOWS_NEEDS_MATH_DEFINES = Span("2.1", "2.1")
WINDOWS_SHARES_HOST_CONFIGURATION = Span("1.11", "2.1")
WINDOWS_SHORTENS_OBJECT_PATHS = Span("1.11", "1.13")
WINDOWS_SKIPS_PY_DEPS = Span("1.12", "1.12")
WINDOWS_ALWAYS_REDUCES_OPTIMISER = Span("2.5")

# Android and iOS

NDK_REVISION_IS_API_LEVEL = Span(last="1.13")
NDK_HAS_API_LEVEL = Span("1.14")
NDK_HAS_PLATFORM_FOLDERS = Span("1.14", "2.14")
NDK_HAS_PLATFORM_LIST = Span("2.15")
DEFAULT_NDK_API_LEVEL: Mapping[Span, str] = {
    Span(last="2.0"): "18",
    Span("2.12", "2.16"): "26",
    ALL: "21",
}
IOS = Span("1.14")
IOS_IS_ACTION_ENV = Span("1.14", "2.4")
IOS_HAS_BENCHMARK = Span("2.2")
IOS_FOLDER: Mapping[Span, str] = {
    Span(last="2.4"): "tensorflow/lite/experimental",
    ALL: "tensorflow/lite",
}

# Tests

TEST_OPTIONS = Span("1.14")
RETRIES_FLAKY_TESTS = Span(last="2.13")
EXCLUDED_TAGS = Span("2.13")
FILTERS_BY_API_VERSION = Span("2.2")
ROCM_RUNS_GPU_TESTS = Span("2.3")
ROCM_RUNS_GPU_TESTS_ON_LINUX = (Span("2.1.2", "2.1"), Span("2.3"))

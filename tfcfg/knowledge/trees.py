"""What TensorFlow's trees hold and need, where a tree cannot be asked."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from tfcfg.base.versions import Span
from tfcfg.knowledge.releases import ALL

# Projects whose trees look like TensorFlow's, and which have a configuration of their own.


class Relative(NamedTuple):
    name: str
    markers: tuple[str, ...]
    """Files that only its tree has. One is enough."""
    own_way: str
    """How that project expects to be configured."""

    @property
    def advice(self) -> str:
        return (
            f"{self.own_way}\n"
            "tfcfg has no rules for it, but `tfcfg flags`, `explain` and `diagnose` work here.\n"
            "For a compiler, CPU flags and caches in an rc file, set `tensorflow` to the release "
            "of the same date."
        )


RELATIVES = (
    Relative("JAX", ("jaxlib/BUILD", "jax/version.py"), "JAX is configured by build/build.py."),
    Relative(
        "XLA",
        ("xla/xla.proto", "build_tools/configure/configure.py"),
        "XLA is configured by its own configure.py.",
    ),
    Relative(
        "LiteRT", ("litert/BUILD", "tflite/BUILD"), "LiteRT is configured by its own ./configure."
    ),
    Relative(
        "TensorFlow Serving",
        ("tensorflow_serving/BUILD", "tensorflow_serving/workspace.bzl"),
        "TensorFlow Serving is configured by the configs in its .bazelrc.",
    ),
)


def relative_at(root: Path) -> Relative | None:
    for relative in RELATIVES:
        if any((root / marker).is_file() for marker in relative.markers):
            return relative
    return None


# Configs that old recipes name and newer trees lack.
#
# Source: the .bazelrc of a tree of each series from 1.10 to 2.17, and of 2.19 to 2.22. No tree of
# 2.18 was at hand, so a config that was last seen in 2.17 may have lasted one release longer.


class DroppedConfig(NamedTuple):
    last_seen: str
    advice: str


_NOTHING_TO_TURN_OFF = "Leave it out: this release has no such option to turn off."
_GONE = "Leave it out: this release has nothing in its place."
_USE_TARGET = "Choose the CPU with cpu.target, such as x86-64-v3 for AVX2 or host for this machine."
_CXX17 = "Leave it out: this release is built as C++17 already."
_SANITISER = "Give the sanitiser's -fsanitize flag in cpu.opt_flags and in linkopts."

DROPPED_CONFIGS = {
    "noaws": DroppedConfig("2.17", _NOTHING_TO_TURN_OFF),
    "nohdfs": DroppedConfig("2.17", _NOTHING_TO_TURN_OFF),
    "noignite": DroppedConfig("2.0", _NOTHING_TO_TURN_OFF),
    "nokafka": DroppedConfig("2.0", _NOTHING_TO_TURN_OFF),
    "gdr": DroppedConfig("2.0", _GONE),
    "verbs": DroppedConfig("2.0", _GONE),
    "ngraph": DroppedConfig("2.4", _GONE),
    "tensorrt": DroppedConfig("2.17", _GONE),
    "v1": DroppedConfig("2.13", "Leave it out. The old API is in tf.compat.v1."),
    "mkl_open_source_only": DroppedConfig("2.1", "Set `mkl: true`."),
    "numa": DroppedConfig("2.13", 'Set `defines: {with_numa_support: "true"}`.'),
    "avx2_linux": DroppedConfig("2.13", _USE_TARGET),
    "avx2_win": DroppedConfig("2.13", _USE_TARGET),
    "native_arch_linux": DroppedConfig("2.13", _USE_TARGET),
    "c++17": DroppedConfig("2.9", _CXX17),
    "c++1z": DroppedConfig("2.9", _CXX17),
    "c++17_gcc": DroppedConfig("2.9", _CXX17),
    "c++1z_gcc": DroppedConfig("2.9", _CXX17),
    "asan": DroppedConfig("2.13", _SANITISER),
    "msan": DroppedConfig("2.13", _SANITISER),
    "ubsan": DroppedConfig("2.13", _SANITISER),
}


# Environment variables that ./configure ignores, and that the tree's repository rules read.
#
# Source: the .bzl files of 1.12, 2.10, 2.15, 2.19 and 2.22, and of the rules_ml_toolchain that 2.22
# pins. A range starts right after the last of those trees that lacks the variable, since keeping
# one too many is harmless. Variables that every shell has, such as TMPDIR, are not listed.

_NAMES_BY_RELEASE = {
    ALL: """BAZEL_VC BAZEL_VS NVVMIR_LIBRARY_DIR TF_MKL_ROOT TF_NCCL_CONFIG_REPO
        TF_PYTHON_CONFIG_REPO TF_ROCM_AMDGPU_TARGETS TF_ROCM_CONFIG_REPO""",
    Span(last="2.9"): "ROCM_TOOLKIT_PATH TF_MIOPEN_VERSION TF_ROCM_VERSION",
    Span("1.13"): """BAZEL_VC_FULL_VERSION GCC_HOST_COMPILER_PREFIX TF_SYSROOT
        TF_TENSORRT_CONFIG_REPO TF_TENSORRT_STATIC_PATH""",
    Span("2.11"): "TF_NCCL_USE_STUB",
    Span("2.16"): """CUDA_NVCC CUDA_REDIST_TARGET_PLATFORM HERMETIC_PYTHON_PREFIX
        HERMETIC_PYTHON_SHA256 HERMETIC_PYTHON_URL HERMETIC_REQUIREMENTS_LOCK
        MACOSX_DEPLOYMENT_TARGET ML_WHEEL_BUILD_DATE ML_WHEEL_GIT_HASH ML_WHEEL_TYPE
        ML_WHEEL_VERSION_SUFFIX ROCM_VERSION SYCL_TOOLKIT_PATH TF_NEED_SYCL TF_NVCC_CLANG
        TF_ROCM_CLANG USE_PYWRAP_RULES WHEEL_COLLAB WHEEL_NAME""",
    # ./configure has stopped asking about TensorRT, but tensorrt_configure.bzl still runs.
    Span("2.18"): "TENSORRT_INSTALL_PATH TF_NEED_TENSORRT TF_TENSORRT_VERSION",
    Span("2.20"): """CLANG_HOST_COMPILER_PATH CUDA_EXTRA_COPTS HERMETIC_CUDA_UMD_VERSION
        HERMETIC_NCCL_VERSION HERMETIC_NVSHMEM_VERSION HERMETIC_PYTHON_VERSION_KIND
        LOCAL_NVSHMEM_PATH ONEAPI_VERSION ROCM_DISTRO_HASH ROCM_DISTRO_LINKS ROCM_DISTRO_URL
        ROCM_DISTRO_VERSION SYCL_BUILD_HERMETIC TF_ICPX_CLANG TF_ROCM_MULTIPLE_PATHS
        USE_CUDA_REDISTRIBUTIONS USE_HERMETIC_CC_TOOLCHAIN""",
}

READ_BY_REPOSITORY_RULES = {
    name: span for span, names in _NAMES_BY_RELEASE.items() for name in names.split()
}


# Where a tree says what it needs of ROCm. From 1.12.0, 2.10, 2.15 and 2.19 to 2.22.

ROCM_DEFAULT_FOLDER = "/opt/rocm"
ROCM_RULE_FOLDERS = ("third_party/gpus", "third_party/xla/third_party/gpus")

# With any of these the rule downloads ROCm, puts it together from several folders, or takes it from
# a remote machine. ROCM_VERSION counts only together with OS.
ROCM_OTHER_SOURCES = (
    ("ROCM_DISTRO_URL",),
    ("ROCM_DISTRO_VERSION",),
    ("ROCM_VERSION", "OS"),
    ("TF_ROCM_MULTIPLE_PATHS",),
    ("TF_ROCM_CONFIG_REPO",),
)

ROCM_VERSION_HEADERS = ("include/rocm-core/rocm_version.h", "include/rocm_version.h")
# The components that the rule asks only of some versions of ROCm.
ROCM_NEEDED_FROM = {"hipfft": Span("4.1"), "hipsolver": Span("4.5"), "hipblas": Span("4.5")}
ROCM_LIBRARY_FOLDERS = ("lib", "lib64", "lib64/stubs", "lib/x86_64-linux-gnu", ".")

# The headers that list the GPUs which TensorFlow accepts when it runs.
ROCM_GPU_LISTS = (
    "third_party/xla/xla/stream_executor/rocm/rocm_compute_capability.h",
    "third_party/xla/xla/stream_executor/device_description.h",
    "tensorflow/compiler/xla/stream_executor/device_description.h",
    "tensorflow/stream_executor/device_description.h",
)


# What a system library must bring besides what the tree's BUILD file for it names.

# A header that TensorFlow includes, spelt as its sources do, by the name in `system_libs`.
SYSTEM_LIB_HEADERS = {
    "boringssl": "openssl/evp.h",
    "com_github_grpc_grpc": "grpcpp/grpcpp.h",
    "com_google_absl": "absl/strings/string_view.h",
    "com_google_protobuf": "google/protobuf/message.h",
    "com_googlesource_code_re2": "re2/re2.h",
    "curl": "curl/curl.h",
    "double_conversion": "double-conversion/double-conversion.h",
    "flatbuffers": "flatbuffers/flatbuffers.h",
    "gif": "gif_lib.h",
    "gif_archive": "gif_lib.h",
    "grpc": "grpcpp/grpcpp.h",
    "icu": "unicode/unistr.h",
    "jpeg": "jpeglib.h",
    "jsoncpp_git": "json/json.h",
    "libjpeg_turbo": "jpeglib.h",
    "lmdb": "lmdb.h",
    "nsync": "nsync_mu.h",
    "org_sqlite": "sqlite3.h",
    "png": "png.h",
    "png_archive": "png.h",
    "pybind11": "pybind11/pybind11.h",
    "snappy": "snappy.h",
    "zlib": "zlib.h",
    "zlib_archive": "zlib.h",
}

# One of the files that such a BUILD file links from a folder of `system_paths`, where it does so.
SYSTEM_LIB_LINKED_FILES = {
    "com_google_protobuf": "google/protobuf/any.proto",
    "jsoncpp_git": "jsoncpp/json/json.h",
}

# Libraries and programs that those BUILD files offer, and that a usual build may not use.
SYSTEM_LIB_SELDOM_USED = frozenset(
    {"-lgrpc_unsecure", "-lgrpc++_unsecure", "-lprotoc", "-lnsync", "grpc_python_plugin"}
)
# Only the bundled JPEG library is assembled with nasm.
SYSTEM_LIB_ONLY_BUILDS = {"nasm": ("libjpeg_turbo", "jpeg")}

# Targets that the tree's macros use, and that its BUILD file for the system library has lacked.
# With real Bazel, the wheel of 2.15 does not analyse for want of this one.
SYSTEM_LIB_NEEDED_TARGETS = {"com_google_protobuf": "well_known_types_py_pb2_genproto"}
PROTO_MACROS = (
    "tensorflow/tsl/platform/default/build_config.bzl",
    "third_party/xla/third_party/tsl/tsl/platform/default/build_config.bzl",
    "third_party/xla/xla/tsl/platform/default/build_config.bzl",
)

"""The optional parts of TensorFlow, and the platforms other than CUDA."""

from __future__ import annotations

import re

from tfcfg.base.systems import System
from tfcfg.base.versions import Span
from tfcfg.knowledge import releases
from tfcfg.knowledge.releases import ALL, CLOUD_SWITCHES
from tfcfg.settings.declaration import Setting, Variable
from tfcfg.settings.kinds import (
    PATH,
    PROGRAM,
    SWITCH,
    TEXT,
    VERSION,
    BadValueError,
    list_of,
    read_upstream_switch,
    scalar,
    split_names,
)

ROCM = Setting("rocm.enabled", SWITCH, "Build for ROCm.", "TF_NEED_ROCM", releases=releases.ROCM)
ROCM_PATH = Setting(
    "rocm.path",
    PATH,
    "The installed ROCm.",
    Variable("ROCM_PATH", ambient=True),
    releases=releases.PASSES_ROCM_PATH,
    needs=ROCM,
)
HIP_PLATFORM = Setting(
    "rocm.hip_platform",
    TEXT,
    "The HIP platform, such as amd.",
    Variable("HIP_PLATFORM", ambient=True),
    releases=releases.PASSES_HIP_PLATFORM,
    needs=ROCM,
)
MLIR_KERNELS = Setting(
    "rocm.mlir_kernels",
    SWITCH,
    "Use the kernels that MLIR generates. The variable counts only if it is 1.",
    Variable("TF_ENABLE_MLIR_GENERATED_GPU_KERNELS", read=lambda text: text == "1"),
    releases=releases.ROCM_HAS_MLIR_SWITCH,
    needs=ROCM,
)

SYCL = Setting(
    "sycl.enabled",
    SWITCH,
    "Build for OpenCL through SYCL.",
    "TF_NEED_OPENCL_SYCL",
    releases=releases.SYCL,
    not_on={System.WINDOWS: ALL},
)
SYCL_CXX = Setting(
    "sycl.cxx_compiler",
    PROGRAM,
    "The C++ compiler for host code. Default: g++ on PATH.",
    "HOST_CXX_COMPILER",
    releases=releases.SYCL,
    needs=SYCL,
)
SYCL_CC = Setting(
    "sycl.c_compiler",
    PROGRAM,
    "The C compiler for host code. Default: gcc on PATH.",
    "HOST_C_COMPILER",
    releases=releases.SYCL,
    needs=SYCL,
)
COMPUTECPP = Setting(
    "sycl.computecpp",
    SWITCH,
    "Use ComputeCpp instead of triSYCL. Default: on.",
    "TF_NEED_COMPUTECPP",
    on_by_default=ALL,
    releases=releases.SYCL,
    needs=SYCL,
)
COMPUTECPP_PATH = Setting(
    "sycl.computecpp_path",
    PATH,
    "The installed ComputeCpp. Default: /usr/local/computecpp.",
    "COMPUTECPP_TOOLKIT_PATH",
    releases=releases.SYCL,
    needs=COMPUTECPP,
)
TRISYCL_PATH = Setting(
    "sycl.trisycl_include_path",
    PATH,
    "The headers of triSYCL. Default: /usr/local/triSYCL/include.",
    "TRISYCL_INCLUDE_DIR",
    releases=releases.SYCL,
    needs=SYCL,
)

MPI = Setting(
    "mpi.enabled",
    SWITCH,
    "Build with MPI.",
    "TF_NEED_MPI",
    releases=releases.MPI,
    not_on={System.WINDOWS: ALL},
)
MPI_PATH = Setting(
    "mpi.path",
    PATH,
    "The installed MPI. Default: the one whose mpirun or mpiexec is on PATH. "
    "An empty value leaves the links in third_party/mpi as they are.",
    Variable("MPI_HOME", ambient=True),
    releases=releases.MPI,
    needs=MPI,
)

_WINDOWS_ONLY = {System.LINUX: ALL, System.MACOS: ALL}

VC_VERSION = Setting(
    "windows.vc_version",
    VERSION,
    "The version of Visual C++. From 16.4 it can be told to compile huge functions faster.",
    Variable("TF_VC_VERSION", read=lambda text: VERSION.read(text, None)),
    releases=releases.WINDOWS_ASKS_VC_VERSION,
    not_on=_WINDOWS_ONLY,
)
OVERRIDE_STRONG_INLINE = Setting(
    "windows.override_eigen_strong_inline",
    SWITCH,
    "Trade some speed of convolutions for a much shorter build. Default: on.",
    "TF_OVERRIDE_EIGEN_STRONG_INLINE",
    on_by_default=ALL,
    releases=releases.WINDOWS_OVERRIDES_INLINE,
    not_on=_WINDOWS_ONLY,
)

ANDROID = Setting(
    "android.enabled",
    SWITCH,
    "Set up the NDK and SDK for Android builds.",
    "TF_SET_ANDROID_WORKSPACE",
    not_on={System.WINDOWS: releases.NO_ANDROID_ON_WINDOWS},
)
NDK_PATH = Setting(
    "android.ndk_path",
    PATH,
    "The NDK. Default: ndk-bundle in the SDK's default folder.",
    Variable("ANDROID_NDK_HOME", ambient=True),
    needs=ANDROID,
)
NDK_API_LEVEL = Setting(
    "android.ndk_api_level",
    TEXT,
    "The NDK's API level. Default: by release.",
    "ANDROID_NDK_API_LEVEL",
    releases=releases.NDK_HAS_API_LEVEL,
    needs=ANDROID,
)
SDK_PATH = Setting(
    "android.sdk_path",
    PATH,
    "The SDK. Default: Android/Sdk in the home folder.",
    Variable("ANDROID_SDK_HOME", ambient=True),
    needs=ANDROID,
)
SDK_API_LEVEL = Setting(
    "android.api_level",
    TEXT,
    "The SDK's API level. Default: the highest installed.",
    Variable("ANDROID_API_LEVEL", ambient=True),
    needs=ANDROID,
)
BUILD_TOOLS_VERSION = Setting(
    "android.build_tools_version",
    TEXT,
    "The version of the build tools. Default: the highest installed.",
    Variable("ANDROID_BUILD_TOOLS_VERSION", ambient=True),
    needs=ANDROID,
)

IOS = Setting(
    "ios",
    SWITCH,
    "Link TensorFlow Lite's Apple BUILD files into place.",
    "TF_CONFIGURE_IOS",
    releases=releases.IOS,
    not_on={System.LINUX: ALL, System.WINDOWS: ALL},
)


def _read_gfx_name(text: str) -> str:
    name = text.strip().lower()
    if not re.fullmatch(r"gfx[0-9][0-9a-z-]*(:[a-z]+[+-])*", name):
        raise BadValueError(
            f"{text!r} is not the name of an AMD GPU target",
            "Write each as gfx90a or gfx1100. `rocm_agent_enumerator` prints those of a machine.",
        )
    return name


ROCM_TARGETS = Setting(
    "rocm.targets",
    list_of(scalar("target", _read_gfx_name, type="string"), split_names, "list of names"),
    "The AMD GPUs to compile for, such as gfx90a. Default: those in the machine that builds.",
    releases=releases.ROCM,
    needs=ROCM,
)


def _read_integer_switch(text: str) -> bool:
    if re.fullmatch(r"\s*[-+]?[0-9]{1,9}\s*", text):
        return int(text) != 0
    return read_upstream_switch(text)


def _switch(
    name: str,
    what: str,
    span: Span = CLOUD_SWITCHES,
    not_on: tuple[System, ...] = (System.WINDOWS,),
    is_on: bool = False,
) -> Setting[bool]:
    return Setting(
        f"features.{name}",
        SWITCH,
        f"Build with {what} (on by default)." if is_on else f"Build with {what}.",
        f"TF_NEED_{name.upper()}",
        releases=span,
        not_on=dict.fromkeys(not_on, ALL),
        on_by_default=span if is_on else (),
    )


XLA = Setting(
    "xla",
    SWITCH,
    "Build the XLA compiler. Default: by release and system.",
    (
        Variable("TF_ENABLE_XLA", releases.XLA_IS_OPTIONAL),
        Variable("TF_ENABLE_XLA", releases.XLA_IS_BUILT_IN, read=_read_integer_switch),
    ),
    not_on={System.WINDOWS: CLOUD_SWITCHES},
)
JEMALLOC = _switch("jemalloc", "jemalloc", not_on=(System.WINDOWS, System.MACOS), is_on=True)
GCP = _switch("gcp", "Google Cloud's file system", is_on=True)
HDFS = _switch("hdfs", "Hadoop's file system", is_on=True)
AWS = _switch("aws", "Amazon's services", is_on=True)
KAFKA = _switch("kafka", "Apache Kafka", is_on=True)
IGNITE = _switch("ignite", "Apache Ignite", releases.IGNITE_SWITCH, not_on=(), is_on=True)
GDR = _switch("gdr", "GPUDirect RDMA")
VERBS = _switch("verbs", "InfiniBand verbs")
NGRAPH = _switch("ngraph", "nGraph", releases.NGRAPH_SWITCH, not_on=())

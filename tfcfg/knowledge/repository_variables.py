"""Environment variables that ./configure ignores, and that the tree's repository rules read.

Source: the .bzl files of 1.12, 2.10, 2.15, 2.19 and 2.22, and of the rules_ml_toolchain that 2.22
pins. A range starts right after the last of those trees that lacks the variable, since keeping one
too many is harmless. Variables that every shell has, such as TMPDIR, are not listed.
"""

from __future__ import annotations

from tfcfg.base.versions import Span
from tfcfg.knowledge.releases import ALL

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

"""The C++ toolchains that TensorFlow's trees select, and the processors that they build for.

The sources are `.bazelrc`, `WORKSPACE` and the repository rules of 2.15 and of 2.19 to 2.22.
"""

from __future__ import annotations

from collections.abc import Mapping

from tfcfg.base.systems import System

LOCAL = "@bazel_tools//tools/cpp:toolchain"
CUDA = "@local_config_cuda//crosstool:toolchain"
CUDA_COMPILER_OPTION = "@local_config_cuda//:cuda_compiler"
CUDA_SWITCH_OPTION = "@local_config_cuda//:enable_cuda"
NVCC_WITH_CLANG_CONFIGS = ("cuda_nvcc", "nvcc_clang")

HERMETIC_VARIABLE = "USE_HERMETIC_CC_TOOLCHAIN"
# The configs that build for another architecture, by the build machine's system and the target's.
CROSS_CONFIGS: Mapping[tuple[System, str], tuple[str, ...]] = {
    (System.LINUX, "aarch64"): ("elinux_aarch64", "cross_compile_linux_arm64"),
    (System.LINUX, "armv7l"): ("elinux_armhf",),
    (System.MACOS, "aarch64"): ("macos_arm64",),
}

# How the values of --cpu and --platforms name each architecture. The first match counts.
ARCHITECTURE_PATTERNS = {
    "x86_64": r"x86_64|x64|amd64|^k8$|^darwin$",
    "aarch64": r"aarch64|arm64",
    "armv7l": r"armhf|armeabi|armv7|^arm$",
    "ppc64le": r"ppc",
    "s390x": r"s390x",
    "i686": r"(?<![a-z0-9])(x86|i386|piii)$",
}

"""The C++ toolchains that TensorFlow's trees select, and the processors that they build for.

The sources are `.bazelrc`, `WORKSPACE` and the repository rules of 2.15 and of 2.19 to 2.22.
"""

from __future__ import annotations

from collections.abc import Mapping

from tfcfg.base.systems import System
from tfcfg.base.versions import Span, Version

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


# What the trees need of the machine that builds, and of the one that runs the result.

# The toolchains that describe TensorFlow's build containers, by a pattern for --crosstool_top, with
# the folder of the container that they compile against. From `remote_config/configs.bzl` and
# `cpus/aarch64/aarch64_compiler_configure.bzl` under tensorflow/tools/toolchains.
CONTAINER_FOLDERS = {
    r"@sigbuild-|@ubuntu.*-gcc9_manylinux": "/dt9",
    r"@ubuntu.*-gcc7_manylinux": "/dt7",
    r"@ml2014_": "/dt10",
}

# How the values of --cpu and --platforms name a system that only builds for itself.
SYSTEM_PATTERNS = {System.MACOS: r"darwin|(?<![a-z])ios", System.WINDOWS: r"windows"}

# How `@platforms//cpu` names each architecture.
PLATFORM_CPUS = {
    "x86_64": ("x86_64",),
    "aarch64": ("aarch64", "arm64"),
    "armv7l": ("arm", "armv7", "aarch32"),
    "ppc64le": ("ppc", "ppc64le"),
    "s390x": ("s390x",),
    "i686": ("x86_32", "i386"),
}

# Flags that only the compilers for some architectures know, from the manuals of GCC and Clang.
ARCHITECTURE_FLAGS: Mapping[str, tuple[str, ...]] = {
    r"-m(avx|s?sse|fma$|f16c|bmi|amx).*|-march=x86-64.*": ("x86_64", "i686"),
    r"-march=armv[89].*|-mcpu=(cortex|neoverse)-.*": ("aarch64", "armv7l"),
    r"-m(fpu|float-abi)=.*|-march=armv[67].*": ("armv7l",),
}

# The least that a result of the `elinux` toolchains needs, by the version of their GCC. From
# TensorFlow Lite's guide to building for Arm, and for GCC 11 from tensorflow#59631.
EMBEDDED_GLIBC: Mapping[Span, Version] = {
    Span("8", "8"): Version((2, 28)),
    Span("11"): Version((2, 33)),
}
# Each of these gave a new version to a function that TensorFlow cannot do without, so that code
# built against it does not load on any before it. `objdump -T` on glibc shows them.
GLIBC_BARRIERS = {
    Version((2, 27)): "expf",
    Version((2, 29)): "exp",
    Version((2, 33)): "stat",
    Version((2, 34)): "pthread_create",
}

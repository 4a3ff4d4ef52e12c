"""What the trees need of the machine that builds, and of the one that runs the result."""

from __future__ import annotations

from collections.abc import Mapping

from tfcfg.base.systems import System
from tfcfg.base.versions import Span, Version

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

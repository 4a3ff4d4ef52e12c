"""The C++ toolchains that TensorFlow's trees select, and the processors that they build for.

The sources are `.bazelrc`, `WORKSPACE` and the repository rules of 2.15 and of 2.19 to 2.22.
"""

from collections.abc import Mapping

from tfcfg.base import System, Version
from tfcfg.base.tables import tables_beside
from tfcfg.knowledge import span_in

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

# toolchains.yaml says what each of these is.
_TABLES = tables_beside(__file__)
ARCHITECTURE_PATTERNS: Mapping[str, str] = _TABLES["architecture_patterns"]
SYSTEM_PATTERNS = {System(name): text for name, text in _TABLES["system_patterns"].items()}
PLATFORM_CPUS: Mapping[str, list[str]] = _TABLES["platform_cpus"]
CONTAINER_FOLDERS: Mapping[str, str] = _TABLES["container_folders"]
ARCHITECTURE_FLAGS: Mapping[str, list[str]] = _TABLES["architecture_flags"]
EMBEDDED_GLIBC = {span_in(gcc): Version.parse(v) for gcc, v in _TABLES["embedded_glibc"].items()}
GLIBC_BARRIERS = {Version.parse(glibc): name for glibc, name in _TABLES["glibc_barriers"].items()}

"""The limits of each CUDA toolkit: its GPUs, its compilers, its libraries and its driver.

cuda_solver.py applies them.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from tfcfg.base.systems import System
from tfcfg.base.versions import Span, Version
from tfcfg.knowledge.compilers import Family
from tfcfg.knowledge.gpus import Capability
from tfcfg.knowledge.gpus import dotted as dotted
from tfcfg.knowledge.releases import ALL, look_up

# The toolkits that compile for each capability. This restates Spack's build_systems/cuda.py, except
# that 11.8 already has sm_90 and 13.0 adds sm_88. `ptxas --help` of 11.8, 12.2, 12.3, 12.5, 12.6,
# 12.8, 12.9 and 13.0 agrees.
TOOLKITS_FOR: Mapping[str, Span] = {
    "3.0": Span("5.0", "10.2"),
    "3.2": Span("5.0", "10.2"),
    "3.5": Span("5.0", "11.8"),
    "3.7": Span("6.5", "11.8"),
    "5.0": Span("6.0", "12.9"),
    "5.2": Span("6.5", "12.9"),
    "5.3": Span("6.5", "12.9"),
    "6.0": Span("8.0", "12.9"),
    "6.1": Span("8.0", "12.9"),
    "6.2": Span("8.0", "12.9"),
    "7.0": Span("9.0", "12.9"),
    "7.2": Span("9.0", "12.9"),
    "7.5": Span("10.0"),
    "8.0": Span("11.0"),
    "8.6": Span("11.1"),
    "8.7": Span("11.4"),
    "8.8": Span("13.0"),
    "8.9": Span("11.8"),
    "9.0": Span("11.8"),
    "9.0a": Span("12.0"),
    "10.0": Span("12.8"),
    "10.1": Span("12.8", "12.9"),
    "10.3": Span("12.9"),
    "11.0": Span("13.0"),
    "12.0": Span("12.8"),
    "12.1": Span("12.9"),
}
# According to configure.py.
OLDEST_FOR_TENSORFLOW = Capability(3, 0)
OLDEST_FOR_XLA = Capability(3, 5)

# A later toolkit than these may know GPUs that the table lacks.
TOOLKITS_SEEN = Span(last="13.0")
_FIRST_WITH_BOTH_SUFFIXES = Capability(10, 0)
_FIRST_TOOLKIT_WITH_FAMILIES = "12.9"

# The newest major version of GCC and of Clang that each nvcc accepts, from Spack's
# build_systems/cuda.py. The crt/host_config.h of six toolkits from 11.8 to 12.9 agrees.
NEWEST_HOST_COMPILERS = {
    Span(last="8.0"): {Family.GCC: 5, Family.CLANG: 3},
    Span(last="9.0"): {Family.GCC: 6, Family.CLANG: 3},
    Span(last="9.1"): {Family.GCC: 6, Family.CLANG: 4},
    Span(last="9.2"): {Family.GCC: 7, Family.CLANG: 5},
    Span(last="10.0"): {Family.GCC: 7, Family.CLANG: 6},
    Span(last="10.2"): {Family.GCC: 8, Family.CLANG: 8},
    Span(last="11.0"): {Family.GCC: 9, Family.CLANG: 9},
    Span(last="11.1"): {Family.GCC: 10, Family.CLANG: 10},
    Span(last="11.4.0"): {Family.GCC: 10, Family.CLANG: 11},
    Span(last="11.5"): {Family.GCC: 11, Family.CLANG: 12},
    Span(last="11.7"): {Family.GCC: 11, Family.CLANG: 13},
    Span(last="11.8"): {Family.GCC: 11, Family.CLANG: 14},
    Span(last="12.0"): {Family.GCC: 12, Family.CLANG: 14},
    Span(last="12.1"): {Family.GCC: 12, Family.CLANG: 15},
    Span(last="12.3"): {Family.GCC: 12, Family.CLANG: 16},
    Span(last="12.5"): {Family.GCC: 13, Family.CLANG: 17},
    Span(last="12.6"): {Family.GCC: 13, Family.CLANG: 18},
    Span(last="12.9"): {Family.GCC: 14, Family.CLANG: 19},
    Span(last="13.0"): {Family.GCC: 15, Family.CLANG: 20},
    Span(last="13.3"): {Family.GCC: 15, Family.CLANG: 21},
}

# The first Clang that compiles for each capability after 8.6. Clang 14 to 22 were each asked, and
# none of them takes the suffix f.
_FIRST_CLANG_FOR = {
    **dict.fromkeys(("8.7", "8.9", "9.0"), 16),
    "9.0a": 18,
    **dict.fromkeys(("10.0", "10.0a", "10.1", "10.1a", "12.0", "12.0a"), 20),
    **dict.fromkeys(("8.8", "10.3", "10.3a", "11.0", "11.0a", "12.1", "12.1a"), 22),
}
CLANGS_SEEN = Span(last="22")
_NEWEST_IN_EVERY_CLANG = Capability(8, 6)

# The Clangs that can compile CUDA code with each toolkit, from compiling a kernel with Clang 14 to
# 22 and CUDA 12.6 and 13.0. CUDA 12 dropped the textures that older Clangs' headers use, and
# CUDA 13's fatbinary refuses an option that they pass.
CLANGS_FOR_TOOLKIT: Mapping[Span, Span] = {
    Span(last="11"): ALL,
    Span(last="12"): Span("16"),
    ALL: Span("22"),
}

# The cuDNNs that NVIDIA builds for each major version of CUDA, from its packages nvidia-cudnn-cu11,
# -cu12 and -cu13.
CUDNNS_FOR_TOOLKIT: Mapping[Span, Span] = {
    Span(last="10"): ALL,
    Span(last="11"): Span(last="9.10"),
    Span(last="12"): Span("8.8"),
    ALL: Span("9.12"),
}
# The cuDNNs that have code for each range of capabilities. The support matrix of 8.9.1 starts at
# 5.0, and that of 9.11 at 7.5 (immich-app/immich#23110). 9.7.0 is the oldest that a public build
# for Blackwell is known to use.
CUDNNS_FOR_GPU: Mapping[Span, Span] = {
    Span(last="3"): Span(last="8.8"),
    Span(last="7.2"): Span(last="9.10"),
    Span(last="9"): ALL,
    ALL: Span("9.7"),
}

# The oldest driver for each toolkit, on Linux and on Windows. From NVIDIA's "Minor Version
# Compatibility", its release notes of CUDA 11.0, and the support matrix of cuDNN 9.0.
_OLDEST_DRIVERS: Mapping[Span, tuple[str, str]] = {
    Span(last="9.0"): ("384.81", "385.54"),
    Span(last="9.1"): ("390.46", "391.29"),
    Span(last="9.2"): ("396.26", "397.44"),
    Span(last="10.0"): ("410.48", "411.31"),
    Span(last="10.1"): ("418.39", "418.96"),
    Span(last="10.2"): ("440.33", "441.22"),
    Span(last="11"): ("450.80.02", "452.39"),
    Span(last="12"): ("525.60.13", "527.41"),
    ALL: ("580", "580"),
}
FIRST_BLACKWELL = Capability(10, 0)
# These GPUs came after CUDA 12, so they need a newer driver than it does. Blackwell came with the
# driver of CUDA 12.8, and the B300 and DGX Spark were first sold with that of CUDA 13.0.
_FIRST_DRIVER_FOR = {"10.0": "570", "10.1": "570", "12.0": "570", "10.3": "580", "12.1": "580"}

# Each toolkit's host_config.h refuses a newer one. Checked against its test of _MSC_VER or its
# message, as quoted in public bug reports, for 8.0, 9.0 to 9.2, 10.0, 10.1, 11.2 and 11.8.
# That 2022 came with 11.6, between the last two, is unconfirmed.
NEWEST_VISUAL_STUDIO = {
    Span(last="8.0"): "2015",
    Span(last="10.0"): "2017",
    Span(last="11.5"): "2019",
    ALL: "2022",
}
# CUDA 9 stops at _MSC_VER 1911 or 1913, and the last update of 2017, 15.9, has 1916.
NEWEST_UPDATE_OF_2017 = {"9.0": "15.4", "9.1": "15.4", "9.2": "15.6"}
# Library, header, and the CUDA versions in which it has a version of its own.
CUBLAS = ("cublas", "cublas_api.h", Span("10.1"))
MATH_LIBRARIES = (
    ("cusolver", "cusolver_common.h", Span("11.0")),
    ("curand", "curand.h", Span("11.0")),
    ("cufft", "cufft.h", Span("11.0")),
    ("cusparse", "cusparse.h", Span("11.0")),
)


@cache
def toolkits_for(capability: str) -> Span | None:
    """The CUDA versions that compile for it, in any spelling. None if none is known to."""
    parsed = Capability.parse(capability)
    if not (parsed and parsed.suffix and parsed >= _FIRST_WITH_BOTH_SUFFIXES):
        return TOOLKITS_FOR.get(str(parsed))
    toolkits = TOOLKITS_FOR.get(str(parsed.plain))
    if toolkits and parsed.suffix == "f":
        first = max(toolkits.first, _FIRST_TOOLKIT_WITH_FAMILIES, key=Version.parse)
        return toolkits._replace(first=first)
    return toolkits


@cache
def supports(cuda: Version, capability: str) -> bool:
    """False only if the toolkit is known not to compile for it."""
    if toolkits := toolkits_for(capability):
        return toolkits.covers(cuda)
    parsed = Capability.parse(capability)
    return parsed is None or (parsed >= FIRST_BLACKWELL and not TOOLKITS_SEEN.covers(cuda))


def clangs_for(capability: str) -> Span | None:
    """The Clangs that compile for it, in any spelling. None if none is known to."""
    parsed = Capability.parse(capability)
    if str(parsed) in TOOLKITS_FOR and parsed and parsed <= _NEWEST_IN_EVERY_CLANG:
        return ALL
    first = _FIRST_CLANG_FOR.get(str(parsed))
    return Span(str(first)) if first else None


def clang_supports(clang: Version, capability: str) -> bool:
    """False only if this Clang is known not to compile for it."""
    clangs = clangs_for(capability)
    return clangs.covers(clang) if clangs else not CLANGS_SEEN.covers(clang)


def newest_host_compiler(cuda: Version, family: Family) -> int | None:
    """The newest major version that this nvcc accepts. None if the table does not reach."""
    rows = (row for span, row in NEWEST_HOST_COMPILERS.items() if span.covers(cuda))
    return next(rows, {}).get(family)


def cudnns_for_gpu(capability: Capability) -> Span:
    return look_up(Version((capability.major, capability.minor)), CUDNNS_FOR_GPU)


def oldest_driver(cuda: Version, gpu: Capability, os: System) -> str:
    """The oldest NVIDIA driver that runs code of this toolkit on this GPU."""
    on_linux, on_windows = look_up(cuda, _OLDEST_DRIVERS)
    for_toolkit = on_windows if os == System.WINDOWS else on_linux
    return max(for_toolkit, _FIRST_DRIVER_FOR.get(str(gpu.plain), "0"), key=Version.parse)

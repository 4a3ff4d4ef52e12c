"""The limits of each CUDA toolkit: its GPUs, its compilers, its libraries and its driver.

The tables are in cuda.yaml, and cuda_solver.py applies them.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

from tfcfg.base import Span, System, Version
from tfcfg.base.tables import tables_beside
from tfcfg.knowledge import by_span, span_in
from tfcfg.knowledge.compilers import Family
from tfcfg.knowledge.gpus import Capability
from tfcfg.knowledge.releases import ALL, look_up

_TABLES = tables_beside(__file__)

TOOLKITS_FOR = {capability: span_in(text) for capability, text in _TABLES["toolkits_for"].items()}
TOOLKITS_SEEN = span_in(_TABLES["toolkits_seen"])
CLANGS_SEEN = span_in(_TABLES["clangs_seen"])
NEWEST_VISUAL_STUDIO: Mapping[Span, str] = by_span(_TABLES["newest_visual_studio"])
NEWEST_UPDATE_OF_2017: Mapping[str, str] = _TABLES["newest_update_of_2017"]

# According to configure.py.
OLDEST_FOR_TENSORFLOW = Capability(3, 0)
OLDEST_FOR_XLA = Capability(3, 5)

FIRST_BLACKWELL = Capability(10, 0)
_FIRST_WITH_BOTH_SUFFIXES = Capability(10, 0)
_FIRST_TOOLKIT_WITH_FAMILIES = "12.9"
_NEWEST_IN_EVERY_CLANG = Capability(8, 6)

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
    added = _TABLES["new_in_clang"].items()
    return next((Span(clang) for clang, names in added if str(parsed) in names), None)


def clang_supports(clang: Version, capability: str) -> bool:
    """False only if this Clang is known not to compile for it."""
    clangs = clangs_for(capability)
    return clangs.covers(clang) if clangs else not CLANGS_SEEN.covers(clang)


def newest_host_compiler(cuda: Version, family: Family) -> int | None:
    """The newest major version that this nvcc accepts. None if the table does not reach."""
    rows = (row for span, row in _table("newest_host_compilers").items() if span.covers(cuda))
    newest: Mapping[str, str] = next(rows, {})
    return int(newest[family]) if family in newest else None


def clangs_for_toolkit(cuda: Version) -> Span:
    return span_in(look_up(cuda, _table("clangs_for_toolkit")))


def cudnns_for_toolkit(cuda: Version) -> Span:
    return span_in(look_up(cuda, _table("cudnns_for_toolkit")))


def cudnns_for_gpu(gpu: Capability) -> Span:
    return span_in(look_up(Version((gpu.major, gpu.minor)), _table("cudnns_for_gpu")))


def oldest_driver(cuda: Version, gpu: Capability, os: System) -> str:
    """The oldest NVIDIA driver that runs code of this toolkit on this GPU."""
    drivers = look_up(cuda, _table("oldest_drivers"))
    for_gpu = _TABLES["first_driver_for"].get(str(gpu.plain), "0")
    return str(max(drivers.get(os, drivers["linux"]), for_gpu, key=Version.parse))


@cache
def _table(name: str) -> Mapping[Span, Any]:
    return by_span(_TABLES[name])

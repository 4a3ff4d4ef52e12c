"""What comes from the system: its libraries, and the general variables of its shell."""

from __future__ import annotations

import attrs

from tfcfg.base.versions import Span
from tfcfg.knowledge import releases
from tfcfg.settings.declaration import Setting, Variable
from tfcfg.settings.kinds import NAMES, PATH, TEXT

LIBS = Setting(
    "system_libs",
    NAMES,
    "Dependencies to take from the system, so that Bazel does not build them.",
    "TF_SYSTEM_LIBS",
    releases=releases.SYSTEM_LIBS,
)

_SEARCH_PATH = attrs.evolve(TEXT, name="search path", holds_paths=True)

PYTHONPATH = Setting(
    "environment.pythonpath",
    _SEARCH_PATH,
    "The PYTHONPATH to build with. It counts only if python.lib_path is one of its entries.",
    Variable("PYTHONPATH", ambient=True),
)
LD_LIBRARY_PATH = Setting(
    "environment.ld_library_path",
    _SEARCH_PATH,
    "The LD_LIBRARY_PATH of a CUDA or ROCm build.",
    Variable("LD_LIBRARY_PATH", counts_when_empty=True, ambient=True),
)
CXX = Setting(
    "environment.cxx",
    TEXT,
    "On ppc64le, the compiler whose linker decides the link options, unless compiler.path is set.",
    (Variable("CC", ambient=True), Variable("CXX", ambient=True)),
    releases=releases.POWER_DISPATCHES_MMA,
)


def _folder(name: str, variable: str, what: str, span: Span) -> Setting[str]:
    return Setting(
        f"system_paths.{name}",
        PATH,
        f"Where {what}.",
        Variable(variable, counts_when_empty=True, ambient=True),
        releases=span,
    )


PREFIX = _folder("prefix", "PREFIX", "the system's packages are installed", releases.PASSES_PREFIX)
LIBDIR = _folder("lib", "LIBDIR", "the system's libraries are", releases.PASSES_SYSTEM_FOLDERS)
INCLUDEDIR = _folder(
    "include", "INCLUDEDIR", "the system's headers are", releases.PASSES_SYSTEM_FOLDERS
)
PROTOBUF_INCLUDE = _folder(
    "protobuf_include",
    "PROTOBUF_INCLUDE_PATH",
    "protobuf's .proto files are",
    releases.PASSES_PROTOBUF_INCLUDE,
)

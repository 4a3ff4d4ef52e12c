"""How compilers and linkers differ, and what TensorFlow's dependencies need of them."""

import re
from collections.abc import Mapping
from posixpath import basename
from typing import NamedTuple

from tfcfg.base import Span, Word
from tfcfg.base.tables import tables_beside

VISUAL_STUDIOS = {"2015": 14, "2017": 15, "2019": 16, "2022": 17}
"""The major version of each year's edition."""


class Family(Word):
    GCC = "gcc"
    CLANG = "clang"
    MSVC = "msvc"
    NVCC = "nvcc"
    HIPCC = "hipcc"

    @property
    def label(self) -> str:
        """Its name in a sentence."""
        return {Family.GCC: "GCC", Family.CLANG: "Clang", Family.MSVC: "MSVC"}.get(self, str(self))


class Kernels(NamedTuple):
    """A row of `xnnpack_kernels` in compilers.yaml."""

    family: str
    flag: str
    arch: str
    since: str
    gcc: str
    clang: str


# The flag that silences Clang's warning about a type defined inside offsetof, by Clang's version.
# The last row that applies is the one that it needs. The warning came with LLVM's D133574.
CLANG_OFFSETOF_FLAGS: Mapping[Span, str] = {
    Span("16"): "-Wno-gnu-offsetof-extensions",
    Span("19"): "-Wno-c23-extensions",
}

# Versions of GNU ld that can link code for POWER10's matrix unit, according to `configure.py`.
LINKERS_WITH_MMA = Span("2.35")

_TABLES = tables_beside(__file__)
TAKES_NEXT_WORD = frozenset(_TABLES["takes_next_word"].split())
ARCHITECTURES_WITHOUT_SSE42 = frozenset(_TABLES["architectures_without_sse42"].split())
XNNPACK_KERNELS = tuple(Kernels(*row) for row in _TABLES["xnnpack_kernels"])
INSTRUCTIONS: str = _TABLES["instructions"]
LANGUAGE_STANDARD = re.compile(r"--?std=.*")

# Launchers that act as the compiler whose name they are linked to.
LAUNCHERS = ("ccache", "sccache", "distcc", "icecc")


def is_machine_flag(flag: str) -> bool:
    """Whether this flag is about the processor, so that it suits one machine and not another."""
    if flag.startswith(("-mmacos", "-mios", "-mllvm")):
        return False
    return flag.startswith(("-m", "-arch:", "/arch:"))


def is_chosen_at_run_time(source: str) -> bool:
    """Whether a file, by the path that Bazel gives the compiler, runs only on CPUs that suit it."""
    known = _TABLES["chosen_at_run_time"]
    if re.fullmatch("|".join(known["files"]), basename(source).rpartition(".")[0].lower()):
        return True
    repository = re.search(r"(?:^|/)external/([^/]+)/", source.lower())
    # Bzlmod joins the names of the module, the extension and the repository with `~` or `+`.
    parts = re.split(r"[~+]", repository[1]) if repository else []
    return any(re.fullmatch("|".join(known["repositories"]), part) for part in parts)


def visual_studio_year(path: str) -> str | None:
    """The release that a path inside Visual Studio names, such as `2019`."""
    years = re.findall(r"(?<=[\\/ ])20\d\d(?![^\\/])", path.replace("Studio 14.0", "Studio 2015"))
    return next((year for year in reversed(years) if year in VISUAL_STUDIOS), None)

"""How compilers and linkers differ, and what TensorFlow's dependencies need of them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from posixpath import basename

from tfcfg.base.systems import Word
from tfcfg.base.versions import Span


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


# The flag that silences Clang's warning about a type defined inside offsetof, by Clang's version.
# The last row that applies is the one that it needs. The warning came with LLVM's D133574.
CLANG_OFFSETOF_FLAGS: Mapping[Span, str] = {
    Span("16"): "-Wno-gnu-offsetof-extensions",
    Span("19"): "-Wno-c23-extensions",
}

# Versions of GNU ld that can link code for POWER10's matrix unit, according to `configure.py`.
LINKERS_WITH_MMA = Span("2.35")

# The options of GCC and Clang whose argument may be the next word, from their manuals.
TAKES_NEXT_WORD = frozenset(
    """
    -A -B -D -F -I -L -MF -MQ -MT -T -U -Xassembler -Xclang -Xcuda-fatbinary -Xcuda-ptxas -Xlinker
    -Xpreprocessor -arch -e -framework -idirafter -iframework -imacros -include -iprefix -iquote
    -isysroot -isystem -iwithprefix -l -mllvm -rpath -target -u -undefined -weak_framework -x -z
    --param --sysroot
    """.split()  # noqa: SIM905
)
LANGUAGE_STANDARD = re.compile(r"--?std=.*")

# Launchers that act as the compiler whose name they are linked to.
LAUNCHERS = ("ccache", "sccache", "distcc", "icecc")

# The x86-64 values of -march that lack SSE4.2, from the manuals of GCC 12 and Clang 14.
ARCHITECTURES_WITHOUT_SSE42 = frozenset(
    """
    x86-64 nocona core2 penryn bonnell atom k8 opteron athlon64 athlon-fx k8-sse3 opteron-sse3
    athlon64-sse3 amdfam10 barcelona btver1 eden-x2 nano nano-1000 nano-2000 nano-3000 nano-x2
    nano-x4
    """.split()  # noqa: SIM905
)


def is_machine_flag(flag: str) -> bool:
    """Whether this flag is about the processor, so that it suits one machine and not another."""
    if flag.startswith(("-mmacos", "-mios", "-mllvm")):
        return False
    return flag.startswith(("-m", "-arch:", "/arch:"))


# Code that is compiled for a newer processor on purpose, and called only where it can run.
#
# Each entry is a project that asks the processor for its features before it picks a routine.
# crc32c.cc and randen_hwaes.cc were seen in the actions of the 2.15 wheel. The repositories are
# named as in `tensorflow/workspace2.bzl`.

_REPOSITORIES = re.compile(
    r"xnnpack|kleidiai|ruy|mkl_dnn\w*|onednn\w*|compute_library|highwayhash|highway|libjpeg_turbo"
    r"|libwebp|boringssl|com_github_google_crc32c"
)
_FILES = re.compile(r"crc32c\w*|randen_hwaes|crc_x86_arm_combined|crc_memcpy_x86\w*")
# By custom, such a file carries the name of its instruction set: `gemm_avx2.cc`.
_NAMED_FOR_INSTRUCTIONS = re.compile(
    r"[_.-](?:s?sse[0-9]+|avx\w*|fma3?|f16c|amx\w*|neon\w*|sve\w*|i8mm|dotprod|vsx)(?![a-z])"
)


def is_chosen_at_run_time(source: str) -> bool:
    """Whether the source file at this path, as Bazel gives it to the compiler, is such code."""
    stem = basename(source).rpartition(".")[0].lower()
    if _FILES.fullmatch(stem) or _NAMED_FOR_INSTRUCTIONS.search(stem):
        return True
    repository = re.search(r"(?:^|/)external/([^/]+)/", source.lower())
    # Bzlmod joins the names of the module, the extension and the repository with `~` or `+`.
    parts = re.split(r"[~+]", repository[1]) if repository else []
    return any(map(_REPOSITORIES.fullmatch, parts))

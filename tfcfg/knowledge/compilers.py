"""How compilers and linkers differ, and what TensorFlow's dependencies need of them."""

from __future__ import annotations

import re
from collections.abc import Mapping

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

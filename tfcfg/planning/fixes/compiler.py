"""Traps in upstream's choice of compiler."""

from __future__ import annotations

from tfcfg.base.findings import errors_in
from tfcfg.knowledge import releases
from tfcfg.knowledge.compilers import CLANG_OFFSETOF_FLAGS, Family
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect
from tfcfg.planning.fixes.model import Fix, Repair
from tfcfg.planning.resolution.compilers import compilers_of
from tfcfg.planning.resolution.toolchains import Toolchain, toolchain_of
from tfcfg.planning.rules.compiler import missing_compilers
from tfcfg.settings.keys import general


def _no_local_compiler(context: Context, effect: Effect) -> Repair | None:
    if not errors_in(effect.draft.findings) or toolchain_of(context, effect) != Toolchain.HERMETIC:
        return None
    missing = [error for error in missing_compilers(context) if error in effect.draft.findings]
    trap = "./configure insists on an installed compiler, though this build downloads its own"
    return Repair(trap=trap, replaces=missing) if missing else None


def _offsetof_warning(context: Context, effect: Effect) -> Repair | None:
    tree, clang = context.checkout.sources, compilers_of(context, effect).target
    version = clang.version if clang.family == Family.CLANG and clang.path else None
    if not (version and tree.is_tensorflow and context.has(releases.BUNDLES_UPB)):
        return None
    present = {option.text for option in effect.options}
    options = [f"--copt={o}" for span, o in CLANG_OFFSETOF_FLAGS.items() if span.covers(version)]
    if not options or options[-1] in present:
        return None
    why = context.because("Silences a warning that stops the bundled upb library.", general.FIXES)
    return Repair([why.flag(option) for option in options if option not in present])


NO_LOCAL_COMPILER = Fix(
    "no-local-compiler",
    "A hermetic build needs no compiler on this machine.",
    reason="`./configure` refuses to go on without a Clang, or with nvcc without a GCC, even in a "
    "tree that downloads its own compiler and never runs that one. With the fix, the lines that "
    "would name it are left out.",
    source="`configure.py` and `USE_HERMETIC_CC_TOOLCHAIN` in the `.bazelrc` of 2.21 and 2.22.",
    confirmed="On options only.",
    repair=_no_local_compiler,
)
OFFSETOF_WARNING = Fix(
    "offsetof-warning",
    "Clang's `offsetof` warning is silenced on every Clang that has it.",
    reason="Clang 16 began to warn about a type defined inside `offsetof`, which the bundled upb "
    "does under `-Werror`. `./configure` silences it only from 2.14, and only for Clang 16 or, "
    "from 2.16, 17. The fix does so for 16 and every later one, also under the name that Clang 19 "
    "gave it.",
    source="`configure.py` and `build:release_linux_base` in the `.bazelrc` of 2.15 and 2.21; "
    "LLVM's review D133574, which they cite.",
    confirmed="With it Clang 18 and 21 accept such an `offsetof` under `-pedantic -Werror`.",
    repair=_offsetof_warning,
)

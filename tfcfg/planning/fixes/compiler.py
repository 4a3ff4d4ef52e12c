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


NO_LOCAL_COMPILER = Fix("no-local-compiler", _no_local_compiler)
OFFSETOF_WARNING = Fix("offsetof-warning", _offsetof_warning)

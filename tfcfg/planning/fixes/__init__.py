"""The fixes: named repairs of the traps in upstream's own output."""

from __future__ import annotations

from collections.abc import Iterator

from tfcfg.base.findings import Code, Finding, Severity, did_you_mean
from tfcfg.knowledge import catalogue
from tfcfg.planning.context import EVERY_FIX, Context
from tfcfg.planning.fixes import choices, cuda, toolchain
from tfcfg.planning.fixes.choices import HERMETIC_PYTHON, MACOS_WHEEL_TAG, REPO_ENV
from tfcfg.planning.fixes.flags import NO_SSE42, OPT_FLAG_PLACES, PATHS_FOR_TOOLS, USE_PREFIX
from tfcfg.planning.fixes.model import Fix, Repair
from tfcfg.planning.fixes.toolchain import NO_LOCAL_COMPILER, OFFSETOF_WARNING
from tfcfg.settings.keys import general

__all__ = ["FIXES", "Fix", "Repair", "entries_by_fix", "unknown_fixes"]

UNKNOWN_FIX = Code("unknown-fix", Severity.ERROR, "A name under `fixes` is not that of a fix.")

OF_CHOICES = (
    cuda.NEWEST_PTX,
    cuda.KEEP_CAPABILITIES,
    cuda.INSTALLED_CUDA_VERSION,
    cuda.SUPPORTED_CAPABILITIES,
    cuda.NO_TENSORRT,
    HERMETIC_PYTHON,
    choices.KEEP_CHOICES,
    toolchain.CLANG_LOCAL,
    toolchain.CHOSEN_COMPILER,
    toolchain.CUDA_TOOLCHAIN,
    NO_LOCAL_COMPILER,
)
"""These settle which compiler, CUDA and Python the build has."""
OF_FLAGS = (
    OFFSETOF_WARNING,
    OPT_FLAG_PLACES,
    NO_SSE42,
    USE_PREFIX,
    PATHS_FOR_TOOLS,
    MACOS_WHEEL_TAG,
    REPO_ENV,
)
"""These come after the flags for the CPU target, which depend on that compiler."""
FIXES = (*OF_CHOICES, *OF_FLAGS)


def entries_by_fix() -> dict[str, catalogue.Problem]:
    """Every fix: those above, and each entry of the catalogue whose cure only adds options."""
    entries = catalogue.problems()
    return {
        entry.repair or entry.name: entry
        for entry in entries
        if entry.repair or (entry.when and entry.options)
    }


def unknown_fixes(context: Context) -> Iterator[Finding]:
    usual = (EVERY_FIX, *(fix.name for fix in FIXES))
    for name in context.get(general.FIXES) or ():
        if name not in usual and name not in (known := entries_by_fix()):
            yield UNKNOWN_FIX.finding(
                f"there is no fix {name!r}",
                fix=f"{did_you_mean(name, known)}docs/fixes.md lists them.",
                place=context.place(general.FIXES),
            )

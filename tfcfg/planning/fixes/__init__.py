"""The fixes: named repairs of the traps in upstream's own output."""

from collections.abc import Iterator

from tfcfg.base import Code, Finding, did_you_mean
from tfcfg.knowledge import catalogue
from tfcfg.planning.context import EVERY_FIX, Context
from tfcfg.planning.fixes import choices, cuda, environment, flags, toolchain, tools
from tfcfg.planning.fixes.model import Fix
from tfcfg.settings import keys

OF_CHOICES = (
    Fix("newest-ptx", cuda.newest_ptx),
    Fix("keep-capabilities", cuda.keep_capabilities),
    Fix("installed-cuda-version", cuda.installed_cuda_version),
    Fix("supported-capabilities", cuda.supported_capabilities),
    Fix("no-tensorrt", cuda.no_tensorrt),
    Fix("hermetic-python", choices.hermetic_python),
    Fix("keep-choices", choices.keep_choices),
    Fix("clang-local", toolchain.clang_local),
    Fix("chosen-compiler", toolchain.chosen_compiler),
    Fix("cuda-toolchain", toolchain.cuda_toolchain),
    Fix("no-local-compiler", toolchain.no_local_compiler),
)
"""These settle which compiler, CUDA and Python the build has."""
OF_FLAGS = (
    Fix("offsetof-warning", toolchain.offsetof_warning),
    flags.OPT_FLAG_PLACES,
    Fix("no-sse42", flags.no_sse42),
    Fix("fixed-path", environment.fixed_path),
    Fix("use-prefix", flags.use_prefix),
    Fix("paths-for-tools", flags.paths_for_tools),
    Fix("share-tools", tools.share_tools),
    Fix("pic-once", tools.pic_once),
    Fix("quick-tools", tools.quick_tools),
    Fix("macos-wheel-tag", choices.macos_wheel_tag),
    Fix("reuse-objects", environment.reuse_objects),
    Fix("repo-env", choices.repo_env),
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
    for name in context.get(keys.FIXES) or ():
        if name not in usual and name not in (known := entries_by_fix()):
            yield Code("unknown-fix").finding(
                f"there is no fix {name!r}",
                fix=f"{did_you_mean(name, known)}docs/codes.md lists them.",
                place=context.place(keys.FIXES),
            )

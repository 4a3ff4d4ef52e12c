"""Traps in which compiler runs, and in what it accepts."""

import posixpath
from collections.abc import Iterator

from tfcfg.base import System, errors_in
from tfcfg.bazel.entries import DEFAULT, Flag
from tfcfg.knowledge import releases
from tfcfg.knowledge import toolchains as known
from tfcfg.knowledge.compilers import CLANG_OFFSETOF_FLAGS, Family
from tfcfg.planning.context import Context, Reason
from tfcfg.planning.effect import Effect, assigned_value, is_set_to_one
from tfcfg.planning.fixes.model import Repair
from tfcfg.planning.resolution.toolchains import (
    RequestedCompiler,
    Toolchain,
    compilers_of,
    crosstool_option,
    is_cross_build,
    lookup_of,
    requested_compiler,
    resolves_toolchains,
    rocm_families,
    stands_in_the_way,
    toolchain_of,
)
from tfcfg.planning.rules.compiler import missing_compilers
from tfcfg.settings import keys

_Request = RequestedCompiler | None
_Options = Iterator[tuple[str, str]]  # Each with its reason.


def clang_local(context: Context, effect: Effect) -> Repair | None:
    is_hermetic = toolchain_of(context, effect) == Toolchain.HERMETIC
    return _use_requested(context, effect) if is_hermetic else None


def chosen_compiler(context: Context, effect: Effect) -> Repair | None:
    is_hermetic = toolchain_of(context, effect) == Toolchain.HERMETIC
    return None if is_hermetic else _use_requested(context, effect)


def _use_requested(context: Context, effect: Effect) -> Repair | None:
    effect = effect.in_any_shell()
    request = requested_compiler(context, effect)
    if request is None:
        return None
    other = stands_in_the_way(context, effect, request)
    is_required = request.setting == keys.COMPILER_PATH.key
    if not (other or is_required) or not (flags := _steering(context, effect, request)):
        return None
    if is_required:
        return Repair(required=flags)
    trap = f"{request} will not be used: the build compiles with {other}"
    return Repair(flags, trap, request.source)


def cuda_toolchain(context: Context, effect: Effect) -> Repair | None:
    effect = effect.in_any_shell()
    if not _builds_cuda(context, effect) or toolchain_of(context, effect) == Toolchain.HERMETIC:
        return None
    if not (flags := _steering(context, effect, None)):
        return None
    if toolchain_of(context, effect) == Toolchain.CUDA:
        trap = "the CUDA code gets nvcc's options, but the toolchain hands it to Clang, and fails"
    else:
        trap = "the CUDA code goes to Bazel's plain C++ toolchain, which cannot compile it"
    return Repair(flags, trap)


def _steering(context: Context, effect: Effect, request: _Request) -> list[Flag]:
    """What leads the build to a fitting compiler. Each step sees the effect of those before it."""
    origin = (request.setting, request.source) if request else (keys.FIXES.key, DEFAULT)
    flags: list[Flag] = []
    for step in (_leave_hermetic, _select_crosstool, _select_family, _name_compiler, _use_nvcc):
        added = [Reason(why, *origin).flag(text) for text, why in step(context, effect, request)]
        flags += added
        effect = effect.with_flags(*added)
    return flags


def _leave_hermetic(context: Context, effect: Effect, _request: _Request) -> _Options:
    """That config also turns off toolchain resolution, under which --crosstool_top is ignored."""
    is_hermetic = toolchain_of(context, effect) == Toolchain.HERMETIC
    hides_cuda = _builds_cuda(context, effect) and resolves_toolchains(effect)
    if (is_hermetic or hides_cuda) and "clang_local" in effect.defined_configs:
        yield "--config=clang_local", "Uses this machine's compiler, not a downloaded one."


def _select_crosstool(context: Context, effect: Effect, request: _Request) -> _Options:
    toolchain, option = toolchain_of(context, effect), crosstool_option(effect)
    if resolves_toolchains(effect) or is_cross_build(context, effect):
        return
    # Such as the toolchain of TensorFlow's own build containers, in release_cpu_linux.
    is_foreign = toolchain == Toolchain.OTHER and option and not effect.flag_of(option)
    displaced = bool(request and is_foreign and option and "release" in "".join(option.configs))
    if _builds_cuda(context, effect) and (toolchain == Toolchain.LOCAL or displaced):
        yield f"--crosstool_top={known.CUDA}", "The toolchain that can compile CUDA code."
    elif displaced:
        yield f"--crosstool_top={known.LOCAL}", "The toolchain for an installed compiler."


def _select_family(context: Context, effect: Effect, request: _Request) -> _Options:
    if request is None or request.family != Family.CLANG:
        return
    if context.host.os == System.WINDOWS:
        if "win_clang" in effect.defined_configs and effect.value("compiler") != "clang-cl":
            yield "--config=win_clang", "Compiles with clang-cl, and not with MSVC."
    elif toolchain_of(context, effect) == Toolchain.ROCM:
        is_on = is_set_to_one(context, effect, "TF_ROCM_CLANG")
        if not is_on and len(context.once(rocm_families)) > 1:
            yield "--repo_env=TF_ROCM_CLANG=1", "Makes ROCm's toolchain use Clang."


def _name_compiler(context: Context, effect: Effect, request: _Request) -> _Options:
    if not (request and request.path):
        return
    reason = "This toolchain takes its compiler from this variable."
    if context.host.os == System.WINDOWS:
        if effect.value("compiler") == "clang-cl":
            folder = posixpath.dirname(posixpath.dirname(request.path))
            yield f"--repo_env=BAZEL_LLVM={folder}", reason
        return
    if not stands_in_the_way(context, effect, request):
        return
    toolchain = toolchain_of(context, effect, for_tools=is_cross_build(context, effect))
    if toolchain not in (Toolchain.LOCAL, Toolchain.CUDA, Toolchain.ROCM):
        return
    lookup = lookup_of(context, effect, toolchain)
    if "CC" in lookup.variables or lookup.default == request.family:
        # A variable that an rc file or the user's script sets hides those after it.
        exported = {assignment.name for assignment in context.settings.assignments}
        in_use = [n for n in lookup.variables if n in exported or effect.repository_option(n)]
        name = (in_use or lookup.variables[-1:])[0]
        yield f"{context.repo_env}={name}={request.path}", reason


def _use_nvcc(context: Context, effect: Effect, request: _Request) -> _Options:
    """From 2.18 the toolchain never reads GCC_HOST_COMPILER_PATH, and runs nvcc only if told to."""
    is_hermetic_cuda = context.has(releases.HERMETIC_CUDA) and _builds_cuda(context, effect)
    if not is_hermetic_cuda or toolchain_of(context, effect) != Toolchain.CUDA:
        return
    wants_clang = effect.value(known.CUDA_COMPILER_OPTION) == Family.CLANG
    if wants_clang or is_set_to_one(context, effect, "CUDA_NVCC", "TF_NVCC_CLANG"):
        return
    yield "--repo_env=CUDA_NVCC=1", "Makes the toolchain compile CUDA code with nvcc."
    gcc = assigned_value(effect.repository_option("GCC_HOST_COMPILER_PATH"))
    if gcc and not (request and request.path) and not effect.repository_option("CC"):
        yield f"--repo_env=CC={gcc}", "nvcc hands the host code to this GCC."


def _builds_cuda(context: Context, effect: Effect) -> bool:
    """Whether TensorFlow's own CUDA code is compiled, by a toolchain that an rc file selects."""
    return context.host.os == System.LINUX and bool(effect.switch(known.CUDA_SWITCH_OPTION))


def no_local_compiler(context: Context, effect: Effect) -> Repair | None:
    if not errors_in(effect.draft.findings) or toolchain_of(context, effect) != Toolchain.HERMETIC:
        return None
    missing = [error for error in missing_compilers(context) if error in effect.draft.findings]
    trap = "./configure insists on an installed compiler, though this build downloads its own"
    return Repair(trap=trap, replaces=missing) if missing else None


def offsetof_warning(context: Context, effect: Effect) -> Repair | None:
    tree, clang = context.checkout.sources, compilers_of(context, effect).target
    version = clang.version if clang.family == Family.CLANG and clang.path else None
    if not (version and tree.is_tensorflow and context.has(releases.BUNDLES_UPB)):
        return None
    present = {option.text for option in effect.options}
    options = [f"--copt={o}" for span, o in CLANG_OFFSETOF_FLAGS.items() if span.covers(version)]
    if not options or options[-1] in present:
        return None
    why = context.because("Silences a warning that stops the bundled upb library.", keys.FIXES)
    return Repair([why.flag(option) for option in options if option not in present])

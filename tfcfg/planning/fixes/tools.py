"""The programs that a build makes for its own use: what they get, and how little they may cost."""

import re
from collections.abc import Sequence

import attrs

from tfcfg.base import Span, System
from tfcfg.bazel.entries import Flag
from tfcfg.knowledge import bazel, products
from tfcfg.knowledge.bazel import TOOLS_APART
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect
from tfcfg.planning.fixes.model import Repair
from tfcfg.planning.resolution.toolchains import compilers_of, is_choice
from tfcfg.planning.target import tools_can_share
from tfcfg.settings import keys

_SHARE = f"--{TOOLS_APART}=false"
# With these, the target's code is for another machine, does not run as a plain program, or would
# give a generator wrong numbers, such as for an infinite default value.
_UNFIT_FOR_TOOLS = re.compile(
    r"--(cpu|platforms|host_cpu|host_platform|host_crosstool_top|host_compiler|fdo_instrument)=|"
    r"--collect_code_coverage|--features=\w+san$|--per_file_copt=.*[@,]-m|"
    r"--\w+opt=(-fsanitize=|-fprofile-(instr-)?generate|--coverage|-pg$|-m32|--?target\b)|"
    r"--c\w*opt=(-Ofast|-ffast-math|-ffinite-math-only)"
)
_ONLY_FOR_TOOLS = ("host_copt", "host_cxxopt", "host_conlyopt", "host_linkopt")
# TableGen runs for minutes, and with GCC the NEON emulation of Lite does not compile at -O0.
_NEED_OPTIMISATION = ("llvm", "tensorflow/lite")


def bazel_has(trait: Span, context: Context, effect: Effect) -> bool:
    """A workspace that does not build TensorFlow, and names no version, has a recent one."""
    is_bound = effect.pinned_bazel or context.checkout.sources.is_tensorflow
    return trait.covers(context.expected_bazel if is_bound else bazel.NEWEST)


def gets_everything(context: Context, effect: Effect) -> bool:
    """Whether every tool is in the target's configuration, and so needs no option of its own."""
    has_own_options = bazel_has(bazel.HAS_HOST_ACTION_ENV, context, effect)
    return not has_own_options and effect.switch(TOOLS_APART) is False


def for_tools(context: Context, effect: Effect, flags: Sequence[Flag]) -> list[Flag]:
    """What makes these variables and link options reach the build's own tools too."""
    given = (flag for flag in flags if flag.option.startswith(("--action_env=", "--linkopt=")))
    flags = list(map(_copy_for_tools, given))
    variables = [flag for flag in flags if flag.option.startswith("--host_action_env=")]
    if not variables or bazel_has(bazel.HAS_HOST_ACTION_ENV, context, effect):
        return flags
    if effect.last(TOOLS_APART) or not _may_share(context, effect):
        return [flag for flag in flags if flag not in variables]
    reason = "This Bazel gives variables to the build's own tools only if they are not built apart."
    return [attrs.evolve(variables[0], option=_SHARE, config="opt", reason=reason)]


def _copy_for_tools(flag: Flag) -> Flag:
    """Each variable has its own comment, by which `build` tells it from a line added by hand."""
    kind, name, *_ = flag.option[2:].split("=")
    what = "the link options" if kind == "linkopt" else name
    reason = f"Gives {what} to the programs that the build makes for its own use."
    return attrs.evolve(flag, option=f"--host_{flag.option[2:]}", reason=reason)


def share_tools(context: Context, effect: Effect) -> Repair | None:
    """Under --config=opt only, since a cross build that is run by hand goes without that."""
    if effect.last(TOOLS_APART) or not bazel_has(bazel.CAN_SHARE_TOOLS, context, effect):
        return None
    why = context.because("The build's own tools use the target's objects, which can run here.")
    flag = why.flag(_SHARE, config="opt")
    return Repair([flag]) if _may_share(context, effect) else None


def _may_share(context: Context, effect: Effect) -> bool:
    texts = {option.text for option in effect.options}
    for flag in filter(None, map(effect.flag_of, effect.named(*_ONLY_FOR_TOOLS))):
        # An option that the user gives only to the tools would be lost.
        if is_choice(flag) and flag.option.replace("host_", "", 1) not in texts:
            return False
    return not any(map(_UNFIT_FOR_TOOLS.match, texts)) and tools_can_share(context, effect)


def pic_once(context: Context, effect: Effect) -> Repair | None:
    """Tools that share the target's configuration still get objects of their own, without PIC."""
    can_share = bazel_has(bazel.CAN_SHARE_TOOLS, context, effect)
    is_shared = can_share and effect.switch(TOOLS_APART) is False
    if not (is_shared and context.checkout.is_tensorflow and context.host.os == System.LINUX):
        return None
    why = context.because("Compiles each file once, with PIC. It changes only executables.")
    flag = why.flag("--force_pic", config=products.ONLY_LIBRARIES)
    return None if effect.last("force_pic") else Repair([flag])


def quick_tools(context: Context, effect: Effect) -> Repair | None:
    """Most tools run for a second, and take far longer than that to optimise."""
    if not context.checkout.sources.is_tensorflow or context.host.os == System.WINDOWS:
        return None
    levels = [option for option in effect.named("host_copt") if option.value.startswith("-O")]
    # ./configure gives the tools every flag of the target.
    copied = [f for o in levels if (f := effect.flag_of(o)) and f.setting == keys.CPU_OPT_FLAGS.key]
    is_chosen = len(copied) < len(levels) or effect.named("host_compilation_mode")
    if is_chosen or gets_everything(context, effect):
        return None
    why = context.because("Compiles each file of the build's own tools once, and quickly.")
    # In the mode `opt`, what goes into both a library and a program is compiled twice.
    options = ["--host_compilation_mode=fastbuild", "--host_copt=-DNDEBUG", "--host_copt=-O1"]
    flags = list(map(why.flag, options))
    # In a GPU build, one of the tools is a compiler that runs for thousands of kernels.
    has_gpu = compilers_of(context, effect).gpu is not None
    if bazel_has(bazel.HAS_HOST_PER_FILE_COPT, context, effect) and not has_gpu:
        why = context.because("Most of those tools need no optimisation at all.")
        flags.append(why.flag(f"--host_per_file_copt=.*,-{',-'.join(_NEED_OPTIMISATION)}@-O0"))
    return Repair(flags, replaces=copied)

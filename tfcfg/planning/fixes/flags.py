"""Traps in compiler flags and search paths."""

import re
from collections.abc import Iterator
from itertools import pairwise

import attrs

from tfcfg.base import System, listed
from tfcfg.bazel.entries import Flag
from tfcfg.cpu.compilers import demands
from tfcfg.knowledge.compilers import ARCHITECTURES_WITHOUT_SSE42
from tfcfg.planning.context import Context, Reason
from tfcfg.planning.effect import Effect
from tfcfg.planning.fixes.environment import SYSTEM_LIBS_PROGRAMS
from tfcfg.planning.fixes.model import Fix, Repair
from tfcfg.planning.fixes.tools import for_tools, gets_everything
from tfcfg.planning.resolution.toolchains import is_choice, is_cross_build
from tfcfg.planning.target import SSE42_REASON, adds_sse42, without_sse42
from tfcfg.settings import keys
from tfcfg.settings.declaration import Setting

# The option that each kind of flag belongs in.
_PLACES = {
    "linkopt": re.compile(r"-Wl,.*|-fuse-ld=.*|-l[\w+-]+|-L.+|-static-lib.*|-rdynamic"),
    "cxxopt": re.compile(r"(--?std=|[-/]std:)(c|gnu)\+\+\w+"),
    "conlyopt": re.compile(r"--?std=(c|gnu)[0-9]\w"),
}

_USUAL_FOLDERS = ("/usr/include", "/usr/lib", "/usr/lib64", "/lib", "/lib64")
_FOLDERS = (keys.SYSTEM_PATHS_PREFIX, keys.SYSTEM_PATHS_INCLUDE, keys.SYSTEM_PATHS_LIB)


def _opt_flag_places(context: Context, effect: Effect) -> Repair | None:
    moved: dict[Flag, Flag] = {}
    words = context.peek(keys.CPU_OPT_FLAGS) or ()
    # After -Xlinker and the like, a word is that option's argument.
    arguments = {word for previous, word in pairwise(words) if previous.startswith("-X")}
    for flag in effect.flags_for(keys.CPU_OPT_FLAGS):
        name, _, word = flag.option.partition("=")
        places = [place for place, pattern in _PLACES.items() if pattern.fullmatch(word)]
        if places and word not in arguments:
            option = f"{name.removesuffix('copt')}{places[0]}={word}"
            reason = "Flags of --config=opt that are for the linker, or for one language."
            moved[flag] = attrs.evolve(flag, option=option, reason=reason)
    if not moved:
        return None
    misplaced = dict.fromkeys(flag.option.partition("=")[2] for flag in moved)
    trap = (
        f"{listed(misplaced)} will have no effect as --copt: the linker never sees such a flag, "
        "and a language's standard loses to the tree's own and reaches files of the other language"
    )
    return Repair([*moved.values()], trap, context.place(keys.CPU_OPT_FLAGS), replaces=[*moved])


def no_sse42(context: Context, effect: Effect) -> Repair | None:
    flags = [option.value for option in effect.named("copt")]
    march = [flag.removeprefix("-march=") for flag in flags if flag.startswith("-march=")][-1:]
    is_old = march and march[0] in ARCHITECTURES_WITHOUT_SSE42
    targets = context.peek(keys.CPU_TARGET)
    if targets or "-mno-sse4.2" in flags or not (is_old or march == ["native"]):
        return None
    if context.host.arch != "x86_64" or not adds_sse42(context):
        return None
    demanded = demands(flags, "x86_64", None, context.host).values()
    if any("sse4.2" in features for features in demanded if features):
        return None
    if not is_old and None in demanded:
        return None  # This machine's processor is unknown.
    why = context.because(SSE42_REASON, keys.CPU_OPT_FLAGS)
    trap = (
        f"-march={march[0]} is for a processor without SSE4.2, but the tree adds -msse4.2 to "
        "TensorFlow Lite, which then dies of SIGILL there"
    )
    place = context.place(keys.CPU_OPT_FLAGS) or effect.named("copt")[-1].place
    return Repair([*without_sse42(context, why)], trap, place)


OPT_FLAG_PLACES = Fix("opt-flag-places", _opt_flag_places)


def use_prefix(context: Context, effect: Effect) -> Repair | None:
    """Shells export PREFIX for other reasons, so the variable counts only with system libraries."""
    given = [a for setting in _FOLDERS if (a := context.assignment(setting)) in context.used]
    is_meant = context.peek(keys.SYSTEM_LIBS) or any(a and not a.variable for a in given)
    if not (given and is_meant) or context.host.os == System.WINDOWS:
        return None
    flags = [*_headers(context, effect), *_libraries(context), *_programs(context, effect)]
    trap = "the compiler and the linker will not search the folders of system_paths"
    # Each variable now starts from the value that `bazel.action_env` gave it.
    variables = {_variable_of(flag) for flag in flags} - {None}
    extended = [flag for flag in effect.draft.flags if _variable_of(flag) in variables]
    return Repair(flags, trap, replaces=extended) if flags else None


def _variable_of(flag: Flag) -> str | None:
    return flag.option.split("=")[1] if flag.option.startswith("--action_env=") else None


def _folders(context: Context, setting: Setting[str], *in_prefix: str) -> tuple[list[str], Reason]:
    """Those that exist, and that a compiler does not search anyway."""
    folders, prefix = [context.peek(setting) or ""], context.peek(keys.SYSTEM_PATHS_PREFIX)
    if not folders[0] and prefix:
        folders = [f"{prefix.rstrip('/')}/{name}" for name in in_prefix]
        setting = keys.SYSTEM_PATHS_PREFIX
    unusual = (folder for folder in folders if folder.rstrip("/") not in _USUAL_FOLDERS)
    why = context.because("Makes the build search this folder.", setting)
    return list(filter(context.host.is_dir, unusual)), why


def _headers(context: Context, effect: Effect) -> Iterator[Flag]:
    """CPATH would come before the tree's -isystem, and hide bundled headers such as BoringSSL's.

    Bazel refuses an -isystem outside the workspace. It accepts the folders of these variables,
    since it asks the compiler for its own folders while they are set.
    """
    folders, why = _folders(context, keys.SYSTEM_PATHS_INCLUDE, "include")
    for name in ("C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH") if folders else ():
        own = effect.assigned("action_env", name)
        if effect.last("action_env", name) and own is None:
            own = context.host.environ.get(name)
        value = ":".join(dict.fromkeys([*(own.split(":") if own else ()), *folders]))
        if value != own:
            yield why.action_env(name, value)


def _libraries(context: Context) -> Iterator[Flag]:
    """conda-forge's GCC ignores LIBRARY_PATH. The build runs what it links, hence the rpath."""
    folders, why = _folders(context, keys.SYSTEM_PATHS_LIB, "lib", "lib64")
    for folder in folders:
        rpath = [f"-Wl,-rpath,{folder}"]
        if "," in folder:  # -Wl would split the folder's name there.
            rpath = ["-Xlinker", "-rpath", "-Xlinker", folder]
        yield from (why.flag(f"--linkopt={word}") for word in (f"-L{folder}", *rpath))


def _programs(context: Context, effect: Effect) -> Iterator[Flag]:
    host, prefix = context.host, context.peek(keys.SYSTEM_PATHS_PREFIX)
    if not (prefix and context.peek(keys.SYSTEM_LIBS)) or prefix.rstrip("/") == "/usr":
        return
    folder = f"{prefix.rstrip('/')}/bin"
    if any(host.which(f"{folder}/{name}") for name in SYSTEM_LIBS_PROGRAMS):
        why = context.because("Finds the prefix's programs.", keys.SYSTEM_PATHS_PREFIX)
        folders = dict.fromkeys([folder, *effect.action_path(host).split(":")])
        yield why.action_env("PATH", ":".join(folders))


def paths_for_tools(context: Context, effect: Effect) -> Repair | None:
    """In a cross build, the paths and the link options are those of another architecture."""
    if is_cross_build(context, effect) or gets_everything(context, effect):
        return None
    own = for_tools(context, effect, effect.flags_for(keys.BAZEL_ACTION_ENV, keys.LINKOPTS))
    paths = effect.flags_for(*_FOLDERS, keys.ENVIRONMENT_LD_LIBRARY_PATH)
    written = {flag.option for flag in own}
    upstreams = [flag for flag in for_tools(context, effect, paths) if flag.option not in written]
    chosen = dict.fromkeys(flag.setting for flag in upstreams if is_choice(flag))
    trap = f"the programs that the build makes for its own use will not get {listed(chosen, 'or')}"
    return Repair(upstreams, trap if chosen else None, required=own)

"""Keeps what a shell changes out of the actions' environment, which is part of every key."""

import os
import re
from collections.abc import Sequence
from os.path import basename, dirname

import attrs

from tfcfg.base import System
from tfcfg.bazel.entries import Flag
from tfcfg.host import Host
from tfcfg.knowledge import bazel, releases
from tfcfg.knowledge.bazel import SHELL_VARIABLES, STRICT, SYSTEM_PATH
from tfcfg.knowledge.compilers import LAUNCHERS, Family
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect, variable
from tfcfg.planning.fixes.model import Repair
from tfcfg.planning.fixes.tools import bazel_has, for_tools, gets_everything
from tfcfg.planning.resolution.gpu import cuda_of
from tfcfg.planning.resolution.toolchains import compilers_of, is_choice
from tfcfg.resolved import Compiler
from tfcfg.settings import keys

# The tree's BUILD files for system libraries look for these on PATH.
SYSTEM_LIBS_PROGRAMS = ("cython", "flatc", "grpc_cpp_plugin", "nasm", "protoc", "swig")
# Any version of these will do, so the system's are taken where it has them.
_UTILITIES = ("awk", "bash", "cp", "find", "git", "grep", "patch", "perl", "python3", "realpath")
_BINUTILS = ("as", "ld", "ld.gold", "ld.lld")
_DISTRIBUTIONS_FOLDERS = ("/bin", "/usr/bin")

_RUNS_COMMANDS = re.compile(r"genrule|run_shell|run_binary|actions\.run|foreign_cc")
_RUN_BY_RULES = {"py_binary": "python3", "foreign_cc": "cmake make ninja pkg-config"}
_WORD = re.compile(r"(?m)^\s*#(?!!).*|(?<![\w./@$-])(\w[\w.+-]*)(?![\w./:(+-])")  # Not in comments.
_MOST_FOLDERS = 5000


def reuse_objects(context: Context, effect: Effect) -> Repair | None:
    """Only repository rules read the interpreter's path, but older Bazels have no --repo_env."""
    flags = effect.flags_for(keys.PYTHON_PATH, keys.PYTHON_LIB_PATH)
    if context.checkout.is_tensorflow and context.has(releases.HERMETIC_PYTHON):
        flags += effect.flags_for(keys.ENVIRONMENT_PYTHONPATH)
    paths = [flag for flag in flags if flag.option.startswith("--action_env=")]
    names = [flag.option.split("=")[1] for flag in paths]
    options = (effect.last(kind, name) for kind in ("action_env", "repo_env") for name in names)
    # Another line with the same variable would lose to a --repo_env.
    is_set_elsewhere = any(option and effect.flag_of(option) not in paths for option in options)
    if is_set_elsewhere or not context.has(releases.BAZEL_HAS_REPO_ENV):
        return None
    moved = [attrs.evolve(f, option=f.option.replace("action_env", "repo_env", 1)) for f in paths]
    return Repair(moved, replaces=paths)


def fixed_path(context: Context, effect: Effect) -> Repair | None:
    """Give actions only those folders of PATH and LD_LIBRARY_PATH that they need."""
    is_unknown = effect.value("remote_executor") or effect.config("sycl")
    if context.host.os == System.WINDOWS or effect.last(STRICT) or is_unknown:
        return None
    if (values := _needed_folders(context, effect)) is None:
        return None
    # An old Bazel gives them only to shared tools, which a cross build by hand must not have.
    must_share = bool(values) and not bazel_has(bazel.HAS_HOST_ACTION_ENV, context, effect)
    config = "opt" if must_share else None
    flags = []
    for value in values:
        why = context.because(f"The folders of {value.partition('=')[0]} that the build needs.")
        flags.append(why.flag(f"--action_env={value}", config=config))
    flags += for_tools(context, effect, flags)
    # From the time of .bazelversion, some tools are built apart whatever the options say.
    is_shared = not effect.pinned_bazel and gets_everything(context, effect.with_flags(*flags))
    if must_share and not is_shared:
        return None
    if not context.checkout.is_tensorflow:
        if values and not bazel_has(bazel.INHERITS_REPO_ENV, context, effect):
            return None
        why = context.because("Tests still get the shell's value.")
        names = [name for name in SHELL_VARIABLES if not effect.last("action_env", name)]
        flags += (why.flag(f"--test_env={name}") for name in names)
        # Bazel 9.0 crashes if --repo_env names a variable that the shell lacks, and PATH is safe.
        if values and "PATH" in names:
            flags.append(context.because("So do repository rules.").flag("--repo_env=PATH"))
    needless = _needless_copy(context, effect)
    # Any other line for a variable wins, and `paths-for-tools` gives its value to the tools.
    given = ((flag, effect.last(*flag.option[2:].split("=")[:2])) for flag in flags)
    flags = [flag for flag, other in given if not other or effect.flag_of(other) in needless]
    why = context.because("Another shell's PATH or LD_LIBRARY_PATH compiles nothing again.")
    is_renamed = context.has(releases.BAZEL_HAS_RENAMED_STRICT_ENV)
    strict = f"--{STRICT}" if is_renamed else "--experimental_strict_action_env"
    return Repair([why.flag(strict, config=config), *flags], replaces=needless)


def _needless_copy(context: Context, effect: Effect) -> list[Flag]:
    """./configure copies the shell's LD_LIBRARY_PATH for CUDA, even if Bazel downloads that."""
    cuda = cuda_of(context, effect) if context.has(releases.HERMETIC_CUDA) else None
    if not cuda or cuda.path or cuda.cudnn_path or cuda.nccl_path:
        return []
    return [f for f in effect.flags_for(keys.ENVIRONMENT_LD_LIBRARY_PATH) if not is_choice(f)]


def _needed_folders(context: Context, effect: Effect) -> list[str] | None:
    """Each variable that needs more than the system's folders. None if there is no telling."""
    if (own := _words_of_own_rules(context)) is None:
        return None
    resolved = compilers_of(context, effect)
    compilers = [each.path for each in (resolved.target, resolved.tools) if each.path]
    # A wrapper script runs further programs, by their names or their paths.
    starts = (context.host.read_bytes(path, limit=2**16) or b"" for path in compilers)
    scripts = os.fsdecode(b"\n".join(start for start in starts if start.startswith(b"#!")))
    options = " ".join(option.value for option in effect.named("linkopt", "host_linkopt"))
    linkers = (f"ld.{name}" for name in re.findall(r"-fuse-ld=(\w+)", options))
    programs = _chosen_programs(context, compilers, {*own, *linkers, *_WORD.findall(scripts)})
    called = filter(context.host.which, re.findall(r"(?<![\w}])/[\w./+-]+", scripts))
    others = [*compilers, *called, *_lacking_utilities(context, effect, resolved.gpu)]
    libraries = _library_path(context, effect, [*programs, *others], keeps_all=bool(own))
    return [*_path(context.host, programs, others), *libraries]


def _words_of_own_rules(context: Context) -> set[str] | None:
    """What a workspace other than TensorFlow may run as a program. None if it is too large."""
    files: list[str] = []
    walk = () if context.checkout.is_tensorflow else os.walk(context.checkout.root)
    for count, (folder, inside, names) in enumerate(walk):
        if count == _MOST_FOLDERS:
            return None
        is_environment = "pyvenv.cfg" in names or "conda-meta" in inside
        inside[:] = [name for name in inside if not (is_environment or name.startswith("."))]
        files += (os.path.join(folder, name) for name in names)
    read = context.host.read_text
    texts = [read(path) or "" for path in files if path.endswith(("BUILD", "BUILD.bazel", ".bzl"))]
    if commands := list(filter(_RUNS_COMMANDS.search, texts)):
        everything = "\n".join(texts)
        scripts = (path for path in files if path.endswith(".sh") and basename(path) in everything)
        commands += (read(path) or "" for path in scripts)
        commands += (names for rule, names in _RUN_BY_RULES.items() if rule in everything)
    return set(_WORD.findall("\n".join(commands)))


def _chosen_programs(context: Context, compilers: Sequence[str], named: set[str]) -> list[str]:
    """Those of which actions must find the shell's, where that is not the system's."""
    host = context.host
    exact = {*named, *map(basename, compilers), *(_BINUTILS if compilers else ())}
    exact.update(SYSTEM_LIBS_PROGRAMS if context.peek(keys.SYSTEM_LIBS) else ())
    if context.checkout.is_tensorflow and context.has(releases.WHEEL_RULE_RUNS_PATCHELF):
        exact.add("patchelf")
    system = host.with_environ({"PATH": ":".join(SYSTEM_PATH)})
    folders = [folder for folder in _folders(host, "PATH") if folder not in _DISTRIBUTIONS_FOLDERS]
    names = exact & {name for folder in folders for name in host.list_dir(folder)}
    programs = [path for name in names if (path := host.which(name)) and path != system.which(name)]
    if any(host.real_path(path).endswith(LAUNCHERS) for path in compilers):
        # Such a wrapper runs the next program of the compiler's name.
        programs += (f"{folder}/{basename(path)}" for path in compilers for folder in folders)
    return sorted(path for path in programs if dirname(path) in folders and host.which(path))


def _lacking_utilities(context: Context, effect: Effect, gpu: Compiler | None) -> list[str]:
    """Those that the system lacks. The interpreter's folder is tried first, since it stays put."""
    host, names = context.host, list(_UTILITIES)
    # Older Bazels start Python programs by this name, as the wrappers of GPU compilers do.
    nvcc = [Family.NVCC] if context.has(releases.NVCC_WRAPPER_STARTS_PYTHON) else []
    is_wrapped = gpu and gpu.family in (Family.HIPCC, *nvcc)
    if is_wrapped or not bazel_has(bazel.STARTS_PYTHON3, context, effect):
        names.append("python")
    python = variable(context, effect, "PYTHON_BIN_PATH")
    beside = [dirname(host.real_path(python.value)), dirname(python.value)] if python else []
    folders = [*SYSTEM_PATH, *beside, *_folders(host, "PATH")]
    found = map(host.with_environ({"PATH": ":".join(folders)}).which, names)
    return [path for path in found if path and dirname(path) not in SYSTEM_PATH]


def _folders(host: Host, name: str) -> list[str]:
    return [each.rstrip("/") for each in host.environ.get(name, "").split(":") if each[:1] == "/"]


def _path(host: Host, programs: Sequence[str], others: Sequence[str]) -> list[str]:
    """The programs' folders in the shell's order, then the others'. Empty for the system's."""
    needed, last = {*map(dirname, programs)}, filter(None, map(dirname, others))
    folders: list[str] = []
    for folder in _folders(host, "PATH"):
        folders += SYSTEM_PATH if folder in _DISTRIBUTIONS_FOLDERS else needed & {folder}
    path = tuple(dict.fromkeys([*folders, *SYSTEM_PATH, *last]))
    return [] if path == SYSTEM_PATH else [f"PATH={':'.join(path)}"]


def _library_path(
    context: Context, effect: Effect, programs: Sequence[str], *, keeps_all: bool
) -> list[str]:
    """The folders that these programs or an option need. The bare name stands for all of them."""
    host, python = context.host, variable(context, effect, "PYTHON_BIN_PATH")
    folders = _folders(host, "LD_LIBRARY_PATH")
    if python and not context.has(releases.HERMETIC_PYTHON):  # Its packages may load any library.
        keeps_all |= dirname(host.real_path(python.value)) not in SYSTEM_PATH
    if not folders:
        return []
    if context.peek(keys.SYSTEM_LIBS) or keeps_all:
        return ["LD_LIBRARY_PATH"]
    outside = [path for path in programs if dirname(path) not in _DISTRIBUTIONS_FOLDERS]
    # GCC's driver needs fewer libraries than the compiler that it starts.
    inner = [p for path in outside for p in host.glob(dirname(path), "../libexec/gcc/*/*/cc1plus")]
    ldd = host.which("ldd")
    loaded = host.run([ldd, *outside, *inner]).stdout if ldd and outside else ""
    flags = [option.value for option in effect.named("copt", "cxxopt", "linkopt", "define")]
    in_use = " ".join([loaded, *outside, *flags])
    kept = [folder for folder in folders if f"{dirname(folder)}/" in in_use]
    # A value would also reach another workspace's repository rules, and nothing could undo that:
    # Bazel 9.0 crashes if --repo_env names a variable that the shell lacks.
    value = f"={':'.join(kept)}" if context.checkout.is_tensorflow else ""
    return [f"LD_LIBRARY_PATH{value}"] if kept else []

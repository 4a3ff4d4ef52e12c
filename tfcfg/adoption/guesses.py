"""Working back from the options of an rc file to the settings that might give them."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from tfcfg.base.tables import tables_beside
from tfcfg.bazel.entries import Flag
from tfcfg.knowledge import releases
from tfcfg.planning.context import Context
from tfcfg.settings import keys
from tfcfg.settings.assignments import Assignment, assign, assign_variable
from tfcfg.settings.layers import applies

_Found = Iterator[tuple[str, str, str]]
"""Variables, each with its value and its place. A later one replaces an earlier one."""

_TABLES = tables_beside(__file__)
_WRITTEN_UNDER_ANOTHER_NAME = {"ANDROID_SDK_API_LEVEL": "ANDROID_API_LEVEL"}
_WRITTEN_AS_DEFINES = ("PREFIX", "LIBDIR", "INCLUDEDIR", "PROTOBUF_INCLUDE_PATH")


def guesses_from(flags: Sequence[Flag], name: str, context: Context) -> list[Assignment]:
    """An assignment that stands for the absence of a line has the file's `name` as its source."""
    found = (*_switches(flags, name), *_values(flags), *_unwritten(flags, name, context))
    variables = {variable: (text, place) for variable, text, place in found}
    guesses = _assignments(variables, context)
    if "MPI_HOME" not in variables and not any(map(context.host.which, ("mpirun", "mpiexec"))):
        # Nothing says where MPI is. An empty path leaves the tree's links to it as they are.
        guesses.append(Assignment(keys.MPI_PATH.key, "", name))
    return [*guesses, _opt_flags(flags, name, context)]


def variables_of(flag: Flag, context: Context) -> list[Assignment]:
    """The setting whose variable this option gives a value to, if there is one."""
    return _assignments({name: (text, place) for name, text, place in _values([flag])}, context)


def _assignments(variables: Mapping[str, tuple[str, str]], context: Context) -> list[Assignment]:
    return [
        assignment._replace(source=variables[variable.name][1])
        for setting in keys.SETTINGS.values()
        for variable in setting.variables
        if variable.name in variables
        for assignment in assign_variable(setting, variable, variables[variable.name][0])
        if applies(assignment, context.release) and not assignment.problem
    ]


def _switches(flags: Sequence[Flag], name: str) -> _Found:
    always = [flag for flag in flags if flag.section == "build"]
    for variable, signs in _TABLES["signs_of_switches"].items():
        found = [f for f in always if any(f"{f.option}=".startswith(f"{s}=") for s in signs)]
        yield (variable, "1", found[0].source) if found else (variable, "0", name)


def _values(flags: Sequence[Flag]) -> _Found:
    for flag in flags:
        option, variable, value = (*flag.option.split("=", 2), "", "")[:3]
        if option in ("--action_env", "--repo_env") and flag.section in ("build", "build:cuda"):
            if flag.option.count("=") > 1 and variable not in ("CC", "CXX"):
                yield _WRITTEN_UNDER_ANOTHER_NAME.get(variable, variable), value, flag.source
        elif option == "--define" and flag.section == "build" and variable in _WRITTEN_AS_DEFINES:
            yield variable, value, flag.source
        elif variable == "with_xla_support" and flag.section == "build":
            yield "TF_ENABLE_XLA", str(int(value == "true")), flag.source
        elif variable == "tensorflow_enable_mlir_generated_gpu_kernels":
            yield "TF_ENABLE_MLIR_GENERATED_GPU_KERNELS", value, flag.source
        elif variable == "/d2ReducedOptimizeHugeFunctions":
            yield "TF_VC_VERSION", "16.4", flag.source


def _unwritten(flags: Sequence[Flag], name: str, context: Context) -> _Found:
    """The variables that ./configure reads and does not copy into the file."""
    host, options = context.host, " ".join(flag.option for flag in flags)
    yield "TF_IGNORE_MAX_BAZEL_VERSION", "1", name  # ./configure did accept this Bazel.
    is_for_gpu = "-no_gpu" in options or "--action_env=TF_NEED_CUDA=1" in options
    if is_for_gpu and not re.search(r"--config=(cuda|rocm)|TF_NEED_CUDA=0", options):
        # Only a ready-made CUDA repository makes a GPU build that has no GPU's config.
        yield from (("TF_NEED_CUDA", "1", name), ("TF_CUDA_CONFIG_REPO", "", name))
    header = str(context.checkout.root / "third_party/mpi/mpi.h")
    if host.is_symlink(header):  # ./configure made this link into MPI's include folder.
        yield "MPI_HOME", host.real_path(header).rpartition("/include/")[0], name


def _opt_flags(flags: Sequence[Flag], name: str, context: Context) -> Assignment:
    """./configure gives each flag to the build's own tools too. Any other was added by hand."""
    under_opt = [flag for flag in flags if flag.section == "build:opt"]
    unmatched = Counter(flag.option for flag in under_opt)
    tools_differ = context.has(releases.HOST_TOOLS_ARE_NATIVE)
    chosen = []
    for flag in under_opt:
        option, _, value = flag.option.partition("=")
        for_tools = f"--host_copt={value}"
        if option == "--copt" and (unmatched[for_tools] > 0 or tools_differ):
            unmatched[for_tools] -= 1
            chosen.append((value, flag.source))
    source = chosen[0][1] if chosen else name
    values = tuple(value for value, _ in chosen)
    return Assignment(keys.CPU_OPT_FLAGS.key, values, source, keys.CPU_OPT_FLAGS.variables[0])


def options_with_settings(flags: Iterable[Flag]) -> dict[str, list[tuple[Flag, str]]]:
    """For each setting, the options that it might give, each with the value for it."""
    lines = [(flag, f"{flag.section} {flag.option}") for flag in flags]
    return {
        key: [(flag, m[1] or "true") for flag, line in lines if (m := re.fullmatch(pattern, line))]
        for key, pattern in _TABLES["line_of_setting"].items()
    }


def takes_many(key: str) -> bool:
    """Whether each item of the setting is an option. ROCm's targets all come in one."""
    return keys.SETTINGS[key].kind.is_list and key != "rocm.targets"


def assignment_of(key: str, found: list[tuple[Flag, str]]) -> tuple[Assignment, list[Flag]]:
    """The setting for these options, and those of them that it must write. Bazel obeys the last."""
    is_many = takes_many(key)
    flags = [flag for flag, _value in (found if is_many else found[-1:])]
    raw = [value for _flag, value in found] if is_many else found[-1][1]
    return assign(key, raw, flags[0].source, os.curdir), flags


def is_behind_a_guess(flag: Flag, guesses: Sequence[Assignment]) -> bool:
    """Whether the rule that reads one of the guesses would write this option, if it could run."""
    signs = (sign for signs in _TABLES["signs_of_switches"].values() for sign in signs)
    variables = {variable for variable, _value, _place in _values([flag])}
    paths = [str(g.value) for g in guesses if keys.SETTINGS[g.key].kind.holds_paths and g.value]
    return (
        (flag.section == "build" and flag.option in signs)
        or any(guess.name in variables for guess in guesses)
        or any(flag.option.endswith(f"={path}") for path in paths)
    )

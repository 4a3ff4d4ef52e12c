"""The rules of the CMake build, but for CUDA: Visual Studio, the products, Python and SIMD.

A `choose_` function makes one choice. Whatever depends on it calls it through `context.once`, so
the order of the rules decides only the order of the cache.
"""

from collections.abc import Iterable, Iterator
from itertools import compress
from pathlib import PureWindowsPath
from typing import NamedTuple

from tfcfg.base import Code, Finding, Severity, Span, System, did_you_mean, listed
from tfcfg.base.versions import PythonVersion
from tfcfg.cmake.context import (
    LISTS,
    VCVARS,
    CMakeContext,
    Outcome,
    for_cmake,
    installed_visual_studios,
    is_windows_path,
    path_obstacle,
)
from tfcfg.cmake.scripts import Jobs, Products, Python, VisualStudio
from tfcfg.cpu import HOST, Target, msvc_arch, read_target
from tfcfg.host.interpreters import describe_interpreter
from tfcfg.host.resources import MIB_PER_JOB, usable_memory
from tfcfg.knowledge import cmake as releases
from tfcfg.knowledge.catalogue import problem
from tfcfg.knowledge.compilers import is_machine_flag, visual_studio_year
from tfcfg.settings import keys
from tfcfg.settings.declaration import Setting

_TESTED_YEAR = "2015"
_BUILD_DIR = "cmake_build"  # As in upstream's CI scripts and .gitignore.

_SIMD = "tensorflow_WIN_CPU_SIMD_OPTIONS"
# Visual Studio 2015 has no /arch:AVX512, and the project drops a flag that it refuses.
_AVX, _AVX2 = "/arch:AVX", "/arch:AVX2"
_ARCH_FLAGS = {"/arch:avx": _AVX, "-arch:avx": _AVX, "/arch:avx2": _AVX2, "-arch:avx2": _AVX2}


class _Product(NamedTuple):
    switch: Setting[bool]
    option: str
    target: str
    default: bool
    since: Span | None = None


# In the order of the fields of Products.
_PRODUCTS = (
    _Product(
        keys.CMAKE_SHARED_LIBRARY,
        "tensorflow_BUILD_SHARED_LIB",
        "tensorflow",
        default=False,
        since=releases.SHARED_LIBRARY,
    ),
    _Product(
        keys.CMAKE_PYTHON_BINDINGS,
        "tensorflow_BUILD_PYTHON_BINDINGS",
        "tf_python_build_pip_package",
        default=True,
    ),
    _Product(
        keys.CMAKE_EXAMPLE_TRAINER,
        "tensorflow_BUILD_CC_EXAMPLE",
        "tf_tutorials_example_trainer",
        default=True,
    ),
)
_FEATURES = (
    (keys.CMAKE_GRPC, "tensorflow_ENABLE_GRPC_SUPPORT", None),
    (keys.FEATURES_HDFS, "tensorflow_ENABLE_HDFS_SUPPORT", None),
    (keys.FEATURES_JEMALLOC, "tensorflow_ENABLE_JEMALLOC_SUPPORT", None),
    (
        keys.WINDOWS_OVERRIDE_EIGEN_STRONG_INLINE,
        "tensorflow_DISABLE_EIGEN_FORCEINLINE",
        releases.EIGEN_INLINE_OPTION,
    ),
)
_MKL = "tensorflow_ENABLE_MKL_SUPPORT"
_MKL_DNN = "tensorflow_ENABLE_MKLDNN_SUPPORT"

# These options have settings of their own, whose checks `cmake.options` would skip.
_OWNERS = {
    **{product.option: product.switch.key for product in _PRODUCTS},
    **{option: switch.key for switch, option, _since in _FEATURES},
    _MKL: "mkl",
    "CMAKE_BUILD_TYPE": keys.CMAKE_BUILD_TYPE.key,
    _SIMD: "cpu.target",
    "tensorflow_ENABLE_GPU": "cuda.enabled",
    "tensorflow_CUDA_VERSION": "cuda.version",
    "tensorflow_CUDNN_VERSION": "cuda.cudnn_version",
}


def platform(context: CMakeContext) -> Iterable[Outcome]:
    if context.get(keys.CMAKE_PLATFORM) not in (None, "x64"):
        raise context.cannot_build(
            keys.CMAKE_PLATFORM,
            "TensorFlow does not support 32-bit Windows, whose tools run out of memory on it",
            fix="Build for x64, with a 64-bit Python.",
        )
    if context.host.os == System.WINDOWS and context.host.arch != "x86_64":
        raise context.cannot_build(
            keys.CMAKE_PLATFORM,
            f"the build needs the x64 compiler, and this Windows is {context.host.arch}",
            fix="Build on 64-bit Windows for x64.",
        )
    return ()


def choose_build_type(context: CMakeContext) -> str:
    name = context.get(keys.CMAKE_BUILD_TYPE) or "Release"
    if name == "Debug":
        raise problem("windows-debug-link-limit").code.error(
            "a Debug build is unsupported: it needs a debug Python library, and its DLL would "
            "export more than 65,535 symbols",
            fix="Set cmake.build_type to RelWithDebInfo, which keeps symbols, or Release.",
            place=context.place(keys.CMAKE_BUILD_TYPE),
        )
    return name


def build_type(context: CMakeContext) -> Iterator[Outcome]:
    yield context.entry("CMAKE_BUILD_TYPE", context.once(choose_build_type), keys.CMAKE_BUILD_TYPE)


def choose_visual_studio(context: CMakeContext) -> VisualStudio:
    year = context.get(keys.CMAKE_VISUAL_STUDIO)
    if vcvars := context.location(keys.CMAKE_VCVARS):
        year = _year_of(context, PureWindowsPath(vcvars), year)
    elif context.builds_here:
        year, vcvars = _installed(context, year)
    if vcvars and path_obstacle(vcvars, in_batch=True):
        vcvars = None  # The scripts look for an installation whose path they cannot hold.
    return VisualStudio(year or _TESTED_YEAR, str(PureWindowsPath(vcvars)) if vcvars else None)


def visual_studio(context: CMakeContext) -> Iterator[Outcome]:
    context.once(choose_visual_studio)
    if vcvars := context.location(keys.CMAKE_VCVARS):
        yield from context.check_path(vcvars, keys.CMAKE_VCVARS, in_batch=True)


def _year_of(context: CMakeContext, vcvars: PureWindowsPath, chosen: str | None) -> str | None:
    if vcvars.name.lower() != VCVARS:
        raise context.refuse(
            keys.CMAKE_VCVARS,
            f"only {VCVARS} sets up the 64-bit compiler, not {vcvars.name}",
            fix=f"Name the {VCVARS} in VC\\bin\\amd64 (2015) or VC\\Auxiliary\\Build (later).",
        )
    is_oldest = vcvars.parent.name.lower() == "amd64"
    year = _TESTED_YEAR if is_oldest else visual_studio_year(str(vcvars))
    if year and chosen and year != chosen:
        raise context.refuse(
            keys.CMAKE_VCVARS,
            f"{vcvars} belongs to Visual Studio {year}, and cmake.visual_studio is {chosen}",
            fix="Remove one of the two settings.",
        )
    if not (year or chosen) and vcvars.parent.name.lower() == "build":
        raise context.refuse(
            keys.CMAKE_VCVARS,
            f"{vcvars} does not say which Visual Studio it belongs to",
            fix="Set cmake.visual_studio too.",
        )
    return year or chosen


def _installed(context: CMakeContext, chosen: str | None) -> tuple[str, str]:
    installed = installed_visual_studios(context.host)
    year = chosen or next(iter(installed), _TESTED_YEAR)
    if year not in installed:
        raise problem("msvc-not-found").code.error(
            f"Visual Studio {year} is not installed with its C++ tools",
            fix=f"Install them, or set cmake.vcvars to its {VCVARS}. "
            f"Installed: {listed(installed)}.",
            place=context.place(keys.CMAKE_VISUAL_STUDIO),
        )
    return year, installed[year]


def choose_build_dir(context: CMakeContext) -> str:
    given = context.get(keys.CMAKE_BUILD_DIR) or _BUILD_DIR
    path = PureWindowsPath(given)
    if (path.anchor or given.startswith("~")) and not is_windows_path(given):
        raise Code("bad-windows-path").error(
            f"cmake.build_dir is {given}, which is not a path on the Windows machine",
            fix="Start it with a drive letter, or make it relative to the checkout.",
            place=context.place(keys.CMAKE_BUILD_DIR),
        )
    if not path.name or path.drive.startswith("\\"):
        raise context.refuse(
            keys.CMAKE_BUILD_DIR,
            f"the build cannot run in {given}",
            fix="Name a folder of its own, on a drive with a letter.",
        )
    return str(path)


def build_dir(context: CMakeContext) -> Iterator[Outcome]:
    context.once(choose_build_dir)
    yield from context.check_path(
        context.get(keys.CMAKE_BUILD_DIR) or "", keys.CMAKE_BUILD_DIR, in_batch=True
    )


def choose_jobs(context: CMakeContext) -> Jobs:
    count, memory = context.get(keys.JOBS), context.get(keys.MEMORY)
    if (memory or count) == "auto" and context.builds_here:
        memory = usable_memory(context.host)
    most = max(1, memory // MIB_PER_JOB) if isinstance(memory, int) else None
    return Jobs(exactly=min(count, most or count)) if isinstance(count, int) else Jobs(at_most=most)


def jobs(context: CMakeContext) -> Iterator[Outcome]:
    count, memory = context.get(keys.JOBS), context.get(keys.MEMORY)
    if (memory or count) == "auto" and not context.builds_here:
        yield Code("no-effect").finding(
            "`auto` sets no limit, because the Windows machine's memory cannot be seen from here",
            fix="Set `memory` to the size of that machine's memory.",
            place=context.place(keys.MEMORY if memory else keys.JOBS),
        )


def support(context: CMakeContext) -> Iterator[Outcome]:
    if not context.has(releases.TESTED):
        yield Code("cmake-route-untested").finding(
            f"the CMake build was last tested in {releases.TESTED.last}, "
            f"and may be broken in {context.release}"
        )


def choose_products(context: CMakeContext) -> Products:
    def is_on(product: _Product) -> bool:
        default = product.default and product.option in context.project.options
        return context.enabled(product.switch, default=default)

    return Products(*map(is_on, _PRODUCTS))


def products(context: CMakeContext) -> Iterator[Outcome]:
    for product, is_on in zip(_PRODUCTS, context.once(choose_products), strict=True):
        yield from context.option(product.option, is_on, product.switch, product.since)


def choose_targets(context: CMakeContext) -> tuple[str, ...]:
    on = [product.target for product in compress(_PRODUCTS, context.once(choose_products))]
    asked_for = [product.target for product in _PRODUCTS if context.get(product.switch)]
    return tuple(context.get(keys.CMAKE_TARGETS) or asked_for or on[:1] or ["ALL_BUILD"])


def targets(context: CMakeContext) -> Iterator[Outcome]:
    for product, is_on in zip(_PRODUCTS, context.once(choose_products), strict=True):
        if product.target in context.once(choose_targets) and not is_on:
            yield Code("bad-value").finding(
                f"there is no target {product.target} while {product.switch.key} is off",
                fix=f"Turn {product.switch.key} on, or build another target.",
                place=context.place(keys.CMAKE_TARGETS),
                settings={product.switch.key: True},
            )


def mkl(context: CMakeContext) -> Iterator[Outcome]:
    enabled = context.enabled(keys.MKL)
    yield from context.option(_MKL, enabled, keys.MKL, releases.MKL)
    if enabled:
        if _MKL_DNN in context.project.options:  # Bazel's --config=mkl has it too.
            yield context.entry(_MKL_DNN, True, keys.MKL)
        yield Code("mkl-may-be-slower").finding(
            "one user measured the Windows build as slower with MKL than without it",
            place=context.place(keys.MKL),
        )


def features(context: CMakeContext) -> Iterator[Outcome]:
    for switch, option, since in _FEATURES:
        if (enabled := context.get(switch)) is not None:
            yield from context.option(option, enabled, switch, since)


def further_options(context: CMakeContext) -> Iterator[Outcome]:
    for option in context.get(keys.CMAKE_OPTIONS) or ():
        name, _, value = option.partition("=")
        if name in _OWNERS:
            message, fix = f"{name} has a setting of its own", f"Use {_OWNERS[name]}."
        elif name not in context.project.options:
            message = f"{LISTS} declares no {name}, and CMake would only warn of it"
            fix = f"{did_you_mean(name, sorted(context.project.options))}If not, remove it."
        else:
            yield context.entry(name, value, keys.CMAKE_OPTIONS)
            continue
        yield Code("cmake-cannot-build").finding(
            message, fix=fix, place=context.place(keys.CMAKE_OPTIONS)
        )


def choose_python(context: CMakeContext) -> Python:
    program = _program(context, keys.PYTHON_PATH, "python")
    if not context.once(choose_products).python_bindings:
        return Python(for_cmake(program))
    version = library = headers = None
    if program and context.builds_here:
        with context.errors_point_at(keys.PYTHON_PATH):
            found = describe_interpreter(context.host, program)
        if not found.is_64_bit:
            raise context.cannot_build(
                keys.PYTHON_PATH,
                f"{program} is a 32-bit Python, and the bindings are built for x64",
                fix="Set python.path to a 64-bit Python.",
            )
        version = str(found.version.series)
        asked = context.get(keys.PYTHON_VERSION)
        if asked and str(PythonVersion.parse(asked).number.series) != version:
            raise context.cannot_build(
                keys.PYTHON_VERSION,
                f"python.version is {asked}, but the wheel would be for {program}, "
                f"which is Python {version}",
                fix=f"Set python.path to a Python {asked}.",
            )
        library = f"{found.base_prefix}/libs/python{version.replace('.', '')}.lib"
        headers = f"{found.base_prefix}/include"
    library = context.location(keys.CMAKE_PYTHON_LIBRARY) or library
    headers = context.location(keys.CMAKE_PYTHON_HEADERS) or headers
    return Python(for_cmake(program), version, for_cmake(library), for_cmake(headers))


def python(context: CMakeContext) -> Iterator[Outcome]:
    chosen = context.once(choose_python)
    yield from context.path_option("PYTHON_EXECUTABLE", chosen.path, keys.PYTHON_PATH)
    # Upstream's README names the plural, but FindPythonLibs overwrites that from the singular.
    for name in ("PYTHON_LIBRARY", "PYTHON_LIBRARIES"):
        yield from context.path_option(name, chosen.library, keys.CMAKE_PYTHON_LIBRARY)
    yield from context.path_option(
        "PYTHON_INCLUDE_DIR", chosen.headers, keys.CMAKE_PYTHON_HEADERS, "PATH"
    )


def choose_swig(context: CMakeContext) -> str | None:
    is_needed = context.once(choose_products).python_bindings
    return for_cmake(_program(context, keys.CMAKE_SWIG, "swig")) if is_needed else None


def swig(context: CMakeContext) -> Iterator[Outcome]:
    yield from context.path_option("SWIG_EXECUTABLE", context.once(choose_swig), keys.CMAKE_SWIG)


def _program(context: CMakeContext, setting: Setting[str], name: str) -> str | None:
    return context.program(setting, name) if context.builds_here else context.location(setting)


def choose_arch_flag(context: CMakeContext) -> str | None:
    wanted = _wanted_flag(context)
    if wanted == _AVX2 and context.has(releases.CALLS_INTRINSICS_THAT_MSVC_LACKS):
        return _AVX
    return wanted


def simd(context: CMakeContext) -> Iterator[Outcome]:
    target, flag = context.once(_choose_target), context.once(choose_arch_flag)
    setting = keys.CPU_TARGET if target else keys.CPU_OPT_FLAGS
    if target:
        yield from target.findings
    elif others := [word for word in context.get(setting) or () if word.lower() not in _ARCH_FLAGS]:
        # Without a flag that chooses the instructions, the result would be for other CPUs.
        code = (
            Code("cmake-cannot-build") if any(map(is_machine_flag, others)) else Code("no-effect")
        )
        yield code.finding(
            f"the CMake build leaves out {listed(others)}",
            fix="It takes /arch:AVX or /arch:AVX2; cpu.target chooses between them.",
            place=context.place(setting),
        )
    if flag != _wanted_flag(context):
        yield _without_avx2(context, has_target=bool(target))
    # With a target, OFF is written too, since 1.13 has AVX by default.
    if flag or target:
        yield from context.option(_SIMD, flag or False, setting, releases.SIMD_OPTION)


def _wanted_flag(context: CMakeContext) -> str | None:
    if target := context.once(_choose_target):
        step = msvc_arch(target, highest="AVX2")
        return step and f"/arch:{step}"
    words = reversed(context.get(keys.CPU_OPT_FLAGS) or ())
    return next((_ARCH_FLAGS[word.lower()] for word in words if word.lower() in _ARCH_FLAGS), None)


def _choose_target(context: CMakeContext) -> Target | None:
    if not (sources := context.get(keys.CPU_TARGET)):
        return None
    if HOST in sources and not context.builds_here:
        raise context.refuse(
            keys.CPU_TARGET,
            "the target `host` would be this machine, not the Windows one",
            fix="Run `tfcfg probe > target.yaml` there and name that file, or name a level.",
        )
    with context.errors_point_at(keys.CPU_TARGET):
        target = read_target(*sources, host=context.host)
    if target.arch != "x86_64":
        raise context.cannot_build(
            keys.CPU_TARGET,
            f"{target.name} is {target.arch}, and the CMake build is only for x64",
            fix="Name an x86-64 machine or level.",
        )
    return target


def _without_avx2(context: CMakeContext, *, has_target: bool) -> Finding:
    why = f"with /arch:AVX2, TensorFlow {context.release} calls intrinsics that MSVC lacks (C3861)"
    if has_target:
        return problem("msvc-intrinsic-missing").code.finding(
            f"using /arch:AVX, although the target has AVX2: {why}",
            place=context.place(keys.CPU_TARGET),
            severity=Severity.NOTE,
        )
    return problem("msvc-intrinsic-missing").code.finding(
        why,
        fix="Use /arch:AVX, or a later release.",
        place=context.place(keys.CPU_OPT_FLAGS),
        settings={keys.CPU_OPT_FLAGS.key: [_AVX]},
    )

"""Working out the facts of a build from its libraries and text files."""

import re
from typing import Any, Literal

from tfcfg.base import System, Version, listed
from tfcfg.cpu import FEATURES, in_order, with_needs
from tfcfg.knowledge import releases
from tfcfg.knowledge.compilers import Family
from tfcfg.knowledge.products import Product
from tfcfg.knowledge.release_table import known_releases, release_of
from tfcfg.verify.fact import BASELINES, Fact, Facts, Mkl, not_applicable, unknown, version_in
from tfcfg.verify.package import Library, Marker, Package
from tfcfg.verify.sources import is_lite, link_name
from tfcfg.verify.x86 import Guard, Sample, required_features

_BEFORE_VERSION = {Family.CLANG: "clang version ", Family.GCC: r"\) ", Family.MSVC: "MSVC linker "}
_PACKED_RELOCATIONS = {"GLIBC_ABI_DT_RELR": "GLIBC_2.36"}  # the release that defines it
_PRODUCTS = {
    "tensorflow": Product.C,
    "_pywrap_tensorflow_common": Product.C,
    "tensorflow_cc": Product.CXX,
    "tensorflowlite": Product.LITE,
    "tensorflowlite_c": Product.LITE,
}
_NO_MKL = "only the full TensorFlow runtime has MKL"
_MKL_LIBRARIES = r"(?:lib)?(?:mkl|iomp5|dnnl)"
_CUDA_LIBRARIES = (
    r"(?:lib)?(?:cuda|cudart|cublas|cudnn|cufft|cufile|cupti|curand|cusolver|cusparse|cutensor"
    r"|nccl|nvblas|nvcuda|nvidia-|nvinfer|nvjitlink|nvml|nvonnxparser|nvparsers|nvrtc|nvshmem"
    r"|nvtoolsext)"
)
_NUMBER = r"((?:64_)?\d[\d.]{0,11})"
_FIRST_WITH_ONE_SONAME = 11  # libcudart.so.11.0 serves all of CUDA 11
_NO_CUDA: Fact[Any] = not_applicable("not a CUDA build")


def audit(package: Package) -> Facts:
    main = package.main
    header = f"the header of {main.name}"
    release = _release(package)
    mkl_support = _mkl(package)
    uses_cuda = _uses_cuda(package)
    no_cuda = _NO_CUDA if uses_cuda.value is False or not uses_cuda.applies else None
    baseline_isa, cpu_features, guard_features = _instructions(package)
    return Facts(
        release=release,
        wheel_name=_described(package, "METADATA", r"^Name: *(\S+)"),
        python=_python(package),
        os=Fact(main.os, f"the format of {main.name}"),
        arch=Fact(main.arch, header if main.arch else f"{header} names no one known processor"),
        baseline_isa=baseline_isa,
        cpu_features=cpu_features,
        guard_features=guard_features,
        mkl=mkl_support,
        mkl_libraries=package.linked(_MKL_LIBRARIES),
        is_mkl_enabled=_is_mkl_enabled(package, mkl_support.value, version_in(release)),
        cxx11_abi=_cxx11_abi(package),
        cuda=uses_cuda,
        cuda_version=no_cuda or _nvidia_version(package, "cuda", "cudart|cublas"),
        cudnn_version=no_cuda or _nvidia_version(package, "cudnn", "cudnn"),
        cuda_libraries=package.linked(_CUDA_LIBRARIES),
        sass=no_cuda or _capabilities(package, "sass"),
        ptx=no_cuda or _capabilities(package, "ptx"),
        glibc_floor=_floor(package, "GLIBC"),
        glibcxx_floor=_floor(package, "GLIBCXX"),
        compiler=_compiler(package),
        products=_products(package),
    )


def _release(package: Package) -> Fact[str]:
    if package.ops:
        return built_against(package.ops)[0]
    function = "TfLiteVersion" if package.details.is_lite else "TF_Version"
    for library in package.libraries:
        if library.release and is_lite(library.name) == is_lite(package.main.name):
            return Fact(library.release, f"what {function}() returns in {library.name}")
    for header in ("release_version.h", "version.h"):
        parts = [
            package.stated(header, rf"^#define TF_{part}_VERSION +(\d{{1,9}})\b")
            for part in ("MAJOR", "MINOR", "PATCH")
        ]
        if all(parts):
            suffix = package.stated(header, r'^#define TF_VERSION_SUFFIX +"([\w.+-]+)"')
            return Fact(".".join(map(str, parts)) + (suffix or ""), f"stated in {header}")
    if version := package.stated("METADATA", r"^Version: *(\S+)"):
        return Fact(version, "stated in METADATA")
    if package.main.is_op:
        return built_against([package.main])[0]
    return unknown(f"stated by neither {function}(), version.h nor METADATA")


def built_against(ops: list[Library]) -> tuple[Fact[str], list[Version]]:
    """The release as a fact, and each minor release that the ops may be for."""
    if recorded := {op.built_against: op.name for op in ops if op.built_against}:
        release = min(recorded)
        fact = Fact(release, f"{recorded[release]} records that it was built against {release}")
        return fact, sorted({Version.parse(each).series for each in recorded})
    # An op that names several has a copy of its own, and does not say which is TensorFlow's.
    abseils = sorted({each for op in ops if len(op.abseils) == 1 for each in op.abseils})
    if not abseils:
        return unknown("no op names a release, or one version of Abseil"), []
    series = [each for each in sorted(known_releases()) if release_of(each).abseil in abseils]
    releases = f"TensorFlow {listed(series)}" if series else "no known release"
    evidence = f"the ops call Abseil {listed(abseils)}, as in the published wheels of {releases}"
    return Fact(str(series[0]) if len(series) == 1 else None, evidence), series


def _python(package: Package) -> Fact[str]:
    if package.ops and (tag := package.stated("WHEEL", r"^Tag: *(py3-none|cp\d+-abi3)-")):
        return not_applicable(f"the tag {tag} serves several versions")
    fact = _described(package, "WHEEL", r"^Tag: *cp(\d)(\d{1,2})-")
    is_free_threaded = fact.value and package.stated("WHEEL", r"^Tag: *cp\d+-cp\d+(t)-")
    return Fact(f"{fact.value}-ft", fact.evidence) if is_free_threaded else fact


def _described(package: Package, file: str, pattern: str) -> Fact[str]:
    if not package.is_python:
        return not_applicable("only a Python package states it")
    if value := package.stated(file, pattern):
        return Fact(value, f"stated in {file}")
    return unknown(f"{file} is missing, or gives no one answer")


def _products(package: Package) -> Fact[list[str]]:
    if package.is_python:
        return Fact([str(Product.WHEEL)], "it is a Python package")
    found = {_PRODUCTS.get(link_name(library.name) or "") for library in package.libraries}
    found.add(Product.LITE if package.details.is_lite else None)
    if names := [str(product) for product in Product if product in found]:
        return Fact(names, "the libraries that it has")
    return not_applicable(f"no program links {package.main.name} alone")


def _instructions(package: Package) -> tuple[Fact[str], Fact[list[str]], Fact[list[str]]]:
    """The baseline, every feature that is required, and those that TensorFlow's guard tests."""
    guard, sample = package.details.guard, package.details.sample
    if sample is None or not (guard or sample.size):
        why = f"{package.main.name} has no guard, and no table of functions to sample"
        unread: Fact[Any] = unknown(why if sample else "only x86-64 code is decoded")
        return unread, unread, unread
    required = required_features(guard, sample)
    names = with_needs("x86_64", FEATURES["x86_64"].keys() & map(_as_gcc_spells, required))
    sources = f"{'the guard and ' if guard else ''}{sample.size:,} sampled functions"
    features = Fact(in_order("x86_64", names), f"a lower bound, from {sources}")
    tested: Fact[list[str]] = not_applicable("no guard was found")
    if guard:
        tested = Fact(list(guard.features), f"the code of cpu_feature_guard at {guard.address:#x}")
    return _baseline(required, guard, sample), features, tested


def _baseline(required: set[str], guard: Guard | None, sample: Sample) -> Fact[str]:
    highest = next(name for name in reversed(BASELINES) if name in required)
    signs = []
    if guard and highest in guard.features:
        signs.append("the highest that TensorFlow's guard tests")
    if uses := sample.uses[highest]:
        signs.append(f"used by {uses:,} of {sample.size:,} sampled functions")
    floor = f"the floor of x86-64; nothing more is common in {sample.size:,} sampled functions"
    return Fact(highest, "; ".join(signs) or floor)


def _as_gcc_spells(feature: str) -> str:
    name = feature.lower().replace("amx_", "amx-").replace("_", "")
    return "bmi" if name == "bmi1" else name


def _cxx11_abi(package: Package) -> Fact[int]:
    if package.main.os != System.LINUX:
        return not_applicable("only libstdc++ has the two ABIs")
    new, old = package.details.new_abi_names, package.details.old_abi_names
    namespace = "tflite" if package.details.is_lite else "tensorflow"
    if not new and not old and link_name(package.main.name) in ("tensorflow", "tensorflowlite_c"):
        return not_applicable("the C API is the same under both ABIs")
    if not new and not old:
        return unknown(f"no name in the namespace {namespace} mentions libstdc++'s string")
    return Fact(
        int(new > old),
        f"{new:,} names in the namespace {namespace} mention cxx11, and {old:,} the old string",
    )


def _floor(package: Package, family: str) -> Fact[str]:
    if package.main.os != System.LINUX:
        return not_applicable("only Linux libraries need symbol versions")
    needs = [
        (version, library.name)
        for library in package.libraries
        for name in library.needed_versions
        if (version := Version.search(_PACKED_RELOCATIONS.get(name, name), after=f"^{family}_"))
    ]
    if not needs:
        return not_applicable(f"no library needs a {family} version")
    version, name = max(needs, key=lambda need: need[0])
    return Fact(str(version), f"{name} needs {family}_{version}")


def _compiler(package: Package) -> Fact[str]:
    main, marks = package.main, package.details.compiler_marks
    # In a ROCm build, AMD's Clang compiles the GPU code, and may have compiled nothing else.
    gcc = [mark for mark in marks if mark.startswith("GCC") and "AMD clang" in " ".join(marks)]
    beside = [f"GCC {version}" for mark in gcc if (version := Version.search(mark, r"\) "))]
    # Start-up files and static libraries leave marks too: GCC's, and in practice an older one's.
    for family, before in _BEFORE_VERSION.items():
        ours = [mark for mark in marks if family in mark.lower()]
        if versions := sorted({v for mark in ours if (v := Version.search(mark, before))}):
            where = "the linker's version in" if family == Family.MSVC else ".comment of"
            others = f", which also names {listed(versions[:-1])}" if versions[:-1] else ""
            *older, newest = (f"{family.label} {version}" for version in versions)
            return Fact(newest, f"{where} {main.name}{others}", alternatives=(*older, *beside))
    return unknown(f"{main.name} names no compiler")


def _uses_cuda(package: Package) -> Fact[bool]:
    if package.details.is_lite:
        return not_applicable("TensorFlow Lite has no CUDA")
    for library in package.libraries:
        if any(library.capabilities):
            return Fact(True, f"{library.name} holds GPU code")
    if linked := package.linked(_CUDA_LIBRARIES).value:
        return Fact(True, f"it links {linked[0]}")
    if stated := package.stated("build_info.py", _entry("is_cuda_build", "(True|False)")):
        return Fact(stated == "True", "is_cuda_build in build_info.py")
    name, details = package.main.name, package.details
    if details.markers & {Marker.CUDA_DRIVER, Marker.CUDA_LOADER}:
        return Fact(True, f"{name} holds the code that loads the CUDA driver")
    if details.holds_runtime or package.ops:
        return Fact(False, f"{name} holds no GPU code, and nothing that loads the CUDA driver")
    return unknown(f"{name} holds no GPU code, but the rest of its package may")


def _nvidia_version(package: Package, part: str, libraries: str) -> Fact[str]:
    # The header comes first: 1.15's build_info.py gives 10 for 10.0.
    for file, pattern in (
        ("cuda_config.h", rf'^#define TF_{part.upper()}_VERSION +"{_NUMBER}"'),
        ("build_info.py", _entry(f"{part}_version(?:_number)?", rf"""['"]{_NUMBER}['"]""")),
    ):
        if stated := package.stated(file, pattern):
            return Fact(_dotted(stated), f"stated in {file}")
    pattern = rf"(?:lib)?(?:{libraries})(?:\.so\.)?{_NUMBER}(?<!\.)"
    named = {
        _dotted(match[1]): name
        for name in package.linked(_CUDA_LIBRARIES).value or ()
        if (match := re.match(pattern, name, re.IGNORECASE))
    }
    if not named:
        return unknown("stated by neither cuda_config.h, build_info.py nor a linked library's name")
    number = max(named, key=len)
    major = number.partition(".")[0]
    version = major if int(major) >= _FIRST_WITH_ONE_SONAME else number
    return Fact(version, f"it links {named[number]}")


def _capabilities(package: Package, kind: Literal["sass", "ptx"]) -> Fact[list[int]]:
    holders = [library for library in package.libraries if any(library.capabilities)]
    if not holders:
        return unknown("no GPU code was found to read them from")
    numbers = {number for library in holders for number in getattr(library.capabilities, kind)}
    more = f" and {len(holders) - 1} more" if holders[1:] else ""
    return Fact(sorted(numbers), f"the headers of the GPU code in {holders[0].name}{more}")


def _entry(key: str, value: str) -> str:
    """Matches `key = value` in 1.x, and `('key', value)` or `'key': value` from 2.3."""
    return rf"""(?:^{key} *= *|['"]{key}['"] *[,:] *){value}"""


def _dotted(number: str) -> str:
    """Windows has the suffix of a DLL for a version: 64_112 is 11.2, 64_90 is 9.0 and 64_8 is 8."""
    digits = number.removeprefix("64_")
    if digits != number and digits.isdigit() and int(digits) >= 50:
        return f"{digits[:-1]}.{digits[-1]}"
    return digits


def _mkl(package: Package) -> Fact[Mkl]:
    name, details = package.main.name, package.details
    if details.is_lite or package.ops:
        return not_applicable(_NO_MKL)
    has_kernels = Marker.MKL_KERNELS in details.markers
    if has_kernels and Marker.ONEDNN_SWITCH in details.markers:
        return Fact("runtime-switch", f"{name} holds _MklConv2D and reads TF_ENABLE_ONEDNN_OPTS")
    if not details.holds_runtime:
        return unknown(f"libtensorflow_framework decides it, and {name} does not hold that")
    if not has_kernels:
        return Fact("absent", f"{name} holds no _MklConv2D")
    if details.is_mkl_enabled == 0:
        return Fact(
            "absent", f"{name} holds _MklConv2D, but never uses it: enable_mkl was not defined"
        )
    return Fact("on", f"{name} holds _MklConv2D and no TF_ENABLE_ONEDNN_OPTS")


def _is_mkl_enabled(package: Package, mkl: Mkl | None, release: Version | None) -> Fact[str]:
    """Sources: core/util/port.cc and util.cc at the release tags, and published wheels."""
    if package.details.is_lite or package.ops:
        return not_applicable(_NO_MKL)
    if release is None:
        if (constant := package.details.is_mkl_enabled) is not None:
            return Fact("true" if constant else "false", f"its code in {package.main.name}")
        return unknown("its meaning depends on the release")
    if not releases.HAS_IS_MKL_ENABLED.covers(release):
        return Fact("missing", "IsMklEnabled() came with 1.7")
    meaning = releases.look_up(release, releases.MEANING_OF_IS_MKL_ENABLED)
    meaning = f"in {release.series}, IsMklEnabled() is {meaning}"
    if mkl is None:
        return unknown(meaning)
    if mkl != "runtime-switch":
        return Fact("true" if mkl == "on" else "false", meaning)
    if releases.DECIDES_MKL_AT_RUN_TIME.covers(release):
        return Fact("run-time", f"{meaning}; TF_ENABLE_ONEDNN_OPTS and the CPU decide")
    return Fact("false", f"{meaning}, so it misses oneDNN; test_util.IsMklEnabled() does not")

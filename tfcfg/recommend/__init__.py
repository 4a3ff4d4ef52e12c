"""From a machine and a wish to the release and the settings that serve them, with no checkout."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import attrs

from tfcfg.base import Code, Finding, Severity, System, Version, errors_in, listed
from tfcfg.knowledge import cuda as limits
from tfcfg.knowledge import cuda_solver as solver
from tfcfg.knowledge import releases
from tfcfg.knowledge.catalogue import not_cured_by_write
from tfcfg.knowledge.compilers import Family
from tfcfg.knowledge.conditions import Facts
from tfcfg.knowledge.cuda_solver import Choice, Compilers, nearest_first
from tfcfg.knowledge.gpus import JETPACKS, Gpu, comes_with_arm, is_jetson
from tfcfg.knowledge.products import Product
from tfcfg.knowledge.release_table import (
    BuildTool,
    Release,
    Tested,
    known_releases,
    nearest_tested,
    release_of,
    series_in,
    tested_with,
)
from tfcfg.recommend.published import WheelAdvice, wheel_advice
from tfcfg.recommend.wishes import Wishes

TESTED_ARCH = "x86_64"
"""The architecture that upstream's table of tested builds is about."""


class _MisfitError(Exception):
    """A release cannot meet the wishes. The text says why, as a clause."""


class CudaSetup(NamedTuple):
    usual: Choice
    """The tested compiler, with the versions that the release downloads or was tested with."""
    solution: solver.Solution
    driver: str | None
    """The oldest that will do. None on a Jetson, whose driver comes with JetPack."""

    @property
    def choice(self) -> Choice:
        return self.solution.choice


class Setup(NamedTuple):
    """A release, and the tools with which it meets the wishes."""

    tag: Version
    """The release to check out, with its patch number."""
    tested: Tested
    """Upstream's row for this release or, if it has none, for the nearest before it."""
    pythons: tuple[Version, ...]
    compiler: str
    downloads_compiler: bool
    bazel: str | None
    cuda: CudaSetup | None
    problems: list[Finding]
    """The known problems that this build would meet, and that `write` does not cure."""
    passed_over: tuple[Setup, ...] = ()
    """Those of newer releases, which fit but have more known errors."""

    @property
    def release(self) -> Version:
        return self.tag.series

    @property
    def has_tested_row(self) -> bool:
        return self.tested.release == self.release


class Recommendation(NamedTuple):
    wheel: WheelAdvice | None
    """None if there is no setup, or the wheel is not among the products."""
    setup: Setup | None
    """None if nothing fits. One of the findings then says why."""
    findings: list[Finding]


def recommend(wishes: Wishes) -> Recommendation:
    """The newest release that meets the wishes with the fewest known errors, and its wheel."""
    setups: list[Setup] = []
    for setup in _fitting_setups(wishes):
        setups.append(setup)
        if not errors_in(setup.problems):
            break
    if not setups:
        return Recommendation(None, None, [*wishes.findings, _clash(wishes)])
    setup = min(setups, key=lambda each: len(errors_in(each.problems)))
    setup = setup._replace(passed_over=tuple(setups[: setups.index(setup)]))
    findings = [*wishes.findings]
    # The file is still written, so a problem that no release avoids is no error of this command.
    for problem in setup.problems:
        findings.append(attrs.evolve(problem, severity=min(problem.severity, Severity.WARNING)))
    installed, needed = wishes.driver, setup.cuda and setup.cuda.driver
    if installed and needed and Version.parse(installed) < Version.parse(needed):
        message = f"this build needs NVIDIA's driver {needed} or later"
        message += f", and the machine has {installed}"
        findings.append(Code("driver-too-old").finding(message))
    wheel = wheel_advice(wishes, setup.tag) if Product.WHEEL in wishes.products else None
    return Recommendation(wheel, setup, findings)


def buildable_releases() -> list[Version]:
    """Those that tfcfg has rules for, the newest first."""
    return [each for each in known_releases() if not releases.OLDER_THAN_TFCFG.covers(each)]


def _fitting_setups(wishes: Wishes) -> Iterator[Setup]:
    """The newest release first."""
    for release in [wishes.release] if wishes.release else buildable_releases():
        with suppress(_MisfitError):
            yield _setup_for(release, wishes)


def _setup_for(release: Version, wishes: Wishes) -> Setup:
    """Raise _MisfitError with the reason if this release cannot meet the wishes."""
    block = release_of(release)
    patches = [wheel.version for wheel in block.wheels] or [Version((*block.series, 0))]
    if release.series not in buildable_releases() or release > max(patches):
        raise _MisfitError("that release is not in its tables")
    tested = nearest_tested(release, wishes.os)
    _check_platform(block, tested, wishes)
    _check_products(block.series, wishes)
    _check_amd_gpus(block, wishes)
    pythons = _pythons(block, tested, wishes)
    # A late patch may have dropped an old Python.
    with_python = [
        w.version for w in block.wheels if wishes.python and wishes.python.number in w.pythons
    ]
    tag = release if len(release) > 2 else max(with_python or patches)
    downloaded = _downloaded_clang(block, wishes)
    compiler = f"Clang {downloaded}" if downloaded else tested.compiler
    bazel = tested.build_tool_versions.last if tested.release == block.series else block.bazel
    setup = Setup(tag, tested, pythons, compiler, bool(downloaded), bazel, None, [])
    facts = _facts(setup, wishes)
    if wishes.capabilities:
        cuda = _cuda_setup(setup, wishes, facts)
        setup, facts = setup._replace(cuda=cuda), cuda.choice.added_to(facts)
    problems = [each.finding(build=facts) for each in not_cured_by_write() if each.holds_for(facts)]
    return setup._replace(problems=problems)


def _check_platform(block: Release, tested: Tested, wishes: Wishes) -> None:
    if tested.build_tool != BuildTool.BAZEL:
        raise _MisfitError(f"on Windows, {block.series} is built with CMake; see `tfcfg cmake`")
    for gpu in filter(comes_with_arm, wishes.gpus):
        if (wishes.os, wishes.arch) != (System.LINUX, "aarch64"):
            raise _MisfitError(f"{gpu} is sold only in machines that run Linux on aarch64")
    if wishes.os == System.LINUX:
        return  # Distributions build it for architectures that upstream has no wheel for.
    platforms = {(wheel.os, wheel.arch) for wheel in block.wheels}
    is_tested = tested.release == block.series and wishes.arch == TESTED_ARCH
    if not is_tested and (wishes.os, wishes.arch) not in platforms:
        raise _MisfitError(f"{block.series} was neither tested nor published for {wishes.platform}")


def _check_products(release: Version, wishes: Wishes) -> None:
    """What `build` would refuse once it has the tree."""
    if Product.LITE in wishes.products and not releases.LITE_HAS_LIBRARY.covers(release):
        raise _MisfitError(f"{release} has no shared library of TensorFlow Lite")
    if wishes.os != System.WINDOWS or wishes.products == (Product.WHEEL,):
        return
    if not releases.NAMES_LIBRARIES_BY_SYSTEM.covers(release):
        raise _MisfitError(f"on Windows, {release} has no DLL that a program can link to")
    if Product.CXX in wishes.products and releases.PYWRAP.covers(release):
        raise _MisfitError(f"on Windows, the DLL of {release} does not export the C++ API")


def _check_amd_gpus(block: Release, wishes: Wishes) -> None:
    if wishes.amd_gpus and wishes.capabilities:
        raise _MisfitError("one build serves either NVIDIA's GPUs or AMD's")
    if wishes.amd_gpus and wishes.os != System.LINUX:
        raise _MisfitError("the build for ROCm is for Linux only")
    for name in wishes.amd_gpus:
        if name not in block.amd_gpus:
            raise _MisfitError(f"{block.series} is not known to list {name} among its GPUs")


def _pythons(block: Release, tested: Tested, wishes: Wishes) -> tuple[Version, ...]:
    """Those that it was tested with, or has wheels for."""
    pythons = {python for wheel in block.wheels for python in wheel.pythons}
    if tested.release == block.series or not pythons:
        pythons.update(series_in(tested.pythons))
    if wishes.python and wishes.python.number not in pythons:
        raise _MisfitError(f"{block.series} is for Python {listed(sorted(pythons), 'or')}")
    if wishes.python and wishes.python.is_free_threaded:
        if not releases.FREE_THREADED_PYTHON.covers(block.series):
            raise _MisfitError(f"{block.series} cannot select a free-threaded Python")
    return tuple(sorted(pythons))


def _downloaded_clang(block: Release, wishes: Wishes) -> Version | None:
    toolchain, glibc = block.hermetic_toolchain, wishes.target and wishes.target.glibc
    if not toolchain or wishes.amd_gpus or (glibc and glibc < toolchain.glibc):
        return None
    is_registered = wishes.os == System.LINUX and wishes.arch in toolchain.architectures
    return toolchain.clang if is_registered else None


def _facts(setup: Setup, wishes: Wishes) -> Facts:
    family = setup.compiler.split()[0].lower().replace("xcode", "apple_clang")
    return Facts(
        tensorflow=setup.tag,
        system=wishes.os,
        arch=wishes.arch,
        product=wishes.products,
        compiler=None if wishes.amd_gpus else family,
        compiler_version=Version.search(setup.compiler),
        gpu="rocm" if wishes.amd_gpus else "none",
        python=wishes.python and wishes.python.number,
        bazel=setup.bazel,
        cpu_feature=wishes.target and wishes.target.features,
    )


def _cuda_setup(setup: Setup, wishes: Wishes, facts: Facts) -> CudaSetup:
    """The tested compiler if some toolkit suits it and the GPUs, and otherwise nvcc."""
    if wishes.capabilities[0] < limits.OLDEST_FOR_TENSORFLOW:
        raise _MisfitError(f"TensorFlow needs capability {limits.OLDEST_FOR_TENSORFLOW} or more")
    names = tuple(map(str, wishes.capabilities))
    if unknown := [name for name in names if not limits.toolkits_for(name)]:
        raise _MisfitError(f"its table of toolkits has no capability {unknown[0]}")
    cuda, cudnn, offer = _on_offer(setup, wishes)
    family = Family(setup.compiler.split()[0].lower())
    tested = Compilers(family, Version.search(setup.compiler), uses_nvcc=family != Family.CLANG)
    usual, ways = Choice(names, cuda, cudnn, tested), [tested, tested._replace(uses_nvcc=True)]
    is_hermetic = releases.HERMETIC_CUDA.covers(setup.release)
    tree = solver.Tree(facts, solver.downloads_of_release(setup.release) if is_hermetic else None)
    if error := solver.first_error(Choice(names), tree):  # No toolkit and no compiler can help.
        raise _MisfitError(f"{setup.release} is ruled out: {error.finding.message}")
    # A known problem that no choice avoids may have a cure of its own, so it is only named.
    for each in (tree, tree._replace(facts=None)):
        if solution := solver.solve(usual, each, offer, ways):
            toolkit, on_jetson = solution.choice.cuda, any(map(is_jetson, wishes.capabilities))
            driver = wishes.oldest_driver(toolkit) if toolkit and not on_jetson else None
            return CudaSetup(usual, solution, driver)
    needed = listed(f"{name} needs {_toolkits_text(name)}" for name in names)
    known = _range_text([each.series for each in offer if each] or [cuda.series])
    raise _MisfitError(f"{setup.release} is known to take CUDA {known}, while capability {needed}")


def _on_offer(setup: Setup, wishes: Wishes) -> tuple[Version, Version, solver.Offer]:
    """The usual CUDA and cuDNN, and all that may replace them.

    There is no older major version among those: the sources move on, whatever the lists keep.
    """
    cuda, cudnn = setup.tested.cuda, setup.tested.cudnn
    if not (cuda and cudnn):
        raise _MisfitError(f"{setup.release} has no CUDA build for {wishes.os.label}")
    jetpacks = {JETPACKS[str(gpu)] for gpu in wishes.capabilities if is_jetson(gpu)}
    if len(jetpacks) > 1:
        raise _MisfitError("no one JetPack serves these Jetsons")
    jetpack = [(Version.parse(first), Version.parse(second)) for first, second in jetpacks]
    if hermetic := release_of(setup.release).hermetic_cuda:
        downloads = solver.downloads_of_release(setup.release)
        near_cuda, near_cudnn = jetpack[0] if jetpack else (hermetic.cuda, hermetic.cudnn)
        cudas = [
            each
            for each in nearest_first(downloads.cuda, near_cuda)
            if each.major >= hermetic.cuda.major and (not jetpack or each.starts_with(near_cuda))
        ]
        cudnns = nearest_first(downloads.cudnn, near_cudnn)
        return hermetic.cuda, hermetic.cudnn, dict.fromkeys(cudas, cudnns)
    # An installed pair is the tested one, or one that a later release was tested with.
    rows = filter(None, (tested_with(each, System.LINUX) for each in reversed(known_releases())))
    later = [(row.cuda, row.cudnn) for row in rows if row.cuda and row.cudnn and row.cuda > cuda]
    # cuDNN 8 moved its version to a header that older releases do not look in.
    reads_8 = "cudnn_version.h" in releases.look_up(setup.release, releases.CUDNN_HEADERS)
    offer: dict[Version | None, list[Version | None]] = {}
    for toolkit, library in jetpack or [(cuda, cudnn), *later]:
        if toolkit.major == cuda.major and (library.major < 8 or reads_8):
            offer.setdefault(toolkit, []).append(library)
    return cuda, cudnn, offer


def _toolkits_text(capability: str) -> str:
    if capability in JETPACKS:
        return f"JetPack's CUDA {JETPACKS[capability][0]}"
    return f"CUDA {limits.toolkits_for(capability)}"


def _range_text(versions: list[Version]) -> str:
    first, last = min(versions), max(versions)
    return str(first) if first == last else f"{first} to {last}"


class _Wish(NamedTuple):
    name: str
    give_up: Callable[[Wishes], Wishes]


def _clash(wishes: Wishes) -> Finding:
    """Which wishes clash, and the nearest way to meet each."""
    clashing, narrowed = _fewest_that_clash(wishes)
    if len(clashing) == 1:
        known = buildable_releases()
        reason = _reason(narrowed.release or known[0], narrowed)
        message = f"tfcfg knows no build for {clashing[0].name}: {reason}"
        fix = f"Its facts cover TensorFlow {_range_text(known)}, and it does not guess beyond them."
        return Code("beyond-the-data").finding(message, fix=fix)
    ways = (_way_without(wish, wishes, narrowed) for wish in reversed(clashing))
    message = f"no one build serves {listed(wish.name for wish in clashing)}"
    return Code("wishes-clash").finding(message, fix="\n".join(ways))


def _each_wish(wishes: Wishes) -> Iterator[_Wish]:
    for gpu in wishes.gpus:
        yield _Wish(str(gpu), partial(_without_gpu, gpu))
    if wishes.python:
        yield _Wish(f"Python {wishes.python}", lambda each: each._replace(python=None))
    if wishes.release:
        yield _Wish(f"TensorFlow {wishes.release}", lambda each: each._replace(release=None))
    if libraries := [product for product in wishes.products if product != Product.WHEEL]:
        name = f"the product {listed(libraries)}"
        yield _Wish(name, lambda each: each._replace(products=(Product.WHEEL,)))
    yield _Wish(wishes.platform, _on_the_usual_platform)


def _without_gpu(gpu: Gpu, wishes: Wishes) -> Wishes:
    return wishes._replace(gpus=tuple(each for each in wishes.gpus if each != gpu))


def _on_the_usual_platform(wishes: Wishes) -> Wishes:
    arch = "aarch64" if any(map(comes_with_arm, wishes.gpus)) else "x86_64"
    return wishes._replace(os=System.LINUX, arch=arch)


def _fewest_that_clash(wishes: Wishes) -> tuple[list[_Wish], Wishes]:
    """Gives up each wish in turn, and takes it back if the rest can then be met."""
    clashing = []
    for wish in reversed(list(_each_wish(wishes))):
        if next(_fitting_setups(wish.give_up(wishes)), None):
            clashing.append(wish)
        else:
            wishes = wish.give_up(wishes)
    return clashing[::-1], wishes


def _way_without(wish: _Wish, every: Wishes, narrowed: Wishes) -> str:
    """The releases for the rest of the clash, and why the nearest of them fails this wish."""
    for wishes in map(wish.give_up, (every, narrowed)):  # Other wishes are kept if they can be.
        if fitting := [setup.release for setup in _fitting_setups(wishes)]:
            break
    where = f" for {wishes.platform}" if wishes.platform != every.platform else ""
    if narrowed.release and not wish.give_up(narrowed).release:
        return f"In place of {narrowed.release}, take TensorFlow {_range_text(fitting)}{where}."
    # The nearest is the one next to a release that was asked for, or else the newest.
    later = [each for each in fitting if narrowed.release and each >= narrowed.release[:2]]
    reason = _reason(min(later, default=max(fitting)), narrowed)
    return f"If you give up {wish.name}, take TensorFlow {_range_text(fitting)}{where} ({reason})."


def _reason(release: Version, wishes: Wishes) -> str:
    try:
        _setup_for(release, wishes)
    except _MisfitError as misfit:
        return str(misfit)
    return f"you asked for {wishes.release}"

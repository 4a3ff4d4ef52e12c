"""Whether one release can meet the wishes, and with which tools."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from tfcfg.base import Finding, System, Version, listed
from tfcfg.knowledge import cuda as limits
from tfcfg.knowledge import cuda_solver as solver
from tfcfg.knowledge import releases
from tfcfg.knowledge.catalogue import not_cured_by_write
from tfcfg.knowledge.compilers import Family
from tfcfg.knowledge.conditions import Facts
from tfcfg.knowledge.cuda_solver import Choice, Compilers, nearest_first
from tfcfg.knowledge.gpus import JETPACKS, comes_with_arm, is_jetson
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
from tfcfg.recommend.wishes import Wishes

TESTED_ARCH = "x86_64"
"""The architecture that upstream's table of tested builds is about."""


class MisfitError(Exception):
    """A release cannot meet the wishes. The text says why, as a clause."""


class CudaRecipe(NamedTuple):
    usual: Choice
    """The tested compiler, with the versions that the release downloads or was tested with."""
    solution: solver.Solution
    driver: str | None
    """The oldest that will do. None on a Jetson, whose driver comes with JetPack."""

    @property
    def choice(self) -> Choice:
        return self.solution.choice


class Recipe(NamedTuple):
    tag: Version
    """The release to check out, with its patch number."""
    tested: Tested
    """Upstream's row for this release or, if it has none, for the nearest before it."""
    pythons: tuple[Version, ...]
    compiler: str
    downloads_compiler: bool
    bazel: str | None
    cuda: CudaRecipe | None
    problems: list[Finding]
    """The known problems that this build would meet, and that `write` does not cure."""
    passed_over: tuple[Recipe, ...] = ()
    """Those of newer releases, which fit but have more known errors."""

    @property
    def release(self) -> Version:
        return self.tag.series

    @property
    def has_tested_row(self) -> bool:
        return self.tested.release == self.release


def buildable_releases() -> list[Version]:
    """Those that tfcfg has rules for, the newest first."""
    return [each for each in known_releases() if not releases.OLDER_THAN_TFCFG.covers(each)]


def fitting_recipes(wishes: Wishes) -> Iterator[Recipe]:
    """The newest release first."""
    for release in [wishes.release] if wishes.release else buildable_releases():
        with suppress(MisfitError):
            yield recipe_for(release, wishes)


def recipe_for(release: Version, wishes: Wishes) -> Recipe:
    """Raise MisfitError with the reason if this release cannot meet the wishes."""
    block = release_of(release)
    patches = [wheel.version for wheel in block.wheels] or [Version((*block.series, 0))]
    if release.series not in buildable_releases() or release > max(patches):
        raise MisfitError("that release is not in its tables")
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
    recipe = Recipe(tag, tested, pythons, compiler, bool(downloaded), bazel, None, [])
    facts = _facts(recipe, wishes)
    if wishes.capabilities:
        cuda = _cuda_recipe(recipe, wishes, facts)
        recipe, facts = recipe._replace(cuda=cuda), cuda.choice.added_to(facts)
    problems = [each.finding(build=facts) for each in not_cured_by_write() if each.holds_for(facts)]
    return recipe._replace(problems=problems)


def _check_platform(block: Release, tested: Tested, wishes: Wishes) -> None:
    if tested.build_tool != BuildTool.BAZEL:
        raise MisfitError(f"on Windows, {block.series} is built with CMake; see `tfcfg cmake`")
    for gpu in filter(comes_with_arm, wishes.gpus):
        if (wishes.os, wishes.arch) != (System.LINUX, "aarch64"):
            raise MisfitError(f"{gpu} is sold only in machines that run Linux on aarch64")
    if wishes.os == System.LINUX:
        return  # Distributions build it for architectures that upstream has no wheel for.
    platforms = {(wheel.os, wheel.arch) for wheel in block.wheels}
    is_tested = tested.release == block.series and wishes.arch == TESTED_ARCH
    if not is_tested and (wishes.os, wishes.arch) not in platforms:
        raise MisfitError(f"{block.series} was neither tested nor published for {wishes.platform}")


def _check_products(release: Version, wishes: Wishes) -> None:
    """What `build` would refuse once it has the tree."""
    if Product.LITE in wishes.products and not releases.LITE_HAS_LIBRARY.covers(release):
        raise MisfitError(f"{release} has no shared library of TensorFlow Lite")
    if wishes.os != System.WINDOWS or wishes.products == (Product.WHEEL,):
        return
    if not releases.NAMES_LIBRARIES_BY_SYSTEM.covers(release):
        raise MisfitError(f"on Windows, {release} has no DLL that a program can link to")
    if Product.CXX in wishes.products and releases.PYWRAP.covers(release):
        raise MisfitError(f"on Windows, the DLL of {release} does not export the C++ API")


def _check_amd_gpus(block: Release, wishes: Wishes) -> None:
    if wishes.amd_gpus and wishes.capabilities:
        raise MisfitError("one build serves either NVIDIA's GPUs or AMD's")
    if wishes.amd_gpus and wishes.os != System.LINUX:
        raise MisfitError("the build for ROCm is for Linux only")
    for name in wishes.amd_gpus:
        if name not in block.amd_gpus:
            raise MisfitError(f"{block.series} is not known to list {name} among its GPUs")


def _pythons(block: Release, tested: Tested, wishes: Wishes) -> tuple[Version, ...]:
    """Those that it was tested with, or has wheels for."""
    pythons = {python for wheel in block.wheels for python in wheel.pythons}
    if tested.release == block.series or not pythons:
        pythons.update(series_in(tested.pythons))
    if wishes.python and wishes.python.number not in pythons:
        raise MisfitError(f"{block.series} is for Python {listed(sorted(pythons), 'or')}")
    if wishes.python and wishes.python.is_free_threaded:
        if not releases.FREE_THREADED_PYTHON.covers(block.series):
            raise MisfitError(f"{block.series} cannot select a free-threaded Python")
    return tuple(sorted(pythons))


def _downloaded_clang(block: Release, wishes: Wishes) -> Version | None:
    toolchain, glibc = block.hermetic_toolchain, wishes.target and wishes.target.glibc
    if not toolchain or wishes.amd_gpus or (glibc and glibc < toolchain.glibc):
        return None
    is_registered = wishes.os == System.LINUX and wishes.arch in toolchain.architectures
    return toolchain.clang if is_registered else None


def _facts(recipe: Recipe, wishes: Wishes) -> Facts:
    family = recipe.compiler.split()[0].lower().replace("xcode", "apple_clang")
    return Facts(
        tensorflow=recipe.tag,
        system=wishes.os,
        arch=wishes.arch,
        product=wishes.products,
        compiler=None if wishes.amd_gpus else family,
        compiler_version=Version.search(recipe.compiler),
        gpu="rocm" if wishes.amd_gpus else "none",
        python=wishes.python and wishes.python.number,
        bazel=recipe.bazel,
        cpu_feature=wishes.target and wishes.target.features,
    )


def _cuda_recipe(recipe: Recipe, wishes: Wishes, facts: Facts) -> CudaRecipe:
    """The tested compiler if some toolkit suits it and the GPUs, and otherwise nvcc."""
    if wishes.capabilities[0] < limits.OLDEST_FOR_TENSORFLOW:
        raise MisfitError(f"TensorFlow needs capability {limits.OLDEST_FOR_TENSORFLOW} or more")
    names = tuple(map(str, wishes.capabilities))
    if unknown := [name for name in names if not limits.toolkits_for(name)]:
        raise MisfitError(f"its table of toolkits has no capability {unknown[0]}")
    cuda, cudnn, offer = _on_offer(recipe, wishes)
    family = Family(recipe.compiler.split()[0].lower())
    tested = Compilers(family, Version.search(recipe.compiler), uses_nvcc=family != Family.CLANG)
    usual, ways = Choice(names, cuda, cudnn, tested), [tested, tested._replace(uses_nvcc=True)]
    is_hermetic = releases.HERMETIC_CUDA.covers(recipe.release)
    tree = solver.Tree(facts, solver.downloads_of_release(recipe.release) if is_hermetic else None)
    if error := solver.first_error(Choice(names), tree):  # No toolkit and no compiler can help.
        raise MisfitError(f"{recipe.release} is ruled out: {error.finding.message}")
    # A known problem that no choice avoids may have a cure of its own, so it is only named.
    for each in (tree, tree._replace(facts=None)):
        if solution := solver.solve(usual, each, offer, ways):
            toolkit, on_jetson = solution.choice.cuda, any(map(is_jetson, wishes.capabilities))
            driver = wishes.oldest_driver(toolkit) if toolkit and not on_jetson else None
            return CudaRecipe(usual, solution, driver)
    needed = listed(f"{name} needs {_toolkits_text(name)}" for name in names)
    known = range_text([each.series for each in offer if each] or [cuda.series])
    raise MisfitError(f"{recipe.release} is known to take CUDA {known}, while capability {needed}")


def _on_offer(recipe: Recipe, wishes: Wishes) -> tuple[Version, Version, solver.Offer]:
    """The usual CUDA and cuDNN, and all that may replace them.

    There is no older major version among those: the sources move on, whatever the lists keep.
    """
    cuda, cudnn = recipe.tested.cuda, recipe.tested.cudnn
    if not (cuda and cudnn):
        raise MisfitError(f"{recipe.release} has no CUDA build for {wishes.os.label}")
    jetpacks = {JETPACKS[str(gpu)] for gpu in wishes.capabilities if is_jetson(gpu)}
    if len(jetpacks) > 1:
        raise MisfitError("no one JetPack serves these Jetsons")
    jetpack = [(Version.parse(first), Version.parse(second)) for first, second in jetpacks]
    if hermetic := release_of(recipe.release).hermetic_cuda:
        downloads = solver.downloads_of_release(recipe.release)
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
    reads_8 = "cudnn_version.h" in releases.look_up(recipe.release, releases.CUDNN_HEADERS)
    offer: dict[Version | None, list[Version | None]] = {}
    for toolkit, library in jetpack or [(cuda, cudnn), *later]:
        if toolkit.major == cuda.major and (library.major < 8 or reads_8):
            offer.setdefault(toolkit, []).append(library)
    return cuda, cudnn, offer


def _toolkits_text(capability: str) -> str:
    if capability in JETPACKS:
        return f"JetPack's CUDA {JETPACKS[capability][0]}"
    return f"CUDA {limits.toolkits_for(capability)}"


def range_text(versions: list[Version]) -> str:
    first, last = min(versions), max(versions)
    return str(first) if first == last else f"{first} to {last}"

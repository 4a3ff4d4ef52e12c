"""What is known of each release of TensorFlow, which is one block of releases.yaml.

releases.schema.json says what a block may hold. Each block is parsed when it is first asked for.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from tfcfg.base import Code, Finding, Span, System, Version, Word, listed
from tfcfg.base.tables import parse_tables

FILE = Path(__file__).with_name("releases.yaml")


class BuildTool(Word):
    BAZEL = "Bazel"
    CMAKE = "CMake"


class Tested(NamedTuple):
    """The configuration that TensorFlow's maintainers tested, for one release on one system."""

    os: System
    release: Version
    pythons: tuple[Span, ...]
    compiler: str
    """`GCC 9.3.1`, `Clang 17.0.6`, `MSVC 2019` or `Xcode`."""
    build_tool: BuildTool
    build_tool_versions: Span
    cuda: Version | None
    cudnn: Version | None

    @property
    def python_versions(self) -> str:
        return listed(self.pythons, "or")

    @property
    def uses_clang(self) -> bool:
        return self.compiler.startswith("Clang")

    def has_python(self, version: Version) -> bool:
        return any(span.covers(version) for span in self.pythons)

    def untested(self, used: str, tested: object, *, fix: str, place: str | None = None) -> Finding:
        """A note, such as for `used="CUDA 12.1"` and `tested="CUDA 12.5"`."""
        message = f"TensorFlow {self.release} was tested with {tested}, not {used}"
        return Code("untested-version").finding(
            message, fix=f"It may well work. If not, {fix}", place=place
        )

    def note(self, *, gpu: bool) -> Finding:
        """The whole combination, for a machine that cannot build the release."""
        parts = [
            f"Python {self.python_versions}",
            self.compiler,
            f"{self.build_tool} {self.build_tool_versions}",
            *([f"CUDA {self.cuda}", f"cuDNN {self.cudnn}"] if gpu and self.cuda else []),
        ]
        return Code("tested-configuration").finding(
            f"TensorFlow {self.release} was tested on {self.os.label} with {listed(parts)}"
        )


class Wheel(NamedTuple):
    """A wheel that is published under the name `tensorflow`."""

    version: Version
    os: System
    arch: str
    pythons: tuple[Version, ...]
    glibc: Version | None
    is_measured: bool
    """If not, the fields after this one are unknown and empty."""
    cuda: Version | None
    cudnn: Version | None
    sass: tuple[int, ...]
    ptx: tuple[int, ...]


class HermeticToolchain(NamedTuple):
    """The Clang and the sysroot that Bazel downloads."""

    clang: Version
    glibc: Version
    architectures: tuple[str, ...]


class HermeticCuda(NamedTuple):
    """The CUDA and cuDNN that Bazel downloads by default, and the others that it can download."""

    cuda: Version
    cudnn: Version
    rules: str
    """The commit of rules_ml_toolchain that the tree pins. Empty if it has lists of its own."""
    cudas: tuple[Version, ...]
    cudnns: tuple[Version, ...]


class Release(NamedTuple):
    series: Version
    tested: Mapping[System, Tested]
    bazel: str | None
    """The version in .bazelversion, where upstream's table names none."""
    preferred_llvm: tuple[int, ...]
    hermetic_toolchain: HermeticToolchain | None
    hermetic_cuda: HermeticCuda | None
    abseil: str | None
    amd_gpus: tuple[str, ...]
    pins: tuple[str, ...]
    wheels: tuple[Wheel, ...]
    """The newest patch first."""


def known_releases() -> list[Version]:
    """The series that have a block, the newest first."""
    return sorted(_blocks(), reverse=True)


@cache
def release_of(release: Version) -> Release:
    """The block of this release or, if it has none, of the last one before it."""
    earlier = [series for series in _blocks() if series <= release.series]
    return _read_block(max(earlier, default=min(_blocks())))


def tested_with(release: Version, os: System) -> Tested | None:
    """None for a release that upstream's table lacks on this system."""
    block = release_of(release)
    return block.tested.get(os) if block.series == release.series else None


def nearest_tested(release: Version, os: System) -> Tested:
    """The release itself or else the last before it, since the table has gaps and an end."""
    earlier = [each for each in known_releases() if each <= release_of(release).series]
    return next(filter(None, (tested_with(series, os) for series in earlier)))


def hermetic_toolchain(release: Version) -> HermeticToolchain:
    """A snapshot can have one before its release does, so this may be that of a later release."""
    return next(filter(None, (block.hermetic_toolchain for block in _from(release))))


def hermetic_cuda(release: Version) -> HermeticCuda:
    """That of this release, or else of the first one that downloads CUDA."""
    return next(filter(None, (block.hermetic_cuda for block in _from(release))))


def runtime_pins(release: Version) -> tuple[str, ...]:
    """The requirements, for pip, that a wheel of this release needs beyond those that it states."""
    return release_of(release).pins


def versions_in(text: str) -> tuple[Version, ...]:
    """The versions in a text such as `12.5.1 12.6.3`, the oldest first."""
    return tuple(sorted(map(Version.parse, text.split())))


def series_in(spans: tuple[Span, ...]) -> tuple[Version, ...]:
    """3.9, 3.10 and 3.11 for the span from 3.9 to 3.11."""
    ends = (map(Version.parse, span) for span in spans)
    return tuple(Version((low[0], n)) for low, high in ends for n in range(low[1], high[1] + 1))


def _from(release: Version) -> Iterator[Release]:
    """This release, then the later ones, and last the earlier ones."""
    start = release_of(release).series
    later = sorted(series for series in _blocks() if series >= start)
    return map(_read_block, [*later, *known_releases()])


@cache
def _blocks() -> dict[Version, str]:
    texts = re.split(r"(?m)^(?=- release: )", FILE.read_text(encoding="utf-8"))[1:]
    return {Version.parse(text.split()[2].strip("\"'")): text for text in texts}


@cache
def _read_block(series: Version) -> Release:
    [block] = parse_tables(_blocks()[series])
    rows = {System(os): row for os, row in block.get("tested", {}).items()}
    toolchain, cuda = block.get("hermetic_toolchain"), block.get("hermetic_cuda")
    return Release(
        series,
        {os: _read_tested(os, series, row) for os, row in rows.items()},
        block.get("bazel"),
        tuple(map(int, block.get("preferred_llvm", ()))),
        _read_toolchain(toolchain) if toolchain else None,
        _read_cuda(cuda) if cuda else None,
        block.get("abseil"),
        tuple(block.get("rocm", "").split()),
        tuple(block.get("pins", ())),
        tuple(wheel for patch in block.get("wheels", ()) for wheel in _read_wheels(patch)),
    )


def _read_tested(os: System, series: Version, row: Mapping[str, str]) -> Tested:
    tool = BuildTool.BAZEL if "bazel" in row else BuildTool.CMAKE
    pythons, [versions] = _spans(row["python"]), _spans(row[tool.lower()])
    cuda, cudnn = _version(row, "cuda"), _version(row, "cudnn")
    return Tested(os, series, pythons, row["compiler"], tool, versions, cuda, cudnn)


def _read_toolchain(data: Mapping[str, Any]) -> HermeticToolchain:
    clang, glibc = Version.parse(data["clang"]), Version.parse(data["glibc"])
    return HermeticToolchain(clang, glibc, tuple(data["architectures"]))


def _read_cuda(data: Mapping[str, Any]) -> HermeticCuda:
    cuda, cudnn = (Version.parse(data["default"][name]) for name in ("cuda", "cudnn"))
    cudas, cudnns = (versions_in(data.get(name, "")) for name in ("cuda", "cudnn"))
    return HermeticCuda(cuda, cudnn, data.get("rules", ""), cudas, cudnns)


def _read_wheels(patch: Mapping[str, Any]) -> Iterator[Wheel]:
    for platform, data in patch["platforms"].items():
        os, arch = platform.split("-")
        yield Wheel(
            Version.parse(patch["version"]),
            System(os),
            arch,
            series_in(_spans(patch["python"])),
            _version(data, "glibc"),
            "measured" in data,
            _version(data, "cuda"),
            _version(data, "cudnn"),
            tuple(map(int, data.get("sass", ()))),
            tuple(map(int, data.get("ptx", ()))),
        )


def _version(data: Mapping[str, str], key: str) -> Version | None:
    return Version.parse(data[key]) if key in data else None


def _spans(text: str) -> tuple[Span, ...]:
    """`2.7 3.5-3.7` is two spans."""
    ends = (word.split("-") for word in text.split())
    return tuple(Span(each[0], each[-1]) for each in ends)

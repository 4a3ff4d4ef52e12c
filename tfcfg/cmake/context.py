"""What the rules of the CMake build are given: the checkout's project, and the Windows machine."""

import ntpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import PureWindowsPath
from typing import Any, Literal, NamedTuple, TypeVar

import attrs

from tfcfg.base import Code, Finding, InputError, Span, System, Version
from tfcfg.bazel.entries import DEFAULT
from tfcfg.checkout import Checkout
from tfcfg.host import Host
from tfcfg.knowledge.compilers import VISUAL_STUDIOS
from tfcfg.planning.context import Context
from tfcfg.rendering.goals import library_targets
from tfcfg.settings import Settings, keys
from tfcfg.settings.assignments import Assignment
from tfcfg.settings.declaration import Setting
from tfcfg.settings.layers import in_force

SOURCE_DIR = "tensorflow/contrib/cmake"
LISTS = f"{SOURCE_DIR}/CMakeLists.txt"
VCVARS = "vcvars64.bat"

# Anywhere else, a # may be in a string that holds a line of C.
_COMMENT = re.compile(r"(?m)(?:^|(?<=\)))[ \t]*#.*")
_DECLARATION = re.compile(
    r'(?i:\boption)\s*\(\s*(\w+)|(?i:\bset)\s*\(\s*(\w+)\s+(?:"[^"\n]*"|[^\s"()]+)\s+CACHE\b'
)

_ABSOLUTE = re.compile(r"[A-Za-z]:[\\/]|[\\/]{2}[^\\/]+[\\/][^\\/]")
_FORBIDDEN = re.compile(r'["<>|?*\x00-\x1f\ud800-\udfff]|(?<!^[A-Za-z]):')
_VARIABLE = re.compile(r"%[\w()]+%")

T = TypeVar("T")


class Project(NamedTuple):
    options: frozenset[str]
    """The names that it declares, with `option` or in the cache."""
    oldest_cmake: Version | None
    fixed_cudnn: str | None
    """The major version that it writes into cuda_config.h, whatever is installed."""
    capabilities: tuple[str, ...]
    """The compute capabilities that it hard-codes."""


def read_project(checkout: Checkout) -> Project:
    text = checkout.read(LISTS)
    if text is None:
        command = " ".join(["bazel build", *library_targets(checkout, System.WINDOWS, "c++")])
        raise Code("no-cmake-build").error(
            f"this tree of TensorFlow {checkout.release} has no {LISTS}",
            fix="That build was last tested in 1.10, and removed in 2.1. Bazel builds the C++\n"
            f"library, libtensorflow_cc: run `tfcfg write`, then `{command}`.",
            place=str(checkout.root),
        )
    text = _COMMENT.sub("", text)
    cudnn = re.search(r'(?:TF_CUDNN_VERSION \\"|cudnn)64_([0-9]{1,2})\b', text)
    return Project(
        frozenset(option or cached for option, cached in _DECLARATION.findall(text)),
        Version.search(text, after=r"(?i:cmake_minimum_required)\s*\(\s*VERSION\s+"),
        cudnn[1] if cudnn else None,
        tuple(dict.fromkeys(re.findall(r'CudaVersion\(\\"([0-9]{1,2}\.[0-9])\\"\)', text))),
    )


def is_windows_path(path: str) -> bool:
    """Whether it starts from a drive or a network share."""
    return bool(_ABSOLUTE.match(path))


def for_cmake(path: str | None) -> str | None:
    """With forward slashes, since the project puts some paths into C strings."""
    return PureWindowsPath(path).as_posix() if path else None


def path_obstacle(path: str, *, in_batch: bool = False) -> str | None:
    """Why a path would not reach CMake unchanged, as the end of a sentence. None if it would."""
    if forbidden := _FORBIDDEN.search(path):
        return f"holds {forbidden[0]!r}, which Windows does not allow there"
    if ";" in path:
        return "holds a semicolon (;), where CMake would split it into a list"
    if in_batch and "%" in path:
        return "holds a percent sign (%), which batch files expand"
    if in_batch and not path.isascii():
        letter = next(letter for letter in path if not letter.isascii())
        return f"holds {letter!r}, and cmd.exe reads only ASCII alike in every code page"
    return None


def generator_of(year: str) -> str:
    return f"Visual Studio {VISUAL_STUDIOS[year]} {year}"


def builds_here(host: Host) -> bool:
    """Whether the host really is Windows. `--host-os windows` does not make its tools usable."""
    return host.os == System.WINDOWS and is_windows_path(host.environ.get("SYSTEMROOT", ""))


def installed_visual_studios(host: Host) -> dict[str, str]:
    """The vcvars64.bat of each year that has the 64-bit C++ tools, oldest first."""
    return {year: path for year, path in sorted(_possible_vcvars(host)) if host.exists(path)}


def cuda_variable(version: str) -> str:
    """Where NVIDIA's installer records a toolkit. CUDA_PATH is only the one installed last."""
    return f"CUDA_PATH_V{version.replace('.', '_')}"


def _possible_vcvars(host: Host) -> Iterator[tuple[str, str]]:
    programs = host.environ.get("PROGRAMFILES(X86)", r"C:\Program Files (x86)")
    usual = ntpath.join(programs, r"Microsoft Visual Studio 14.0\Common7\Tools")
    tools = host.environ.get("VS140COMNTOOLS", usual)
    yield "2015", ntpath.normpath(ntpath.join(tools, r"..\..\VC\bin\amd64", VCVARS))

    vswhere = ntpath.join(programs, r"Microsoft Visual Studio\Installer\vswhere.exe")
    if host.exists(vswhere):
        for year, major in list(VISUAL_STUDIOS.items())[1:]:
            query = ["-products", "*", "-version", f"[{major}.0,{major + 1}.0)", "-utf8"]
            answer = host.run([vswhere, *query, "-property", "installationPath"]).checked()
            for root in answer.stdout.splitlines():
                yield year, ntpath.join(root, r"VC\Auxiliary\Build", VCVARS)


class Entry(NamedTuple):
    """One variable of CMake's initial cache."""

    name: str
    value: str
    type: Literal["BOOL", "STRING", "PATH", "FILEPATH"]
    setting: str
    """The key of the setting that decides it."""
    source: str


Outcome = Entry | Finding
Rule = Callable[["CMakeContext"], Iterable[Outcome]]


class CMakeContext(Context):
    """A Context in which the CMakeLists.txt, not `./configure`, decides what is on offer."""

    def __init__(self, checkout: Checkout, settings: Settings, host: Host) -> None:
        super().__init__(checkout, settings, host)
        self.project = read_project(checkout)
        self.builds_here = builds_here(host)

    def offers(self, setting: Setting[T]) -> bool:
        return True

    def assignment(self, setting: Setting[T]) -> Assignment | None:
        return in_force(self._readable_settings, setting, None)

    @cached_property
    def _readable_settings(self) -> Settings:
        """The assignments for this release, whichever releases Bazel has each setting in."""
        assignments = tuple(
            item._replace(section=None)
            for item in self.settings.assignments
            if item.is_for(self.release) and not self.passes_over(item)
        )
        return attrs.evolve(self.settings, assignments=assignments)

    def passes_over(self, item: Assignment) -> bool:
        """True for a variable of another release, or one that holds a path of this machine."""
        if not item.variable:
            return False
        is_local_path = keys.SETTINGS[item.key].kind.holds_paths and not is_windows_path(
            str(item.value)
        )
        return not self.knows(item) or (is_local_path and not self.builds_here)

    def knows(self, item: Assignment) -> bool:
        return not item.variable or self.has(item.variable.releases)

    def entry(self, name: str, value: str | bool, setting: Setting[Any]) -> Entry:
        source = self.place(setting) or DEFAULT
        if isinstance(value, bool):
            return Entry(name, "ON" if value else "OFF", "BOOL", setting.key, source)
        return Entry(name, value, "STRING", setting.key, source)

    def option(
        self, name: str, value: str | bool, setting: Setting[Any], since: Span | None = None
    ) -> Iterator[Entry]:
        """An option of the CMakeLists.txt. Turning on one that it does not declare is an error."""
        if name in self.project.options:
            yield self.entry(name, value, setting)
        elif value:
            other = f"TensorFlow {since.first} to 1.10" if since else "a release that has it"
            raise self.cannot_build(
                setting,
                f"TensorFlow {self.release} cannot honour {setting.key}: {LISTS} has no {name}",
                fix=f"Remove the setting, or build {other}.",
            )

    def cannot_build(self, setting: Setting[Any], message: str, *, fix: str) -> InputError:
        return Code("cmake-cannot-build").error(message, fix=fix, place=self.place(setting))

    def location(self, setting: Setting[str]) -> str | None:
        """The path that a setting names. Only on Windows itself can it be checked to exist."""
        path = self.get(setting)
        if path and self.builds_here:
            path = self.host.which(path) or path
            if not self.host.exists(path):
                raise self.not_found(setting, f"{path} does not exist")
        elif path and not is_windows_path(path):
            problem = f"is {path}, which is not a path on the Windows machine"
            if variable := _VARIABLE.search(path):
                problem = f"has no drive letter, since {variable[0]} is not expanded"
            raise Code("bad-windows-path").error(
                f"{setting.key} {problem}",
                fix="Give the whole path there, with its drive letter, or leave the setting out.",
                place=self.place(setting),
            )
        return path

    def path_option(
        self,
        name: str,
        path: str | None,
        setting: Setting[str],
        kind: Literal["PATH", "FILEPATH"] = "FILEPATH",
    ) -> Iterator[Outcome]:
        """With no path, CMake is left to search."""
        if path:
            yield from self.check_path(path, setting)
            yield self.entry(name, path, setting)._replace(type=kind)

    def check_path(
        self, path: str, setting: Setting[str], *, in_batch: bool = False
    ) -> Iterator[Finding]:
        if problem := path_obstacle(path, in_batch=in_batch):
            raise Code("bad-windows-path").error(
                f"the path for {setting.key}, {path}, {problem}",
                fix="Give a path without that: move the folder, or reach it with `mklink /j`.",
                place=self.place(setting),
            )
        if variable := _VARIABLE.search(path):
            yield Code("variable-in-path").finding(
                f"{variable[0]} in {setting.key} is not expanded", place=self.place(setting)
            )

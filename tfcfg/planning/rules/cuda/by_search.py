"""The middle way to find CUDA: a search under a list of folders, guided by headers' versions.

Bazel repeats the search when the build starts. Here it serves to fail early and to find the
toolkit; the user's own values are passed on as they are.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tfcfg.base import InputError, System, Version, listed
from tfcfg.host.gpus import cached_libraries, cuda_version_in, library_version_in
from tfcfg.knowledge import releases
from tfcfg.knowledge.catalogue import problem
from tfcfg.knowledge.cuda import CUBLAS, MATH_LIBRARIES
from tfcfg.planning.context import Context, Outcome
from tfcfg.settings import keys
from tfcfg.settings.declaration import Setting

_MISSING = problem("cuda-component-not-found").code

_HEADER_FOLDERS = (
    *("", "include", "include/cuda", "include/*-linux-gnu", "targets/x86_64-linux/include"),
    *("extras/CUPTI/include", "include/cuda/CUPTI", "local/cuda/extras/CUPTI/include"),
)
_LIBRARY_FOLDERS = (
    *("", "lib64", "lib", "lib/*-linux-gnu", "lib/x64", "local/cuda/lib64"),
    *("extras/CUPTI/*", "local/cuda/extras/CUPTI/lib64"),
)
_PROGRAM_FOLDERS = ("", "bin", "local/cuda/bin")
_DEVICE_FOLDERS = (
    *("nvvm/libdevice", "share/cuda", "lib/nvidia-cuda-toolkit/libdevice"),
    "local/cuda/nvvm/libdevice",
)

_PASSED_ON: Sequence[Setting[Any]] = (
    keys.CUDA_VERSION,
    keys.CUDA_CUBLAS_VERSION,
    keys.CUDA_CUDNN_VERSION,
    keys.CUDA_TENSORRT_VERSION,
    keys.CUDA_NCCL_VERSION,
    keys.CUDA_SEARCH_PATHS,
    keys.CUDA_PATH,
    keys.CUDA_CUDNN_PATH,
    keys.CUDA_NCCL_PATH,
    keys.CUDA_NCCL_HEADER_PATH,
    keys.CUDA_TENSORRT_PATH,
)


def libraries_by_search(context: Context) -> Iterator[Outcome]:
    why = context.because("Whether to build with TensorRT.", keys.CUDA_TENSORRT)
    yield from context.switch_flags(keys.CUDA_TENSORRT, "tensorrt", why)

    toolkit = context.once(find_libraries).toolkit
    for setting in _PASSED_ON:
        value: Any = context.get(setting)
        if setting is keys.CUDA_PATH:
            value = toolkit
        if value is not None:
            text = ",".join(value) if isinstance(value, tuple) else value
            why = context.because("Guides Bazel's own search for the libraries.", setting)
            yield why.action_env(setting.variables[0].name, text)


class Libraries(NamedTuple):
    toolkit: str
    cuda_version: str
    cudnn_version: str


def find_libraries(context: Context) -> Libraries:
    """Raise InputError if the build would not find one of the libraries that it needs."""
    everywhere = _Search(context, _base_folders(context), keys.CUDA_SEARCH_PATHS)
    in_toolkit = everywhere.narrowed(keys.CUDA_PATH)
    cuda = _cuda_version(in_toolkit)
    toolkit = _toolkit(in_toolkit, cuda)
    _check_math_libraries(everywhere, in_toolkit, cuda)
    cudnn = everywhere.narrowed(keys.CUDA_CUDNN_PATH).component(
        "cudnn", context.look_up(releases.CUDNN_HEADERS), "CUDNN", keys.CUDA_CUDNN_VERSION
    )
    nccl_version = context.get(keys.CUDA_NCCL_VERSION)
    if nccl_version and context.host.os == System.LINUX:
        everywhere.narrowed(keys.CUDA_NCCL_PATH).component(
            "nccl", ["nccl.h"], "NCCL", keys.CUDA_NCCL_VERSION
        )
    if context.enabled(keys.CUDA_TENSORRT):
        headers = context.look_up(releases.TENSORRT_HEADERS)
        search = everywhere.narrowed(keys.CUDA_TENSORRT_PATH)
        search.component("nvinfer", headers, "NV_TENSORRT", keys.CUDA_TENSORRT_VERSION)
    return Libraries(toolkit, str(cuda), cudnn)


class _Search(NamedTuple):
    context: Context
    roots: Sequence[str]
    setting: Setting[Any]
    """The one that chose the roots."""

    def narrowed(self, setting: Setting[str]) -> _Search:
        """Under the folders that this setting names, if it names any."""
        given = self.context.get(setting)
        if not given:
            return self
        # A multiarch library folder stands for its prefix, where the headers are too.
        roots = [re.sub(r"(?<=.)/lib/\w+-linux-gnu/?$", "", root) for root in given.split(",")]
        return _Search(self.context, roots, setting)

    def matches(self, folders: Sequence[str], *names: str) -> Iterator[str]:
        for root in self.roots:
            for folder in folders:
                for name in names:
                    yield from self.context.host.glob(root, os.path.join(folder, name))

    def file(self, folders: Sequence[str], name: str) -> str:
        for path in self.matches(folders, name):
            return path
        raise self.missing(name)

    def library(self, name: str, version: str) -> None:
        major = version.partition(".")[0]
        patterns = {System.WINDOWS: f"{name}.lib", System.MACOS: f"lib{name}.{major}*.dylib"}
        default = f"lib{name}.so.{major}*" if major else f"lib{name}.so*"
        self.file(_LIBRARY_FOLDERS, patterns.get(self.context.host.os, default))

    def component(
        self, library: str, headers: Sequence[str], macro: str, wanted: Setting[str] | None
    ) -> str:
        """Check for a header of the wanted version and its library; return that version."""
        prefix = (self.context.get(wanted) or "").strip() if wanted else ""
        seen = []
        for header in self.matches(_HEADER_FOLDERS, *headers):
            text = self.context.host.read_text(header) or ""
            version = str(library_version_in(text, macro) or "")
            if version and version.startswith(prefix):
                self.library(library, version)
                return version
            if version:
                seen.append(f"{header} is {version}")
        what = listed(headers, "or") + (" for TensorRT" if library == "nvinfer" else "")
        raise self.missing(what, wanted if prefix else None, seen)

    def missing(
        self, what: str, version: Setting[str] | None = None, seen: Sequence[str] = ()
    ) -> InputError:
        advice = ""
        if version:
            what += f" of version {self.context.get(version)}"
            advice = f"Or change {self.context.names(version)}."
        where = listed(self.roots, "or", most=4, rest="other folders")
        evidence = "\n".join(dict.fromkeys(seen)) or None
        message = f"found no {what} under {where}"
        return self.context.not_found(
            self.setting, message, advice=advice, evidence=evidence, code=_MISSING
        )


def _base_folders(context: Context) -> Sequence[str]:
    if given := context.get(keys.CUDA_SEARCH_PATHS):
        return given
    host = context.host
    version = context.get(keys.CUDA_VERSION) or ""
    pattern = version if "." in version else f"{version}.*".lstrip(".")
    if host.os == System.WINDOWS:
        toolkits = "C:/Program Files/NVIDIA GPU Computing Toolkit/CUDA"
        return [host.environ.get("CUDA_PATH") or f"{toolkits}/v{pattern}"]
    # Upstream drops a wildcard folder unexpanded, so only a full version names one.
    usual = [f"/usr/local/cuda-{version}"] if "." in version else []
    usual += ["/usr/local/cuda", "/usr"]
    if context.has(releases.SEARCHES_CUDNN_FOLDER):
        usual.append("/usr/local/cudnn")
    return usual + sorted({os.path.dirname(path) for _, path in cached_libraries(host)})


def _cuda_version(search: _Search) -> Version:
    wanted = (search.context.get(keys.CUDA_VERSION) or "").strip()
    seen = []
    for header in search.matches(_HEADER_FOLDERS, "cuda.h"):
        if version := cuda_version_in(search.context.host.read_text(header) or ""):
            if str(version).startswith(wanted):
                return version
            seen.append(f"{header} is {version}")
    raise search.missing("cuda.h", keys.CUDA_VERSION if wanted else None, seen)


def _toolkit(search: _Search, cuda: Version) -> str:
    context, host = search.context, search.context.host
    search.library("cudart", str(cuda))
    name = "nvcc.exe" if host.os == System.WINDOWS else "nvcc"
    for nvcc in search.matches(_PROGRAM_FOLDERS, name):
        with context.errors_point_at(search.setting):
            banner = host.run([nvcc, "--version"]).checked().stdout
        if Version.search(banner, after="release ") == cuda:
            break
    else:
        raise search.missing(f"nvcc of CUDA {cuda}")
    toolkit = os.path.normpath(f"{nvcc}/../..")
    device_library = search.file(_DEVICE_FOLDERS, "libdevice*.10.bc")
    if os.path.normpath(f"{device_library}/../../..") != toolkit:
        message = f"{nvcc} and {device_library} belong to different toolkits"
        raise context.not_found(keys.CUDA_PATH, message, code=_MISSING)
    search.file(_HEADER_FOLDERS, "cupti.h")
    search.library("cupti", context.get(keys.CUDA_VERSION) or "")
    if context.has(releases.NEEDS_NVML_HEADER):
        search.file(_HEADER_FOLDERS, "nvml.h")
    if context.has(releases.RESOLVES_TOOLKIT_PATH):
        toolkit = host.real_path(toolkit)
    return toolkit.replace("\\", "/") if host.os == System.WINDOWS else toolkit


def _check_math_libraries(everywhere: _Search, in_toolkit: _Search, cuda: Version) -> None:
    checks_all = everywhere.context.has(releases.CHECKS_CUDA_MATH_LIBRARIES)
    for library, header, versioned in (CUBLAS, *(MATH_LIBRARIES if checks_all else ())):
        if versioned.covers(cuda):
            wanted = keys.CUDA_CUBLAS_VERSION if library == "cublas" else None
            everywhere.component(library, [header], f"{library.upper()}_VER", wanted)
        else:
            in_toolkit.file(_HEADER_FOLDERS, header)
            in_toolkit.library(library, "")

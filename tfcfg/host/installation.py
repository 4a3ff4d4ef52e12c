"""An installed TensorFlow, and the flags that compile and link against it."""

import os
import re
import sys
from mmap import ACCESS_READ, mmap
from typing import NamedTuple

import attrs

from tfcfg.base import Code, Version, listed
from tfcfg.base.files import unreadable
from tfcfg.host import Host
from tfcfg.host.interpreters import find_module
from tfcfg.knowledge import releases

# From 1.15 to 2.1, the files are in the first of these.
_PACKAGES = ("tensorflow_core", "tensorflow")
_RELATED_RECORD = re.compile(r"(?i).*(tensorflow|tf).*\.(dist|egg)-info")
_OWN_RECORD = re.compile(r"(?i)(tensorflow|tf_nightly)(_(cpu|gpu|rocm))?-")
_ALLOCATOR_HEADERS = ("xla/tsl", "tsl", "tensorflow/tsl", "tensorflow/core")
_USUAL_ALIGNMENT = 64
_NOT_INSTALLED = Code("tensorflow-not-installed")
# Old-ABI libraries hold other C++11 symbols, so only TensorFlow's own count.
_OWN_SYMBOL = rb"_ZNK?10tensorflow\w{0,500}?"
_NEW_ABI = re.compile(_OWN_SYMBOL + rb"cxx11")
_STRING_VIEW = re.compile(_OWN_SYMBOL + rb"St17basic_string_view")


class CudaBuild(NamedTuple):
    """What a package with CUDA support says about itself. Those before 2.3 say little."""

    version: Version | None
    capabilities: tuple[str, ...]


class Installation(NamedTuple):
    package: str
    """The folder that holds `include` and the library."""
    library: str
    """The file name of the framework library."""
    release: Version
    cxx11_abi: bool | None
    """None on macOS, whose C++ library has one ABI."""
    cxx_standard: int
    eigen_alignment: int
    cuda: CudaBuild | None
    """None if the package states that it has no CUDA support."""
    python: str | None
    """The interpreter that was named, or that of a named environment. None for other folders."""

    @property
    def cxx_flags(self) -> dict[str, str]:
        """The flags that C++ code needs to agree with the package, each with its reason."""
        flags = {
            f"-std=c++{self.cxx_standard}": "The installed TensorFlow's C++ standard.",
            f"-DEIGEN_MAX_ALIGN_BYTES={self.eigen_alignment}": (
                "The alignment of the installed TensorFlow's tensors."
            ),
        }
        if self.cxx11_abi is not None:
            flags[f"-D_GLIBCXX_USE_CXX11_ABI={int(self.cxx11_abi)}"] = (
                "The installed TensorFlow's C++ ABI. With the other one, an op fails to load."
            )
        return flags


def read_installation(host: Host, where: str) -> Installation:
    """`where` is an interpreter, a venv or a site-packages folder. It may raise InputError."""
    python = interpreter_in(host, where) if host.is_dir(where) else where
    package = _find_package(host, python or where)
    release = _release(host, package)
    library = _library(host, package, release)
    path = os.path.join(package, library)
    standard = releases.look_up(release, releases.CXX_STANDARD)
    if standard < 17 and _holds(path, _STRING_VIEW):
        standard = 17
    abi = None if library.endswith(".dylib") else _holds(path, _NEW_ABI)
    alignment, cuda = _alignment(host, package), _cuda_build(host, package)
    return Installation(package, library, release, abi, standard, alignment, cuda, python)


def is_environment(host: Host, folder: str) -> bool:
    return any(host.exists(os.path.join(folder, name)) for name in ("pyvenv.cfg", "conda-meta"))


def interpreter_in(host: Host, folder: str) -> str | None:
    """That of a venv or a conda environment, given as its top folder or its site-packages."""
    top = re.sub(r"/lib(64)?/python[^/]+/site-packages/?\Z", "", folder)
    return host.which(os.path.join(top, "bin/python")) if is_environment(host, top) else None


def _find_package(host: Host, where: str) -> str:
    if host.is_dir(where):
        folders = [where, *host.glob(where, "lib/python*/site-packages")]
    elif interpreter := host.which(where):
        module = find_module(host, interpreter, "tensorflow")
        folders = [os.path.dirname(module)] if module else []
    else:
        raise _NOT_INSTALLED.error(
            f"{where} is neither an interpreter nor a folder",
            fix="Name one such as .venv/bin/python. A name without a slash is looked up on PATH.",
        )
    for package in (os.path.join(folder, name) for folder in folders for name in _PACKAGES):
        if host.is_dir(os.path.join(package, "include")):
            return package
    raise _NOT_INSTALLED.error(
        f"{where} has no tensorflow package with headers",
        fix="Install TensorFlow there, or name the interpreter or site-packages that has it.",
    )


def _release(host: Host, package: str) -> Version:
    """From the installer's records, since newer headers leave the number to the build."""
    site, name = os.path.split(package)
    records = [entry for entry in host.list_dir(site) if _RELATED_RECORD.fullmatch(entry)]
    header = re.compile(rf"(?m)^{name}/include/tensorflow/core/")
    owners = [entry for entry in records if header.search(_text(host, site, entry, "RECORD"))]
    # System packages may keep no list of their files.
    owners = owners or list(filter(_OWN_RECORD.match, records))
    recorded = {release for entry in owners if (release := Version.search(entry, after="-"))}
    if len(recorded) != 1:
        found = f"those of {listed(sorted(recorded))} share it" if recorded else "it has no record"
        raise _NOT_INSTALLED.error(
            f"cannot tell which TensorFlow package installed {package}: {found}",
            fix="Uninstall every TensorFlow package there, then install one with pip.",
        )
    return recorded.pop()


def _library(host: Host, package: str, release: Version) -> str:
    for suffix in (f"so.{release.major}", f"{release.major}.dylib", "so"):
        if host.exists(os.path.join(package, name := f"libtensorflow_framework.{suffix}")):
            return name
    raise _NOT_INSTALLED.error(
        f"{package} has no libtensorflow_framework to link with",
        fix="Windows packages and --config=monolithic builds lack it. Install another build, or "
        "build against a checkout with downstream.checkout.",
    )


def _holds(library: str, symbol: re.Pattern[bytes]) -> bool:
    try:
        with open(library, "rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as image:
            return bool(symbol.search(image))
    except OSError as error:
        raise unreadable(error, library) from error
    except ValueError:
        raise _NOT_INSTALLED.error(f"{library} is empty", fix="Install TensorFlow again.") from None


def _alignment(host: Host, package: str) -> int:
    """Eigen may count on as much alignment as TensorFlow's allocator gives."""
    for folder in _ALLOCATOR_HEADERS:
        header = _text(host, package, "include", folder, "framework/allocator.h")
        if declared := re.search(r"kAllocatorAlignment = ([0-9]{1,9});", header):
            return int(declared[1])
    return _USUAL_ALIGNMENT


def _cuda_build(host: Host, package: str) -> CudaBuild | None:
    """The file holds a dictionary, or a list of pairs, or in old releases plain assignments."""
    text = _text(host, package, "python/platform/build_info.py")
    if re.search(r"is_cuda_build'?[ ,:=]+False", text):
        return None
    listing = re.search(r"cuda_compute_capabilities'[ ,:]+\[([^]]*)", text)
    names = re.findall(r"(?:sm|compute)_[0-9]{2,3}[af]?", listing[1] if listing else "")
    return CudaBuild(Version.search(text, after=r"cuda_version(_number)?'?[ ,:=]+'"), tuple(names))


def _text(host: Host, *parts: str) -> str:
    return host.read_text(os.path.join(*parts)) or ""


@attrs.frozen
class InstalledFlags:
    """What GCC or Clang needs to build a library that the installed TensorFlow can load."""

    release: str
    compile_flags: tuple[str, ...]
    """The include folder, the C++ standard and the defines."""
    link_flags: tuple[str, ...]
    """The framework library and its folder. They belong after the object files."""


def installed_flags(
    where: str | os.PathLike[str] | None = None, *, host: Host | None = None
) -> InstalledFlags:
    """The flags for the TensorFlow of an interpreter, a venv or a site-packages folder.

    The default is the running interpreter. Raise InputError if there is no TensorFlow there.
    """
    host = host or Host()
    installed = read_installation(host, host.expand_home(os.fspath(where or sys.executable)))
    package, library = os.path.abspath(installed.package), installed.library
    # Apple's linker has no way to take a file's whole name.
    name = library[len("lib") : -len(".dylib")] if library.endswith(".dylib") else f":{library}"
    return InstalledFlags(
        release=str(installed.release),
        compile_flags=(f"-I{os.path.join(package, 'include')}", *installed.cxx_flags),
        link_flags=(f"-L{package}", f"-l{name}"),
    )

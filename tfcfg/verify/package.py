"""Reading a build's libraries in parallel, and the few text files that describe it."""

import enum
import mmap
import os
import re
import shlex
import struct
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from posixpath import basename
from typing import IO, Any, NamedTuple

import attrs
from elftools.common.exceptions import ELFError
from elftools.construct import ConstructError
from pefile import PEFormatError

from tfcfg.base import KIB, Code, InputError, System, listed
from tfcfg.verify import x86
from tfcfg.verify.fact import Fact
from tfcfg.verify.images import READERS, Capabilities, DamagedError, Elf, Image, read_capabilities
from tfcfg.verify.sources import (
    ZIP_ERRORS,
    Member,
    Source,
    damaged,
    is_core,
    is_framework,
    is_library,
    is_lite,
    not_tensorflow,
)

# The parsers have errors of their own, but on damaged input they let Python's through as well.
_PARSER_ERRORS = (
    ELFError,
    ConstructError,
    PEFormatError,
    struct.error,
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
)
_TENSORFLOW_NAMES = (b"N10tensorflow", b"NK10tensorflow", b"@tensorflow@@", b"TF_Version")
_LITE_NAMES = (b"N6tflite", b"@tflite@@", b"TfLiteInterpreterInvoke", b"TFL_InterpreterInvoke")
_IS_MKL_ENABLED = (b"_ZN10tensorflow12IsMklEnabledEv", b"?IsMklEnabled@tensorflow@@YA_NXZ")
_RECORD = re.compile(r"tfcfg: built against TensorFlow (\d{1,3}(?:\.\d{1,3}){1,2})")
_ABSEIL = re.compile(rb"(?:4absl1[24]|@)lts_(\d{4}_?\d\d_?\d\d)")


class Marker(enum.Enum):
    """Strings that only some builds compile in."""

    GUARD = "library was compiled to use"
    MKL_KERNELS = "_MklConv2D"
    ONEDNN_SWITCH = "TF_ENABLE_ONEDNN_OPTS"
    CUDA_DRIVER = "cuda_driver.cc"
    CUDA_LOADER = "libcuda.so"


_ONLY_IN_TENSORFLOW = {Marker.MKL_KERNELS, Marker.ONEDNN_SWITCH}


@attrs.frozen
class Details:
    """What is worth reading in only one library of a package."""

    is_tensorflow: bool
    is_lite: bool
    holds_runtime: bool
    """True if this library holds the runtime, so that a missing marker means a missing feature."""
    markers: frozenset[Marker]
    compiler_marks: tuple[str, ...]
    new_abi_names: int
    old_abi_names: int
    guard: x86.Guard | None
    sample: x86.Sample | None
    is_mkl_enabled: int | None
    """What IsMklEnabled() returns, where that is a constant."""


@attrs.frozen
class Library:
    name: str
    os: System
    arch: str | None
    links: tuple[str, ...]
    needed_versions: tuple[str, ...]
    capabilities: Capabilities
    release: str | None
    """What TF_Version() or TfLiteVersion() returns."""
    details: Details | None
    is_op: bool
    built_against: str | None
    """The release of TensorFlow that tfcfg's macros recorded in it."""
    abseils: frozenset[str]
    """The releases of Abseil that its symbols name, such as 20250814."""


def read_library(name: str, file: IO[bytes], *, in_detail: bool) -> Library | None:
    """None if the file is no library. Raise DamagedError if it is one, but cannot be read."""
    file.seek(0)
    magic = file.read(4)
    reader = next((each for start, each in READERS.items() if magic.startswith(start)), None)
    if reader is None:
        return None
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        try:
            return _summary(name, reader(data), in_detail)
        except _PARSER_ERRORS as error:
            raise DamagedError(f"its headers cannot be read ({error})") from error


def _summary(name: str, image: Image, in_detail: bool) -> Library:
    links = tuple(image.linked_libraries())
    is_op = in_detail and not is_core(name) and any(map(is_core, links))
    record = _RECORD.search("\n".join(image.compiler_marks())) if is_op else None
    abseils = _ABSEIL.findall(image.content(image.names)) if is_op else []
    return Library(
        name=name,
        os=image.os,
        arch=image.arch,
        links=links,
        needed_versions=tuple(image.needed_versions()),
        capabilities=read_capabilities(image),
        release=_release(image) if in_detail or is_core(name) or is_lite(name) else None,
        details=_details(name, image, links, is_op=is_op) if in_detail else None,
        is_op=is_op,
        built_against=record[1] if record else None,
        abseils=frozenset(each.decode().replace("_", "") for each in abseils),
    )


def _release(image: Image) -> str | None:
    returned_by = partial(x86.returned_constant, image)
    address = returned_by(b"TF_Version") or returned_by(b"TfLiteVersion")
    text = re.match(rb"(\d+\.\d+\.\d+[\w.+-]*)\0", image.read(address, 64)) if address else None
    return text[1].decode() if text else None


def _details(name: str, image: Image, links: tuple[str, ...], *, is_op: bool) -> Details:
    markers = {each for each in Marker if image.contains(each.value.encode(), image.constants)}
    decodable = image.arch == "x86_64"
    guard = x86.find_guard(image) if decodable and isinstance(image, Elf) else None
    guarded = guard is not None or Marker.GUARD in markers
    named = any(image.contains(each, image.names) for each in _TENSORFLOW_NAMES)
    is_full = guarded or named or bool(markers & _ONLY_IN_TENSORFLOW)
    has_lite = any(image.contains(each, image.names) for each in _LITE_NAMES)
    lite = has_lite and (is_lite(name) or not is_full)
    # `cxx11` alone would not do: libraries of the old ABI export such names of the C++ runtime.
    own_names = re.findall(rb"\0_ZNK?(?:10tensorflow|6tflite)[^\0]*", image.content(image.names))
    return Details(
        is_tensorflow=is_full or lite,
        is_lite=lite,
        holds_runtime=(guarded or is_core(name)) and not any(map(is_framework, links)),
        markers=frozenset(markers),
        compiler_marks=tuple(dict.fromkeys(image.compiler_marks())),
        new_abi_names=sum(b"cxx11" in own for own in own_names),
        old_abi_names=sum(b"RKSs" in own or own.endswith(b"Ss") for own in own_names),
        guard=guard,
        sample=x86.sample_functions(image, is_lite=lite, is_op=is_op) if decodable else None,
        is_mkl_enabled=x86.returned_constant(image, _IS_MKL_ENABLED[image.os == System.WINDOWS]),
    )


Progress = Callable[[int, int], None]

_TEXT_LIMIT = 64 * KIB  # what matters is at the top
_MOST_TEXTS = 32
_MOST_WHEELS = 10
_MOST_THREADS = 4
_PROGRESS_SECONDS = 0.1
_TEXTS = re.compile(
    r"(?:python/platform/build_info\.py|/cuda_config\.h|core/public/(?:release_)?version\.h"
    r"|\A[^/]+\.dist-info/(?:METADATA|WHEEL))\Z"
)


class Package(NamedTuple):
    main: Library
    """The library that was read in detail: the framework, where there is one."""
    details: Details
    libraries: list[Library]
    texts: list[tuple[str, str]]
    """The base name and content of each."""
    is_python: bool
    """True for a wheel or an installed package."""
    ops: list[Library]
    """In a wheel without TensorFlow, the libraries that link it. `main` needs most of the CPU."""

    def stated(self, file: str, pattern: str) -> str | None:
        """What the pattern's groups match, joined by dots, if all files of that name agree."""
        answers = {
            ".".join(match.groups())
            for name, text in self.texts
            if name == file
            for match in re.finditer(pattern, text, re.MULTILINE)
        }
        return answers.pop() if len(answers) == 1 else None

    def linked(self, pattern: str) -> Fact[list[str]]:
        """The libraries that the package links, whose names start with this pattern."""
        links = {name for library in self.libraries for name in library.links}
        names = sorted(name for name in links if re.match(pattern, name, re.IGNORECASE))
        count = len(self.libraries)
        readers = f"{count} libraries" if count > 1 else self.main.name
        return Fact(names, f"the dependencies of {readers}")


def read_package(source: Source, progress: Progress | None) -> Package:
    main = _main_member(source)
    reader = _Reader(source, main)
    libraries = reader.read_libraries(progress) if main or source.kind == "wheel" else {}
    ops = [each for each in libraries.values() if each and each.is_op and not main]
    if not (main or ops):
        raise _without_tensorflow(source)
    library = libraries.get(main) if main else max(ops, key=_cpu_needs)
    if main and library is None and source.kind != "library":
        raise damaged(source.place, main.name, "it does not start as a library does")
    if library is None or library.details is None:
        raise not_tensorflow(source.place, "this is neither a wheel nor a shared library")
    if not (ops or library.details.is_tensorflow):
        raise not_tensorflow(source.place, f"{library.name} holds none of TensorFlow's code")
    texts = [member for member in source.members if _TEXTS.search(member.name)][:_MOST_TEXTS]
    return Package(
        main=library,
        details=library.details,
        libraries=[each for each in libraries.values() if each and each.os == library.os],
        texts=[(basename(member.name), reader.read_text(member)) for member in texts],
        is_python=source.lib is None,
        ops=ops,
    )


def _cpu_needs(op: Library) -> int:
    sample = op.details and op.details.sample
    return len(x86.required_features(None, sample)) if sample else 0


def _main_member(source: Source) -> Member | None:
    if source.kind == "library":
        return source.members[0]
    if core := [member for member in source.members if is_core(member.name)]:
        return max(core, key=lambda member: (is_framework(member.name), member.size))
    lite = [member for member in source.members if is_lite(member.name)]
    return max(lite, key=lambda member: member.size, default=None)


def _without_tensorflow(source: Source) -> InputError:
    names = [member.name for member in source.members]
    advice = ""
    wheels = [name for name in names if name.endswith(".whl")][:_MOST_WHEELS]
    if wheels and source.kind == "folder":
        paths = (shlex.quote(os.path.join(source.place, name)) for name in wheels)
        advice = "\ntfcfg verify ".join(["Give a wheel that it holds:", *paths])
    elif wheels:
        advice = f"Unpack it, and give the wheel that it holds: {listed(wheels, 'or')}."
    elif "tensorflow.bzl" in map(basename, names):
        advice = "It is a source tree. Give the wheel that was built from it."
    elif any(re.match(r"(tensorflow|tf_nightly)[^/]*\.dist-info/", name) for name in names):
        advice = "If it only pulls in another package, such as tensorflow-intel, verify that one."
    return not_tensorflow(
        source.place, f"this {source.kind} holds none of TensorFlow's libraries", advice
    )


class _Reader:
    """Unpacking takes most of the time, and runs outside the GIL, so threads share it."""

    def __init__(self, source: Source, main: Member | None) -> None:
        self._source = source
        self._main = main
        self._done = 0
        self._counting = threading.Lock()
        self._stopped = threading.Event()

    def read_libraries(self, progress: Progress | None) -> dict[Member, Library | None]:
        """A wheel's other members are unpacked too, only to test their checksums."""
        members = sorted(self._source.members, key=lambda member: -member.size)
        libraries = [each for each in members if each is self._main or is_library(each.name)]
        others = [each for each in members if each.crc is not None and not is_library(each.name)]
        total = sum(member.size for member in libraries + others)
        pool = ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1))
        try:
            reads = {member: pool.submit(self._read_library, member) for member in libraries}
            pending: set[Future[Any]] = {*reads.values(), pool.submit(self._check, others)}
            while pending:
                finished, pending = wait(pending, _PROGRESS_SECONDS, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                if progress:
                    progress(self._done, total)
        finally:
            self._stopped.set()
            pool.shutdown(cancel_futures=True)
        return {member: future.result() for member, future in reads.items()}

    def read_text(self, member: Member) -> str:
        with self._failures_named(member), member.open() as stream:
            text = stream.read(_TEXT_LIMIT).decode("utf-8-sig", "replace")
        if basename(member.name) == "METADATA":  # A README follows its headers.
            return re.split(r"\n\r?\n", text, maxsplit=1)[0]
        return text

    def _read_library(self, member: Member) -> Library | None:
        read = partial(read_library, basename(member.name), in_detail=self._main in (member, None))
        with self._failures_named(member):
            if member.crc is None:
                with member.open() as file:
                    self._count(member.size)
                    return read(file)
            # It has no name, so it goes away however the process ends.
            with tempfile.TemporaryFile() as copy:
                self._unpack(member, copy)
                copy.flush()
                # After a buffered read, `mmap` would leave the position invalid on Windows.
                with open(copy.fileno(), "rb", buffering=0, closefd=False) as file:
                    return read(file)

    def _check(self, members: list[Member]) -> None:
        for member in members:
            with self._failures_named(member):
                self._unpack(member, None)

    def _unpack(self, member: Member, copy: IO[bytes] | None) -> None:
        for chunk in member.unpack() if member.unpack else ():
            if self._stopped.is_set():
                raise InterruptedError
            if copy:
                copy.write(chunk)
            self._count(len(chunk))

    def _count(self, size: int) -> None:
        with self._counting:
            self._done += size

    @contextmanager
    def _failures_named(self, member: Member) -> Iterator[None]:
        try:
            yield
        except (DamagedError, *ZIP_ERRORS) as error:
            cause = str(error) or "it ends early"
            raise damaged(self._source.place, member.name, cause) from error
        except OSError as error:
            raise Code("unreadable-file").error(
                f"cannot read {member.name}: {error.strerror}",
                fix="Check the file, and that $TMPDIR has room for the unpacked libraries.",
                place=self._source.place,
            ) from error

"""A wheel, an archive, a folder or one library, each as a list of members that can be opened."""

import gzip
import mmap
import os
import re
import shutil
import stat
import struct
import tarfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PureWindowsPath
from posixpath import basename
from tempfile import TemporaryDirectory
from typing import IO, Literal, NamedTuple, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from isal import isal_zlib

from tfcfg.base import KIB, MIB, Code, InputError
from tfcfg.base.files import unreadable


def damaged(place: str, what: str, cause: object) -> InputError:
    return Code("damaged-build").error(f"{what} is truncated or corrupt: {cause}", place=place)


def not_tensorflow(place: str, reason: str, advice: str = "") -> InputError:
    return Code("not-tensorflow").error(reason, fix=advice, place=place)


# From 1.15 to 2.1 `tensorflow` is a shim, and the libraries are in `tensorflow_core`.
PACKAGE_FOLDERS = ("tensorflow", "tensorflow_core")

_EXTENSION = r"\.(?:so(?:\.\d+)*|pyd|dll|dylib)"
_LIBRARY = re.compile(rf"{_EXTENSION}\Z")
_CORE = re.compile(
    r"(?:lib)?(?:tensorflow(?:_framework|_cc)?|_pywrap_tensorflow(?:_internal|_common)?)"
    rf"(?:\.\d+)*{_EXTENSION}"
)
_LINKED = re.compile(rf"(?:lib)?((?:_pywrap_)?tensorflow\w*)(?:\.\d+)*(?:{_EXTENSION}|\.lib)")
# Those of the headers that state a fact.
_HEADERS = (
    "tensorflow/core/public/version.h",
    "tensorflow/core/public/release_version.h",
    "third_party/gpus/cuda/cuda_config.h",
)


def link_name(path: str) -> str | None:
    """`tensorflow_cc` for libtensorflow_cc.so.2 or tensorflow_cc.lib. None if it is another's."""
    match = _LINKED.fullmatch(basename(path))
    return match[1] if match else None


def is_lite(path: str) -> bool:
    return is_library(path) and link_name(path) in ("tensorflowlite", "tensorflowlite_c")


def is_library(path: str) -> bool:
    return _LIBRARY.search(path) is not None


def is_core(path: str) -> bool:
    """Whether it is one of the large libraries that are TensorFlow itself."""
    return _CORE.fullmatch(basename(path)) is not None


def is_framework(path: str) -> bool:
    """True for the library that holds the runtime. On Windows, the one of that name is a stub."""
    return is_core(path) and "_framework" in basename(path) and not path.endswith(".dll")


def is_in_package(path: str) -> bool:
    """Whether it is a library that pip installs inside the package's own folder."""
    top = re.sub(r"\A[^/]+\.data/(?:pure|plat)lib/", "", path)
    return is_library(path) and top.partition("/")[0] in PACKAGE_FOLDERS


# The largest published wheels unpack to 2 GiB, in 25,000 members.
MAX_UNPACKED_GIB = 8
MAX_MEMBERS = 100_000

ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)

_GZIP = b"\x1f\x8b"
_ZIP64_END = struct.Struct("<4s28xQ")  # signature, number of members
_ZIP64_END_FROM_TAIL = 98  # it is followed by its locator and the plain end record


class Member(NamedTuple):
    name: str
    """Its path in the wheel or folder, with forward slashes."""
    size: int
    open: Callable[[], IO[bytes]]
    crc: int | None = None
    """Only members of an archive have one, and only they need unpacking."""
    unpack: Callable[[], Iterator[bytes]] | None = None
    """Yields the content of a member of an archive, and checks its size and checksum."""
    link: str = ""
    """Where it leads, if it is a symbolic link in a tar archive."""


class Source(NamedTuple):
    place: str
    kind: Literal["wheel", "folder", "library"]
    members: list[Member]
    lib: Path | None = None
    """The folder of the libraries that a program would link. None for a Python package."""
    site: Path | None = None
    """The folder in which a Python package is installed."""


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    with ExitStack() as stack:
        try:
            source = _source(path, stack)
        except OSError as error:
            raise unreadable(error, str(error.filename or path)) from error
        yield source


def _source(path: Path, stack: ExitStack) -> Source:
    place, status = str(path), path.stat()
    if stat.S_ISDIR(status.st_mode):
        return _folder(place, Path(os.path.abspath(path)))
    if not stat.S_ISREG(status.st_mode):
        raise not_tensorflow(place, "this is not a regular file", "Save it to a file first.")
    file = stack.enter_context(_opened(path))
    magic = file.read(2)
    if magic == b"PK":
        content = stack.enter_context(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        members = _archive_members(file, content, place)
        if not any(each.name.startswith("lib/") and link_name(each.name) for each in members):
            return Source(place, "wheel", members)
        return _extracted(place, (each for each in members if each.name[-1] != "/"), stack)
    if magic == _GZIP:
        return _extracted(place, _tar_members(path), stack)
    member = Member(path.name, status.st_size, partial(_opened, path))
    return Source(place, "library", [member], lib=path.absolute().parent)


def _folder(place: str, folder: Path) -> Source:
    """A lib/ with its include/, or the Python package in or at `folder` with its record."""
    for lib in [folder / "lib", *([] if folder.name in PACKAGE_FOLDERS else [folder])]:
        # In a prefix such as /usr/local, most libraries are not TensorFlow's.
        named = lib.glob("*tensorflow*")
        if libraries := sorted(path for path in named if is_core(path.name) or is_lite(path.name)):
            headers = [lib.parent / "include" / name for name in _HEADERS]
            return Source(place, "folder", _members(lib.parent, libraries + headers), lib=lib)
    if folder.name in PACKAGE_FOLDERS and not (folder / "tensorflow/__init__.py").exists():
        folder = folder.parent
    roots = [folder / name for name in PACKAGE_FOLDERS if (folder / name).is_dir()]
    if not roots:
        return Source(place, "folder", _members(folder, _files([folder])))
    records = list(filter(_installed_tensorflow, sorted(folder.glob("*.dist-info"))))
    # auditwheel puts the libraries that it bundles beside the package.
    roots += records + [folder / f"{each.name.partition('-')[0]}.libs" for each in records]
    return Source(place, "folder", _members(folder, _files(roots)), site=folder)


def _members(folder: Path, paths: Iterable[Path]) -> list[Member]:
    members = {}
    for count, path in enumerate(paths, 1):
        if count > MAX_MEMBERS:
            raise _over_limit(str(folder), f"folder holds more than {MAX_MEMBERS:,} files")
        if path.is_file():
            # libtensorflow_framework.so, .so.2 and .so.2.21.0 are links to one file.
            name = path.relative_to(folder).as_posix()
            members[path.resolve()] = Member(name, path.stat().st_size, partial(_opened, path))
    return list(members.values())


def _tar_members(path: Path) -> Iterator[Member]:
    with gzip.open(path) as content, tarfile.open(fileobj=content, mode="r|") as archive:
        for entry in archive:
            if entry.isfile() or entry.issym():
                opened = cast("Callable[[], IO[bytes]]", partial(archive.extractfile, entry))
                yield Member(entry.name, entry.size, opened, link=entry.linkname)
        content.read(MIB)  # The checksum follows the archive's padding.


def _extracted(place: str, members: Iterable[Member], stack: ExitStack) -> Source:
    """The C archive as a temporary folder. A link can only lead to a file beside itself."""
    folder, size = Path(stack.enter_context(TemporaryDirectory(prefix="tfcfg-"))), 0
    try:
        for count, member in enumerate(members, 1):
            size += member.size
            _check_limits(place, count, size)
            name = PureWindowsPath(member.name)  # It knows both kinds of slash, and drives.
            if name.anchor or ".." in name.parts or ".." in PureWindowsPath(member.link).parts:
                raise not_tensorflow(place, f"its member {member.name} leads out of this archive")
            path = folder.joinpath(*name.parts)
            path.parent.mkdir(parents=True, exist_ok=True)
            if member.link:
                path.symlink_to(PureWindowsPath(member.link).name)
            else:
                with member.open() as content, path.open("wb") as copy:
                    shutil.copyfileobj(content, copy, MIB)
    except (tarfile.TarError, gzip.BadGzipFile, *ZIP_ERRORS) as error:
        raise damaged(place, "this archive", error) from error
    return _folder(place, folder)


def _check_limits(place: str, count: int, size: int = 0) -> None:
    if count > MAX_MEMBERS:
        raise _over_limit(place, f"archive has more than {MAX_MEMBERS:,} members")
    if size > MAX_UNPACKED_GIB * 1024 * MIB:
        raise _over_limit(place, f"archive unpacks to more than {MAX_UNPACKED_GIB} GiB")


def _archive_members(file: IO[bytes], content: mmap.mmap, place: str) -> list[Member]:
    _check_limits(place, _declared_members(file))
    try:
        archive = ZipFile(file)
    except ZIP_ERRORS as error:
        raise damaged(place, "this archive", "its table of contents cannot be read") from error
    entries = archive.infolist()
    _check_limits(place, len(entries), sum(entry.file_size for entry in entries))
    members, is_too_short = [], sum(entry.compress_size for entry in entries) > len(content)
    for entry in entries:
        if is_too_short or entry.header_offset < 0:
            raise damaged(place, "this archive", "part of it is missing")
        # zipfile puts no bound on the memory that the other methods take.
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise not_tensorflow(
                place,
                f"{entry.filename} is packed with method {entry.compress_type}, not deflate",
                "Unpack the archive, and give its folder.",
            )
        opened, chunks = partial(archive.open, entry), partial(unpacked, content, entry)
        members.append(Member(entry.filename, entry.file_size, opened, entry.CRC, chunks))
    return members


def _declared_members(file: IO[bytes]) -> int:
    """The count in a large archive's end record. zipfile would first load every entry."""
    file.seek(max(0, file.seek(0, os.SEEK_END) - _ZIP64_END_FROM_TAIL))
    signature, count = _ZIP64_END.unpack(file.read(_ZIP64_END.size).ljust(_ZIP64_END.size))
    return int(count) if signature == b"PK\x06\x06" else 0


def _installed_tensorflow(dist_info: Path) -> bool:
    record = dist_info / "RECORD"
    if not record.is_file():
        return "tensorflow" in dist_info.name
    prefixes = tuple(f"{name}/python/".encode() for name in PACKAGE_FOLDERS)
    with record.open("rb") as lines:
        return any(line.startswith(prefixes) for line in lines)


def _files(roots: list[Path]) -> Iterator[Path]:
    for root in roots:
        for folder, subfolders, names in os.walk(root):
            subfolders.sort()
            yield from (Path(folder, name) for name in sorted(names))


def _opened(path: Path) -> IO[bytes]:
    """Unbuffered, since `mmap` moves the position behind a buffer's back on Windows."""
    return path.open("rb", buffering=0)


def _over_limit(place: str, what: str) -> InputError:
    return Code("over-limit").error(
        f"this {what}, far more than any TensorFlow package",
        fix="Check that it is what you meant, or give libtensorflow_framework.so alone.",
        place=place,
    )


_HEADER = struct.Struct("<4s2xH18xHH")  # signature, flags, lengths of the name and of the extras
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_PACKED_CHUNK = 128 * KIB
_UNPACKED_CHUNK = 1024 * KIB


def unpacked(archive: mmap.mmap, entry: ZipInfo) -> Iterator[bytes]:
    """The content in chunks, inflated by ISA-L, which is more than twice as fast as zlib.

    Raise BadZipFile if its size or checksum is not the recorded one.
    """
    chunks = _packed(archive, entry)
    size = checksum = 0
    for chunk in chunks if entry.compress_type == ZIP_STORED else _inflated(chunks):
        size, checksum = size + len(chunk), isal_zlib.crc32(chunk, checksum)
        if size > entry.file_size:
            raise BadZipFile("it is longer than the table of contents says")
        yield chunk
    if (size, checksum) != (entry.file_size, entry.CRC):
        raise BadZipFile("its content does not match its checksum (CRC-32)")


def _packed(archive: mmap.mmap, entry: ZipInfo) -> Iterator[bytes]:
    """A member's bytes as they lie in the file. zipfile would take longer than inflating them."""
    start = entry.header_offset + _HEADER.size
    header = archive[entry.header_offset : start].ljust(_HEADER.size)
    signature, flags, name_size, extra_size = _HEADER.unpack(header)
    name = archive[start : start + name_size].decode("utf-8" if flags & _UTF8_NAME else "cp437")
    if (signature, name) != (b"PK\x03\x04", entry.orig_filename):
        raise BadZipFile("its header does not match the table of contents")
    if (flags | entry.flag_bits) & _ENCRYPTED:
        raise BadZipFile("it is encrypted")
    start += name_size + extra_size
    end = start + entry.compress_size
    for position in range(start, end, _PACKED_CHUNK):
        yield archive[position : min(position + _PACKED_CHUNK, end)]


def _inflated(chunks: Iterator[bytes]) -> Iterator[bytes]:
    inflater = isal_zlib.decompressobj(-isal_zlib.MAX_WBITS)
    try:
        for chunk in chunks:
            while not inflater.eof and (data := inflater.decompress(chunk, _UNPACKED_CHUNK)):
                yield data
                chunk = inflater.unconsumed_tail
    except isal_zlib.error as error:  # type: ignore[misc]  # Its stub declares an instance.
        raise BadZipFile(f"it cannot be inflated ({error})") from error

"""Shared libraries as mapped files: ELF, PE and Mach-O, each asked the same questions.

pyelftools and pefile read the structure. The tables of symbols, relocations and functions are
scanned in bulk instead: to find one symbol in TensorFlow, they need hundreds of times as long.
"""

import abc
import mmap
import struct
from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from posixpath import basename
from typing import IO, Any, NamedTuple, cast

import pefile
from elftools.elf.constants import P_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.gnuversions import GNUVerNeedSection
from elftools.elf.sections import StringTableSection

from tfcfg.base import System


class DamagedError(Exception):
    """A library's structure contradicts itself or the file's length."""


class Region(NamedTuple):
    """A stretch of the file, and the address at which it is loaded."""

    offset: int = 0
    size: int = 0
    address: int = 0

    @property
    def end(self) -> int:
        return self.offset + self.size


class Image(abc.ABC):
    """A shared library. Nothing large is copied out of the mapping."""

    os: System
    arch: str | None
    names: Region
    """The names of the symbols that it shares with other libraries."""
    constants: Region
    """Where string literals lie."""
    gpu_code: Region

    def __init__(self, data: mmap.mmap) -> None:
        self.data = data
        self._loaded: list[Region] = []
        self._end_of_code = 0  # While it is unknown, the last function goes unread.

    @abc.abstractmethod
    def linked_libraries(self) -> list[str]: ...

    def needed_versions(self) -> list[str]:
        """Symbol versions such as GLIBC_2.17, which only ELF has."""
        return []

    def compiler_marks(self) -> list[str]:
        return []

    @abc.abstractmethod
    def exported(self, name: bytes) -> int | None:
        """The address of an exported function. This and what follows is for x86-64 only."""

    @cached_property
    @abc.abstractmethod
    def function_starts(self) -> Sequence[int]:
        """The addresses in a table that stripping leaves alone. They ascend."""

    def function_size(self, index: int) -> int:
        """The length of the function at this index of `function_starts`."""
        starts = self.function_starts
        end = starts[index + 1] if index + 1 < len(starts) else self._end_of_code
        return max(0, end - starts[index])

    def contains(self, text: bytes, region: Region) -> bool:
        return self.data.find(text, region.offset, region.end) >= 0

    def content(self, region: Region) -> bytes:
        return self.data[region.offset : region.end]

    def read(self, address: int, size: int) -> bytes:
        """Up to `size` bytes as loaded at `address`; none if nothing is loaded there."""
        for region in self._loaded:
            if 0 <= (skipped := address - region.address) < region.size:
                start = region.offset + skipped
                return self.data[start : min(start + size, region.end)]
        return b""

    def _checked(self, region: Region, what: str) -> Region:
        if region.size and region.end > len(self.data):
            raise DamagedError(f"{what} ends at byte {region.end:,} of {len(self.data):,}")
        return region

    def _records(self, layout: str, region: Region) -> Iterator[tuple[Any, ...]]:
        """A table's rows, many times faster than the libraries parse them one by one."""
        return struct.iter_unpack(layout, self.content(region))

    def _string_offsets(self, name: bytes, table: Region) -> set[int]:
        """Where a name starts in a table of strings. Linkers let one string end another."""
        offsets = set()
        position = table.offset - 1
        while (position := self.data.find(name + b"\0", position + 1, table.end)) >= 0:
            offsets.add(position - table.offset)
        return offsets


_ELF_ARCHITECTURES = {
    ("EM_X86_64", 64): "x86_64",
    ("EM_386", 32): "i686",
    ("EM_AARCH64", 64): "aarch64",
    ("EM_ARM", 32): "arm",
    ("EM_PPC64", 64): "ppc64le",
    ("EM_S390", 64): "s390x",
    ("EM_RISCV", 64): "riscv64",
    ("EM_LOONGARCH", 64): "loongarch64",
}
_ENTRY_SIZE = 16  # of a dynamic tag or a needed version; what bounds a walk along their chains
_MOST_VERSIONS = 2**15  # a symbol names its version in 15 bits
_SYMBOL = "<I2xHQQ"  # name, section, address, size
_RELOCATION = "<QI4xQ"  # address, type, addend
_RELATIVE = 8  # R_X86_64_RELATIVE
# The one form of .eh_frame_hdr that linkers write: a count, then pairs of 32-bit offsets.
_FUNCTION_TABLE = b"\x01\x1b\x03\x3b"
_FUNCTION_TABLE_HEADER = 12


class Elf(Image):
    os = System.LINUX

    def __init__(self, data: mmap.mmap) -> None:
        super().__init__(data)
        self._file = ELFFile(cast("IO[bytes]", data))
        self.arch = _ELF_ARCHITECTURES.get((self._file["e_machine"], self._file.elfclass))
        if self.arch == "ppc64le" and not self._file.little_endian:
            self.arch = "ppc64"
        self._sections: dict[str, Region] = {}
        self._parsed: dict[str, Any] = {}
        if self._file.num_sections():
            self._read_sections()
        else:
            self._read_segments()
        self.names = self._section(".dynstr")
        self.constants = self._section(".rodata")
        self.gpu_code = self._section(".nv_fatbin")
        self._end_of_code = self._section(".text").address + self._section(".text").size

    def linked_libraries(self) -> list[str]:
        if ".dynamic" not in self._parsed:
            return []
        tags = self._parsed[".dynamic"].iter_tags()
        bounded = islice(tags, self._section(".dynamic").size * 2 // _ENTRY_SIZE)
        return [tag.needed for tag in bounded if tag["d_tag"] == "DT_NEEDED"]

    def needed_versions(self) -> list[str]:
        if ".gnu.version_r" not in self._parsed:
            return []
        libraries = self._parsed[".gnu.version_r"].iter_versions()
        names = (version.name for _, versions in libraries for version in versions)
        return list(islice(names, self._section(".gnu.version_r").size // _ENTRY_SIZE))

    def compiler_marks(self) -> list[str]:
        marks = self.content(self._section(".comment")).decode(errors="replace")
        return [mark for mark in marks.split("\0") if mark]

    def exported(self, name: bytes) -> int | None:
        symbol = self._symbol(name, ".dynsym", ".dynstr")
        return symbol and symbol[0]

    def local(self, name: bytes) -> tuple[int, int] | None:
        """The address and size of a function that only an unstripped library names."""
        return self._symbol(name, ".symtab", ".strtab")

    def initialisers(self) -> list[int]:
        """The addresses of the functions that run when the library is loaded."""
        table = self._section(".init_array")
        slots = dict(enumerate(address for (address,) in self._records("<Q", table)))
        for address, kind, addend in self._records(_RELOCATION, self._section(".rela.dyn")):
            if kind == _RELATIVE and 0 <= address - table.address < table.size:
                slots[(address - table.address) // 8] = addend
        return list(slots.values())

    @cached_property
    def function_starts(self) -> Sequence[int]:
        table = self._section(".eh_frame_hdr")
        content = self.content(table)
        if not content.startswith(_FUNCTION_TABLE):
            return ()
        (count,) = struct.unpack_from("<I", content, 8)
        rows = content[_FUNCTION_TABLE_HEADER : _FUNCTION_TABLE_HEADER + 8 * count]
        return array("q", (table.address + start for (start,) in struct.iter_unpack("<i4x", rows)))

    def _symbol(self, name: bytes, table: str, strings: str) -> tuple[int, int] | None:
        if offsets := self._string_offsets(name, self._section(strings)):
            for offset, section, address, size in self._records(_SYMBOL, self._section(table)):
                if offset in offsets and section:
                    return address, size
        return None

    def _section(self, name: str) -> Region:
        return self._sections.get(name, Region())

    def _read_sections(self) -> None:
        # Only the headers: `iter_sections` would also parse the large hash tables.
        file, layout = self._file, self._file.structs.Elf_Shdr
        step = layout.sizeof()
        table = Region(file["e_shoff"], file.num_sections() * step)
        rows = self._records(f"{step}s", self._checked(table, "its section table"))
        names: Any = file.get_section(file.get_shstrndx())
        for index, (row,) in enumerate(rows):
            header = layout.parse(row)
            if header.sh_type in ("SHT_NULL", "SHT_NOBITS"):
                continue
            name = names.get_string(header.sh_name)
            region = Region(header.sh_offset, header.sh_size, header.sh_addr)
            self._sections[name] = self._checked(region, f"its section {name}")
            if name in (".dynamic", ".gnu.version_r"):
                self._parsed[name] = file.get_section(index)
            if region.address:
                self._loaded.append(region)

    def _read_segments(self) -> None:
        """Without a section table, as after sstrip, there is what the loader needs.

        That leaves out the compiler's name, and where the GPU code lies.
        """
        read_only = []
        for segment in self._file.iter_segments():
            region = Region(segment["p_offset"], segment["p_filesz"], segment["p_vaddr"])
            self._checked(region, "one of its segments")
            if segment["p_type"] == "PT_LOAD":
                self._loaded.append(region)
                if not segment["p_flags"] & P_FLAGS.PF_W:
                    read_only.append(region)
            elif segment["p_type"] == "PT_GNU_EH_FRAME":
                self._sections[".eh_frame_hdr"] = region
            elif segment["p_type"] == "PT_DYNAMIC":
                self._sections[".dynamic"], self._parsed[".dynamic"] = region, segment
        if not read_only or ".dynamic" not in self._parsed:
            raise DamagedError("it has neither a section table nor the segments of a library")
        self._sections[".rodata"] = Region(0, max(region.end for region in read_only))
        self._read_dynamic_tables(self._parsed[".dynamic"])

    def _read_dynamic_tables(self, dynamic: Any) -> None:
        tags = {tag["d_tag"]: tag["d_val"] for tag in dynamic.iter_tags()}
        symbols = dynamic.num_symbols() * self._file.structs.Elf_Sym.sizeof()
        for name, tag, size in (
            (".dynstr", "DT_STRTAB", tags["DT_STRSZ"]),
            (".dynsym", "DT_SYMTAB", symbols),
            (".rela.dyn", "DT_RELA", tags.get("DT_RELASZ", 0)),
            (".init_array", "DT_INIT_ARRAY", tags.get("DT_INIT_ARRAYSZ", 0)),
        ):
            if tag in tags:
                address, offset = dynamic.get_table_offset(tag)
                self._sections[name] = self._checked(Region(offset, size, address), f"its {name}")
        if "DT_VERNEED" in tags:
            _, offset = dynamic.get_table_offset("DT_VERNEED")
            self._sections[".gnu.version_r"] = Region(offset, _MOST_VERSIONS * _ENTRY_SIZE)
            names = StringTableSection(self._header(".dynstr"), ".dynstr", self._file)
            header = self._header(".gnu.version_r", sh_info=tags["DT_VERNEEDNUM"])
            self._parsed[".gnu.version_r"] = GNUVerNeedSection(header, "", self._file, names)

    def _header(self, name: str, **fields: int) -> Any:
        """As much of a section's header as pyelftools needs to read it."""
        offset, size, _ = self._section(name)
        return {"sh_offset": offset, "sh_size": size, "sh_flags": 0, "sh_addralign": 1, **fields}


_PE_ARCHITECTURES = {0x8664: "x86_64", 0x14C: "i686", 0xAA64: "aarch64"}
_IMPORTS = ("DIRECTORY_ENTRY_IMPORT", "DIRECTORY_ENTRY_DELAY_IMPORT")
_EXPORT_TABLES = "<24xIIII"  # how many names; where the functions, names and ordinals are
_FUNCTION_SIZE = 12  # of a row of .pdata: start, end and unwinding information


class Pe(Image):
    os = System.WINDOWS

    def __init__(self, data: mmap.mmap) -> None:
        super().__init__(data)
        self._file = pefile.PE(data=data, fast_load=True)
        self.arch = _PE_ARCHITECTURES.get(self._file.FILE_HEADER.Machine)
        if len(self._file.sections) != self._file.FILE_HEADER.NumberOfSections:
            raise DamagedError("its section table is incomplete")
        sections = {}
        for section in self._file.sections:
            name = section.Name.rstrip(b"\0").decode(errors="replace")
            region = Region(section.PointerToRawData, section.SizeOfRawData, section.VirtualAddress)
            sections[name] = self._checked(region, f"its section {name}")
            self._loaded.append(region)
        self.names = self._directory("EXPORT")
        self.constants = sections.get(".rdata", Region())
        self.gpu_code = sections.get(".nv_fatb", Region())

    def linked_libraries(self) -> list[str]:
        directories = [pefile.DIRECTORY_ENTRY[f"IMAGE_{name}"] for name in _IMPORTS]
        self._file.parse_data_directories(directories, import_dllnames_only=True)
        entries = [entry for name in _IMPORTS for entry in getattr(self._file, name, ())]
        return [entry.dll.decode(errors="replace") for entry in entries]

    def compiler_marks(self) -> list[str]:
        # Other linkers claim a version of Microsoft's too, but write no Rich header.
        if not self._file.parse_rich_header():
            return []
        header = self._file.OPTIONAL_HEADER
        return [f"MSVC linker {header.MajorLinkerVersion}.{header.MinorLinkerVersion}"]

    def exported(self, name: bytes) -> int | None:
        offsets = self._string_offsets(name, self.names)
        if not offsets:
            return None
        count, functions, names, ordinals = struct.unpack_from(
            _EXPORT_TABLES, self.data, self.names.offset
        )
        for index, (address,) in enumerate(struct.iter_unpack("<I", self.read(names, 4 * count))):
            if address - self.names.address in offsets:
                ordinal = int.from_bytes(self.read(ordinals + 2 * index, 2), "little")
                return int.from_bytes(self.read(functions + 4 * ordinal, 4), "little")
        return None

    def function_size(self, index: int) -> int:
        row = self._directory("EXCEPTION").offset + index * _FUNCTION_SIZE
        start, end = struct.unpack_from("<II", self.data, row)
        return max(0, int(end - start))

    @cached_property
    def function_starts(self) -> Sequence[int]:
        return array("q", (row[0] for row in self._records("<III", self._directory("EXCEPTION"))))

    def _directory(self, name: str) -> Region:
        entries = self._file.OPTIONAL_HEADER.DATA_DIRECTORY
        index = pefile.DIRECTORY_ENTRY[f"IMAGE_DIRECTORY_ENTRY_{name}"]
        if index >= len(entries) or not entries[index].Size:
            return Region()
        address = entries[index].VirtualAddress
        region = Region(self._file.get_offset_from_rva(address), entries[index].Size, address)
        return self._checked(region, f"its {name.lower()} table")


_MACH_O_ARCHITECTURES = {0x1000007: "x86_64", 0x100000C: "aarch64"}
_UNIVERSAL = b"\xca\xfe\xba\xbe"
_MACH_O_HEADER = 32
# The load commands of <mach-o/loader.h>: LC_SEGMENT_64, LC_SYMTAB, LC_FUNCTION_STARTS, and
# LC_LOAD_DYLIB with its weak and re-exporting forms.
_SEGMENT, _SYMBOLS, _FUNCTIONS = 0x19, 0x2, 0x26
_DYLIBS = (0xC, 0x80000018, 0x8000001F)


class MachO(Image):
    """Of a universal library, this is the first architecture's part, and `arch` is None."""

    os = System.MACOS

    def __init__(self, data: mmap.mmap) -> None:
        super().__init__(data)
        self._start = struct.unpack_from(">I", data, 16)[0] if data[:4] == _UNIVERSAL else 0
        processor, count = struct.unpack_from("<4xI8xI", data, self._start)
        self.arch = None if self._start else _MACH_O_ARCHITECTURES.get(processor)
        self.names = self.constants = self.gpu_code = self._symbols = self._functions = Region()
        self._links: list[str] = []
        position = self._start + _MACH_O_HEADER
        for _ in range(count):
            kind, size = struct.unpack_from("<II", data, position)
            if size < 8:
                raise DamagedError("the sizes of its load commands do not add up")
            self._read_command(kind, data[position : position + size])
            position += size

    def linked_libraries(self) -> list[str]:
        return self._links

    def exported(self, name: bytes) -> int | None:
        offsets = self._string_offsets(b"_" + name, self.names)
        rows = self._records("<IxB2xQ", self._symbols) if offsets else ()
        return next((at for offset, section, at in rows if offset in offsets and section), None)

    @cached_property
    def function_starts(self) -> Sequence[int]:
        """The table holds the distance from each function to the next, seven bits to a byte."""
        starts, address, shift = array("q"), self.constants.address, 0
        for byte in self.content(self._functions).partition(b"\0")[0]:
            address += (byte & 0x7F) << shift
            shift = (shift + 7) % 63 if byte & 0x80 else 0
            if not shift:
                starts.append(address)
        return starts

    def _read_command(self, kind: int, command: bytes) -> None:
        if kind == _SEGMENT:
            name, address, offset, size = struct.unpack_from("<8x16sQ8xQQ", command)
            self._loaded.append(self._part(offset, size, address))
            if name.rstrip(b"\0") == b"__TEXT":
                self.constants = self._loaded[-1]
        elif kind == _SYMBOLS:
            symbols, count, *names = struct.unpack_from("<8x4I", command)
            self._symbols, self.names = self._part(symbols, 16 * count), self._part(*names)
        elif kind == _FUNCTIONS:
            self._functions = self._part(*struct.unpack_from("<8x2I", command))
        elif kind in _DYLIBS:
            path = command[struct.unpack_from("<8xI", command)[0] :].partition(b"\0")[0]
            self._links.append(basename(path.decode(errors="replace")))

    def _part(self, offset: int, size: int, address: int = 0) -> Region:
        return self._checked(Region(self._start + offset, size, address), "one of its parts")


READERS: dict[bytes, Callable[[mmap.mmap], Image]] = {
    b"\x7fELF": Elf,
    b"MZ": Pe,
    b"\xcf\xfa\xed\xfe": MachO,
    _UNIVERSAL: MachO,
}
"""By the first bytes of the file."""

# NVIDIA does not document the layout of GPU code. It was confirmed with nvcc and published wheels,
# CUDA 8 to 13.
_MAGIC = struct.pack("<I", 0xBA55ED50)
_CONTAINER = struct.Struct("<8xQ")  # the size of the entries that follow
_ENTRY = struct.Struct("<H2xIQ12xI")  # kind, header size, payload size, capability
_PTX, _SASS = 1, 2


class Capabilities(NamedTuple):
    """Numbers such as 86, for machine code (SASS) and for code that the driver compiles (PTX)."""

    sass: frozenset[int] = frozenset()
    ptx: frozenset[int] = frozenset()


def read_capabilities(library: Image) -> Capabilities:
    data, region = library.data, library.gpu_code
    found: dict[int, set[int]] = {_SASS: set(), _PTX: set()}
    position = region.offset
    # Containers are padded, so each is searched for from the end of the last.
    while (position := data.find(_MAGIC, position, region.end)) >= 0:
        (size,) = _CONTAINER.unpack_from(data, position)
        position += _CONTAINER.size
        end = position + size
        while position < end:
            kind, header, payload, capability = _ENTRY.unpack_from(data, position)
            position += header + payload
            if header < _ENTRY.size or not position <= end <= region.end:
                raise DamagedError("the sizes in its GPU code do not add up")
            if kind in found:
                found[kind].add(capability)
    return Capabilities(frozenset(found[_SASS]), frozenset(found[_PTX]))

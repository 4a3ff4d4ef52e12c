"""Finding the lists of features in /proc/cpuinfo, lscpu, sysctl and Coreinfo output.

A dump is first restored to the `key: value` lines that it had before a terminal, an editor or a
mail client. Linux's lists are known by their words and not by their key, which lscpu translates.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from string import ascii_lowercase, digits
from typing import NamedTuple

from tfcfg.base.files import decode
from tfcfg.cpu.target import FEATURES
from tfcfg.host.streaming import without_escapes

_INVISIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\u200b-\u200f\ufeff]")
_LINE_END = re.compile(r"\r{0,2}\n|\r")
# Linux's words or macOS's, but not a line of dots, which stands for lines that were left out.
_WORDS = re.compile(r"(?!\.+$)([a-z0-9_. \t]+|[A-Z0-9_.x \t]+)")
# The no-break spaces and wide colons of a translated lscpu, and an editor's ellipsis. Normalising
# the whole text would take quadratic time on a run of combining marks.
_FANCY = re.compile(r"[\xa0\u2000-\u200a\u2026\u202f\u3000\uff01-\uff5e]+")
# Where a list of features starts, in each kind of dump. What stands before it is a log's prefix.
_LIST_START = re.compile(
    r"(?<![\w.])(?:[^\W\d]+\s*:\s*(?:fpu|fp|half|swp|esan3) |(?:cpu|Model name)\s*:\s*POWER"
    r"|machdep\.cpu\.|hw\.optional\.|SSE2\s+[*-]\s)"
)
_LONGEST_PREFIX = 300
_MOST_PREFIXES = 32
_PUNCTUATION = str.maketrans("", "", "_-.")

# Words that give a list's architecture. The first row counts, since some early 64-bit Arm
# kernels append the 32-bit list.
_ARCHITECTURE_WORDS = {
    "x86_64": {"tsc", "mmx", "sse2"},
    "aarch64": {"asimd"},
    "armv7l": {"thumb", "vfp", "vfpv3"},
    "s390x": {"zarch"},
}
LIST_KEYS = ("flags", "features")
_FIRST_WORDS = ("fpu", "fp", "half", "swp", "esan3")


def _squeezed(word: str) -> str:
    """One spelling for `SSE4.1` and `sse4_1`, or for `AVX-512-F` and `avx512f`."""
    return word.lower().translate(_PUNCTUATION)


# For each feature, the sets of words that show that a processor has it.
_SPELLINGS = {
    arch: [
        (feature.name, frozenset(map(_squeezed, spelling.split("+"))))
        for feature in features.values()
        for spelling in (feature.listed_as or feature.name).split()
    ]
    for arch, features in FEATURES.items()
}
_VOCABULARY = {"lm", "em64t", "cpuid", "hypervisor"}.union(
    *_ARCHITECTURE_WORDS.values(), *(words for table in _SPELLINGS.values() for _, words in table)
)

# Words that Linux prints on Arm (arch/arm64/kernel/cpuinfo.c and arch/arm/kernel/setup.c).
_ARM_LIST = """
fp asimd evtstrm aes pmull sha1 sha2 crc32 atomics fphp asimdhp cpuid asimdrdm jscvt fcma lrcpc
dcpop sha3 sm3 sm4 asimddp sha512 sve asimdfhm dit uscat ilrcpc flagm ssbs sb paca pacg dcpodp sve2
sveaes svepmull svebitperm svesha3 svesm4 flagm2 frint svei8mm svef32mm svef64mm svebf16 i8mm bf16
dgh rng bti mte ecv afp rpres mte3 sme swp half thumb fastmult vfp edsp neon vfpv3 vfpv3d16 tls
vfpv4 idiva idivt vfpd32 lpae
"""
_ARM_WORDS = frozenset(_ARM_LIST.split())
# A processor with one of these has another feature too, which Linux prints later.
_NEVER_LAST_ON_ARM = {"fphp", "jscvt", "fcma", "sm3", "paca", "sveaes", "svei8mm", "svebf16"}
# The last column of a usual terminal may have held a space.
_TERMINAL_WIDTHS = {79, 80, 119, 120, 131, 132, 159, 160}

_LIST_CHARACTERS = f"{ascii_lowercase}{digits}_ \t\n"
# What people, editors and pagers put in place of the rest.
_OMISSION = re.compile(r"[\[(]?\.\.\.|[$>]$")
_INTEL_MAC_KEYS = [f"machdep.cpu.{kind}features" for kind in ("", "leaf7_", "ext")]
_APPLE_KEY = re.compile(r"hw\.optional\.(?:arm\.feat_|(?=armv8_crc32))(\w+)")
_COREINFO_ROW = re.compile(r"([\w.-]+)\s+([*-])(?:\s|$)")
_POWER = re.compile(r"POWER([0-9]{1,2})(?![0-9])")


class Field(NamedTuple):
    line: int
    key: str
    """In lower case. Empty for a line without a colon."""
    value: str
    continued: list[str]
    """The lines of bare words below it, which belong to it if it is a wrapped list."""
    width: int
    """The columns that its line takes in a terminal."""


def plain_text(content: bytes) -> str:
    """Only the ASCII in a dump matters, so what cannot be decoded is not missed."""
    text = decode(content, errors="ignore").replace("\0", "")
    text = _INVISIBLE.sub("", _LINE_END.sub("\n", without_escapes(text)))
    return _FANCY.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)


def fields_in(text: str) -> list[Field]:
    fields: list[Field] = []
    in_list = False
    for number, quoted in enumerate(_without_prefixes(text.split("\n")), 1):
        line = quoted.lstrip("> \t").rstrip()
        if in_list and _WORDS.fullmatch(line):
            fields[-1].continued.append(line)
            continue
        key, _, value = line.partition(":") if ":" in line else ("", "", line)
        in_list = bool(line)
        if line:
            width = len(line.expandtabs())
            fields.append(Field(number, key.strip().lower(), value.strip(), [], width))
    return fields


def _without_prefixes(lines: list[str]) -> Iterator[str]:
    """The lines without the task number, host or time that `srun -l`, pdsh or CI puts first."""
    starts = {}
    for index, line in enumerate(lines):
        found = _LIST_START.search(line, 0, _LONGEST_PREFIX)
        if found and re.search(r"[0-9:|\]#+]|\S\t", line[: found.start()]):
            starts[index] = found.start()
    # The other lines have the same prefixes, with other numbers in them.
    pieces = (re.split(r"\s*[0-9]+", lines[index][:end].strip()) for index, end in starts.items())
    shapes = dict.fromkeys(r"\s*[0-9]+(?![0-9])".join(map(re.escape, each)) for each in pieces)
    prefix = re.compile("|".join(islice(shapes, _MOST_PREFIXES)))
    for index, line in enumerate(lines):
        found = prefix.match(line.lstrip())
        if index in starts:
            yield line[starts[index] :]
        else:
            yield line.lstrip()[found.end() :] if found else line


def _unwrapped(lines: Iterable[str]) -> Iterator[str]:
    """The squeezed words of a list that was wrapped between words or, as lscpu does, within them.

    The ends of two lines are one word if together they make a known one. So `fma` and `4` never
    pass for FMA.
    """
    last = ""
    for line in filter(None, lines):
        words = [_squeezed(word) for word in line.split()]
        if last + words[0] in _VOCABULARY:
            words[0] = last + words[0]
        elif last:
            yield last
        *complete, last = words
        yield from complete
    if last:
        yield last


class Listing(NamedTuple):
    """The features of one core, or of all."""

    arch: str
    words: tuple[str, ...]
    line: int
    cut_short: bool = False
    may_be_cut_short: bool = False
    is_32_bit: bool = False
    last_word: str = ""
    """As it is written, if the features are one run of words."""

    def features(self) -> frozenset[str]:
        words = set(self.words)
        return frozenset(name for name, spelling in _SPELLINGS[self.arch] if spelling <= words)


def listings_in(fields: Sequence[Field]) -> list[Listing]:
    readers = (_linux, _intel_mac, _apple_silicon, _coreinfo, _power)
    return [listing for reader in readers for listing in reader(fields)]


def _linux(fields: Sequence[Field]) -> Iterator[Listing]:
    seen = set()
    for field in fields:
        lines = (field.value, *takewhile(lambda line: line == line.lower(), field.continued))
        text = "\n".join(lines).strip()
        if text in seen or not (field.key in LIST_KEYS or text.startswith(_FIRST_WORDS)):
            continue
        seen.add(text)
        # Nothing after a stray character counts, since it may be a remark: `# no avx`.
        rest = text.lstrip(_LIST_CHARACTERS)
        listed = text.removesuffix(rest).strip()
        words = tuple(_unwrapped(listed.split("\n")))
        fitting = (arch for arch, marks in _ARCHITECTURE_WORDS.items() if marks.intersection(words))
        if arch := next(fitting, None):
            is_marked = bool(_OMISSION.match(rest))
            listing = Listing(arch, words, field.line, is_marked, last_word=listed.split()[-1])
            if rest or _ends_at_an_edge(listing, field):
                listing = listing._replace(may_be_cut_short=True)
            yield _in_kernel_order(listing) if words[0] == "fpu" and "tsc" in words else listing


def _ends_at_an_edge(listing: Listing, field: Field) -> bool:
    """True if a terminal or a pager seems to have dropped the end of the line."""
    last, is_arm = listing.words[-1], listing.arch in ("aarch64", "armv7l")
    known = _ARM_WORDS if is_arm else _VOCABULARY - _ARM_WORDS
    # Half of `fphp` is a word too, but then the list holds that word twice.
    is_whole = last in _ARM_WORDS | known and listing.words.count(last) == 1
    if not is_whole and any(word.startswith(last) for word in known - {last}):
        return True
    if not is_arm:
        return False
    # Armv8.1 has both `atomics` and `asimdrdm`, and a kernel that prints `cpuid` knows both.
    stops_early = last in _NEVER_LAST_ON_ARM or (last == "cpuid" and "atomics" in listing.words)
    fills_the_line = field.width in _TERMINAL_WIDTHS and not field.continued
    return stops_early or (field.key == "features" and fills_the_line)


def _in_kernel_order(listing: Listing) -> Listing:
    """Linux prints x86's features in a fixed order, which shows where a list stops too soon."""
    words = set(listing.words)
    # Only some Pentium 4s and Athlon 64s end before all three of these.
    ends_late = words & {"hypervisor", "lahflm", "avx2"}
    is_that_old = words & {"xtpr", "vmmcall"} and "ssse3" not in words
    return listing._replace(
        # As last words, these are halves of `fma4` and `3dnowprefetch`.
        cut_short=listing.cut_short or listing.words[-1] in ("fma", "3dnow"),
        may_be_cut_short=listing.may_be_cut_short or not (ends_late or is_that_old),
        is_32_bit="lm" not in words,
    )


def _intel_mac(fields: Sequence[Field]) -> Iterator[Listing]:
    found = [field for field in fields if field.key in _INTEL_MAC_KEYS]
    lists: dict[str, set[str]] = {}
    for field in found:
        words = set(_unwrapped([field.value, *field.continued]))
        lists[field.key] = lists.get(field.key, words) & words
    if found:
        every = tuple(set().union(*lists.values()))
        # Every 64-bit Mac has the first two, and one with a `leaf7` list has F16C, a late word.
        expected = {"em64t", "cx16", "f16c"} if lists.get(_INTEL_MAC_KEYS[1]) else {"em64t", "cx16"}
        yield Listing("x86_64", every, found[0].line, may_be_cut_short=not expected <= set(every))


def _apple_silicon(fields: Sequence[Field]) -> Iterator[Listing]:
    # Under Rosetta, and on some Intel Macs, sysctl prints these keys beside x86's lists.
    if any(field.key in _INTEL_MAC_KEYS for field in fields):
        return
    rows = [(field, _APPLE_KEY.fullmatch(field.key)) for field in fields]
    table = [(field.line, row[1], field.value == "1") for field, row in rows if row]
    if table:
        yield _from_table("aarch64", table, late_row="crc32")


def _coreinfo(fields: Sequence[Field]) -> Iterator[Listing]:
    matches = [(field.line, _COREINFO_ROW.match(field.key or field.value)) for field in fields]
    rows = [(line, row[1], row[2] == "*") for line, row in matches if row]
    if any(name.upper() == "SSE2" for _, name, _ in rows):
        yield _from_table("x86_64", rows, late_row="apic")


def _from_table(arch: str, rows: Sequence[tuple[int, str, bool]], late_row: str) -> Listing:
    """From rows of line, name and whether it is present. Of two answers, the no counts."""
    names = {_squeezed(name) for _, name, _ in rows}
    absent = {_squeezed(name) for _, name, present in rows if not present}
    return Listing(
        arch,
        tuple(names - absent),
        rows[0][0],
        may_be_cut_short=not any(name.endswith(late_row) for name in names),
        is_32_bit=bool(absent & {"x64", "em64t"}),
    )


def _power(fields: Sequence[Field]) -> Iterator[Listing]:
    """POWER lists nothing but a name. In a compatibility mode, that is the mode's."""
    for field in fields:
        if field.key and (name := _POWER.match(field.value)):
            generations = tuple(f"power{n}" for n in range(8, int(name[1]) + 1))
            yield Listing("ppc64le", generations, field.line)

"""What flags mean: GCC and Clang are asked, through their predefined macros. MSVC is known."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import PureWindowsPath
from typing import NamedTuple

from tfcfg.base import Code, InputError
from tfcfg.cpu.reading import probe_target
from tfcfg.cpu.target import FEATURES, LEVELS, Feature, Target, with_needs
from tfcfg.host import Completed, Host
from tfcfg.host.tools import identity_in, macros_in, print_macros
from tfcfg.knowledge.compilers import Family, is_machine_flag

TRIPLES = {
    "x86_64": "x86_64-linux-gnu",
    "aarch64": "aarch64-linux-gnu",
    "armv7l": "arm-linux-gnueabihf",
    "ppc64le": "powerpc64le-linux-gnu",
    "s390x": "s390x-linux-gnu",
}

_ARCH_MACROS = {
    "__x86_64__": "x86_64",
    "__aarch64__": "aarch64",
    "__arm__": "armv7l",
    "__powerpc64__": "ppc64le",
    "__s390x__": "s390x",
}

# Older versions of Coreinfo have no rows for these, and no processor with AVX lacks them.
_UNLISTED = {"cx16", "sahf"}

ARCH_FEATURES = {
    "AVX": with_needs("x86_64", ["avx"]),
    "AVX2": LEVELS["x86-64-v3"].features - _UNLISTED,
    "AVX512": LEVELS["x86-64-v4"].features - _UNLISTED,
}
"""What each step of MSVC and clang-cl may emit: /arch:AVX2 also brings FMA and BMI."""

NATIVE = frozenset({"-march=native", "-mcpu=native"})

# Of each of these, only the last on a command line counts.
_CHOICE = re.compile(r"(-march=|-mcpu=|-mfpu=|[-/]arch:)(.*)")
_SYNONYMS = {
    "sse4": "sse4.2",
    "abm": "lzcnt",
    "crc32": "sse4.2",
    "crypto": "aes",
    "rdm": "rdma",
    "3dnowa": "3dnow",
}
_FAMILIES = {"avx10": "avx512fp16", "avx512": "avx512f", "amx": "amx-tile"}


class Dialect(NamedTuple):
    """Which compiler, as far as flags depend on it."""

    is_clang: bool
    major: int

    def __str__(self) -> str:
        return f"{'Clang' if self.is_clang else 'GCC'} {self.major}"


class LiveCompiler:
    """GCC or Clang, set to compile for `arch`. Raise InputError if it cannot be."""

    def __init__(self, name: str, arch: str, host: Host) -> None:
        self.arch = arch
        self._host = host
        self.path = _located(name, host)
        self.cross_flags: tuple[str, ...] = ()
        """What makes this compiler build for `arch`, if that is not its default."""
        plain = self._run(()).checked()
        # Some wrappers have a remark to make on every run, which is no complaint about a flag.
        self._usual_remarks = plain.stderr
        macros = macros_in(plain)
        if not (identity := identity_in(plain)):
            raise Code("unusable-compiler").error(
                f"{self.path} is neither GCC nor Clang: it does not predefine their macros",
                fix="Name GCC, Clang or `msvc`.",
            )
        family, version = identity
        self.dialect = Dialect(family == Family.CLANG, version.major)
        own_arch = next((a for macro, a in _ARCH_MACROS.items() if macro in macros), None)
        if own_arch == arch:
            return
        if not self.dialect.is_clang:
            raise Code("compiler-lacks-architecture").error(
                f"the target is {arch}, but {self.path} builds for "
                f"{own_arch or 'another architecture'}",
                fix=f"Choose a cross compiler, such as {TRIPLES[arch]}-gcc, or Clang.",
            )
        self.cross_flags = (f"--target={TRIPLES[arch]}",)

    def features_with(self, flags: Sequence[str]) -> frozenset[str] | None:
        """The features that are on with these flags; None if it fails or warns."""
        result = self._run(flags)
        if result.status or result.stderr not in ("", self._usual_remarks):
            return None
        macros = macros_in(result)
        table = FEATURES[self.arch].values()
        return frozenset(feature.name for feature in table if _is_on(feature, macros))

    def complaint_about(self, flags: Sequence[str]) -> str | None:
        return self._run(flags).excerpt if self._run(flags).stderr else None

    def _run(self, flags: Sequence[str]) -> Completed:
        return print_macros(self._host, self.path, [*self.cross_flags, *flags])


def live_compiler(name: str | None, arch: str, host: Host) -> LiveCompiler | None:
    """None if there is no such compiler to ask. The levels and the -m flags are known without."""
    try:
        return LiveCompiler(name, arch, host) if name else None
    except InputError:
        return None


def usual_compiler(arch: str, host: Host) -> str | None:
    """The first compiler on PATH that should be able to build for `arch`."""
    return next(filter(None, map(host.which, usual_names(arch, host))), None)


def usual_names(arch: str, host: Host) -> tuple[str, ...]:
    return ("gcc", "clang", "cc") if arch == host.arch else (f"{TRIPLES[arch]}-gcc", "clang")


def _located(name: str, host: Host) -> str:
    if PureWindowsPath(name).stem == "nvcc":
        raise Code("unusable-compiler").error(
            "nvcc takes no CPU flags itself, but hands them to its host compiler",
            fix="Name that GCC or Clang instead, and give nvcc each flag after -Xcompiler.",
        )
    if not (path := host.which(name)):
        raise Code("unusable-compiler").error(
            f"the compiler `{name}` is not on PATH, and is not an executable file",
            fix="Name one program, GCC or Clang, without arguments.",
        )
    return path


def _is_on(feature: Feature, macros: Mapping[str, str]) -> bool:
    conditions = (condition.partition(">=") for condition in feature.macros.split())
    return any(
        name in macros and (not least or int(macros[name]) >= int(least))
        for name, _, least in conditions
    )


def msvc_arch(target: Target, *, highest: str = "AVX512") -> str | None:
    """The best step that the target runs, up to `highest`: `AVX2` for /arch:AVX2.

    None means that no flag is right: the default is SSE2, and x64 compilers refuse to be told so.
    """
    allowed = target.features & ARCH_FEATURES[highest]
    return next((step for step, needs in reversed(ARCH_FEATURES.items()) if needs <= allowed), None)


def demands(
    flags: Iterable[str], arch: str, compiler: LiveCompiler | None, host: Host
) -> dict[str, frozenset[str] | None]:
    """For each flag that turns features on, those that stay on; None if there is no telling."""
    found: dict[str, frozenset[str] | None] = {}
    off: set[str] = set()
    decided: set[str] = set()
    # GCC and Clang take -mno-sse4 for both parts of SSE4.
    flags = ["-mno-sse4.1" if flag == "-mno-sse4" else flag for flag in flags]
    # A -mno- flag beats -march wherever it stands, unless a later flag takes it back.
    last = {flag.removeprefix("-m").removeprefix("no-"): flag for flag in flags}
    refused = {name for name, flag in last.items() if flag.startswith("-mno-")}
    # From the end, so that each flag is met with all that could undo it already known.
    for flag in dict.fromkeys(filter(is_machine_flag, reversed(flags))):
        if flag.startswith("-mno-"):
            off.add(flag.removeprefix("-mno-"))
        elif choice := _CHOICE.match(flag):
            # Older GCCs expand `native` into -m flags, which a later choice leaves standing.
            if choice[1] not in decided or flag in NATIVE:
                found[flag] = _without(_chosen(flag, arch, compiler, host), refused, arch)
            decided.add(choice[1])
        elif feature := _x86_feature(flag.removeprefix("-m")):
            # On another architecture this is a contradiction too, and should read as one.
            found[flag] = _without(with_needs("x86_64", [feature]), off, arch)
    return dict(reversed(found.items()))


def features_in(demanded: Iterable[frozenset[str] | None]) -> frozenset[str]:
    """All that are known among the values of `demands`."""
    return frozenset[str]().union(*filter(None, demanded))


def _x86_feature(option: str) -> str | None:
    name = _SYNONYMS.get(option, option)
    if name in FEATURES["x86_64"]:
        return name
    return next((root for start, root in _FAMILIES.items() if name.startswith(start)), None)


def _without(on: frozenset[str] | None, off: set[str], arch: str) -> frozenset[str] | None:
    return on and frozenset(name for name in on if off.isdisjoint(with_needs(arch, [name])))


def _chosen(
    flag: str, arch: str, compiler: LiveCompiler | None, host: Host
) -> frozenset[str] | None:
    if "arch:" in flag:
        step = flag.partition(":")[2].upper()
        return frozenset() if step in ("SSE", "SSE2") else ARCH_FEATURES.get(step)
    if compiler and (on := compiler.features_with([flag])) is not None:
        return on
    name, *extensions = flag.partition("=")[2].split("+")
    if name == "native":
        with suppress(InputError):
            return probe_target(host).features
    added = {_SYNONYMS.get(extension, extension) for extension in extensions}
    if name in LEVELS and added <= FEATURES[LEVELS[name].arch].keys():
        return with_needs(LEVELS[name].arch, LEVELS[name].features | added)
    return None

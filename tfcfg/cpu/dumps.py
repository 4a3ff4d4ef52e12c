"""Reading a dump of a CPU as a target, with only the features that every core is known to have.

The model never adds a feature, since vendors fuse them off and hypervisors hide them.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from tfcfg.base import Code, Finding, InputError, Severity, listed
from tfcfg.cpu.listings import LIST_KEYS, Field, Listing, fields_in, listings_in
from tfcfg.cpu.target import CORES, FEATURES, HOW_TO_DESCRIBE, Target, core_with_id, in_order

# As lscpu, and RISC-V's cpuinfo, name an architecture.
_FOREIGN = re.compile(r"ppc(64)?|riscv(32|64)|rv(32|64)[ie][\w-]*|loongarch64|mips\w*|sparc\w*")
_X86_32 = re.compile(r"i[3-6]86")
_ARM_CORE_KEYS = ("features", "cpu implementer", "cpu part")  # In the order that Linux prints.
_LONGEST_WORD = 40
_DUMP_KEYS = {"processor", "vendor_id", "model name", "bogomips", "cpu(s)", "hw.ncpu"}

_VENDORS = {"GenuineIntel": "intel", "AuthenticAMD": "amd"}
_NUMBER = re.compile(r"[0-9]{1,4}")
_HEX = re.compile(r"0x[0-9a-fA-F]{1,4}")
_WINDOWS_MODEL = re.compile(r"\w+ Family ([0-9]{1,4}) Model ([0-9]{1,4}) Stepping \w+, (\w+)")
_LSCPU_ARM_CORE = re.compile(r"(cortex|neoverse|exynos|kryo)-[a-z0-9-]+")
_MODEL_NAME_KEYS = ("model name", "machdep.cpu.brand_string", "cpu")
# How far below the vendor lscpu prints the family and the model.
_NEARBY = 12


def parse_dump(text: str, name: str) -> Target:
    fields = fields_in(text)
    listings = listings_in(fields)
    arch = _architecture(fields, listings, name)
    for listing in listings:
        _refuse_if_cut_short(listing, listings[0], fields[-1], name)
        _refuse_if_too_old(listing, name)

    cores = [_features_of(listing) for listing in listings]
    shared = frozenset.intersection(*cores)
    kinds = set(_x86_cores(fields) if arch == "x86_64" else _arm_cores(fields))
    overstated = shared & _overstated(filter(None, kinds))
    findings = list(_warnings(fields, listings, text, name))
    if not kinds and (unproven := _maybe_overstated(listings, shared)):
        shared -= unproven
        findings.append(_cores_not_named(in_order(arch, unproven), name))
    if uneven := in_order(arch, frozenset.union(*cores) - shared):
        message = f"left out {listed(uneven)}, which some cores lack"
        findings.append(Code("cores-differ").finding(message, place=name))
    if overstated:
        names = listed(in_order(arch, overstated))
        message = f"left out {names}, which the big cores lack whatever Linux says"
        findings.append(Code("feature-overstated").finding(message, place=name))
    model = next((field.value for field in fields if field.key in _MODEL_NAME_KEYS), "")
    return Target(
        arch,
        shared - overstated,
        tune=kinds.pop() if len(kinds) == 1 else None,
        model=" ".join(model.split()) or None,
        name=name,
        findings=tuple(findings),
    )


def unsupported(what: str, place: str) -> InputError:
    return Code("unsupported-architecture").error(
        f"tfcfg has no flags for {what}",
        fix=f"It knows {listed(FEATURES)}. For any other, give no target and set cpu.opt_flags.",
        place=place,
    )


def _architecture(fields: Sequence[Field], listings: Sequence[Listing], name: str) -> str:
    for field in fields:
        if field.key and _FOREIGN.fullmatch(field.value):
            what = "RISC-V" if field.value.startswith(("rv", "riscv")) else field.value
            raise unsupported(f"this architecture, {what}", f"{name}:{field.line}")
    named = {field.value for field in fields if field.key and field.value in FEATURES}
    architectures = sorted(named | {listing.arch for listing in listings})
    if len(architectures) > 1:
        raise Code("mixed-architectures").error(
            f"this file mixes architectures: it describes {listed(architectures)}",
            fix=f"Keep each machine in a file of its own.\n{HOW_TO_DESCRIBE}",
            place=name,
        )
    if listings:
        return architectures[0]
    if not fields:
        cause = "this file is empty, so it lists no CPU features"
    elif any(field.key in LIST_KEYS and field.value for field in fields):
        cause = f"this list of features is damaged, or is not one of {listed(FEATURES, 'or')}"
    elif named or any(field.key in _DUMP_KEYS for field in fields):
        cause = "this dump has no list of CPU features (an old lscpu prints no Flags line)"
    else:
        cause = "this is not a CPU dump that tfcfg can read: it has no list of features"
    raise Code("no-feature-list").error(cause, fix=HOW_TO_DESCRIBE, place=name)


def _refuse_if_cut_short(listing: Listing, first: Listing, last_field: Field, name: str) -> None:
    # The last word may be half of one.
    stops_within_first = (
        listing.line == last_field.line
        and listing.words != first.words
        and " ".join(first.words).startswith(" ".join(listing.words))
    )
    if listing.cut_short or stops_within_first:
        raise Code("dump-cut-short").error(
            f"this list of features is cut short (truncated){_where(listing)}",
            fix=HOW_TO_DESCRIBE,
            place=f"{name}:{listing.line}",
        )


def _where(listing: Listing) -> str:
    return f" at `{listing.last_word[:_LONGEST_WORD]}`" if listing.last_word else ""


def _refuse_if_too_old(listing: Listing, name: str) -> None:
    place = f"{name}:{listing.line}"
    if listing.is_32_bit or (listing.arch == "x86_64" and "sse2" not in listing.words):
        raise Code("unsupported-architecture").error(
            "these features do not include 64-bit mode, so the processor is 32-bit x86 "
            "or the list is cut short (truncated)",
            fix=f"tfcfg has no flags for 32-bit x86.\n{HOW_TO_DESCRIBE}",
            place=place,
        )
    # The Pi Zero's cpuinfo says "CPU architecture: 7", but it is Armv6.
    if listing.arch == "armv7l" and not {"vfpv3", "vfpv3d16", "neon"}.intersection(listing.words):
        raise unsupported("ARMv6 and other 32-bit Arm processors without VFPv3", place)
    if listing.arch == "ppc64le" and not listing.words:
        raise unsupported("processors before POWER8", place)


def _features_of(listing: Listing) -> frozenset[str]:
    features = listing.features()
    # Linux before 4.11 prints neither `cpuid` nor `asimdrdm`, but FP16 arithmetic exists only in
    # Armv8.2, where RDMA is mandatory. Without it, GCC cannot compile its own FP16 intrinsics.
    if {"atomics", "asimdhp"} <= set(listing.words) and "cpuid" not in listing.words:
        return features | {"rdma"}
    return features


def _overstated(cores: Iterable[str]) -> set[str]:
    return {feature for name in cores for feature in CORES[name].overstated.split()}


def _maybe_overstated(listings: Sequence[Listing], shared: frozenset[str]) -> frozenset[str]:
    """Linux lists only what all cores share, apart from some vendors' kernels before 4.11.

    Those print no `cpuid`, and then only the names of the cores show if the list is right.
    """
    is_old = any(each.arch == "aarch64" and "cpuid" not in each.words for each in listings)
    is_linux = all("asimd" in each.words for each in listings)
    return shared & _overstated(CORES) if is_old and is_linux else frozenset()


def _cores_not_named(left_out: Sequence[str], name: str) -> Finding:
    return Code("feature-overstated").finding(
        f"left out {listed(left_out)}: this dump does not name the cores, "
        "and a kernel this old may list features that only the little cores have",
        fix="Give the whole of /proc/cpuinfo, with its `CPU part` lines.",
        place=name,
        severity=Severity.WARNING,
    )


def _warnings(
    fields: Sequence[Field], listings: Sequence[Listing], text: str, name: str
) -> Iterator[Finding]:
    unfinished = None if text.rstrip(" \t").endswith("\n") else fields[-1].line
    doubted = (each for each in listings if each.may_be_cut_short or each.line == unfinished)
    arm_keys = [field.key for field in fields if field.key in _ARM_CORE_KEYS]
    if listing := next(doubted, None):
        yield Code("dump-cut-short").finding(
            f"this list of features may be cut short (truncated){_where(listing)}",
            fix=f"The flags are safe, but may leave features unused.\n{HOW_TO_DESCRIBE}",
            place=f"{name}:{listing.line}",
            severity=Severity.WARNING,
        )
    elif "cpu implementer" in arm_keys and arm_keys[-1] != "cpu part":
        yield Code("dump-cut-short").finding(
            "this dump stops before it names its last core, so it may be cut short (truncated)",
            fix=f"The missing cores may lack features that the flags use.\n{HOW_TO_DESCRIBE}",
            place=f"{name}:{fields[-1].line}",
            severity=Severity.WARNING,
        )
    if narrow := next((field for field in fields if _X86_32.fullmatch(field.value)), None):
        yield Code("32-bit-system").finding(
            f"the processor is x86-64, but it runs a 32-bit system ({narrow.value})",
            place=f"{name}:{narrow.line}",
        )


def _x86_cores(fields: Sequence[Field]) -> Iterator[str | None]:
    """The compilers' name for each core; None for one that has none."""
    for index, field in enumerate(fields):
        if windows := _WINDOWS_MODEL.match(field.value):
            yield core_with_id(_VENDORS.get(windows[3], ""), int(windows[1]), int(windows[2]))
        elif field.value in _VENDORS and "bios" not in field.key:
            # In any language, the first two numbers after the vendor are the family and the model.
            numbers = [
                int(below.value)
                for below in fields[index : index + _NEARBY]
                if below.key and _NUMBER.fullmatch(below.value) and "bios" not in below.key
            ]
            yield core_with_id(_VENDORS[field.value], *numbers[:2]) if len(numbers) > 1 else None


def _arm_cores(fields: Sequence[Field]) -> Iterator[str | None]:
    known = {core.name for core in CORES.values() if core.ids.startswith("arm:")}
    implementer = 0
    for field in fields:
        name = field.value.lower()
        if field.key == "cpu implementer" and _HEX.fullmatch(name):
            implementer = int(name, 16)
        elif field.key == "cpu part" and _HEX.fullmatch(name):
            yield core_with_id("arm", implementer, int(name, 16))
        elif name in known:
            yield name
        elif _LSCPU_ARM_CORE.fullmatch(name):
            yield None

"""What a build may count on: the features of CPUs, and the machines that have them."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import attrs

from tfcfg.base import Code, Finding, Severity, Version, listed
from tfcfg.knowledge.gpus import Gpu

HOW_TO_DESCRIBE = (
    "On the target, run `tfcfg probe > target.yaml` or, without Python, `cat /proc/cpuinfo`\n"
    "(Linux), `sysctl -a` (macOS) or `coreinfo -f` (Windows), and save all of the output."
)

WITHOUT_MACRO = frozenset({"sahf", "movbe", "rdma", "rcpc"})
"""Some compilers use these features, but predefine nothing to say so."""

_MOST_NAMED = 8


class Feature(NamedTuple):
    """A row of features.csv."""

    name: str
    """The one spelling that tfcfg uses, which is GCC's."""
    macros: str
    """When it is on, a compiler predefines one of these. `NAME>=N` asks for a value too."""
    needs: str
    """The features that GCC or Clang switches on with this one, directly."""
    listed_as: str
    """Its names in dumps, if not just `name`. `a+b` means that both must be listed."""
    gcc: int | None
    """The first major version that takes it, or 0 for all from GCC 7.

    None for a feature that is never asked for, and is known only so that flags can be checked.
    """
    clang: int | None
    """Likewise; 0 for all from Clang 14."""


class Core(NamedTuple):
    """A row of cores.csv, in which lists are words with spaces between them."""

    name: str
    """What compilers call it after -mtune."""
    aliases: str
    ids: str
    """`intel:FAMILY:MODEL`, `amd:FAMILY:FIRST-LAST` or `arm:IMPLEMENTER:PART`."""
    clang: str
    """The first Clang that knows the name, if that is later than 18."""
    all_have: str
    """What every chip of this name has: levels, other cores and features."""
    varies: str
    """How chips of this name differ."""
    instead: str
    """If they differ too much for the name to be a target, the nearest targets, best first."""
    overstated: str
    """The features that its dumps list although it lacks them."""


def _rows(name: str) -> Iterator[dict[str, str]]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return csv.DictReader(line for line in lines if not line.startswith("#"))


def _features() -> dict[str, dict[str, Feature]]:
    features: dict[str, dict[str, Feature]] = {}
    for row in _rows("features.csv"):
        gcc, clang = (None if row[c] == "never" else int(row[c] or 0) for c in ("gcc", "clang"))
        feature = Feature(row["name"], row["macros"], row["needs"], row["listed_as"], gcc, clang)
        features.setdefault(row["arch"], {})[feature.name] = feature
    return features


FEATURES = _features()
"""By architecture and name, in the order of the flags: a feature comes after those it needs."""
CORES = {row["name"]: Core(**row) for row in _rows("cores.csv")}


def in_order(arch: str, names: Iterable[str]) -> list[str]:
    wanted = set(names)
    return [name for name in FEATURES[arch] if name in wanted]


def with_needs(arch: str, names: Iterable[str]) -> frozenset[str]:
    """These features and all that comes with them."""
    found = set(names)
    for feature in reversed(FEATURES[arch].values()):
        if feature.name in found:
            found.update(feature.needs.split())
    return frozenset(found)


def self_contained(arch: str, names: Iterable[str]) -> frozenset[str]:
    """Those of these features that bring no other with them."""
    present = frozenset(names)
    return frozenset(name for name in present if with_needs(arch, [name]) <= present)


def _frozen(names: Iterable[str]) -> frozenset[str]:
    return frozenset(names)


@attrs.frozen
class Target:
    """A machine that the build must run on, or what several have in common."""

    arch: str = attrs.field(validator=attrs.validators.in_(tuple(FEATURES)))
    """As Linux names it: x86_64, aarch64, armv7l, ppc64le or s390x."""
    features: frozenset[str] = attrs.field(default=frozenset(), converter=_frozen)
    """What it has beyond the architecture's baseline, as GCC spells it: sse4.2, avx2, dotprod."""
    tune: str | None = None
    """The compilers' name for its cores, if they are of one known kind."""
    glibc: Version | None = None
    """The version of its C library, which only `probe` records."""
    model: str | None = attrs.field(default=None, eq=False)
    """What the processor calls itself."""
    name: str = attrs.field(default="the target", eq=False)
    """What messages call it: the path or level that was given."""
    findings: tuple[Finding, ...] = attrs.field(default=(), eq=False)
    """What was noticed on the way, such as which machine cost which feature."""
    gpus: tuple[Gpu, ...] = attrs.field(default=(), kw_only=True)
    """Its GPUs, which only `probe` records. For several machines, those of any of them."""
    driver: str | None = attrs.field(default=None, kw_only=True)
    """The version of its NVIDIA driver. For several machines, the oldest."""

    @features.validator
    def _known(self, _attribute: object, names: frozenset[str]) -> None:
        if unknown := sorted(names - FEATURES[self.arch].keys()):
            raise ValueError(f"{self.arch} has no feature called {listed(unknown, 'or')}")


def _levels() -> Iterator[Target]:
    features: dict[str, list[str]] = defaultdict(list)
    for row in _rows("levels.csv"):
        features[row["arch"]] += row["adds"].split()
        yield Target(row["arch"], features[row["arch"]], name=row["name"])


LEVELS = {level.name: level for level in _levels()}
_LEVEL_ALIASES = {
    alias: row["name"] for row in _rows("levels.csv") for alias in row["aliases"].split()
}


def level_named(name: str) -> Target | None:
    """Spack's `x86_64_v3` and IBM's `POWER9` count too."""
    spelling = name.lower().replace("_", "-")
    return LEVELS.get(_LEVEL_ALIASES.get(spelling, spelling))


def core_named(name: str) -> Core | None:
    spelling = name.lower().replace("_", "-")
    return next((c for c in CORES.values() if spelling in (c.name, *c.aliases.split())), None)


def core_with_id(vendor: str, family: int, model: int) -> str | None:
    """A model that is not listed gets generic tuning, which can beat that of an older relative."""
    for core in CORES.values():
        for maker, family_id, models in (each.split(":") for each in core.ids.split()):
            first, _, last = models.partition("-")
            is_of_family = (maker, int(family_id, 16)) == (vendor, family)
            if is_of_family and int(first, 16) <= model <= int(last or first, 16):
                return core.name
    return None


def target_of_core(core: Core) -> Target:
    """What every chip of that name has. Raise InputError if that is far less than most have."""
    if not core.all_have:
        best, *safe = core.instead.split()
        advice = f"For the usual chips use {best}" if safe else f"Use {best}"
        advice += f", and for all of them use {safe[0]}" if safe else ""
        raise Code("chips-differ").error(
            f"the name {core.name} does not say what the CPU can run: {core.varies}",
            fix=f"{advice}. Or describe the machine, to use all that it has.\n{HOW_TO_DESCRIBE}",
        )
    words = core.all_have.split()
    bases = [LEVELS.get(w) or target_of_core(CORES[w]) for w in words if w in LEVELS or w in CORES]
    own = FEATURES[bases[0].arch].keys() & words
    note = Code("chips-differ").finding(
        f"{core.name} stands for what every chip of that name has: {core.varies}",
        fix="To use all that one machine has, give the output of `tfcfg probe` as the target.",
        severity=Severity.NOTE,
    )
    return Target(
        bases[0].arch,
        own.union(*(base.features for base in bases)),
        tune=core.name,
        name=core.name,
        findings=(note,) if core.varies else (),
    )


def common_target(targets: Sequence[Target]) -> Target:
    """What all of these support."""
    first, *others = targets
    if not others:
        return first
    if stranger := next((target for target in others if target.arch != first.arch), None):
        raise Code("mixed-architectures").error(
            f"the targets mix architectures: {first.name} is {first.arch}, "
            f"but {stranger.name} is {stranger.arch}",
            fix="One build serves one architecture, so give each its own profile.\n"
            f"If a file is of the wrong machine, replace it.\n{HOW_TO_DESCRIBE}",
        )
    shared = first.features.intersection(*(target.features for target in others))
    return Target(
        first.arch,
        shared,
        tune=first.tune if all(target.tune == first.tune for target in others) else None,
        glibc=min((target.glibc for target in targets if target.glibc), default=None),
        name=listed((target.name for target in targets), most=_MOST_NAMED),
        findings=(*(f for target in targets for f in target.findings), *_costs(targets, shared)),
        gpus=tuple(dict.fromkeys(gpu for target in targets for gpu in target.gpus)),
        driver=min((t.driver for t in targets if t.driver), key=Version.parse, default=None),
    )


def _costs(targets: Sequence[Target], shared: frozenset[str]) -> Iterable[Finding]:
    """One note for each group of machines that lack the same features."""
    offered = shared.union(*(target.features for target in targets))
    lost: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for feature in in_order(targets[0].arch, offered - shared):
        lacking = tuple(target.name for target in targets if feature not in target.features)
        lost[lacking].append(feature)
    for machines, features in lost.items():
        verb = "lacks" if len(machines) == 1 else "lack"
        yield Code("feature-not-shared").finding(
            f"left out {listed(features)}, which {listed(machines, most=_MOST_NAMED)} {verb}"
        )

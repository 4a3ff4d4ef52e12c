"""The flags for a target: all that it has and this compiler can use, and nothing else.

They are a baseline, then each feature by name. A model's name is only ever the tuning: as `-march`
or `-mcpu` it would bring features that differ between compilers and between chips.
"""

from collections.abc import Iterator, Set
from pathlib import PureWindowsPath
from typing import NamedTuple

import attrs

from tfcfg.base import Code, Finding, System, listed
from tfcfg.cpu import compilers
from tfcfg.cpu.compilers import Dialect, LiveCompiler
from tfcfg.cpu.target import (
    CORES,
    FEATURES,
    LEVELS,
    WITHOUT_MACRO,
    Target,
    in_order,
    self_contained,
    with_needs,
)
from tfcfg.host import Host

_NEW_IN_ARMV8_2 = {"fp16", "dotprod", "i8mm", "bf16", "sve"}
_UNUSED = Code("feature-unused")


@attrs.frozen
class CpuFlags:
    """Compiler flags for a target. As a string, they are one line for a shell."""

    flags: tuple[str, ...]
    features: frozenset[str]
    """What the flags turn on."""
    compiler: str
    """Whose flags they are: `GCC 12`, `Clang 18` or `MSVC`."""
    findings: tuple[Finding, ...] = ()
    """What the target has but the flags leave unused, and why."""

    def __str__(self) -> str:
        return " ".join(self.flags)


def cpu_flags(target: Target, compiler: str | None = None, *, host: Host | None = None) -> CpuFlags:
    """The flags for GCC or Clang (a name on PATH or a path), or for `msvc`, which is not run.

    The default is the usual compiler for the target's architecture. Raise InputError if the
    compiler is missing or cannot build for the target.
    """
    host = host or Host()
    default = "msvc" if host.os == System.WINDOWS else compilers.usual_compiler(target.arch, host)
    if not (name := compiler or default):
        tried = listed(compilers.usual_names(target.arch, host))
        raise Code("unusable-compiler").error(
            f"found no compiler for {target.arch}: {tried} are not on PATH",
            fix="Install one, or name it with --compiler.",
        )
    if PureWindowsPath(name).stem.lower() in ("msvc", "cl", "clang-cl"):
        return _msvc_flags(target)
    return _confirmed_flags(target, LiveCompiler(name, target.arch, host))


def narrowed_for(target: Target, dialect: Dialect) -> Target:
    """The target without what is too new for a compiler that is not here to be asked."""
    usable = _worth_asking_for(target, dialect)
    core = CORES.get(target.tune or "")
    knows_core = dialect.is_clang and int((core and core.clang) or 0) <= dialect.major
    tune = target.tune if knows_core else None
    return attrs.evolve(
        target,
        features=usable | _never_asked_for(target),
        tune=tune,
        findings=(*target.findings, *_losses(target, dialect, usable, tune)),
    )


def unconfirmed_flags(target: Target, dialect: Dialect) -> CpuFlags:
    """The flags for a target that is already narrowed for this compiler, from the tables alone."""
    features = _worth_asking_for(target, dialect)
    return CpuFlags(spell(target.arch, dialect, features, target.tune), features, str(dialect))


class _Request(NamedTuple):
    """What to ask a compiler for."""

    features: frozenset[str]
    tune: str | None = None
    off: frozenset[str] = frozenset()

    def flags(self, compiler: LiveCompiler) -> tuple[str, ...]:
        return spell(compiler.arch, compiler.dialect, self.features, self.tune, self.off)

    def is_safe(self, target: Target, compiler: LiveCompiler) -> bool:
        on = compiler.features_with(self.flags(compiler))
        return on is not None and on <= target.features


def _confirmed_flags(target: Target, compiler: LiveCompiler) -> CpuFlags:
    """One run of the compiler confirms the tables' answer, or two if it lacks the tuning."""
    wanted = _worth_asking_for(target, compiler.dialect)
    guesses = (_Request(wanted, target.tune), _Request(wanted))
    request = next((guess for guess in guesses if guess.is_safe(target, compiler)), None)
    request = request or _one_at_a_time(wanted, target, compiler)

    on = compiler.features_with(request.flags(compiler)) or frozenset()
    used = on | (request.features & WITHOUT_MACRO)
    flags = request._replace(features=request.features & used).flags(compiler)
    losses = _losses(target, compiler.dialect, used, request.tune)
    return CpuFlags(flags, used, str(compiler.dialect), tuple(losses))


def _one_at_a_time(wanted: frozenset[str], target: Target, compiler: LiveCompiler) -> _Request:
    """For a compiler that the tables do not describe, such as a vendor's or a wrapped one."""
    request = _Request(frozenset())
    # -march does not undo a wrapper's -mavx.
    built_in = compiler.features_with(request.flags(compiler)) or frozenset()
    request = request._replace(off=built_in - target.features)
    if not request.is_safe(target, compiler):
        baseline = request.flags(compiler)
        raise Code("no-safe-flags").error(
            f"{compiler.path} cannot be held to the baseline, {' '.join(baseline)}",
            evidence=compiler.complaint_about(baseline),
        )
    for name in in_order(target.arch, wanted):
        bolder = request._replace(features=request.features | {name})
        request = bolder if bolder.is_safe(target, compiler) else request
    tuned = request._replace(tune=target.tune)
    return tuned if tuned.is_safe(target, compiler) else request


def _worth_asking_for(target: Target, dialect: Dialect) -> frozenset[str]:
    table = FEATURES[target.arch]
    firsts = {name: table[name].clang if dialect.is_clang else table[name].gcc for name in table}
    known = {name for name, first in firsts.items() if first is not None and first <= dialect.major}
    return self_contained(target.arch, target.features & known)


def _never_asked_for(target: Target) -> set[str]:
    return {name for name in target.features if FEATURES[target.arch][name].gcc is None}


def _losses(
    target: Target, dialect: Dialect, used: frozenset[str], tune: str | None
) -> Iterator[Finding]:
    arch, unused = target.arch, target.features - used - _never_asked_for(target)
    if stranded := unused - self_contained(arch, target.features):
        lacking = in_order(arch, with_needs(arch, stranded) - target.features)
        yield _UNUSED.finding(
            f"left out {listed(in_order(arch, stranded))}, which would bring "
            f"{listed(lacking)}, which the target does not list",
            place=target.name,
        )
    if too_new := unused - stranded:
        yield _UNUSED.finding(
            f"{dialect} leaves {listed(in_order(arch, too_new))} unused",
            fix="A newer compiler would use more of the target.",
        )
    if tune != target.tune:
        message = f"{dialect} is not known to tune for {target.tune}, so tuning is generic"
        yield Code("generic-tuning").finding(message)


def _msvc_flags(target: Target) -> CpuFlags:
    if target.arch not in ("x86_64", "aarch64"):
        raise Code("compiler-lacks-architecture").error(
            f"the target is {target.arch}, which MSVC does not build for",
            fix="Choose GCC or Clang.",
        )
    step = compilers.msvc_arch(target)
    used = compilers.ARCH_FEATURES[step] if step else frozenset()
    findings = [
        _UNUSED.finding(f"MSVC has no /arch: that gives {name} and is safe on this target")
        for name in ("sse4.2", "avx2", "avx512f")
        if name in target.features - used
    ]
    return CpuFlags((f"/arch:{step}",) if step else (), used, "MSVC", tuple(findings))


def spell(
    arch: str, dialect: Dialect, features: Set[str], tune: str | None, off: Set[str] = frozenset()
) -> tuple[str, ...]:
    """The flags that turn `features` on, and `off` off where the architecture has a way."""
    on = in_order(arch, features)
    if arch == "ppc64le":
        return (f"-mcpu={['power8', *on][-1]}",)
    if arch == "s390x":
        return (f"-march={['z196', *on][-1]}",)
    if arch == "armv7l":
        tuning = [f"-mtune={tune}"] if tune else []
        return ("-march=armv7-a", f"-mfpu={_armv7_fpu(features)}", *tuning)
    tuning = [f"-mtune={tune or 'generic'}"]
    if arch == "aarch64":
        return (f"-march={_armv8_march(dialect, features, off)}", *tuning)
    negations = [f"-mno-{name}" for name in in_order(arch, off)]
    return ("-march=x86-64", *tuning, *(f"-m{name}" for name in on), *negations)


def _armv7_fpu(features: Set[str]) -> str:
    if "neon" in features:
        return "neon-vfpv4" if "vfpv4" in features else "neon"
    return "vfpv4-d16" if "vfpv4" in features else "vfpv3-d16"


def _armv8_march(dialect: Dialect, features: Set[str], off: Set[str]) -> str:
    """Never -mcpu, which conflicts with the -march that XNNPACK gives each of its kernels."""
    version = "armv8-a"
    if LEVELS["armv8.1-a"].features <= features:
        # GCC's intrinsics for these are declared for Armv8.2, and do not compile below it.
        version = "armv8.2-a" if _NEW_IN_ARMV8_2 & set(features) else "armv8.1-a"
    extensions = [
        *(f"+{name}" for name in in_order("aarch64", features - LEVELS[version].features)),
        *(f"+no{name}" for name in in_order("aarch64", off)),
    ]
    march = version + "".join(extensions)
    return march.replace("rdma", "rdm") if dialect.is_clang else march

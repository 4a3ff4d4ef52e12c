"""What a build should be, according to the resolved plan."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeGuard, TypeVar

from tfcfg.base.findings import InputError, listed
from tfcfg.base.systems import System
from tfcfg.bazel.entries import DEFAULT
from tfcfg.cpu.demands import demands
from tfcfg.host import Host
from tfcfg.host.interpreters import interpreter_version
from tfcfg.knowledge.capability import Capability
from tfcfg.knowledge.cmake import FIXES_CUDA_VERSIONS
from tfcfg.planning.fixes.python import HERMETIC_PYTHON
from tfcfg.resolved import Provider, Resolved, Sourced
from tfcfg.verify.fact import BASELINES, Facts, unused_baselines, version_in

T = TypeVar("T")

REBUILD = (
    "Most likely it was built before that was set, or a later option overrode it.\n"
    "Run `tfcfg write`, check with `tfcfg explain`, then build and package again."
)
WITHOUT_OPT = "Most likely it was built without --config=opt, which holds the CPU flags."
_WITHOUT_MKL = (
    "This library was compiled without --config=mkl, so IsMklEnabled() is not at fault.\n"
    "Run `tfcfg write`, check with `tfcfg explain`, then build and package again.\n"
    "Install with --force-reinstall, since pip skips a version that is already there."
)
_UNWANTED_CUDA = (
    "If it is meant to have CUDA, set cuda.enabled or give the --profile that it was built with.\n"
    "If not, look for --config=cuda with `tfcfg explain`, then build and package again."
)


class Expectation(NamedTuple):
    text: str
    """The words after "expected" in a message."""
    fact: str
    is_met_by: Callable[[Any], bool]
    place: str | None
    advice: str = REBUILD


class PlannedBuild(NamedTuple):
    resolved: Resolved
    host: Host
    is_complete: bool
    """True if it was planned with the real tree, and no rule failed on this machine."""

    def counts(self, value: Sourced[T] | None) -> TypeGuard[Sourced[T]]:
        """True for what the user chose or the tree says. Defaults may depend on the machine."""
        if value is None or value.is_chosen:
            return value is not None
        return self.is_complete and value.source != DEFAULT and not value.source.startswith("$")

    def capabilities(self, prefix: str = "") -> set[int]:
        """The numbers of the capabilities whose names start with this prefix."""
        names = self.resolved.cuda.capabilities if self.resolved.cuda else None
        chosen = [n for n in names.value if n.startswith(prefix)] if self.counts(names) else []
        return {each.number for each in map(Capability.parse, chosen) if each}


def expectations_of(plan: PlannedBuild, facts: Facts) -> Iterator[Expectation]:
    for subject in (_python, _compiler, _instructions, _mkl, _abi, _cuda, _wheel_name):
        yield from subject(plan, facts)


def same_version(one: str, other: str) -> bool:
    """Compare as far as both go: 9 and 9.3.0 agree, and so do 2.21 and 2.21.0rc1."""
    numbers = (re.findall(r"\d+", text)[:3] for text in (one, other))
    return all(ours == theirs for ours, theirs in zip(*numbers, strict=False))


def _version(name: str, fact: str, version: Sourced[str], advice: str = REBUILD) -> Expectation:
    is_met_by = partial(same_version, version.value)
    return Expectation(f"{name} {version.value}", fact, is_met_by, version.source, advice)


def _python(plan: PlannedBuild, _facts: Facts) -> Iterator[Expectation]:
    path, version = plan.resolved.python.path, plan.resolved.python.version
    # That fix takes the version from an interpreter, which may be this machine's default.
    if plan.counts(version) and HERMETIC_PYTHON.name not in plan.resolved.fixes:
        yield _version("Python", "python", version)
    elif path and path.is_chosen:
        with suppress(InputError):
            series = interpreter_version(plan.host, path.value).series
            yield _version("Python", "python", Sourced(str(series), path.source))


def _compiler(plan: PlannedBuild, facts: Facts) -> Iterator[Expectation]:
    compiler = plan.resolved.compilers.target
    is_known = compiler.is_chosen or (plan.is_complete and compiler.provider == Provider.DOWNLOAD)
    # A Windows library names only its linker.
    if is_known and compiler.family and facts.os.value == System.LINUX:
        name = compiler.family.label
        yield Expectation(name, "compiler", lambda found: found.startswith(name), compiler.source)


def _instructions(plan: PlannedBuild, facts: Facts) -> Iterator[Expectation]:
    cpu = plan.resolved.cpu
    if cpu.target:  # Each of its machines is compared instead.
        return
    place = cpu.opt_flags.source if cpu.opt_flags.is_chosen else None
    defaults = () if place else cpu.opt_flags.value
    # `native` means the machine that built, which may not be this one.
    flags = tuple(f for f in cpu.machine_flags if "native" not in f and f not in defaults)
    demanded = demands(flags, "x86_64", None, plan.host).values()
    features = frozenset[str]().union(*filter(None, demanded))
    if unused := unused_baselines(features, facts):
        yield Expectation(unused[-1], "baseline_isa", unused[-1].__eq__, place, WITHOUT_OPT)
    elif demanded and None not in demanded and flags == cpu.machine_flags:
        # Every flag is understood, so the build may use nothing more either.
        allowed = [BASELINES[0], *(name for name in BASELINES if name.lower() in features)]
        yield Expectation(f"at most {allowed[-1]}", "baseline_isa", allowed.__contains__, place)


def _mkl(plan: PlannedBuild, facts: Facts) -> Iterator[Expectation]:
    mkl = plan.resolved.mkl
    if mkl.value:
        # Arm's MKL configs leave oneDNN to the run-time switch.
        fine = {"on", "runtime-switch"} if facts.arch.value == "aarch64" else {"on"}
        yield Expectation("MKL on", "mkl", fine.__contains__, mkl.source, _WITHOUT_MKL)
    elif mkl.is_chosen:
        yield Expectation("MKL off", "mkl", lambda found: found != "on", mkl.source)


def _abi(plan: PlannedBuild, _facts: Facts) -> Iterator[Expectation]:
    abi = plan.resolved.cxx11_abi
    if plan.counts(abi):
        text = f"the {'new' if abi.value else 'old'} C++ ABI"
        yield Expectation(text, "cxx11_abi", int(abi.value).__eq__, abi.source)


def _cuda(plan: PlannedBuild, facts: Facts) -> Iterator[Expectation]:
    if not (cuda := plan.resolved.cuda):
        yield Expectation("no CUDA", "cuda", lambda found: not found, None, _UNWANTED_CUDA)
        return
    yield Expectation("CUDA", "cuda", bool, cuda.source)
    if not facts.cuda.value:
        return
    if plan.counts(cuda.version):
        yield _version("CUDA", "cuda_version", cuda.version)
    if plan.counts(cuda.cudnn_version):
        yield _version("cuDNN", "cudnn_version", cuda.cudnn_version, _advice_on_cudnn(facts))
    for fact, prefix in (("sass", ""), ("ptx", "compute_")):
        if cuda.capabilities and (numbers := plan.capabilities(prefix)):
            text = f"{fact.upper()} for {listed(sorted(numbers))}"
            yield Expectation(text, fact, numbers.issubset, cuda.capabilities.source)


def _wheel_name(plan: PlannedBuild, _facts: Facts) -> Iterator[Expectation]:
    name = plan.resolved.wheel_name
    if plan.counts(name):
        is_met_by = partial(_same_name, name.value)
        yield Expectation(f"the name {name.value}", "wheel_name", is_met_by, name.source)


def _advice_on_cudnn(facts: Facts) -> str:
    release = version_in(facts.release)
    if facts.os.value == System.WINDOWS and release and FIXES_CUDA_VERSIONS.covers(release):
        return (
            "This release's CMake build names one cuDNN, whatever is installed.\n"
            f"Build and run it with cuDNN {facts.cudnn_version.value}."
        )
    return REBUILD


def _same_name(one: str, other: str) -> bool:
    return len({re.sub(r"[-_.]+", "_", name).lower() for name in (one, other)}) == 1

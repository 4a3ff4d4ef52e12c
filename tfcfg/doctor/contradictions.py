"""Options that each work alone, and that cannot hold together or on this machine."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from tfcfg.base.findings import Code, Severity, listed
from tfcfg.base.systems import System
from tfcfg.bazel.expansion import Option
from tfcfg.doctor.build import Build, Change, Remediable, origin_of
from tfcfg.doctor.declarations import declarations_in
from tfcfg.doctor.probes import trial_of
from tfcfg.doctor.withdrawing import without
from tfcfg.knowledge import platforms as known
from tfcfg.planning.resolution.gpu import cuda_switch, rocm_switch
from tfcfg.planning.resolution.toolchains import (
    Toolchain,
    architecture_in,
    crosstool_option,
    is_cross_build,
    platform_option,
    toolchain_of,
)
from tfcfg.resolved import Provider
from tfcfg.settings.keys import accelerators, cuda

CONTRADICTION = Code(
    "contradictory-options", Severity.ERROR, "Two choices cannot both hold in one build."
)
NO_WHEEL_FOR_PLATFORM = Code(
    "no-wheel-for-platform", Severity.ERROR, "The release cannot make a wheel for this platform."
)

_WHEEL_PACKAGE = "tensorflow/tools/pip_package/BUILD"


def contradictions(build: Build) -> Iterator[Remediable]:
    """The later checks would only repeat in other words what one of the first has found."""
    if fundamental := [*_other_system(build), *_two_architectures(build), *_gpus(build)]:
        yield from fundamental
        return
    for check in (_no_cross_compiler, _foreign_flags, _arm_library, _wheel_platform):
        yield from check(build)


def _clash(
    build: Build, option: Option, message: str, fix: str = "", *changes: Change
) -> Remediable:
    fix = fix or f"Remove {origin_of(option)}."
    finding = CONTRADICTION.finding(message, fix=fix, place=option.place)
    return Remediable(finding, chain(changes, without(build, option)))


def _other_system(build: Build) -> Iterator[Remediable]:
    crosstool = crosstool_option(build.effect)
    is_bazels = not crosstool or toolchain_of(build.context, build.effect) != Toolchain.OTHER
    if not is_bazels or build.resolved.resources.remote_executor:
        return
    for option in filter(None, map(build.effect.last, ("cpu", "platforms", "host_platform"))):
        for system, pattern in known.SYSTEM_PATTERNS.items():
            if system != build.host.os and re.search(pattern, option.value):
                message = f"{origin_of(option)} builds only on {system.label}"
                yield _clash(build, option, f"{message}, and this is {build.host.os.label}")
                return


def _two_architectures(build: Build) -> Iterator[Remediable]:
    cpu, platform = build.effect.last("cpu"), build.effect.last("platforms")
    first, second = (option and architecture_in(option) for option in (cpu, platform))
    if cpu and platform and first and second and first != second:
        message = f"{origin_of(cpu)} builds for {first}, and {origin_of(platform)} for {second}"
        yield _clash(build, cpu, message, "Remove one of the two.")


def _gpus(build: Build) -> Iterator[Remediable]:
    """The GPU code is compiled by a wrapper that only that platform's own toolchain has."""
    with_cuda, with_rocm = cuda_switch(build.effect), rocm_switch(build.effect)
    if with_cuda and with_rocm:
        message = f"{origin_of(with_cuda)} and {origin_of(with_rocm)} each need their own toolchain"
        yield _clash(build, with_rocm, message, "Build for CUDA and for ROCm in two profiles.")
        return
    switch, name, setting = (
        (with_cuda, "CUDA", cuda.ENABLED) if with_cuda else (with_rocm, "ROCm", accelerators.ROCM)
    )
    if not (switch and build.sources.is_tensorflow):
        return
    crosstool, off = crosstool_option(build.effect), {setting.key: False}
    if with_rocm and build.host.os != System.LINUX:
        yield _clash(build, switch, "TensorFlow supports ROCm only on Linux", "Turn it off.", off)
    elif crosstool and re.search("embedded_arm|android|cross_compile", crosstool.value):
        message = (
            f"{origin_of(crosstool)} replaces {name}'s toolchain by one without a GPU compiler"
        )
        fix = f"Build on the target machine itself, or turn {name} off."
        finding = CONTRADICTION.finding(message, fix=fix, place=crosstool.place)
        yield Remediable(finding, chain([off], without(build, switch)))


def _no_cross_compiler(build: Build) -> Iterator[Remediable]:
    """As when CUDA's toolchain comes after a cross config's, and displaces it."""
    compiler, option = build.resolved.compilers.target, platform_option(build.effect)
    is_cross = build.host.os == System.LINUX and is_cross_build(build.context, build.effect)
    trial = (
        trial_of(build, compiler) if is_cross and compiler.provider == Provider.MACHINE else None
    )
    if option and trial and trial.run("-dumpmachine").stdout.startswith(build.host.arch):
        crosstool = crosstool_option(build.effect)
        whose = f"that {origin_of(crosstool)} selects" if crosstool else "in effect"
        yield _clash(
            build,
            option,
            f"{origin_of(option)} builds for {architecture_in(option)}, but the toolchain {whose} "
            f"runs {compiler.path}, which compiles for {build.host.arch}",
            "Build on the target machine itself, or keep only a cross toolchain.",
        )


def _foreign_flags(build: Build) -> Iterator[Remediable]:
    """For a compiler that the probes cannot try."""
    compilers, cpu = build.resolved.compilers, build.resolved.cpu
    foreign: dict[tuple[str, str], list[Option]] = {}
    for name, arch, compiler in (
        ("copt", cpu.arch, compilers.target),
        ("host_copt", build.host.arch, compilers.tools),
    ):
        if arch and not trial_of(build, compiler):
            for option in build.effect.named(name):
                if what := _what_refuses(build, option.value, arch):
                    foreign.setdefault((origin_of(option), what), []).append(option)
    every = [option for options in foreign.values() for option in options]
    for (origin, what), options in foreign.items():
        flags = listed(dict.fromkeys(option.value for option in options))
        finding = CONTRADICTION.finding(
            f"{origin} gives {flags} to a compiler for {what}, which has no such flag",
            fix=f"Remove {origin}. `cpu.target` chooses flags that suit the target.",
            place=options[0].place,
        )
        yield Remediable(finding, chain(without(build, *every), without(build, *options)))


def _what_refuses(build: Build, flag: str, arch: str) -> str | None:
    if flag.startswith("/arch:") and build.host.os != System.WINDOWS:
        return build.host.os.label
    if flag == "-march=native" and arch != build.host.arch:
        return f"{arch} on this {build.host.arch} machine"
    owners = (archs for name, archs in known.ARCHITECTURE_FLAGS.items() if re.fullmatch(name, flag))
    # On macOS, Clang passes over the flags of the other architecture.
    is_refused = arch not in next(owners, (arch,)) and build.host.os == System.LINUX
    return arch if is_refused else None


def _arm_library(build: Build) -> Iterator[Remediable]:
    option, arch = build.effect.last("define", "build_with_mkl_aarch64"), build.resolved.cpu.arch
    if option and option.value.endswith("=true") and arch not in (None, "aarch64"):
        message = f"{origin_of(option)} builds oneDNN for aarch64, and this build is for {arch}"
        yield _clash(build, option, message)


def _wheel_platform(build: Build) -> Iterator[Remediable]:
    """The wheel's rule selects its platform tag, and has no default."""
    option, arch = build.effect.last("platforms"), build.resolved.cpu.arch
    if not (build.checkout.is_tensorflow and build.builds_wheel and arch):
        return
    if not option and arch != build.host.arch:
        return  # With --cpu alone, Bazel still takes the platform to be this machine.
    wheel = declarations_in(build.checkout.read(_WHEEL_PACKAGE)).get("wheel")
    is_android = option is not None and "android" in option.value
    attribute, what = ("platform_name", "android") if is_android else ("platform_tag", arch)
    branches = {key.rpartition(":")[2] for key in (wheel.table(attribute) if wheel else None) or {}}
    if branches and branches.isdisjoint([*known.PLATFORM_CPUS.get(what, [what]), "default"]):
        finding = NO_WHEEL_FOR_PLATFORM.finding(
            f"this release has no wheel for {what}: its {attribute} knows only "
            f"{listed(sorted(branches))}",
            fix="Build TensorFlow Lite or the C library instead, or add a branch to that select.",
            place=_WHEEL_PACKAGE,
            # Those who build for Android name their own targets.
            severity=Severity.WARNING if is_android else None,
        )
        yield Remediable(finding, [{"products": ["lite"]}])

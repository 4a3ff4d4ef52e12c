"""The toolchain in effect: what it needs, what contradicts it, and the glibc that it links."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import PureWindowsPath

import attrs

from tfcfg.base import Code, Finding, Severity, System, Version, listed
from tfcfg.bazel.expansion import Option
from tfcfg.doctor.build import Build, Change, Remediable, adding_lines, skipped, without
from tfcfg.doctor.compiler import other_compilers
from tfcfg.doctor.declarations import declarations_in, file_of
from tfcfg.doctor.rocm import rule_text
from tfcfg.doctor.trial import trial_of
from tfcfg.knowledge import releases
from tfcfg.knowledge import toolchains as known
from tfcfg.knowledge.catalogue import problem
from tfcfg.planning.resolution.gpu import cuda_switch, rocm_switch
from tfcfg.planning.resolution.toolchains import (
    Toolchain,
    architecture_in,
    crosstool_option,
    is_cross_build,
    platform_option,
    resolves_toolchains,
)
from tfcfg.resolved import Provider
from tfcfg.settings import keys

_WHEEL_PACKAGE = "tensorflow/tools/pip_package/BUILD"
_OWN_CPUS = {(System.LINUX, "x86_64"): "k8", (System.WINDOWS, "x86_64"): "x64_windows"}


def toolchain(build: Build) -> Iterator[Finding | Remediable]:
    if build.resolved.resources.remote_executor:
        return  # The paths are those of another machine.
    yield from _sysroot(build)
    yield from _interpreter(build)
    yield from _android_ndk(build)
    if resolves_toolchains(build.effect):
        return
    missing: dict[Option, list[str]] = {}
    for cpu_option, for_tools in (("cpu", False), ("host_cpu", True)):
        if option := crosstool_option(build.effect, for_tools=for_tools):
            paths = _paths_of(build, option.value, build.effect.value(cpu_option))
            if absent := [path for path in paths if not build.host.exists(path)]:
                same = (other for other in missing if other.value == option.value)
                missing.setdefault(next(same, option), []).extend(absent)
    for option, paths in missing.items():
        needed = f"{listed(dict.fromkeys(paths))}, which this machine lacks"
        message = f"{option.origin} selects a toolchain that needs {needed}"
        finding = build.finding("toolchain-not-here", message=message, place=option.place)
        # `compiler.path` replaces the toolchain of a release config, but not a cross toolchain.
        own = [*other_compilers(build)][:2] if build.resolved.cpu.arch == build.host.arch else []
        yield Remediable(finding, chain(own, without(build, option)))


def _paths_of(build: Build, label: str, cpu: str | None) -> list[str]:
    """The sysroot, compiler and linker that a value of --crosstool_top leads to."""
    if not label.startswith("//"):
        return [path for name, path in known.CONTAINER_FOLDERS.items() if re.match(name, label)]
    package, _, name = label.partition(":")
    files = (build.checkout.read(f"{file_of(package)}/{each}") for each in ("BUILD.bazel", "BUILD"))
    rules = declarations_in(next(filter(None, files), None))
    suite = (rules[name].table("toolchains") if name in rules else None) or {}
    cpu = cpu or _OWN_CPUS.get((build.host.os, build.host.arch), build.host.arch)
    chosen = rules.get(suite.get(f"{cpu}|{build.effect.value('compiler')}", suite.get(cpu, ""))[1:])
    config = rules.get((chosen.text("toolchain_config") or "")[1:]) if chosen else None
    if config is None:
        return []
    tools = config.table("tool_paths") or {}
    paths = filter(None, (config.text("builtin_sysroot"), tools.get("gcc"), tools.get("ld")))
    return [path.rstrip("/") for path in paths if PureWindowsPath(path).root]


def _sysroot(build: Build) -> Iterator[Finding]:
    chosen, folder = build.toolchain, build.variable("TF_SYSROOT")
    rocm_reads_it = chosen == Toolchain.ROCM and "TF_SYSROOT" in rule_text(build)
    if not (folder and (rocm_reads_it or chosen == Toolchain.CUDA)) or build.host.is_dir(folder):
        return
    option = build.effect.repository_option("TF_SYSROOT")
    # The rule for hermetic CUDA passes over a folder that is not there. The others do not.
    is_passed_over = build.has(releases.HERMETIC_CUDA) and not build.resolved.rocm
    outcome = "so the result will need this machine's glibc" if is_passed_over else "so it fails"
    yield problem("toolchain-not-here").code.finding(
        f"{option.origin if option else 'TF_SYSROOT'} compiles against the system in {folder}, "
        f"which this machine lacks, {outcome}",
        fix="TensorFlow's build containers have that folder, for wheels that run on older systems. "
        "To build for this machine's libraries, empty TF_SYSROOT.",
        place=option.place if option else "$TF_SYSROOT",
        severity=Severity.WARNING if is_passed_over else None,
        settings=adding_lines("build --repo_env=TF_SYSROOT="),
    )


def _interpreter(build: Build) -> Iterator[Finding]:
    """Planning has found the user's own. A config of the tree may replace it."""
    python = build.resolved.python.path
    if python and not python.is_chosen and not build.host.which(python.value):
        found = build.host.which("python3")
        yield Code("not-found").finding(
            f"the build's Python is {python.value}, which is not on this machine",
            fix="Name another in `python.path`.",
            place=python.source,
            settings={"python.path": found} if found else {},
        )


def _android_ndk(build: Build) -> Iterator[Finding]:
    option = crosstool_option(build.effect)
    if not (option and "android/crosstool" in option.value and build.checkout.is_tensorflow):
        return
    is_declared = "android_ndk_repository" in (build.checkout.read("WORKSPACE") or "")
    if not (is_declared or build.variable("ANDROID_NDK_HOME")):
        yield Code("not-found").finding(
            f"{option.origin} compiles with Android's NDK, and none is set",
            fix="Turn `android.enabled` on, and name the NDK in `android.ndk_path`.",
            place=option.place,
        )


def contradictions(build: Build) -> Iterator[Finding | Remediable]:
    """The later checks would only repeat in other words what one of the first has found."""
    if fundamental := [*_other_system(build), *_two_architectures(build), *_gpus(build)]:
        yield from fundamental
        return
    for check in (_no_cross_compiler, _foreign_flags, _arm_library, _wheel_platform):
        yield from check(build)


def _clash(
    build: Build, option: Option, message: str, fix: str = "", *changes: Change
) -> Remediable:
    fix = fix or f"Remove {option.origin}."
    finding = Code("contradictory-options").finding(message, fix=fix, place=option.place)
    return Remediable(finding, chain(changes, without(build, option)))


def _other_system(build: Build) -> Iterator[Remediable]:
    crosstool = crosstool_option(build.effect)
    is_bazels = not crosstool or build.toolchain != Toolchain.OTHER
    if not is_bazels or build.resolved.resources.remote_executor:
        return
    for option in filter(None, map(build.effect.last, ("cpu", "platforms", "host_platform"))):
        for system, pattern in known.SYSTEM_PATTERNS.items():
            if system != build.host.os and re.search(pattern, option.value):
                message = f"{option.origin} builds only on {system.label}"
                yield _clash(build, option, f"{message}, and this is {build.host.os.label}")
                return


def _two_architectures(build: Build) -> Iterator[Remediable]:
    cpu, platform = build.effect.last("cpu"), build.effect.last("platforms")
    first, second = (option and architecture_in(option) for option in (cpu, platform))
    if cpu and platform and first and second and first != second:
        message = f"{cpu.origin} builds for {first}, and {platform.origin} for {second}"
        yield _clash(build, cpu, message, "Remove one of the two.")


def _gpus(build: Build) -> Iterator[Remediable]:
    """The GPU code is compiled by a wrapper that only that platform's own toolchain has."""
    with_cuda, with_rocm = cuda_switch(build.effect), rocm_switch(build.effect)
    if with_cuda and with_rocm:
        message = f"{with_cuda.origin} and {with_rocm.origin} each need their own toolchain"
        yield _clash(build, with_rocm, message, "Build for CUDA and for ROCm in two profiles.")
        return
    if not ((switch := with_cuda or with_rocm) and build.sources.is_tensorflow):
        return
    name, setting = ("CUDA", keys.CUDA_ENABLED) if with_cuda else ("ROCm", keys.ROCM_ENABLED)
    crosstool, off = crosstool_option(build.effect), {setting.key: False}
    if with_rocm and build.host.os != System.LINUX:
        yield _clash(build, switch, "TensorFlow supports ROCm only on Linux", "Turn it off.", off)
    elif crosstool and re.search("embedded_arm|android|cross_compile", crosstool.value):
        message = f"{crosstool.origin} replaces {name}'s toolchain by one without a GPU compiler"
        fix = f"Build on the target machine itself, or turn {name} off."
        finding = Code("contradictory-options").finding(message, fix=fix, place=crosstool.place)
        yield Remediable(finding, chain([off], without(build, switch)))


def _no_cross_compiler(build: Build) -> Iterator[Remediable]:
    """As when CUDA's toolchain comes after a cross config's, and displaces it."""
    compiler, option = build.resolved.compilers.target, platform_option(build.effect)
    is_cross = build.host.os == System.LINUX and is_cross_build(build.context, build.effect)
    trial = is_cross and compiler.provider == Provider.MACHINE and trial_of(build, compiler)
    if option and trial and trial.run("-dumpmachine").stdout.startswith(build.host.arch):
        crosstool = crosstool_option(build.effect)
        whose = f"that {crosstool.origin} selects" if crosstool else "in effect"
        yield _clash(
            build,
            option,
            f"{option.origin} builds for {architecture_in(option)}, but the toolchain {whose} "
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
                    foreign.setdefault((option.origin, what), []).append(option)
    every = [option for options in foreign.values() for option in options]
    for (origin, what), options in foreign.items():
        flags = listed(dict.fromkeys(option.value for option in options))
        finding = Code("contradictory-options").finding(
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
        message = f"{option.origin} builds oneDNN for aarch64, and this build is for {arch}"
        yield _clash(build, option, message)


def _wheel_platform(build: Build) -> Iterator[Finding]:
    """The wheel's rule selects its platform tag, and has no default."""
    option, arch = build.effect.last("platforms"), build.resolved.cpu.arch
    if not (build.builds_wheel and arch):
        return
    if not option and arch != build.host.arch:
        return  # With --cpu alone, Bazel still takes the platform to be this machine.
    wheel = declarations_in(build.checkout.read(_WHEEL_PACKAGE)).get("wheel")
    is_android = option is not None and "android" in option.value
    attribute, what = ("platform_name", "android") if is_android else ("platform_tag", arch)
    branches = {key.rpartition(":")[2] for key in (wheel.table(attribute) if wheel else None) or {}}
    if branches and branches.isdisjoint([*known.PLATFORM_CPUS.get(what, [what]), "default"]):
        yield build.finding(
            "no-wheel-for-platform",
            {"platform": what, "attribute": attribute, "known": listed(sorted(branches))},
            place=_WHEEL_PACKAGE,
            # Those who build for Android name their own targets.
            severity=Severity.WARNING if is_android else None,
        )


def glibc(build: Build) -> Iterator[Finding | Remediable]:
    target = build.resolved.cpu.target
    if not (target and target.glibc and build.host.os == System.LINUX):
        return
    compiler = build.resolved.compilers.target
    if not (used := _linked_glibc(build)):
        yield skipped(
            f"the target's glibc {target.glibc} is not compared with the toolchain's, which is "
            "unknown; `tfcfg verify --target` does so after the build"
        )
    elif used > target.glibc.series:
        barriers = known.GLIBC_BARRIERS.items()
        needed = [name for since, name in barriers if target.glibc < since <= used]
        outcome = "may not load there"
        if needed:
            outcome = f"will not load there: it needs a newer {needed[-1]}()"
        finding = problem("glibc-too-old").code.finding(
            f"{compiler.path or attrs.evolve(compiler, provider=Provider.MACHINE)} builds against "
            f"glibc {used} and the target has {target.glibc}, so the result {outcome}",
            fix=f"Build in a container or with a toolchain that has glibc {target.glibc} or older.",
            place=target.name,
            severity=None if needed else Severity.WARNING,
        )
        # Either may lead to the hermetic toolchain's own system root, which is an old one.
        changes = [{keys.COMPILER_PATH.key: ""}, adding_lines("build --repo_env=SYSROOT_DIST=")]
        yield Remediable(finding, changes)


def _linked_glibc(build: Build) -> Version | None:
    compiler = build.resolved.compilers.target
    if build.toolchain == Toolchain.EMBEDDED_ARM and compiler.version:
        rows = known.EMBEDDED_GLIBC.items()
        return next((glibc for span, glibc in rows if span.covers(compiler.version)), None)
    is_known = build.is_on_this_machine or not compiler.path
    return next(iter(build.facts.get("glibc") or ()), None) if is_known else None

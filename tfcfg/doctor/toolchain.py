"""Folders and programs that the selected toolchain names, and that this machine may lack."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import PureWindowsPath

from tfcfg.base.findings import Code, Finding, Severity, listed
from tfcfg.base.systems import System
from tfcfg.bazel.expansion import Option
from tfcfg.doctor.build import Build, Change, Remediable, adding_lines, origin_of
from tfcfg.doctor.compiler import other_compilers
from tfcfg.doctor.declarations import declarations_in, file_of
from tfcfg.doctor.glibc import sysroot_variable
from tfcfg.doctor.withdrawing import without
from tfcfg.knowledge import releases
from tfcfg.knowledge.platforms import CONTAINER_FOLDERS
from tfcfg.planning.context import NOT_FOUND
from tfcfg.planning.resolution.toolchains import crosstool_option, resolves_toolchains

TOOLCHAIN_NOT_HERE = Code(
    "toolchain-not-here", Severity.ERROR, "A toolchain names paths that this machine lacks."
)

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
        finding = TOOLCHAIN_NOT_HERE.finding(
            f"{origin_of(option)} selects a toolchain that needs {listed(dict.fromkeys(paths))}, "
            "which this machine lacks",
            fix="TensorFlow's own toolchains describe its build containers. Build in one of "
            "those, or select another toolchain.",
            place=option.place,
        )
        yield Remediable(finding, chain(_own_compilers(build), without(build, option)))


def _own_compilers(build: Build) -> list[Change]:
    """`compiler.path` replaces the toolchain of a release config, but not a cross toolchain."""
    return [*other_compilers(build)][:2] if build.resolved.cpu.arch == build.host.arch else []


def _paths_of(build: Build, label: str, cpu: str | None) -> list[str]:
    """The sysroot, compiler and linker that a value of --crosstool_top leads to."""
    if not label.startswith("//"):
        return [folder for name, folder in CONTAINER_FOLDERS.items() if re.match(name, label)]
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
    folder = sysroot_variable(build)
    if not folder or build.host.is_dir(folder):
        return
    option = build.effect.repository_option("TF_SYSROOT")
    # The rule for hermetic CUDA passes over a folder that is not there. The others do not.
    is_passed_over = build.has(releases.HERMETIC_CUDA) and not build.resolved.rocm
    outcome = "so the result will need this machine's glibc" if is_passed_over else "so it fails"
    yield TOOLCHAIN_NOT_HERE.finding(
        f"{origin_of(option) if option else 'TF_SYSROOT'} compiles against the system in {folder}, "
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
        yield NOT_FOUND.finding(
            f"the build's Python is {python.value}, which is not on this machine",
            fix="Name another in `python.path`, with the fix keep-choices.",
            place=python.source,
            settings={"python.path": found, "fixes+": ["keep-choices"]} if found else {},
        )


def _android_ndk(build: Build) -> Iterator[Finding]:
    option = crosstool_option(build.effect)
    if not (option and "android/crosstool" in option.value and build.checkout.is_tensorflow):
        return
    is_declared = "android_ndk_repository" in (build.checkout.read("WORKSPACE") or "")
    if not (is_declared or build.variable("ANDROID_NDK_HOME")):
        yield NOT_FOUND.finding(
            f"{origin_of(option)} compiles with Android's NDK, and none is set",
            fix="Turn `android.enabled` on, and name the NDK in `android.ndk_path`.",
            place=option.place,
        )

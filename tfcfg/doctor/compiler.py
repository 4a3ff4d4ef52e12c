"""The compiler's version against the release. probes.py tries the compiler itself."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from tfcfg.base.findings import Finding, Severity
from tfcfg.base.systems import System
from tfcfg.bazel.entries import DEFAULT
from tfcfg.doctor.build import CHECK_SKIPPED, Build, Change, Remediable
from tfcfg.knowledge import releases
from tfcfg.knowledge.causes.compiler import CLANG_OFFSETOF_EXTENSION, UNDECLARED_INCLUSION
from tfcfg.knowledge.compilers import LAUNCHERS, Family
from tfcfg.planning.context import NOT_FOUND
from tfcfg.planning.fixes.compiler import OFFSETOF_WARNING
from tfcfg.planning.review.choices import turning_on
from tfcfg.planning.rules.compiler import compiler as compiler_rule
from tfcfg.resolved import Compiler
from tfcfg.settings.keys import compiler as keys

_COMPILER_NAME = re.compile(r"(gcc|clang)(-[0-9]{1,2})?")


def compiler(build: Build) -> Iterator[Finding | Remediable]:
    if compiler_rule in build.failed_rules:
        return
    yield from _missing(build)
    if build.sources.is_tensorflow and not build.tested:
        yield CHECK_SKIPPED.finding(
            f"the tools' versions are not compared with tested ones: TensorFlow's guide has none "
            f"for {build.release.series} on {build.host.os.label}"
        )
    if build.installed_compiler:
        for check in (_untested, _offsetof, _wrapper):
            yield from check(build, build.installed_compiler)


def other_compilers(build: Build) -> Iterator[Change]:
    """A change for each GCC and Clang on PATH: first the tested one, then the usual family."""
    if build.host.os == System.WINDOWS:
        return
    host = build.host
    folders = host.environ.get("PATH", "").split(os.pathsep)
    names = [name for f in folders for name in host.list_dir(f) if _COMPILER_NAME.fullmatch(name)]
    tested = _tested_name(build)
    usual = Family.CLANG if build.has(releases.PREFERS_CLANG) else Family.GCC
    seen = {host.real_path(build.resolved.compilers.tools.path or "")}
    for name in sorted(names, key=lambda name: (name != tested, usual not in name, name)):
        if (path := host.which(name)) and host.real_path(path) not in seen:
            seen.add(host.real_path(path))
            yield {keys.COMPILER.key: name}


def _missing(build: Build) -> Iterator[Remediable]:
    target, tools = build.resolved.compilers.target, build.resolved.compilers.tools
    for running in [target] if tools.path == target.path else [target, tools]:
        if running.path and not build.host.which(running.path):
            what = "compile" if running is target else "compile the build's own tools"
            finding = NOT_FOUND.finding(
                f"Bazel would {what} with {running.path}, which is not on this machine",
                fix="Install it, or name another compiler in `compiler.path`.",
                place=None if running.source == DEFAULT else running.source,
            )
            yield Remediable(finding, other_compilers(build))


def _untested(build: Build, chosen: Compiler) -> Iterator[Remediable]:
    tested = build.tested
    # The table's Xcode versions cannot be compared with anything that Apple's Clang says.
    if tested and tested.os != System.MACOS and chosen.version and not build.has_tested_compiler:
        finding = tested.untested(
            f"{chosen.family and chosen.family.label} {chosen.version}",
            tested.compiler,
            fix="name that compiler in `compiler.path`.",
            place=chosen.path,
        )
        name = _tested_name(build)
        yield Remediable(finding, [{keys.COMPILER.key: name}] if build.host.which(name) else [])


def _tested_name(build: Build) -> str:
    """As distributions install the tested compiler beside their own: `clang-17`."""
    return build.tested.compiler.lower().replace(" ", "-").partition(".")[0] if build.tested else ""


def _offsetof(build: Build, chosen: Compiler) -> Iterator[Finding]:
    # Apple numbers its Clang differently, and Windows compiles upb with other flags.
    if build.host.os != System.LINUX or build.has(releases.UPB_IS_PATCHED):
        return
    repair = OFFSETOF_WARNING.repair(build.context, build.effect)
    if repair and repair.trap:
        warning = repair.adds[-1].option.removeprefix("--copt=-Wno-")
        if not any(option.text.endswith(warning) for option in build.effect.options):
            yield CLANG_OFFSETOF_EXTENSION.finding(
                {"warning": warning},
                place=chosen.path,
                severity=build.compiler_fault,
                settings=turning_on(OFFSETOF_WARNING.name),
                build=build.circumstances,
            )


def _wrapper(build: Build, chosen: Compiler) -> Iterator[Remediable]:
    behind = os.path.basename(build.host.real_path(chosen.path or ""))
    if behind in LAUNCHERS:
        finding = UNDECLARED_INCLUSION.finding(
            message=f"the compiler is a link to {behind}, which hides its headers from Bazel",
            place=chosen.path,
            severity=Severity.WARNING,
            build=build.circumstances,
        )
        yield Remediable(finding, other_compilers(build))

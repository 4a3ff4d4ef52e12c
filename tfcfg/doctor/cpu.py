"""The instruction sets that the flags ask for, against the CPU that builds."""

from __future__ import annotations

from collections.abc import Iterator

from tfcfg.base.findings import Finding, InputError, Severity, listed
from tfcfg.bazel.expansion import Option
from tfcfg.cpu import Target, in_order, probe_target
from tfcfg.cpu.compilers import live_compiler
from tfcfg.cpu.demands import demands
from tfcfg.doctor.build import CHECK_SKIPPED, Build, Remediable
from tfcfg.doctor.withdrawing import without
from tfcfg.knowledge.causes.machine import CPU_LACKS_INSTRUCTIONS, HOST_TOOL_ILLEGAL_INSTRUCTION
from tfcfg.knowledge.compilers import is_machine_flag


def cpu(build: Build) -> Iterator[Finding | Remediable]:
    host_flags = _machine_flags(build, "host_copt", "host_cxxopt")
    # With a target, the result is meant for another machine.
    target_flags = {} if build.resolved.cpu.target else _machine_flags(build, "copt", "cxxopt")
    if not (host_flags or target_flags):
        return
    try:
        here = probe_target(build.host)
    except InputError:
        yield CHECK_SKIPPED.finding("the flags are not checked against this CPU, which is unknown")
        return
    for flag, lacking in _beyond(build, here, host_flags):
        finding = HOST_TOOL_ILLEGAL_INSTRUCTION.finding(
            message=f"the build's own tools get {flag}, and this CPU lacks {lacking}",
            place=host_flags[flag].place,
            build=build.circumstances,
        )
        yield Remediable(finding, without(build, host_flags[flag]))
    for flag, lacking in _beyond(build, here, target_flags):
        if flag not in host_flags:
            finding = CPU_LACKS_INSTRUCTIONS.finding(
                message=f"with {flag} the result will not run on this CPU, which lacks {lacking}",
                place=target_flags[flag].place,
                severity=Severity.WARNING,
                build=build.circumstances,
            )
            yield Remediable(finding, without(build, target_flags[flag]))


def _machine_flags(build: Build, *names: str) -> dict[str, Option]:
    return {each.value: each for each in build.effect.named(*names) if is_machine_flag(each.value)}


def _beyond(build: Build, here: Target, flags: dict[str, Option]) -> Iterator[tuple[str, str]]:
    """Each flag that asks for more than this CPU has, and what."""
    installed = build.installed_compiler
    compiler = live_compiler(installed.path, here.arch, build.host) if installed and flags else None
    for flag, features in demands(flags, here.arch, compiler, build.host).items():
        lacking = in_order(here.arch, (features or frozenset()) - here.features)
        if lacking and not flag.endswith("=native"):
            yield flag, listed(lacking)

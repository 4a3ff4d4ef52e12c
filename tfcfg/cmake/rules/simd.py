"""The one /arch: flag that the project takes."""

from __future__ import annotations

from collections.abc import Iterator

from tfcfg.base.findings import Finding, Severity, listed
from tfcfg.cmake.context import CMakeContext, Outcome
from tfcfg.cpu import HOST, Target, msvc_arch, read_target
from tfcfg.knowledge import cmake as releases
from tfcfg.knowledge.causes.windows import MSVC_INTRINSIC_MISSING
from tfcfg.planning.rules.unused import NO_EFFECT
from tfcfg.settings.keys import cpu as keys

_OPTION = "tensorflow_WIN_CPU_SIMD_OPTIONS"
# Visual Studio 2015 has no /arch:AVX512, and the project drops a flag that it refuses.
_AVX, _AVX2 = "/arch:AVX", "/arch:AVX2"
_FLAGS = {"/arch:avx": _AVX, "-arch:avx": _AVX, "/arch:avx2": _AVX2, "-arch:avx2": _AVX2}


def choose_arch_flag(context: CMakeContext) -> str | None:
    wanted = _wanted_flag(context)
    if wanted == _AVX2 and context.has(releases.CALLS_INTRINSICS_THAT_MSVC_LACKS):
        return _AVX
    return wanted


def simd(context: CMakeContext) -> Iterator[Outcome]:
    target, flag = context.once(_choose_target), context.once(choose_arch_flag)
    setting = keys.TARGET if target else keys.OPT_FLAGS
    if target:
        yield from target.findings
    elif others := [word for word in context.get(setting) or () if word.lower() not in _FLAGS]:
        yield NO_EFFECT.finding(
            f"the CMake build leaves out {listed(others)}",
            fix=f"It takes /arch:AVX or /arch:AVX2; {keys.TARGET.key} chooses between them.",
            place=context.place(setting),
        )
    if flag != _wanted_flag(context):
        yield _without_avx2(context, has_target=bool(target))
    # With a target, OFF is written too, since 1.13 has AVX by default.
    if flag or target:
        yield from context.option(_OPTION, flag or False, setting, releases.SIMD_OPTION)


def _wanted_flag(context: CMakeContext) -> str | None:
    if target := context.once(_choose_target):
        step = msvc_arch(target, highest="AVX2")
        return step and f"/arch:{step}"
    words = reversed(context.get(keys.OPT_FLAGS) or ())
    return next((_FLAGS[word.lower()] for word in words if word.lower() in _FLAGS), None)


def _choose_target(context: CMakeContext) -> Target | None:
    if not (sources := context.get(keys.TARGET)):
        return None
    if HOST in sources and not context.builds_here:
        raise context.refuse(
            keys.TARGET,
            "the target `host` would be this machine, not the Windows one",
            fix="Run `tfcfg probe > target.yaml` there and name that file, or name a level.",
        )
    with context.errors_point_at(keys.TARGET):
        target = read_target(*sources, host=context.host)
    if target.arch != "x86_64":
        raise context.cannot_build(
            keys.TARGET,
            f"{target.name} is {target.arch}, and the CMake build is only for x64",
            fix="Name an x86-64 machine or level.",
        )
    return target


def _without_avx2(context: CMakeContext, *, has_target: bool) -> Finding:
    why = f"with /arch:AVX2, TensorFlow {context.release} calls intrinsics that MSVC lacks (C3861)"
    if has_target:
        return MSVC_INTRINSIC_MISSING.code.finding(
            f"using /arch:AVX, although the target has AVX2: {why}",
            place=context.place(keys.TARGET),
            severity=Severity.NOTE,
        )
    return MSVC_INTRINSIC_MISSING.code.finding(
        why,
        fix="Use /arch:AVX, or a later release.",
        place=context.place(keys.OPT_FLAGS),
        settings={keys.OPT_FLAGS.key: [_AVX]},
    )

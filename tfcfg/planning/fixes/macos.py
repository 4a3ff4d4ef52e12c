"""The trap of the wheel rule on macOS: it leaves the system's version out of the platform tag."""

from __future__ import annotations

from tfcfg.base.systems import System
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect, assigned_value
from tfcfg.planning.fixes.model import Fix, Repair

_VARIABLE = "MACOSX_DEPLOYMENT_TARGET"
_WHEEL_RULE = "tensorflow/tools/pip_package/utils/tf_wheel.bzl"
_OLDEST_MACOS = "12.0"  # That of the trees' release_macos_arm64.


def _macos_wheel_tag(context: Context, effect: Effect) -> Repair | None:
    rule = context.checkout.read(_WHEEL_RULE) if context.host.os == System.MACOS else None
    if _VARIABLE not in (rule or ""):
        return None
    if assigned_value(effect.repository_option(_VARIABLE)):
        return None
    compiled_for, exported = effect.value("macos_minimum_os"), context.host.environ.get(_VARIABLE)
    oldest = compiled_for or exported or _OLDEST_MACOS
    # A tag has two numbers, and from macOS 11 pip accepts only 0 as the second.
    major, minor, *_ = [*oldest.split("."), "0"]
    why = context.because("The oldest macOS that the wheel is for, which its tag must name.")
    flags = [why.flag(f"--repo_env={_VARIABLE}={major}.{minor if major == '10' else 0}")]
    if not compiled_for:
        flags.append(why.flag(f"--macos_minimum_os={oldest}"))
    trap = "the wheel's platform tag will have no version of macOS, so pip will refuse the wheel"
    return Repair(flags, None if exported else trap)


MACOS_WHEEL_TAG = Fix("macos-wheel-tag", _macos_wheel_tag)

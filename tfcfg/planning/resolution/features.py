"""MKL and the C++ ABI."""

from __future__ import annotations

import re

from tfcfg.bazel.entries import DEFAULT
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect, assigned_value
from tfcfg.planning.resolution.sources import from_cause, from_option
from tfcfg.resolved import Sourced
from tfcfg.settings.keys import build

# What the trees' BUILD files test, on x86-64 and on AArch64, and in the oldest releases.
_MKL_DEFINES = ("build_with_mkl", "build_with_mkl_aarch64", "using_mkl")


def mkl_of(context: Context, effect: Effect) -> Sourced[bool]:
    defines = [option for name in _MKL_DEFINES if (option := effect.last("define", name))]
    if defines:
        on = [option for option in defines if assigned_value(option) == "true"]
        return from_cause(effect, (on or defines)[0], bool(on))
    # A workspace that is not TensorFlow has only the config's name.
    configs = [option for option in effect.named("config") if re.match(r"mkl(_|$)", option.value)]
    if configs:
        return from_cause(effect, configs[0], True)
    turned_off_at = context.place(build.MKL) if context.peek(build.MKL) is False else None
    return Sourced(False, turned_off_at or DEFAULT, is_chosen=turned_off_at is not None)


def cxx11_abi_of(effect: Effect) -> Sourced[bool] | None:
    for option in reversed((*effect.named("copt"), *effect.named("cxxopt"))):
        if abi := re.fullmatch(r"-D_GLIBCXX_USE_CXX11_ABI=([01])", option.value):
            return from_option(effect, option, abi[1] == "1")
    return None

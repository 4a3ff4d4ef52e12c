"""The processor that the result is built for."""

from __future__ import annotations

from contextlib import suppress

from tfcfg.base.findings import InputError
from tfcfg.bazel.entries import DEFAULT
from tfcfg.cpu import FEATURES, Target, in_order
from tfcfg.cpu.compilers import demands
from tfcfg.knowledge.compilers import is_machine_flag
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect
from tfcfg.planning.resolution.toolchains import architecture_in, platform_option
from tfcfg.planning.rules.optimisation import chosen_target
from tfcfg.resolved import Cpu, Sourced
from tfcfg.settings.keys import cpu as keys


def cpu_of(context: Context, effect: Effect) -> Cpu:
    target = None
    if any(flag.setting == keys.TARGET.key for flag in effect.draft.flags):
        with suppress(InputError):
            target = context.once(chosen_target)
    # Bazel puts every --copt before any --cxxopt.
    options = (*effect.named("copt"), *effect.named("cxxopt"))
    machine_flags = tuple(option.value for option in options if is_machine_flag(option.value))
    platform = platform_option(effect)
    arch = architecture_in(platform) if platform else context.host.arch
    return Cpu(
        arch=target.arch if target else arch,
        opt_flags=_opt_flags(effect),
        machine_flags=machine_flags,
        target=target,
        target_names=tuple(map(_name_of, context.peek(keys.TARGET) or ())) if target else (),
        features=_features(context, target, machine_flags) if target else None,
    )


def _name_of(source: str | Target) -> str:
    return source if isinstance(source, str) else source.name


def _opt_flags(effect: Effect) -> Sourced[tuple[str, ...]]:
    settings = (keys.TARGET.key, keys.OPT_FLAGS.key)
    flags = [f for f in effect.draft.flags if f.setting in settings and f.option[:7] == "--copt="]
    source = flags[-1].source if flags else DEFAULT
    values = tuple(flag.option.removeprefix("--copt=") for flag in flags)
    return Sourced(values, source, is_chosen=source != DEFAULT)


def _features(context: Context, target: Target, flags: tuple[str, ...]) -> tuple[str, ...]:
    added = filter(None, demands(flags, target.arch, None, context.host).values())
    return tuple(
        in_order(target.arch, target.features.union(*added) & FEATURES[target.arch].keys())
    )

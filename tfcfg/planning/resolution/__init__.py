"""Working out, once, what the build will do: from the options as Bazel would expand them."""

from __future__ import annotations

import re

from tfcfg.bazel.redaction import redacted
from tfcfg.knowledge import releases
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect, assigned_value
from tfcfg.planning.resolution.compilers import compilers_of
from tfcfg.planning.resolution.cpu import cpu_of
from tfcfg.planning.resolution.downstream import downstream_of
from tfcfg.planning.resolution.features import cxx11_abi_of, mkl_of
from tfcfg.planning.resolution.gpu import cuda_of, is_on, rocm_of
from tfcfg.planning.resolution.python import python_of
from tfcfg.planning.resolution.sources import chosen, variable
from tfcfg.resolved import Resolved, Resources, Sourced
from tfcfg.settings.keys import build, downstream


def resolve(context: Context, effect: Effect) -> Resolved:
    """This never raises InputError: what a failed rule left out is unknown or off."""
    # A config that the workspace lacks still counts, since the macros pass the choice on.
    effect = effect.with_flags(*effect.draft.withheld)
    system_libs = variable(context, effect, "TF_SYSTEM_LIBS")
    return Resolved(
        release=context.release,
        os=context.host.os,
        bazel=context.bazel,
        python=python_of(context, effect),
        compilers=compilers_of(context, effect),
        cpu=cpu_of(context, effect),
        cuda=cuda_of(context, effect),
        rocm=rocm_of(context, effect),
        sycl=bool(is_on(effect, "sycl", "TF_NEED_OPENCL_SYCL")),
        mkl=mkl_of(context, effect),
        cxx11_abi=cxx11_abi_of(effect),
        wheel_name=_wheel_name(context, effect),
        system_libs=tuple(system_libs.value.replace(",", " ").split()) if system_libs else (),
        resources=_resources(effect),
        configs=tuple(n for n in context.peek(build.CONFIGS) or () if effect.config(n)),
        configs_in_effect=frozenset(option.value for option in effect.named("config")),
        fixes=effect.draft.fixes,
        starlark=bool(context.peek(downstream.STARLARK)),
        downstream=downstream_of(context),
        needs_opt_config=effect.needs_opt_config,
        variables=_variables(effect),
    )


def _wheel_name(context: Context, effect: Effect) -> Sourced[str] | None:
    """Older releases take it as an argument of the packaging script, which no rc file holds."""
    named = chosen(context, build.WHEEL_NAME)
    in_effect = variable(context, effect, "WHEEL_NAME")
    if context.has(releases.PACKAGES_WITH_SCRIPT) or not in_effect:
        return named
    # The option has the name as a wheel's file spells it.
    return named if named and named.source == in_effect.source else in_effect


def _resources(effect: Effect) -> Resources:
    jobs = effect.value("jobs") or ""
    amounts = [option.value for option in effect.named("local_resources", "local_ram_resources")]
    memory = re.findall(r"(?m)^(?:memory=)?([0-9]{1,9})(?:,|$)", "\n".join(amounts))
    places = map(effect.value, ("disk_cache", "remote_cache", "remote_executor"))
    disk, remote, executor = (redacted(place) if place else None for place in places)
    texts = "\n".join(option.text for option in effect.options)
    downloads = re.findall(r"(?m)^--remote_download_(?:outputs=)?(minimal|toplevel|all)$", texts)
    return Resources(
        jobs=int(jobs) if jobs.isdecimal() else None,
        memory=int(memory[-1]) if memory else None,
        disk_cache=disk,
        remote_cache=remote,
        remote_executor=executor,
        downloads=downloads[-1] if downloads else None,
    )


def _variables(effect: Effect) -> dict[str, str]:
    names = (option.value.partition("=")[0] for option in effect.named("action_env", "repo_env"))
    values = {name: assigned_value(effect.repository_option(name)) for name in names}
    return {name: value for name, value in values.items() if value is not None}

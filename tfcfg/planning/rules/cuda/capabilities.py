"""The GPUs to compile for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from tfcfg.base.findings import Code, Finding, InputError, Severity
from tfcfg.bazel.entries import Flag
from tfcfg.host import Host
from tfcfg.host.gpus import gpus_of_host
from tfcfg.knowledge import releases
from tfcfg.knowledge.capability import dotted
from tfcfg.planning.context import Context, Reason
from tfcfg.planning.rules.optimisation import chosen_target
from tfcfg.settings.assignments import BAD_VALUE
from tfcfg.settings.keys import cpu
from tfcfg.settings.keys import cuda as keys

DEFAULT_CAPABILITIES = Code(
    "default-capabilities", Severity.WARNING, "CUDA is on, and no GPU was named to compile for."
)

_REASON = "The GPUs to compile kernels for."


def gpus_to_compile_for(context: Context) -> Iterator[Flag | Finding]:
    why = context.because(_REASON, keys.CAPABILITIES)
    names = context.once(_from_the_setting) if context.get(keys.CAPABILITIES) else ()
    if not names and (names := _of_the_target(context)):
        why = Reason(_REASON, keys.CAPABILITIES.key, context.because("", cpu.TARGET).source)
    if not names:
        names = releases.DEFAULT_CAPABILITIES
        yield DEFAULT_CAPABILITIES.finding(
            f"no compute capabilities were chosen, and upstream's are {', '.join(names)}",
            fix=f"Set {context.names(keys.CAPABILITIES)} to those of your GPUs; "
            "`nvidia-smi --query-gpu=compute_cap --format=csv` shows them.",
            settings={keys.CAPABILITIES.key: keys.THIS_MACHINE}
            if context.host.which("nvidia-smi")
            else None,
        )
    if not context.has(releases.NAMED_CAPABILITIES):
        _refuse_names(context, names)
    if context.has(releases.HERMETIC_CUDA):
        option = f"--repo_env=HERMETIC_CUDA_COMPUTE_CAPABILITIES={','.join(names)}"
        yield why.flag(option, config="cuda")
    else:
        yield why.action_env("TF_CUDA_COMPUTE_CAPABILITIES", ",".join(names))


def chosen_capabilities(context: Context) -> tuple[str, ...]:
    """Those that the settings lead to, with `host` looked up. Empty if there are none to be had."""
    with suppress(InputError):
        return context.once(_from_the_setting) or _of_the_target(context)
    return ()


def capabilities_on(host: Host, names: Sequence[str]) -> tuple[str, ...]:
    """A value of `cuda.capabilities`, with this machine's own in place of `host`."""
    if keys.THIS_MACHINE not in names:
        return tuple(names)
    own = [gpu.architecture for gpu in gpus_of_host(host) if gpu.capability]
    if not own:
        raise BAD_VALUE.error(
            "`host` stands for this machine's GPUs, and none of them is NVIDIA's",
            fix="For a GPU of AMD, turn rocm.enabled on instead.",
        )
    expanded = (each for name in names for each in (own if name == keys.THIS_MACHINE else [name]))
    return tuple(dict.fromkeys(expanded))


def _from_the_setting(context: Context) -> tuple[str, ...]:
    names = context.peek(keys.CAPABILITIES) or ()
    assignment = context.assignment(keys.CAPABILITIES)
    if assignment and assignment.adds:
        # Upstream's default suits no current toolkit, so there is nothing else worth adding to.
        names = (*_of_the_target(context), *names)
    with context.errors_point_at(keys.CAPABILITIES):
        return capabilities_on(context.host, names)


def _of_the_target(context: Context) -> tuple[str, ...]:
    with suppress(InputError):  # The rule for the target reports one that cannot be read.
        if target := context.once(chosen_target):
            return tuple(dict.fromkeys(gpu.architecture for gpu in target.gpus if gpu.capability))
    return ()


def _refuse_names(context: Context, names: Sequence[str]) -> None:
    if named := [name for name in names if "_" in name]:
        raise BAD_VALUE.error(
            f"TensorFlow {context.release} cannot read the capability {named[0]}",
            fix="Write it with a dot, as in 7.5.",
            place=context.place(keys.CAPABILITIES),
            settings={keys.CAPABILITIES.key: [dotted(name).rstrip("af") for name in names]},
        )

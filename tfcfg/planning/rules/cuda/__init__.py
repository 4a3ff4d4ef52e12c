"""CUDA: finding it in the way of the release, and the GPUs to compile for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from tfcfg.base import Code, Finding, InputError
from tfcfg.bazel.entries import Flag
from tfcfg.cpu import HOST
from tfcfg.host import Host
from tfcfg.host.gpus import gpus_of_host
from tfcfg.knowledge import releases
from tfcfg.knowledge.gpus import dotted
from tfcfg.planning.context import Context, Outcome, Reason, independently
from tfcfg.planning.rules.accelerators import library_path, one_platform
from tfcfg.planning.rules.cuda.by_name import find_toolkit, libraries_by_name
from tfcfg.planning.rules.cuda.by_search import find_libraries, libraries_by_search
from tfcfg.planning.rules.optimisation import readable_target
from tfcfg.settings import keys


def cuda(context: Context) -> Iterator[Outcome]:
    if context.checkout.installed:
        return  # These lines are for TensorFlow's own repository rules, which do not run there.
    enabled = context.enabled(keys.CUDA_ENABLED)
    yield from one_platform(context)
    if context.has(releases.SWITCHES_ARE_ACTION_ENV):
        why = context.because("Whether to build for CUDA.", keys.CUDA_ENABLED)
        yield why.action_env("TF_NEED_CUDA", enabled)
    if not configures_cuda(context):
        return
    if context.has(releases.HERMETIC_CUDA):
        yield from independently(context, _hermetic_versions, gpus_to_compile_for, _hermetic_paths)
    elif context.has(releases.CUDA_BY_SEARCH):
        yield from independently(context, libraries_by_search, gpus_to_compile_for)
    else:
        yield from independently(context, libraries_by_name, gpus_to_compile_for)
    yield from library_path(context)


def configures_cuda(context: Context) -> bool:
    """With a ready-made repository the build counts as CUDA, but gets none of its lines."""
    if context.checkout.installed:
        return False
    return context.enabled(keys.CUDA_ENABLED) and context.get(keys.CUDA_CONFIG_REPO) is None


def local_toolkit(context: Context) -> str | None:
    """The folder of the installed CUDA, in the releases that look for one."""
    if context.has(releases.CUDA_BY_SEARCH):
        return context.once(find_libraries).toolkit
    if context.has(releases.CUDA_BY_LIBRARY_NAME):
        return find_toolkit(context)
    return None


def _hermetic(why: Reason, name: str, value: str) -> Flag:
    return why.flag(f"--repo_env={name}={value}", config="cuda")


def _hermetic_versions(context: Context) -> Iterator[Outcome]:
    for name, setting in (("CUDA", keys.CUDA_VERSION), ("cuDNN", keys.CUDA_CUDNN_VERSION)):
        if version := context.get(setting):
            why = context.because(f"The version of {name} that Bazel downloads.", setting)
            yield _hermetic(why, setting.variables[-1].name, version)


def _hermetic_paths(context: Context) -> Iterator[Flag]:
    for setting in (keys.CUDA_PATH, keys.CUDA_CUDNN_PATH, keys.CUDA_NCCL_PATH):
        if path := context.get(setting):
            why = context.because(
                "Uses an installed copy of this library, and not a download.", setting
            )
            yield _hermetic(why, setting.variables[-1].name, path)


def gpus_to_compile_for(context: Context) -> Iterator[Flag | Finding]:
    why = context.because("The GPUs to compile kernels for.", keys.CUDA_CAPABILITIES)
    names = context.once(capabilities_in_setting) if context.get(keys.CUDA_CAPABILITIES) else ()
    if not names and (names := _of_the_target(context)):
        why = why._replace(source=context.because("", keys.CPU_TARGET).source)
    if not names:
        names = releases.DEFAULT_CAPABILITIES
        yield Code("default-capabilities").finding(
            f"no compute capabilities were chosen, and upstream's are {', '.join(names)}",
            fix=f"Set {context.names(keys.CUDA_CAPABILITIES)} to those of your GPUs; "
            "`nvidia-smi --query-gpu=compute_cap --format=csv` shows them.",
            settings={keys.CUDA_CAPABILITIES.key: HOST}
            if context.host.which("nvidia-smi")
            else None,
        )
    if not context.has(releases.NAMED_CAPABILITIES):
        _refuse_names(context, names)
    if context.has(releases.HERMETIC_CUDA):
        yield _hermetic(why, "HERMETIC_CUDA_COMPUTE_CAPABILITIES", ",".join(names))
    else:
        yield why.action_env("TF_CUDA_COMPUTE_CAPABILITIES", ",".join(names))


def chosen_capabilities(context: Context) -> tuple[str, ...]:
    """Those that the settings lead to, with `host` looked up. Empty if there are none to be had."""
    with suppress(InputError):
        return context.once(capabilities_in_setting) or _of_the_target(context)
    return ()


def capabilities_on(host: Host, names: Sequence[str]) -> tuple[str, ...]:
    """A value of `cuda.capabilities`, with this machine's own in place of `host`."""
    if HOST not in names:
        return tuple(names)
    own = [gpu.architecture for gpu in gpus_of_host(host) if gpu.capability]
    if not own:
        raise Code("bad-value").error(
            "`host` stands for this machine's GPUs, and none of them is NVIDIA's",
            fix="For a GPU of AMD, turn rocm.enabled on instead.",
        )
    expanded = (each for name in names for each in (own if name == HOST else [name]))
    return tuple(dict.fromkeys(expanded))


def capabilities_in_setting(context: Context) -> tuple[str, ...]:
    names = context.peek(keys.CUDA_CAPABILITIES) or ()
    assignment = context.assignment(keys.CUDA_CAPABILITIES)
    if assignment and assignment.adds:
        # Upstream's default suits no current toolkit, so there is nothing else worth adding to.
        names = (*_of_the_target(context), *names)
    with context.errors_point_at(keys.CUDA_CAPABILITIES):
        return capabilities_on(context.host, names)


def _of_the_target(context: Context) -> tuple[str, ...]:
    gpus = target.gpus if (target := readable_target(context)) else ()
    return tuple(dict.fromkeys(gpu.architecture for gpu in gpus if gpu.capability))


def _refuse_names(context: Context, names: Sequence[str]) -> None:
    if named := [name for name in names if "_" in name]:
        raise Code("bad-value").error(
            f"TensorFlow {context.release} cannot read the capability {named[0]}",
            fix="Write it with a dot, as in 7.5.",
            place=context.place(keys.CUDA_CAPABILITIES),
            settings={keys.CUDA_CAPABILITIES.key: [dotted(name).rstrip("af") for name in names]},
        )

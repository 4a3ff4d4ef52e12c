"""CUDA: finding it in the way of the release, and the GPUs to compile for."""

from __future__ import annotations

from collections.abc import Iterator

from tfcfg.bazel.entries import Flag
from tfcfg.knowledge import releases
from tfcfg.planning.context import Context, Outcome, Reason, independently
from tfcfg.planning.rules.cuda.by_name import find_toolkit, libraries_by_name
from tfcfg.planning.rules.cuda.by_search import find_libraries, libraries_by_search
from tfcfg.planning.rules.cuda.capabilities import gpus_to_compile_for
from tfcfg.planning.rules.gpu import library_path, one_platform
from tfcfg.settings.keys import cuda as keys


def cuda(context: Context) -> Iterator[Outcome]:
    if context.checkout.installed:
        return  # These lines are for TensorFlow's own repository rules, which do not run there.
    enabled = context.enabled(keys.ENABLED)
    yield from one_platform(context)
    if context.has(releases.SWITCHES_ARE_ACTION_ENV):
        why = context.because("Whether to build for CUDA.", keys.ENABLED)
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
    return context.enabled(keys.ENABLED) and context.get(keys.CONFIG_REPO) is None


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
    for name, setting in (("CUDA", keys.CUDA_VERSION), ("cuDNN", keys.CUDNN_VERSION)):
        if version := context.get(setting):
            why = context.because(f"The version of {name} that Bazel downloads.", setting)
            yield _hermetic(why, setting.variables[-1].name, version)


def _hermetic_paths(context: Context) -> Iterator[Flag]:
    for setting in (keys.TOOLKIT_PATH, keys.CUDNN_PATH, keys.NCCL_PATH):
        if path := context.get(setting):
            why = context.because(
                "Uses an installed copy of this library, and not a download.", setting
            )
            yield _hermetic(why, setting.variables[-1].name, path)

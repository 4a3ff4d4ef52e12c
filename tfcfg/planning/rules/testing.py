"""Which tests `bazel test` runs."""

from collections.abc import Iterator, Sequence

from tfcfg.base import System
from tfcfg.bazel.entries import Flag
from tfcfg.knowledge import releases
from tfcfg.planning.context import Context
from tfcfg.settings import keys


def testing(context: Context) -> Iterator[Flag]:
    """These options suit TensorFlow's own tests. Elsewhere they would skip the user's."""
    if not (context.checkout.is_tensorflow and context.has(releases.TEST_OPTIONS)):
        return
    if context.has(releases.RETRIES_FLAKY_TESTS):
        why = context.because("Retries a test that fails.")
        yield why.flag("--flaky_test_attempts=3", command="test")
    why = context.because("Leaves out the long tests.")
    yield why.flag("--test_size_filters=small,medium", command="test")

    common = ["benchmark-test", "no_oss", *_if_excluding(context, "oss_excluded")]
    gpu = _is_gpu_build(context)
    local = _host_tags(context, gpu)
    library_path = []
    if gpu and context.host.os == System.LINUX:
        why = context.because("Tests load the GPU's libraries.")
        library_path.append(why.flag("--test_env=LD_LIBRARY_PATH", command="test"))
    if context.has(releases.FILTERS_BY_API_VERSION):
        yield from library_path
        tags = [*common, *local]
        yield from _filters(context, [*tags, "oss_serial"], tags, "v1")
        yield from _filters(context, [*tags, "oss_serial", "v1only"], [*tags, "v1only"], "v2")
    else:  # The second pair replaces the first, as it does upstream.
        yield from _filters(context, [*common, "oss_serial"], common)
        yield from _filters(context, local, local)
        yield from library_path


def _is_gpu_build(context: Context) -> bool:
    on_linux = context.host.os == System.LINUX
    counts = releases.ROCM_RUNS_GPU_TESTS_ON_LINUX if on_linux else releases.ROCM_RUNS_GPU_TESTS
    return context.enabled(keys.CUDA_ENABLED) or (
        context.enabled(keys.ROCM_ENABLED) and context.has(counts)
    )


def _host_tags(context: Context, gpu: bool) -> list[str]:
    if context.host.os == System.MACOS:
        return ["gpu", "nomac", "no_mac", *_if_excluding(context, "mac_excluded")]
    if context.host.os == System.WINDOWS:
        device = ["no_windows_gpu", "no_gpu"] if gpu else ["gpu"]
        return ["no_windows", *_if_excluding(context, "windows_excluded"), *device]
    return ["no_gpu" if gpu else "gpu"]


def _if_excluding(context: Context, tag: str) -> list[str]:
    return [tag] if context.has(releases.EXCLUDED_TAGS) else []


def _filters(
    context: Context, not_run: Sequence[str], not_built: Sequence[str], config: str | None = None
) -> Iterator[Flag]:
    why = context.because("Leaves out the tests that cannot pass in this build.")
    for option, tags in (("test_tag_filters", not_run), ("build_tag_filters", not_built)):
        excluded = ",".join(f"-{tag}" for tag in tags)
        yield why.flag(f"--{option}={excluded}", command="test", config=config)

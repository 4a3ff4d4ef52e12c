"""What a Windows build needs, as far as the tree's .bazelrc does not say it."""

from __future__ import annotations

from collections.abc import Iterator

from tfcfg.base.systems import System
from tfcfg.base.versions import Version
from tfcfg.bazel.entries import Flag
from tfcfg.knowledge import releases
from tfcfg.planning.context import Context
from tfcfg.settings.keys import platforms as keys

_FIRST_VC_WITH_REDUCED_OPTIMISER = (16, 4)


def windows(context: Context) -> Iterator[Flag]:
    if context.host.os != System.WINDOWS:
        return
    if context.has(releases.WINDOWS_FLAGS_ARE_GENERATED):
        yield from _base_flags(context)
    vc_version = Version.parse(context.get(keys.VC_VERSION) or "0")
    if (
        context.has(releases.WINDOWS_ALWAYS_REDUCES_OPTIMISER)
        or vc_version >= _FIRST_VC_WITH_REDUCED_OPTIMISER
    ):
        why = context.because("Keeps MSVC from spending hours on Eigen's huge functions.")
        yield from why.copts("/d2ReducedOptimizeHugeFunctions")
    if context.enabled(keys.OVERRIDE_STRONG_INLINE, default=True):
        why = context.because("Inlines less, for a shorter build.", keys.OVERRIDE_STRONG_INLINE)
        yield why.flag("--define=override_eigen_strong_inline=true")


def _base_flags(context: Context) -> Iterator[Flag]:
    yield context.because("Links TensorFlow as one library, as Windows builds must.").flag(
        "--config=monolithic"
    )
    yield from context.because("Silences MSVC's warnings.").copts("-w")
    if context.has(releases.WINDOWS_TRIMS_HEADERS):
        why = context.because("Keeps clashing names out of windows.h.")
        yield from why.copts("-DWIN32_LEAN_AND_MEAN")
        yield from why.copts("-DNOGDI")
    if context.has(releases.WINDOWS_NEEDS_MATH_DEFINES):
        yield context.because("Makes math.h define M_PI.").flag("--copt=-D_USE_MATH_DEFINES")
    yield context.because("Shows the command that failed.").flag("--verbose_failures")
    if context.has(releases.WINDOWS_SHARES_HOST_CONFIGURATION):
        why = context.because("Avoids compiling everything twice.")
        yield why.flag("--distinct_host_configuration=false")
    if context.has(releases.WINDOWS_SHORTENS_OBJECT_PATHS):
        why = context.because("Keeps object files' paths under Windows' length limit.")
        yield why.flag("--experimental_shortened_obj_file_path=true")
    if context.has(releases.WINDOWS_SKIPS_PY_DEPS):
        why = context.because("Makes the tests use the installed package.")
        yield why.flag("--define=no_tensorflow_py_deps=true")

"""Processor flags that TensorFlow's BUILD files add after those of every rc file."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from tfcfg.base.findings import Code, Finding, InputError, Severity
from tfcfg.base.systems import System
from tfcfg.bazel.entries import Flag
from tfcfg.cpu import Target, probe_target
from tfcfg.knowledge import releases
from tfcfg.planning.context import Context, Reason
from tfcfg.settings.keys import cpu as keys

NEEDS_SSE3 = Code(
    "needs-sse3", Severity.WARNING, "TensorFlow turns SSE3 on itself, and the target lacks it."
)
NEEDS_SSE42 = Code(
    "needs-sse42", Severity.WARNING, "The tree turns SSE4.2 on with no switch, against the target."
)

SSE42_REASON = "Tells TensorFlow Lite's BUILD files not to add -msse4.2."

_LITE_FLAGS = "tensorflow/lite/build_def.bzl"
# A config_setting in tensorflow/BUILD looks for this flag, in exactly this spelling.
_NO_SSE42 = "-mno-sse4.2"


def against_build_files(context: Context, target: Target) -> Iterator[Flag | Finding]:
    if target.arch != "x86_64" or not _builds_tensorflow_on_linux(context):
        return
    if "sse4.2" not in target.features and adds_sse42(context):
        yield from without_sse42(context, context.because(SSE42_REASON, keys.TARGET))
        if _NO_SSE42 not in (context.checkout.sources.read("tensorflow/BUILD") or _NO_SSE42):
            yield NEEDS_SSE42.lost_choice(
                f"{target.name} lacks sse4.2, but this tree adds -msse4.2 and has no switch for it",
                fix=f"Remove the flag from {_LITE_FLAGS}, or TensorFlow Lite will die of SIGILL.",
                place=context.place(keys.TARGET),
            )
    if "sse3" not in target.features:
        yield NEEDS_SSE3.lost_choice(
            f"{target.name} lacks sse3, but TensorFlow's BUILD files add -msse3 after these flags",
            fix="For a processor from before 2005, remove it from tensorflow/tensorflow.bzl.",
            place=context.place(keys.TARGET),
        )


def adds_sse42(context: Context) -> bool:
    if not _builds_tensorflow_on_linux(context):
        return False
    text = context.checkout.sources.read(_LITE_FLAGS)
    return context.has(releases.ADDS_SSE42) if text is None else '"-msse4.2"' in text


def without_sse42(context: Context, why: Reason) -> Iterator[Flag]:
    yield why.flag(f"--copt={_NO_SSE42}", config="opt")
    if lacking_here(context, {"sse4.2"}):
        # The build's own tools link TensorFlow Lite too, and run on this machine.
        yield why.flag(f"--host_copt={_NO_SSE42}", config="opt")


def lacking_here(context: Context, features: set[str]) -> set[str]:
    """Those of these x86-64 features that the machine which builds is known to lack."""
    with suppress(InputError):
        here = probe_target(context.host)
        if here.arch == "x86_64":
            return features - here.features
    return set()


def _builds_tensorflow_on_linux(context: Context) -> bool:
    return context.checkout.sources.is_tensorflow and context.host.os == System.LINUX

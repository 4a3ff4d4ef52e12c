"""The wheel's name and version."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tfcfg.base.findings import Code, Severity
from tfcfg.knowledge import products, releases
from tfcfg.planning.context import Context, Outcome
from tfcfg.settings.keys import build as keys

VERSION_NEEDS_BUILD = Code(
    "wheel-version-needs-build",
    Severity.WARNING,
    "The tree cannot add a suffix to the wheel's version, so only `tfcfg build` does.",
)


def wheel(context: Context) -> Iterator[Outcome]:
    if name := context.get(keys.WHEEL_NAME):
        if not context.has(releases.PACKAGES_WITH_SCRIPT):  # That script takes it as an argument.
            # The wheel rule expects a file of this name, and setuptools names it in this way.
            why = context.because("The name of the Python package.", keys.WHEEL_NAME)
            yield why.flag(f"--repo_env=WHEEL_NAME={re.sub(r'[-_.]+', '_', name).lower()}")
    if context.checkout.is_tensorflow and (version := context.get(keys.WHEEL_VERSION)):
        yield from _version(context, version)


def _version(context: Context, version: str) -> Iterator[Outcome]:
    has_rule = context.has(products.ALWAYS_HAS_VERSION_SUFFIX_RULE) or (
        products.VERSION_SUFFIX_RULE in (context.checkout.read("WORKSPACE") or "")
    )
    if has_rule:
        why = context.because("What follows the number in the wheel's version.", keys.WHEEL_VERSION)
        kind = "snapshot" if version == "snapshot" else "release"
        yield why.flag(f"--repo_env=ML_WHEEL_TYPE={kind}")
        if version.startswith("+"):
            yield why.flag(f"--repo_env=ML_WHEEL_VERSION_SUFFIX={version}")
    elif version != "release":
        yield VERSION_NEEDS_BUILD.finding(
            f"TensorFlow {context.release} has no option for the wheel version {version}",
            fix="Build with `tfcfg build`, which gives the finished wheel that version.",
            place=context.place(keys.WHEEL_VERSION),
        )

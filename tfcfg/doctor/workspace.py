"""The rc files and the generated files."""

from __future__ import annotations

import os
from collections.abc import Iterator

import attrs

from tfcfg.base import writer
from tfcfg.base.findings import Code, Finding, Severity, listed
from tfcfg.bazel.expansion import UNDEFINED_CONFIG, Option
from tfcfg.bazel.reader import READ_TWICE
from tfcfg.doctor.build import Build, Remediable
from tfcfg.doctor.withdrawing import without
from tfcfg.knowledge import releases
from tfcfg.knowledge.causes.bazel import DOWNSTREAM_NOT_CONFIGURED, UNDEFINED_BAZEL_CONFIG
from tfcfg.planning.plan import outputs

STALE_CONFIGURATION = Code(
    "stale-configuration", Severity.WARNING, "The generated files are not those of this plan."
)

_WHEEL_VARIABLES = ("TF_HEADER_DIR", "TF_SHARED_LIBRARY_DIR")


def rc_files(build: Build) -> Iterator[Finding | Remediable]:
    for finding in (*build.effect.tree.findings, *build.effect.expansion.findings):
        if finding.code == UNDEFINED_CONFIG.name:
            renamed = attrs.evolve(finding, code=UNDEFINED_BAZEL_CONFIG.name)
            yield Remediable(renamed, without(build, *_undefined_configs(build)))
        elif finding.severity is not Severity.NOTE and not _is_for_new_bazel(build, finding):
            yield finding


def _is_for_new_bazel(build: Build, finding: Finding) -> bool:
    """Planning reads tools/bazel.rc unasked, and a newer Bazel needs it imported as well."""
    is_again = finding.code == READ_TWICE.name and "tools/bazel.rc" in finding.message
    return is_again and build.has(releases.CONFIGS_IN_TOOLS_RC)


def _undefined_configs(build: Build) -> list[Option]:
    return [o for o in build.effect.named("config") if o.value not in build.effect.defined_configs]


def generated_files(build: Build) -> Iterator[Finding]:
    stale = [] if build.failed_rules else writer.stale(outputs(build.plan))
    if not stale:
        return
    names = [os.path.relpath(output.path, build.checkout.root) for output in stale]
    written = os.path.exists(build.checkout.rc_path)
    yield STALE_CONFIGURATION.finding(
        f"Bazel would not use this plan: {listed(names)} {'is' if len(names) == 1 else 'are'} "
        + ("out of date" if written else "yet to be written"),
        fix="Run `tfcfg write` with the same options.",
    )


def downstream(build: Build) -> Iterator[Finding]:
    """Projects in the style of tensorflow/custom-op find the installed wheel through variables."""
    text = "".join(build.checkout.read(name) or "" for name in ("WORKSPACE", "WORKSPACE.bazel"))
    if build.checkout.is_tensorflow or '"local_config_tf"' not in text:
        return
    if missing := [name for name in _WHEEL_VARIABLES if not build.variable(name)]:
        yield DOWNSTREAM_NOT_CONFIGURED.finding(
            {"missing": listed(missing)}, build=build.circumstances
        )

"""The pipeline: settings, checkout and host go through the CMake rules and become a plan."""

from __future__ import annotations

import os

from tfcfg.base.findings import Finding, InputError, errors_in
from tfcfg.bazel.redaction import redacted_findings
from tfcfg.checkout import read_checkout
from tfcfg.cmake.context import CMakeContext, Entry
from tfcfg.cmake.plan import CMakePlan
from tfcfg.cmake.rules import RULES, choices_of
from tfcfg.cmake.unused import unused_settings
from tfcfg.host import Host
from tfcfg.planning.context import independently
from tfcfg.settings import Settings


def make_cmake_plan(
    workspace: str | os.PathLike[str], settings: Settings | None = None, *, host: Host | None = None
) -> CMakePlan:
    """Decide the Windows CMake build of a checkout. Nothing is written.

    On Windows, tools that are not set are looked for. On other systems nothing is looked for,
    and paths are taken as given. Raise InputError with every bad setting.
    """
    settings, host = settings or Settings(), host or Host()
    try:
        context = CMakeContext(read_checkout(workspace, settings, host), settings, host)
    except InputError as error:
        raise InputError(*redacted_findings([*settings.problems, *error.findings])) from None
    outcomes = list(independently(context, *RULES))
    findings = [outcome for outcome in outcomes if isinstance(outcome, Finding)]
    if errors := [*settings.problems, *errors_in(findings)]:
        raise InputError(*redacted_findings(errors))
    entries = {outcome.name: outcome for outcome in outcomes if isinstance(outcome, Entry)}
    return CMakePlan(
        context.checkout,
        entries=tuple(entries.values()),
        choices=choices_of(context),
        findings=redacted_findings([*findings, *unused_settings(context)]),
    )

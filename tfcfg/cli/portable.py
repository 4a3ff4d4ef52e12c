"""`write --check --portable`, which must work on a machine that is not set up to build."""

from __future__ import annotations

from pathlib import Path

from tfcfg.base import writer
from tfcfg.base.findings import Code, Finding, InputError, Severity
from tfcfg.host import Host
from tfcfg.host.programs import PROGRAM_FAILED
from tfcfg.planning.context import NOT_FOUND
from tfcfg.planning.foreign_files import JSON_NAME
from tfcfg.planning.plan import Plan, outputs
from tfcfg.planning.planner import attempt_plan
from tfcfg.planning.rules.bazel import BAZEL_OUT_OF_RANGE, NO_BAZEL
from tfcfg.settings import Settings

NOTHING_PORTABLE = Code(
    "nothing-portable", Severity.NOTE, "No generated file is the same on every machine."
)

_COMMITTED = (JSON_NAME, ".bazelignore")
_ABOUT_PROGRAMS = (
    NOT_FOUND.name,
    "cuda-component-not-found",
    PROGRAM_FAILED.name,
    BAZEL_OUT_OF_RANGE.name,
)


def portable_plan(
    root: Path, settings: Settings, host: Host
) -> tuple[Plan, list[writer.Output], list[Finding]]:
    """The plan, those of its files that hold no path of this machine, and what to report.

    A program or folder that is missing here is an error only if it may be why a file differs.
    """
    plan, errors, _ = attempt_plan(root, settings, host)
    files = [output for output in outputs(plan) if output.path.name in _COMMITTED]
    is_settings_fault = not all(_is_about_machine(error, settings) for error in errors)
    if is_settings_fault or (errors and writer.stale(files)):
        raise InputError(*errors)
    findings = [item for item in plan.findings if item.code != NO_BAZEL.name]
    if not files:
        findings.append(
            NOTHING_PORTABLE.finding(
                "only the settings were checked, because every generated file holds local paths",
                fix=f"With `starlark: true` there is also {JSON_NAME}, which is portable.",
            )
        )
    return plan, files, findings


def _is_about_machine(error: Finding, settings: Settings) -> bool:
    """An error with no place is about what tfcfg found by itself, such as the Python on PATH."""
    if error in settings.problems:
        return False
    unset_paths = (a.problem for a in settings.assignments if a.template and a.template.is_path)
    return error.code in _ABOUT_PROGRAMS or error.place is None or error in unset_paths

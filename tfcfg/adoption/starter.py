"""A first `tfcfg.yaml`, from the variables, the options and the rc file that are there now."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import attrs

from tfcfg.adoption.findings import LEFT_OUT, PATH_ANCHORED
from tfcfg.adoption.rc_import import adopt
from tfcfg.adoption.rc_options import ForeignRc
from tfcfg.adoption.starter_text import SCHEMA_NAME, starter_text
from tfcfg.adoption.tree_variables import reason_to_leave_out, tree_variables
from tfcfg.base.findings import Finding, InputError
from tfcfg.base.writer import File
from tfcfg.bazel.redaction import redacted
from tfcfg.checkout import Checkout, read_checkout
from tfcfg.checkout.reading import UNKNOWN_RELEASE
from tfcfg.host import Host
from tfcfg.host.installation import read_installation
from tfcfg.planning.context import EVERY_FIX
from tfcfg.planning.fixes import FIXES
from tfcfg.planning.plan import Plan
from tfcfg.planning.planner import attempt_plan, make_plan
from tfcfg.settings import Settings, layers
from tfcfg.settings.assignments import Assignment, assign
from tfcfg.settings.keys import SETTINGS, downstream, general
from tfcfg.settings.schema import json_schema

_USUAL_INTERPRETERS = ("./.venv/bin/python", "./venv/bin/python", "python3", "python")


class Starter(NamedTuple):
    settings_file: File
    schema_file: File
    """For editors, which find it through the settings file's first line."""
    findings: tuple[Finding, ...]


def make_starter(
    workspace: Path,
    path: Path,
    settings: Settings,
    host: Host,
    *,
    with_fixes: bool,
    rc: ForeignRc | None = None,
    environ: Mapping[str, str] | None = None,
) -> Starter:
    """Without fixes, the file at `path` gives exactly the options that `rc` and `settings` give.

    `environ` is searched for the variables that only the tree's repository rules read.
    """
    checkout = _read_checkout(workspace, settings, host)
    findings: list[Finding] = []
    if rc:
        # The file says which of the shell's general variables, such as $PREFIX, were meant.
        given = tuple(a for a in settings.assignments if not (a.variable and a.variable.ambient))
        settings = attrs.evolve(layers.checked(settings), assignments=given)
        adopted, findings = adopt(rc, checkout, settings, host)
        settings = attrs.evolve(settings, assignments=(*adopted, *map(_adding_lines, given)))
    plan = make_plan(workspace, settings, host=host)
    from_shell = []
    for assignment in tree_variables(plan, environ or {}):
        if left_out := reason_to_leave_out(assignment, with_fixes=with_fixes):
            findings.append(left_out)
        else:
            from_shell.append(assignment)
    settings = attrs.evolve(settings, assignments=(*from_shell, *settings.assignments))
    if with_fixes:
        settings = layers.add(settings, [_fixes_by_name(settings)])
    plan = make_plan(workspace, settings, host=host)

    folder = os.path.dirname(os.path.abspath(path))
    kept = []
    for assignment in _worth_keeping(plan, host):
        doubt = _doubt_about(assignment, folder)
        findings += [doubt] if doubt else []
        if not doubt or doubt.code != LEFT_OUT.name:
            kept.append(assignment)
    text = _text_that_works(workspace, path, kept, host, findings)
    return Starter(
        File(path, text),
        File(path.with_name(SCHEMA_NAME), json.dumps(json_schema(), indent=2) + "\n"),
        (*plan.findings, *findings),
    )


def _read_checkout(workspace: Path, settings: Settings, host: Host) -> Checkout:
    try:
        return read_checkout(workspace, settings, host)
    except InputError as error:
        findings = [
            _suggesting_installed(item, workspace, host)
            if item.code == UNKNOWN_RELEASE.name
            else item
            for item in error.findings
        ]
        raise InputError(*settings.problems, *findings) from None


def _suggesting_installed(error: Finding, workspace: Path, host: Host) -> Finding:
    key = downstream.INSTALLED.key
    for name in _USUAL_INTERPRETERS:
        where = str(workspace / name) if "/" in name else name
        with suppress(InputError):
            release = read_installation(host, where).release
            fix = f"To build against the TensorFlow {release} that {name} has, set {key}.\n"
            value = os.path.relpath(where) if "/" in name else name
            return attrs.evolve(error, fix=fix + error.fix, settings={key: value})
    fix = f"To build against an installed TensorFlow, pass --set {key}=PYTHON.\n"
    return attrs.evolve(error, fix=fix + error.fix)


def _adding_lines(assignment: Assignment) -> Assignment:
    """Extra lines that the user gives come after those of the rc file, and do not replace them."""
    return (
        assignment._replace(adds=True) if assignment.key == general.EXTRA_LINES.key else assignment
    )


def _fixes_by_name(settings: Settings) -> Assignment:
    """So that a later tfcfg, with more fixes, changes no output."""
    chosen = layers.value_of(settings, general.FIXES) or (EVERY_FIX,)
    names = [fix.name for fix in FIXES if fix.name in chosen or EVERY_FIX in chosen]
    return assign(general.FIXES.key, names, "init", os.curdir)


def _worth_keeping(plan: Plan, host: Host) -> Iterator[Assignment]:
    """The variables that count, and every option, in the order in which settings are declared."""
    for setting in SETTINGS.values():
        assignment = layers.in_force(plan.settings, setting, plan.checkout.release)
        if assignment is None or (assignment.variable and assignment not in plan.used):
            continue
        is_ambient = assignment.variable and assignment.variable.ambient
        if not (is_ambient and assignment.source.startswith("$") and _idle(assignment, plan, host)):
            yield assignment._replace(adds=assignment.adds and setting is not general.EXTRA_LINES)


def _idle(assignment: Assignment, plan: Plan, host: Host) -> bool:
    """Whether the options are the same without it, as they mostly are without $PYTHONPATH."""
    others = tuple(item for item in plan.settings.assignments if item.key != assignment.key)
    settings = attrs.evolve(plan.settings, assignments=others)
    try:
        without = make_plan(plan.checkout.root, settings, host=host)
    except InputError:
        return False
    return [flag.option for flag in without.options] == [flag.option for flag in plan.options]


def _doubt_about(assignment: Assignment, folder: str) -> Finding | None:
    """Whether the value is safe to write, and will read back as it is."""
    if assignment.template:
        texts = assignment.template.text
        texts = (texts,) if isinstance(texts, str) else texts
        has_secret = any(redacted(text) != text and "=${env:" not in text for text in texts)
        return _left_out(assignment, "it seems to hold credentials") if has_secret else None
    value = assignment.value
    raw = list(value) if isinstance(value, tuple) else str(value)
    if any(redacted(text) != text for text in ([raw] if isinstance(raw, str) else raw)):
        return _left_out(assignment, "it seems to hold credentials")
    read = assign(assignment.key, raw, assignment.source, folder)
    if read.problem:
        return _left_out(assignment, f"the file would refuse it ({read.problem.message})")
    if read.value != value:
        return PATH_ANCHORED.finding(
            f"in the file, this relative path starts from {folder}",
            fix=f"Check {assignment.key} there.",
            place=assignment.source,
        )
    return None


def _text_that_works(
    workspace: Path, path: Path, kept: list[Assignment], host: Host, findings: list[Finding]
) -> str:
    """Plan with the file as `write` will, since a setting is checked more than a variable is.

    A setting that is refused is left out and added to `findings`. Raise InputError if that fails.
    """
    folder = os.path.dirname(os.path.abspath(path))
    while True:
        text = starter_text(kept, folder)
        written = layers.read_file(path, path.name, text)
        errors = attempt_plan(workspace, written, host).errors
        if not errors:
            return text
        key_at = {assignment.source: assignment.key for assignment in written.assignments}
        refused = {key_at.get(error.place or ""): error for error in errors}
        given = {assignment.key: assignment for assignment in kept}
        if not all(key and given[key].source.startswith("$") for key in refused):
            raise InputError(
                *(_at_source(error, given.get(key or "")) for key, error in refused.items())
            )
        for key, error in refused.items():
            reason = f"the file would refuse it ({error.message})"
            findings.append(_left_out(given[key or ""], reason))
        kept = [assignment for assignment in kept if assignment.key not in refused]


def _at_source(error: Finding, assignment: Assignment | None) -> Finding:
    return attrs.evolve(error, place=assignment.source) if assignment else error


def _left_out(assignment: Assignment, reason: str) -> Finding:
    return LEFT_OUT.finding(
        f"{assignment.name} is left out of the file, since {reason}",
        fix="Keep passing it to `tfcfg write`, or add it by hand.",
        place=assignment.source,
    )

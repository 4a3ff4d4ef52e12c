"""The library of `tfcfg init`: a first `tfcfg.yaml`, from the configuration that is there."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import attrs

from tfcfg.adoption.command import adopt_command
from tfcfg.adoption.rc_import import NO_FIXES, ForeignRc, adopt
from tfcfg.adoption.settings_text import settings_text, without_secret
from tfcfg.base import Code, Finding, InputError
from tfcfg.bazel.expansion import COMMAND_LINE
from tfcfg.bazel.redaction import redacted_findings
from tfcfg.checkout import read_checkout
from tfcfg.host import Host
from tfcfg.host.installation import read_installation
from tfcfg.knowledge import releases
from tfcfg.knowledge.trees import READ_BY_REPOSITORY_RULES
from tfcfg.planning.context import Context
from tfcfg.planning.plan import Plan
from tfcfg.planning.planner import attempt_plan
from tfcfg.planning.rules.python import exported_version
from tfcfg.settings import Settings, keys, layers
from tfcfg.settings.assignments import Assignment, assign
from tfcfg.settings.references import without_quotes

_USUAL_INTERPRETERS = ("./.venv/bin/python", "./venv/bin/python", "python3", "python")


def make_starter(
    workspace: Path,
    path: Path,
    settings: Settings,
    host: Host,
    *,
    with_fixes: bool,
    rc: ForeignRc | None = None,
    command: ForeignRc | None = None,
    environ: Mapping[str, str],
) -> tuple[str, tuple[Finding, ...]]:
    """The text for the file at `path`, and what the user must know about it.

    Without fixes, it gives exactly the options of `rc`, then `settings`, then a Bazel `command`.
    `environ` is searched for the variables that only the tree's repository rules read.
    """
    try:
        checkout = read_checkout(workspace, settings, host)
    except InputError as error:
        errors = (_suggesting_installed(each, workspace, host) for each in error.findings)
        raise InputError(*settings.problems, *errors) from None
    findings: list[Finding] = []
    not_here: list[Finding] = []
    if rc:
        # The file says which of the shell's general variables, such as $PREFIX, were meant.
        given = tuple(a for a in settings.assignments if not a.is_ambient)
        settings = attrs.evolve(layers.checked(settings), assignments=given)
        adopted, findings, not_here = adopt(rc, checkout, settings, host, exactly=not with_fixes)
        # Extra lines that the user gives come after those of the rc file, and do not replace them.
        own = (a._replace(adds=True) if a.key == keys.EXTRA_LINES.key else a for a in given)
        settings = attrs.evolve(settings, assignments=(*adopted, *own))
    settings = layers.add(settings, [] if with_fixes else [NO_FIXES])
    planner = _Planner(workspace, host, {error.message for error in not_here})
    variables = _variables_for_bazel(planner.plan(settings), environ)
    from_shell = [each for each in variables if _can_leave_shell(each, findings, with_fixes)]
    settings = attrs.evolve(settings, assignments=(*from_shell, *settings.assignments))
    if command:
        settings, of_command = adopt_command(command, settings, planner.plan)
        findings += of_command
    plan = planner.plan(settings)

    folder = os.path.dirname(os.path.abspath(path))
    kept = (_fit_to_write(a, folder, host.environ, findings) for a in _worth_keeping(plan, planner))
    text = _text_that_works(planner, path, list(filter(None, kept)), findings)
    # A rule that stops at a missing path leaves its other settings unread.
    of_plan = [each for each in plan.findings if not (not_here and each.code == "no-effect")]
    return text, redacted_findings([*of_plan, *findings])


class _Planner(NamedTuple):
    """Plans as `write` does, but passes over what only the machine of an adopted file has."""

    workspace: Path
    host: Host
    not_here: set[str]
    """The messages of those errors."""

    def plan(self, settings: Settings) -> Plan:
        attempt = attempt_plan(self.workspace, settings, self.host)
        if errors := [error for error in attempt.errors if error.message not in self.not_here]:
            raise InputError(*errors)
        return attempt.plan


def _suggesting_installed(error: Finding, workspace: Path, host: Host) -> Finding:
    if error.code != "unknown-release":
        return error
    key = keys.DOWNSTREAM_INSTALLED.key
    for name in _USUAL_INTERPRETERS:
        where = str(workspace / name) if "/" in name else name
        with suppress(InputError):
            release = read_installation(host, where).release
            fix = f"To build against the TensorFlow {release} that {name} has, set {key}.\n"
            value = os.path.relpath(where) if "/" in name else name
            return attrs.evolve(error, fix=fix + error.fix, settings={key: value})
    fix = f"To build against an installed TensorFlow, pass --set {key}=PYTHON.\n"
    return attrs.evolve(error, fix=fix + error.fix)


def _worth_keeping(plan: Plan, planner: _Planner) -> Iterator[Assignment]:
    """The variables that count, and every option, in the order in which settings are declared."""
    for setting in keys.SETTINGS.values():
        assignment = layers.in_force(plan.settings, setting, plan.checkout.release)
        if assignment is None or (setting is keys.FIXES and assignment.adds):
            continue  # Adding to the default list of fixes leaves them all on.
        if assignment.variable and assignment not in plan.used and not planner.not_here:
            continue
        is_from_shell = assignment.is_ambient and assignment.source.startswith("$")
        if not (is_from_shell and _changes_nothing(assignment, plan, planner)):
            is_whole = setting is keys.EXTRA_LINES or assignment.source == COMMAND_LINE
            yield assignment._replace(adds=assignment.adds and not is_whole)


def _changes_nothing(assignment: Assignment, plan: Plan, planner: _Planner) -> bool:
    """Whether the options are the same without it, as they mostly are without $PYTHONPATH."""
    others = tuple(item for item in plan.settings.assignments if item.key != assignment.key)
    try:
        without = planner.plan(attrs.evolve(plan.settings, assignments=others))
    except InputError:
        return False
    return [flag.option for flag in without.options] == [flag.option for flag in plan.options]


def _fit_to_write(
    assignment: Assignment, folder: str, environ: Mapping[str, str], findings: list[Finding]
) -> Assignment | None:
    """As much of it as is safe to write and reads back. The rest is added to `findings`."""
    template = assignment.template
    value = template.text if template else assignment.value
    texts = list(value) if isinstance(value, tuple) else [str(value)]
    safe = tuple(text for text in texts if without_secret(text, environ) is not None)
    if len(safe) < len(texts):
        findings.append(_left_out(assignment, "it seems to hold credentials", in_part=bool(safe)))
        template = template and template._replace(text=safe)
        return assignment._replace(value=safe, template=template) if safe else None
    raw = texts if isinstance(value, tuple) else texts[0]
    read = assignment if template else assign(assignment.key, raw, assignment.source, folder)
    if read.problem:
        findings.append(_left_out(assignment, f"the file would refuse it ({read.problem.message})"))
        return None
    if read.value != assignment.value:
        message = f"in the file, this relative path starts from {folder}"
        fix = f"Check {assignment.key} there."
        findings.append(Code("path-anchored").finding(message, fix=fix, place=assignment.source))
    return assignment


def _text_that_works(
    planner: _Planner, path: Path, kept: list[Assignment], findings: list[Finding]
) -> str:
    """Plan with the file as `write` will, since a setting is checked more than a variable is.

    A setting that is refused is left out and added to `findings`. Raise InputError if that fails.
    """
    while True:
        text = settings_text(kept, os.path.dirname(os.path.abspath(path)), planner.host.environ)
        written = layers.read_file(path, path.name, text)
        try:
            planner.plan(written)
            return text
        except InputError as failure:
            key_at = {assignment.source: assignment.key for assignment in written.assignments}
            refused = {key_at.get(error.place or "", ""): error for error in failure.findings}
        given = {assignment.key: assignment for assignment in kept}
        if not all(key and given[key].source.startswith("$") for key in refused):
            places = {k: given[k].source if k in given else e.place for k, e in refused.items()}
            raise InputError(*(attrs.evolve(e, place=places[key]) for key, e in refused.items()))
        for key, error in refused.items():
            findings.append(_left_out(given[key], f"the file would refuse it ({error.message})"))
        kept = [assignment for assignment in kept if assignment.key not in refused]


def _left_out(assignment: Assignment, reason: str, *, in_part: bool = False) -> Finding:
    return Code("left-out").finding(
        f"{'part of ' if in_part else ''}{assignment.name} is left out of the file, since {reason}",
        fix="Keep passing it to `tfcfg write`, or add it by hand, with ${env:NAME} for a secret.",
        place=assignment.source,
    )


def _variables_for_bazel(plan: Plan, environ: Mapping[str, str]) -> Iterator[Assignment]:
    """A setting for each variable of the shell that ./configure ignores, and Bazel would read."""
    context = Context(plan.checkout, plan.settings, plan.host)
    if (exported := exported_version(context)) and not context.get(keys.PYTHON_VERSION):
        yield assign(keys.PYTHON_VERSION.key, exported[1], f"${exported[0]}", os.curdir)
    own = {"WHEEL_NAME": keys.WHEEL_NAME.key}
    if context.peek(keys.ROCM_ENABLED) and context.has(releases.ROCM):
        own["TF_ROCM_AMDGPU_TARGETS"] = keys.ROCM_TARGETS.key
    for name in sorted(environ.keys() & READ_BY_REPOSITORY_RULES.keys()):
        value = without_quotes(environ[name])
        is_written = any(f"_env={name}=" in flag.option for flag in plan.options)
        if not value or is_written or not context.has(READ_BY_REPOSITORY_RULES[name]):
            continue
        if name in own and not (named := assign(own[name], value, f"${name}", os.curdir)).problem:
            yield named
        else:
            yield assign(keys.BAZEL_REPO_ENV.key, [f"{name}={value}"], f"${name}", os.curdir)


def _can_leave_shell(assignment: Assignment, findings: list[Finding], with_fixes: bool) -> bool:
    """If it cannot, the reason is added to `findings`."""
    if with_fixes and not assignment.problem:
        return True
    reason = "--no-fixes keeps to what ./configure writes"
    fix = f"Bazel reads it. Keep it set in Bazel's shell, or give it in {assignment.key}."
    if assignment.problem:
        reason = f"{assignment.key} would refuse its value"
        fix = "Keep it set in the shell that runs Bazel."
    message = f"{assignment.source.removeprefix('$')} is left out of the file, since {reason}"
    findings.append(Code("left-out").finding(message, fix=fix, place=assignment.source))
    return False

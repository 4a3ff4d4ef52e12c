"""The variables of the shell that ./configure ignores, and that Bazel would read by itself."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping

from tfcfg.adoption.findings import LEFT_OUT
from tfcfg.base.findings import Finding
from tfcfg.bazel.redaction import redacted
from tfcfg.knowledge import releases
from tfcfg.knowledge.repository_variables import READ_BY_REPOSITORY_RULES
from tfcfg.planning.context import Context
from tfcfg.planning.plan import Plan
from tfcfg.planning.rules.python_version import exported_version
from tfcfg.settings.assignments import Assignment, assign
from tfcfg.settings.keys import accelerators, bazel, build, python
from tfcfg.settings.references import without_quotes


def tree_variables(plan: Plan, environ: Mapping[str, str]) -> Iterator[Assignment]:
    """A setting for each. The source of each assignment is its variable."""
    context = Context(plan.checkout, plan.settings, plan.host)
    if (exported := exported_version(context)) and not context.get(python.PYTHON_VERSION):
        yield assign(python.PYTHON_VERSION.key, exported[1], f"${exported[0]}", os.curdir)
    for name in sorted(environ.keys() & READ_BY_REPOSITORY_RULES.keys()):
        value = without_quotes(environ[name])
        is_written = any(f"_env={name}=" in flag.option for flag in plan.options)
        is_read = context.has(READ_BY_REPOSITORY_RULES[name])
        if value and is_read and not is_written:
            yield from _setting_for(context, name, value)


def _setting_for(context: Context, name: str, value: str) -> Iterator[Assignment]:
    own = {"WHEEL_NAME": build.WHEEL_NAME.key}
    if context.peek(accelerators.ROCM) and context.has(releases.ROCM):
        own["TF_ROCM_AMDGPU_TARGETS"] = accelerators.ROCM_TARGETS.key
    if name in own and not (named := assign(own[name], value, f"${name}", os.curdir)).problem:
        yield named
    else:
        yield assign(bazel.REPO_ENV.key, [f"{name}={value}"], f"${name}", os.curdir)


def reason_to_leave_out(assignment: Assignment, *, with_fixes: bool) -> Finding | None:
    texts = assignment.value if isinstance(assignment.value, tuple) else [str(assignment.value)]
    name, fix = assignment.source.removeprefix("$"), "Keep it set in the shell that runs Bazel."
    if assignment.problem:
        reason = f"{assignment.key} would refuse its value"
    elif any(redacted(text) != text for text in texts):
        reason = "it seems to hold credentials"
    elif not with_fixes:
        reason = "--no-fixes keeps to what ./configure writes"
        fix = f"Bazel reads it. Keep it set in Bazel's shell, or give it in {assignment.key}."
    else:
        return None
    message = f"{name} is left out of the file, since {reason}"
    return LEFT_OUT.finding(message, fix=fix, place=assignment.source)

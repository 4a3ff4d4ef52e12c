"""`tfcfg diagnose`."""

import sys

import click

from tfcfg.base import InputError
from tfcfg.cli.options import PATH_OR_NAME, Request, plan_options
from tfcfg.cli.output import exit_for, json_option, print_findings, print_json, say, status
from tfcfg.diagnose import Diagnosis, examine_log
from tfcfg.diagnose.report import render_report
from tfcfg.planning.plan import Plan
from tfcfg.planning.planner import attempt_plan
from tfcfg.settings.layers import checked


@click.command("diagnose")
@click.argument("log", required=False, type=PATH_OR_NAME)
@click.option("--report", is_flag=True, help="Print a Markdown summary for a bug report.")
@plan_options
@json_option
def command(request: Request, log: str | None, report: bool, as_json: bool) -> None:
    """Name the cause in a failed build's log.

    LOG is the output of Bazel, CMake, MSBuild, pip or a failed import or run. It may be of any
    size, gzipped or UTF-16. Without it, or as -, the log is read from standard input:

    \b
        bazel build ... 2>&1 | tee build.log | tfcfg diagnose

    The root cause comes first, with the line that shows it and the fix. In a workspace, the advice
    is for its release and settings, so give the options that you gave `tfcfg write`.

    The exit status is 1 if a failure is recognised, whether or not its cause is known.
    """
    is_piped = log in (None, "-")
    if is_piped and (sys.stdin is None or (log is None and sys.stdin.isatty())):
        raise click.UsageError("Name a log file, or pipe a log in.")
    with status.saying("" if log == "-" else "Reading the log"):  # The user may be pasting it.
        diagnosis = examine_log(sys.stdin.buffer if is_piped else str(log), _plan(request))
    findings = diagnosis.findings
    summary = render_report(diagnosis) if report and findings else None
    if as_json:
        fields = {"succeeded": diagnosis.succeeded, "failure": _failure_fields(diagnosis)}
        print_json(findings, **fields, report=summary)
    elif summary:
        say(summary, whole=True)
    elif findings:
        print_findings(findings, err=False)
    elif diagnosis.succeeded:
        say("This log ends in success, and shows no failure.")
    else:
        say("No failure was recognised in this log, but it does not end in success either.")
        say("It may be cut short. Bazel reports on stderr, so capture it with 2>&1.")
    exit_for(findings)


def _plan(request: Request) -> Plan | None:
    """A log can be read without a plan, so failing to make one matters only if one is asked for."""
    try:
        root = request.root()
        # A missing compiler or library, which may be why the build failed, leaves most of the plan.
        return attempt_plan(root, checked(request.settings(root)), request.host()).plan
    except InputError as error:
        is_asked_for = request.workspace or request.file or request.profiles or request.values
        if is_asked_for and error.findings[0].code != "source-not-ready":
            raise
        return None


def _failure_fields(diagnosis: Diagnosis) -> dict[str, object] | None:
    if not (failure := diagnosis.failure):
        return None
    names = ("phase", "target", "repository", "file", "program", "for_tool")
    decisive = {"line": failure.decisive.number, "text": failure.decisive.text}
    return {name: getattr(failure, name) for name in names} | decisive

"""`tfcfg write`."""

from pathlib import Path

import click

from tfcfg.base import Code, Finding, InputError, writer
from tfcfg.bazel.entries import Flag
from tfcfg.bazel.redaction import redacted
from tfcfg.checkout import JSON_NAME, RC_NAME, read_tree_file, remember_written_secrets
from tfcfg.cli.generated import Mode, mode_options
from tfcfg.cli.options import PRODUCT, Request, plan_options
from tfcfg.host import Host
from tfcfg.knowledge.products import ProductName
from tfcfg.planning.foreign_files import copies_of_foreign, copy_kept, with_footnote
from tfcfg.planning.plan import Plan, outputs
from tfcfg.planning.planner import attempt_plan, make_plan
from tfcfg.planning.rules.workspace import BAZEL_OUT_OF_RANGE, NO_BAZEL
from tfcfg.rendering.rc_file import Origin, origin_of
from tfcfg.rendering.summary import summary
from tfcfg.settings import Settings
from tfcfg.source import CHECKOUT

_COMMITTED = (JSON_NAME, ".bazelignore")
_ABOUT_PROGRAMS = ("not-found", "cuda-component-not-found", "program-failed")


@click.command("write", short_help="Write .tf_configure.bazelrc, in place of ./configure.")
@plan_options
@click.option(
    "--product",
    type=PRODUCT,
    default="wheel",
    help="What the printed Bazel command builds. Default: the wheel.",
)
@mode_options
@click.option(
    "--portable",
    is_flag=True,
    help="With --check or --diff: compare only the files that hold no path of this machine.",
)
def command(request: Request, product: ProductName, portable: bool, **flags: bool) -> None:
    """Write .tf_configure.bazelrc and the files that go with it, in place of ./configure.

    Each of these overrides those before it: the defaults, tfcfg.yaml, the environment variables
    that ./configure reads, each --profile, and --set.
    """
    mode = Mode(**flags)
    if portable and not mode.compares:
        raise click.UsageError("--portable needs --check or --diff.")
    root = request.root()
    settings, host = request.settings(root), request.host()
    if mode.writes:
        request.get_source(root, settings)
    if portable:
        plan, files, findings = _portable_plan(root, settings, host)
    else:
        plan = make_plan(root, settings, host=host)
        files, findings = outputs(plan), list(plan.findings)

    if mode.diff:
        remember_written_secrets(plan.checkout.root, settings)
    earlier = origin_of(read_tree_file(plan.checkout.rc_path) or "") or Origin()
    advice = ""
    if earlier.profiles and earlier.profiles != settings.chosen_profiles:
        advice = f"{RC_NAME} was made with {earlier.arguments}."
    if mode.writes:
        copies = copies_of_foreign(files)
        files = [*copies, *with_footnote(files, settings)]
        findings += map(copy_kept, copies)
        if advice and not settings.chosen_profiles:
            message = "no profile is applied this time"
            findings.append(Code("other-profiles").finding(message, fix=advice))
    elif mode.compares and earlier.is_script:
        files = []
        message = "a script wrote this file through the Python API, so it was not compared"
        findings.append(Code("written-by-script").finding(message, place=RC_NAME))

    mode.deliver(
        files,
        root=root,
        text=plan.bazelrc(),
        findings=findings,
        summary=summary(plan.resolved),
        heading=f"In {CHECKOUT}, build with:" if plan.checkout.source else "Build with:",
        advice=advice,
        options=[_as_json(flag) for flag in plan.options if mode.as_json],
        facts=plan.facts,
        build_commands=plan.build_commands(product),
    )


def _as_json(flag: Flag) -> dict[str, str | None]:
    names = ("source", "command", "config", "setting", "reason")
    return {"option": redacted(flag.option)} | {name: getattr(flag, name) for name in names}


def _portable_plan(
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
        message = "only the settings were checked, because every generated file holds local paths"
        fix = f"With `starlark: true` there is also {JSON_NAME}, which is portable."
        findings.append(Code("nothing-portable").finding(message, fix=fix))
    return plan, files, findings


def _is_about_machine(error: Finding, settings: Settings) -> bool:
    """An error with no place is about what tfcfg found by itself, such as the Python on PATH."""
    if error in settings.problems:
        return False
    is_about_program = error.code in (*_ABOUT_PROGRAMS, BAZEL_OUT_OF_RANGE.name)
    unset_paths = (a.problem for a in settings.assignments if a.template and a.template.is_path)
    return is_about_program or error.place is None or error in unset_paths

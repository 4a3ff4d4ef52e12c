"""`tfcfg doctor`."""

from collections.abc import Sequence

import click

from tfcfg.base import Code, Finding, Severity, counted, errors_first, errors_in, listed
from tfcfg.cli import output
from tfcfg.cli.options import Request, bazel_arguments, plan_options, product_option
from tfcfg.doctor import examine
from tfcfg.doctor.cmake import check_cmake_route, takes_cmake_route
from tfcfg.doctor.deep import check_with_bazel
from tfcfg.doctor.deep.session import with_goals
from tfcfg.planning.plan import Plan
from tfcfg.planning.planner import attempt_plan
from tfcfg.planning.rules.workspace import BAZEL_OUT_OF_RANGE, NO_BAZEL
from tfcfg.rendering.goals import goals_of
from tfcfg.source import CHECKOUT

_WITHOUT_BAZEL = (NO_BAZEL.name, BAZEL_OUT_OF_RANGE.name)


@click.command("doctor", short_help="Find what would break the build, before it starts.")
@plan_options
@product_option()
@click.option(
    "--cmake",
    is_flag=True,
    help="Check the Windows CMake build. Default: before 1.10, or with cmake.* settings.",
)
@click.option(
    "--deep",
    is_flag=True,
    help="Also analyse the targets with Bazel, which may download, and try their compiles.",
)
@output.json_option
@bazel_arguments
def command(
    request: Request,
    products: tuple[str, ...],
    cmake: bool,
    deep: bool,
    as_json: bool,
    arguments: tuple[str, ...],
) -> None:
    """Find what would break the build, before it starts.

    Give it the options that you give `tfcfg write`. It checks Bazel, Python, the compiler and CUDA
    against the tree and the tested configurations, tries the compiler with the planned flags, and
    looks for late tools, memory and disk. It changes nothing and uses no network.

    As for `tfcfg build`, Bazel's options and targets go after `--`. With --deep it then asks Bazel
    about them.

    Untested is a note. Known to fail is an error, and makes the exit status 1.
    """
    root = request.root()
    settings, host = with_goals(request.settings(root), products, arguments), request.host()
    commands: list[list[str]] = []
    built = ""
    if deep:
        request.get_source(root, settings)
    if cmake or takes_cmake_route(root, settings):
        findings = check_cmake_route(root, settings, host)
        if deep:
            findings.append(Code("check-skipped").finding("the CMake build has no deep checks"))
    else:
        with output.status.saying("Checking the plan"):
            plan, findings = examine(
                root, settings, host, products=products, arguments=arguments, deep=deep
            )
        goals = goals_of(plan.checkout, plan.resolved, settings, products, arguments)
        if deep:
            findings = _with_deep_findings(plan, findings, products, arguments)
        if plan.checkout.is_tensorflow and not errors_in(findings):
            commands = output.typed_commands(goals)
            names = [product.label for product in goals.recipes]
            built = listed([*names, *(["these targets"] if goals.user_targets else [])])
            built += f", in {CHECKOUT}" if plan.checkout.source else ""
    if as_json:
        output.print_json(findings, build_commands=commands)
    else:
        output.print_findings(findings, err=False)
        colour = "red" if errors_in(findings) else "green"
        output.say(_verdict([*output.remarks(), *findings]), fg=colour, bold=True)
        output.say_commands(f"To build {built}:", commands)
    output.exit_for(findings)


def _with_deep_findings(
    plan: Plan, own: list[Finding], products: Sequence[str], arguments: Sequence[str]
) -> list[Finding]:
    lacks_bazel = any(finding.code in _WITHOUT_BAZEL for finding in errors_in(own))
    if lacks_bazel or attempt_plan(plan.checkout.root, plan.settings, plan.host).errors:
        message = "the deep checks wait until the errors are mended"
        return [*own, Code("check-skipped").finding(message)]
    show, width = output.show, output.live_width()
    with output.status.saying("Checking with Bazel"):
        deep = check_with_bazel(
            plan, arguments, products=products, output=show, terminal_width=width
        )
    return errors_first([*own, *deep])


def _verdict(findings: list[Finding]) -> str:
    findings = output.unaccepted(findings)
    errors = len(errors_in(findings))
    warnings = sum(finding.severity is Severity.WARNING for finding in findings)
    skipped = sum(finding.code == "check-skipped" for finding in findings)
    verdict = f"The checks found {counted(errors, 'error')} and {counted(warnings, 'warning')}."
    if errors:
        verdict += " The build would fail, or its result would not work."
    if skipped:
        verdict += f" {counted(skipped, 'thing')} could not be checked, as the notes say."
    return verdict

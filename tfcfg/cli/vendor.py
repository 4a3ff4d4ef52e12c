"""`tfcfg vendor`."""

import shlex
from pathlib import Path

import click

from tfcfg.base import Code
from tfcfg.cli.options import PATH
from tfcfg.cli.output import exit_for, json_option, print_findings, print_json, say
from tfcfg.starlark import vendor_macros


@click.command("vendor", short_help="Copy the Starlark macros into a workspace.")
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--force", is_flag=True, help="Overwrite files that you have changed.")
@click.option("--check", is_flag=True, help="Exit 1 if the copy is out of date; write nothing.")
@json_option
def command(folder: Path, force: bool, check: bool, as_json: bool) -> None:
    """Copy the Starlark macros into DIR, any folder of a Bazel workspace, such as
    third_party/tfcfg, and print the lines to add to WORKSPACE or MODULE.bazel.

    Run it again to upgrade the copy. A BUILD file that is already in DIR is left alone.
    """
    copy = vendor_macros(folder, force=force, check=check)
    findings = list(copy.findings)
    if check:
        problem = "this file is not as this version of tfcfg would leave it"
        fix = f"Add --force if you changed it.\nRun: tfcfg vendor {shlex.quote(str(folder))}"
        findings += [
            Code("stale-macros").finding(problem, fix=fix, place=str(p)) for p in copy.changed
        ]
    if as_json:
        lines = {"workspace_lines": copy.workspace_lines, "module_lines": copy.module_lines}
        print_json(findings, changed=list(map(str, copy.changed)), **lines)
    else:
        print_findings(findings)
    if not (as_json or check):
        say("Copied the macros." if copy.changed else "Already up to date.", err=True)
        say(f"# Add to WORKSPACE:\n{copy.workspace_lines}", whole=True)
        say(f"# Or to MODULE.bazel:\n{copy.module_lines}", whole=True)
        say("Then set `starlark: true` in tfcfg.yaml and run `tfcfg write`.", err=True)
        say("The top folder needs a BUILD file, which may be empty.", err=True)
    exit_for(findings)

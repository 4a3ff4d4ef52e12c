"""`tfcfg explain`."""

from collections.abc import Sequence
from pathlib import Path

import attrs
import click

from tfcfg.cli.options import Request, bazel_arguments, place_options
from tfcfg.cli.output import columns, exit_for, json_option, print_findings, print_json, say
from tfcfg.explain import explain_command
from tfcfg.explain.views import full_view, narrowed, summary_view


@click.command("explain", short_help="Show the options that Bazel will really use, and why.")
@bazel_arguments
@click.option("--all", "in_full", is_flag=True, help="Show every option, in Bazel's order.")
@click.option(
    "--option",
    "queries",
    metavar="NAME",
    multiple=True,
    help="Show only this flag, variable or setting, or else the options that contain this text.",
)
@place_options
@json_option
def command(
    request: Request,
    arguments: Sequence[str],
    in_full: bool,
    queries: Sequence[str],
    as_json: bool,
) -> None:
    """Show the options Bazel will really use, and where each comes from.

    Reads the rc files as `bazel BAZEL_ARGS` would, without starting Bazel; the default is `build`.
    An `x` marks an option that another overrides. Credentials are shown as ***.

    \b
    Examples:
      tfcfg explain -- build --config=mkl --config=opt
      tfcfg explain --option HERMETIC_PYTHON_VERSION
      tfcfg explain --all -- --bazelrc=ci.bazelrc test
    """
    words = arguments or ["build"]
    explanation = explain_command(request.root(), words, host=request.host(), cwd=Path.cwd())
    if queries:
        explanation = narrowed(explanation, queries)
    if as_json:
        fields = attrs.asdict(explanation, filter=lambda field, _value: field.name != "findings")
        print_json(explanation.findings, **fields)
    else:
        view = full_view if in_full or queries else summary_view
        unmatched = f"No option in effect matches `{'` or `'.join(queries)}`."
        say("\n".join(view(explanation, columns())) or (unmatched if queries else "No options."))
        print_findings(explanation.findings)
    exit_for(explanation.findings)

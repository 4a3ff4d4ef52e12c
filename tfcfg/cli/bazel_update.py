"""The program that the targets of `tfcfg_update` run, as `python -m tfcfg.cli.bazel_update`.

Copies of the macros outlive the tfcfg that made them, so these options must keep their meaning.
"""

import os
import shlex
from pathlib import Path

import click
from runfiles import Runfiles

from tfcfg.cli import tfcfg
from tfcfg.cli.output import EXIT_FINDING, say


@click.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.option("--build-file", required=True, help="The runfile of the target's BUILD file.")
@click.option("--settings", help="The runfile of the settings.")
@click.option("--repair", help="Only compare, and name this target as the cure for drift.")
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def update(
    build_file: str, settings: str | None, repair: str | None, options: tuple[str, ...]
) -> None:
    arguments = ["write", "--isolated", *options]
    arguments += [f"--file={_source_of(settings)}"] if settings else []
    arguments += ["--diff"] if repair else []
    os.chdir(_source_of(build_file).parent)
    try:
        tfcfg(arguments, prog_name="tfcfg")
    except SystemExit as ending:
        if repair and ending.code == EXIT_FINDING:
            say(f"\nTo update these files, run: bazel run {shlex.quote(repair)}")
        raise


def _source_of(runfile: str) -> Path:
    """A runfile is a link into the source tree, and a test has no other way to find that."""
    runfiles = Runfiles.Create()
    # With no repository named, the library looks for its caller among the runfiles, and fails.
    link = runfiles.Rlocation(runfile, source_repo="") if runfiles else None
    if link is None:
        raise click.UsageError(f"{runfile} is not among Bazel's runfiles")
    return Path(link).resolve()


if __name__ == "__main__":
    update()

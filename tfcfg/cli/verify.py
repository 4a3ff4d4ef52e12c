"""`tfcfg verify`."""

from pathlib import Path

import click

from tfcfg.base import InputError
from tfcfg.cli.options import PATH, PATH_OR_NAME, Request, bazel_arguments, plan_options
from tfcfg.cli.output import exit_for, json_option, print_findings, print_json, say, status
from tfcfg.cpu import read_target
from tfcfg.host import Host
from tfcfg.verify import verify_build


@click.command("verify", short_help="Say what a build is, compare it with the settings, run it.")
@click.argument("path", type=PATH, metavar="FILE")
@bazel_arguments
@click.option("--run", is_flag=True, help="Also install or link it, and run a small computation.")
@click.option(
    "--python",
    type=PATH_OR_NAME,
    metavar="PYTHON",
    help="Run the wheel with this interpreter. Default: any of the wheel's version.",
)
@click.option(
    "--installed",
    type=PATH_OR_NAME,
    metavar="PYTHON",
    help="Say whether this interpreter would import this build.",
)
@plan_options
@json_option
def command(
    request: Request,
    path: Path,
    arguments: tuple[str, ...],
    run: bool,
    python: str | None,
    installed: str | None,
    as_json: bool,
) -> None:
    """Say what a built wheel or library is, and whether it is what was asked for.

    FILE is a wheel, an installed package's folder, a folder or archive with lib/ and include/, or
    one shared library. Without --run, none of its code is run. Each fact comes with its evidence:
    the release, instruction set, MKL, C++ ABI, CUDA, glibc and compiler. For a wheel of custom ops,
    the release is the one that they were built against, and the wheel must require it.

    \b
        tfcfg verify tf.whl --workspace .         is it as the settings ask?
        tfcfg verify tf.whl --target old.cpuinfo  does that machine lack anything?
        tfcfg verify tf.whl --installed python3   is it what gets imported?
        tfcfg verify dist/lib --run               does a program build and run with it?

    Settings are compared only with --workspace, --file, --profile, --set, --fix or options after
    `--`. Give those that you gave `write` or `build`; FILE, not --host-os and
    --host-arch, says which system built it. The exit status is 1 on a difference, a conflict or a
    run that fails.
    """
    host, root, settings = Host(), None, None
    if arguments and not arguments[0].startswith("-"):
        raise click.UsageError(f"Give one FILE at a time; {arguments[0]} is a second.")
    chosen = (request.workspace, request.file, request.profiles, request.values, request.fixes)
    if any(chosen) or arguments:
        try:
            root = request.root()
        except InputError:  # The machine that checks a wheel need not have a workspace.
            if request.workspace:
                raise
        settings = request.settings(root).with_bazel_options(arguments)
    targets = [read_target(name, host=host) for name in request.targets]
    run = run or python is not None

    def progress(done: int, total: int) -> None:
        then = "Running it in a small program" if run else "Comparing"
        status.text = f"Reading the build: {done / total:.0%}" if done < total else then

    with status.saying("Reading the build"):
        report = verify_build(
            path,
            settings,
            workspace=root,
            targets=targets,
            installed=installed,
            run=run,
            python=python,
            host=host,
            progress=progress,
        )
    if as_json:
        facts, evidence = dict(report.facts), dict(report.evidence)
        print_json(report.findings, facts=facts, evidence=evidence, unknown=report.unknown)
    else:
        say(f"{report}\n" if report.findings else str(report))
        print_findings(report.findings, err=False)
    exit_for(report.findings)

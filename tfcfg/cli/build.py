"""`tfcfg build`."""

import itertools
import math
import re
import shlex
import time
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import attrs
import click

from tfcfg.base import InputError, LostChoice, Severity, counted
from tfcfg.build import run_build
from tfcfg.build.delivery import RECORD_NAME
from tfcfg.build.model import Artifact, BuildResult, Check, Status, Variant, shown_path
from tfcfg.cli import output
from tfcfg.cli.options import PATH, Request, bazel_arguments, plan_options, product_option
from tfcfg.cli.steps import Steps
from tfcfg.knowledge.release_table import runtime_pins
from tfcfg.settings.assignments import setting_named
from tfcfg.settings.layers import checked
from tfcfg.source import held_source, wanted_source

_MOST_VARIANTS = 256
_PROFILE = "profile"
_MOST_FILES_LISTED = 20
# In /usr/local, the libraries' copies of Abseil and Eigen would hide the system's.
_PREFIX = "/opt/tensorflow"


@click.command("build", short_help="Check, build, package and verify, into dist/.")
@plan_options
@product_option()
@click.option(
    "--matrix",
    multiple=True,
    metavar="KEY=A,B",
    help="Build with each of these values of a setting, or of `profile`.",
)
@click.option("--out", type=PATH, metavar="DIR", help="Default: dist in the workspace or recipe.")
@click.option(
    "--skip", multiple=True, type=click.Choice(list(map(str, Check))), help="Leave out this check."
)
@click.option("--skip-checks", is_flag=True, help="Leave out all four checks.")
@click.option("--fetch", is_flag=True, help="Only fill cache.repository, for an offline build.")
@click.option("--dry-run", is_flag=True, help="Print the steps; run and write nothing.")
@output.json_option
@bazel_arguments
def command(
    request: Request,
    matrix: tuple[str, ...],
    skip: Collection[Check],
    skip_checks: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Go from the settings to checked results in dist/, and fail early if it must fail.

    In a recipe it first gets the `source`. It runs `doctor`, `write`, the deep checks, Bazel, the
    packaging step and `verify --run`. Bazel's options and targets go after
    `--`. Outside a TensorFlow checkout the default target is //...

    \b
        tfcfg build --product wheel --product c
        tfcfg build --matrix python.version=3.11,3.12
        tfcfg build -- --verbose_failures //my:target

    The exit status is 1 if a check, the build or `verify` fails. After Ctrl-C, the same command
    resumes.
    """
    root = request.root()
    skip = list(Check if skip_checks else map(Check, skip))
    settings = {name: own.settings(root) for name, own in _variant_requests(request, matrix)}
    if lost := [item for item in output.remarks() if isinstance(item, LostChoice)]:
        raise InputError(*(attrs.evolve(item, severity=Severity.ERROR) for item in lost))
    waiting = {}  # A dry run fetches nothing, so it cannot plan a variant that lacks its source.
    for name, own in settings.items() if options["dry_run"] else ():
        if (source := wanted_source(root, own, request.host())) and source != held_source(root):
            checked(own)
            waiting[name] = [f"Get {source}.", "Build it. For the steps, first run `tfcfg write`."]
    ready = {name: own for name, own in settings.items() if name not in waiting}
    result, start = BuildResult((), None), time.monotonic()
    progress = Steps(skip, fetch=options["fetch"])
    if ready and (options["dry_run"] or not output.refused_by_strict(output.remarks())):
        with progress.running():
            result = run_build(
                root,
                ready,
                skip=skip,
                strict=output.was_given("strict"),
                host=request.host(),
                output=progress.show,
                on_finding=progress.report,
                on_step=(lambda *_: None) if options["dry_run"] else progress.begin,
                terminal_width=output.live_width(),
                **options,
            )
    out = options["out"] or root / "dist"
    steps = {v.name: list(_steps(v, skip, out, fetch=options["fetch"])) for v in result.variants}
    steps |= waiting
    statuses = {variant.name: variant.status for variant in result.variants}
    if as_json:
        output.print_json(
            result.findings,
            artifacts=[_as_json(item, v) for v in result.variants for item in v.artifacts],
            rejected=[_as_json(item, v) for v in result.variants for item in v.rejected],
            log=result.log and str(result.log),
            variants=[
                {"name": name or None, "status": statuses.get(name, Status.PLANNED), "steps": lines}
                for name, lines in steps.items()
            ],
        )
    elif result.log:
        _print_outcome(result, result.log, skip, time.monotonic() - start)
    else:
        output.print_findings(result.findings)
        for name, lines in steps.items():
            output.say(f"The steps for {name}:" if name else "The steps:")
            for line in lines:
                output.say(f"  - {line}", whole=line.startswith("bazel"))
    output.exit_for(result.findings)
    if not result.succeeded:
        raise click.exceptions.Exit(output.EXIT_FINDING)


def _variant_requests(request: Request, axes: Sequence[str]) -> Iterator[tuple[str, Request]]:
    """The name and request of each combination. With no axis there is one, without a name."""
    values_by_key: dict[str, list[str]] = {}
    for axis in axes:
        key, values = read_axis(axis)
        values_by_key[key] = list(dict.fromkeys([*values_by_key.get(key, ()), *values]))
    if (count := math.prod(map(len, values_by_key.values()))) > _MOST_VARIANTS:
        problem = f"it has {count} combinations, and the limit is {_MOST_VARIANTS}."
        raise click.BadParameter(problem, param_hint="--matrix")
    for combination in itertools.product(*values_by_key.values()):
        chosen = dict(zip(values_by_key, combination, strict=True))
        profiles = [chosen.pop(_PROFILE)] if _PROFILE in chosen else []
        assignments = [f"{key}={value}" for key, value in chosen.items()]
        own = request._replace(
            profiles=(*request.profiles, *profiles),
            values=(*request.values, *assignments),
            targets=() if "cpu.target" in chosen else request.targets,
        )
        yield " ".join([*profiles, *assignments]), own


def read_axis(text: str) -> tuple[str, list[str]]:
    """`KEY=A,B` or `KEY=[A,B]`. For a setting that is a list, brackets enclose one value."""
    key, _, rest = text.partition("=")
    setting = setting_named(key.strip())
    if not (setting and setting.kind.is_list) and re.fullmatch(r"\[[^][]*\]", rest.strip()):
        rest = re.sub(r"""\s*(["'])(.*?)\1\s*(?=,|$)""", r"\2", rest.strip()[1:-1])
    values = [value.strip() for value in re.findall(r"(?:\[[^][]*\]|\{[^{}]*\}|[^,])+", rest)]
    if not (key.strip() and values and all(values)):
        problem = f"{text!r} is not KEY=A,B, as in python.version=3.11,3.12 or profile=cpu,gpu."
        raise click.BadParameter(problem, param_hint="--matrix")
    return key.strip(), values


def _steps(variant: Variant, skip: Collection[str], out: Path, *, fetch: bool) -> Iterator[str]:
    goals = variant.goals
    if fetch:
        yield f"{shlex.join(output.typed_commands(goals, '--nobuild')[0])}, in a new output base"
        return
    if Check.DOCTOR not in skip:
        yield "Check the plan against this machine, as `tfcfg doctor` does."
    if not variant.name:
        yield f"Write {variant.plan.checkout.rc_path.name}."
    if Check.DEEP not in skip:
        yield "Analyse the targets and rehearse the compile actions, as `tfcfg doctor --deep` does."
    yield from map(shlex.join, output.typed_commands(goals))
    if goals.recipes and Check.VERIFY not in skip:
        yield "Compare the results with the settings, as `tfcfg verify` does."
        if Check.RUN not in skip:
            yield "Use each result in a small program, as `tfcfg verify --run` does."
    yield f"Put the results in {shown_path(out / variant.folder)}, and enter them in {RECORD_NAME}."


def _as_json(artifact: Artifact, variant: Variant) -> dict[str, object]:
    return {**attrs.asdict(artifact), "path": str(artifact.path), "variant": variant.name or None}


def _print_outcome(result: BuildResult, log: Path, skip: Collection[Check], seconds: float) -> None:
    headline, *details = _results(result)
    output.say(headline, fg="green" if result.succeeded else "red", bold=True)
    if built := [variant for variant in result.variants if variant.artifacts]:
        details += ["Checked:", *(f"  {name:8}{how}" for name, how in _checks(built, skip).items())]
    details.append(f"It took {output.duration(seconds)}. The log is {shown_path(log)}.")
    output.say("\n".join(details))
    for variant in built:
        _print_installation(variant)


def _results(result: BuildResult) -> Iterator[str]:
    if result.variants[0].name:
        yield from _table(result)
    elif files := result.artifacts or result.variants[0].rejected:
        yield "Built:" if result.artifacts else "Built, but not delivered, since `verify` objects:"
        yield from (f"  {name}" for name in _names(files))
    else:
        yield {
            Status.STOPPED: "A check stopped the build before it started.",
            Status.FETCHED: "The cache now has every archive that Bazel downloads for this build.",
            Status.BUILT: "The build succeeded, and its targets have no files.",
        }.get(result.variants[0].status, "The build failed.")


def _checks(built: Sequence[Variant], skip: Collection[Check]) -> dict[Check, str]:
    verified = [facts for variant in built for facts in variant.verified.values()]
    runs = dict.fromkeys(run for facts in verified for run in facts["runs"] or ())
    has_gaps = any(item.code == "check-skipped" for variant in built for item in variant.findings)
    gaps = ", but for what the notes name" if has_gaps else ""
    checks = {
        Check.DOCTOR: f"the plan, against this machine{gaps}",
        Check.DEEP: f"Bazel's analysis and its compile commands{gaps}",
        Check.VERIFY: "the results, against the settings" if verified else "no product to check",
        Check.RUN: "; ".join(runs) or "nothing was run",
    }
    return checks | dict.fromkeys(skip, "left out")


def _print_installation(variant: Variant) -> None:
    paths = [item.path for item in variant.artifacts]
    pins = runtime_pins(variant.plan.checkout.release)
    commands = [["pip", "install", shown_path(p), *pins] for p in paths if p.suffix == ".whl"]
    has_wheel = bool(commands)
    lib = next((path.parent for path in paths if path.parent.name == "lib"), None)
    if lib and variant.goals.recipes and variant.plan.host.os != "windows":
        folders = [shown_path(each) for each in (lib, lib.with_name("include")) if each.is_dir()]
        commands += [["sudo", "mkdir", "-p", _PREFIX], ["sudo", "cp", "-RP", *folders, _PREFIX]]
    output.say_commands(f"To install {variant.name or 'it'}:", commands)
    if has_wheel:
        output.say("To replace a build of the same version, add `--force-reinstall --no-deps`.")


def _names(artifacts: list[Artifact]) -> list[str]:
    """The headers get one line, since there are thousands."""
    paths = [item.path for item in artifacts]
    includes = {path.parent.with_name("include") for path in paths if path.parent.name == "lib"}
    names = [shown_path(path) for path in paths if includes.isdisjoint(path.parents)]
    for folder in sorted(includes):
        if headers := sum(folder in path.parents for path in paths):
            names.append(f"{shown_path(folder)}, with {counted(headers, 'header')}")
    names, more = names[:_MOST_FILES_LISTED], len(names[_MOST_FILES_LISTED:])
    return [*names, f"and {more:,} more, which {RECORD_NAME} lists"] if more else names


def _table(result: BuildResult) -> Iterator[str]:
    rows = [("Variant", "Outcome", "Time", "Results")]
    for variant in result.variants:
        count = len(results := variant.artifacts or variant.rejected)
        files = _names(results)[0] if count else ""
        files += f" and {count - 1:,} more" if count > 1 else ""
        rows.append((variant.name, variant.status, output.duration(variant.seconds), files))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()

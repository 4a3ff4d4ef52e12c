"""From settings to checked results: `doctor`, `write`, the deep checks, Bazel and `verify`."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

import attrs

from tfcfg.base import Code, Finding, Severity, listed, writer
from tfcfg.bazel.running import Log, exclusive_use
from tfcfg.build.delivery import folder_names, new_log
from tfcfg.build.model import Artifact, BuildResult, Check, Status, Step, Variant, shown_path
from tfcfg.build.packaging import foresee_version
from tfcfg.build.rebuilds import foresee_rebuild
from tfcfg.build.run import Run, tune
from tfcfg.checkout import read_tree_file
from tfcfg.doctor import check_plan, examine
from tfcfg.doctor.deep.session import needed_in_workspace, with_goals
from tfcfg.host import Host
from tfcfg.knowledge.products import ProductName
from tfcfg.planning.foreign_files import dropped_configuration
from tfcfg.planning.plan import Plan
from tfcfg.planning.planner import make_plan
from tfcfg.rendering.goals import goals_of
from tfcfg.rendering.rc_file import origin_of
from tfcfg.settings import Settings, keys, layers
from tfcfg.settings.assignments import assign
from tfcfg.source import outside_checkout
from tfcfg.source.update import update_source

__all__ = ["Artifact", "BuildResult", "run_build"]

# These tell the user to do what this very run does.
_ANSWERED_BY_BUILD = ("stale-configuration", "wheel-version-needs-build")


def run_build(
    workspace: str | os.PathLike[str],
    settings: Settings | Plan | Mapping[str, Settings | Plan] | None = None,
    *,
    products: Sequence[ProductName] = (),
    arguments: Sequence[str] = (),
    out: str | os.PathLike[str] | None = None,
    skip: Iterable[Literal["doctor", "deep", "verify", "run"] | Check] = (),
    strict: bool = False,
    fetch: bool = False,
    dry_run: bool = False,
    host: Host | None = None,
    output: Callable[[str], None] | None = None,
    on_finding: Callable[[Finding], None] | None = None,
    on_step: Callable[[Step, str], None] = lambda _step, _variant: None,
    terminal_width: int | None = None,
) -> BuildResult:
    """Build a workspace or a recipe, and put the results in `out`, which defaults to its `dist`.

    `settings` may be a plan of that workspace, or a matrix: the settings or the plan of each
    variant, by its name. `arguments` are Bazel's options and targets. `skip` names checks to leave
    out: `doctor`, `deep`, `verify` or `run`. With `strict`, a warning that is not accepted stops
    the build. `fetch` only fills the repository cache, and `dry_run` only plans.

    `output` gets Bazel's text as it comes, with a live progress bar if there is a
    `terminal_width`. `on_finding` gets each finding at once, and `on_step` the title of each step
    that begins, with its variant. A failed build is a result with an error among its findings. Bad
    input raises InputError before anything is built.
    """
    matrix = settings if isinstance(settings, Mapping) else {"": settings or Settings()}
    if not matrix:
        raise ValueError("the matrix has no variant")
    skipped = set(Check) if fetch else set(map(Check, skip))
    host = host or next((each.host for each in matrix.values() if isinstance(each, Plan)), Host())
    show = output or (lambda _text: None)
    get_source = partial(update_source, host=host, output=show, terminal_width=terminal_width)
    writes = not fetch and list(matrix) == [""]  # A matrix has no one configuration to leave.
    on_step(Step.PLAN, "")
    online = [assign(keys.CACHE_OFFLINE.key, "false", "--fetch", os.curdir)]
    variants, early_findings = [], {}
    for (name, given), folder in zip(matrix.items(), folder_names(matrix), strict=True):
        own = given.settings if isinstance(given, Plan) else given
        words = (*own.bazel_options, *arguments)
        own = with_goals(layers.add(own, online) if fetch else own, products, arguments)
        findings = [] if dry_run else get_source(workspace, own)
        planned = _for_this_run(given, workspace, own) if isinstance(given, Plan) else own
        unchecked = {Check.DOCTOR} if dry_run else skipped
        plan, found = _planned(workspace, planned, host, unchecked, products, words)
        findings += (item for item in found if item.code not in _ANSWERED_BY_BUILD)
        goals = goals_of(plan.checkout, plan.resolved, own, products, words)
        variants.append(Variant(name, folder, plan, goals))
        findings = tune(variants[-1], findings)
        findings += foresee_version(variants[-1])
        early_findings[name] = findings if fetch else _with_losses_as_errors(plan, findings)
    variants = _in_reuse_order(variants)
    caches = {variant.name: _repository_cache(variant) for variant in variants if fetch}
    if dry_run:
        for variant in variants:
            variant.findings += [*early_findings[variant.name], *_in_workspace(variant, writes)]
        return BuildResult(tuple(variants), None)

    checkout = variants[0].plan.checkout
    results = Path(os.path.abspath(out)) if out else checkout.folder / "dist"
    with exclusive_use(checkout.root, show) as scratch, new_log(results) as file:
        log = Log(file, shown_path(Path(file.name)), show, terminal_width)
        run = Run(results, log, scratch, skipped, strict, on_finding or (lambda _: None), on_step)
        # Every variant is checked before the first is built, so that no mistake waits for hours.
        for variant in run.in_turn(variants, Step.PLAN):
            run.admit(variant, [*early_findings[variant.name], *_in_workspace(variant, writes)])
            if variant.status == Status.PLANNED and writes:
                run.write(variant)
        for variant in run.in_turn(variants, Step.DEEP) if Check.DEEP not in skipped else ():
            run.check_deeply(variant)
        for variant in run.in_turn(variants, Step.FETCH if fetch else Step.BUILD):
            if fetch:
                run.fetch(variant, caches[variant.name])
            else:
                run.build(variant)
    return BuildResult(tuple(variants), Path(file.name))


def _for_this_run(plan: Plan, workspace: str | os.PathLike[str], settings: Settings) -> Plan:
    """If the run adds to a plan's settings, it is made again, and gets the caller's changes."""
    if outside_checkout(workspace).resolve() != outside_checkout(plan.checkout.root).resolve():
        raise ValueError(f"the plan is for {plan.checkout.folder}, and not for {workspace}")
    if settings == plan.settings:
        return plan
    again = partial(make_plan, workspace, host=plan.host, rules=plan.rules)
    before, after = again(plan.settings), again(settings)
    removed = [flag for flag in after.flags if flag in before.flags and flag not in plan.flags]
    added = [flag for flag in plan.flags if flag not in before.flags]
    return after.without_flags(*removed).with_flags(*added) if removed or added else after


def _planned(
    workspace: str | os.PathLike[str],
    given: Settings | Plan,
    host: Host,
    skipped: set[Check],
    products: Sequence[str],
    arguments: Sequence[str],
) -> tuple[Plan, Sequence[Finding]]:
    if Check.DOCTOR in skipped:
        plan = given if isinstance(given, Plan) else make_plan(workspace, given, host=host)
        return plan, plan.findings
    if isinstance(given, Plan):
        return given, check_plan(given, host=host)
    deep = Check.DEEP not in skipped
    return examine(workspace, given, host, products=products, arguments=arguments, deep=deep)


def _with_losses_as_errors(plan: Plan, findings: Sequence[Finding]) -> list[Finding]:
    """A choice that would not take effect stops the build."""
    lost = {(item.code, item.message) for item in plan.lost_choices}
    errors = [attrs.evolve(item, severity=Severity.ERROR) for item in plan.lost_choices]
    return [*errors, *(item for item in findings if (item.code, item.message) not in lost)]


def _in_workspace(variant: Variant, writes: bool) -> Iterator[Finding]:
    """What the files that are there now mean for this variant."""
    plan = variant.plan
    if writes:
        yield from foresee_rebuild(plan)
        rc_file = writer.File(plan.checkout.rc_path, plan.bazelrc())
        earlier = origin_of(read_tree_file(rc_file.path) or "")
        if not (plan.is_from_script and earlier and earlier.is_script):  # It may replace its own.
            yield from dropped_configuration(rc_file, plan.settings)
    elif needed := needed_in_workspace(plan):
        yield Code("needs-write").finding(
            f"Bazel needs {listed(needed)} up to date, and this run leaves the workspace as it is"
        )


def _in_reuse_order(variants: Sequence[Variant]) -> list[Variant]:
    """Bazel keeps only the last result of each action, so like variants must follow each other."""
    seen: dict[tuple[str, ...], int] = {}

    def rank(variant: Variant) -> list[int]:
        traits = _traits(variant.plan)
        return [seen.setdefault(traits[: end + 1], len(seen)) for end in range(len(traits))]

    return sorted(variants, key=rank)


def _traits(plan: Plan) -> tuple[str, ...]:
    """What makes variants differ, starting with what makes Bazel do most again."""
    resolved, options = plan.resolved, [flag.option for flag in plan.options]
    every_compile = [resolved.compilers.tools.path, resolved.compilers.target.path]
    every_compile += (option for option in options if option.startswith("--host_"))
    features = [option for option in options if option.startswith(("--config=", "--define="))]
    target_code = [option for option in options if re.match(r"--(c|cxx|conly)opt=", option)]
    gpu_code, python = plan.facts["cuda.capabilities"], plan.facts["python.version"]
    traits = (plan.checkout.source, every_compile, features, target_code, gpu_code, python)
    return tuple(map(str, traits))


def _repository_cache(variant: Variant) -> Path:
    plan = variant.plan
    if folder := layers.value_of(plan.settings, keys.CACHE_REPOSITORY, plan.checkout.release):
        return Path(plan.host.expand_home(folder))
    raise Code("bad-build-request").error(
        "there is no cache to fill, since cache.repository is not set",
        fix="Set it to a folder that you can copy to the offline machine.",
        settings={keys.CACHE_REPOSITORY.key: "~/.cache/bazel-repositories"},
    )

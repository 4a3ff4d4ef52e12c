"""The checks that ask Bazel itself. They may download what the build would."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryFile

from tfcfg.base import Code, Finding, errors_in, listed
from tfcfg.bazel.redaction import redacted_findings
from tfcfg.bazel.running import Log, NoAnswerError, exclusive_use
from tfcfg.doctor.build import Build
from tfcfg.doctor.deep import comparison
from tfcfg.doctor.deep.actions import MNEMONICS, Actions, Kind, read_actions
from tfcfg.doctor.deep.rehearsal import compile_samples, rehearse, staged
from tfcfg.doctor.deep.session import Session, needed_in_workspace
from tfcfg.knowledge.bazel import ANSWERS_DEEP_CHECKS
from tfcfg.planning.plan import Plan
from tfcfg.rendering.goals import Goals, goals_of
from tfcfg.settings import Settings

__all__ = ["check_with_bazel"]


def check_with_bazel(
    plan: Plan,
    arguments: Sequence[str] = (),
    *,
    products: Sequence[str] = (),
    output: Callable[[str], None] | None = None,
    terminal_width: int | None = None,
) -> list[Finding]:
    """What Bazel's analysis and the real compile commands show about this plan, errors first.

    `arguments` are Bazel's options and targets; the default is the plan's products. `output` gets
    Bazel's text as it comes, with a live progress bar if there is a `terminal_width`. Nothing is
    written to the workspace.
    """
    given = Settings().with_bazel_options(arguments).bazel_options
    words = [*(option for option in plan.settings.bazel_options if option not in given), *arguments]
    goals = goals_of(plan.checkout, plan.resolved, plan.settings, products, words)
    show = output or (lambda _text: None)
    if needed := needed_in_workspace(plan):
        message = f"the deep checks are left out, because Bazel needs {listed(needed)} up to date"
        return [
            Code("check-skipped").finding(
                message, fix="Run `tfcfg write` with the same options first."
            )
        ]
    with TemporaryFile() as file, exclusive_use(plan.checkout.root, show) as scratch:
        log = Log(file, None, show, terminal_width)
        return deep_findings(Session.of(plan, log, scratch), goals)


def deep_findings(bazel: Session, goals: Goals) -> list[Finding]:
    """The same, in a workspace that the caller has to itself."""
    findings: list[Finding] = []
    try:
        for finding in _check(bazel, goals):
            findings.append(finding)
    except NoAnswerError as error:
        message = "some deep checks are left out, because Bazel does not answer a query"
        findings.append(Code("check-skipped").finding(message, evidence=error.args[0]))
    return sorted(redacted_findings(findings), key=lambda item: item.severity, reverse=True)


def _check(bazel: Session, goals: Goals) -> Iterator[Finding]:
    bazel.log.say("Analysing the targets, which downloads what they need.")
    if failure := bazel.analyse(goals):
        yield from failure
        return
    if (version := bazel.version) and not ANSWERS_DEEP_CHECKS.covers(version):
        yield Code("check-skipped").finding(
            f"the other deep checks need Bazel {ANSWERS_DEEP_CHECKS}, and this is {version}"
        )
        return
    bazel.log.say("Reading the compile actions.")
    kinds, unread = _actions(bazel, goals)
    if unread:
        yield Code("check-skipped").finding(
            f"the commands of {unread} compile actions are not understood"
        )
    build = Build(bazel.plan, bazel.plan.host)
    yield from comparison.instruction_sets(build, kinds)
    if build.resolved.resources.remote_executor:
        yield Code("check-skipped").finding(
            "the compilers are not tried, since they run on other machines"
        )
    elif kinds:
        yield from _try_compilers(bazel, goals, build, kinds)


def _try_compilers(
    bazel: Session, goals: Goals, build: Build, kinds: Sequence[Kind]
) -> Iterator[Finding]:
    yield from comparison.tools(build, kinds)
    count = sum(len(kind.compilations) for kind in kinds)
    bazel.log.say(f"Rehearsing each kind of compile action: {len(kinds)} among {count:,}.")
    with bazel.answer("info", ["output_base"]) as answer:
        output_base = Path(os.fsdecode(answer.read().strip().rpartition(b"\n")[2]))
    try:
        with staged(build, output_base, bazel.scratch) as stage:
            found = list(rehearse(stage, kinds))
            if not errors_in(found):
                found += comparison.compiler(stage, kinds, has_own_options=bool(goals.user_options))
    except OSError as error:  # On Windows, not every user may make links.
        found = [
            Code("check-skipped").finding(
                f"the compile actions are not rehearsed: {error.strerror}"
            )
        ]
    yield from found
    if not errors_in(found):
        yield from compile_samples(bazel, goals, kinds)


def _actions(bazel: Session, goals: Goals) -> Actions:
    wanted = " ".join(f'"{target}"' for target in goals.targets if not target.startswith("-"))
    arguments = [
        *goals.options,
        "--output=jsonproto",
        "--noinclude_artifacts",
        # The patterns are expanded as for a build, so without manual and excluded targets.
        f"--universe_scope={','.join(goals.targets)}",
        f'mnemonic("{MNEMONICS}", deps(set({wanted})))',
    ]
    with bazel.answer("aquery", arguments) as answer:
        try:
            return read_actions(answer)
        except ValueError as error:
            raise NoAnswerError(str(error)) from error

"""Naming the causes that the log of a failed build shows, or else the class of its failure."""

import os
from collections.abc import Iterator, Mapping
from typing import BinaryIO, NamedTuple

import attrs

from tfcfg.base import Finding, Severity, errors_first
from tfcfg.base.files import unreadable
from tfcfg.diagnose.build import Build, read_announcement, read_build
from tfcfg.diagnose.excerpts import ANNOUNCEMENTS, ERRORS, SIGNS, STEPS, WHOLE_SUCCESSES, Excerpts
from tfcfg.diagnose.failure import Failure, read_failure
from tfcfg.diagnose.log import read_windows, shortened
from tfcfg.diagnose.search import Sieve, Survey, read_details
from tfcfg.knowledge.catalogue import Kind, Phase, Problem, problem, problems
from tfcfg.knowledge.conditions import Facts
from tfcfg.knowledge.cuda import toolkits_for
from tfcfg.planning.plan import Plan
from tfcfg.resolved import Resolved

_ONLY_THE_CLASS = "tfcfg recognises this kind of failure, but not its exact cause."
_NO_CAUSE = "tfcfg does not know the cause of this failure; this is the first line that reports it"
_NO_REASON = "the log shows that the build failed, but not why"
# A cause that shows this many lines before a failed step may still be that step's own output.
_LINES_BEFORE_STEP = 50
# How many lines of the failure and of the announcement are searched for clues to the build.
_TELLING_LINES = 200

_UNKNOWN = problem("unknown-failure")
UNKNOWN_FAILURE = _UNKNOWN.code


class Diagnosis(NamedTuple):
    findings: list[Finding]
    failure: Failure | None
    build: Build
    succeeded: bool
    """True only if the log ends in a sign of success, and has no finding."""


class _Seen(NamedTuple):
    problem: Problem
    facts: Mapping[str, str]
    line: int
    evidence: str
    context: str
    in_passing: bool = False
    """True for a warning that the program carried on after."""


def diagnose_log(
    log: str | os.PathLike[str] | BinaryIO, *, plan: Plan | None = None
) -> list[Finding]:
    """The causes that a log shows, the root cause first; none if no failure is recognised.

    `log` is a path or a binary stream. With the `plan` of the build that wrote it, the advice is
    for that release, system and settings. Raise InputError if the log cannot be read as text.
    """
    return examine_log(log, plan).findings


def examine_log(log: str | os.PathLike[str] | BinaryIO, plan: Plan | None) -> Diagnosis:
    """As `diagnose_log`, with all else that was learnt from the log."""
    resolved = plan.resolved if plan else None
    name = str(log if isinstance(log, str | os.PathLike) else getattr(log, "name", "<log>"))
    try:
        if not isinstance(log, str | os.PathLike):
            return _diagnose(log, name, resolved)
        with open(os.path.expanduser(log), "rb") as stream:
            return _diagnose(stream, name, resolved)
    except OSError as error:
        raise unreadable(error, name) from error


def _diagnose(stream: BinaryIO, name: str, resolved: Resolved | None) -> Diagnosis:
    signed, excerpts = _scan(stream, name)
    failure = read_failure(excerpts)
    seen = _with_failures_cause(signed, failure) if failure else signed

    announced = excerpts.lines_from(ANNOUNCEMENTS)
    from_failure = excerpts.lines_from(STEPS) or excerpts.lines_from(ERRORS)
    lines = (*from_failure[:_TELLING_LINES], *announced[:_TELLING_LINES], *excerpts.opening)
    telling = [each.evidence for each in _roots(seen)] + [line.text for line in lines]
    options = list(read_announcement(announced))
    build = read_build("\n".join(telling), options, failure.program if failure else None, resolved)

    seen = [each for each in seen if not _blames_tree_for_users_flag(each, build)]
    findings = errors_first(_finding(each, failure, build, name) for each in _roots(seen))
    since_start = [each for each in seen if each.line >= excerpts.bazel_start]
    if failure and not any(_explains(each, failure) for each in since_start):
        findings.insert(0, _classified(failure, build, name))
    return Diagnosis(findings, failure, build, not findings and excerpts.ends_in_success)


def _roots(seen: list[_Seen]) -> list[_Seen]:
    replaced = {name for each in seen for name in each.problem.replaces}
    return [each for each in seen if each.problem.name not in replaced]


def _blames_tree_for_users_flag(seen: _Seen, build: Build) -> bool:
    """XNNPACK's flags are ordinary ones, which the user or an rc file may have added as well."""
    if seen.problem.name != "xnnpack-compiler-too-old" or "flag" not in seen.facts:
        return False
    return not {"flag_setting", "flag_source"}.isdisjoint(build.origin_of(seen.facts["flag"]).facts)


def _scan(stream: BinaryIO, name: str) -> tuple[list[_Seen], Excerpts]:
    """Read the log once, for the excerpts and each cause's first sign since Bazel succeeded."""
    problem_of = {sign: entry for entry in problems() for sign in entry.log if sign.cues}
    sieve = Sieve([*SIGNS, *problem_of])
    found: dict[Problem, _Seen] = {}
    excerpts = Excerpts()
    for window in read_windows(stream, name):
        excerpts.extend(window)
        if possible := sieve.cues_in(window):
            survey = Survey(window, possible)
            if success := survey.last(WHOLE_SUCCESSES):
                found.clear()
            suspects = {problem_of[s] for s, _ in possible if s in problem_of} - found.keys()
            sighted = _sighted(survey, suspects, after=success.seen_until if success else 0)
            found.update((seen.problem, seen) for seen in sighted)
            excerpts.search(survey)
    excerpts.finish()
    return list(found.values()), excerpts


def _sighted(survey: Survey, suspects: set[Problem], after: int) -> Iterator[_Seen]:
    """Each of the causes that a window shows, in the log's order."""
    causes = sorted(suspects, key=problems().index)
    firsts = {cause: first for cause in causes if (first := survey.first(cause.log, after))}
    for cause, first in sorted(firsts.items(), key=lambda item: item[1].line.start):
        context = first.line.context
        facts = read_details(cause.details, context) | first.facts
        in_passing = first.sign.in_warning and cause.code.severity < Severity.ERROR
        yield _Seen(cause, facts, first.line.number, first.quoted, context, in_passing)


def _with_failures_cause(signed: list[_Seen], failure: Failure) -> list[_Seen]:
    """Add the cause that the failure's parts show, unless a cue has told as much."""
    shown = _seen_in(failure, Kind.CAUSE)
    if not shown or any(each.problem is shown.problem and not each.in_passing for each in signed):
        return signed
    explaining = {each.problem.name for each in signed if _explains(each, failure)}
    others = [each for each in signed if each.problem is not shown.problem]
    return [shown, *others] if explaining <= set(shown.problem.replaces) else signed


def _seen_in(failure: Failure, kind: Kind) -> _Seen | None:
    fit = failure.best_fit(kind)
    return fit and _Seen(*fit, failure.decisive.number, failure.evidence, failure.context)


def _explains(seen: _Seen, failure: Failure) -> bool:
    """False for a sign that came well before a step which then gave a reason of its own."""
    if seen.in_passing or not (failure.step and failure.reason):
        return not seen.in_passing
    return seen.line >= min(failure.step.number, failure.reason[0].number) - _LINES_BEFORE_STEP


def _classified(failure: Failure, build: Build, name: str) -> Finding:
    if general := _seen_in(failure, Kind.CLASS) or _seen_in(failure, Kind.LAST_RESORT):
        finding = _finding(general, failure, build, name)
        return attrs.evolve(finding, fix=f"{_ONLY_THE_CLASS}\n{finding.fix}")
    finding = _UNKNOWN.finding(
        message=_NO_CAUSE if failure.reason else _NO_REASON,
        place=f"{name}:{failure.decisive.number}",
        evidence=failure.evidence,
        failure=failure.text if failure.reason or failure.step else "",
        context=failure.context,
    )
    return attrs.evolve(finding, fix=f"{failure.description}\n{finding.fix}".lstrip())


def _finding(seen: _Seen, failure: Failure | None, build: Build, name: str) -> Finding:
    facts, settings = {**build.facts(), **seen.facts}, None
    if failure and failure.repository:
        facts.setdefault("repository", failure.repository)
    if failure and failure.phase in (Phase.INSTALL, Phase.IMPORT):
        facts["after_build"] = failure.phase
    if toolkits := "capability" in facts and toolkits_for(facts["capability"]):
        facts["toolkits"] = str(toolkits)
    if "flag" in facts:
        origin, settings = build.origin_of(facts["flag"])
        facts |= origin
    is_its_own = failure and seen.line == failure.decisive.number
    finding = seen.problem.finding(
        facts,
        place=f"{name}:{seen.line}",
        evidence=seen.evidence,
        severity=None if seen.in_passing else Severity.ERROR,
        settings=settings,
        context=seen.context,
        build=Facts(tensorflow=build.releases, system=build.os, compiler=build.compiler),
        failure=failure.text if failure and is_its_own else seen.evidence,
    )
    if not (failure and failure.step):
        return finding
    if not failure.step.number <= seen.line <= failure.decisive.number + _LINES_BEFORE_STEP:
        return finding
    # It shows in the failed step, so say which step that is, and what it said.
    evidence = seen.evidence
    if seen.line == failure.step.number != failure.decisive.number and evidence != failure.evidence:
        evidence += f"\n{shortened(failure.decisive.text)}"
    return attrs.evolve(finding, fix=f"{failure.description}\n{finding.fix}", evidence=evidence)

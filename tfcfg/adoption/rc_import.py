"""The settings that give the options of an rc file which tfcfg did not write.

Each guess is tried: it stays only if planning with it writes lines that the file has.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import attrs

from tfcfg.adoption import named_options
from tfcfg.adoption.findings import RC_ADOPTED, RC_DIFFERS
from tfcfg.adoption.rc_options import ForeignRc
from tfcfg.adoption.rc_variables import guesses_from
from tfcfg.base.findings import Finding, InputError, listed
from tfcfg.bazel.entries import Flag
from tfcfg.bazel.precedence import subject_of
from tfcfg.bazel.syntax import quote
from tfcfg.bazel.vocabulary import PER_VARIABLE
from tfcfg.checkout import Checkout
from tfcfg.host import Host
from tfcfg.planning.context import Context
from tfcfg.planning.draft import Draft
from tfcfg.planning.effect import Effect
from tfcfg.planning.planner import Attempt, plan_despite_errors
from tfcfg.settings import Settings
from tfcfg.settings.assignments import Assignment
from tfcfg.settings.keys import CHOOSE_THE_RELEASE, general

_ADDED_TO = (general.FIXES.key, general.EXTRA_LINES.key)
_MOST_OPTIONS_SHOWN = 6


class Adoption(NamedTuple):
    assignments: list[Assignment]
    findings: list[Finding]


def adopt(rc: ForeignRc, checkout: Checkout, given: Settings, host: Host) -> Adoption:
    """`given` is what the user passes to `init`. It counts here only where the file cannot work."""
    trial = _Trial(
        rc, checkout, host, [a for a in given.assignments if a.key in CHOOSE_THE_RELEASE]
    )
    guesses = trial.pruned(guesses_from(rc.flags, rc.name, Context(checkout, given, host)))
    if trial.attempt(guesses).errors:
        trial = trial._replace(given=[a for a in given.assignments if a.key not in _ADDED_TO])
    attempt = trial.attempt(guesses)
    if attempt.errors:
        raise InputError(*(_with_way_out(error, rc.name) for error in attempt.errors))

    rest = _not_replaced(_missing_from(attempt.plan.options, rc.flags), attempt.plan.options, trial)
    assignments = [*guesses, *trial.as_settings(guesses, rest)]
    if trial.changed_options(assignments):  # Settings are written in their own order.
        assignments = [*guesses, *_as_extra_lines(rest, rc)]
    return Adoption(assignments, [*rc.findings, *trial.report(assignments)])


class _Trial(NamedTuple):
    rc: ForeignRc
    checkout: Checkout
    host: Host
    given: Sequence[Assignment]

    def attempt(self, assignments: Iterable[Assignment]) -> Attempt:
        settings = Settings((*assignments, *self.given))
        return plan_despite_errors(self.checkout, settings, self.host)

    def pruned(self, guesses: list[Assignment]) -> list[Assignment]:
        """Without those that do harm, and those that change nothing and stand for no line."""
        best = self._distance(guesses)
        for guess in reversed(guesses):
            others = [other for other in guesses if other is not guess]
            distance = self._distance(others)
            is_idle = guess.source == self.rc.name or guess.value is False
            # A path that is wrong on this machine is for the user to hear of, not to be dropped.
            if distance[0] == best[0] and (distance < best or (distance == best and is_idle)):
                guesses, best = others, distance
        used = self.attempt(guesses).plan.used
        return guesses if best[0] else [guess for guess in guesses if guess in used]

    def _distance(self, guesses: list[Assignment]) -> tuple[int, int]:
        plan, errors, _ = self.attempt(guesses)
        added, lost = (
            _missing_from(self.rc.flags, plan.options),
            _missing_from(plan.options, self.rc.flags),
        )
        return len(errors), len(added) + len(lost)

    def as_settings(self, guesses: list[Assignment], rest: list[Flag]) -> list[Assignment]:
        """The settings that give exactly these options, and extra lines for the others."""
        named: list[Assignment] = []
        taken: set[Flag] = set()
        for key, found in named_options.candidates(rest).items():
            found = [(flag, value) for flag, value in found if flag not in taken]
            if not found:
                continue
            flags, values = zip(*found, strict=True)
            assignment = named_options.assignment_of(key, list(values), flags[0].source)
            if assignment.problem:
                continue
            plan, errors, _ = self.attempt([*guesses, *named, assignment])
            written = [_line(flag) for flag in plan.options if flag.setting == key]
            if not errors and written == list(map(_line, flags)):
                named.append(assignment)
                taken.update(flags)
        return [*named, *_as_extra_lines([flag for flag in rest if flag not in taken], self.rc)]

    def changed_options(self, assignments: list[Assignment]) -> list[str]:
        """The options that count in a build with the file, and would not with these settings."""
        old = Effect.of(Draft(self.checkout, self.rc.flags, self.rc.imports), self.host.os)
        new = Effect.of(self.attempt(assignments).plan, self.host.os)
        before, after = _outcome(old), _outcome(new)
        changed = []
        for subject, texts in before.items():
            wanted = set(texts)
            if [text for text in after.get(subject, ()) if text in wanted] != texts:
                changed.append(texts[-1])
        return changed

    def report(self, assignments: list[Assignment]) -> Iterator[Finding]:
        added = _missing_from(self.rc.flags, self.attempt(assignments).plan.options)
        advice = "`tfcfg write --diff` shows what changes."
        if added:
            advice = f"As ./configure would, tfcfg adds {_some(map(_line, added))}.\n{advice}"
        yield RC_ADOPTED.finding(
            "the lines of this file have become settings", fix=advice, place=self.rc.name
        )
        if changed := self.changed_options(assignments):
            yield RC_DIFFERS.finding(
                f"{_some(changed)} will be overridden, or come in another order",
                fix="Compare `tfcfg explain` before and after `tfcfg write`.",
                place=self.rc.name,
            )


def _line(flag: Flag) -> str:
    return f"{flag.section} {quote(flag.option)}"


def _missing_from(flags: Iterable[Flag], wanted: Iterable[Flag]) -> list[Flag]:
    available = Counter(map(_line, flags))
    missing = []
    for flag in wanted:
        available[_line(flag)] -= 1
        if available[_line(flag)] < 0:
            missing.append(flag)
    return missing


def _subject(flag: Flag) -> tuple[str, ...] | None:
    """What an option sets, if it is one of those that the planned lines can replace."""
    name, variable = (*flag.option.removeprefix("--").split("="), "")[:2]
    if name in PER_VARIABLE:
        return flag.section, name, variable
    return (flag.section, name) if name == "python_path" else None


def _not_replaced(rest: list[Flag], planned: Sequence[Flag], trial: _Trial) -> list[Flag]:
    """Without the options that a later line of the file replaces, or a value that the user gave."""
    last = {_subject(flag): flag for flag in trial.rc.flags}
    sources = {assignment.source for assignment in trial.given}
    given = {_subject(flag) for flag in planned if flag.source in sources}
    return [
        flag
        for flag in rest
        if (subject := _subject(flag)) is None
        or (last[subject].option == flag.option and subject not in given)
    ]


def _as_extra_lines(flags: list[Flag], rc: ForeignRc) -> list[Assignment]:
    """In the file's order, with the options of one line kept together."""
    lines = [(line.source, line.text) for line in rc.imports]
    for (source, section), options in groupby(flags, lambda flag: (flag.source, flag.section)):
        lines.append((source, " ".join([section, *(quote(flag.option) for flag in options)])))
    lines.sort(key=lambda line: int(line[0].rpartition(":")[2]))
    texts = tuple(text for _, text in lines)
    return [Assignment(general.EXTRA_LINES.key, texts, lines[0][0])] if lines else []


def _outcome(effect: Effect) -> dict[object, list[str]]:
    """For each subject the option that wins, and for one like --copt all of them in order."""
    outcome: dict[object, list[str]] = {}
    for option in effect.options:
        if subject := subject_of(option):
            outcome[subject] = [option.text]
        elif option.name != "config":
            outcome.setdefault(option.name, []).append(option.text)
    return outcome


def _some(texts: Iterable[str]) -> str:
    shown = [f"`{text}`" for text in texts]
    if len(shown) > _MOST_OPTIONS_SHOWN:
        shown[_MOST_OPTIONS_SHOWN - 1 :] = [f"{len(shown) - _MOST_OPTIONS_SHOWN + 1} more"]
    return listed(shown)


def _with_way_out(error: Finding, name: str) -> Finding:
    advice = f"init takes its settings from {name}. Override one with --set, or pass --no-rc."
    return attrs.evolve(error, fix=f"{error.fix}\n{advice}")

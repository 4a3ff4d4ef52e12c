"""Choices that are written and do not take effect."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping

import attrs

from tfcfg.base.findings import Code, Finding, Severity, errors_in
from tfcfg.bazel.entries import DEFAULT, Flag
from tfcfg.bazel.expansion import Option
from tfcfg.bazel.precedence import find_overrides
from tfcfg.bazel.redaction import redacted
from tfcfg.bazel.rivals import find_rivals
from tfcfg.planning.effect import Effect
from tfcfg.planning.fixes import Repair
from tfcfg.settings.keys import general

FIX_IS_OFF = Code(
    "fix-is-off", Severity.WARNING, "A trap in upstream's own output applies, and its fix is off."
)
CHOICE_LOSES = Code("choice-loses", Severity.WARNING, "Another line overrides a choice.")


def open_traps(needed: Mapping[str, Repair]) -> Iterator[Finding]:
    for name, repair in needed.items():
        fix = f"Pass --fix {name}, or list it under `fixes` in tfcfg.yaml."
        yield FIX_IS_OFF.finding(
            repair.trap or "", fix=fix, place=repair.place, settings=turning_on(name)
        )


def turning_on(fix: str) -> dict[str, object]:
    """The settings that add this fix to those that are on."""
    return {f"{general.FIXES.key}+": [fix]}


def lost_choices(effect: Effect, reported: Container[Flag | None]) -> Iterator[Finding]:
    """One finding for each setting and line that beats it."""
    winners = {loser: beaten.winner for loser, beaten in find_overrides(effect.options).items()}
    winners |= find_rivals(effect.options)
    findings: dict[tuple[str | None, str], Finding] = {}
    for loser, winner in winners.items():
        choice, rival = effect.causes[loser], effect.causes[winner]
        if not choice or choice.source == DEFAULT or choice in reported:
            continue
        if rival and rival.setting == choice.setting:
            continue  # One list that corrects itself, or one config.
        # The defines are what a config means. The plan's other choices may refine them.
        refined = rival and rival.setting != general.EXTRA_LINES.key
        if effect.flag_of(loser) or (loser.name == "define" and not refined):
            findings.setdefault((choice.setting, winner.place), _lost(choice, loser, winner))
    yield from findings.values()


def refused_by_bazel(effect: Effect) -> Iterator[Finding]:
    """Only warnings, since the user's ~/.bazelrc, which is not read here, may supply a config."""
    for finding in errors_in(effect.expansion.findings):
        yield attrs.evolve(finding, severity=Severity.WARNING)


def _lost(choice: Flag, loser: Option, winner: Option) -> Finding:
    lost, won = redacted(loser.text), redacted(winner.text)
    fix = "Remove one of the two."
    if "opt" in winner.configs and "opt" not in loser.configs:
        fix = "Remove one of the two, or put both under build:opt, which comes last."
    elif winner.configs and "opt" not in winner.configs:
        fix = f"Remove one of the two, or leave out --config={winner.configs[0]}."
    return CHOICE_LOSES.finding(
        f"{choice.setting or 'a choice'} gives {lost}, but {winner.place} overrides it with {won}",
        fix=f"{fix} `tfcfg explain` shows the order.",
        place=choice.source,
    )

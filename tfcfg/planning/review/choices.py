"""Choices that are written and do not take effect."""

from __future__ import annotations

import re
from collections.abc import Iterator

import attrs

from tfcfg.base.findings import Code, Finding, LostChoice, Severity, errors_in
from tfcfg.bazel.entries import Flag
from tfcfg.bazel.expansion import Option
from tfcfg.bazel.precedence import find_overrides
from tfcfg.bazel.redaction import redacted
from tfcfg.bazel.rivals import find_rivals
from tfcfg.planning.effect import Effect
from tfcfg.planning.fixes.model import turning_on as turning_on
from tfcfg.planning.requested import is_choice
from tfcfg.settings.keys import general

CHOICE_LOSES = Code("choice-loses", Severity.WARNING, "Another line overrides a choice.")

# These say how the build runs, and change nothing in its result.
_ONLY_HOW_IT_RUNS = re.compile(
    r"jobs|local_\w*resources|\w+_cache|remote_\w+|distdir|\w*repository_disable_download"
    r"|keep_going|verbose_failures|subcommands|color|curses|announce_rc|\w+_strategy"
)


def lost_choices(effect: Effect) -> Iterator[Finding]:
    """One finding for each setting and line that beats it."""
    winners = {loser: beaten.winner for loser, beaten in find_overrides(effect.options).items()}
    winners |= find_rivals(effect.options)
    findings: dict[tuple[str | None, str], Finding] = {}
    for loser, winner in winners.items():
        choice = effect.causes[loser]
        if not (choice and is_choice(choice)) or _is_meant_to_win(effect, loser, winner):
            continue
        finding = _lost(choice, loser, winner)
        if not _ONLY_HOW_IT_RUNS.fullmatch(loser.name):
            finding = LostChoice.of(finding)
        findings.setdefault((choice.setting, winner.place), finding)
    yield from findings.values()


def _is_meant_to_win(effect: Effect, loser: Option, winner: Option) -> bool:
    choice, rival = effect.causes[loser], effect.causes[winner]
    if choice and rival and rival.setting == choice.setting:
        # One list that corrects itself, or one config. But a config hides what it replaces.
        return not (effect.flag_of(loser) and winner.configs and not effect.flag_of(winner))
    if effect.is_from_command_line(winner) and _ONLY_HOW_IT_RUNS.fullmatch(loser.name):
        return True
    if effect.flag_of(loser):
        return False
    # The defines are what a config means. The plan's other choices may refine them.
    return loser.name != "define" or bool(rival and rival.setting != general.EXTRA_LINES.key)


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
        f"{choice.setting or 'an option'} gives {lost}, but {winner.place} overrides it with {won}",
        fix=f"{fix} `tfcfg explain` shows the order.",
        place=choice.source,
    )

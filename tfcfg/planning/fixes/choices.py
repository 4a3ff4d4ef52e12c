"""The trap of the tree's configs: one that is turned on later replaces a choice."""

from __future__ import annotations

import attrs

from tfcfg.bazel.entries import Flag
from tfcfg.bazel.expansion import Option
from tfcfg.bazel.precedence import find_overrides
from tfcfg.bazel.redaction import redacted
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect
from tfcfg.planning.fixes.model import Fix, Repair
from tfcfg.planning.requested import is_choice
from tfcfg.settings.keys import SETTINGS, cuda, general

# The first has a fix of its own, and the second is written as it is.
_LEFT_ALONE = (cuda.CAPABILITIES.key, general.EXTRA_LINES.key)


def _keep_choices(_context: Context, effect: Effect) -> Repair | None:
    lost = _lost_to_configs(effect)
    if not lost:
        return None
    restated = [_restated(flag, winner) for flag, winner in lost.items()]
    # A config that an extra line or a later rc file turns on comes after those lines too.
    still_lost = _lost_to_configs(effect.with_flags(*restated))
    restated = [
        attrs.evolve(flag, config=_last_word(effect, still_lost[flag]))
        if flag in still_lost
        else flag
        for flag in restated
    ]
    required = [flag for flag in restated if not _is_upstreams(flag)]
    choice = next(filter(_is_upstreams, lost), None)
    if choice is None:
        return Repair(required=required)
    winner = lost[choice]
    trap = (
        f"{choice.setting} gives {redacted(choice.option)}, but {winner.place}, under "
        f"--config={winner.configs[-1]}, overrides it with {redacted(winner.text)}"
    )
    return Repair([*filter(_is_upstreams, restated)], trap, choice.source, required=required)


def _last_word(effect: Effect, winner: Option) -> str:
    """The config under which a line comes after this option."""
    is_from_command = any(
        f"--config={name}" in effect.draft.command_line for name in winner.configs
    )
    return winner.configs[-1] if is_from_command else "opt"


def _lost_to_configs(effect: Effect) -> dict[Flag, Option]:
    """Each flag of the user's choice that loses, with the option of a tree's config that wins."""
    lost = {}
    for loser, (winner, _) in find_overrides(effect.options).items():
        flag = effect.flag_of(loser)
        if flag and is_choice(flag) and flag.setting and flag.setting not in _LEFT_ALONE:
            if winner.configs and not effect.flag_of(winner):
                lost[flag] = winner
    return lost


def _restated(flag: Flag, winner: Option) -> Flag:
    option = flag.option
    if winner.name == "repo_env":  # It beats an --action_env, wherever that stands.
        option = option.replace("--action_env=", "--repo_env=", 1)
    reason = "Repeats a choice after the config of the tree that replaces it."
    return attrs.evolve(flag, option=option, config=None, reason=reason)


def _is_upstreams(flag: Flag) -> bool:
    setting = SETTINGS.get(flag.setting or "")
    return bool(setting and setting.variables)


KEEP_CHOICES = Fix("keep-choices", _keep_choices)

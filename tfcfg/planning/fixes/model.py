"""What a fix is."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import attrs

from tfcfg.base import Code, Finding, LostChoice
from tfcfg.bazel.entries import Flag
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Applied, Change, Effect, Withdrawn

_FOR_SETTINGS = "What the settings need in this tree"


class Repair(NamedTuple):
    """What a fix would do to one plan."""

    adds: Sequence[Flag] = ()
    trap: str | None = None
    """What goes wrong without it. None if nothing does today, though a later command could."""
    place: str | None = None
    """Where the choice was made that the trap would defeat. None if it defeats no choice."""
    replaces: Sequence[Flag | Finding] = ()
    required: Sequence[Flag] = ()
    """Flags added even with the fix off, since a setting that upstream lacks needs them."""


class Fix(NamedTuple):
    """A named repair of a trap in upstream's own output. It is on unless `fixes` leaves it out."""

    name: str
    """An entry of the catalogue gives it as its `repair`, and says why it is needed."""
    repair: Callable[[Context, Effect], Repair | None]
    """None if the plan has no such trap."""

    def step(self, context: Context, effect: Effect) -> Iterator[Change]:
        if repair := self.repair(context, effect):
            yield from applied(self.name, repair, context)


def applied(name: str, repair: Repair, context: Context) -> Iterator[Change]:
    """The repair's changes if its fix is on, and otherwise a warning of the trap."""
    yield from (attrs.evolve(flag, subject=_FOR_SETTINGS) for flag in repair.required)
    if context.wants_fix(name) and (repair.adds or repair.replaces):
        yield from map(Withdrawn, repair.replaces)
        yield from (attrs.evolve(flag, subject=f"Fix: {name}") for flag in repair.adds)
        yield Applied(name)
    elif errors := [item for item in repair.replaces if isinstance(item, Finding)]:
        yield from map(Withdrawn, errors)
        advice = f"{repair.trap}.\nThe fix {name} goes on without it."
        yield from (attrs.evolve(e, fix=advice, settings=turning_on(name)) for e in errors)
    elif repair.trap:
        advice = f"Add {name} to `fixes`, or remove that setting, which turns every fix on."
        warning = Code("fix-is-off").finding(
            repair.trap, fix=advice, place=repair.place, settings=turning_on(name)
        )
        yield LostChoice.of(warning) if repair.place else warning


def turning_on(fix: str) -> dict[str, object]:
    """The settings that add this fix to those that are on."""
    return {"fixes+": [fix]}

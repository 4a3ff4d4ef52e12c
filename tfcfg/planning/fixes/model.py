"""What a fix is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tfcfg.bazel.entries import Flag
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect


class Repair(NamedTuple):
    """What a fix would do to one plan."""

    adds: Sequence[Flag]
    trap: str | None
    """What goes wrong without it. None if nothing does today, though a later command could."""
    place: str | None = None
    replaces: Sequence[Flag] = ()
    rescues: Sequence[Flag] = ()
    """The choices that lose without it."""
    required: Sequence[Flag] = ()
    """Flags added even with the fix off, since a setting that upstream lacks needs them."""


class Fix(NamedTuple):
    """A named, opt-in repair of a trap in upstream's own output. docs/fixes.md lists them."""

    name: str
    summary: str
    reason: str
    source: str
    confirmed: str
    """How far it has been tried."""
    repair: Callable[[Context, Effect], Repair | None]
    """None if the plan has no such trap."""

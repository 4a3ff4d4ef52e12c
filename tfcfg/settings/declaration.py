"""One declaration for each setting drives every reader, the JSON Schema and the reference page."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

import attrs

from tfcfg.base.systems import System
from tfcfg.base.versions import Version
from tfcfg.knowledge.releases import ALL, Trait, has
from tfcfg.settings.kinds import Kind

T = TypeVar("T")


class Variable(NamedTuple):
    """One of the environment variables that `./configure` reads."""

    name: str
    releases: Trait = ALL
    read: Callable[[str], object] | None = None
    """Where upstream reads it differently from the setting's kind."""
    counts_when_empty: bool = False
    ambient: bool = False
    """Often set for other reasons, so it earns no warning when it goes unread."""


def _variables(given: str | Variable | tuple[Variable, ...]) -> tuple[Variable, ...]:
    if isinstance(given, str):
        return (Variable(given),)
    return (given,) if isinstance(given, Variable) else given


@attrs.frozen(eq=False)
class Setting(Generic[T]):
    key: str
    kind: Kind[T]
    help: str
    variables: tuple[Variable, ...] = attrs.field(default=(), converter=_variables)
    releases: Trait = ALL
    not_on: Mapping[System, Trait] = attrs.field(factory=dict)
    """For each operating system that lacks it, the releases in which it does."""
    needs: Setting[Any] | None = None
    """The switch or other setting without which it means nothing."""
    on_by_default: Trait = ()
    """For a switch, the releases in which it starts out on."""
    gives_way_to: tuple[str, ...] = ()
    """The keys of more specific settings, which can take its place."""
    planned: bool = True
    """False if it serves another command, so that `write` has no use for it."""

    def exists_on(self, os: System, release: Version) -> bool:
        return not has(release, self.not_on.get(os, ()))

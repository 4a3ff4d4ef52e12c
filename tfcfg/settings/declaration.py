"""One declaration for each setting drives every reader, the JSON Schema and the reference page."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import attrs

from tfcfg.base import System, Version
from tfcfg.base.tables import parse_yaml
from tfcfg.knowledge import releases
from tfcfg.knowledge.releases import ALL, Trait, has
from tfcfg.settings import readers
from tfcfg.settings.kinds import Kind

T = TypeVar("T")

_ENTRIES = parse_yaml(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))


class Variable(NamedTuple):
    """One of the environment variables that `./configure` reads."""

    name: str
    releases: Trait = ALL
    read: Callable[[str], object] | None = None
    """Where upstream reads it differently from the setting's kind."""
    counts_when_empty: bool = False
    ambient: bool = False
    """Often set for other reasons, so it earns no warning when it goes unread."""


@attrs.frozen(eq=False)
class Setting(Generic[T]):
    key: str
    kind: Kind[T]
    help: str
    variables: tuple[Variable, ...] = ()
    releases: Trait = ALL
    not_on: Mapping[System, Trait] = attrs.field(factory=dict)
    """For each operating system that lacks it, the releases in which it does."""
    needs: Setting[Any] | None = None
    """The switch or other setting without which it means nothing."""
    on_by_default: Trait = ()
    """For a switch, the releases in which it starts out on."""
    gives_way_to: Sequence[str] = ()
    """The keys of more specific settings, which can take its place."""
    planned: bool = True
    """False if it serves another command, so that `write` has no use for it."""

    def exists_on(self, os: System, release: Version) -> bool:
        return not has(release, self.not_on.get(os, ()))


SETTINGS: dict[str, Setting[Any]] = {}
"""By key. keys.py fills it."""


def declare(key: str, kind: Kind[T]) -> Setting[T]:
    """The setting that has this key in declaration.yaml."""
    fields = _with_traits(_ENTRIES[key])
    fields["variables"] = tuple(map(_variable, fields.get("variables", ())))
    fields["not_on"] = {
        System(os): getattr(releases, name) for os, name in fields.get("not_on", {}).items()
    }
    fields["needs"] = SETTINGS[fields["needs"]] if "needs" in fields else None
    SETTINGS[key] = Setting(key, kind, **fields)
    return SETTINGS[key]


def _variable(entry: str | Mapping[str, Any]) -> Variable:
    fields = _with_traits({"name": entry} if isinstance(entry, str) else entry)
    read = readers.OF_VARIABLES[fields.pop("read")] if "read" in fields else None
    return Variable(**fields, read=read)


def _with_traits(entry: Mapping[str, Any]) -> dict[str, Any]:
    named = entry.keys() & {"releases", "on_by_default"}
    return {**entry, **{field: getattr(releases, entry[field]) for field in named}}

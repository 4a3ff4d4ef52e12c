"""What is known about releases and tools: one table for each subject, with its source."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from tfcfg.base.versions import Span

# The loaders in C are ten times as quick, but not every PyYAML is built with them.
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TEXT_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def parse_yaml(text: str) -> Any:
    return yaml.load(text, _LOADER)


def parse_tables(text: str) -> Any:
    """YAML in which every value is text, so that 2.10 does not become 2.1."""
    return yaml.load(text, _TEXT_LOADER)


def tables_beside(module_file: str) -> Any:
    """Those of the YAML file that has the name of a module."""
    return parse_tables(Path(module_file).with_suffix(".yaml").read_text(encoding="utf-8"))


def span_in(text: str) -> Span:
    """A range of versions, in the words in which it prints."""
    match text.split():
        case ["all"]:
            return Span()
        case ["up", "to", last]:
            return Span(last=last)
        case [first, "and", "later"]:
            return Span(first)
        case [first, "to", last]:
            return Span(first, last)
    return Span(text, text)


def by_span(table: Mapping[str, Any]) -> dict[Span, Any]:
    return {span_in(text): value for text, value in table.items()}

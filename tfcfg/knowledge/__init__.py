"""What is known about releases and tools: one table for each subject, with its source."""

from collections.abc import Mapping
from typing import Any

from tfcfg.base import Span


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

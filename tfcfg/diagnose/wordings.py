"""The tables of wordings.yaml, which describe the parts that any log has."""

import re
from collections.abc import Mapping
from pathlib import Path

from tfcfg.base.tables import parse_yaml
from tfcfg.knowledge.catalogue import LogPattern

LineKind = tuple[LogPattern, ...]

TABLES = parse_yaml(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))


def any_of(table: str) -> str:
    """One pattern for all those of a list."""
    return "|".join(TABLES[table])


IGNORED = any_of("ignored")
_NO_REASON = any_of("no_reason")


def _kind(name: str) -> LineKind:
    def expanded(pattern: str) -> str:
        has_reason = rf"^(?!.*(?:{_NO_REASON}|{IGNORED})).*?"
        return pattern.replace("{{no_reason}}", _NO_REASON).replace("{{has_reason}}", has_reason)

    rows = (row | {"pattern": expanded(row.get("pattern", ""))} for row in TABLES[name])
    return tuple(LogPattern(**row) for row in rows)


STEPS = _kind("steps")
SUMMARIES = _kind("summaries")
ERRORS = _kind("errors")
SUCCESSES = _kind("successes")
STARTS = _kind("starts")
ANNOUNCEMENTS = _kind("announcements")


def look_up(table: str, text: str) -> str | None:
    """The name of the first row of a table that has a pattern for the text."""
    rows: Mapping[str, list[str]] = TABLES[table]
    return next((name for name in rows if re.search("|".join(rows[name]), text)), None)

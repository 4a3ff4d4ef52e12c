"""The tables of wordings.yaml, which describe the parts that any log has."""

import re
from functools import cache
from pathlib import Path

from tfcfg.base.tables import parse_yaml

WORDINGS = parse_yaml(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))


@cache
def wording(name: str) -> re.Pattern[str]:
    """One pattern for all those of a list."""
    return re.compile("|".join(WORDINGS[name]))


def look_up(table: str, text: str) -> str | None:
    """The name of the first row of a table that has a pattern for the text."""
    rows = WORDINGS[table].items()
    return next((name for name, patterns in rows if re.search("|".join(patterns), text)), None)

"""The keys under `releases`, such as `<=2.17` or `>=2.16, <2.20`."""

from __future__ import annotations

import operator
import re
import sys
from typing import NamedTuple

from tfcfg.base.versions import Version
from tfcfg.settings.kinds import BadValueError

_COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "": operator.eq,
}
_CONDITION = r"(<=|>=|==|!=|<|>|) *[vr]?([0-9]{1,9}(?:\.[0-9]{1,9}){0,2})(?:\.[*x])?"


class ReleaseRange(NamedTuple):
    """Conditions that must all hold. A number stands for its series: 2.17.1 is `<=2.17`."""

    conditions: tuple[tuple[str, Version], ...]

    @classmethod
    def parse(cls, text: str) -> ReleaseRange:
        parts = re.split(r" *, *|(?<=[0-9*x]) +", text.strip())
        matches = [match for part in parts if (match := re.fullmatch(_CONDITION, part))]
        if len(matches) < len(parts):
            raise BadValueError(
                f"{text!r} is not a range of releases",
                'Write "2.15", "<=2.17" or ">=2.16, <2.20", in quotes.',
            )
        parsed = cls(tuple((match[1], Version.parse(match[2])) for match in matches))
        if not any(map(parsed.covers, parsed._releases_at_its_ends())):
            raise BadValueError(
                f"no release meets all of {text!r}",
                "A comma means `and`. Give each range a section of its own.",
            )
        return parsed

    def covers(self, release: Version) -> bool:
        newest = (*release, sys.maxsize, sys.maxsize)  # 2.17 alone is the last of its series.
        return all(
            _COMPARISONS[sign](newest[: len(bound)], bound) for sign, bound in self.conditions
        )

    def _releases_at_its_ends(self) -> list[Version]:
        return [
            Version((*bound[:-1], bound[-1] + step, 0, 0))
            for _, bound in self.conditions
            for step in (-1, 0, 1)
        ]

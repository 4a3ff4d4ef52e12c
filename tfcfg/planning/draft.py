"""What the rules and fixes have decided to write."""

from __future__ import annotations

import attrs

from tfcfg.base.findings import Finding
from tfcfg.base.writer import Output
from tfcfg.bazel.entries import Flag, RawLine
from tfcfg.checkout import Checkout


@attrs.frozen
class Draft:
    checkout: Checkout
    flags: tuple[Flag, ...]
    """In the order that they are written."""
    raw_lines: tuple[RawLine, ...] = ()
    side_files: tuple[Output, ...] = ()
    findings: tuple[Finding, ...] = ()
    withheld: tuple[Flag, ...] = ()
    """Each `--config` that is left out because the workspace does not define it."""
    fixes: tuple[str, ...] = ()
    """The names of the fixes that changed it."""
    command_line: tuple[str, ...] = ()
    """The options that the user gives to Bazel's command. They count, and are not written."""

    @property
    def options(self) -> tuple[Flag, ...]:
        """Every option in the rc file: the flags, then those on the user's extra lines."""
        return (*self.flags, *(flag for line in self.raw_lines for flag in line.flags()))

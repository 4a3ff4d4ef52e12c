"""Why tfcfg wrote a line. The generated file says so itself, so no plan is needed."""

from __future__ import annotations

from pathlib import Path

from tfcfg.base.files import read_bytes
from tfcfg.bazel.reader import MAX_SIZE
from tfcfg.rendering.rc_file import HEADER


def reasons_in(path: Path) -> dict[int, str]:
    """By line number, the comment above each run of options; none if tfcfg did not write it."""
    if not path.is_file():  # a pipe can be read only once
        return {}
    text = read_bytes(path, limit=MAX_SIZE).decode("utf-8-sig", "replace")
    lines = [line.strip() for line in text.split("\n")]
    if lines[0] != HEADER.splitlines()[0]:
        return {}

    reasons: dict[int, str] = {}
    comment: list[str] = []
    reason = ""
    for number, line in enumerate(lines, 1):
        if not line or line.startswith("##"):
            comment, reason = [], ""
        elif line.startswith("#"):
            comment.append(line.removeprefix("#").strip())
        else:
            comment, reason = [], " ".join(comment) or reason
            reasons[number] = reason
    return reasons

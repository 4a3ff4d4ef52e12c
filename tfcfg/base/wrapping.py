"""Breaking text into rows, so that each command and path in it can still be pasted."""

import re
from collections.abc import Iterator

INTRODUCTION = r"(?:(?<!not )(?<!can )\b[Rr]un|To apply|it with|Next):"
"""What follows this on a line is a command. Any other command stands in backticks."""
# What goes on after a space in `/my projects/tf` or `C:\Program Files (x86)\LLVM`.
_REST_OF_PATH = r"[/\\][\w.-]+(?: [A-Z(][\w.()]*){0,3} [\w.()-]+(?=[/\\])"
_WORD = re.compile(rf"( *)((?:`[^`]+`|(?<![\w'])'[^']+'(?!\w)|--set |{_REST_OF_PATH}|\S)+)")
# The mark of a quotation; else a table's cells before the last; else that of a comment or an item.
_MARGIN = re.compile(r" *\| |.*\S  +(?=\S)| *#? *(?:- |[0-9]+\. |why: )?")
_NARROWEST_COLUMN = 24


def unbroken(advice: str) -> str:
    """Without the line breaks inside its sentences, which would leave wrapped text ragged."""
    advice = re.sub(rf"({INTRODUCTION})\n(?! )", r"\1 ", advice)
    command, line_break = rf"(?:{INTRODUCTION} |^ ).+\n?", r"(?<![.?!])\n(?! )"
    return re.sub(rf"(?m)({command})|{line_break}", lambda match: match[1] or " ", advice)


def wrapped(line: str, width: int) -> Iterator[str]:
    """The rows of a line. Later ones start under the text of the first, or under its last cell."""
    line = line.expandtabs()
    row = margin = _MARGIN.findall(line[: max(width - _NARROWEST_COLUMN, 10)])[0]
    indent = re.sub(r"[^#|]", " ", margin)
    end = next((match.end() for match in re.finditer(f"{INTRODUCTION} ", line)), len(line))
    command = [(" ", line[end:])] if line[end:] else []
    for gap, word in [*_WORD.findall(line[len(margin) : end]), *command]:
        if len(row + gap + word) <= width or (row == margin and len(word) > width - 4):
            row += gap + word
        else:
            yield from filter(None, [row.rstrip()])
            # A word that is too long for its column may still fit the screen.
            row = indent[: max(width - len(word), 4)] + word
    yield row

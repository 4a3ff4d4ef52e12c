"""Reading a log of any size, with lines of any length, in a fixed amount of memory."""

from __future__ import annotations

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, pairwise
from typing import BinaryIO, NamedTuple

from tfcfg.base import KIB, Code
from tfcfg.base.files import decode_chunks
from tfcfg.bazel.redaction import redacted
from tfcfg.diagnose.wordings import wording
from tfcfg.host import streaming

# Small enough for a block and its words to stay in the processor's cache.
BLOCK_SIZE = 128 * KIB

# How far from a cue, in bytes, its line and the lines around it are read.
LINE_REACH = 1000
CONTEXT_REACH = 8000
_QUOTED_WIDTH = 400

# A colour as a pager shows it, or as it is left when a web page drops the escape character.
_SPELT_COLOUR = re.compile(r"(?:\^\[|\u241b)?\[[\d;]{1,12}m")
_CURSOR_UP = b"\x1b[1A"  # Bazel redraws its progress with it.
_NO_BREAK_SPACE = "\xa0".encode()  # From a log that was copied out of a web page.
_CONTROL_CHARACTER = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]"
)
_PREFIXES = re.compile(
    r"(?:[^\t]{1,99}\t[^\t]{1,99}\t(?=\d{4}-))?"  # gh run view: the job and the step
    r"(?:_bk;t=\d+)?"  # Buildkite, without its escape character
    rf"(?:\s*(?:{wording('prefixes').pattern})){{0,6}}\s*"
    r"(?:`{1,3}|\*\*(?=[\w/]))?"  # Markdown's code and bold text
)
_LINE_END = re.compile(rb"[\r\n]")
_GZIP = b"\x1f\x8b\x08"
_OTHER_ARCHIVES = (b"PK\x03\x04", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh9")

# Of a longer line, only this much of each end is examined. The middle is a list of arguments.
LINE_END_SIZE = 4 * KIB
_LINE_LIMIT = 2 * LINE_END_SIZE

_USUAL_WIDTHS = (80, 100, 120, 132)
_POSSIBLE_WIDTHS = range(60, 400)
# One or two lines can fill the width by chance. Then the break must also look like an accident.
_SURELY_WRAPPED = 3
_NATURAL_BREAK = re.compile(r"(?:[)\]'\".:\\]|command ?)\n|\n(?:\S+ ?: |[/(]|[A-Z][a-z]+ )")
# Clang may start a new line after the label of an error, and a person before it.
_SPLIT_ERROR = re.compile(r"(:\d+:\d+:(?: (?:fatal )?error:|(?= *\n *error:))) *\n *(\S.*)")


class Window(NamedTuple):
    """A stretch of the log. `text[start:end]` is new; the rest is context, shared with others."""

    text: bytes
    start: int
    end: int
    first_line: int

    def plain(self) -> Window:
        """The same stretch without colours and the like."""
        text = without_escapes(self.text)
        if len(text) == len(self.text):
            return self
        start, end = (len(without_escapes(self.text[:edge])) for edge in (self.start, self.end))
        return Window(text, start, end, self.first_line)


class Line:
    """The line around a position. A carriage return ends one too, as it does on a terminal."""

    def __init__(self, window: Window, position: int) -> None:
        self._window = window
        self._position = position
        before = window.text[max(position - LINE_REACH, 0) : position]
        after = window.text[position : position + LINE_REACH]
        head = before.rpartition(b"\n")[2].rpartition(b"\r")[2]
        tail = after.partition(b"\n")[0].partition(b"\r")[0]
        self.text = without_prefix(decoded(head + tail))
        self.start = position - len(head)
        # In a longer line, a sign that the edge of this view cuts through needs another look.
        self.seen_until = position + min(len(tail), LINE_REACH // 2)

    @property
    def number(self) -> int:
        return self._window.first_line + self._window.text.count(b"\n", 0, self._position)

    @property
    def context(self) -> str:
        """This line and those after it, then those before: the order in which to look for facts."""
        text, (start, end) = self._window.text, self._extent
        last = text.find(b"\n", end + CONTEXT_REACH)
        after = text[start:last] if last >= 0 else text[start:]
        return redacted(decoded(after + b"\n" + self.before))

    @property
    def whole(self) -> str:
        """All of the line, as it may be shown."""
        start, end = self._extent
        return redacted(without_prefix(decoded(self._window.text[start:end]))).rstrip()

    @property
    def onwards(self) -> bytes:
        """The window's own text, from the start of this line."""
        return self._window.text[self._extent[0] : self._window.end]

    @property
    def before(self) -> bytes:
        """The whole lines just before this one."""
        text, start = self._window.text, self._extent[0]
        if start <= CONTEXT_REACH:
            return text[:start]
        # Half of a credential would no longer be recognised as one.
        return text[start - CONTEXT_REACH : start].partition(b"\n")[2]

    @property
    def _extent(self) -> tuple[int, int]:
        text, position = self._window.text, self._position
        start = max(text.rfind(b"\n", 0, position), text.rfind(b"\r", 0, position)) + 1
        end = _LINE_END.search(text, position)
        return start, end.start() if end else len(text)


def shortened(line: str, around: str = "") -> str:
    """A line as a finding shows it: its start, or the part around a phrase."""
    start = max(0, min(line.find(around) - _QUOTED_WIDTH * 2 // 3, len(line) - _QUOTED_WIDTH))
    end = start + _QUOTED_WIDTH
    return f"{'...' if start else ''}{line[start:end].rstrip()}{'...' if end < len(line) else ''}"


def read_windows(stream: BinaryIO, name: str) -> Iterator[Window]:
    """The whole log, in windows that give every position its context."""
    text, start, first_line = b"", 0, 1
    blocks = _with_short_lines(_read_blocks(stream, name))
    block = next(blocks, b"")
    while block:
        text += block
        block = next(blocks, b"")
        end = max(start, len(text) - CONTEXT_REACH) if block else len(text)
        yield Window(text, start, end, first_line)
        done = max(end - CONTEXT_REACH, 0)
        first_line += done - len(text[:done].replace(b"\n", b""))  # Twice as quick as count().
        text, start = text[done:], end - done


def _unpacked(stream: BinaryIO, name: str) -> Iterator[bytes]:
    buffered = io.BufferedReader(stream)  # type: ignore[type-var]
    try:
        if (magic := buffered.peek()).startswith(_OTHER_ARCHIVES):
            raise Code("not-utf8").error(
                "this log is compressed, and not with gzip",
                fix="Unpack it first, or through a pipe, as in `xzcat LOG | tfcfg diagnose`.",
                place=name,
            )
        source = gzip.GzipFile(fileobj=buffered) if magic.startswith(_GZIP) else buffered
        yield from iter(partial(source.read, BLOCK_SIZE), b"")
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise Code("not-utf8").error(
            f"this gzip file is damaged or cut short: {error}",
            fix="Copy it again, or read what is left of it with `zcat LOG | tfcfg diagnose`.",
            place=name,
        ) from error
    finally:
        buffered.detach()  # The stream is the caller's to close.


def _read_blocks(stream: BinaryIO, name: str) -> Iterator[bytes]:
    """The log as UTF-8, without the bytes that are not text."""
    rest = (text.replace("\ufffd", "").encode() for text in decode_chunks(_unpacked(stream, name)))
    first, second = next(rest, b""), next(rest, b"")
    blocks: Iterator[bytes] = chain([first, second], rest)
    if b"\n" not in first.rstrip(b"\n") and _CURSOR_UP not in first:
        # Without line feeds, carriage returns are what an editor counts lines by.
        blocks = (block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") for block in blocks)
    # What is copied from a terminal is short.
    return blocks if second else iter([_rejoined(without_escapes(b"".join(blocks)))])


def without_prefix(line: str) -> str:
    return _PREFIXES.sub("", _SPELT_COLOUR.sub("", line), count=1)


def without_escapes(text: bytes) -> bytes:
    # Looking for one byte is far quicker than either replacement.
    text = text.replace(b"\0", b"")
    if _NO_BREAK_SPACE[-1] in text:
        text = text.replace(_NO_BREAK_SPACE, b" ")
    return streaming.without_escapes(text)


def decoded(text: bytes) -> str:
    """Text that is safe to print."""
    return _CONTROL_CHARACTER.sub("", text.decode("utf-8", "ignore"))


def _with_short_lines(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The same text in blocks of whole lines, with the middle of each long line left out."""
    unfinished = b""
    for block in blocks:
        text, kept = unfinished + block, []
        start = uncopied = 0
        # Each round passes over as many lines as end within the limit, or over one long line.
        while True:
            limit = start + _LINE_LIMIT
            end = text.rfind(b"\n", start, limit) + 1 or text.rfind(b"\r", start, limit) + 1
            if not end:
                end = text.find(b"\n", limit) + 1 or text.find(b"\r", limit) + 1
                if not end:
                    break
                kept += [text[uncopied:start], _both_ends(text[start:end])]
                uncopied = end
            start = end
        kept.append(text[uncopied:start])
        unfinished = text[start:]
        if len(unfinished) > 2 * _LINE_LIMIT:
            unfinished = unfinished[:_LINE_LIMIT] + unfinished[-_LINE_LIMIT:]
        if start:
            yield b"".join(kept)
    if unfinished:
        yield _both_ends(unfinished)


def _both_ends(line: bytes) -> bytes:
    if len(line) <= _LINE_LIMIT:
        return line
    # Only whole words stay, since half of a credential would no longer be recognised as one.
    head = line[:LINE_END_SIZE].rpartition(b" ")[0]
    _, space, tail = line[-LINE_END_SIZE:].partition(b" ")
    return head + b" ... " + (tail if space else line[len(line.rstrip(b"\r\n")) :])


def _rejoined(log: bytes) -> bytes:
    """A blank line takes the place of each joined one, so that the line numbers stay true."""
    return _SPLIT_ERROR.sub(r"\1 \2\n", _unwrapped(log.decode().replace("\r\n", "\n"))).encode()


def _unwrapped(log: str) -> str:
    """A log that was copied from a terminal, with the lines that its edge broke joined again."""
    lines = log.split("\n")
    width = max(map(len, lines))
    full = {line for line in lines if len(line) == width}
    if width not in _POSSIBLE_WIDTHS or (len(full) < 2 and width not in _USUAL_WIDTHS):
        return log
    joined, last_whole = [lines[0]], 0
    for previous, line in pairwise(lines):
        if _continues(previous, line, width, is_sure=len(full) >= _SURELY_WRAPPED):
            joined[last_whole] += " " * (width - len(previous)) + line
            joined.append("")
        else:
            last_whole = len(joined)
            joined.append(line)
    return "\n".join(joined)


def _continues(previous: str, line: str, width: int, *, is_sure: bool) -> bool:
    # Copying drops a space that falls in the last column.
    if len(previous) < width - 1 or wording("new_messages").match(line):
        return False
    return is_sure or not _NATURAL_BREAK.search(f"{previous}\n{line}")

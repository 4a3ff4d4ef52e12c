"""Reading a log of any size, with lines of any length, in a fixed amount of memory."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO, NamedTuple

from tfcfg.base.files import KIB, NOT_UTF8
from tfcfg.bazel.redaction import redacted
from tfcfg.diagnose.lines import unwrapped, with_short_lines

# Small enough for a block and its words to stay in the processor's cache.
BLOCK_SIZE = 128 * KIB

# How far from a cue, in bytes, its line and the lines around it are read.
LINE_REACH = 1000
CONTEXT_REACH = 8000
_QUOTED_WIDTH = 400

# Colours and cursor movements, then titles and hyperlinks.
_ESCAPE_SEQUENCE = re.compile(rb"\x1b(?:\[[0-?]*[@-~]|\][^\a\x1b\n]{0,1000}(?:\a|\x1b\\)|\(B)")
# A colour as a pager shows it, or as it is left when a web page drops the escape character.
_SPELT_COLOUR = re.compile(r"(?:\^\[|\u241b|\ufffd)?\[[\d;]{1,12}m")
_BUILDKITE_STAMP = re.compile(rb"\x1b?_bk;t=\d+\a?")
_CURSOR_UP = b"\x1b[1A"  # Bazel redraws its progress with it.
_NO_BREAK_SPACE = "\xa0".encode()  # From a log that was copied out of a web page.
_CONTROL_CHARACTER = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]"
)
# What CI systems, containers and package builders put before each line.
_PREFIXES = re.compile(
    r"""(?:[^\t]{1,99}\t[^\t]{1,99}\t(?=\d{4}-))?       # gh run view: the job and the step
    (?:\s*(?:
        [\[(]?(?:\d{4}-\d\d-\d\d[T\ ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?[\])]?
            (?:\ \d\d[OE]\+?|(?=\s))                    # a time, and GitLab's stream
        | (?<=\d\ )-\ (?:INFO|ERROR)\ -                  # Python's logging, after its time
        | (?:\#\d+\ )?\d+\.\d+(?=\s)                    # Docker
        | \d+>                                          # MSBuild
        | \#\#\[(?:error|warning|debug)\]               # GitHub and Azure
        | ::error(?:\ [^:]{1,99})?::                    # a command to GitHub's runner
        | [|\u2502](?=\s)                               # BitBake, rattler-build and pip
        | E(?=\ {3})                                    # pytest
        | Step\ \#\d+(?:\ -\ "[^"]{1,99}")?:            # Cloud Build
        | \[\ *\d+s\]                                   # the Open Build Service
        | :(?:info|debug):\w+                           # MacPorts
        | [\w.+-]{0,60}>(?=\s)                          # Nix, and a quotation in Markdown
        | (?:>>\ )?\d+\ {4}(?!\ *\|)                    # Spack
        | \d{1,5}:(?=\s)                                # srun -l
        | [a-z][\w.-]{0,60}[-_]\d+\ +\|                 # Docker Compose
    )){0,6}\s*
    (?:`{1,3}|\*\*(?=[\w/]))?                           # Markdown's code and bold text
    """,
    re.VERBOSE,
)
_LINE_END = re.compile(rb"[\r\n]")
_UTF16 = re.compile(rb"(?:\xff\xfe|\xfe\xff).{0,1000}\0|(?:[^\0]\0){8}|(?:\0[^\0]){8}", re.DOTALL)
_COMPRESSED = (b"\x1f\x8b\x08", b"PK\x03\x04", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh9")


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
        self._head = before.rpartition(b"\n")[2].rpartition(b"\r")[2]
        tail = after.partition(b"\n")[0].partition(b"\r")[0]
        self.text = without_prefix(decoded(self._head + tail))
        self.start = position - len(self._head)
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
    blocks = with_short_lines(_read_blocks(stream, name))
    block = next(blocks, b"")
    while block:
        text += block
        block = next(blocks, b"")
        end = max(start, len(text) - CONTEXT_REACH) if block else len(text)
        yield Window(text, start, end, first_line)
        done = max(end - CONTEXT_REACH, 0)
        first_line += done - len(text[:done].replace(b"\n", b""))  # Twice as quick as count().
        text, start = text[done:], end - done


def _read_blocks(stream: BinaryIO, name: str) -> Iterator[bytes]:
    first = stream.read(BLOCK_SIZE)
    _require_text(first, name)
    second = stream.read(BLOCK_SIZE)
    blocks: Iterator[bytes] = chain([first, second], iter(lambda: stream.read(BLOCK_SIZE), b""))
    if b"\n" not in first.rstrip(b"\n") and _CURSOR_UP not in first:
        # Without line feeds, carriage returns are what an editor counts lines by.
        blocks = (block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") for block in blocks)
    # What is copied from a terminal is short.
    return blocks if second else iter([unwrapped(without_escapes(b"".join(blocks)))])


def without_prefix(line: str) -> str:
    return _PREFIXES.sub("", _SPELT_COLOUR.sub("", line), count=1)


def without_escapes(text: bytes) -> bytes:
    # Looking for one byte is far quicker than either replacement.
    text = text.replace(b"\0", b"")
    if _NO_BREAK_SPACE[-1] in text:
        text = text.replace(_NO_BREAK_SPACE, b" ")
    if b";" in text and b"_bk;" in text:
        text = _BUILDKITE_STAMP.sub(b"", text)
    return _ESCAPE_SEQUENCE.sub(b"", text) if b"\x1b" in text else text


def decoded(text: bytes) -> str:
    """Text that is safe to print."""
    return _CONTROL_CHARACTER.sub("", text.decode("utf-8", "ignore"))


def _require_text(head: bytes, name: str) -> None:
    if _UTF16.match(head):
        raise NOT_UTF8.error(
            "this log is UTF-16, as Windows PowerShell's `>` and Tee-Object write it",
            fix="Convert it to UTF-8: `Get-Content LOG | Out-File -Encoding utf8 NEW` in "
            "PowerShell, or `iconv -f utf-16 -t utf-8 LOG | tfcfg diagnose`.",
            place=name,
        )
    if head.startswith(_COMPRESSED):
        raise NOT_UTF8.error(
            "this log is compressed",
            fix="Unpack it first, or through a pipe: `zcat LOG | tfcfg diagnose`.",
            place=name,
        )

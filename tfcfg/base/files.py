"""Reading the text files that users hand to tfcfg."""

import os
import select
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import webencodings

from tfcfg.base.findings import Code, InputError

KIB = 1024
MIB = 1024 * KIB

_SECONDS_FOR_A_WRITER = 2


def unreadable(error: OSError, place: str) -> InputError:
    return Code("unreadable-file").error(
        f"cannot read this file: {error.strerror}",
        fix="Check the path and its permissions.",
        place=place,
    )


def open_bytes(path: Path) -> BinaryIO:
    """Open a file or pipe. A named pipe that nobody writes to reads as empty, and does not hang."""
    if not path.is_fifo():
        return path.open("rb")
    stream = open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK))  # noqa: SIM115
    select.select([stream], [], [], _SECONDS_FOR_A_WRITER)
    os.set_blocking(stream.fileno(), True)
    return stream


def read_bytes(path: Path, *, limit: int, place: str | None = None) -> bytes:
    """The content of a file or pipe of at most `limit` bytes."""
    place = place or str(path)
    try:
        with open_bytes(path) as stream:
            content = stream.read(limit + 1)
    except OSError as error:
        raise unreadable(error, place) from error
    if not content and path.is_fifo():
        raise Code("unreadable-file").error(
            "this is a pipe, and nothing was written to it",
            fix="Give a regular file, or start the program that writes to the pipe first.",
            place=place,
        )
    if len(content) > limit:
        size = f"{limit // MIB} MiB" if limit >= MIB else f"{limit // KIB} KiB"
        raise Code("over-limit").error(
            f"this file is larger than the limit of {size}",
            fix="Check that it is the file you meant.",
            place=place,
        )
    return content


def decode(content: bytes, *, errors: str = "strict") -> str:
    """UTF-8 text, or UTF-16 if a byte-order mark says so, as it does after PowerShell's `>`."""
    return webencodings.decode(content, "utf-8", errors)[0]


def decode_chunks(chunks: Iterable[bytes]) -> Iterator[str]:
    """As `decode`, for a stream. Each byte that cannot be decoded becomes U+FFFD."""
    return iter(webencodings.iter_decode(chunks, "utf-8")[0])


def read_text(path: Path, *, limit: int, place: str | None = None) -> str:
    """The text of a file, without its byte-order mark. Line ends stay as they are."""
    content = read_bytes(path, limit=limit, place=place)
    try:
        return decode(content)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Code("not-utf8").error(
            "this file is neither UTF-8 text, nor UTF-16 with a byte-order mark",
            fix="Save it as UTF-8.",
            place=f"{place or path}:{line}",
        ) from error

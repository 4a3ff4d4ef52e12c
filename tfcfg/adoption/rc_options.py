"""Reading an rc file that tfcfg did not write, option by option."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tfcfg.adoption.findings import LEFT_OUT
from tfcfg.base.files import KIB, read_text
from tfcfg.base.findings import Finding, InputError
from tfcfg.bazel.entries import Flag, RawLine
from tfcfg.bazel.redaction import redacted
from tfcfg.bazel.syntax import Role, quote, scan_options, split_file
from tfcfg.settings.keys import general
from tfcfg.settings.keys.cache import KEEP_CREDENTIALS_OUT

MAX_BYTES = 64 * KIB
"""Half the limit of a tfcfg.yaml, which has to hold all of it."""


class ForeignRc(NamedTuple):
    name: str
    flags: tuple[Flag, ...]
    """Each has its file and line as its source."""
    imports: tuple[RawLine, ...]
    findings: tuple[Finding, ...]
    """One for each thing in the file that cannot be kept."""


def read_foreign_rc(path: Path, name: str) -> ForeignRc:
    entries = [
        entry
        for number, words in split_file(read_text(path, limit=MAX_BYTES, place=name))
        for entry in _entries_of(words, f"{name}:{number}")
    ]
    return ForeignRc(
        name,
        tuple(entry for entry in entries if isinstance(entry, Flag)),
        tuple(entry for entry in entries if isinstance(entry, RawLine)),
        tuple(entry for entry in entries if isinstance(entry, Finding)),
    )


def _entries_of(line: list[str], place: str) -> Iterator[Flag | RawLine | Finding]:
    section, *words = line
    if section in ("import", "try-import") and len(words) == 1:
        yield RawLine(f"{section} {quote(words[0])}", general.EXTRA_LINES.key, place)
        return
    command, _, config = section.partition(":")
    for option in _options(words):
        if redacted(option) != option:
            # The option comes last, because redaction hides whatever follows a header's name.
            message = f"an option seems to hold credentials, and is left out: {redacted(option)}"
            yield LEFT_OUT.finding(message, fix=KEEP_CREDENTIALS_OUT, place=place)
            continue
        try:
            yield Flag(option, command=command, config=config or None, source=place)
        except InputError as error:
            message = f"part of this line is left out, since {error.findings[0].message}"
            fix = "If it is still needed, correct it and add it to extra_lines."
            yield LEFT_OUT.finding(message, fix=fix, place=place)


def _options(words: list[str]) -> list[str]:
    """A word after an option that tfcfg does not know is that option's value, or else a target."""
    options: list[str] = []
    for _index, role, word in scan_options(words):
        is_value = role is Role.LOOSE and not word.startswith(("//", "@", ":", "-"))
        if is_value and options and options[-1].startswith("--") and "=" not in options[-1]:
            options[-1] += f"={word}"
        elif is_value and options and redacted(options[-1]) != options[-1]:
            options[-1] += f" {word}"  # The rest of a `Bearer X` that lacks its quotes.
        else:
            options.append(word)
    return options

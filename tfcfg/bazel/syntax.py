"""The words of an rc file, and what Bazel's commands and options mean (syntax.yaml).

This is not the shell's syntax: a backslash escapes inside single quotes too, `#` starts a comment
in mid-word, an unclosed quote ends with its line, and an empty word is dropped.
"""

import enum
import re
from collections.abc import Iterator, Sequence

from tfcfg.base.tables import tables_beside

_TABLES = tables_beside(__file__)

COMMANDS: frozenset[str] = frozenset([*_TABLES["parents"], *_TABLES["other_commands"]])
SECTIONS = COMMANDS | {"always", "common", "startup"}
"""The words that can start a line of options."""
SHORT_FLAGS: dict[str, str] = _TABLES["short"]
RENAMED: dict[str, str] = _TABLES["renamed"]
PER_VARIABLE: frozenset[str] = frozenset(_TABLES["per_variable"])

_BLANKS = " \t\r\n\v\f"
_SPECIAL = re.compile(r"[^!$-&(-\[\]-~ ]")  # quotes, `#`, backslash, and all but printable ASCII
_PIECE = re.compile(
    r"""(?P<gap>[ \t\r\n]+)|(?P<comment>\#)
      | "(?P<double>(?:[^"\\]+|\\.?)*)"?
      | '(?P<single>(?:[^'\\]+|\\.?)*)'?
      | (?P<bare>(?:[^ \t\r\n\#"'\\]+|\\.?)+)""",
    re.VERBOSE | re.DOTALL,
)


def sections_of(command: str) -> list[str]:
    """The first words of the rc lines that apply to a command, weakest first."""
    parent = _TABLES["parents"].get(command)
    return [*(sections_of(parent) if parent else ["always", "common"]), command]


def is_starlark(name: str) -> bool:
    """Whether a flag is a build setting, such as `@local_config_cuda//:enable_cuda`."""
    return name.removeprefix("no").startswith(("//", "@"))


def accumulates(name: str) -> bool:
    return _is_listed(name, "accumulating") and not is_starlark(name)


def takes_value(name: str) -> bool:
    """Whether `--name word` means `--name=word`."""
    if is_switch(name) or is_starlark(name):
        return False
    return name in PER_VARIABLE or _is_listed(name, "single_valued") or accumulates(name)


def _is_listed(name: str, family: str) -> bool:
    return name in _TABLES[family] or name.endswith(tuple(_TABLES[f"{family}_endings"]))


def is_switch(name: str) -> bool:
    """Whether a flag is known, or named, as one that is either on or off."""
    return name in _TABLES["switches"] or name.startswith(("no", "enable_", "incompatible_"))


def quote(word: str) -> str:
    """The text that Bazel reads back as `word`, which holds no line break or NUL.

    A safe word stays bare, and of `--name=value` only the value is quoted.
    """
    if word and _is_safe(word):
        return word
    name, equals, value = word.partition("=")
    if not (equals and name.startswith("--") and _is_safe(name)):
        name, equals, value = "", "", word
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return f'{name}{equals}"{escaped}"'


def _is_safe(text: str) -> bool:
    return " " not in text and not _SPECIAL.search(text)


def split_line(line: str) -> list[str]:
    """The words of one line, whose continuation lines have been joined to it."""
    line = line.strip(_BLANKS)
    if line.startswith("#"):
        return []
    if not _SPECIAL.search(line):
        return line.split()
    words: list[list[str]] = [[]]
    for piece in _PIECE.finditer(line):
        if piece.lastgroup == "comment":
            break
        if piece.lastgroup == "gap":
            words.append([])
        else:
            text = piece[piece.lastindex or 0]
            words[-1].append(re.sub(r"(?s)\\(.?)", r"\1", text) if "\\" in text else text)
    return [word for word in map("".join, words) if word]


def split_file(text: str) -> Iterator[tuple[int, list[str]]]:
    """The words of each line that has any, with the number of the line on which they start."""
    *ended, last = text.split("\n")
    continued: list[str] = []
    for number, line in enumerate([*ended, last + " "], 1):
        # Bazel joins lines before anything else: in comments, in quotes, after another backslash.
        if line.endswith(("\\", "\\\r")):
            continued.append(line[: line.rindex("\\")])
            continue
        if words := split_line("".join([*continued, line]) if continued else line):
            yield number - len(continued), words
        continued.clear()


class Role(enum.Enum):
    """What Bazel takes a word for."""

    OPTION = enum.auto()
    UNFINISHED = enum.auto()
    """An option that needs a value, with no word left to be it."""
    LOOSE = enum.auto()
    """Neither an option nor a value."""
    END_OF_OPTIONS = enum.auto()
    TARGET = enum.auto()
    """Anything after `--`."""


def scan_options(words: Sequence[str]) -> Iterator[tuple[int, Role, str]]:
    """Each option as one word, and each other word, with the index at which it starts."""
    remaining = enumerate(words)
    for index, written in remaining:
        word = SHORT_FLAGS.get(written, written)
        if word == "--":
            yield index, Role.END_OF_OPTIONS, word
            yield from ((index, Role.TARGET, target) for index, target in remaining)
        elif not word.startswith("--"):
            yield index, Role.LOOSE, word
        elif "=" in word or not takes_value(word[2:]):
            yield index, Role.OPTION, word
        elif following := next(remaining, None):
            yield index, Role.OPTION, f"{word}={following[1]}"
        else:
            yield index, Role.UNFINISHED, word


def options_in(words: Sequence[str]) -> list[str]:
    """Each option among the words as one word. Targets and stray words are left out."""
    return [word for _index, role, word in scan_options(words) if role is Role.OPTION]


def pair_options(words: Sequence[str]) -> list[str]:
    """The words with each value joined to its option: `--copt -O3` becomes `--copt=-O3`."""
    return [word for _index, _role, word in scan_options(words)]

"""The types that a setting can have: how each is read from text, and its JSON Schema."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Generic, TypeVar

import attrs

from tfcfg.base import Version, listed
from tfcfg.base.versions import PythonVersion, parse_release

T = TypeVar("T")

Raw = str | list[str]
"""A value as it was typed: YAML's own guess at a type is never used, so 3.10 stays 3.10."""

# Bazel expands `$(PREFIX)/include` itself, and the Context expands `~`.
_NOT_RELATIVE = ("/", "\\", "~", "$(")
# A shell's command, cmd's variable, or the `%workspace%` of an rc file.
_NOT_EXPANDED = r"\$\([a-z][^)]*\)|`[^`]+`|%\w+%"
_TWO_LINES = (
    r"""\s*[^\s"'#][^"'#]*(?<!--config) """
    r"(?:(?:build|common|startup|test)(?::\S+)? +--|(?:try-)?import %workspace%)"
)
# A macro's value may hold anything, so after -D only the commonest flags count.
_SEVERAL_FLAGS = r"(?![-/]D)[-/]\S+(\s+[-/]\S+)+|[-/]D\S+(\s+-[DOWfm]\S+)+"


class BadValueError(ValueError):
    """Raised by a kind, which knows what is wrong but not where the value came from."""

    def __init__(self, problem: str, fix: str) -> None:
        super().__init__(problem)
        self.fix = fix


@attrs.frozen(eq=False)
class Kind(Generic[T]):
    name: str
    schema: Mapping[str, object]
    read: Callable[[Raw, str | None], T]
    """From the typed value and the folder that relative paths start from (None keeps them)."""
    is_list: bool = False
    holds_paths: bool = False
    is_table: bool = False
    """True for a list of `NAME=VALUE` entries, which a file gives as keys and values."""


def scalar(name: str, read: Callable[[str], T], **schema: object) -> Kind[T]:
    """A kind for one value, from a function that raises BadValueError."""
    return Kind(name, schema, lambda raw, _folder: read(_single(raw)))


def choice(*names: str) -> Kind[str]:
    """One of a few words, in any case."""

    def read(text: str) -> str:
        for name in names:
            if name.lower() == text.strip().lower():
                return name
        raise BadValueError(f"{text!r} is not a known choice", f"Use {listed(names, 'or')}.")

    return scalar(listed(names, "or"), read, enum=list(names))


def list_of(item: Kind[T], split: Callable[[str], Iterable[str]], name: str) -> Kind[tuple[T, ...]]:
    """A list, or one text that `split` takes apart. Items of a real list are kept whole."""

    def read(raw: Raw, folder: str | None) -> tuple[T, ...]:
        texts = split(raw) if isinstance(raw, str) else raw
        return tuple(item.read(text, folder) for text in texts)

    schema = {"anyOf": [{"type": "array", "items": item.schema}, {"type": "string"}, item.schema]}
    return Kind(name, schema, read, is_list=True, holds_paths=item.holds_paths)


def table(name_pattern: str, *, needs_values: bool) -> Kind[tuple[str, ...]]:
    """Names with their values, each kept as the text `NAME=VALUE` that Bazel takes."""

    def read(text: str) -> str:
        name, equals, _value = text.partition("=")
        if not re.fullmatch(name_pattern, name):
            raise BadValueError(
                f"{name!r} cannot be a name here",
                "Write `NAME: value` in a file, with a space after the colon, "
                "or NAME=value after --set.",
            )
        if needs_values and not equals:
            raise BadValueError(f"{name} has no value", 'Give it one; "" is the empty value.')
        return text

    entries = list_of(scalar("entry", read, type="string"), split_lines, "names and values")
    value_types = ["string", "number", "boolean"] + ([] if needs_values else ["null"])
    mapping = {"type": "object", "additionalProperties": {"type": value_types}}
    return attrs.evolve(entries, schema={"anyOf": [mapping, entries.schema]}, is_table=True)


def split_names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def split_lines(text: str) -> list[str]:
    return [line for line in re.split(r"\r?\n", text) if line.strip()]


def read_upstream_switch(text: str) -> bool:
    word = text.strip().lower()
    if word in ("1", "t", "true", "y", "yes"):
        return True
    if word in ("0", "f", "false", "n", "no"):
        return False
    raise BadValueError(
        f"{text!r} is not a yes or a no", "Use 1, true or yes to turn it on; 0, false or no if not."
    )


def _read_switch(text: str) -> bool:
    word = text.strip().lower()
    return word == "on" if word in ("on", "off") else read_upstream_switch(text)


def _version_kind(parse: Callable[[str], object], fix: str) -> Kind[str]:
    def read(text: str) -> str:
        """Empty stands for the default, as it does in a variable."""
        try:
            return text.strip() and str(parse(text.strip()))
        except ValueError as error:
            raise BadValueError(str(error), fix) from None

    return scalar("version", read, type=["string", "number"])


def _as_typed_if_a_version(text: str) -> str:
    """The text stays as it is, because ./configure keeps a leading zero too."""
    Version.parse(text)
    return text


def read_path(raw: Raw, folder: str | None) -> str:
    path = _single(raw)
    on_a_drive = re.match(r"[A-Za-z]:", path)
    if on_a_drive and re.search(r"[\x00-\x1f\x85]", path):
        raise BadValueError(
            f"{path!r} holds a control character",
            "In YAML's double quotes a backslash escapes. Use single quotes or forward slashes.",
        )
    if folder is not None and (unexpanded := re.match(_NOT_EXPANDED, path)):
        raise BadValueError(
            f"nothing would replace {unexpanded[0]} in this path",
            "For an environment variable, write ${NAME}. A relative path needs no prefix.",
        )
    if folder is None or not path or on_a_drive or path.startswith(_NOT_RELATIVE):
        return path
    return os.path.abspath(os.path.join(folder, path))


def is_bare_name(program: str) -> bool:
    return "/" not in program and "\\" not in program


def _read_program(raw: Raw, folder: str | None) -> str:
    return _single(raw) if is_bare_name(_single(raw)) else read_path(raw, folder)


def _single(raw: Raw) -> str:
    if not isinstance(raw, str):
        raise BadValueError("a list was given where one value belongs", "Give a single value.")
    if re.search(r"[\r\n\0]", raw):
        raise BadValueError(
            "the value holds a line break, which an rc file cannot carry",
            "Put it on one line. In YAML's double quotes, \\n and \\r are line breaks too.",
        )
    # Python keeps the surrogates in between for the bytes of a name that is not UTF-8.
    if re.search(r"[\ud800-\udc7f\udd00-\udfff]", raw):
        raise BadValueError(
            "the value holds a \\u escape that is only half of a character",
            "Type the character itself. For a backslash, use single quotes.",
        )
    return raw


def _read_line(text: str) -> str:
    if re.match(_TWO_LINES, text):
        raise BadValueError(
            "two rc lines have run together, as YAML joins the lines of one value",
            "Start each line with `- `.",
        )
    return text


def _read_flags(raw: Raw, folder: str | None) -> tuple[str, ...]:
    """Refuse the slips that YAML accepts, and that the compiler would refuse much later."""
    flags = WORDS.read(raw, folder)
    for previous, flag in zip((None, *flags), flags, strict=False):
        if re.fullmatch(_SEVERAL_FLAGS, flag):
            raise BadValueError(
                f"{flag!r} would reach the compiler as one flag",
                "Make each flag an item of its own: [-O3, -mavx].",
            )
        is_loose = flag.isalnum() and (previous is None or "=" in previous)
        if is_loose or flag in ("-Wa", "-Wl", "-Wp"):
            raise BadValueError(
                f"{flag!r} is only part of a flag",
                'Quote a flag that holds a comma, as in ["-Wl,-z,now"]. '
                "After a list's dash, a flag keeps its own: `- -O3`.",
            )
        if isinstance(raw, str) and (flag.endswith(",") or flag.count('"') % 2):
            raise BadValueError(
                f"text is split at every space, which leaves the flag {flag!r}",
                'Write a list: [-O3, "-DNAME=a b"].',
            )
    return flags


SWITCH = scalar("switch", _read_switch, type="boolean")
TEXT = scalar("text", str, type=["string", "number"])
VERSION = _version_kind(_as_typed_if_a_version, "Use numbers and dots only.")
RELEASE = _version_kind(parse_release, "Write it as 2.20 or 2.20.0.")
PYTHON = _version_kind(PythonVersion.parse, "Write it as 3.12, cp312 or 3.14-freethreaded.")
PATH = Kind("path", {"type": "string"}, read_path, holds_paths=True)
PROGRAM = Kind("program", {"type": "string"}, _read_program, holds_paths=True)
WORDS = list_of(TEXT, str.split, "list of words")
FLAGS = attrs.evolve(WORDS, read=_read_flags)
NAMES = list_of(TEXT, split_names, "list of names")
CODES = list_of(scalar("name", str.lower, **TEXT.schema), split_names, "list of names")
"""Names that tfcfg defines, which are all in lower case, however they are typed."""
LINES = list_of(scalar("line", _read_line, **TEXT.schema), split_lines, "list of lines")

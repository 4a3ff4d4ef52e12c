"""The types that a setting can have: how each is read from text, and its JSON Schema."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Generic, TypeVar

import attrs

from tfcfg.base import Version, listed
from tfcfg.base.tables import tables_beside
from tfcfg.base.versions import PythonVersion, parse_release

T = TypeVar("T")

CHECKS = tables_beside(__file__)

Raw = str | list[str]
"""A value as it was typed: YAML's own guess at a type is never used, so 3.10 stays 3.10."""

# Bazel expands `$(PREFIX)/include` itself, and the Context expands `~`.
_NOT_RELATIVE = ("/", "\\", "~", "$(")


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


def checked_as(name: str, text: str) -> str:
    """The text, once it has passed the checks of this name in kinds.yaml."""
    for check in CHECKS[name]:
        refused = re.search(check["refuse"], text) if "refuse" in check else None
        whole = re.fullmatch(check.get("require", "(?s).*"), text)
        if refused or not whole:
            problem = check["problem"].format(text=text, found=refused and refused[0])
            raise BadValueError(problem, check["fix"])
        text = whole[whole.lastindex or 0]
    return text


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
    path = checked_as("path", _single(raw))
    if folder is not None:
        checked_as("path in a setting", path)
    if folder is None or not path or re.match(r"[A-Za-z]:", path) or path.startswith(_NOT_RELATIVE):
        return path
    return os.path.abspath(os.path.join(folder, path))


def is_bare_name(program: str) -> bool:
    return "/" not in program and "\\" not in program


def _read_program(raw: Raw, folder: str | None) -> str:
    return _single(raw) if is_bare_name(_single(raw)) else read_path(raw, folder)


def _single(raw: Raw) -> str:
    if not isinstance(raw, str):
        raise BadValueError("a list was given where one value belongs", "Give a single value.")
    return checked_as("any value", raw)


def _read_flags(raw: Raw, folder: str | None) -> tuple[str, ...]:
    """Refuse the slips that YAML accepts, and that the compiler would refuse much later."""
    flags = WORDS.read(raw, folder)
    for previous, flag in zip((None, *flags), flags, strict=False):
        checked_as("flag", flag)
        is_loose = flag.isalnum() and (previous is None or "=" in previous)
        if is_loose or flag in ("-Wa", "-Wl", "-Wp"):
            raise BadValueError(
                f"{flag!r} is only part of a flag",
                'Quote a flag that holds a comma, as in ["-Wl,-z,now"]. '
                "After a list's dash, a flag keeps its own: `- -O3`.",
            )
        if isinstance(raw, str):
            checked_as("flag split from text", flag)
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
_LINE = scalar("line", lambda text: checked_as("rc line", text), **TEXT.schema)
LINES = list_of(_LINE, split_lines, "list of lines")

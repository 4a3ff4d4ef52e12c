"""Reading rc files and their imports, as Bazel's client does."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from tfcfg.base import MIB, Code, Finding, InputError, did_you_mean
from tfcfg.base.files import read_bytes
from tfcfg.bazel.syntax import SECTIONS, split_file

MAX_SIZE = 4 * MIB
"""Of all the files together, counting each as often as it is imported."""
MAX_IMPORTS = 1000
MAX_DEPTH = 100
"""Of imports within imports, and of configs within configs."""

_IMPORTS = ("import", "try-import")
_MAX_UNKNOWN_COMMANDS = 20
_WORKSPACE_PREFIX = "%workspace%/"
_BOM = "\ufeff"
_NOTHING: Mapping[Path, str] = MappingProxyType({})


class RcLine(NamedTuple):
    """`build:opt --copt -O3` has the command `build`, the config `opt` and two words."""

    command: str
    config: str | None
    words: tuple[str, ...]
    file: Path
    number: int
    place: str
    """`file:number` for a person: relative to the workspace, for a file inside it."""


class RcFiles(NamedTuple):
    """What some rc files say, in the order in which Bazel reads it."""

    lines: tuple[RcLine, ...]
    files: tuple[Path, ...]
    """Each path that was read or tried, whether or not it exists."""
    configs: frozenset[str]
    """The configs that are defined, for any command."""
    findings: tuple[Finding, ...]


def read_rc_files(
    paths: Iterable[Path], workspace: Path, *, cwd: Path, replacing: Mapping[Path, str] = _NOTHING
) -> RcFiles:
    """Read each of `paths` that can be read, once. Faults become findings, never exceptions.

    `replacing` stands in for the text of files that are about to be written.
    `cwd` is where Bazel would run, to which a relative import is relative.
    """
    reader = _Reader(workspace.absolute(), cwd.absolute(), replacing)
    distinct: dict[str, Path] = {}
    for path in paths:
        distinct.setdefault(os.path.realpath(path), path.absolute())
    try:
        for path in distinct.values():
            reader.read_top(path)
    except InputError as error:
        reader.findings += error.findings
    return RcFiles(
        tuple(reader.lines),
        tuple(dict.fromkeys(reader.tried)),
        frozenset(line.config for line in reader.lines if line.config is not None),
        tuple(dict.fromkeys(reader.findings)),
    )


def shown_path(path: Path, workspace: Path) -> str:
    return path.relative_to(workspace).as_posix() if path.is_relative_to(workspace) else str(path)


class _Reader:
    """Collects lines and findings. Raises InputError at a limit, past which nothing is read."""

    def __init__(self, workspace: Path, cwd: Path, replacing: Mapping[Path, str]) -> None:
        self.lines: list[RcLine] = []
        self.tried: list[Path] = []
        self.findings: list[Finding] = []
        self._workspace = workspace
        self._cwd = cwd
        self._replacing = {os.path.realpath(path): text for path, text in replacing.items()}
        self._seen: set[str] = set()
        self._size = 0
        self._imports = 0
        self._unknown_commands = 0

    def read_top(self, path: Path) -> None:
        text = self._load(path)
        if text is not None and (failure := self._read(path, text, {})):
            self.findings.append(failure)

    def _load(self, path: Path) -> str | None:
        """The text of a file; None if it cannot be read."""
        name = shown_path(path, self._workspace)
        self.tried.append(path)
        text = self._replacing.get(os.path.realpath(path))
        if text is None:
            try:
                # Bazel reads bytes, so that a comment in any encoding does no harm.
                content = read_bytes(path, limit=MAX_SIZE, place=name)
            except InputError as error:
                if error.findings[0].code == "unreadable-file":
                    return None
                raise
            text = content.decode("utf-8", "surrogateescape")
        self._size += len(text)
        if self._size > MAX_SIZE:
            raise _over_limit(f"the rc files hold more than {MAX_SIZE // MIB} MiB together", name)
        return text

    def _read(self, path: Path, text: str, importers: dict[str, str]) -> Finding | None:
        """Read a file up to its first failed `import`, which is returned: it may be forgiven."""
        name = shown_path(path, self._workspace)
        real_path = os.path.realpath(path)
        self._seen.add(real_path)
        if "\0" in text:
            self.findings.append(_not_text(name))
            return None
        if re.search(r"\r[^\r\n]", text):
            self.findings.append(_lone_carriage_return(name))
        for number, (first, *words) in _lines_of(text):
            place = f"{name}:{number}"
            command, colon, config = first.partition(":")
            if first in _IMPORTS:
                if failure := self._import(first, words, place, {**importers, real_path: name}):
                    return failure
            elif command not in SECTIONS:
                self._ignore(command, words, place)
            elif words:
                self.lines.append(
                    RcLine(command, config if colon else None, tuple(words), path, number, place)
                )
        return None

    def _import(
        self, verb: str, words: list[str], place: str, importers: dict[str, str]
    ) -> Finding | None:
        self._imports += 1
        if self._imports > MAX_IMPORTS:
            raise _over_limit(f"the rc files have more than {MAX_IMPORTS} imports", place)
        if len(importers) > MAX_DEPTH:
            raise _over_limit(f"imports are nested more than {MAX_DEPTH} deep", place)
        if len(words) != 1:
            self.findings.append(_malformed_import(verb, len(words), place))
            return None
        path = self._locate(words[0])
        name = shown_path(path, self._workspace)
        real_path = os.path.realpath(path)
        if real_path in importers:
            self.findings.append(_import_cycle([*importers.values(), name], place))
            return None
        if real_path in self._seen:
            self.findings.append(_read_twice(name, place))
        text = self._load(path)
        if text is None:
            return _missing_import(name, place) if verb == "import" else None
        failure = self._read(path, text, importers)
        if failure and verb == "try-import":
            self.findings.append(_forgiven(failure, place))
            return None
        return failure

    def _locate(self, word: str) -> Path:
        word = os.fsdecode(word.encode("utf-8", "surrogateescape"))  # The same bytes in any locale.
        if word.startswith(_WORKSPACE_PREFIX):
            return self._workspace / word.removeprefix(_WORKSPACE_PREFIX).lstrip("/")
        return self._cwd / word

    def _ignore(self, command: str, words: list[str], place: str) -> None:
        """Report a line that starts with no command. A file that is no rc file has thousands."""
        self._unknown_commands += 1
        if self._unknown_commands > _MAX_UNKNOWN_COMMANDS:
            return
        if command.startswith(_BOM):
            self.findings.append(_byte_order_mark(bool(words), place))
        else:
            self.findings.append(_unknown_command(command, place))


@lru_cache(maxsize=4)
def _lines_of(text: str) -> tuple[tuple[int, list[str]], ...]:
    """Making a plan reads the tree's long .bazelrc several times."""
    return tuple(split_file(text))


def _over_limit(message: str, place: str) -> InputError:
    return Code("over-limit").error(
        f"{message}, which is the limit", fix="Import fewer files, and each once.", place=place
    )


def _not_text(name: str) -> Finding:
    return Code("not-utf8").finding(
        "this file holds NUL bytes, as UTF-16 does, so Bazel cannot make out its lines",
        fix="Save it as UTF-8 without a byte-order mark. Windows PowerShell's `>` writes UTF-16.",
        place=name,
    )


def _lone_carriage_return(name: str) -> Finding:
    return Code("rc-ignored-lines").finding(
        "some lines end in a carriage return (CR) alone, which Bazel reads as a space",
        fix="Save the file with LF or CRLF line ends.",
        place=name,
    )


def _malformed_import(verb: str, count: int, place: str) -> Finding:
    return Code("rc-bad-import").finding(
        f"`{verb}` takes one path, and this line has {count} words after it",
        fix="Name one file, in double quotes if its path has a space.",
        place=place,
    )


def _missing_import(name: str, place: str) -> Finding:
    return Code("rc-bad-import").finding(
        f"cannot read {name}, which this line imports",
        fix="Create it, or use `try-import`. Only a path that starts with %workspace%/ is "
        "relative to the workspace; others are relative to the current directory.",
        place=place,
    )


def _forgiven(failure: Finding, place: str) -> Finding:
    return Code("rc-ignored-lines").finding(
        f"{failure.message}; Bazel silently skips the rest of what {place} imports",
        fix=failure.fix,
        place=failure.place,
    )


def _import_cycle(names: list[str], place: str) -> Finding:
    return Code("rc-import-cycle").finding(
        f"the imports go round in a circle: {' > '.join(names)}", place=place
    )


def _read_twice(name: str, place: str) -> Finding:
    return Code("rc-read-twice").finding(
        f"{name} has been read before, so its options count twice", place=place
    )


def _byte_order_mark(line_is_lost: bool, place: str) -> Finding:
    consequence = "this line" if line_is_lost else "any option put on this line"
    return Code("rc-byte-order-mark").finding(
        f"a byte-order mark (BOM) makes Bazel ignore {consequence}", place=place
    )


def _unknown_command(command: str, place: str) -> Finding:
    if command == "try-import-if-bazel-version":
        return Code("rc-ignored-lines").finding(
            "tfcfg does not follow this conditional import, which older Bazels ignore too",
            fix="To see the file's options, pass it as --bazelrc=FILE before the command.",
            place=place,
        )
    # Anything but a plain word may be the continuation of a credential.
    is_plain = len(command) < 20 and command.replace("-", "").isalpha()
    subject = f"`{command}`" if is_plain else "the first word"
    hint = did_you_mean(command, [*SECTIONS, *_IMPORTS]) if is_plain else ""
    return Code("rc-ignored-lines").finding(
        f"{subject} is not a Bazel command, so Bazel ignores this line",
        fix=f"{hint}Start the line with a command, such as `build`, and a plain space.",
        place=place,
    )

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
_SAVE_AS_UTF8 = (
    "Save it as UTF-8 without a byte-order mark. Windows PowerShell's `>` writes UTF-16."
)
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
            if not os.path.exists(path):  # The usual case, for a `try-import`.
                return None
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
            message = "this file holds NUL bytes, as UTF-16 does, so Bazel cannot read its lines"
            self.findings.append(Code("not-utf8").finding(message, fix=_SAVE_AS_UTF8, place=name))
            return None
        if re.search(r"\r[^\r\n]", text):
            message = "some lines end in a carriage return (CR) alone, which Bazel reads as a space"
            self._ignored(message, "Save the file with LF or CRLF line ends.", name)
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
            message = f"`{verb}` takes one path, and this line has {len(words)} words after it"
            fix = "Name one file, in double quotes if its path has a space."
            self.findings.append(Code("rc-bad-import").finding(message, fix=fix, place=place))
            return None
        path = self._locate(words[0])
        name = shown_path(path, self._workspace)
        real_path = os.path.realpath(path)
        if real_path in importers:
            message = f"the imports go round in a circle: {' > '.join([*importers.values(), name])}"
            self.findings.append(Code("rc-import-cycle").finding(message, place=place))
            return None
        if real_path in self._seen:
            message = f"{name} has been read before, so its options count twice"
            self.findings.append(Code("rc-read-twice").finding(message, place=place))
        text = self._load(path)
        if text is None:
            message = f"cannot read {name}, which this line imports"
            return Code("rc-bad-import").finding(message, place=place) if verb == "import" else None
        failure = self._read(path, text, importers)
        if failure and verb == "try-import":
            message = f"{failure.message}; Bazel silently skips the rest of what {place} imports"
            self._ignored(message, failure.fix, failure.place)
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
            lost = "this line" if words else "any option put on this line"
            message = f"a byte-order mark (BOM) makes Bazel ignore {lost}"
            self.findings.append(Code("rc-byte-order-mark").finding(message, place=place))
        elif command == "try-import-if-bazel-version":
            message = "tfcfg does not follow this conditional import, which older Bazels ignore too"
            fix = "To see the file's options, pass it as --bazelrc=FILE before the command."
            self._ignored(message, fix, place)
        else:
            # Anything but a plain word may be the continuation of a credential.
            is_plain = len(command) < 20 and command.replace("-", "").isalpha()
            subject = f"`{command}`" if is_plain else "the first word"
            hint = did_you_mean(command, [*SECTIONS, *_IMPORTS]) if is_plain else ""
            fix = f"{hint}Start the line with a command, such as `build`, and a plain space."
            self._ignored(
                f"{subject} is not a Bazel command, so Bazel ignores this line", fix, place
            )

    def _ignored(self, message: str, fix: str, place: str | None) -> None:
        self.findings.append(Code("rc-ignored-lines").finding(message, fix=fix, place=place))


@lru_cache(maxsize=4)
def _lines_of(text: str) -> tuple[tuple[int, list[str]], ...]:
    """Making a plan reads the tree's long .bazelrc several times."""
    return tuple(split_file(text))


def _over_limit(message: str, place: str) -> InputError:
    return Code("over-limit").error(
        f"{message}, which is the limit", fix="Import fewer files, and each once.", place=place
    )

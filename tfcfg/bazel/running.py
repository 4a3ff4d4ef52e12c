"""Running Bazel: its log, its lock and its queries."""

from __future__ import annotations

import hashlib
import os
import re
import shlex
import shutil
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile, gettempdir
from typing import IO, NamedTuple

import attrs
from filelock import FileLock, Timeout

from tfcfg.base import Span, Version, writer
from tfcfg.bazel.redaction import redacted
from tfcfg.bazel.syntax import quote, split_line
from tfcfg.host import Host
from tfcfg.host.streaming import run_streaming, without_escapes
from tfcfg.host.tools import bazel_version

_ERASE_LINE_ABOVE = "\x1b[1A\x1b[K"
_TALLEST_PROGRESS_BAR = 200

# Before, one option turned off all of the workspace's rc files, and .bazelrc was the user's.
_HAS_WORKSPACE_RC = Span("0.18")
_PLAIN = ("--curses=no", "--color=no")
_IMPORT_LINE = re.compile(r"(?m)^[ \t]*(?:try-)?import[\w-]*[ \t].*")


class Screen:
    """Turns a program's output into text to show and lines to keep, both without credentials."""

    def __init__(self, *, erasable: bool) -> None:
        self._held_back = _TALLEST_PROGRESS_BAR if erasable else 0
        self._lines: list[str] = []
        self._unended: list[bytes] = []

    def feed(self, chunk: bytes) -> tuple[str, list[str]]:
        """Only whole lines come out, since a chunk may end in the middle of a secret."""
        ended, newline, rest = chunk.rpartition(b"\n")
        if not newline:
            self._unended.append(rest)
            return "", []
        text = b"".join([*self._unended, ended, newline]).decode(errors="replace")
        self._unended = [rest]
        shown = redacted(text)
        for line in shown.replace("\r", "").split("\n")[:-1]:
            if "\x1b" in line:
                del self._lines[max(0, len(self._lines) - line.count(_ERASE_LINE_ABOVE)) :]
                # A colour code may have hidden where a word starts.
                self._lines.append(redacted(without_escapes(line)))
            else:
                self._lines.append(line)
        final = max(0, len(self._lines) - self._held_back)
        kept, self._lines = self._lines[:final], self._lines[final:]
        return shown, kept

    def finish(self) -> tuple[str, list[str]]:
        self._held_back = 0
        shown, kept = self.feed(b"\n")
        return (shown, kept) if kept[-1] else (shown.removesuffix("\n"), kept[:-1])


class Ran(NamedTuple):
    """How a program ended, and where its output starts in the log."""

    name: str
    status: int
    offset: int
    lines_before: int


@attrs.define
class Log:
    file: IO[bytes]
    name: str | None
    """What findings call the file. None if it is not kept."""
    show: Callable[[str], None]
    terminal_width: int | None = None
    """With a width, Bazel draws its live progress bar."""
    _line_count: int = 0

    def say(self, text: str) -> None:
        self.keep(text)
        self.show(f"{redacted(text)}\n")

    def keep(self, text: str) -> None:
        """Add to the file, without showing it."""
        self._write(redacted(text).split("\n"))

    def run(
        self, host: Host, argv: Sequence[str], cwd: Path, *, answer: IO[bytes] | None = None
    ) -> Ran:
        """Run a program. A query's `answer` goes to that file, and its messages are not shown."""
        self._write([f"$ {shlex.join(map(redacted, argv))}"])
        offset, lines_before = self.file.tell(), self._line_count
        screen = Screen(erasable=self.terminal_width is not None)

        def take(shown: str, kept: list[str]) -> None:
            self._write(kept)
            if shown and answer is None:
                self.show(shown)

        try:
            status = run_streaming(
                host, argv, cwd, lambda chunk: take(*screen.feed(chunk)), stdout=answer
            )
        finally:
            take(*screen.finish())
        return Ran(Path(argv[0]).name, status, offset, lines_before)

    def lines_of(self, ran: Ran) -> Iterator[bytes]:
        """The output of the program that ran last. Read all of it before the log goes on."""
        self.file.seek(ran.offset)
        return iter(self.file)

    def tail(self, ran: Ran) -> str | None:
        lines = deque(self.lines_of(ran), maxlen=5)
        return "\n".join(line.decode(errors="replace").rstrip()[:200] for line in lines) or None

    def _write(self, lines: Sequence[str]) -> None:
        if lines:
            self.file.write("\n".join([*lines, ""]).encode(errors="replace"))
            self.file.flush()
            self._line_count += sum(line.count("\n") + 1 for line in lines)


class NoAnswerError(Exception):
    """A query failed, which says nothing about the build. Its argument is the evidence."""


@attrs.frozen
class Bazel:
    program: str
    root: Path
    host: Host
    log: Log
    scratch: Path
    """A private folder, from `exclusive_use`."""
    files: Sequence[writer.File] = ()
    """Generated files. Bazel and scripts get this text, whatever the workspace holds just then."""
    variables: Mapping[Path, str] = attrs.field(factory=dict)
    """For a file that a repository rule reads, the variable in which the rule takes other text."""
    startup: tuple[str, ...] = ()

    @property
    def version(self) -> Version | None:
        return bazel_version(self.host, self.program, self.root).version

    def run(self, command: str, arguments: Sequence[str], *own: str) -> Ran:
        """Run a command whose progress the user sees. Our `own` options win over the user's."""
        width = self.log.terminal_width
        options = ["--curses=yes", f"--terminal_columns={width}"] if width else list(_PLAIN)
        if width and not self.host.environ.get("NO_COLOR"):
            options.append("--color=yes")
        # After a `--`, no option counts.
        end = arguments.index("--") if "--" in arguments else len(arguments)
        return self._run([command, *options, *arguments[:end], *own, *arguments[end:]])

    @contextmanager
    def answer(self, command: str, arguments: Sequence[str]) -> Iterator[IO[bytes]]:
        """What a query prints, as a file, since it can be very large. Raise NoAnswerError."""
        with TemporaryFile() as answer:
            ran = self._run([command, *_PLAIN, *arguments], answer)
            if ran.status:
                raise NoAnswerError(self.log.tail(ran))
            answer.seek(0)
            yield answer

    def run_script(self, argv: Sequence[str]) -> Ran:
        """Run a program of the workspace, such as `bazel-bin/pack`, at the top of that."""
        texts = self._unwritten()
        with TemporaryDirectory(dir=self.scratch) as folder:
            top = _mirror(self.root, Path(folder), texts) if texts else self.root
            return self.log.run(self.host, [str(self.root / argv[0]), *argv[1:]], top)

    def _unwritten(self) -> dict[Path, str]:
        """This is asked anew for each program, since someone may run `tfcfg write` at any time."""
        stale = writer.stale(self.files)
        return {file.path: file.text for file in self.files if file in stale}

    def _run(self, words: Sequence[str], answer: IO[bytes] | None = None) -> Ran:
        texts = self._unwritten()
        given = {name: texts.pop(path) for path, name in self.variables.items() if path in texts}
        host = self.host.with_environ({**self.host.environ, **given})
        with TemporaryDirectory(dir=self.scratch) as folder:
            rc_options = (
                self._rc_options(_RcCopies(self.root, Path(folder), texts)) if texts else []
            )
            argv = [self.program, *rc_options, *self.startup, *words]
            return self.log.run(host, argv, self.root, answer=answer)

    def _rc_options(self, copies: _RcCopies) -> list[str]:
        """Copies of the workspace's rc file and the home folder's, in Bazel's order."""
        paths = [self.root / ".bazelrc", Path(self.host.expand_home("~/.bazelrc"))]
        in_place_of = ["--noworkspace_rc", "--nohome_rc"]
        if (version := self.version) and not _HAS_WORKSPACE_RC.covers(version):
            paths, in_place_of = paths[:1], []
        distinct = {os.path.realpath(path): path for path in paths}
        imports = [f"import {quote(c)}\n" for c in map(copies.of, distinct.values()) if c]
        top = copies.folder / "all.bazelrc"
        top.write_bytes(os.fsencode("".join(imports)))
        return [*in_place_of, f"--bazelrc={top}"]


class _RcCopies:
    """Copies of rc files that import each other as the originals do. Some get other text."""

    def __init__(self, root: Path, folder: Path, texts: Mapping[Path, str]) -> None:
        self.folder = folder
        self._root = root
        self._texts = {os.path.realpath(path): text for path, text in texts.items()}
        self._copies: dict[str, Path] = {}

    def of(self, path: Path) -> str | None:
        """The path of the copy. None for a file that Bazel could not read either."""
        real = os.path.realpath(path)
        if real not in self._copies:
            if real not in self._texts and not (path.is_file() and os.access(path, os.R_OK)):
                return None
            text = self._texts.get(real)
            if text is None:
                text = path.read_bytes().decode("utf-8", "surrogateescape")
            copy = self._copies[real] = self.folder / f"{len(self._copies)}-{path.name}"
            copy.write_bytes(writer.File(copy, _IMPORT_LINE.sub(self._import, text)).content)
        return self._copies[real].as_posix()

    def _import(self, line: re.Match[str]) -> str:
        *verb, name = split_line(line[0])
        copy = self.of(self._root / re.sub(r"^%workspace%/+", "", name))
        return " ".join(map(quote, [*verb, copy])) if verb and copy else line[0]


def _mirror(original: Path, folder: Path, texts: Mapping[Path, str]) -> Path:
    """Make `folder` look like `original`, by links, but with these texts in their files."""
    changed = {path.relative_to(original).parts[0] for path in texts}
    for entry in original.iterdir() if original.is_dir() else ():
        if entry.name not in changed:
            (folder / entry.name).symlink_to(entry, entry.is_dir())
    for name in changed:
        if (path := original / name) in texts:
            (folder / name).write_bytes(writer.File(path, texts[path]).content)
        else:
            (folder / name).mkdir()
            _mirror(path, folder / name, {p: t for p, t in texts.items() if path in p.parents})
    return folder


@contextmanager
def exclusive_use(root: Path, show: Callable[[str], None]) -> Iterator[Path]:
    """Wait until no other run uses the workspace's Bazel, and give a private temporary folder.

    Neither is in the workspace. If this process is killed, the system frees the lock, and the
    next run removes the folder.
    """
    # Each user has an output base of their own, and may not open the lock of another.
    user = 0 if sys.platform == "win32" else os.getuid()
    name = f"tfcfg-{user}-{hashlib.sha256(os.fsencode(root.resolve())).hexdigest()[:12]}"
    # Two shells must find the same lock, even if each has its own TMPDIR.
    lock = FileLock(Path("/tmp" if os.access("/tmp", os.W_OK) else gettempdir(), f"{name}.lock"))
    try:
        held = lock.acquire(timeout=0)
    except Timeout:
        show("Waiting for another tfcfg run in this workspace to end.\n")
        held = lock.acquire()
    with held:
        for abandoned in Path(gettempdir()).glob(f"{name}-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with TemporaryDirectory(prefix=f"{name}-", ignore_cleanup_errors=True) as scratch:
            yield Path(scratch)

"""The one writer: it stages every file first, then replaces each one atomically."""

import errno
import os
import re
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from difflib import unified_diff
from pathlib import Path

import attrs

from tfcfg.base.findings import Code

if sys.platform != "win32":
    import fcntl


FOOTNOTE = "# For tfcfg build: "
"""Starts a last line that says how a file came about. It does not make the file out of date."""

_TEMPORARY_NAME = ".tfcfg-{}.tmp"
_LOCK_ATTEMPTS = 50
_ADVICE = {
    errno.EROFS: "Mount it for writing, or print the result with --stdout.",
    errno.ENOSPC: "Free some space on that disk, then run the command again.",
    errno.EACCES: "Check who owns the file and its folder, then run the command again.",
}


@attrs.frozen
class File:
    """A file with exactly this text. Bytes that were not UTF-8 in a path come back unchanged."""

    path: Path
    text: str

    @property
    def content(self) -> bytes:
        return self.text.encode("utf-8", "surrogateescape")


@attrs.frozen
class Copy(File):
    """A backup, which may hold a secret. It gets its original's mode and owner; git ignores it."""

    original: Path


@attrs.frozen
class Symlink:
    path: Path
    target: str


@attrs.frozen
class Absent:
    """A file that must not exist."""

    path: Path


Output = File | Symlink | Absent


def with_lines(text: str, *lines: str) -> str:
    """The text of a user's file with these lines added, which end as its own do."""
    line_end = "\r\n" if "\r\n" in text else "\n"
    unended = line_end if text and not text.endswith("\n") else ""
    return text + unended + "".join(line + line_end for line in lines)


def stale(outputs: Iterable[Output]) -> list[Output]:
    """The outputs that differ from what is on disk."""
    return [output for output in outputs if not _is_current(output, footnote=False)]


def diff(outputs: Iterable[Output], root: Path) -> str:
    """What `write` would change, as a unified diff with paths relative to `root`."""
    lines: list[str] = []
    for output in stale(outputs):
        name = Path(os.path.relpath(output.path, root)).as_posix()
        lines += unified_diff(_lines(on_disk(output)), _lines(output), f"a/{name}", f"b/{name}")
    unended = "\n\\ No newline at end of file\n"
    return "".join(line if line.endswith("\n") else line + unended for line in lines)


def write(outputs: Iterable[Output]) -> list[Path]:
    """Bring the outputs up to date, and return the paths that changed."""
    outputs = list(outputs)
    changes = [output for output in outputs if not _is_current(output, footnote=True)]
    with ExitStack() as cleanup:
        for folder in {_destination(output).parent for output in outputs}:
            _claim(folder, cleanup)
        # A full disk or a read-only folder shows while staging, before anything is replaced.
        staged = [_stage(output, cleanup) for output in changes]
        for copy in (output for output in changes if isinstance(output, Copy)):
            _hide_from_git(copy.path)
        for temporary, destination in staged:
            with reporting(destination):
                if temporary:
                    _replace(temporary, destination)
                else:
                    destination.unlink(missing_ok=True)
    return [output.path for output in changes]


def on_disk(output: Output) -> Output:
    path = output.path
    with reporting(path):
        if path.is_symlink() and not isinstance(output, File):
            return Symlink(path, os.readlink(path))
        if not path.exists():  # This comes first, since another run may be creating the file.
            return Absent(path)
        if not path.is_file():  # Reading a pipe would hang, and a device must not be replaced.
            kind = "directory" if path.is_dir() else "pipe or device"
            raise Code("unwritable-file").error(
                f"cannot update this file: it is a {kind}",
                fix="Move it out of the way, then run the command again.",
                place=str(path),
            )
        return File(path, path.read_bytes().decode("utf-8", "surrogateescape"))


def _is_current(output: Output, *, footnote: bool) -> bool:
    found = on_disk(output)
    if isinstance(output, File) and isinstance(found, File):
        if footnote:
            return found.text == output.text
        return _without_footnote(found.text) == _without_footnote(output.text)
    return found == output


def _without_footnote(text: str) -> str:
    return re.sub(rf"\n{FOOTNOTE}.*\n\Z", "", text)


def _lines(output: Output) -> list[str]:
    if isinstance(output, File):
        return _without_footnote(output.text).splitlines(keepends=True)
    return [f"symlink to {output.target}\n"] if isinstance(output, Symlink) else []


def _stage(output: Output, cleanup: ExitStack) -> tuple[Path | None, Path]:
    """Prepare an output beside its destination; return the temporary path and the destination."""
    if isinstance(output, Absent):
        return None, output.path
    destination = _destination(output)
    temporary = destination.with_name(_TEMPORARY_NAME.format(os.urandom(6).hex()))
    with reporting(output.path):
        if not destination.parent.is_dir():
            destination.parent.mkdir(parents=True, exist_ok=True)
            _claim(destination.parent, cleanup)
        cleanup.callback(_discard, temporary)
        if isinstance(output, Symlink):
            temporary.symlink_to(output.target)
            return temporary, destination
        with temporary.open("xb") as stream:
            model = output.original if isinstance(output, Copy) else destination
            if model.exists():
                _take_mode_and_owner(temporary, model.stat())
            stream.write(output.content)
            stream.flush()
            os.fsync(stream.fileno())
    return temporary, destination


def _destination(output: Output) -> Path:
    """Writing to the end of a link keeps the user's link."""
    return Path(os.path.realpath(output.path)) if isinstance(output, File) else output.path


def _take_mode_and_owner(path: Path, model: os.stat_result) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # A user may choose the group, and only root the owner.
            os.chown(path, -1, model.st_gid)
            os.chown(path, model.st_uid, -1)
    path.chmod(stat.S_IMODE(model.st_mode))


def _hide_from_git(path: Path) -> None:
    """List the file in this clone's own `info/exclude`, which is not committed as .gitignore is."""
    path = Path(os.path.realpath(path))
    if not (top := next((folder for folder in path.parents if (folder / ".git").exists()), None)):
        return
    with reporting(git := top / ".git"):
        if git.is_file():  # In a submodule or a further work tree, it names the real folder.
            git = top / os.fsdecode(git.read_bytes()).removeprefix("gitdir:").strip()
        if (git / "commondir").is_file():
            git /= os.fsdecode((git / "commondir").read_bytes()).strip()
        if git.is_dir():
            pattern = re.sub(r"[][\\*? ]", r"\\\g<0>", path.relative_to(top).as_posix())
            (git / "info").mkdir(exist_ok=True)
            with (git / "info/exclude").open("ab") as patterns:
                patterns.write(os.fsencode(f"\n/{pattern}\n"))


def _replace(temporary: Path, destination: Path) -> None:
    try:
        os.replace(temporary, destination)
    except OSError as error:
        if error.errno != errno.EBUSY:
            raise
        # A file that is mounted into a container cannot be replaced, only written over.
        destination.write_bytes(temporary.read_bytes())


def _claim(folder: Path, cleanup: ExitStack) -> None:
    """Remove the temporary files that a killed tfcfg left. Every living one holds a lock."""
    if sys.platform == "win32":
        return
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        cleanup.callback(os.close, descriptor)
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            for abandoned in folder.glob(_TEMPORARY_NAME.format("*")):
                abandoned.unlink()
        # Another tfcfg may be clearing the folder, which takes a moment. Waiting for longer could
        # hang, since people also lock a folder around a command, with flock(1).
        for _ in range(_LOCK_ATTEMPTS):
            with suppress(BlockingIOError):
                fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
                return
            time.sleep(0.01)


def _discard(temporary: Path) -> None:
    if os.path.lexists(temporary):
        temporary.unlink()


@contextmanager
def reporting(path: Path) -> Iterator[None]:
    """Turn a failure to write there into an error with a way out."""
    try:
        yield
    except OSError as error:
        raise Code("unwritable-file").error(
            f"cannot update this file: {error.strerror}",
            fix=_ADVICE.get(error.errno or 0, "Check the path, then run the command again."),
            place=str(path),
        ) from error

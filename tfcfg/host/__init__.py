"""The only door to the machine: its programs, its PATH and its files outside the tree."""

from __future__ import annotations

import copy
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from glob import escape, glob
from itertools import filterfalse
from pathlib import Path
from platform import machine
from threading import Thread
from typing import IO, NamedTuple

from tfcfg.base import MIB, Code, InputError, System, SystemName

MAX_OUTPUT = 16 * MIB
"""Characters, on each of stdout and stderr."""

_EVIDENCE_LINES = 5
_EVIDENCE_WIDTH = 200

OPERATING_SYSTEMS = tuple(map(str, System))

_ARCH_ALIASES = {"amd64": "x86_64", "x64": "x86_64", "x86-64": "x86_64", "arm64": "aarch64"}
_SYSTEMS = {"darwin": System.MACOS, "win32": System.WINDOWS}
_TOOL_RECORDS = ("uv-receipt.toml", "pipx_metadata.json")
_IN_UV_CACHE = r"[\\/](archive|builds|environments)-v[0-9]+[\\/]"


class TimeLimitError(InputError):
    """A program gave no answer in time. On a slow machine, that proves nothing about it."""


class Completed(NamedTuple):
    """How a program ended. A negative status is the signal that killed it."""

    argv: tuple[str, ...]
    status: int
    stdout: str
    stderr: str

    @property
    def output(self) -> str:
        return self.stdout + self.stderr

    @property
    def excerpt(self) -> str | None:
        """The end of the output, short enough to quote in a finding."""
        lines = self.output.strip().splitlines()[-_EVIDENCE_LINES:]
        return "\n".join(line[:_EVIDENCE_WIDTH] for line in lines) or None

    def checked(self) -> Completed:
        """This result if the program succeeded; otherwise raise InputError."""
        if self.status > 0:
            raise program_failure(self.argv, f"failed with exit status {self.status}", self.excerpt)
        if self.status < 0:
            raise program_failure(self.argv, f"was killed by signal {-self.status}", self.excerpt)
        return self


def _run(
    argv: tuple[str, ...], stdin: str, cwd: str | None, environ: Mapping[str, str], limit: float
) -> Completed:
    """Raise InputError if the program cannot start, takes over `limit` seconds, or floods."""
    try:
        process = subprocess.Popen(
            argv,
            stdin=subprocess.PIPE if stdin else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=cwd,
            env={**environ, "LANGUAGE": "en"},  # Output is matched in English.
            encoding="utf-8",
            errors="surrogateescape",
            start_new_session=True,
        )
    except OSError as error:
        raise program_failure(argv, f"cannot be started: {error.strerror}") from error
    try:
        stdout, stderr = _communicate(process, stdin, time.monotonic() + limit)
    except BaseException as error:
        _kill_group(process)
        process.wait()
        if isinstance(error, subprocess.TimeoutExpired):
            failure = program_failure(argv, f"gave no answer within {limit:g} seconds")
            raise TimeLimitError(*failure.findings) from None
        raise
    if max(len(stdout), len(stderr)) > MAX_OUTPUT:
        raise program_failure(argv, f"printed more than {MAX_OUTPUT // MIB} MiB")
    return Completed(argv, process.returncode, stdout, stderr)


def _communicate(process: subprocess.Popen[str], stdin: str, deadline: float) -> tuple[str, str]:
    """As `Popen.communicate`, which would keep all that a runaway program prints."""
    printed: dict[IO[str] | None, str] = {}

    def feed(pipe: IO[str]) -> None:
        with suppress(OSError), pipe:  # The program need not read its input.
            pipe.write(stdin)

    def drain(pipe: IO[str]) -> None:
        with pipe:
            printed[pipe] = pipe.read(MAX_OUTPUT + 1)
        if len(printed[pipe]) > MAX_OUTPUT:
            _kill_group(process)

    jobs = ((feed, process.stdin), (drain, process.stdout), (drain, process.stderr))
    threads = [Thread(target=job, args=[pipe], daemon=True) for job, pipe in jobs if pipe]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(deadline - time.monotonic())
        if thread.is_alive():
            raise subprocess.TimeoutExpired(process.args, 0)
    process.wait(deadline - time.monotonic())
    return printed[process.stdout], printed[process.stderr]


def _kill_group(process: subprocess.Popen[str]) -> None:
    """Wrappers and compiler drivers start children, which must go too."""
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def program_failure(argv: Sequence[str], what: str, evidence: str | None = None) -> InputError:
    # An inline script is ours, and would only bury the name of the program.
    command = shlex.join("..." if "\n" in word else word for word in argv)
    return Code("program-failed").error(
        f"`{command}` {what}", fix="Repair that program, or choose another.", evidence=evidence
    )


def canonical_arch(name: str) -> str:
    """An architecture by the name that Linux gives it."""
    return _ARCH_ALIASES.get(name.lower(), name.lower())


class Host:
    """The machine that builds. Facts are probed on demand, and each program runs only once.

    `os` (linux, macos or windows) and `arch` default to this machine's. `environ` supplies PATH
    and HOME and is what programs run in; it defaults to the process's own. Upstream's variables
    are never taken from it: they come in through `Settings.with_environ`.

    Subclass it to describe a machine that is not there.
    """

    def __init__(
        self,
        *,
        os: SystemName | None = None,
        arch: str | None = None,
        environ: Mapping[str, str] | None = None,
    ) -> None:
        if os not in (None, *OPERATING_SYSTEMS):
            raise ValueError(f"os must be one of {', '.join(OPERATING_SYSTEMS)}, not {os!r}")
        self.os = System(os or _SYSTEMS.get(sys.platform, System.LINUX))
        self.arch = canonical_arch(arch or machine())
        self.environ = _process_environ() if environ is None else dict(environ)
        self._results: dict[object, Completed | InputError] = {}

    def which(self, name: str) -> str | None:
        """The executable with this name on PATH, or at this path. Symlinks are kept."""
        found = shutil.which(name, path=self.environ.get("PATH", os.defpath))
        return found and str(Path(found).absolute())

    def run(
        self, argv: Sequence[str], *, stdin: str = "", cwd: str | None = None, limit: float = 120
    ) -> Completed:
        """Run a program. Raise InputError if it cannot start or outlasts `limit` seconds."""
        call = (tuple(argv), stdin, cwd)
        if call not in self._results:
            try:
                self._results[call] = _run(*call, self.environ, limit)
            except InputError as error:
                self._results[call] = error
        result = self._results[call]
        if isinstance(result, InputError):
            raise result
        return result

    def with_environ(self, environ: Mapping[str, str]) -> Host:
        """The same machine, with another environment for its programs."""
        host = copy.copy(self)
        host.environ, host._results = dict(environ), {}
        return host

    def home_folder(self) -> str | None:
        return self.environ.get("HOME") or self.environ.get("USERPROFILE")

    def expand_home(self, path: str) -> str:
        """The path with this host's home folder in place of a leading `~`."""
        home = self.home_folder()
        return home + path[1:] if home and path[:2] in ("~", "~/", f"~{os.sep}") else path

    def exists(self, path: str) -> bool:
        return os.path.exists(path)

    def is_dir(self, path: str) -> bool:
        return os.path.isdir(path)

    def is_symlink(self, path: str) -> bool:
        return os.path.islink(path)

    def real_path(self, path: str) -> str:
        return os.path.realpath(path)

    def list_dir(self, path: str) -> list[str]:
        """The names in a folder, sorted; none if it cannot be listed."""
        try:
            return sorted(os.listdir(path))
        except OSError:
            return []

    def glob(self, folder: str, pattern: str) -> list[str]:
        """The paths under `folder` that match, sorted. Only `pattern` holds wildcards."""
        return sorted(glob(os.path.join(escape(folder), pattern)))

    def read_text(self, path: str) -> str | None:
        """A header, a /proc entry or the like; None if it cannot be read."""
        try:
            return Path(path).read_text(encoding="utf-8-sig", errors="replace")
        except OSError:
            return None

    def read_bytes(self, path: str, *, limit: int) -> bytes | None:
        """None if the file is larger than `limit` bytes, or cannot be read."""
        try:
            return Path(path).read_bytes() if Path(path).stat().st_size <= limit else None
        except OSError:
            return None

    def free_bytes(self, folder: str) -> int | None:
        """The free space on the disk that holds `folder`, or would hold it. None if unknown."""
        for candidate in (Path(folder), *Path(folder).parents):
            with suppress(OSError):
                return shutil.disk_usage(candidate).free
        return None


def _process_environ() -> dict[str, str]:
    """The environment of the user's shell, without what `uvx` or `pipx run` puts first on PATH."""
    environ = dict(os.environ)
    if "PATH" in environ:
        folders = environ["PATH"].split(os.pathsep)
        environ["PATH"] = os.pathsep.join(filterfalse(_is_made_for_tfcfg, folders))
    return environ


def _is_made_for_tfcfg(folder: str) -> bool:
    """True for the programs of an environment that uv or pipx manages, and may remove any time."""
    if os.path.dirname(folder) == sys.prefix:
        if any(os.path.exists(os.path.join(sys.prefix, name)) for name in _TOOL_RECORDS):
            return True
    return bool(re.search(_IN_UV_CACHE, folder))

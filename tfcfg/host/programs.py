"""Running a program: an argument list, a time limit, and nothing left behind."""

from __future__ import annotations

import os
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from threading import Thread
from typing import IO, NamedTuple

from tfcfg.base.files import MIB
from tfcfg.base.findings import Code, InputError, Severity

PROGRAM_FAILED = Code(
    "program-failed", Severity.ERROR, "A program that tfcfg asks for a fact fails or hangs."
)

MAX_OUTPUT = 16 * MIB
"""Characters, on each of stdout and stderr."""

_EVIDENCE_LINES = 5
_EVIDENCE_WIDTH = 200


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
            raise _failure(self.argv, f"failed with exit status {self.status}", self.excerpt)
        if self.status < 0:
            raise _failure(self.argv, f"was killed by signal {-self.status}", self.excerpt)
        return self


class Call(NamedTuple):
    argv: tuple[str, ...]
    stdin: str
    cwd: str | None


class Running:
    """A program that has been started. Making one raises InputError if it cannot start."""

    def __init__(self, call: Call, environ: Mapping[str, str]) -> None:
        self._call = call
        try:
            self._process = subprocess.Popen(
                call.argv,
                stdin=subprocess.PIPE if call.stdin else subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=call.cwd,
                env=environ,
                encoding="utf-8",
                errors="surrogateescape",
                start_new_session=True,
            )
        except OSError as error:
            raise _failure(call.argv, f"cannot be started: {error.strerror}") from error

    def finish(self, limit: float) -> Completed:
        """Wait for the end. Raise InputError if that takes over `limit` seconds, or it floods."""
        process, argv = self._process, self._call.argv
        try:
            stdout, stderr = _communicate(process, self._call.stdin, time.monotonic() + limit)
        except BaseException as error:
            _kill_group(process)
            process.wait()
            if isinstance(error, subprocess.TimeoutExpired):
                failure = _failure(argv, f"gave no answer within {limit:g} seconds")
                raise TimeLimitError(*failure.findings) from None
            raise
        if max(len(stdout), len(stderr)) > MAX_OUTPUT:
            raise _failure(argv, f"printed more than {MAX_OUTPUT // MIB} MiB")
        return Completed(argv, process.returncode, stdout, stderr)

    def stop(self) -> None:
        """In place of `finish`, when the answer is not needed."""
        with self._process:
            _kill_group(self._process)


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


def _failure(argv: tuple[str, ...], what: str, evidence: str | None = None) -> InputError:
    # An inline script is ours, and would only bury the name of the program.
    command = shlex.join("..." if "\n" in word else word for word in argv)
    return PROGRAM_FAILED.error(
        f"`{command}` {what}", fix="Repair that program, or choose another.", evidence=evidence
    )

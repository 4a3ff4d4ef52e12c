"""Running a program that may take hours: no time limit, and its output passed on as it comes."""

import os
import re
import select
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, AnyStr

from tfcfg.host import Host, program_failure

_CHUNK = 1 << 20
_SECONDS_TO_STOP = 60
_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
# Colours and cursor movements; titles and hyperlinks; and Buildkite's time stamps.
_ESCAPE = r"\x1b(?:\[[0-?]{0,99}[@-~]|\][^\a\x1b\n]{0,1000}(?:\a|\x1b\\)|\(B|_bk;t=[0-9]+\a?)"


def without_escapes(text: AnyStr) -> AnyStr:
    """A program's output without the colour codes and other instructions to a terminal."""
    if isinstance(text, bytes):
        return re.sub(_ESCAPE.encode(), b"", text) if b"\x1b" in text else text
    return re.sub(_ESCAPE, "", text) if "\x1b" in text else text


def run_streaming(
    host: Host,
    argv: Sequence[str],
    cwd: Path,
    on_output: Callable[[bytes], None],
    *,
    stdout: IO[bytes] | None = None,
) -> int:
    """Run a program to its end, and return its exit status.

    `on_output` gets all that it prints, except what goes to the file `stdout`. Ctrl-C, SIGTERM, a
    hang-up or an exception interrupts the program, and takes its own course once that has ended.
    """
    child = _Child()
    # The signals are caught before the program starts, so that none can leave it running alone.
    with signals_deferred(child.stop), child.started(host, argv, cwd, stdout) as process:
        pipe = process.stderr or process.stdout
        assert pipe is not None
        chunks = iter(lambda: _read(process, pipe), b"")
        try:
            for chunk in chunks:
                on_output(chunk)
        except BaseException:  # After a hang-up, for one, the terminal refuses the output.
            if not child.is_stopping:
                child.stop()
            for _chunk in chunks:
                pass
            raise
        return process.wait()


def _read(process: subprocess.Popen[bytes], pipe: IO[bytes]) -> bytes:
    """Empty once the program has ended, even if a server that it started still holds the pipe."""
    while sys.platform != "win32":
        has_ended = process.poll() is not None
        if select.select([pipe], [], [], 0 if has_ended else 0.2)[0]:
            break
        if has_ended:
            return b""
    return os.read(pipe.fileno(), _CHUNK)


@contextmanager
def signals_deferred(on_signal: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Keep a request to stop from taking effect until the block has ended."""
    received: list[int] = []

    def note(number: int, _frame: object) -> None:
        # An ignored signal, as under nohup, is caught too: a program would inherit the ignoring.
        # A hang-up often comes twice, so only Ctrl-C counts a second time.
        if earlier[number] is not signal.SIG_IGN and (number == signal.SIGINT or not received):
            received.append(number)
            on_signal()

    is_main = threading.current_thread() is threading.main_thread()  # No other gets signals.
    earlier = {int(number): signal.getsignal(number) for number in _STOP_SIGNALS if is_main}
    for number in earlier:
        signal.signal(number, note)
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
        if received:
            signal.raise_signal(received[0])


class _Child:
    """A program that may be told to stop at any moment, even before it has started."""

    def __init__(self) -> None:
        self.is_stopping = False
        self._process: subprocess.Popen[bytes] | None = None
        self._deadline = threading.Timer(_SECONDS_TO_STOP, self._signal, kwargs={"kill": True})
        self._deadline.daemon = True

    def stop(self) -> None:
        """The first request interrupts the program. A second one, or a minute's wait, kills it."""
        is_first, self.is_stopping = not self.is_stopping, True
        self._signal(kill=not is_first)
        if is_first:
            self._deadline.start()

    @contextmanager
    def started(
        self, host: Host, argv: Sequence[str], cwd: Path, stdout: IO[bytes] | None
    ) -> Iterator[subprocess.Popen[bytes]]:
        try:
            self._process = subprocess.Popen(
                argv,
                stdin=subprocess.DEVNULL,
                stdout=stdout or subprocess.PIPE,
                stderr=subprocess.PIPE if stdout else subprocess.STDOUT,
                cwd=cwd,
                env=host.environ,
                # It then gets one interrupt from us, and not a second from the terminal.
                start_new_session=True,
            )
        except OSError as error:
            raise program_failure(argv[:1], f"cannot be started: {error.strerror}") from error
        else:
            if self.is_stopping:  # The request came while it was starting.
                self._signal(kill=False)
            with self._process:
                yield self._process
        finally:
            self._process = None
            self._deadline.cancel()

    def _signal(self, *, kill: bool) -> None:
        """The whole group, since `bazel` is often a wrapper that waits for the real one."""
        if (process := self._process) is None:
            return
        if sys.platform != "win32":
            # macOS refuses to signal a group whose processes have all ended.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL if kill else signal.SIGINT)
        elif kill:  # On Windows the console has passed Ctrl-C on already.
            process.kill()

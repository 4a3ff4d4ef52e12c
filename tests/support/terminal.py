"""Running the command in a pseudo-terminal."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
from contextlib import suppress

from tests.support.command import TFCFG


def on_terminal(*args, cwd=None, env=None, width=80, stdout=None):
    """All that the command writes to a terminal that is its stderr and, by default, its stdout."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
    environ = {"PATH": os.environ["PATH"], "TERM": "xterm", **(env or {})}
    streams = {"stdin": subprocess.DEVNULL, "stdout": stdout or theirs, "stderr": theirs}
    written = b""
    with subprocess.Popen([TFCFG, *map(str, args)], cwd=cwd, env=environ, **streams):
        os.close(theirs)
        with open(ours, "rb", buffering=0) as screen, suppress(OSError):  # Linux ends with EIO.
            while chunk := screen.read(65536):
                written += chunk
    assert b"Traceback" not in written
    return written.decode()


def visible(written):
    """What stays on the screen: no colour, and no line that was written over."""
    lines = re.sub(r"\x1b\[[0-9;]*[mK]", "", written).split("\r\n")
    return "\n".join(line.rpartition("\r")[2] for line in lines)

"""The entry point."""

import signal
import sys

from tfcfg.cli import tfcfg


def main() -> None:
    # Unwinding, rather than dying on the spot, removes temporary files and child processes.
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no hang-up.
        if number and signal.getsignal(number) != signal.SIG_IGN:  # Under nohup, it stays ignored.
            signal.signal(number, lambda number, _frame: sys.exit(128 + number))
    tfcfg(prog_name="tfcfg")


if __name__ == "__main__":
    main()

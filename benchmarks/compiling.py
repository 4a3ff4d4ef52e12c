"""The CPU time from the settings to a result: `tfcfg build` beside ./configure's options and Bazel.

Usage: python benchmarks/compiling.py WORKSPACE EMPTY_FOLDER [BAZEL_OPTION ...] TARGET ...

Both sides use the workspace's tfcfg.yaml, so the target gets the same flags, and each starts from
an empty output base in EMPTY_FOLDER. Upstream's side is `fixes: []`, which gives the options of
./configure, and then `bazel build --config=opt`. The other side is `tfcfg build` with all of its
checks. It then runs once more, in a shell that has activated a new virtual environment.

The time is that of every process, Bazel's server included. This needs Linux, overwrites the
workspace's rc file, and leaves both results in EMPTY_FOLDER for you to try. Turn caches of compiled
objects off first. The aims are 0.6 where the tree duplicates work and 0.85 elsewhere; the exit
status says only whether tfcfg's side has compiled more than upstream's, or anything again.
"""

from __future__ import annotations

import json
import os
import resource
import subprocess
import sys
import venv
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from timing import TFCFG


class Side:
    """One way of building, with an output base of its own."""

    def __init__(self, workspace: Path, folder: Path) -> None:
        folder.mkdir(parents=True)
        self.workspace, self.folder, self.base = workspace, folder, folder / "output-base"
        self.settings = ["--set", f"bazel.startup+={json.dumps([f'--output_base={self.base}'])}"]

    def cpu_seconds(
        self, *commands: Sequence[str], environ: Mapping[str, str] = os.environ
    ) -> float:
        """Run the commands, and stop the server that they start."""
        start = _seconds_of_children()
        try:
            with (self.folder / "log").open("a") as log:
                for argv in commands:
                    subprocess.run(
                        argv, cwd=self.workspace, env=environ, stdout=log, stderr=log, check=True
                    )
            # The server is no child of this process, and the compilers are children of the server.
            server = int((self.base / "server/server.pid.txt").read_text())
            return _seconds_of_children() - start + _seconds_of_process(server)
        finally:
            subprocess.run(["bazel", "shutdown"], cwd=self.workspace, check=False)

    def objects(self) -> set[tuple[str, Path, int]]:
        """Each object file, with its configuration and the time at which it was written."""
        return {
            (folder.name, path, path.stat().st_mtime_ns)
            for folder in self.base.glob("execroot/*/bazel-out/*")
            for path in folder.glob("bin/**/_objs/**/*.o")
        }

    def report(self, seconds: float) -> None:
        counts = Counter(name for name, _, _ in self.objects())
        parts = ", ".join(f"{count:,} in {name}" for name, count in sorted(counts.items()))
        print(f"{self.folder.name:8} {seconds:7.0f} s of CPU; objects: {parts}", flush=True)


def _seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _seconds_of_process(pid: int) -> float:
    """With those of the children that it has waited for."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def activated(folder: Path) -> dict[str, str]:
    venv.create(folder, symlinks=True)
    path = f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"
    return {**os.environ, "PATH": path, "VIRTUAL_ENV": str(folder)}


def main(workspace: str, scratch: str, *arguments: str) -> int:
    folder = Path(scratch).resolve()
    upstream, ours = (Side(Path(workspace), folder / name) for name in ("upstream", "tfcfg"))
    theirs = upstream.cpu_seconds(
        [TFCFG, "write", *upstream.settings, "--set", "fixes=[]"],
        ["bazel", "build", "--config=opt", *arguments],
    )
    upstream.report(theirs)

    Path(workspace, ".tf_configure.bazelrc").unlink()  # `build` would not replace that one.
    build = [TFCFG, "build", *ours.settings, "--out", str(ours.folder / "dist"), "--", *arguments]
    ours.report(own := ours.cpu_seconds(build))
    objects = ours.objects()
    share = len(objects) / len(upstream.objects())
    print(f"ratio    {own / theirs:.2f} of the CPU time, {share:.2f} of the objects", flush=True)

    seconds = ours.cpu_seconds(build, environ=activated(folder / "venv"))
    again = len(ours.objects() - objects)
    print(f"in a virtual environment: {seconds:.0f} s of CPU, {again} objects compiled again")
    return int(share > 1 or again > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

"""What `tfcfg build --skip-checks` adds to a run of Bazel that has nothing left to do.

Usage: python benchmarks/build.py EMPTY_WORKSPACE

The folder needs a WORKSPACE file, and its other files are overwritten. Its one target is a file as
large as TensorFlow's CPU wheel, which tfcfg copies and checksums. The target is under 2 seconds.

Then a script in place of Bazel prints 100 MB, half of it progress lines. The target is that they
pass at 20 MB/s or more, to a file, in CI and to a terminal.
"""

from __future__ import annotations

import os
import pty
import subprocess
import sys
from pathlib import Path

from timing import TFCFG, in_turns, measure

MAX_SECONDS = 2
ROUNDS = 7
MEGABYTES = 250
MIN_MEGABYTES_A_SECOND = 20
OUTPUT_MEGABYTES = 100
LINES = """[1,234 / 20,000] Compiling tensorflow/core/kernels/conv_ops.cc; 12s local
tensorflow/core/framework/tensor.h:890:21: warning: comparison of integers of different signs"""
LOUD_BAZEL = f"""#!/bin/sh
[ "$1" = --version ] && exec echo bazel 7.7.1
for word; do case $word in --build_event_json_file=*) : >"${{word#*=}}";; esac; done
yes '{LINES}' | head -c "$BYTES"
"""


def pace(workspace: Path, stderr: int, **variables: str) -> float:
    """In MB/s, leaving out the time of a run in which Bazel prints nothing."""
    script = workspace / "loud-bazel"
    script.write_text(LOUD_BAZEL)
    script.chmod(0o755)
    argv = [TFCFG, "build", "--skip-checks", f"--set=bazel.path={script}", "--", "//:large"]
    environ = {"PATH": os.environ["PATH"], **variables}
    quiet, loud = (
        measure(argv, cwd=workspace, stderr=stderr, env={**environ, "BYTES": str(size)}).seconds
        for size in (0, OUTPUT_MEGABYTES * 10**6)
    )
    return OUTPUT_MEGABYTES / (loud - quiet)


def paces(workspace: Path) -> dict[str, float]:
    screen, terminal = pty.openpty()
    with subprocess.Popen(["cat"], stdin=screen, stdout=subprocess.DEVNULL) as reader:
        on_terminal = pace(workspace, terminal)
        reader.terminate()
    return {
        "to a file": pace(workspace, subprocess.DEVNULL),
        "in CI": pace(workspace, subprocess.DEVNULL, GITHUB_ACTIONS="true"),
        "to a terminal": on_terminal,
    }


def main(folder: str) -> int:
    workspace = Path(folder)
    (workspace / ".bazelrc").write_text("try-import %workspace%/.tf_configure.bazelrc\n")
    (workspace / "tfcfg.yaml").write_text('tensorflow: "2.21"\n')
    fill = f"head -c {MEGABYTES}000000 /dev/urandom >$@"
    (workspace / "BUILD").write_text(f'genrule(name = "large", outs = ["file"], cmd = "{fill}")\n')
    commands = {
        "tfcfg build": [TFCFG, "build", "--skip-checks", "--", "//:large"],
        "bazel build": ["bazel", "build", "--config=opt", "//:large"],
    }
    try:
        costs = in_turns(commands, ROUNDS, cwd=workspace)
    finally:
        subprocess.run(["bazel", "shutdown"], cwd=workspace, check=False)
    for name, cost in costs.items():
        print(f"{name} {cost.seconds:6.2f} s")
    added = costs["tfcfg build"].seconds - costs["bazel build"].seconds
    print(f"added       {added:6.2f} s")
    measured = paces(workspace)
    for name, megabytes in measured.items():
        print(f"output {name:14}{megabytes:4.0f} MB/s")
    return int(added >= MAX_SECONDS or min(measured.values()) < MIN_MEGABYTES_A_SECOND)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

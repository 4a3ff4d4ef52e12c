"""How fast `tfcfg build` passes Bazel's output on, and writes it to the log without secrets.

Usage: python benchmarks/output.py

A script takes Bazel's place, since Bazel prints more slowly than that. It prints compile commands
as `bazel build -s` does, or short lines of progress. The time of a run without output is taken off.
The target is 20 MB/s.
"""

from __future__ import annotations

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import TFCFG, in_turns

MIN_SPEED = 20
MEGABYTES = 50
ROUNDS = 3

INCLUDES = " ".join(f"-iquote bazel-out/k8-opt/bin/external/library_{n}" for n in range(60))
TEXTS = {
    "nothing": "",
    "commands": "SUBCOMMAND: # //core:ops [action 'Compiling core/ops.cc']\n"
    "(cd /work/execroot/main && \\\n  exec env - \\\n    PATH=/bin:/usr/bin \\\n"
    f"  /usr/bin/clang -O2 -DNDEBUG {INCLUDES} -c core/ops.cc -o bazel-out/k8-opt/bin/ops.o)\n",
    "progress": "[1,234 / 9,876] Compiling core/kernels/ops.cc; 12s local ... (8 actions)\n",
}
BAZEL = """#!/bin/sh
[ "$1" = --version ] && exec echo "bazel 7.7.1"
for word; do case $word in
  --build_event_json_file=*) : >"${word#*=}";;
  //:*) cat "${word#//:}" >&2;;
esac; done
"""


def main() -> int:
    with TemporaryDirectory() as folder:
        files = {
            name: text * (MEGABYTES * 10**6 // (len(text) or 1)) for name, text in TEXTS.items()
        }
        files["tfcfg.yaml"] = 'tensorflow: "2.21"\nbazel: {path: ./bazel}\n'
        files |= {"WORKSPACE": "", ".bazelrc": "import %workspace%/.tf_configure.bazelrc\n"}
        for name, text in {**files, "bazel": BAZEL}.items():
            Path(folder, name).write_text(text)
        Path(folder, "bazel").chmod(0o755)
        commands = {name: [TFCFG, "build", "--skip-checks", "--", f"//:{name}"] for name in TEXTS}
        costs = in_turns(commands, ROUNDS, cwd=folder)
    idle = costs.pop("nothing").seconds
    speeds = {name: MEGABYTES / (cost.seconds - idle) for name, cost in costs.items()}
    for name, speed in speeds.items():
        print(f"{name} {speed:5.0f} MB/s")
    return int(min(speeds.values()) < MIN_SPEED)


if __name__ == "__main__":
    sys.exit(main())

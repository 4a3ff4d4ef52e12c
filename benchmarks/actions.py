"""How many compile actions a build needs, and how many keep their key when a setting changes.

Usage: python benchmarks/actions.py WORKSPACE TARGET [KEY=VALUE ...]

It compiles nothing, but reads `bazel aquery`: with `fixes: []`, which gives the options of
./configure; with the workspace's tfcfg.yaml; and with each further setting, in a shell that has
activated a new virtual environment. `{venv}` in a value stands for that environment's folder.

Only the actions that the target's outputs depend on are counted, with the options that `build` has
for a product. A key covers the command, its environment and the names of its inputs.

This overwrites the workspace's rc file. The exit status says whether tfcfg's options need more
actions than upstream's.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from compiling import activated
from timing import TFCFG

Record = dict[str, list[str]]
Keys = set[tuple[str, str]]  # Each action's folder in bazel-out, and its key.


def read_graph(lines: Iterable[str]) -> dict[str, list[Record]]:
    """The records of each kind, from `--output=textproto`, which every Bazel has."""
    graph: dict[str, list[Record]] = defaultdict(list)
    depth = 0
    for line in map(str.strip, lines):
        name, colon, value = line.partition(": ")
        if not colon:
            depth += line.endswith("{") - (line == "}")
            if depth == 1 and line.endswith("{"):
                graph[line.split()[0]].append(record := defaultdict(list))
        elif depth == 1 and name != "arguments":
            record[name].append(value.strip('"'))
    return graph


def needed_compiles(graph: dict[str, list[Record]], target: str) -> Keys:
    """The compile actions that the target's outputs depend on."""
    sets = {each["id"][0]: each for each in graph["dep_set_of_files"]}
    makers = {output: action for action in graph["actions"] for output in action["output_ids"]}
    folders = {each["id"][0]: each["mnemonic"][0] for each in graph["configuration"]}
    own = [each["id"] for each in graph["targets"] if each["label"][0].lstrip("@") == target]
    waiting = [action for action in graph["actions"] if action["target_id"] in own]
    needed: dict[int, Record] = {}
    while waiting:
        if id(record := waiting.pop()) not in needed:
            needed[id(record)] = record
            waiting += (sets[n] for n in record["input_dep_set_ids"])
            waiting += (sets[n] for n in record["transitive_dep_set_ids"])
            waiting += (makers[n] for n in record["direct_artifact_ids"] if n in makers)
    compiles = (each for each in needed.values() if each["mnemonic"] == ["CppCompile"])
    return {(folders[each["configuration_id"][0]], each["action_key"][0]) for each in compiles}


def keys_of(target: str, *settings: str, environ: Mapping[str, str] = os.environ) -> Keys:
    write = [TFCFG, "write", "--json", *(f"--set={setting}" for setting in settings)]
    written = json.loads(subprocess.check_output(write, env=environ))
    options = [word for word in written["build_commands"][0] if word.startswith("-")]
    if "pic-once" in written["facts"]["fixes"]:  # `tfcfg build` adds this for a product.
        options.append("--config=only_libraries")
    if Path(".bazelversion").exists():  # The Bazels from before that file lack this option.
        options.append("--noinclude_commandline")
    argv = ["bazel", "aquery", "--output=textproto", *options, f"deps({target})"]
    with subprocess.Popen(argv, env=environ, stdout=subprocess.PIPE, text=True) as query:
        graph = read_graph(query.stdout or ())
    if query.returncode:
        sys.exit(f"{' '.join(argv)} ended with status {query.returncode}")
    return needed_compiles(graph, target)


def report(name: str, keys: Keys) -> None:
    folders = Counter(folder for folder, _ in keys)
    parts = ", ".join(f"{count:,} in {folder}" for folder, count in sorted(folders.items()))
    print(f"{name:8} {len(keys):6,} compile actions: {parts}", flush=True)


def main(workspace: str, target: str, *changes: str) -> int:
    os.chdir(workspace)
    try:
        report("upstream", upstream := keys_of(target, "fixes=[]"))
        report("tfcfg", ours := keys_of(target))
        print(f"ratio    {len(ours) / len(upstream):6.2f}", flush=True)
        with TemporaryDirectory() as folder:
            environ = activated(Path(folder))
            for change in changes:
                keys = keys_of(target, change.replace("{venv}", folder), environ=environ)
                kept = len(keys & ours)
                print(f"{change}: {kept:,} keep their key, {kept / len(keys):.1%}", flush=True)
    finally:
        subprocess.run(["bazel", "shutdown"], check=False)
    return int(len(ours) > len(upstream))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

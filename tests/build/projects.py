"""Workspaces to build in: with real Bazel, or with a script that plays its part."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

from tests.support import command

IMPORT = "try-import %workspace%/.tf_configure.bazelrc\n"
OWN = 'tensorflow: "2.21"\ncompiler: {path: gcc}\n'
CORE2 = "version: 1\narch: x86_64\ntune: core2\nfeatures: [cx16, sahf, sse3, ssse3]\n"
CC = 'load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")\n'


class RealProject:
    """Its `bazel` is a wrapper on PATH, as a user's often is."""

    def __init__(self, server, folder):
        self.server, self.root = server, server.workspace
        server.new_workspace({})
        program, *startup = map(str, server.run("info", "release").args[:-2])
        java = Path(program).parents[1] / "lib/jvm"
        scripts = {
            "bazel": f'[ "$1" = --version ] && exec echo "bazel {server.version}"\n'
            f'exec {shlex.join(["env", f"JAVA_HOME={java}", program, *startup])} "$@"',
            "patchelf": "",
        }
        for name, script in scripts.items():
            (folder / name).write_text(f"#!/bin/sh\n{script}\n")
            (folder / name).chmod(0o755)
        (folder / "python3").symlink_to(Path(sys.executable).resolve())
        self.environ = {
            "PATH": f"{folder}:/usr/bin:/bin",
            "HOME": str(server.home),
            "USER": "tester",
            "LANG": "C.UTF-8",
        }

    def fill(self, files):
        self.server.new_workspace({".bazelrc": IMPORT, "tfcfg.yaml": OWN, **files})
        return self

    def run(self, name, *args):
        """Not through `command.tfcfg`, which takes a traceback of Starlark's for a crash."""
        argv = [command.TFCFG, name, "--json", *args]
        done = subprocess.run(argv, cwd=self.root, env=self.environ, capture_output=True, text=True)
        assert done.stdout, done.stderr
        return command.Result(argv, done.returncode, done.stdout, done.stderr)


_SCRIPTED_BAZEL = r"""
[ "$1" = --version ] && echo "bazel ${VERSION:-7.7.1}" && exit
echo "$*" >>../calls
rc=.tf_configure.bazelrc
for word; do case $word in
  --build_event_json_file=*) events=${word#*=};;
  --bazelrc=*) copy=${word#*=}; rc=$(echo "${copy%/*}"/*$rc);;
esac; done
[ -n "$events" ] || exit 0
. ../behaviour
/bin/cp "$rc" ../built
/bin/cp ../events "$events"
"""


class ScriptedProject:
    """Its `bazel` runs the lines given to `behave`, and builds `result`: a copy of the rc file."""

    def __init__(self, sandbox):
        self.sandbox, self.root = sandbox.workspace(), sandbox.tree
        sandbox.file("tree/tfcfg.yaml", 'tensorflow: "2.21"\n')
        sandbox.program("bin/bazel", _SCRIPTED_BAZEL)
        self.behave("")
        self.builds({"//:result": {"result": sandbox.root / "built"}})

    def behave(self, script):
        self.sandbox.file("behaviour", f"{script}\n")

    def builds(self, files_by_label):
        self.sandbox.file("events", events_for(files_by_label))

    def build(self, *args, **options):
        return self.sandbox.run("build", "--skip", "doctor", "--skip", "deep", *args, **options)

    @property
    def calls(self):
        path = self.sandbox.root / "calls"
        return path.read_text().splitlines() if path.exists() else []

    @property
    def record(self):
        return json.loads((self.root / "dist/tfcfg-build.json").read_text())


def events_for(files_by_label):
    events = []
    for label, files in files_by_label.items():
        listed = [{"name": name, "uri": path.as_uri()} for name, path in files.items()]
        group = {"name": "default", "fileSets": [{"id": label}]}
        events += [
            {"id": {"namedSet": {"id": label}}, "namedSetOfFiles": {"files": listed}},
            {"id": {"targetCompleted": {"label": label}}, "completed": {"outputGroup": [group]}},
        ]
    return "".join(f"{json.dumps(event)}\n" for event in events)


def finding(done, code):
    (found,) = (item for item in done.json["findings"] if item["code"] == code)
    return found


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

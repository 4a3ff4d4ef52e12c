"""Coverage-guided fuzzing of the parsers. It needs `pip install atheris`.

    python -m tests.fuzz.run settings -max_total_time=60

Further arguments go to libFuzzer. Add what it finds to test_replay.py.
"""

import gc
import io
import os
import sys
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import NamedTuple

import click

import tfcfg
from tests.cpu import machines
from tests.diagnose.logs import EXAMPLE_LOGS
from tests.diagnose.test_advice import ANNOUNCEMENT
from tests.support.sandbox import Sandbox
from tfcfg.adoption import make_starter
from tfcfg.adoption.rc_import import read_foreign_rc
from tfcfg.bazel.redaction import redacted
from tfcfg.build.staging import read_outputs
from tfcfg.cli.build import read_axis
from tfcfg.diagnose import examine_log
from tfcfg.diagnose.report import render_report
from tfcfg.doctor.deep.actions import read_actions
from tfcfg.host.gpus import parse_nvidia_smi
from tfcfg.recommend import recommend
from tfcfg.recommend.wishes import read_wishes

SETTINGS = """\
python: {version: 3.11}
compiler: {path: gcc}
cpu: {opt_flags: [-O3, "-DX=a b"]}
cache: {disk: ~/cache, remote: "grpc://host:1"}
configs: [monolithic]
fixes: all
wheel_name: ${env:NAME:-${env:OTHER:-tensorflow}}
defines: {with_numa_support: "true"}
bazel: {repo_env: {A: $HOME/a}, startup: [--host_jvm_args=-Xmx4g]}
accept: [untested-version]
releases:
  ">=2.18, <3": {configs+: [mkl], linkopts: [-lrt], wheel_version: +noavx}
extra_lines:
  - build:mine --copt -g --config=mkl
profiles:
  a: &a {mkl: yes, jobs: 4, memory: 8G, starlark: true}
  b: {<<: *a, cuda: {enabled: on, version: 12.5.1, capabilities: [8.6, sm_90]}}
"""
TARGET_FILE = "version: 1\narch: x86_64\ntune: haswell\nglibc: 2.31\nfeatures: [sse3, avx]\n"
FOREIGN_RC = """\
build --action_env PYTHON_BIN_PATH="python3" --repo_env TF_NEED_CLANG=0
build:cuda --repo_env HERMETIC_CUDA_COMPUTE_CAPABILITIES="8.6,sm_90"
build:opt --copt=-mavx2 --host_copt=-mavx2
build --config=mkl --define=a=b --linkopt=-lrt --remote_header x-api-key=secret
test --test_size_filters=small,medium
"""
AQUERY = """\
{"actions": [{"targetId": 1, "configurationId": 1, "mnemonic": "CppCompile",
  "arguments": ["gcc", "-mavx", "-c", "a.cc", "-o", "bazel-out/k8-opt/a.o"],
  "environmentVariables": [{"key": "PATH", "value": "/bin"}]}],
 "targets": [{"id": 1, "label": "@@//a:a"}], "configuration": [{"id": 1, "mnemonic": "k8-opt"}]}
"""
EVENTS = """\
{"id":{"namedSet":{"id":"0"}},"namedSetOfFiles":{"files":[{"name":"a/b","uri":"file:///b"}]}}
{"id":{"targetCompleted":{"label":"//a"}},"completed":{"outputGroup":[\
{"name":"default","fileSets":[{"id":"0"}]}]}}
"""
RC = """\
startup --host_jvm_args=-Xmx1g
try-import %workspace%/user.bazelrc
common --enable_platform_specific_config --remote_cache=https://me:pw@host
build:linux --copt "-DX=a b" \\
  --copt=-O2 -c opt # why
build:opt --config=linux --copt=-O3 --action_env=A=1 --repo_env=A=2 -- //x
build --config=opt
"""
LOG = """\
\x1b[31mERROR:\x1b[0m /src/BUILD:1:2: Compiling a.cc failed: (Exit 1)
gcc: fatal error: Killed signal terminated program cc1plus
nvcc fatal   : Unsupported gpu architecture 'compute_35'
ImportError: libstdc++.so.6: version `GLIBCXX_3.4.29' not found
"""


def _settings(content, sandbox):
    settings = tfcfg.Settings.from_file(sandbox.file("tfcfg.yaml", content))
    for profile in settings.profiles:
        settings = settings.with_profile(profile)
    tfcfg.make_plan(sandbox.tree, settings, host=sandbox.host()).bazelrc().encode(
        errors="surrogateescape"
    )


def _target(content, sandbox):
    tfcfg.read_target(sandbox.file("target", content))


def _rc(content, sandbox):
    sandbox.file("tree/.bazelrc", content)
    tfcfg.explain_command(sandbox.tree, ["--nosystem_rc", "build"], host=sandbox.host())


def _foreign_rc(content, sandbox):
    rc = read_foreign_rc(sandbox.file("foreign.rc", content), "foreign.rc", sandbox.tree, {})
    path = sandbox.tree / "tfcfg.yaml"
    text, _ = make_starter(
        sandbox.tree, path, tfcfg.Settings(), sandbox.host(), with_fixes=False, rc=rc, environ={}
    )
    try:
        _settings(text.encode(errors="surrogateescape"), sandbox)
    except tfcfg.InputError as error:
        raise AssertionError("init wrote a file that write refuses") from error


def _aquery(content, _sandbox):
    with suppress(ValueError):
        read_actions(io.BytesIO(content))


def _events(content, _sandbox):
    with suppress(ValueError):
        for outputs in read_outputs(io.BytesIO(content)).values():
            assert not any(each.name.is_absolute() or ".." in each.name.parts for each in outputs)


def _matrix(content, _sandbox):
    with suppress(click.BadParameter):
        read_axis(os.fsdecode(content))


def _wishes(content, sandbox):
    gpu, python, release, *_ = [*os.fsdecode(content).split("|"), None, None]
    recommend(read_wishes(sandbox.host(), gpus=[gpu], python=python, release=release))


def _nvidia_smi(content, _sandbox):
    parse_nvidia_smi(os.fsdecode(content))


def _secrets(content, _sandbox):
    """Whatever stands on the lines before it, a header's value must not show."""
    text = os.fsdecode(content).replace("hunter2", "")
    assert "hunter2" not in redacted(f"{text}\nbuild --remote_header=x-id=hunter2")


def _log(content, _sandbox):
    render_report(examine_log(io.BytesIO(content), None))


def _wheel(content, sandbox):
    tfcfg.verify_build(sandbox.file("tensorflow.whl", content))


def _small_wheel():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as wheel:
        wheel.writestr("tensorflow-2.21.0.dist-info/METADATA", "Name: tensorflow\nVersion: 2.21.0")
        wheel.writestr("tensorflow/libtensorflow_framework.so.2", b"\x7fELF\2\1\1".ljust(64, b"\0"))
    return content.getvalue()


class Target(NamedTuple):
    read: Callable[[bytes, Sandbox], None]
    """It may raise InputError, and nothing else."""
    seeds: list[str | bytes]


_DUMPS = [machines.ATOM, machines.PI5, machines.INTEL_MAC, machines.COREINFO]
TARGETS = {
    "settings": Target(_settings, [SETTINGS]),
    "target-file": Target(_target, [TARGET_FILE]),
    "dump": Target(_target, _DUMPS),
    "rc": Target(_rc, [RC]),
    "foreign-rc": Target(_foreign_rc, [FOREIGN_RC]),
    "aquery": Target(_aquery, [AQUERY]),
    "events": Target(_events, [EVENTS]),
    "matrix": Target(_matrix, ["cuda.capabilities=[7.5,8.6],[9.0]"]),
    "wishes": Target(_wishes, ["GeForce RTX 5090,sm_86|3.12", "gfx90a|3.11|2.19", "8.7"]),
    "nvidia-smi": Target(_nvidia_smi, ["NVIDIA A10, 8.6, 550.54.15\nTesla K80, 470.82.01\n"]),
    "secrets": Target(_secrets, [RC, "curl -u me:pw -H 'Authorization: Bearer x' a?sig=1"]),
    "log": Target(_log, [LOG, ANNOUNCEMENT, *EXAMPLE_LOGS]),
    "wheel": Target(_wheel, [_small_wheel()]),
}


def _instrument_the_package(atheris):
    for item in gc.get_objects():
        if isinstance(item, FunctionType) and (item.__module__ or "").startswith("tfcfg."):
            atheris.instrument_func(item)


def main(name, *options):
    import atheris

    target = TARGETS[name]
    with tempfile.TemporaryDirectory() as folder:
        sandbox = Sandbox(Path(folder)).checkout("2.21")

        def attempt(content):
            with suppress(tfcfg.InputError):
                target.read(content, sandbox)

        seeds = [sandbox.file(f"corpus/{n}", seed) for n, seed in enumerate(target.seeds)]
        for seed in seeds:  # tfcfg imports many modules only on first use.
            attempt(seed.read_bytes())
        _instrument_the_package(atheris)
        atheris.Setup([name, str(seeds[0].parent), "-timeout=10", *options], attempt)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])

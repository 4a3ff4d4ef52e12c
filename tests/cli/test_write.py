import os
import random
import subprocess

import pytest

from tests.support.command import TFCFG

RC = "tree/.tf_configure.bazelrc"


def test_writing_then_checking(sandbox, snapshot):
    sandbox.checkout("2.13.1")
    assert sandbox.run("write", "--check").returncode == 1
    assert sandbox.scrub(sandbox.run("write").stdout) == snapshot
    assert sandbox.run("write", "--check").returncode == 0
    assert sandbox.run("write").stdout.startswith("Already up to date.")


@pytest.mark.parametrize(("mode", "status"), [("--check", 1), ("--diff", 1), ("--stdout", 0)])
def test_these_modes_write_nothing(sandbox, mode, status, snapshot):
    sandbox.checkout("2.13.1").run("write")
    before = (sandbox.root / RC).read_text()
    done = sandbox.run("write", mode, "--set", "cpu.opt_flags=-O3")
    assert (done.returncode, (sandbox.root / RC).read_text()) == (status, before)
    assert sandbox.scrub(done.stdout + done.stderr) == snapshot


def test_the_workspace_is_found_from_a_folder_inside_it(sandbox):
    sandbox.checkout("2.13.1")
    subprocess.run(
        [TFCFG, "write"], cwd=sandbox.tree / "tensorflow", env=sandbox.environ, check=True
    )
    assert (sandbox.root / RC).exists()


def test_every_bad_setting_is_reported_in_one_run(sandbox, snapshot):
    sandbox.checkout("2.13.1").file("tree/tfcfg.yaml", "xla: perhaps\n")
    rc = sandbox.file(RC, "# old\n")
    env = {
        "TF_NEED_CUDA": "maybe",
        "TF_CUDA_COMPUTE_CAPABILITIES": "7",
        "PYTHON_BIN_PATH": "/no/py",
    }
    done = sandbox.run("write", "--set", "ios", "--profile", "gpu", env=env)
    assert (done.returncode, done.stdout, rc.read_text()) == (2, "", "# old\n")
    assert done.stderr == snapshot


def test_a_failing_program_is_quoted(sandbox, snapshot):
    sandbox.checkout("2.13.1").program("bin/python3", "echo 'no libpython' >&2; exit 127")
    done = sandbox.run("write", "--json")
    assert (done.returncode, done.codes) == (2, ["program-failed"])
    assert sandbox.scrub(done.stderr) == snapshot


@pytest.mark.parametrize("kind", ["folder", "workspace", "old checkout"])
def test_a_tree_that_cannot_be_configured(sandbox, kind, snapshot):
    sandbox.tree.mkdir()
    if kind != "folder":
        sandbox.workspace() if kind == "workspace" else sandbox.checkout("1.4.1")
    done = sandbox.run("write", "--workspace", sandbox.tree)
    assert done.returncode == 2
    assert sandbox.scrub(done.stderr) == snapshot


def test_output_depends_on_neither_the_order_of_variables_nor_the_hash_seed(sandbox):
    sandbox.checkout("2.3.4")
    folders = [str(sandbox.file(f"{name}/.keep").parent) for name in "cab"]
    variables = [
        ("PYTHONPATH", os.pathsep.join(folders)),
        ("TF_SYSTEM_LIBS", "zlib,curl,png"),
        ("TF_NEED_ROCM", "1"),
        ("ROCM_PATH", "/rocm"),
        ("TF_NEED_MKL", "0"),
        ("TF_NEED_S3", "0"),
    ]
    results = set()
    for seed in range(5):
        random.Random(seed).shuffle(variables)
        done = sandbox.run("write", "--stdout", env=dict(variables, PYTHONHASHSEED=str(seed)))
        results.add((done.returncode, done.stdout, done.stderr))
    assert [status for status, _, _ in results] == [0]


def test_bytes_that_are_not_utf8_pass_through_in_the_c_locale(sandbox):
    value = b"/caf\xe9/\xe6\x97\xa5"
    done = sandbox.checkout("2.13.1").run(
        "write", env={"LC_ALL": "C", "PREFIX": os.fsdecode(value)}
    )
    assert done.returncode == 0
    assert b'--define="PREFIX=' + value + b'"' in (sandbox.root / RC).read_bytes()


def test_a_closed_pipe_ends_quietly(sandbox):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [TFCFG, "write", "--stdout"],
        cwd=sandbox.checkout("2.13.1").tree,
        env=sandbox.environ,
        stdout=writer,
        stderr=subprocess.PIPE,
    )
    os.close(writer)
    assert done.stderr == b""


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [((), "which Bazel downloads"), (("--set=compiler.path=gcc",), "GCC 11.4.0 at")],
)
def test_the_summary_names_the_compiler_that_will_really_run(sandbox, arguments, shown):
    bazelrc = (
        "build --repo_env USE_HERMETIC_CC_TOOLCHAIN=1\n"
        "build:clang_local --repo_env USE_HERMETIC_CC_TOOLCHAIN=0\n"
        "try-import %workspace%/.tf_configure.bazelrc\n"
    )
    done = sandbox.checkout("2.21", bazelrc).run("write", *arguments)
    (row,) = [line for line in done.stdout.splitlines() if line.startswith("  Compiler")]
    assert shown in row

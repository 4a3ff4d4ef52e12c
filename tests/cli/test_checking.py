"""What CI relies on: --strict, `accept`, --check and --portable."""

import pytest

from tests.fixes.trees import hermetic
from tests.support import command
from tfcfg import Flag

UNREAD = {"TF_NEED_MKL": "1"}
OWN = "tensorflow: '2.21'\nstarlark: true\ncompiler.path: gcc\n"


@pytest.mark.parametrize(
    ("text", "status", "codes"),
    [
        ("", 1, ["never-read"]),
        ("accept: [never-read]", 0, []),
        ("releases: {'2.21': {accept: never-read}}", 0, []),
        ("releases: {'2.15': {accept: never-read}}", 1, ["never-read"]),
        ("accept: [never-read, never-red]", 1, ["unknown-code"]),
        ("accept: [bad-value]\njobs: many", 2, ["bad-value"]),
    ],
)
def test_strict_fails_on_what_is_not_accepted(sandbox, text, status, codes):
    hermetic(sandbox).file("tree/tfcfg.yaml", text)
    done = sandbox.run("write", "--strict", "--json", "--fix=all", env=UNREAD)
    assert (done.returncode, done.codes) == (status, codes)


def test_a_settings_file_in_a_subfolder_is_pointed_out(sandbox):
    folder = hermetic(sandbox).file("tree/sub/tfcfg.yaml", "mkl: true").parent
    done = command.tfcfg("write", "--json", cwd=folder, env=sandbox.environ)
    assert "file-not-read" in done.codes


def test_a_tilde_is_the_home_folder_in_a_path_argument(sandbox):
    hermetic(sandbox).file("home/own.yaml", "mkl: true")
    assert sandbox.run("write", "--json", "--file=~/own.yaml").json["facts"]["mkl"] is True


def test_a_clone_is_checked_on_a_machine_that_cannot_build(sandbox):
    sandbox.workspace().file("tree/tfcfg.yaml", OWN + "python.path: $VENV/python3")
    sandbox.run("write", env={"VENV": "{}/bin"})
    for name in ("tree/.tf_configure.bazelrc", "bin/gcc", "bin/bazel"):
        (sandbox.root / name).unlink()
    assert sandbox.run("write", "--check", "--portable").returncode == 0
    assert sandbox.run("write", "--check", "--portable", "--set=mkl=maybe").returncode == 2
    changed = sandbox.run("write", "--check", "--portable", "--set=cpu.opt_flags=-O1")
    assert changed.returncode != 0


def test_the_file_records_its_profiles(sandbox):
    hermetic(sandbox).file("tree/tfcfg.yaml", "profiles: {'my gpu': {mkl: true}}")
    sandbox.run("write", "--profile", "my gpu")
    assert sandbox.run("write", "--check", "--profile", "my gpu").returncode == 0
    done = sandbox.run("write", "--check")
    assert (done.returncode, "made with --profile 'my gpu'" in done.stderr) == (1, True)


def test_a_file_that_a_script_wrote_is_not_called_stale(sandbox):
    plan = hermetic(sandbox).plan().with_flags(Flag("--keep_going"))
    plan.write()
    done = sandbox.run("write", "--check", "--json")
    assert (done.returncode, "written-by-script" in done.codes) == (0, True)
    assert "copy-kept" in sandbox.run("write", "--json").codes
    assert (sandbox.tree / ".tf_configure.bazelrc.orig").read_text() == plan.bazelrc()

"""The distribution, installed as users install it and run outside the checkout."""

import shutil
import subprocess
import sys

import pytest

from tests.support.programs import REPOSITORY, require_program, require_tool


def run(*argv, **options):
    done = subprocess.run(argv, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def built_wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, REPOSITORY)
    (wheel,) = folder.glob("tfcfg-*.whl")
    return wheel


def git_url(_folder):
    require_program("git")
    return f"git+{REPOSITORY.as_uri()}"


@pytest.mark.parametrize(("version", "source"), [("3.10", built_wheel), ("3.13", git_url)])
def test_an_installed_copy_works(tmp_path, version, source):
    run(require_tool(f"python-{version}/bin/python"), "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv/bin"
    run(programs / "pip", "install", source(tmp_path))
    workspace = shutil.copytree(REPOSITORY / "examples/minimal", tmp_path / "minimal")

    def tfcfg(*arguments):
        return run(programs / "tfcfg", *arguments, cwd=workspace, stdin=subprocess.DEVNULL)

    assert "verify" in tfcfg("--help")  # That loads every command, and there is no extra here.
    tfcfg("write", "--isolated")
    assert "--copt=-O3" in tfcfg("explain", "--", "build", "--config=opt")
    assert "-mavx2" in tfcfg("flags", "--target", "x86-64-v3", "--compiler", "gcc")
    tfcfg("vendor", "third_party/tfcfg")
    assert (workspace / "third_party/tfcfg/defs.bzl").is_file()
    assert "Apache" in (workspace / "third_party/tfcfg/LICENSE").read_text()
    (package,) = tmp_path.glob("venv/lib/*/site-packages/tfcfg")
    assert (package / "py.typed").is_file()
    assert (package / "knowledge/releases.yaml").is_file()

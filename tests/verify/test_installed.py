"""What an interpreter would import. The package's `__init__.py` fails the run if it is imported."""

import os
import sys

import pytest

from tests.support.command import tfcfg
from tests.verify.builds import MKL_ON, codes, package, write_folder
from tfcfg import Host, verify_build


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site é"


@pytest.fixture
def compared(site):
    host = Host(environ={"PATH": os.environ["PATH"], "PYTHONPATH": str(site)})
    return lambda path: verify_build(path, installed=sys.executable, host=host)


def test_this_very_build(compiler, wheel_of, site, compared, tmp_path):
    files = package(compiler.elf(), name="tensorflow/libtensorflow_framework.so")
    write_folder(site, files)
    copy = write_folder(tmp_path / "copy", {**files, "renamed": compiler.elf()})
    wheel = wheel_of(
        compiler.elf(),
        name="tensorflow-1.13.1.data/purelib/tensorflow/libtensorflow_framework.so",
        more={"tensorflow-1.13.1.data/purelib/_solib_k8/libmklml.so": compiler.elf(*MKL_ON)},
    )
    for path in (wheel, copy, copy / "renamed"):
        assert codes(compared(path)) == ["imports-this-build"]


def test_another_build_of_the_same_version(compiler, wheel_of, site, compared):
    write_folder(site, package(compiler.elf()))
    (finding,) = compared(wheel_of(compiler.elf(*MKL_ON))).findings
    assert finding.message.endswith("another build of the same version, 2.21.0")
    assert finding.evidence == "mkl: absent there, on here"
    assert "--force-reinstall" in finding.fix


def test_a_build_that_differs_in_one_byte_of_a_minor_library(compiler, wheel_of, site, compared):
    ours, theirs = ({"tensorflow/_ops.so": compiler.elf() + end} for end in (b"a", b"b"))
    write_folder(site, package(compiler.elf(), more=theirs))
    assert codes(compared(wheel_of(compiler.elf(), more=ours))) == ["imports-other-build"]


def test_another_release(compiler, wheel_of, site, compared):
    write_folder(site, package(compiler.elf(*MKL_ON), "2.15.0"))
    assert compared(wheel_of(compiler.elf())).findings[0].message.endswith("build, of 2.15.0")


@pytest.mark.parametrize("files", [{}, {"tensorflow.py": ""}, {"tensorflow/notes.txt": ""}])
def test_no_build(compiler, wheel_of, site, compared, files):
    write_folder(site, files)
    assert codes(compared(wheel_of(compiler.elf()))) == ["imports-no-build"]


@pytest.mark.parametrize("sign", ["tensorflow/BUILD", "WORKSPACE"])
def test_the_source_tree_in_the_current_folder_wins(compiler, wheel_of, site, tmp_path, sign):
    write_folder(site, package(compiler.elf()))
    tree = write_folder(tmp_path / "src", {"tensorflow/__init__.py": "", sign: ""})
    arguments = ("verify", wheel_of(compiler.elf()), "--installed", sys.executable, "--json")
    done = tfcfg(*arguments, cwd=tree, env={"PYTHONPATH": str(site)})
    assert (done.returncode, done.codes) == (1, ["import-from-source-tree"])


@pytest.mark.parametrize("program", ["no-such-python", "true", "false"])
def test_what_is_not_an_interpreter(compiler, wheel_of, program):
    done = tfcfg("verify", wheel_of(compiler.elf()), "--installed", program, "--json")
    assert (done.returncode, done.codes) == (2, ["program-failed"])

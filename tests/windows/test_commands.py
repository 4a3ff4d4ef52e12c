"""Every command under a real Windows Python, in wine.

With TFCFG_TEST_NATIVE=1 they run on this system instead, which is for Windows and macOS machines.
"""

import json
import os
import subprocess
import sys

import pytest

from tests.cmake.wine import running_wine
from tests.support.programs import REPOSITORY, require_tool
from tests.verify.builds import Compiler, mach_o, package, write_folder, write_wheel
from tfcfg.cli import tfcfg

IS_NATIVE = bool(os.environ.get("TFCFG_TEST_NATIVE"))
under_wine = pytest.mark.skipif(IS_NATIVE, reason="it needs the tools of the Linux machine")

TREE = {
    "WORKSPACE": "",
    ".bazelrc": "try-import %workspace%/.tf_configure.bazelrc\n",
    "tensorflow/tf_version.bzl": 'TF_VERSION = "2.21.0"\n',
    "tools/.keep": "",
}
CMAKE_TREE = {
    "WORKSPACE": "",
    "tensorflow/tf_version.bzl": 'TF_VERSION = "1.10.1"\n',
    "tensorflow/contrib/cmake/CMakeLists.txt": 'option(tensorflow_BUILD_PYTHON_BINDINGS "" ON)\n',
}
MSVC = ("--set", "compiler.clang=false")
# Each command, and a phrase of its output. No Bazel is installed, which `doctor` has to report.
COMMANDS = {
    "init": (MSVC, "tfcfg.yaml"),
    "write": (MSVC, "Wrote .tf_configure.bazelrc"),
    "explain": (("--", "build", "--copt=-O3"), "--copt=-O3"),
    "doctor": (MSVC, "Bazel"),
    "build": (("--dry-run", *MSVC), "bazel"),
    "recommend": (("--python", "3.12"), "pip install tensorflow"),
    "probe": ((), "features:"),
    "flags": (("--target", "x86-64-v3", "--compiler", "msvc"), "/arch:AVX2"),
    "vendor": (("macros",), "macros"),
    "diagnose": (("build.log",), "msvc-out-of-heap"),
    "verify": (("mac.whl",), "2.21.0"),
    "schema": ((), '"properties"'),
}


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Runs Python with these arguments, in a folder."""
    if IS_NATIVE:
        yield lambda *args, cwd: subprocess.run(
            [sys.executable, *args], cwd=cwd, capture_output=True, errors="replace", timeout=240
        )
        return
    home = require_tool("python-windows")
    variables = {
        "WINEPATH": f"Z:{home}",
        "PYTHONPATH": f"Z:{REPOSITORY}",
        "PYTHONPYCACHEPREFIX": r"C:\pycache",
    }
    with running_wine(tmp_path_factory.mktemp("wine")) as wine:
        yield lambda *args, cwd: wine.execute([home / "python.exe", *args], cwd, variables)


@pytest.fixture
def tree(tmp_path):
    return write_folder(tmp_path / "tree é", TREE)


def as_json(python, *args, cwd):
    done = python("-m", "tfcfg", *args, "--json", cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def test_no_command_is_left_out():
    assert set(tfcfg.list_commands(None)) == {*COMMANDS, "cmake"}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_runs(python, tree, command):
    log = b"a.cc(1): fatal error C1060: compiler is out of heap space\r\n"
    (tree / "build.log").write_bytes(log)
    library = "tensorflow/libtensorflow_framework.2.dylib"
    write_wheel(tree / "mac.whl", package(mach_o(0x100000C, "libc++.dylib"), name=library))
    arguments, phrase = COMMANDS[command]
    done = python("-m", "tfcfg", command, *arguments, cwd=tree)
    output = done.stdout + done.stderr
    assert "Traceback" not in output
    assert done.returncode in ((0, 1) if command in ("doctor", "diagnose") else (0,)), output
    assert phrase in output
    assert IS_NATIVE or command == "schema" or "GCC" not in output


@under_wine
def test_an_interpreter_in_a_folder_that_the_code_page_cannot_spell(python, tree):
    # Wine 8 lacks CopyFile2, and Python does without it where it is missing.
    make_venv = "import _winapi, venv; del _winapi.CopyFile2; venv.main()"
    assert python("-c", make_venv, "--without-pip", "開発", cwd=tree).returncode == 0
    chosen = ("--isolated", "--set", r"python.path=開発\Scripts\python.exe")
    options = [
        item["option"] for item in as_json(python, "write", *MSVC, *chosen, cwd=tree)["options"]
    ]
    folder = f"Z:{tree}/開発"
    assert f"--repo_env=PYTHON_BIN_PATH={folder}/Scripts/python.exe" in options
    assert f"--repo_env=PYTHON_LIB_PATH={folder}/Lib/site-packages" in options


@under_wine
def test_cmake_finds_visual_studio_and_asks_python(python, tmp_path):
    tree = write_folder(tmp_path, {**CMAKE_TREE, "swig.exe": ""})
    facts = as_json(python, "cmake", "--set", r"cmake.swig=.\swig.exe", cwd=tree)["facts"]
    assert facts["cmake.visual_studio"] == "2015"
    assert facts["cmake.python_library"].endswith("/python-windows/libs/python313.lib")
    assert b"\r\r" not in (tree / "build.bat").read_bytes()


@under_wine
def test_verify_reads_a_wheel_a_folder_and_a_library(python, tmp_path):
    name = "tensorflow/python/_pywrap_tensorflow_internal.pyd"
    files = package(Compiler(tmp_path).pe("-mavx"), "1.10.0", name=name)
    write_wheel(tmp_path / "built.whl", files)
    write_folder(tmp_path / "site", files)
    for path in ("built.whl", "site", f"site/{name}"):
        facts = as_json(python, "verify", path, cwd=tmp_path)["facts"]
        assert (facts["os"], facts["baseline_isa"]) == ("windows", "AVX")

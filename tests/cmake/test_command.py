import pytest

from tests.cmake.trees import cmake_tree, recipe

FILES = ["configure.bat", "build.bat", "tfcfg-cache.cmake"]
DLL = ("--file", recipe("windows-1.10-dll"))


@pytest.mark.parametrize(
    ("name", "release", "profile"),
    [
        ("windows-1.1-trainer", "1.1.0", ""),
        ("windows-1.4-gpu", "1.4.1", ""),
        ("windows-1.10-dll", "1.10.1", ""),
        ("windows-1.10-dll", "1.10.1", "cuda"),
    ],
)
def test_recipes(sandbox, snapshot, name, release, profile):
    args = ["cmake", "--file", recipe(name), *(["--profile", profile] if profile else [])]
    result = cmake_tree(sandbox, release).run(*args, "--stdout")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == snapshot
    assert sandbox.run(*args, "--stdout", "--host-os", "windows").stdout == result.stdout
    assert not any((sandbox.tree / file).exists() for file in FILES)


def test_writing_checking_and_diffing(sandbox, snapshot):
    assert cmake_tree(sandbox, "1.10.1").run("cmake", *DLL, "--check").returncode == 1
    assert sandbox.run("cmake", *DLL).stdout == snapshot
    assert sandbox.run("cmake", *DLL, "--check").returncode == 0
    assert sandbox.run("cmake", *DLL, "--json").json["changed"] == []
    changed = sandbox.run("cmake", *DLL, "--set", "jobs=2", "--diff")
    assert changed.returncode == 1
    assert "-set CL_MPCount=4\n+set CL_MPCount=2\n" in changed.stdout
    assert sandbox.run("cmake", *DLL, "--check").returncode == 0


def test_batch_files_are_ascii_with_crlf(sandbox):
    cmake_tree(sandbox, "1.4.1").run("cmake", "--file", recipe("windows-1.4-gpu"))
    for name in FILES[:2]:
        content = (sandbox.tree / name).read_bytes()
        assert content.isascii()
        assert content.count(b"\n") == content.count(b"\r\n") > 0


def test_json_says_where_each_option_comes_from(sandbox):
    result = cmake_tree(sandbox, "1.10.1").run("cmake", "--set", "mkl=on", "--json")
    option = {"option": "-Dtensorflow_ENABLE_MKL_SUPPORT=ON", "source": "--set", "setting": "mkl"}
    assert option in result.json["options"]
    assert result.codes == ["mkl-may-be-slower"]


@pytest.mark.parametrize("args", [(), ("--host-os", "windows")])
def test_nothing_of_this_machine_gets_in(sandbox, args):
    for name in ("python", "swig"):
        sandbox.program(f"bin/{name}", "exit 1")
    env = {
        "PYTHON_BIN_PATH": "{}/bin/python3",
        "TF_NEED_CUDA": "1",
        "CUDA_TOOLKIT_PATH": "{}/cuda",
        "GCC_HOST_COMPILER_PATH": "{}/bin/gcc",
        "NUMBER_OF_PROCESSORS": "77",
    }
    cmake_tree(sandbox, "1.10.1").file("tree/tfcfg.yaml", "python: {path: C:/py.exe}\njobs: auto\n")
    result = sandbox.run("cmake", *args, "--stdout", "--json", env=env)
    assert result.codes == ["no-effect"] * 4
    text = result.json["text"]
    assert '"C:/py.exe"' in text
    assert str(sandbox.root) not in text
    assert "set CL_MPCount=%NUMBER_OF_PROCESSORS%\r\n" in text


def test_a_users_own_script_is_kept(sandbox):
    own = cmake_tree(sandbox, "1.10.1").file("tree/build.bat", "msbuild by-hand")
    assert sandbox.run("cmake", "--stdout").returncode == 0
    result = sandbox.run("cmake", "--json")
    assert (result.returncode, result.codes) == (2, ["unwritable-file"])
    assert own.read_text() == "msbuild by-hand"
    assert not (sandbox.tree / "configure.bat").exists()


def test_a_users_own_script_is_kept_on_a_later_run_too(sandbox):
    assert cmake_tree(sandbox, "1.10.1").run("cmake").returncode == 0
    own = sandbox.file("tree/build.bat", "msbuild by-hand")
    assert sandbox.run("cmake", "--json").codes == ["unwritable-file"]
    assert own.read_text() == "msbuild by-hand"


def test_one_run_reports_every_refusal(sandbox, snapshot):
    cmake_tree(sandbox, "1.1.0").file("tree/tfcfg.yaml", recipe("windows-1.10-dll").read_text())
    more = ("--set", "cmake.build_type=debug", "--set", "cmake.platform=win32")
    result = sandbox.run("cmake", "--profile", "cuda", *more)
    assert result.returncode == 2
    assert result.stderr == snapshot


def test_a_tree_without_the_build_is_sent_to_bazel(sandbox):
    result = sandbox.checkout("2.15.0").run("cmake")
    assert result.returncode == 2
    assert "bazel build //tensorflow:tensorflow_cc.dll" in result.stderr

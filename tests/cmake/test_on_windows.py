"""On Windows itself the tools are looked for, and paths are checked."""

import sys

import pytest

import tfcfg
from tests.cmake.trees import cache, cmake_plan
from tests.cmake.windows import VCVARS_2015, Windows


def test_everything_is_found(sandbox):
    plan = cmake_plan(sandbox, "1.10.1", {"cuda.enabled": True}, host=Windows())
    expected = {
        "PYTHON_EXECUTABLE": "C:/Python36/python.exe",
        "PYTHON_LIBRARIES": "C:/Python36/libs/python36.lib",
        "PYTHON_INCLUDE_DIR": "C:/Python36/include",
        "SWIG_EXECUTABLE": "C:/bin/swig.exe",
        "CUDA_TOOLKIT_ROOT_DIR": "C:/CUDA/v9.0",
        "CUDNN_HOME": "C:/CUDA/v9.0",
    }
    assert expected.items() <= cache(plan).items()
    assert plan.facts["cmake.vcvars"] == VCVARS_2015


def test_the_interpreter_must_be_of_the_version_that_was_asked_for(sandbox):
    assert not cmake_plan(sandbox, "1.10.1", {"python.version": "cp36"}, host=Windows()).findings
    with pytest.raises(tfcfg.InputError, match=r"which is Python 3\.6"):
        cmake_plan(sandbox, "1.10.1", {"python.version": "3.5"}, host=Windows())


def test_the_oldest_visual_studio_is_taken(sandbox):
    host = Windows()
    host.visual_studio_2017()
    assert cmake_plan(sandbox, "1.10.1", host=host).facts["cmake.visual_studio"] == "2015"
    del host.files[VCVARS_2015]
    script = cmake_plan(sandbox, "1.10.1", host=host).files()["configure.bat"]
    assert '-G "Visual Studio 15 2017"' in script
    assert r'set "VCVARS=D:\VS\VC\Auxiliary\Build\vcvars64.bat"' in script


def test_a_visual_studio_that_a_batch_file_cannot_name_is_left_to_its_variable(sandbox):
    host = Windows()
    host.environ["VS140COMNTOOLS"] = "D:\\開発\\Common7\\Tools\\"
    host.files[r"D:\開発\VC\bin\amd64\vcvars64.bat"] = ""
    script = cmake_plan(sandbox, "1.10.1", host=host).files()["configure.bat"]
    assert script.isascii()
    assert "%VS140COMNTOOLS%" in script


def test_all_that_is_missing_is_named(sandbox, snapshot):
    host = Windows()
    host.python(is_64_bit=False)
    del host.files[r"C:\bin\swig.exe"]
    values = {
        "cmake.visual_studio": 2017,
        "cuda": {"enabled": True, "version": "9.1", "cudnn_path": r"D:\cudnn"},
    }
    with pytest.raises(tfcfg.InputError) as caught:
        cmake_plan(sandbox, "1.10.1", values, host=host)
    assert str(caught.value) == snapshot


def test_a_real_python_answers(sandbox):
    host = Windows()
    host.run = lambda argv: tfcfg.Host().run([sys.executable, *argv[1:]])
    library = cmake_plan(sandbox, "1.10.1", host=host).facts["cmake.python_library"]
    assert library == f"{sys.base_prefix}/libs/python3{sys.version_info.minor}.lib"

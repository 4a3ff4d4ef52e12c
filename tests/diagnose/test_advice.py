"""Advice that holds for the build: by what its log shows, and by the workspace's plan."""

import io

import pytest

from tests.diagnose.logs import COMPILING
from tfcfg.diagnose import diagnose_log

ANNOUNCEMENT = """\
INFO: Reading rc options for 'build' from /src/.bazelrc:
  'build' options: --define framework_shared_object=true -c opt
INFO: Reading rc options for 'build' from /src/.tf_configure.bazelrc:
  'build' options: --action_env TF_SYSTEM_LIBS=curl,zlib --jobs=12
INFO: Found applicable config definition build:opt in file /src/.tf_configure.bazelrc: --copt=-mmine
INFO: Found applicable config definition build:linux in file /src/.bazelrc: --copt=-mtheirs
"""
WHEEL = "ERROR: tensorflow-{}-cp39-cp39-linux_x86_64.whl is not a supported wheel on this platform."


def finding_for(log, plan=None):
    [finding] = diagnose_log(io.BytesIO(log.encode()), plan=plan)
    return finding


def rejecting(flag):
    return f"{COMPILING}gcc: error: unrecognized command-line option '{flag}'"


def test_hermetic_python_is_advised_only_for_releases_that_have_it():
    old, new = (finding_for(WHEEL.format(release)) for release in ("2.13.1", "2.14.0"))
    assert ("HERMETIC" in old.fix, "python.path" in old.fix, old.settings) == (False, True, {})
    assert ("HERMETIC" in new.fix, "python.path" in new.fix) == (True, False)
    assert new.settings == {"fixes+": ["hermetic-python"]}


@pytest.mark.parametrize(
    ("flag", "origin"),
    [
        ("-mmine", "comes from `cpu.opt_flags`"),
        ("-mtheirs", "comes from --config=linux in /src/.bazelrc"),
        ("-mhidden", "not among the configured options"),
    ],
)
def test_a_rejected_flag_is_traced_in_the_announced_options(flag, origin):
    advice = finding_for(ANNOUNCEMENT + rejecting(flag)).fix
    assert origin in advice
    assert ("opt_flags" in advice) == (flag == "-mmine")


def test_the_announced_options_steer_the_advice():
    missing = finding_for(ANNOUNCEMENT + COMPILING + "a.cc:1:1: fatal error: a.h: No such file")
    assert "takes curl and zlib from the system" in missing.fix
    killed = finding_for(ANNOUNCEMENT + "gcc: fatal error: Killed signal terminated program cc1")
    assert killed.settings == {"jobs": "6"}


def test_advice_for_windows_does_not_name_gcc():
    log = "C:/src/a.h(1,1): error: unknown type name 'uint8_t'"
    assert "GCC" not in finding_for(log).fix
    assert "GCC" in finding_for(log.replace("C:/", "/")).fix


def test_the_plan_gives_the_release_and_the_users_own_flags(sandbox):
    plan = sandbox.checkout("2.15").plan({"cpu.opt_flags": ["-O2", "-mmine"]})
    own = finding_for(rejecting("-mmine"), plan)
    assert own.settings == {"cpu.opt_flags": ["-O2"]}
    assert "TensorFlow 2.15 was tested with Clang 16.0.0" in own.fix
    other = finding_for(rejecting("-mtheirs"), plan)
    assert (other.settings, "opt_flags" in other.fix) == ({}, False)


def test_a_log_of_another_release_overrules_the_plan(sandbox):
    plan = sandbox.checkout("2.15").plan({})
    assert "HERMETIC" not in finding_for(WHEEL.format("2.12.0"), plan).fix


@pytest.mark.parametrize(
    ("log", "wrong"),
    [
        ("/usr/bin/bash: line 1: realpath: command not found", "brew install"),
        (COMPILING + "a.cc(9): error C2001: newline in constant", "code page"),
        (
            "a.cc:(.text+0x1): undefined reference to `tensorflow::Read(std::__cxx11::string)'\n"
            "a.cc:(.text+0x2): undefined reference to `tensorflow::Env::Default()'",
            "_GLIBCXX_USE_CXX11_ABI",
        ),
        ("NotFoundError: a.so: undefined symbol: _ZN3tsl1fB5cxx11Ev", "_GLIBCXX_USE_CXX11_ABI"),
        ("failure_signal_handler.cc:1:1: error: no function 'max(long int, int)'", "gettid in"),
        ("/w/tensorflow-src/tensorflow/lite/a.h:3:1: error: expected ')'", "another release that"),
        ("a.h:1:1: error: no member named 'result_of' in namespace 'std'", "is declared in"),
        ("a.h:1:1: error: cannot convert 'absl::string_view' to 'std::string'", "older C++"),
        ("a.h:1:1: error: ambiguous template instantiation for 'A<long int>'", "integer types"),
        ('java.lang.UnsatisfiedLinkError: cannot locate symbol "f"', "install Bazel"),
    ],
)
def test_a_line_that_only_resembles_a_cause_is_not_blamed_on_it(log, wrong):
    finding = finding_for(log + "\n")
    assert wrong not in f"{finding.message}\n{finding.fix}"


@pytest.mark.parametrize(
    ("target", "status", "advice"),
    [("//tensorflow/python:bfloat16_lib", 1, "numpy<1.19"), ("//a:b", 4, "fewer `jobs`")],
)
def test_a_step_without_its_output_still_gives_a_clue(target, status, advice):
    log = f"ERROR: BUILD:1:1: C++ compilation of rule '{target}' failed (Exit {status})\n"
    assert advice in finding_for(log).fix


def test_the_last_frame_of_a_traceback_names_the_package_to_look_at():
    log = """Traceback (most recent call last):
  File "/v/site-packages/tensorflow/__init__.py", line 1, in <module>
    import tensorflow.python
  File "/v/site-packages/h5py/__init__.py", line 2, in <module>
    start()
TypeError: odd
"""
    assert "installed package h5py" in finding_for(log).fix

import pytest

from tests.fixes.trees import added, hermetic, said
from tests.support.sandbox import codes, lines
from tfcfg import InputError
from tfcfg.host.resources import usable_memory

VALID_LIBS = 'VALID_LIBS = [\n    "curl",\n    # "gone",\n    "zlib",\n]\n'


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"mkl": True, "configs": "mkl, --config=nonccl"}, ["--config=mkl", "--config=nonccl"]),
        ({"mkl": False}, []),
        (
            {"cxx11_abi": 0},
            ["--cxxopt=-D_GLIBCXX_USE_CXX11_ABI=0", "--host_cxxopt=-D_GLIBCXX_USE_CXX11_ABI=0"],
        ),
        ({"wheel_name": "tf-atom"}, ["--repo_env=WHEEL_NAME=tf_atom"]),
        ({"jobs": "auto", "memory": "2.5 GiB"}, ["--jobs=1", "--local_resources=memory=2560"]),
        ({"python.version": "3.10.4"}, ["--repo_env=HERMETIC_PYTHON_VERSION=3.10"]),
    ],
)
def test_each_setting_has_its_options(sandbox, values, expected):
    assert added(hermetic(sandbox), {}, values) == [f"build {option}" for option in expected]


def test_bad_values_are_refused(sandbox, snapshot):
    hermetic(sandbox).file("tree/third_party/systemlibs/syslibs_configure.bzl", VALID_LIBS)
    messages = []
    for values in (
        {"jobs": 0},
        {"memory": "16"},
        {"memory": "lots"},
        {"wheel_name": "my wheel"},
        {"configs": ["nonncl"]},
        {"configs": ["a b"]},
        {"python.version": "3.14"},
        {"python.version": "3"},
        {"system_libs": "zlibb gone curl"},
        {"cache.remote": "ftp://cache.example"},
    ):
        with pytest.raises(InputError) as error:
            sandbox.plan(values)
        messages += error.value.findings
    assert said(sandbox, messages) == snapshot


def test_mkl_follows_the_architecture_and_the_release(sandbox):
    mkl = {"mkl": True}
    assert added(hermetic(sandbox), {}, mkl, arch="aarch64") == ["build --config=mkl_aarch64"]
    assert codes(sandbox.plan(mkl, os="macos").lost_choices) == ["mkl-on-macos"]
    with pytest.raises(InputError, match="not for ppc64le"):
        sandbox.plan(mkl, arch="ppc64le")
    with pytest.raises(InputError, match="not for aarch64"):
        sandbox.checkout("2.3.4").plan(mkl, arch="aarch64")


def test_a_config_may_come_from_the_plan_itself(sandbox):
    plan = hermetic(sandbox).plan({"configs": "opt mine", "extra_lines": "build:mine -k"})
    assert (plan.findings, plan.facts["configs"]) == ((), ("opt", "mine"))


@pytest.mark.parametrize(
    ("release", "bazel", "option"),
    [
        ("1.13.2", "", "--local_resources=4096,"),
        ("2.15.0", "6.1.0", "--local_ram_resources=4096"),
        ("2.15.0", "7.4.1", "--local_resources=memory=4096"),
        ("2.21.0", "6.5.0", "--local_ram_resources=4096"),
    ],
)
def test_memory_is_spelled_for_the_trees_bazel(sandbox, release, bazel, option):
    sandbox.checkout(release).file("tree/.bazelversion", bazel)
    (line,) = added(sandbox, {}, {"memory": "4G"})
    assert line.startswith(f"build {option}")


def test_automatic_memory_leaves_room_for_bazel(sandbox):
    plan = hermetic(sandbox).plan({"memory": "auto"})
    assert 0 < plan.facts["memory"] < usable_memory(sandbox.host())


def test_a_doubt_about_upstreams_variable_is_only_a_warning(sandbox):
    hermetic(sandbox).file("tree/third_party/systemlibs/syslibs_configure.bzl", VALID_LIBS)
    plan = sandbox.plan(env={"TF_SYSTEM_LIBS": "zlib,png"})
    assert codes(plan.findings) == ["unknown-system-lib"]
    assert "build --action_env=TF_SYSTEM_LIBS=png,zlib" in lines(plan)


@pytest.mark.parametrize("name", ["TF_PYTHON_VERSION", "HERMETIC_PYTHON_VERSION"])
def test_bazels_python_variables_change_no_option(sandbox, name):
    plan = hermetic(sandbox).plan(env={name: "3.11"})
    assert (lines(plan), codes(plan.findings)) == (lines(sandbox.plan()), ["python-variable"])


def test_a_python_variable_of_a_later_release_is_pointed_out(sandbox):
    plan = hermetic(sandbox).checkout("2.16.1").plan(env={"HERMETIC_PYTHON_VERSION": "3.12"})
    assert (codes(plan.findings), plan.facts["python.version"]) == (["never-read"], "3.11")


def test_a_lock_of_ones_own_allows_any_python(sandbox):
    own = "build --repo_env=HERMETIC_REQUIREMENTS_LOCK=/lock.txt"
    assert hermetic(sandbox).plan({"python.version": "3.14", "extra_lines": own}).findings == ()


def test_before_hermetic_python_the_version_picks_the_interpreter(sandbox):
    with pytest.raises(InputError, match=r"is Python 3\.11"):
        sandbox.checkout("2.13.1").plan({"python.version": "3.9"})
    python = sandbox.python("bin/python3.9", "3.9.2")
    assert sandbox.plan({"python.version": "3.9"}).facts["python.path"] == str(python)


def test_a_packaging_script_needs_the_same_python(sandbox):
    plan = hermetic(sandbox).checkout("2.15.0").plan({"python.version": "3.10"})
    assert codes(plan.findings) == ["two-pythons"]


def test_an_mkl_config_counts_as_mkl(sandbox):
    assert sandbox.checkout("2.21").plan({"configs": ["mkl"]}).facts["mkl"] is True
    with pytest.raises(InputError, match="turns MKL on, and mkl is off"):
        sandbox.plan({"configs": ["mkl"], "mkl": False})


def test_a_gpu_config_without_its_setting_is_reported(sandbox):
    plan = sandbox.checkout("2.21").plan({"configs": ["cuda_clang"]})
    assert "config-without-setting" in codes(plan.findings)


def test_the_old_abi_is_reported_where_there_is_no_such_choice(sandbox):
    plan = sandbox.checkout("2.21").plan({"cxx11_abi": 0}, os="macos")
    assert "no-effect" in codes(plan.findings)

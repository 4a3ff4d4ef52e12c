import pytest

from tests.fixes.trees import HERMETIC, hermetic, said
from tests.support.sandbox import codes


@pytest.mark.parametrize(
    ("values", "user_rc"),
    [
        ({"jobs": 4}, "build -j 16"),
        ({"mkl": True}, "build --define enable_mkl=false"),
        ({"python.version": "3.12"}, "build --repo_env HERMETIC_PYTHON_VERSION=3.10"),
        ({"cpu.opt_flags": "-O3"}, "build:opt --copt=-O1"),
        ({"cpu.opt_flags": "-O3", "extra_lines": "build --copt=-O0"}, ""),
        ({"system_libs": "zlib"}, "common --repo_env=TF_SYSTEM_LIBS=curl"),
        ({"extra_lines": "build -c opt"}, "build --config=dbg"),
    ],
    ids=["jobs", "mkl", "python", "copt", "under-opt", "repo-env", "config"],
)
def test_a_choice_that_loses_names_the_line_that_wins(sandbox, values, user_rc, snapshot):
    hermetic(sandbox).file("tree/.bazelrc.user", user_rc)
    assert said(sandbox, sandbox.plan(values).findings) == snapshot


@pytest.mark.parametrize(
    ("values", "user_rc"),
    [
        ({}, "build --python_path=/other"),
        ({"jobs": 4}, "common --jobs=16\nbuild:unused --jobs=2\ntest --jobs=1"),
        ({"jobs": 4}, "build --jobs 4"),
        ({"cpu.opt_flags": "-O2 -O3"}, ""),
        ({"mkl": True, "configs": "dbg"}, ""),
    ],
)
def test_these_are_no_losses(sandbox, values, user_rc):
    hermetic(sandbox).file("tree/.bazelrc.user", user_rc)
    assert sandbox.plan(values).findings == ()


def test_a_file_that_an_extra_line_imports_counts(sandbox):
    hermetic(sandbox).file("tree/ci.rc", "build --jobs=1\n")
    (finding,) = sandbox.plan({"jobs": 4, "extra_lines": "import %workspace%/ci.rc"}).findings
    assert "ci.rc:1 overrides it" in finding.message


def test_a_plan_that_is_not_imported_yet_is_judged_as_if_it_were(sandbox):
    hermetic(sandbox).workspace(HERMETIC.partition("try-import")[0])
    plan = sandbox.plan({"cuda.enabled": True, "cuda.capabilities": "8.6", "fixes": []})
    assert codes(plan.findings) == ["not-imported", "fix-is-off"]


def test_an_undefined_config_in_an_extra_line_is_a_warning(sandbox):
    plan = hermetic(sandbox).plan({"extra_lines": "build --config=from_home_rc"})
    assert codes(plan.findings) == ["undefined-bazel-config"]

import pytest

from tests.fixes.trees import added, hermetic, local_cuda, said, unfixed
from tests.support.sandbox import codes, lines
from tfcfg import InputError
from tfcfg.planning.fixes import FIXES, entries_by_fix

GPU = {"cuda.enabled": True, "cuda.capabilities": ["8.6"]}
CAPABILITIES = "--repo_env=HERMETIC_CUDA_COMPUTE_CAPABILITIES"


def asked_for(plan):
    """The fixes that the plan's warnings name."""
    return [
        fix.name for fix in FIXES if {"fixes+": [fix.name]} in [f.settings for f in plan.findings]
    ]


def test_a_plan_without_traps_has_no_warning(sandbox):
    assert hermetic(sandbox).plan().findings == ()


def test_an_unknown_fix_is_refused_with_a_suggestion(sandbox, snapshot):
    with pytest.raises(InputError) as error:
        hermetic(sandbox).plan({"fixes": ["clang_local", "all"]})
    assert str(error.value) == snapshot


def test_only_the_named_fixes_are_applied(sandbox):
    plan = hermetic(sandbox).plan({**GPU, "cuda.clang_path": "clang", "fixes": "clang-local"})
    assert (plan.facts["fixes"], asked_for(plan)) == (("clang-local",), ["keep-capabilities"])


def test_lost_capabilities_are_reported_once_with_the_line_that_wins(sandbox, snapshot):
    plan = unfixed(hermetic(sandbox), GPU)
    assert said(sandbox, plan.findings) == snapshot
    assert plan.facts["cuda.capabilities"] == ("sm_60", "sm_80", "compute_90")


def test_capabilities_are_restated_under_every_config_that_sets_them(sandbox):
    assert added(hermetic(sandbox), GPU, {"fixes": "keep-capabilities"}) == [
        f"build:cuda_clang {CAPABILITIES}=8.6",
        f"build:nightly {CAPABILITIES}=8.6",
    ]
    plan = sandbox.plan({**GPU, "fixes": "all", "configs": "nightly"})
    assert (plan.findings, plan.facts["cuda.capabilities"]) == ((), ("8.6",))


def test_a_users_own_rc_file_still_beats_the_fix_and_is_named(sandbox):
    hermetic(sandbox).file("tree/.bazelrc.user", f"build {CAPABILITIES}=7.5\n")
    (finding,) = sandbox.plan({**GPU, "fixes": "all"}).findings
    assert (finding.code, ".bazelrc.user:1" in finding.message) == ("choice-loses", True)


def test_an_installed_cuda_has_two_traps_in_cuda_clang(sandbox):
    values = local_cuda(sandbox)
    assert asked_for(unfixed(sandbox, values)) == ["keep-capabilities", "no-tensorrt"]
    assert added(sandbox, values, {"fixes": "keep-capabilities,no-tensorrt"}) == [
        "build:cuda_clang --repo_env=TF_CUDA_COMPUTE_CAPABILITIES=8.6",
        "build:cuda_clang --repo_env=TF_NEED_TENSORRT=0",
    ]
    assert sandbox.plan({**values, "fixes": "all"}).findings == ()


@pytest.mark.parametrize(
    ("cuda", "expected"),
    [
        ("11.8.0", []),
        (None, [f"build:cuda {CAPABILITIES}=7.0"]),
        (
            "13.0.0",
            [f"build:cuda {CAPABILITIES}=7.5", f"build:cuda_clang {CAPABILITIES}=sm_80,compute_90"],
        ),
    ],
)
def test_default_capabilities_follow_the_toolkit(sandbox, cuda, expected):
    values = {"cuda.enabled": True, "cuda.version": cuda, "python.version": "3.11"}
    assert added(hermetic(sandbox), values, {"fixes": "supported-capabilities"}) == expected
    assert bool(asked_for(unfixed(sandbox, values))) == bool(expected)
    assert ("3.5" in sandbox.plan({**values, "fixes": "all"}).bazelrc()) != bool(expected)


def test_chosen_capabilities_are_never_trimmed(sandbox):
    values = {**GPU, "cuda.capabilities": ["3.5"]}
    assert added(hermetic(sandbox), values, {"fixes": "supported-capabilities"}) == []


@pytest.mark.parametrize(
    ("release", "variable", "default"),
    [("2.15.0", "TF_PYTHON_VERSION", "3.10"), ("2.21.0", "HERMETIC_PYTHON_VERSION", "3.11")],
)
def test_the_interpreter_selects_the_hermetic_python(sandbox, release, variable, default):
    hermetic(sandbox).checkout(release)
    values = {"python.path": sandbox.python("other/python", "3.12.1")}
    plan = unfixed(sandbox, values)
    assert (asked_for(plan), plan.facts["python.version"]) == (["hermetic-python"], default)
    plan = sandbox.plan({**values, "fixes": "all"})
    assert (f"build --repo_env={variable}=3.12" in lines(plan), plan.findings) == (True, ())
    assert plan.facts["python.version"] == "3.12"


def test_a_python_that_the_shell_names_outranks_the_interpreter(sandbox):
    plan = hermetic(sandbox).plan({"fixes": "hermetic-python"}, env={"TF_PYTHON_VERSION": "3.12"})
    assert lines(plan)[-1] == "build --repo_env=HERMETIC_PYTHON_VERSION=3.12"


def test_a_python_without_a_lock_is_not_selected(sandbox):
    hermetic(sandbox).python("bin/python3", "3.14.0")
    assert added(sandbox, {}, {"fixes": "hermetic-python"}) == []
    assert codes(sandbox.plan({"fixes": "all"}).findings) == ["hermetic-python-unsupported"]


def test_a_python_named_in_an_rc_file_is_left_alone(sandbox):
    hermetic(sandbox).file("tree/.bazelrc.user", "common --repo_env=TF_PYTHON_VERSION=3.10\n")
    assert added(sandbox, {}, {"fixes": "hermetic-python"}) == []
    assert sandbox.plan().facts["python.version"] == "3.10"


@pytest.mark.parametrize(
    ("values", "env", "needed"),
    [
        ({"compiler.path": "gcc"}, {}, False),
        ({}, {"CLANG_COMPILER_PATH": "{}/bin/clang"}, True),
        ({}, {"TF_NEED_CLANG": "0"}, True),
        ({}, {"TF_NEED_CLANG": "1"}, False),
        ({"compiler.path": "gcc", "configs": "clang_local"}, {}, False),
    ],
)
def test_a_chosen_compiler_turns_on_clang_local(sandbox, values, env, needed):
    assert asked_for(unfixed(hermetic(sandbox), values, env=env)) == ["clang-local"] * needed
    new = added(sandbox, values, {"fixes": "clang-local"}, env=env)
    assert new == ["build --config=clang_local"] * needed


@pytest.mark.parametrize(
    ("release", "clang", "warnings"),
    [
        ("2.15.0", 15, []),
        ("2.15.0", 16, []),
        ("2.15.0", 17, ["gnu-offsetof"]),
        ("2.13.1", 16, ["gnu-offsetof"]),
        ("2.21.0", 17, []),
        ("2.21.0", 19, ["gnu-offsetof", "c23"]),
    ],
)
def test_offsetof_is_silenced_where_upstream_does_not(sandbox, release, clang, warnings):
    sandbox.checkout(release).program("bin/clang", f"echo 'clang version {clang}.0.1'")
    values = {"compiler.path": "clang"}
    new = added(sandbox, values, {"fixes": "offsetof-warning"})
    assert new == [f"build --copt=-Wno-{name}-extensions" for name in warnings]


@pytest.mark.parametrize(("bazel", "needed"), [("7.4.1", False), ("9.0.0", True)])
def test_bazel_9_gets_repo_env(sandbox, bazel, needed):
    hermetic(sandbox).file("tree/.bazelversion", bazel)
    assert asked_for(unfixed(sandbox)) == ["repo-env"] * needed
    names = [line.split("=")[1] for line in added(sandbox, {}, {"fixes": "repo-env"})]
    assert names == ["PYTHON_BIN_PATH", "PYTHON_LIB_PATH", "CLANG_COMPILER_PATH"] * needed


@pytest.mark.parametrize(
    ("chosen", "built"),
    [("8.6,12.0", ("sm_86", "compute_120")), ("7.5,8.6", ("7.5", "8.6")), ("sm_86,12.0", None)],
)
def test_the_newest_capability_gets_ptx(sandbox, chosen, built):
    plan = hermetic(sandbox).plan({**GPU, "cuda.capabilities": chosen, "fixes": "all"})
    assert plan.facts["cuda.capabilities"] == (built or tuple(chosen.split(",")))


def test_flags_for_the_linker_and_for_one_language_are_moved(sandbox):
    values = {"cpu.opt_flags": ["-O3", "-Wl,-z,now", "-std=c++20"]}
    assert asked_for(unfixed(hermetic(sandbox), values)) == ["opt-flag-places"]
    plan = sandbox.plan({**values, "fixes": "opt-flag-places"})
    assert [flag.option for flag in plan.flags if flag.config == "opt"] == [
        *("--copt=-O3", "--host_copt=-O3"),
        *("--linkopt=-Wl,-z,now", "--host_linkopt=-Wl,-z,now"),
        *("--cxxopt=-std=c++20", "--host_cxxopt=-std=c++20"),
    ]


@pytest.mark.parametrize(
    ("flags", "is_needed"),
    [("-march=core2", True), ("-march=core2 -mavx", False), ("-march=nehalem", False)],
)
def test_an_march_without_sse42_needs_the_trees_switch(sandbox, flags, is_needed):
    new = added(hermetic(sandbox), {}, {"fixes": "no-sse42"}, env={"CC_OPT_FLAGS": flags})
    assert ("build:opt --copt=-mno-sse4.2" in new) == is_needed


def test_a_flag_with_a_space_is_reported_only_under_the_hermetic_wrapper(sandbox):
    values = {"cpu.opt_flags": ["-DNAME=a b"]}
    assert codes(hermetic(sandbox).plan(values).findings) == ["flag-is-split"]
    assert sandbox.plan({**values, "compiler.path": "clang"}).findings == ()


def test_the_catalogue_describes_each_fix():
    assert {fix.name for fix in FIXES} <= entries_by_fix().keys()


@pytest.mark.parametrize("version", ["3.8", "3.12.4", "3.12-ft", "system"])
def test_an_exported_python_without_a_lock_is_not_selected(sandbox, version):
    done = hermetic(sandbox).run("write", "--json", env={"HERMETIC_PYTHON_VERSION": version})
    assert done.codes == ["hermetic-python-unsupported"]
    assert f"VERSION={version}" not in (sandbox.tree / ".tf_configure.bazelrc").read_text()

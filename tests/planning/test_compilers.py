"""The compilers that a plan reports are those that its toolchain runs."""

import pytest

from tests.planning.trees import CUDA_TOOLCHAIN, tree
from tests.support.sandbox import codes, lines
from tfcfg import InputError

CUDA = {"cuda.enabled": True, "cuda.capabilities": "8.6"}
GCC, CLANG = "GCC 11.4.0 at <root>/bin/gcc", "Clang 18.1.8 at <root>/bin/clang"
HERMETIC = "Clang 18, which Bazel downloads"


def running(sandbox, plan):
    compilers = plan.resolved.compilers
    return sandbox.scrub(compilers.target), compilers.gpu and compilers.gpu.family


def fixes_named(plan):
    return [name for finding in plan.findings for name in finding.settings.get("fixes+", ())]


@pytest.mark.parametrize("release", ["2.19", "2.21", "2.22"])
@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"compiler.path": "gcc"}, (GCC, None)),
        ({"compiler.path": "clang"}, (CLANG, None)),
        ({"compiler.path": "gcc", **CUDA}, (GCC, "nvcc")),
        ({"compiler.path": "clang", **CUDA}, (CLANG, "clang")),
        ({"compiler.path": "clang", "cuda.clang": False, **CUDA}, (CLANG, "nvcc")),
        ({"compiler.path": "gcc", "extra_lines": "build --config=cuda"}, None),
        ({"compiler.path": "clang", "configs": "release_gpu"}, (CLANG, "clang")),
        ({"compiler.path": "gcc", "configs": "release_cpu"}, (GCC, None)),
        ({"compiler.path": "clang", "rocm.enabled": True}, (CLANG, "hipcc")),
    ],
)
def test_a_named_compiler_runs_with_no_fix(sandbox, release, values, expected):
    plan = tree(sandbox, release).plan({**values, "fixes": []})
    assert running(sandbox, plan) == (expected or (GCC, "nvcc"))
    assert plan.resolved.compilers.tools == plan.resolved.compilers.target
    assert plan.facts["fixes"] == ()


def test_gcc_reaches_the_variables_that_the_cuda_toolchain_reads(sandbox):
    plan = tree(sandbox, "2.22").plan({"compiler.path": "gcc", **CUDA, "fixes": []})
    assert [sandbox.scrub(line) for line in lines(plan)[-4:]] == [
        "build --config=clang_local",
        f"build {CUDA_TOOLCHAIN}",
        "build --repo_env=CC=<root>/bin/gcc",
        "build --repo_env=CUDA_NVCC=1",
    ]


@pytest.mark.parametrize(
    ("release", "env", "fix", "before", "after"),
    [
        ("2.21", {"TF_NEED_CLANG": "0"}, "clang-local", (HERMETIC, None), (GCC, None)),
        ("2.19", {"TF_CUDA_CLANG": "0"}, "cuda-toolchain", (CLANG, "clang"), (GCC, "nvcc")),
        (
            "2.19",
            {"TF_CUDA_CLANG": "0", "GCC_HOST_COMPILER_PATH": "{}/bin/gcc"},
            "chosen-compiler",
            (CLANG, "clang"),
            (GCC, "nvcc"),
        ),
        (
            "2.21",
            {"TF_CUDA_CLANG": "0", "GCC_HOST_COMPILER_PATH": "{}/bin/gcc"},
            "clang-local",
            (HERMETIC, "nvcc"),
            (GCC, "nvcc"),
        ),
        (
            "2.22",
            {"CLANG_CUDA_COMPILER_PATH": "{}/bin/clang"},
            "clang-local",
            (HERMETIC, "clang"),
            (CLANG, "clang"),
        ),
        (
            "2.19",
            {"TF_NEED_ROCM": "1", "CLANG_COMPILER_PATH": "{}/bin/clang"},
            "chosen-compiler",
            (GCC, "hipcc"),
            (CLANG, "hipcc"),
        ),
    ],
)
def test_upstreams_variables_need_a_fix(sandbox, release, env, fix, before, after):
    values = CUDA if any("CUDA" in name for name in env) else {}
    plan = tree(sandbox, release).plan({**values, "fixes": []}, env=env)
    assert (running(sandbox, plan), fix in fixes_named(plan)) == (before, True)
    plan = sandbox.plan({**values, "fixes": fix}, env=env)
    assert (running(sandbox, plan), fix in fixes_named(plan)) == (after, False)


def test_nvcc_stays_with_the_hermetic_clang(sandbox):
    plan = tree(sandbox, "2.21").plan({**CUDA, "cuda.clang": False, "fixes": "all"})
    assert running(sandbox, plan) == (HERMETIC, "nvcc")


def test_clang_local_by_hand_lacks_the_cuda_toolchain(sandbox):
    values = {**CUDA, "configs": "clang_local"}
    assert "cuda-toolchain" in fixes_named(tree(sandbox, "2.22").plan({**values, "fixes": []}))
    assert f"build {CUDA_TOOLCHAIN}" in lines(sandbox.plan({**values, "fixes": "all"}))


@pytest.mark.parametrize(
    ("release", "values"),
    [("2.22", {"rocm.enabled": True}), ("2.19", {"configs": "release_gpu"})],
)
def test_a_gcc_that_the_build_cannot_use_is_refused(sandbox, release, values):
    with pytest.raises(InputError) as error:
        tree(sandbox, release).plan({"compiler.path": "gcc", **values})
    assert codes(error.value.findings) == ["choice-loses"]


def test_the_trees_rocm_rule_outranks_the_table(sandbox):
    tree(sandbox, "2.19").file("tree/third_party/gpus/rocm_configure.bzl", '"CLANG_COMPILER_PATH"')
    assert running(sandbox, sandbox.plan({"rocm.enabled": True})) == (CLANG, "hipcc")


@pytest.mark.parametrize(("registered", "expected"), [("x86_64", CLANG), ("aarch64", HERMETIC)])
def test_the_hermetic_toolchain_serves_only_registered_machines(sandbox, registered, expected):
    label = f"@rules_ml_toolchain//cc:linux_{registered}_linux_{registered}"
    tree(sandbox, "2.22").file("tree/WORKSPACE", f'register_toolchains("{label}")\n')
    assert running(sandbox, sandbox.plan(arch="aarch64")) == (expected, None)


def test_a_hermetic_build_needs_no_local_clang_once_the_fix_is_on(sandbox):
    (tree(sandbox, "2.22").root / "bin/clang").unlink()
    with pytest.raises(InputError) as error:
        sandbox.plan({"fixes": []})
    assert [item.settings for item in error.value.findings] == [{"fixes+": ["no-local-compiler"]}]
    plan = sandbox.plan({"fixes": "no-local-compiler"})
    assert (running(sandbox, plan), plan.facts["fixes"]) == (
        (HERMETIC, None),
        ("no-local-compiler",),
    )
    with pytest.raises(InputError, match="clang is not on PATH"):
        sandbox.plan({"fixes": "all", "configs": "clang_local"})


def test_windows_uses_clang_only_under_its_config(sandbox):
    env = {"CLANG_COMPILER_PATH": "{}/bin/clang"}
    plan = tree(sandbox, "2.19").plan({"fixes": []}, env=env, os="windows")
    assert (plan.facts["compiler.family"], fixes_named(plan)) == ("msvc", ["chosen-compiler"])
    plan = sandbox.plan({"compiler.path": "clang"}, os="windows")
    assert plan.facts["compiler.family"] == "clang"
    assert plan.resolved.variables["BAZEL_LLVM"] == str(sandbox.root)


def test_a_cross_build_has_one_compiler_for_the_target_and_one_for_tools(sandbox):
    downloads = 'name = "aarch64_linux_toolchain", strip_prefix = "arm-gnu-toolchain-11.3.rel1"'
    tree(sandbox, "2.21").file("tree/tensorflow/workspace2.bzl", downloads)
    resolved = sandbox.plan({"compiler.path": "clang", "cpu.cross_config": "board"}).resolved
    assert str(resolved.compilers.target) == "GCC 11.3, which Bazel downloads"
    assert (sandbox.scrub(resolved.compilers.tools), resolved.cpu.arch) == (CLANG, "aarch64")


def test_a_toolchain_that_cannot_be_looked_into_is_unknown(sandbox):
    plan = tree(sandbox, "2.19").plan({"configs": "release_cpu"})
    assert (plan.facts["compiler.family"], plan.facts["compiler.path"]) == (None, None)

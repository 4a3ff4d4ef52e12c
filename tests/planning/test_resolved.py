"""Every reader of a plan sees the same build, however a choice was made."""

import json
import random

import pytest

import tfcfg
from tests.planning.trees import tree
from tests.support.sandbox import codes, lines
from tfcfg.planning.planner import attempt_plan


@pytest.mark.parametrize(
    "values", [{"mkl": True}, {"configs": "mkl"}, {"extra_lines": "build --config=mkl"}]
)
def test_mkl_is_the_same_in_the_facts_the_json_and_the_summary(sandbox, values):
    tree(sandbox, "2.21").file("tree/tfcfg.yaml", json.dumps({**values, "starlark": True}))
    assert "MKL           on" in sandbox.run("write").stdout
    assert json.loads((sandbox.tree / "tf_configure.json").read_text())["mkl"] is True
    assert sandbox.plan(values).facts["mkl"] is True


def test_a_line_that_undoes_mkl_counts(sandbox):
    values = {"mkl": True, "extra_lines": "build --define=build_with_mkl=false"}
    assert tree(sandbox, "2.21").plan(values).facts["mkl"] is False


def test_a_config_that_turns_cuda_on_makes_a_cuda_build(sandbox):
    plan = tree(sandbox, "2.21").plan({"configs": "release_gpu"})
    assert (plan.facts["cuda.enabled"], plan.facts["cuda.version"]) == (True, "12.3.2")
    assert "--config=cuda_wheel" in plan.build_commands()[0]


@pytest.mark.parametrize(
    "config", [{"configs": "release_gpu"}, {"extra_lines": "build --config=release_gpu"}]
)
def test_a_chosen_cuda_version_loses_to_a_config_until_the_fix_is_on(sandbox, config):
    values = {"cuda.enabled": True, "cuda.version": "12.8.1", "fixes": [], **config}
    plan = tree(sandbox, "2.21").plan(values)
    assert plan.facts["cuda.version"] == "12.3.2"
    assert {"fixes+": ["keep-choices"]} in [finding.settings for finding in plan.findings]
    assert sandbox.plan({**values, "fixes": "keep-choices"}).facts["cuda.version"] == "12.8.1"


@pytest.mark.parametrize(
    ("header", "version"), [("#define CUDA_VERSION 13000", "13.0"), ("", None)]
)
def test_an_installed_cuda_has_its_own_version(sandbox, header, version):
    toolkit = sandbox.file("cuda/include/cuda.h", header).parents[1]
    plan = tree(sandbox, "2.21").plan({"cuda.enabled": True, "cuda.path": toolkit})
    assert plan.facts["cuda.version"] == version


def test_rocm_gets_its_folder_and_its_targets(sandbox):
    rocm = {"enabled": True, "path": "/opt/rocm-6", "targets": ["gfx90a", "gfx1100"]}
    plan = tree(sandbox, "2.19").plan({"rocm": rocm})
    assert "build --action_env=ROCM_PATH=/opt/rocm-6" in lines(plan)
    assert "build --repo_env=TF_ROCM_AMDGPU_TARGETS=gfx90a,gfx1100" in lines(plan)
    assert plan.resolved.rocm.targets.value == ("gfx90a", "gfx1100")


def test_the_facts_always_have_the_same_keys(sandbox):
    plain = sandbox.checkout("1.13.2").plan().facts
    assert plain.keys() == tree(sandbox, "2.22").plan({"cuda.enabled": True}).facts.keys()
    assert json.loads(json.dumps(plain))["cuda.version"] is None


def test_a_failed_rule_gives_a_later_one_no_key_error(sandbox):
    seen = []
    rules = {
        **tfcfg.RULES,
        "Mine": lambda context: seen.append(context.facts["cuda.enabled"]) or (),
    }
    with pytest.raises(tfcfg.InputError, match="maybe"):
        tree(sandbox, "2.21").plan(env={"TF_NEED_CUDA": "maybe"}, rules=rules)
    assert seen == [False]


def test_a_callers_rule_sees_the_flags_before_it(sandbox):
    seen = []
    rules = {**tfcfg.RULES, "Mine": lambda context: seen.extend(context.flags) or ()}
    plan = tree(sandbox, "2.21").plan(
        {"cpu.target": "x86-64-v2", "mkl": True, "fixes": []}, rules=rules
    )
    assert seen == list(plan.flags)


def test_the_order_of_the_rules_changes_no_option(sandbox):
    values = {"cuda.enabled": True, "cpu.target": "x86-64-v2", "mkl": True, "xla": False}
    usual = tree(sandbox, "2.21").plan(values)
    for seed in range(5):
        shuffled = dict(random.Random(seed).sample(list(tfcfg.RULES.items()), len(tfcfg.RULES)))
        plan = sandbox.plan(values, rules=shuffled)
        assert (sorted(lines(plan)), plan.resolved) == (sorted(lines(usual)), usual.resolved)


@pytest.mark.parametrize("heading", tfcfg.RULES)
def test_dropping_a_rule_drops_only_its_own_options(sandbox, heading):
    values = {"mkl": True, "jobs": 2, "cpu.opt_flags": "-O3", "fixes": []}
    usual = sandbox.checkout("2.15").plan(values, os="macos")
    rules = {name: rule for name, rule in tfcfg.RULES.items() if name != heading}
    plan = sandbox.plan(values, os="macos", rules=rules)
    assert plan.flags == tuple(flag for flag in usual.flags if flag.subject != heading)
    assert "//tensorflow:libtensorflow_cc.dylib" in plan.build_commands("c++")[0]


def test_a_release_number_in_tensorflow_bzl_is_found(sandbox):
    sandbox.workspace().file("tree/tensorflow/core/public/version.h", "// No number here.\n")
    sandbox.file("tree/tensorflow/tensorflow.bzl", 'WHEEL_VERSION = "9.9.9"\nVERSION = "2.20.0"\n')
    assert sandbox.plan().release == "2.20.0"


def test_the_configs_of_1_12_0_are_in_its_tools_folder(sandbox):
    sandbox.checkout("1.12.0", "# None here.\n").file("tree/tools/bazel.rc", "build:slim -c opt\n")
    assert "build --config=slim" in lines(sandbox.plan({"configs": "slim"}))


def test_a_related_project_is_named(sandbox):
    sandbox.workspace().file("tree/jaxlib/BUILD")
    with pytest.raises(tfcfg.InputError, match="a checkout of JAX"):
        sandbox.plan()
    assert "related-project" in codes(sandbox.plan({"tensorflow": "2.21"}).findings)


def test_cuda_stays_on_in_a_plan_whose_compiler_is_missing(sandbox):
    settings = tfcfg.Settings().with_values({"cuda.enabled": True, "compiler.path": "/no/gcc"})
    plan, errors, _ = attempt_plan(tree(sandbox, "2.19").tree, settings, sandbox.host())
    assert (codes(errors), plan.facts["cuda.enabled"]) == (["not-found"], True)

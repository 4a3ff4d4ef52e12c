import pytest

from tests.rules.downstream.conftest import config_of, refusal
from tests.support.sandbox import codes, lines

BUILD_INFO = "site/tensorflow/python/platform/build_info.py"
AS_PAIRS = (
    "build_info = collections.OrderedDict([('cuda_compute_capabilities', ['sm_60', 'compute_80']), "
    "('cuda_version', '12.2'), ('cudnn_version', '8'), ('is_cuda_build', True)])\n"
)
AS_DICTIONARY = (
    "build_info = {'cuda_version': '12.2', 'cuda_compute_capabilities': ['sm_60', 'compute_80']}\n"
)


def toolkit(sandbox, version):
    banner = f"echo 'Cuda compilation tools, release {version}, V{version}.1'"
    return str(sandbox.program(f"cuda-{version}/bin/nvcc", banner).parents[1])


@pytest.fixture
def values(sandbox, install):
    sandbox.file(BUILD_INFO, AS_PAIRS)
    return install("2.15.0") | {"cuda.enabled": True, "cuda.path": toolkit(sandbox, "12.4")}


@pytest.mark.parametrize("build_info", [AS_PAIRS, AS_DICTIONARY])
def test_the_package_gives_the_version_and_the_default_gpus(sandbox, values, build_info):
    sandbox.file(BUILD_INFO, build_info)
    plan = sandbox.plan(values)
    assert not plan.findings
    assert plan.facts["cuda.version"] == "12.2"
    assert plan.facts["cuda.capabilities"] == ("sm_60", "compute_80")
    assert f"common --repo_env=TFCFG_NVCC={values['cuda.path']}/bin/nvcc" in lines(plan)
    assert config_of(plan)["nvcc_copts"] == [
        "-gencode=arch=compute_60,code=sm_60",
        "-gencode=arch=compute_80,code=[sm_80,compute_80]",
    ]


def test_the_settings_count_with_cuda_off_since_the_command_line_can_turn_it_on(sandbox, values):
    plan = sandbox.plan(values | {"cuda.enabled": False, "cuda.capabilities": ["8.6"]})
    config = config_of(plan)
    assert (plan.findings, config["cuda"]) == ((), False)
    assert config["nvcc_copts"] == ["-gencode=arch=compute_86,code=[sm_86,compute_86]"]


@pytest.mark.parametrize(("prefix", "is_on"), [("", True), ("no", False)])
def test_the_macros_flag_in_an_rc_file_beats_the_setting(sandbox, values, prefix, is_on):
    line = f"build --{prefix}@tfcfg_config//:enable_cuda"
    plan = sandbox.plan(values | {"cuda.enabled": not is_on, "extra_lines": line})
    assert plan.facts["cuda.enabled"] is is_on


def test_a_later_toolkit_drops_old_gpus_and_says_so(sandbox, values):
    values |= {"cuda.path": toolkit(sandbox, "13.0")}
    plan = sandbox.plan(values)
    assert plan.facts["cuda.capabilities"] == ("compute_80",)
    assert codes(plan.findings) == ["cuda-differs-from-installed", "capabilities-left-out"]
    followed = sandbox.plan(values | dict(plan.findings[1].settings))
    assert codes(followed.findings) == ["cuda-differs-from-installed"]


def test_refusals(sandbox, values, snapshot):
    changes = [
        {"starlark": False},
        {"cuda.path": str(sandbox.root)},
        {"cuda.version": "11.8"},
        {"cuda.capabilities": ["12.0"]},
    ]
    messages = [refusal(sandbox, values | change) for change in changes]
    for build_info in ("is_cuda_build = True\n", "build_info = {'is_cuda_build': False}\n"):
        sandbox.file(BUILD_INFO, build_info)
        messages.append(refusal(sandbox, values))
    assert "\n".join(messages) == snapshot


def test_nvccs_host_compiler_is_no_choice_of_bazels_toolchain(sandbox, values):
    sandbox.file("tree/.bazelversion", "6.5.0")
    own = {"extra_lines": ["build --crosstool_top=//my:toolchain"], "cuda.host_compiler": "gcc"}
    assert "compiler" not in " ".join(map(str, sandbox.plan(values | own).findings))


def test_what_a_toolchain_of_ones_own_runs_is_unknown(sandbox):
    sandbox.checkout("2.19")
    own = {"extra_lines": ["build --crosstool_top=//my:toolchain"], "compiler.path": "gcc"}
    plan = sandbox.plan(own | {"cuda.enabled": True, "cuda.capabilities": ["8.6"]})
    found = {each.code: each.severity for each in plan.findings}
    assert (found["compiler-not-confirmed"], "choice-loses" in found) == ("note", False)
    assert "cannot tell whether" in refusal(sandbox, own)

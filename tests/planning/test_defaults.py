"""With no option given, the build is the one that was asked for, or `build` will not start."""

import shutil

import pytest

import tfcfg
from tests.fixes.trees import HERMETIC, IMPORT, LOCAL_CUDA, hermetic, local_cuda
from tests.planning.trees import tree
from tests.support.sandbox import codes, lines

GPU = {"cuda.enabled": True, "cuda.capabilities": ["8.6"]}
CAPABILITIES = "--repo_env=HERMETIC_CUDA_COMPUTE_CAPABILITIES"
NEHALEM = """\
processor : 0
vendor_id : GenuineIntel
cpu family : 6
model : 26
flags : fpu cx8 cmov mmx fxsr sse sse2 lm pni ssse3 cx16 sse4_1 sse4_2 popcnt lahf_lm
"""


def with_command(sandbox, values, *words):
    settings = tfcfg.Settings().with_values(values).with_bazel_options(words)
    return tfcfg.make_plan(sandbox.tree, settings, host=sandbox.host())


@pytest.mark.parametrize("values", [{}, {"fixes+": ["no-sse42"]}, {"fixes": "ALL"}])
def test_every_fix_is_on_unless_a_list_replaces_them(sandbox, values):
    plan = hermetic(sandbox).plan({**GPU, **values})
    assert (plan.facts["cuda.capabilities"], plan.lost_choices) == (("8.6",), ())
    assert "keep-capabilities" in plan.facts["fixes"]


def test_a_choice_that_loses_cannot_be_accepted(sandbox):
    plan = hermetic(sandbox).plan({**GPU, "fixes": [], "accept": ["fix-is-off"]})
    assert (plan.findings, codes(plan.lost_choices)) == ((), ["fix-is-off"])


def test_a_trap_that_defeats_no_choice_stops_no_build(sandbox):
    plan = hermetic(sandbox).plan({"cuda.enabled": True, "fixes": []})
    assert ("fix-is-off" in codes(plan.findings), plan.lost_choices) == (True, ())


@pytest.mark.parametrize(
    ("values", "is_lost"),
    [({}, True), ({"cuda.enabled": False}, False), ({"accept": ["no-effect"]}, False)],
)
def test_a_gpu_without_cuda_is_a_lost_choice_unless_that_is_meant(sandbox, values, is_lost):
    plan = hermetic(sandbox).plan({"cuda.capabilities": ["8.6"], **values})
    assert codes(plan.lost_choices) == ["no-effect"] * is_lost


def test_the_command_line_counts_and_is_not_written(sandbox):
    plan = with_command(hermetic(sandbox), {}, "--config", "mkl_aarch64", "//a:b", "-//a:c")
    assert (plan.facts["mkl"], plan.resolved.mkl.is_chosen) == (True, True)
    assert "mkl" not in plan.bazelrc()


def test_a_choice_survives_a_config_on_the_command_line(sandbox):
    plan = with_command(hermetic(sandbox), {**GPU, "cuda.version": "12.8.1"}, "--config=official")
    assert (plan.facts["cuda.version"], plan.facts["cuda.capabilities"]) == ("12.8.1", ("8.6",))
    assert plan.lost_choices == ()


@pytest.mark.parametrize(
    ("values", "words", "is_lost"),
    [
        (GPU, [f"{CAPABILITIES}=7.5"], True),
        ({}, [f"{CAPABILITIES}=7.5", "--config=nightly"], True),
        ({}, ["--config=nightly", f"{CAPABILITIES}=7.5"], False),
        ({"jobs": 8}, ["--jobs=2"], False),
        ({}, ["--copt=-O1", "--copt=-O2"], False),
    ],
)
def test_the_command_line_against_other_choices(sandbox, values, words, is_lost):
    plan = with_command(hermetic(sandbox), values, *words)
    assert codes(plan.lost_choices) == ["choice-loses"] * is_lost


@pytest.mark.parametrize(
    ("values", "word", "code"),
    [
        ({"cpu.target": "x86-64-v2"}, "--copt=-mavx2", "contradicts-target"),
        ({"cpu.target": "x86-64-v2"}, "--config=avx", "contradicts-target"),
        (
            {"cpu.opt_flags": "-march=native"},
            "--remote_cache=grpc://a.invalid",
            "native-with-cache",
        ),
        ({"cpu.opt_flags": "-march=native"}, "--config=public_cache", "native-with-cache"),
    ],
)
def test_a_command_line_that_would_spoil_the_result_is_refused(sandbox, values, word, code):
    hermetic(sandbox).workspace(f"build:avx --copt=-mavx\n{HERMETIC}")
    with pytest.raises(tfcfg.InputError) as error:
        with_command(sandbox, values, word)
    assert codes(error.value.findings) == [code]


def test_a_compiler_that_an_option_names_is_the_one_that_runs(sandbox):
    plan = with_command(hermetic(sandbox), {}, f"--repo_env=CC={sandbox.root}/bin/gcc")
    assert (plan.facts["compiler.family"], plan.lost_choices) == ("gcc", ())


@pytest.mark.parametrize("name", ["CC", "CUDA_NVCC"])
def test_the_file_does_not_count_on_what_the_shell_exports(sandbox, name):
    values = {**GPU, "compiler.path": "gcc"}
    usual = tree(sandbox, "2.19").plan(values).bazelrc()
    sandbox.environ[name] = {"CC": f"{sandbox.root}/bin/gcc", "CUDA_NVCC": "1"}[name]
    assert sandbox.plan(values).bazelrc() == usual


@pytest.mark.parametrize(("values", "is_off"), [({}, False), ({"cuda.tensorrt": False}, True)])
def test_a_chosen_config_keeps_its_tensorrt(sandbox, values, is_off):
    cuda = local_cuda(sandbox)
    sandbox.workspace(f"build:official --config=cuda_clang\n{LOCAL_CUDA}")
    plan = sandbox.plan({**cuda, **values, "configs": "official"})
    assert ("no-tensorrt" in plan.facts["fixes"]) == is_off


def test_only_a_chosen_interpreter_beats_the_python_of_a_config(sandbox):
    hermetic(sandbox).workspace(f"build:old --repo_env=HERMETIC_PYTHON_VERSION=3.10\n{HERMETIC}")
    assert sandbox.plan({"configs": "old"}).facts["python.version"] == "3.10"
    plan = sandbox.plan({"configs": "old", "python.path": "python3"})
    assert plan.facts["python.version"] == "3.11"


def test_a_library_path_of_the_shell_does_not_beat_a_config(sandbox):
    hermetic(sandbox).workspace(f"build:own --action_env=LD_LIBRARY_PATH=/own\n{HERMETIC}")
    plan = sandbox.plan({**GPU, "configs": "own"}, env={"LD_LIBRARY_PATH": "/shell"})
    assert (plan.resolved.variables["LD_LIBRARY_PATH"], plan.lost_choices) == ("/own", ())


@pytest.fixture
def prefix(sandbox):
    sandbox.file("prefix/include/a.h")
    sandbox.file("prefix/lib/liba.so")
    sandbox.checkout("2.15.0").file("tree/.bazelversion", "6.1.0")
    return sandbox.root / "prefix"


def test_a_prefix_reaches_the_compiler_the_linker_and_the_tools(sandbox, prefix):
    values = {"system_paths.prefix": prefix, "bazel.action_env": {"C_INCLUDE_PATH": "/mine"}}
    plan = sandbox.plan(values)
    for host in ("", "host_"):
        assert {
            f"build --{host}action_env=C_INCLUDE_PATH=/mine:{prefix}/include",
            f"build --{host}action_env=CPLUS_INCLUDE_PATH={prefix}/include",
            f"build --{host}linkopt=-L{prefix}/lib",
            f"build --{host}linkopt=-Wl,-rpath,{prefix}/lib",
        } <= set(lines(plan))
    assert plan.findings == ()


def test_a_prefix_that_the_shell_exports_counts_only_with_system_libraries(sandbox, prefix):
    sandbox.program("prefix/bin/nasm", "")
    env = {"PREFIX": str(prefix)}
    assert "use-prefix" not in sandbox.plan(env=env).facts["fixes"]
    variables = sandbox.plan({"system_libs": "nasm"}, env=env).resolved.variables
    assert variables["PATH"].startswith(f"{prefix}/bin:")


def test_tools_do_not_get_the_link_options_of_a_cross_build(sandbox):
    plan = tree(sandbox, "2.21").plan({"cpu.cross_config": "board", "linkopts": "-L/arm"})
    assert [line for line in lines(plan) if "-L/arm" in line] == ["build --linkopt=-L/arm"]


@pytest.mark.parametrize(("flags", "is_shared"), [("-O2", True), ("-mavx512f", False)])
def test_an_old_bazel_shares_the_tools_only_where_they_would_run(sandbox, flags, is_shared):
    values = {"bazel.action_env": {"CPATH": "/mine"}, "cpu.opt_flags": flags}
    found = lines(sandbox.checkout("1.13.1", IMPORT).plan(values))
    assert ("build:opt --distinct_host_configuration=false" in found) == is_shared
    assert not [line for line in found if "host_action_env" in line]


@pytest.mark.parametrize(
    ("values", "is_apart"),
    [
        ({"cpu.target": "x86-64-v2"}, False),
        ({"cpu.target": "x86-64-v3"}, True),
        ({"cpu.target": "x86-64-v2", "cache.executor": "grpc://a.invalid"}, True),
    ],
)
def test_tools_are_built_apart_only_if_the_targets_code_may_not_run(sandbox, values, is_apart):
    class Nehalem(tfcfg.Host):
        def read_text(self, path):
            return NEHALEM if path == "/proc/cpuinfo" else super().read_text(path)

    sandbox.checkout("2.10.0", f"build --distinct_host_configuration=false\n{IMPORT}")
    sandbox.program("bin/gcc", f'exec {shutil.which("gcc")} "$@"')
    host = Nehalem(os="linux", arch="x86_64", environ=sandbox.environ)
    plan = tfcfg.make_plan(sandbox.tree, tfcfg.Settings().with_values(values), host=host)
    assert ("build:opt --distinct_host_configuration=true" in lines(plan)) == is_apart


@pytest.mark.parametrize(("version", "is_lost"), [("11.3.1", False), ("12.2.0", True)])
def test_a_cross_compiler_that_the_toolchain_would_not_run_is_lost(sandbox, version, is_lost):
    downloads = 'name = "aarch64_linux_toolchain", strip_prefix = "arm-gnu-toolchain-11.3.rel1"'
    tree(sandbox, "2.21").file("tree/tensorflow/workspace2.bzl", downloads)
    compiler = sandbox.program("bin/arm-gcc", f"echo 'gcc (GCC) {version}'")
    plan = sandbox.plan({"cpu.cross_config": "board", "cpu.cross_compiler": compiler})
    assert codes(plan.lost_choices) == ["cross-compiler-unused"] * is_lost


PACKAGERS_BLOCK = {
    **dict.fromkeys(("TF_NEED_JEMALLOC", "TF_NEED_KAFKA", "TF_NEED_GCP", "TF_NEED_S3"), "1"),
    **dict.fromkeys(("TF_NEED_MPI", "TF_NEED_OPENCL_SYCL", "TF_NEED_CUDA"), "0"),
    "HOST_C_COMPILER": "{}/bin/gcc",
    "TF_CUDA_VERSION": "11.8",
    "TF_CUDA_PATHS": "/opt/cuda",
    "TF_PYTHON_VERSION": "3.11",
}


@pytest.mark.parametrize("release", ["2.10.0", "2.19.0"])
def test_variables_left_over_from_older_releases_stop_no_build(sandbox, release):
    plan = sandbox.checkout(release).plan(env=PACKAGERS_BLOCK)
    assert ("never-read" in codes(plan.findings), plan.lost_choices) == (True, ())


@pytest.mark.parametrize(
    ("values", "env", "is_lost"),
    [
        ({}, {"TF_NEED_MPI": "1"}, True),
        ({}, {"TF_NEED_CUAD": "1"}, True),
        ({}, {"TF_NEED_MKL": "1"}, True),
        ({"mkl": True}, {"TF_NEED_MKL": "1"}, False),
        (GPU, {"TF_CUDA_VERSION": "11.8"}, True),
        (GPU, {"TF_CUDA_VERSION": "12"}, False),
        (GPU, {"TF_CUDA_COMPUTE_CAPABILITIES": "7.5"}, False),
        ({"cuda.enabled": True}, {"TF_CUDA_COMPUTE_CAPABILITIES": "7.5"}, True),
    ],
)
def test_an_unread_variable_is_lost_if_the_build_lacks_what_it_asks(sandbox, values, env, is_lost):
    plan = tree(sandbox, "2.19").plan(values, env=env)
    assert codes(plan.lost_choices) == ["never-read"] * is_lost


@pytest.mark.parametrize(("config", "is_lost"), [("cuda", False), ("cuda_clang", True)])
def test_exported_capabilities_with_cuda_from_a_config(sandbox, config, is_lost):
    env = {"TF_NEED_CUDA": "0", "HERMETIC_CUDA_COMPUTE_CAPABILITIES": "8.6"}
    hermetic(sandbox).environ.update(env)
    plan = sandbox.plan({"configs": config}, env=env)
    assert codes(plan.lost_choices) == ["no-effect"] * is_lost


@pytest.mark.parametrize(
    ("values", "word"),
    [
        ({**GPU, "cuda.clang": False}, "--config=cuda_clang"),
        ({**GPU, "cuda.clang": True}, "--config=cuda_nvcc"),
        (GPU, "--@local_config_cuda//:enable_cuda=false"),
        ({"mkl": True}, "--define=build_with_mkl=false"),
    ],
)
def test_an_option_that_undoes_the_config_of_a_choice(sandbox, values, word):
    plan = with_command(tree(sandbox, "2.22"), values, word)
    assert codes(plan.lost_choices) == ["choice-loses"]


@pytest.mark.parametrize(
    "values", [{**GPU, "cuda.host_compiler": "gcc"}, {"cpu.cross_compiler": "gcc"}]
)
def test_a_compiler_whose_switch_was_forgotten_is_lost(sandbox, values):
    assert codes(tree(sandbox, "2.19").plan(values).lost_choices) == ["no-effect"]


def test_the_opt_config_counts_where_the_command_line_puts_it(sandbox):
    words = ("--copt=-march=haswell", "--config=opt")
    plan = with_command(hermetic(sandbox), {"cpu.opt_flags": "-march=znver2"}, *words)
    assert plan.facts["cpu.machine_flags"][-1] == "-march=znver2"


def test_a_python_that_an_option_selects_needs_no_lock_for_the_interpreter(sandbox):
    hermetic(sandbox).python("bin/python3", "3.8.10")
    assert codes(sandbox.plan().lost_choices) == ["hermetic-python-unsupported"]
    plan = with_command(sandbox, {}, "--repo_env=HERMETIC_PYTHON_VERSION=3.12")
    assert (plan.facts["python.version"], plan.findings) == ("3.12", ())


def test_an_exported_clang_does_not_hide_the_gcc_for_nvcc(sandbox):
    env = {
        "TF_CUDA_CLANG": "0",
        "GCC_HOST_COMPILER_PATH": f"{sandbox.root}/bin/gcc",
        "CLANG_CUDA_COMPILER_PATH": f"{sandbox.root}/bin/clang",
    }
    tree(sandbox, "2.19").environ.update(env)
    plan = sandbox.plan(GPU, env=env)
    assert (plan.facts["compiler.family"], plan.lost_choices) == ("gcc", ())


def test_the_cure_of_a_known_problem_gives_way_to_a_choice(sandbox):
    sandbox.checkout("2.15.0").program("bin/gcc", "echo gcc 12.2.0")
    assert "xnnpack-on-power" in sandbox.plan(arch="ppc64le").facts["fixes"]
    plan = sandbox.plan({"defines": {"tflite_with_xnnpack": "true"}}, arch="ppc64le")
    assert ("xnnpack-on-power" in plan.facts["fixes"], plan.lost_choices) == (False, ())


def test_gpus_that_an_option_names_count_as_chosen(sandbox):
    assert codes(hermetic(sandbox).plan({"cuda.enabled": True}).findings) == [
        "default-capabilities"
    ]
    assert with_command(sandbox, {"cuda.enabled": True}, f"{CAPABILITIES}=8.0").findings == ()


def test_a_macos_wheel_is_compiled_for_the_version_in_its_tag(sandbox):
    rule = "tree/tensorflow/tools/pip_package/utils/tf_wheel.bzl"
    hermetic(sandbox).file(rule, "MACOSX_DEPLOYMENT_TARGET")
    plan = sandbox.plan({"bazel.repo_env": {"MACOSX_DEPLOYMENT_TARGET": "13.0"}}, os="macos")
    assert "build --macos_minimum_os=13.0" in lines(plan)


def test_a_dependencys_config_leaves_the_users_assertions_on(sandbox):
    hermetic(sandbox).tree.rename(sandbox.root / "tensorflow")
    plan = sandbox.workspace().plan(
        {"downstream.checkout": sandbox.root / "tensorflow", "mkl": True}
    )
    modes = [line for line in lines(plan) if "--compilation_mode" in line]
    assert modes == ["build:opt --compilation_mode=opt"]
    assert "build --config=mkl" in lines(plan)


@pytest.mark.parametrize("values", [{"configs": "dbg"}, {"extra_lines": ["build -c dbg"]}])
def test_a_chosen_mode_is_not_replaced_by_a_dependencys(sandbox, values):
    hermetic(sandbox).workspace(f"build -c opt\n{HERMETIC}").tree.rename(
        sandbox.root / "tensorflow"
    )
    plan = sandbox.workspace().plan({"downstream.checkout": sandbox.root / "tensorflow", **values})
    assert "--compilation_mode=opt" not in plan.bazelrc()
    assert plan.lost_choices == ()


def test_the_clang_switch_decides_the_toolchain_on_windows(sandbox):
    plan = tree(sandbox, "2.19").plan({"compiler.clang": True}, os="windows")
    assert (plan.facts["compiler.family"], plan.lost_choices) == ("clang", ())
    plan = sandbox.plan({"compiler.clang": False, "configs": "win_clang"}, os="windows")
    assert codes(plan.lost_choices) == ["choice-loses"]


def test_with_no_gpu_chosen_the_warning_names_those_that_are_built(sandbox):
    (finding,) = hermetic(sandbox).plan({"cuda.enabled": True}).findings
    assert finding.message.endswith("the build is for sm_60, sm_80 and compute_90")


@pytest.mark.parametrize(
    ("release", "values", "reaches_actions"),
    [
        ("2.15.0", {}, False),
        ("2.1.4", {}, False),
        ("2.0.4", {}, True),
        ("2.15.0", {"bazel.action_env": {"PYTHON_BIN_PATH": None}}, True),
    ],
)
def test_the_interpreter_is_in_no_action_that_does_not_need_it(
    sandbox, release, values, reaches_actions
):
    plan = sandbox.checkout(release).plan(values)
    assert any(" --action_env=PYTHON_" in line for line in lines(plan)) == reaches_actions

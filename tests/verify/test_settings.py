"""The comparison with what was asked for."""

import sys

import pytest

from tests.support.command import tfcfg
from tests.support.programs import require_program
from tests.verify.builds import (
    BUILD_INFO,
    CUDA_CONFIG,
    MKL_ON,
    MKL_SWITCH,
    codes,
    fatbin,
    package,
    write_folder,
    write_wheel,
)
from tfcfg import Flag, Host, InputError, Settings, make_plan, verify_build

CUDA_TEXTS = {
    BUILD_INFO: "build_info = {'is_cuda_build': True}",
    CUDA_CONFIG: '#define TF_CUDA_VERSION "12.5.1"\n#define TF_CUDNN_VERSION "9"\n',
}
VERSION_BZL = "tensorflow/tf_version.bzl"


def compared(wheel, values):
    return verify_build(wheel, Settings().with_values(values))


@pytest.mark.parametrize(
    ("key", "met", "unmet"),
    [
        ("tensorflow", "2.21", "2.20"),
        ("mkl", False, True),
        ("configs", ["monolithic"], ["mkl"]),
        ("cxx11_abi", True, False),
        ("python.version", "3.12", "3.1"),
        ("wheel_name", "TensorFlow", "tensorflow_cpu"),
        ("cuda.enabled", False, True),
        ("cpu.opt_flags", ["-O3", "-march=native"], ["-O3", "-mavx2"]),
        ("compiler.path", "gcc", "clang"),
    ],
)
def test_each_setting_met_and_unmet(compiler, wheel_of, key, met, unmet):
    if key == "compiler.path":
        require_program(unmet)
    wheel = wheel_of(compiler.elf(*MKL_SWITCH))
    assert codes(compared(wheel, {key: met})) == ["as-asked"]
    assert codes(compared(wheel, {key: unmet})) == ["not-as-asked"]


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        (["-mavx"], "as-asked"),
        (["-march=x86-64-v2"], "not-as-asked"),
        (["-msse3", "-march=native"], "as-asked"),
        (["-msse3", "-march=sandybridge"], "as-asked"),
    ],
)
def test_flags_are_a_ceiling_where_all_are_understood(compiler, wheel_of, flags, code):
    assert codes(compared(wheel_of(compiler.elf("-mavx")), {"cpu.opt_flags": flags})) == [code]


def test_mkl_that_nobody_asked_for(compiler, wheel_of):
    wheel = wheel_of(compiler.elf(*MKL_ON))
    assert codes(compared(wheel, {})) == ["more-than-asked", "as-asked"]
    assert codes(compared(wheel, {"mkl": False})) == ["not-as-asked"]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"version": "12.5", "cudnn_version": "9.3.0", "capabilities": ["8.0", "compute_86"]}, []),
        ({"version": "12.3"}, ["expected CUDA 12.3, but this build's cuda_version is 12.5.1"]),
        ({"cudnn_version": "8"}, ["expected cuDNN 8, but this build's cudnn_version is 9"]),
        ({"capabilities": ["9.0"]}, ["expected SASS for 90, but this build's sass is 80 86"]),
        (
            {"capabilities": ["compute_80", "sm_86"]},
            ["expected PTX for 80, but this build's ptx is 86"],
        ),
        ({"capabilities": ["8.6"]}, ["this build also has SASS for 80"]),
        ({"enabled": None}, ["expected no CUDA, but this build's cuda is true"]),
    ],
)
def test_cuda(compiler, wheel_of, values, expected):
    wheel = wheel_of(compiler.with_gpu_code(fatbin(sass=[80, 86], ptx=[86])), more=CUDA_TEXTS)
    findings = compared(wheel, {"cuda": {"enabled": True, **values}}).findings
    assert [finding.message for finding in findings if finding.code != "as-asked"] == expected


def test_an_unknown_fact_is_neither_a_pass_nor_a_failure(compiler, wheel_of):
    wheel = wheel_of(compiler.elf(), more=CUDA_TEXTS)
    report = compared(wheel, {"cuda": {"enabled": True, "capabilities": ["8.6"]}})
    assert codes(report) == ["not-confirmed", "as-asked"]
    assert report.findings[1].message == "this build is as asked in cuda"


def test_the_interpreter_counts_only_where_this_machine_has_it(compiler, wheel_of):
    wheel = wheel_of(compiler.elf(), tag="cp27-cp27mu-linux_x86_64")
    assert codes(compared(wheel, {"python.path": sys.executable})) == ["not-as-asked"]
    assert codes(compared(wheel, {"python.path": "/elsewhere/python"})) == ["as-asked"]


def test_the_settings_own_targets(compiler, wheel_of):
    wheel = wheel_of(compiler.elf("-mavx"))
    assert "cpu-lacks-instructions" in codes(compared(wheel, {"cpu.target": ["x86-64-v2"]}))
    assert "features-unused" in codes(compared(wheel, {"cpu.target": ["x86-64-v3"]}))


@pytest.mark.parametrize(
    ("flag", "target", "status", "expected"),
    [
        ("-mavx", "x86-64-v2", 1, ["cpu-lacks-instructions"]),
        ("-mavx", "x86-64-v3", 1, ["no-conflict-found", "features-unused"]),
        ("-msse3", "x86-64-v2", 0, ["no-conflict-found", "features-unused", "as-asked"]),
        ("-march=haswell", "x86-64-v4", 0, ["no-conflict-found", "features-unused", "as-asked"]),
    ],
)
def test_missing_the_planned_avx_is_a_difference(
    compiler, wheel_of, flag, target, status, expected
):
    wheel = wheel_of(compiler.elf(flag))
    done = tfcfg("verify", wheel, "--set", f"cpu.target={target}", "--json", cwd=wheel.parent)
    assert (done.returncode, done.codes) == (status, expected)


@pytest.mark.parametrize("system", ["macos", "windows"])
def test_the_system_that_checks_does_not_matter(compiler, wheel_of, system):
    """Both lack `cxx11_abi`, and Windows lacks CUDA in this release."""
    settings = Settings().with_values({"cuda.enabled": True, "cxx11_abi": False})
    report = verify_build(wheel_of(compiler.elf(), more=CUDA_TEXTS), settings, host=Host(os=system))
    assert [finding.message for finding in report.findings] == [
        "expected the old C++ ABI, but this build's cxx11_abi is 1"
    ]


@pytest.mark.parametrize(
    ("release", "status", "code"),
    [
        ("2.21.0", 0, "as-asked"),
        ("2.21.1", 0, "other-patch-release"),
        ("2.22.0", 1, "not-as-asked"),
    ],
)
def test_a_checkout_gives_the_release(compiler, wheel_of, tmp_path, release, status, code):
    files = {"WORKSPACE": "", VERSION_BZL: f'TF_VERSION = "{release}"', "tfcfg.yaml": "mkl: true"}
    tree = write_folder(tmp_path / "tree", files)
    done = tfcfg("verify", wheel_of(compiler.elf(*MKL_ON)), "--workspace", tree, "--json")
    assert (done.returncode, done.codes[0]) == (status, code)


def test_a_file_needs_no_workspace_and_no_programs(compiler, wheel_of, tmp_path):
    write_folder(tmp_path, {"tfcfg.yaml": "profiles:\n  fast: {mkl: true}\n"})
    arguments = ("verify", wheel_of(compiler.elf()), "--file", "tfcfg.yaml", "--profile", "fast")
    done = tfcfg(*arguments, "--json", cwd=tmp_path, env={"PATH": ""})
    assert (done.returncode, done.codes) == (1, ["not-as-asked"])
    assert done.json["findings"][0]["place"] == "tfcfg.yaml:2"


def test_settings_are_not_compared_unasked(compiler, wheel_of, tmp_path):
    write_folder(tmp_path, {"WORKSPACE": "", "tfcfg.yaml": "mkl: true"})
    arguments = ("verify", wheel_of(compiler.elf()), "--target", "x86-64", "--json")
    done = tfcfg(*arguments, cwd=tmp_path, env={"TF_NEED_CUDA": "1"})
    assert (done.returncode, done.codes) == (0, ["no-conflict-found"])


def test_bad_settings_are_refused_before_the_wheel_is_read(tmp_path):
    done = tfcfg("verify", "absent.whl", "--set", "mlk=true", "--json", cwd=tmp_path)
    assert (done.returncode, done.codes) == (2, ["unknown-setting"])
    done = tfcfg("verify", "absent.whl", "--fix", "everything", "--json", cwd=tmp_path)
    assert (done.returncode, done.codes) == (2, ["unknown-fix"])


@pytest.mark.parametrize("release", ["1.4", "1.13", "2.10", "2.21"])
def test_cuda_is_expected_on_a_machine_without_it_or_a_compiler(compiler, wheel_of, release):
    settings = Settings().with_values({"cuda.enabled": True, "compiler.path": "/absent/gcc"})
    wheel = wheel_of(compiler.elf(f'-DRELEASE="{release}.0"'), f"{release}.0")
    (finding,) = verify_build(wheel, settings, host=Host(environ={"PATH": ""})).findings
    assert finding.message == "expected CUDA, but this build's cuda is false"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("build --define=build_with_mkl=true", "MKL on"),
        ("build --config=cuda", "CUDA"),
        ("build --copt=-mavx2", "AVX2"),
    ],
)
@pytest.mark.parametrize("is_in_tree", [False, True])
def test_what_is_in_effect_counts(sandbox, compiler, wheel_of, line, expected, is_in_tree):
    rc = sandbox.checkout("2.21.0").tree / ".bazelrc"
    rc.write_text(rc.read_text() + (line if is_in_tree else ""))
    settings = Settings().with_values({"extra_lines": [] if is_in_tree else [line]})
    wheel = wheel_of(compiler.elf())
    report = verify_build(wheel, settings, workspace=sandbox.tree, host=sandbox.host())
    assert [finding.message.split(",")[0] for finding in report.findings] == [
        f"expected {expected}"
    ]


def test_no_finding_repeats_a_password(compiler, wheel_of):
    settings = Settings().with_values({"cpu.target": ["https://me:hunter2@example.com/cpu"]})
    with pytest.raises(InputError, match=r"\*\*\*@example.com") as caught:
        verify_build(wheel_of(compiler.elf()), settings)
    assert "hunter2" not in str(caught.value)


def messages(report):
    return [finding.message for finding in report.findings if finding.code == "not-as-asked"]


@pytest.mark.parametrize(("first", "last"), [(0, 1), (1, 0)])
def test_the_last_abi_flag_counts(compiler, wheel_of, first, last):
    lines = [f"build --cxxopt=-D_GLIBCXX_USE_CXX11_ABI={abi}" for abi in (first, last)]
    report = compared(wheel_of(compiler.elf()), {"extra_lines": lines})
    assert codes(report) == ["as-asked" if last else "not-as-asked"]


@pytest.mark.parametrize(
    ("values", "line", "expected"),
    [
        ({"cxx11_abi": False}, "--cxxopt=-D_GLIBCXX_USE_CXX11_ABI=1", "the old C++ ABI"),
        ({"mkl": True}, "--define=build_with_mkl=false", "MKL on"),
        ({"python.version": "3.11"}, "--repo_env=HERMETIC_PYTHON_VERSION=3.12", "Python 3.11"),
        ({"wheel_name": "mine"}, "--repo_env=WHEEL_NAME=tensorflow", "the name mine"),
        ({"cpu.opt_flags": ["-march=x86-64"]}, "--copt=-mavx", "at most SSE2"),
        ({"cuda.enabled": False}, "--repo_env=TF_NEED_CUDA=1", "no CUDA"),
        (
            {"cuda": {"enabled": True, "capabilities": ["5.2"]}},
            "--repo_env=HERMETIC_CUDA_COMPUTE_CAPABILITIES=sm_80",
            "SASS for 52",
        ),
        (
            {"cuda": {"enabled": True, "version": "12.3"}},
            "--repo_env=HERMETIC_CUDA_VERSION=12.5.1",
            "CUDA 12.3",
        ),
    ],
)
def test_a_choice_that_loses_to_the_tree_is_still_what_was_asked(
    sandbox, compiler, wheel_of, values, line, expected
):
    """The same option after `--` is the user's own last word."""
    rc = sandbox.checkout("2.21.0").tree / ".bazelrc"
    rc.write_text(f"{rc.read_text()}build:opt {line}\n")
    if "cuda" in str(values):
        wheel = wheel_of(compiler.with_gpu_code(fatbin(sass=[80], ptx=[])), more=CUDA_TEXTS)
    else:
        wheel = wheel_of(compiler.elf("-mavx"))
    settings = Settings().with_values({"fixes": [], **values})

    def expectations(given):
        report = verify_build(wheel, given, workspace=sandbox.tree, host=sandbox.host())
        return [message.split(",")[0] for message in messages(report)]

    assert f"expected {expected}" in expectations(settings)
    assert f"expected {expected}" not in expectations(settings.with_bazel_options([line]))


def test_options_after_two_dashes_are_asked_for(compiler, wheel_of, tmp_path):
    arguments = ("verify", wheel_of(compiler.elf()), "--json", "--", "--copt=-mavx2")
    assert tfcfg(*arguments, cwd=tmp_path).codes == ["not-as-asked"]


def test_a_plan_is_taken_as_it_is(sandbox, compiler, wheel_of):
    wheel, old_abi = wheel_of(compiler.elf()), "--cxxopt=-D_GLIBCXX_USE_CXX11_ABI=0"
    sandbox.program("bin/gcc", "echo 'gcc (GCC) 99.1.0'")
    plan = sandbox.checkout("2.21.0").plan({"python.version": "3.12", "compiler.path": "gcc"})
    (other_major,) = messages(verify_build(wheel, plan))
    assert other_major.startswith("expected GCC 99, but")
    changed = messages(verify_build(wheel, plan.with_flags(Flag(old_abi))))
    assert "expected the old C++ ABI, but this build's cxx11_abi is 1" in changed


def plan_for(sandbox, values, options=()):
    """With this machine's own GCC, which a target's flags are tried on."""
    settings = Settings().with_values({"python.version": "3.12", **values})
    settings = settings.with_values({"compiler.path": require_program("gcc")})
    return make_plan(sandbox.checkout("2.21.0").tree, settings.with_bazel_options(options))


@pytest.mark.parametrize(
    ("option", "built", "is_rejected"),
    [
        ("--copt=-mno-avx2", "-mavx", False),
        ("--copt=-mno-avx2", "-msse3", True),
        ("--copt=-mno-avx", "-msse4.2", False),
        ("--copt=-mpopcnt", "-mavx", True),
    ],
)
def test_the_user_may_hold_a_build_below_its_target(
    sandbox, compiler, wheel_of, option, built, is_rejected
):
    plan = plan_for(sandbox, {"cpu.target": ["x86-64-v3"]}, [option])
    wheel = wheel_of(compiler.elf(built))
    for given in (plan, plan.settings):
        assert ("features-unused" in codes(verify_build(wheel, given))) == is_rejected


def test_a_target_file_that_went_during_the_build(sandbox, compiler, wheel_of):
    target = sandbox.root / "old.yaml"
    target.write_text("version: 1\narch: x86_64\nfeatures: [sse3]\n")
    plan = plan_for(sandbox, {"cpu.target": [str(target)]})
    target.unlink()
    assert "as-asked" in codes(verify_build(wheel_of(compiler.elf("-msse3")), plan))
    assert "cpu-lacks-instructions" in codes(verify_build(wheel_of(compiler.elf("-mavx")), plan))


def test_a_cross_build_that_came_out_for_this_machine(compiler, wheel_of):
    settings = Settings().with_bazel_options(["--cpu=aarch64"])
    assert messages(verify_build(wheel_of(compiler.elf()), settings)) == [
        "expected a build for aarch64, but this build's arch is x86_64"
    ]
    crossed = compiler.run("aarch64-linux-gnu-gcc", "-shared", "-xc", "-", stdin="int TF_Version;")
    assert messages(verify_build(wheel_of(crossed.read_bytes()), settings)) == []


def test_the_clang_of_rocm_does_not_hide_gcc(compiler, wheel_of):
    for mark, expected in (("AMD clang", "as-asked"), ("clang", "not-as-asked")):
        kernels = compiler.run("as", "--noexecstack", stdin=f'.ident "{mark} version 17.0.0"\n')
        wheel = wheel_of(compiler.elf(kernels))
        assert codes(compared(wheel, {"compiler.path": "gcc"})) == [expected]


@pytest.mark.parametrize(
    ("abi", "met", "unmet"), [("cp314t", "3.14t", "3.14"), ("cp314", "3.14.1", "3.14-ft")]
)
def test_a_free_threaded_python_is_another_python(compiler, tmp_path, abi, met, unmet):
    tag = f"cp314-{abi}-linux_x86_64"
    wheel = write_wheel(tmp_path / f"tensorflow-2.21.0-{tag}.whl", package(compiler.elf(), tag=tag))
    assert codes(compared(wheel, {"python.version": met})) == ["as-asked"]
    assert codes(compared(wheel, {"python.version": unmet})) == ["not-as-asked"]
    option = f"--repo_env=HERMETIC_PYTHON_VERSION=3.14{'-ft' if abi.endswith('t') else ''}"
    overruled = Settings().with_values({"python.version": unmet}).with_bazel_options([option])
    assert codes(verify_build(wheel, overruled)) == ["as-asked"]

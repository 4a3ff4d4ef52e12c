"""The required instruction set, in libraries compiled with known flags."""

import pytest

from tests.verify.builds import MKL_ON, codes, without_sections
from tfcfg import Target, read_target, verify_build
from tfcfg.base.versions import Version

BASELINES = {
    "-march=x86-64": "SSE2",
    "-msse3": "SSE3",
    "-mavx": "AVX",
    "-march=haswell": "AVX2",
    "-march=skylake-avx512": "AVX512F",
}


@pytest.mark.parametrize(("flag", "baseline"), BASELINES.items())
def test_the_guard_gives_the_baseline_stripped_or_not(compiler, facts_of, tmp_path, flag, baseline):
    facts = facts_of(compiler.elf(flag))
    assert facts["baseline_isa"] == baseline
    assert baseline in facts["guard_features"]
    stripped = compiler.run("strip", tmp_path / "libtensorflow_framework.so").read_bytes()
    assert b"_GLOBAL__sub_I" not in stripped
    assert facts_of(stripped) == facts


def test_a_library_without_a_section_table(compiler, facts_of):
    flags = ("-mavx", "-s", '-DRELEASE="1.13.1"', *MKL_ON)
    library = compiler.elf(*flags, links=("libiomp5.so",))
    facts = facts_of(library)
    assert (facts["release"], facts["mkl"], facts["guard_features"][-1]) == ("1.13.1", "on", "AVX")
    assert facts_of(without_sections(library)) == {**facts, "compiler": None}


def test_with_nothing_to_sample_the_baseline_is_unknown(compiler, facts_of):
    library = compiler.elf("-mavx", "-DNO_GUARD", "-Wl,--no-eh-frame-hdr")
    assert facts_of(library)["baseline_isa"] is None


def test_clang_builds_are_read_too(compiler, facts_of):
    facts = facts_of(compiler.elf("-march=nehalem", "-s", program="clang++"))
    assert facts["guard_features"] == ["SSE", "SSE2", "SSE3", "SSE4.1", "SSE4.2"]
    assert facts["compiler"].startswith("Clang ")


@pytest.mark.parametrize("program", ["g++", "clang++"])
def test_the_guard_of_an_unoptimised_build(compiler, facts_of, program):
    assert facts_of(compiler.elf("-msse3", "-O0", program=program))["baseline_isa"] == "SSE3"


def test_a_look_alike_is_not_taken_for_the_guard(compiler, facts_of):
    facts = facts_of(compiler.elf("-DNO_GUARD", "-s"))
    assert (facts["guard_features"], facts["baseline_isa"]) == (None, "SSE2")


def test_kernels_chosen_at_run_time_are_no_requirement(compiler, facts_of):
    assert facts_of(compiler.elf("-DRUN_TIME_KERNELS"))["cpu_features"] == []


def test_sampling_finds_what_the_guard_never_tests(compiler, facts_of):
    features = facts_of(compiler.elf("-march=haswell"))["cpu_features"]
    assert "bmi2" in features
    assert "bmi" not in features  # only TZCNT is used, which older CPUs can run


def test_sampling_overrules_a_guard_compiled_with_other_flags(compiler, facts_of):
    facts = facts_of(compiler.elf("-mavx", "-DGUARD_MISSES_AVX"))
    assert (facts["guard_features"][-1], facts["baseline_isa"]) == ("SSE4.2", "AVX")


@pytest.mark.parametrize(("flag", "baseline"), [("-msse2", "SSE2"), ("-mavx", "AVX")])
def test_windows_libraries_are_sampled(compiler, facts_of, flag, baseline):
    facts = facts_of(compiler.pe(flag), "renamed.bin")
    assert (facts["os"], facts["arch"], facts["baseline_isa"]) == ("windows", "x86_64", baseline)
    assert facts["release"] == "1.10.0"


def test_arm_code_is_unknown_and_a_pass_says_so(compiler, wheel_of):
    source = 'const char* TF_Version(void) { return "2.21.0"; }'
    library = compiler.run("aarch64-linux-gnu-gcc", "-shared", "-fPIC", "-xc", "-", stdin=source)
    targets = [read_target("armv8-a"), read_target("x86-64-v4")]
    report = verify_build(wheel_of(library.read_bytes()), targets=targets)
    assert report.facts["arch"] == "aarch64"
    assert {"baseline_isa", "cxx11_abi"} <= set(report.unknown)
    assert codes(report) == ["no-conflict-found", "target-other-architecture"]
    assert "Instructions were not compared" in report.findings[0].fix


def test_a_pass_says_when_the_target_runs_another_system(compiler, wheel_of):
    wheel = wheel_of(compiler.pe(), name="tensorflow/python/_pywrap_tensorflow_internal.pyd")
    (finding,) = verify_build(wheel, targets=[Target("x86_64", glibc=Version((2, 36)))]).findings
    assert "It runs Linux, though, and this build is for windows." in finding.fix


def test_each_target_is_judged_on_its_own(compiler, wheel_of):
    targets = [read_target("x86-64-v2"), read_target("x86-64-v3")]
    report = verify_build(wheel_of(compiler.elf("-march=haswell")), targets=targets)
    assert [finding.message for finding in report.findings] == [
        "this build needs BMI2, AVX, FMA and AVX2, which x86-64-v2 lacks",
        "no conflict found with x86-64-v3",
    ]


@pytest.mark.parametrize(
    ("glibc", "code"), [("2.17", "glibc-too-old"), ("2.25", "no-conflict-found")]
)
def test_the_glibc_floor_is_that_of_the_neediest_library(compiler, wheel_of, glibc, code):
    source = "int getentropy(); int seed(void) { return getentropy(); }"  # new in 2.25
    needy = compiler.run("gcc", "-shared", "-fPIC", "-xc", "-", stdin=source).read_bytes()
    wheel = wheel_of(compiler.elf(), more={"tensorflow/python/_random.so": needy})
    report = verify_build(wheel, targets=[Target("x86_64", glibc=Version.parse(glibc))])
    assert report.evidence["glibc_floor"] == "_random.so needs GLIBC_2.25"
    assert codes(report) == [code]


@pytest.mark.parametrize("stripped", [(), ("-s",)])
def test_the_guard_behind_a_tail_jump(compiler, facts_of, stripped):
    facts = facts_of(compiler.elf("-mavx", "-fno-inline", "-fno-ipa-sra", *stripped))
    assert facts["guard_features"][-1] == "AVX"


@pytest.mark.parametrize(("flags", "baseline"), [((), "SSE2"), (("-mavx",), "AVX")])
def test_lites_kernels_are_no_requirement(compiler, facts_of, flags, baseline):
    """XNNPACK's take a far greater share of Lite than any do of TensorFlow."""
    kernel = '__attribute__((target("avx2"))) void Kernel{}(Wide* a) {{ *a *= *a; }}\n'
    ordinary = "float Ordinary{0}(float x) {{ return {0} + x * Other(); }}\n"
    source = (
        "typedef int Wide __attribute__((vector_size(32)));\n"
        "float Other(void); void TfLiteInterpreterInvoke(void) {}\n"
    ) + "".join(kernel.format(n) + ordinary.format(n) for n in range(20))
    library = compiler.run("gcc", "-O2", "-shared", "-fPIC", *flags, "-xc", "-", stdin=source)
    assert facts_of(library.read_bytes(), "libtensorflowlite_c.so")["baseline_isa"] == baseline

"""The catalogue's conditions, against the builds that have each problem and their neighbours."""

import platform
import sys

import pytest

from tests.support.sandbox import lines
from tfcfg.host import Host
from tfcfg.knowledge import catalogue
from tfcfg.knowledge.conditions import Facts
from tfcfg.planning.known_problems import PROBES, applies

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the failures are Linux's")
USUAL = {"system": "linux", "arch": "x86_64", "product": "wheel", "gpu": "none", "option": ()}


def gcc(version):
    return {"compiler": "gcc", "compiler_version": version}


def clang(version):
    return {"compiler": "clang", "compiler_version": version}


def nvcc(version):
    return {"gpu": "cuda", "gpu_compiler": "nvcc", "nvcc": version, "cuda": version}


def found(**facts):
    facts = Facts(**USUAL | facts)
    return [each.name for each in catalogue.foreseeable() if applies(each, facts)]


FP16 = {"cpu_feature": "avx512fp16"}
MAC = {"system": "macos"}
APPLE = ["--crosstool_top=@local_config_apple_cc//:toolchain"]
POWER = {"arch": "ppc64le"}
ARM = {"arch": "aarch64"}
X86 = {"arch": "x86_64"}


def tree(path, text):
    return {"file": {path: text}.get}


ROCM_RULES = "third_party/gpus/rocm_configure.bzl"
KERNEL_RULES = "tensorflow/core/kernels/mlir_generated/build_defs.bzl"
VS = {"system": "windows", "compiler": "msvc"}
# A code, a release and the facts with which it fails, and a change after which it does not.
CASES = [
    ("visual-studio-too-old", "2.0.0", VS | {"msvc": "2015"}, {"msvc": "2017"}),
    ("visual-studio-too-new-for-cuda", "2.0.0", VS | nvcc("10.0") | {"msvc": "2019"}, nvcc("10.1")),
    ("python-too-old-for-release", "2.9.0", {"python": "3.6"}, {"tensorflow": "2.6.5"}),
    ("nvcc-host-is-clang", "2.1.0", nvcc("10.1") | clang("8"), gcc("7.3")),
    ("nvcc-rejects-cord", "2.5.0", nvcc("10.2"), nvcc("11.2")),
    ("cub-rule-names-missing-repository", "2.6.0", nvcc("10.2"), {"tensorflow": "2.7.0"}),
    ("monolithic-wheel-registers-twice", "2.13.0", {"config": "monolithic"}, {"product": "c++"}),
    ("missing-limits-include", "2.5.0", gcc("11.4"), {"tensorflow": "2.6.0"}),
    ("missing-cstdint-include", "2.14.0", gcc("13.2"), gcc("12.3")),
    ("missing-cstdint-include", "2.18.0", clang("15") | {"libstdcxx": "15"}, {"libstdcxx": "14"}),
    ("upb-truncation-warning", "2.3.0", gcc("10.2"), gcc("9.4")),
    ("gcc-too-old-for-release", "2.11.0", gcc("7.3.1"), {"tensorflow": "2.10.1"}),
    ("gcc-too-old-for-release", "2.11.0", gcc("7.3.1"), {"product": "lite"}),
    ("gcc-ambiguous-constructor", "2.19.0", gcc("13.3"), {"tensorflow": "2.20.0"}),
    ("gcc-rejects-ducc", "2.22.0", gcc("15.1"), gcc("13.3")),
    ("boringssl-drops-const", "2.22.0", {"glibc": "2.43"}, {"system_lib": "boringssl"}),
    ("eigen-avx512-half", "2.15.1", gcc("12.3") | FP16, {"cpu_feature": "avx2"}),
    ("eigen-avx512-half", "2.18.1", gcc("13.3") | FP16, {"tensorflow": "2.20.0"}),
    ("ruy-needs-avx512-loads", "2.0.0", gcc("8.3") | {"cpu_feature": "avx512bw"}, clang("9")),
    ("xnnpack-on-power", "2.13.0", {"arch": "ppc64le"}, {"arch": "aarch64"}),
    ("glibc-too-new", "1.15.5", {"glibc": "2.31"}, {"glibc": "2.27"}),
    ("version-script-rejected", "2.14.0", {"lld": "17.0.6"}, {"gpu": "cuda"}),
    ("clang-offsetof-extension", "2.13.0", clang("16.0.0"), {"option": "--copt=-w"}),
    ("python-too-new-for-release", "2.0.0", {"python": "3.8"}, {"python": "3.7"}),
    ("python-too-new-for-release", "2.11.0", {"python": "3.11"}, {"tensorflow": "2.12.0"}),
    ("python-too-new-for-release", "2.11.0", {"python": "3.11"}, {"product": "c"}),
    ("numpy-version-mismatch", "2.3.0", {"numpy": "1.19.0"}, {"numpy": "1.18.5"}),
    ("cuda-too-new-for-release", "2.11.0", nvcc("12.1"), nvcc("11.8")),
    ("cuda-too-old-for-release", "2.10.0", nvcc("10.2"), nvcc("11.2")),
    ("cudnn-too-new-for-release", "2.15.0", {"cudnn": "9.0"}, {"cudnn": "8.9"}),
    ("cudnn-frontend-switch", "2.12.0", {"cudnn": "8.9"}, {"cudnn": "8.6"}),
    ("cuda-graph-function-missing", "2.12.0", nvcc("11.5"), nvcc("11.8")),
    ("nvcc-rejects-abseil", "2.16.1", nvcc("11.8"), {"nvcc": (), "gpu_compiler": "clang"}),
    ("nvcc-rejects-neon", "2.16.1", nvcc("12.3") | {"arch": "aarch64"}, {"arch": "x86_64"}),
    ("nccl-rule-outdated", "2.1.0", nvcc("10.2"), {"option": "--define=no_nccl_support=true"}),
    ("gpu-too-old-for-release", "2.22.0", {"capability": ["5.2", "8.6"]}, {"capability": "6.0"}),
    ("download-checksum-mismatch", "2.21.0", {}, {"file": {".bazelrc": ""}.get}),
    ("clang-template-keyword", "2.17.0", clang("19.1.0"), clang("18.1.8")),
    ("onednn-openmp-breaks-xla", "2.16.1", {"option": "--define=build_with_openmp=true"}, MAC),
    ("release-predates-apple-silicon", "2.4.1", MAC | {"arch": "aarch64"}, {"arch": "x86_64"}),
    ("xcode-14-linker", "2.12.0", MAC | {"xcode": "14.2"}, {"xcode": "14.3"}),
    ("apple-sdk-too-new", "2.16.1", MAC | {"xcode": "16.3"}, {"xcode": "16.2"}),
    ("macos-refuses-wrapper", "2.20.0", MAC | {"macos": "26.0", "option": APPLE}, {"macos": "15"}),
    ("eigen-packing-on-power", "2.9.1", POWER, {"tensorflow": "2.8.0"}),
    ("eigen-atan-on-power", "2.11.0", POWER, X86),
    ("jpeg-lacks-header-on-power", "2.12.0", POWER, {"system_lib": "libjpeg_turbo"}),
    ("boringssl-lacks-processor", "2.13.0", POWER, {"tensorflow": "2.12.0"}),
    ("boringssl-lacks-processor", "2.9.0", {"arch": "s390x"}, {"system_lib": "boringssl"}),
    ("hwloc-lacks-platform", "2.4.0", ARM | {"option": "--define=with_numa_support=true"}, X86),
    ("neon-dot-product-cast", "2.8.0", ARM | gcc("9.4") | {"cpu_feature": "dotprod"}, clang("14")),
    ("nvcc-rejects-float128", "2.3.0", POWER | nvcc("10.1") | gcc("8") | {"glibc": "2.28"}, X86),
    ("gcc-crashes-under-nvcc", "2.5.0", nvcc("11.2") | gcc("10.3"), gcc("9.3")),
    ("cuda-macro-breaks-libstdcxx", "2.11.0", {"rocm": "5.4"} | gcc("12.2"), gcc("11.3")),
    ("hipcc-moved", "2.13.0", {"rocm": "6.0"} | tree(ROCM_RULES, "/hip/bin/hipcc"), {"rocm": ()}),
    (
        "rocm-headers-undeclared",
        "2.13.0",
        {"rocm": "5.6"} | tree(ROCM_RULES, "/llvm/lib/clang/15.0.0/include"),
        tree(ROCM_RULES, "/llvm/lib/clang/16.0.0/include"),
    ),
    (
        "gpu-kernels-built-for-x86",
        "2.19.0",
        POWER | nvcc("12.2") | tree(KERNEL_RULES, "x86_64-unknown-linux-gnu"),
        {"gpu": "none"},
    ),
    (
        "system-openssl-not-linked",
        "2.21.0",
        {"system_lib": "boringssl", "option": "--repo_env=USE_PYWRAP_RULES=True"},
        {"system_lib": ()},
    ),
    (
        "intel-config-on-apple-silicon",
        "2.22.0",
        MAC | {"host_arch": "aarch64", "option": "--cpu=darwin"},
        {"host_arch": "x86_64"},
    ),
]


@pytest.mark.parametrize(("code", "release", "facts", "change"), CASES)
def test_a_failing_build_and_its_working_neighbour(code, release, facts, change):
    facts = {"tensorflow": release} | facts
    assert code in found(**facts)
    assert code not in found(**facts | change)


def test_nothing_is_known_to_apply_to_an_unknown_build():
    assert not [each for each in catalogue.foreseeable() if applies(each, Facts())]


def test_every_probe_that_an_entry_names_exists():
    def probes(condition):
        for key, wanted in condition.clauses:
            if key in ("all", "any", "unless"):
                yield from (name for each in wanted for name in probes(each))
            elif key == "probe":
                yield from wanted

    assert {name for each in catalogue.foreseeable() for name in probes(each.when)} == set(PROBES)


def test_a_cure_is_a_fix_that_is_on_by_default(clinic):
    clinic.checkout("2.4").compiler("GCC 13.2.0")
    both = ("missing-cstdint-include", "missing-limits-include")
    plan = clinic.plan()
    assert set(both) <= set(plan.resolved.fixes)
    options = [flag.option for flag in plan.flags if flag.option.startswith("--cxxopt")]
    assert options == [f"--cxxopt={word}" for word in ("-include", "cstdint", "-include", "limits")]
    assert clinic.examine().errors == []

    assert "-include" not in "".join(lines(clinic.plan({"fixes": []})))
    findings = clinic.examine({"fixes": [both[0]]})
    assert findings.errors == [both[1]]
    assert "libstdc++ 13.2.0" in findings.about(both[1])
    assert findings.change_for(both[1]) == {"fixes+": [both[1]]}


def test_a_tree_that_has_the_repair_is_not_accused(clinic):
    path = "tree/tensorflow/compiler/mlir/lite/transforms/default_quant_params.cc"
    uses = "return std::make_unique<DefaultQuantParamsPass>(options);"
    clinic.checkout("2.19").file(path, f"using DefaultQuantParamsPassBase::X;\n{uses}")
    findings = clinic.examine({"compiler.path": "gcc"})
    assert findings.change_for("gcc-ambiguous-constructor") == {"compiler.path": "clang"}
    clinic.file(path, uses)
    assert clinic.examine({"compiler.path": "gcc"}).errors == []


def test_the_installed_cuda_and_cudnn_are_facts(clinic):
    clinic.checkout("2.12")
    assert clinic.examine(clinic.cuda_toolkit("11.5", "8.3")).errors == [
        "cuda-graph-function-missing"
    ]
    clinic.checkout("2.12", "build --copt=-Werror=switch")
    assert "cudnn-frontend-switch" in clinic.plan(clinic.cuda_toolkit("11.8", "8.9")).resolved.fixes


def test_the_last_standard_counts(clinic):
    clinic.checkout("2.12", "build --cxxopt=-std=c++17")
    older = ["--cxxopt=-std=c++14"]
    assert clinic.examine(arguments=older).errors == ["cxx-standard-too-old"]
    assert clinic.examine(arguments=[*older, "--cxxopt=-std=c++17"]).errors == []


def test_xnnpacks_newest_kernels_are_left_out_for_an_old_compiler(clinic):
    clinic.checkout("2.18").compiler("GCC 11.4.0")
    values = {"compiler.path": "gcc"}
    defines = [line for line in lines(clinic.plan(values)) if "xnn_enable" in line]
    assert defines == [
        f"build --define=xnn_enable_{f}=false" for f in ("avx512fp16", "avxvnniint8")
    ]


def test_options_on_the_command_line_count(clinic):
    clinic.checkout("2.5").compiler("GCC 11.4.0")
    assert clinic.examine({"fixes": []}).errors == ["missing-limits-include"]
    assert clinic.examine({"fixes": []}, arguments=["--cxxopt=-includelimits"]).errors == []


@on_linux
@pytest.mark.parametrize("name", ["gcc", "clang"])
def test_a_real_compiler_tells_its_glibc(clinic, name):
    values = {"compiler.path": str(clinic.real_compiler(name))}
    findings = clinic.checkout("1.15").examine(values)
    assert f"glibc {platform.libc_ver()[1]})" in findings.about("glibc-too-new")
    assert not clinic.examine(values | {"products": ["lite"]}).about("glibc-too-new")


@on_linux
@pytest.mark.skipif(platform.machine() != "x86_64", reason="uses x86 flags")
def test_the_features_behind_a_processors_name_are_facts(clinic):
    values = {"compiler.path": str(clinic.real_compiler("clang"))}
    clinic.checkout("2.15")
    for name, is_cured in (("sapphirerapids", True), ("icelake-server", False)):
        plan = clinic.plan(values | {"cpu.opt_flags": [f"-march={name}"]})
        assert ("eigen-avx512-half" in plan.resolved.fixes) is is_cured


@on_linux
def test_a_python_whose_headers_need_one_that_the_compiler_lacks(clinic):
    values = {"compiler.path": str(clinic.real_compiler("gcc"))}
    assert clinic.checkout("2.12").examine(values).errors == []
    clinic.file("include/Python.h", "#include <absent_crypt.h>\n")
    assert clinic.examine(values).errors == ["python-headers-incomplete"]


def test_a_compiler_that_is_too_slow_to_answer_is_no_error(clinic):
    class Hurried(Host):
        def run(self, argv, **options):
            compiles = argv[0].endswith("gcc") and "-c" in argv
            return super().run(argv, **options | ({"limit": 0.01} if compiles else {}))

    clinic.checkout("2.12")
    clinic.program("bin/gcc", 'echo "gcc (GCC) 9.3.1"; case "$*" in *" -c "*) /bin/sleep 9; esac')
    findings = clinic.examine({"products": ["c"]}, host=Hurried(environ=clinic.environ))
    assert findings.errors == []
    assert "gave no answer" in findings.about("check-skipped")


def test_only_the_wheel_needs_patchelf_and_a_suitable_python(clinic):
    clinic.checkout("2.13").python("bin/python3", "3.12.1")
    (clinic.root / "bin/patchelf").unlink()
    of_the_wheel = ["patchelf-missing", "python-too-new-for-release"]
    assert clinic.examine().errors == of_the_wheel
    for findings in (
        clinic.examine({"products": ["lite"]}),
        clinic.examine(arguments=["//tensorflow/core:framework"]),
    ):
        assert findings.errors == []
        assert "Python" not in "".join(map(str, findings))
    assert clinic.examine(arguments=["//tensorflow/tools/pip_package:a"]).errors == of_the_wheel


def test_patchelf_does_not_run_with_the_pywrap_rules(clinic):
    clinic.checkout("2.21", "build --repo_env=USE_PYWRAP_RULES=True")
    (clinic.root / "bin/patchelf").unlink()
    assert clinic.examine().errors == []
    assert clinic.examine(arguments=["--repo_env=USE_PYWRAP_RULES="]).errors == ["patchelf-missing"]


def test_a_debug_build_is_a_fact(clinic):
    clinic.checkout("2.8")
    assert "debug-build-lacks-constant" in clinic.examine(arguments=["-c", "dbg"]).warnings
    assert "debug-build-lacks-constant" not in clinic.examine().warnings


def test_an_old_bazel_needs_a_program_named_python(clinic):
    clinic.checkout("2.4")
    (clinic.root / "bin/python").unlink()
    assert clinic.examine().warnings == ["launcher-needs-python"]


def test_the_year_of_visual_studio_is_read_from_its_folder(clinic):
    clinic.checkout("2.0")
    folder = clinic.file("Microsoft Visual Studio 14.0/VC/vcvarsall.bat").parent
    assert (
        "visual-studio-too-old"
        in clinic.examine(os="windows", env={"BAZEL_VC": str(folder)}).errors
    )

"""Real compilers, made to fail in the ways that users' do."""

import platform
import sys

import pytest

from tests.support.broken_compilers import clang_without_its_library
from tfcfg.cpu import probe_target

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the failures are Linux's")
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="uses x86 flags")

STANDARD = "build --cxxopt=-std=c++17 --host_cxxopt=-std=c++17"


def examine(clinic, compiler, *lines, release="2.15", **values):
    values |= {"compiler.path": str(compiler), "extra_lines": list(lines)}
    return clinic.checkout(release, STANDARD).examine(values)


@pytest.mark.parametrize("name", ["gcc", "clang"])
def test_a_healthy_compiler_passes_with_flags_of_several_words(clinic, name):
    flags = "--cxxopt=-include --cxxopt=cstddef --copt=-Wall --copt=-Werror '--copt=-DX=a b'"
    assert examine(clinic, clinic.real_compiler(name), f"build {flags}").errors == []


def test_clang_without_its_standard_library(clinic):
    findings = examine(clinic, clang_without_its_library(clinic.root / "broken"))
    assert findings.errors == ["clang-missing-libstdcxx"]
    assert "install libstdc++-99-dev" in findings.about("clang-missing-libstdcxx")


@pytest.mark.parametrize(
    ("option", "code"),
    [
        ("--copt=-Qunused-arguments", "gcc-given-clang-flags"),
        ("--host_copt=-fno-such-thing", "compiler-flag-rejected"),
        ("--cxxopt=-std=c++71", "compiler-too-old"),
    ],
)
def test_a_flag_that_gcc_rejects(clinic, option, code):
    findings = examine(clinic, clinic.real_compiler("gcc"), f"build --copt=-O2 {option}")
    assert findings.errors == [code]
    assert option.partition("=")[2] in findings.about(code)


def test_flags_from_the_users_own_rc_file_are_tried_too(clinic):
    clinic.file("home/.bazelrc", "\nbuild --copt=-fno-such-thing\n")
    findings = examine(clinic, clinic.real_compiler("gcc"))
    assert "home/.bazelrc:2" in findings.about("compiler-flag-rejected")


def test_a_linker_that_is_not_installed(clinic):
    findings = examine(clinic, clinic.real_compiler("clang"), "build --linkopt=-fuse-ld=absent")
    assert findings.errors == ["linker-missing"]


def test_a_compiler_that_cannot_compile_is_one_error(clinic):
    broken = clinic.program("broken/gcc", 'echo "gcc (GCC) 9.3.1"; [ "$1" = --version ]')
    assert examine(clinic, broken, release="2.17").errors == ["unusable-compiler"]


@on_x86
def test_an_old_assembler(clinic):
    gcc = clinic.real_compiler("gcc", "-Wa,-march=corei7+avx2")
    findings = examine(clinic, gcc, "build --copt=-mavx512f")
    assert findings.errors == ["assembler-too-old"]


@on_x86
def test_xnnpacks_kernels_are_tried_unless_left_out(clinic):
    gcc = clinic.real_compiler("gcc", "-Wa,-march=corei7+avx512_vnni+avx_vnni+amx_int8")
    findings = examine(clinic, gcc, release="2.17", fixes=["offsetof-warning"])
    assert findings.errors == ["xnnpack-compiler-too-old"]
    advice = "build --define=xnn_enable_avx512fp16=false"
    assert advice in findings.about("xnnpack-compiler-too-old")
    assert examine(clinic, gcc, advice, release="2.17", fixes=[]).errors == []
    assert examine(clinic, gcc, release="2.17").errors == []
    assert advice in clinic.plan({"compiler.path": str(gcc)}).bazelrc()
    insisted = examine(clinic, gcc, advice.replace("false", "true"), release="2.17")
    assert insisted.errors == ["xnnpack-compiler-too-old"]


def test_clang_takes_the_headers_of_whichever_gcc_is_installed(clinic):
    for release, errors in ((13, ["missing-cstdint-include"]), (12, [])):
        clinic.file(f"{release}/climits", f"#define _GLIBCXX_RELEASE {release}\n")
        clang = clinic.real_compiler("clang", f"-I{clinic.root}/{release}")
        found = examine(clinic, clang, release="2.13", fixes=["offsetof-warning"]).errors
        assert [code for code in found if "cstdint" in code] == errors


def test_a_program_that_dies_of_an_illegal_instruction(clinic):
    fatal = "#include <csignal>\nstatic int fatal = std::raise(SIGILL);\n"
    line = f"build --host_cxxopt=-include --host_cxxopt={clinic.file('fatal.h', fatal)}"
    findings = examine(clinic, clinic.real_compiler("gcc"), line)
    assert findings.errors == ["host-tool-illegal-instruction"]


@on_x86
@pytest.mark.parametrize(
    ("option", "severity", "code"),
    [
        ("host_copt", "errors", "host-tool-illegal-instruction"),
        ("copt", "warnings", "cpu-lacks-instructions"),
    ],
)
def test_flags_beyond_this_cpu(clinic, option, severity, code):
    lacking = next(name for name in ("tbm", "avx512f") if name not in probe_target().features)
    findings = examine(clinic, clinic.real_compiler("gcc"), f"build --{option}=-m{lacking}")
    assert code in getattr(findings, severity)
    assert lacking in findings.about(code)
    assert findings.change_for(code) == {"extra_lines": []}


def test_a_hermetic_toolchain_skips_the_probes_and_says_so(clinic):
    findings = clinic.checkout("2.21", clinic.HERMETIC).examine()
    assert findings.errors == []
    assert "Clang 18, which Bazel downloads" in findings.about("check-skipped")
    values = {"compiler.path": str(clang_without_its_library(clinic.root / "broken"))}
    assert "clang-missing-libstdcxx" in clinic.examine(values).errors


@pytest.mark.parametrize(
    ("name", "flags", "blamed"),
    [
        ("gcc", "-O2 -fno-such-thing -Wall /arch:AVX", ["-fno-such-thing", "/arch:AVX"]),
        ("clang", "-Wno-such-thing -O2 -Werror", ["-Wno-such-thing together with -Werror"]),
        ("clang", "-Werror -Wno-such-thing -Wno-unknown-warning-option -fbad", ["-fbad"]),
        ("gcc", "-Werror=format-security -Wformat -fbad", ["-fbad"]),
    ],
)
def test_only_the_rejected_flags_are_blamed(clinic, name, flags, blamed):
    values = {"cpu.opt_flags": flags.split()}
    findings = examine(clinic, clinic.real_compiler(name), release="2.16", **values)
    errors = [finding for finding in findings if finding.severity == "error"]
    assert [f.message.removeprefix("the compiler rejects ") for f in errors] == blamed
    kept = [flag for flag in flags.split() if flag not in (text.split()[0] for text in blamed)]
    assert all(finding.settings == {"cpu.opt_flags": kept} for finding in errors)


def test_a_cxx_standard_that_reaches_c_files(clinic):
    findings = examine(
        clinic, clinic.real_compiler("clang"), fixes=[], **{"cpu.opt_flags": ["-std=c++17"]}
    )
    assert "-std=c++17 for C files" in findings.about("compiler-flag-rejected")
    assert findings.change_for("compiler-flag-rejected") == {"fixes+": ["opt-flag-places"]}


def test_a_rejected_linker_flag_is_taken_out_of_its_line(clinic):
    line = "build --linkopt=-lm --linkopt=-Wl,--no-such-thing '--copt=-I$(GENDIR)'"
    findings = examine(clinic, clinic.real_compiler("gcc"), line)
    kept = "build --linkopt=-lm '--copt=-I$(GENDIR)'"
    assert findings.change_for("compiler-flag-rejected") == {"extra_lines": [kept]}
    assert "only Bazel can try '-I$(GENDIR)'" in findings.about("check-skipped")


def test_a_flag_that_names_a_file_of_the_workspace_is_left_to_bazel(clinic):
    clinic.file("tree/link/script.lds")
    line = "build --linkopt=-Wl,--version-script=link/script.lds"
    findings = examine(clinic, clinic.real_compiler("gcc"), line)
    assert findings.errors == []
    assert "script.lds" in findings.about("check-skipped")

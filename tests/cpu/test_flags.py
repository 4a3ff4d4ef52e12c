import subprocess

import attrs
import pytest

from tests.cpu.machines import ATOM, ATOM_FEATURES, HASWELL, PI5, SERVER
from tests.support.command import tfcfg
from tests.support.programs import require_program
from tfcfg import Host, InputError, Target, cpu_flags, read_target
from tfcfg.cpu import LEVELS, msvc_arch
from tfcfg.cpu.compilers import Dialect, demands, features_in
from tfcfg.cpu.selection import narrowed_for, unconfirmed_flags

X86_GCC = "x86_64-linux-gnu-gcc"
ARM_GCC = "aarch64-linux-gnu-gcc"
V3 = LEVELS["x86-64-v3"]


@pytest.fixture
def wrapped(saved):
    """A compiler that runs some shell code first, and then GCC with what is left in "$@"."""

    def wrap(code):
        path = saved(f'#!/bin/sh\n{code}\nexec {require_program(X86_GCC)} "$@"\n', "cc")
        path.chmod(0o755)
        return str(path)

    return wrap


def messages(result):
    return [finding.message for finding in result.findings]


@pytest.mark.parametrize("compiler", [X86_GCC, "clang"])
def test_the_command_prints_one_line_of_flags(saved, compiler):
    result = tfcfg("flags", "--target", saved(ATOM), "--compiler", require_program(compiler))
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == (
        "-march=x86-64 -mtune=silvermont -mcx16 -msahf -mpopcnt -msse3 -mssse3 -msse4.1 -msse4.2 "
        "-maes -mpclmul -mmovbe -mprfchw\n"
    )


def test_the_command_reads_a_pipe_and_prints_json():
    result = tfcfg("flags", "--target=/dev/stdin", "--compiler=msvc", "--json", stdin=HASWELL)
    assert result.json["facts"]["flags"] == ["/arch:AVX2"]


def test_host_has_nothing_that_native_lacks():
    gcc = require_program(X86_GCC)

    def macros(*flags):
        output = subprocess.check_output([gcc, *flags, "-dM", "-E", "-xc", "/dev/null"], text=True)
        return {word for word in output.split() if word.startswith(("__AVX", "__SSE", "__FMA"))}

    assert macros(*tfcfg("flags", "--target=host").stdout.split()) <= macros("-march=native")


@pytest.mark.parametrize("compiler", [ARM_GCC, "clang"])
def test_arm_gets_march_and_never_mcpu(read, compiler):
    assert str(cpu_flags(read(PI5), require_program(compiler))) == (
        "-march=armv8.2-a+aes+sha2+fp16+dotprod+rcpc -mtune=cortex-a76"
    )


def test_arm_flags_compile_intrinsics_and_give_way_to_a_kernels_own_march(read):
    gcc = require_program(ARM_GCC)
    source = "#include <arm_neon.h>\nfloat16x8_t twice(float16x8_t x) { return vaddq_f16(x, x); }"
    for own in ([], ["-march=armv8.2-a+fp16+i8mm"]):
        command = [gcc, *cpu_flags(read(PI5), gcc).flags, *own, "-Werror", "-xc", "-S", "-o-", "-"]
        assert "fadd" in subprocess.check_output(command, input=source, text=True)


@pytest.mark.parametrize(
    ("level", "flags"),
    [
        ("power9", "-mcpu=power9"),
        ("z14", "-march=z14"),
        ("armv7", "-march=armv7-a -mfpu=vfpv3-d16"),
        ("armv7-a+neon-vfpv4", "-march=armv7-a -mfpu=neon-vfpv4"),
    ],
)
def test_other_architectures_go_by_name(level, flags):
    assert str(cpu_flags(read_target(level), require_program("clang"))) == flags


@pytest.mark.parametrize("compiler", [X86_GCC, "clang"])
def test_a_feature_that_would_bring_a_missing_one_is_left_out(read, compiler):
    result = cpu_flags(read(SERVER.replace(" fma ", " ")), require_program(compiler))
    assert "avx2" in result.features
    assert not any("avx512" in flag for flag in result.flags)
    assert "which would bring fma, which the target does not list" in messages(result)[0]


def test_what_an_old_compiler_leaves_unused_is_said(read, wrapped):
    result = cpu_flags(read(SERVER), wrapped('set -- -w -U__GNUC__ -D__GNUC__=7 "$@"'))
    assert messages(result) == ["GCC 7 leaves avx512vnni and avx512fp16 unused"]


@pytest.mark.parametrize(
    "code",
    [
        'case "$*" in *-mbmi2*) exit 1;; esac',
        'case "$*" in *-mbmi2*) echo "warning: deprecated" >&2;; esac',
        'set -- "$@" -mno-bmi2',
    ],
    ids=["refused", "warned about", "not confirmed"],
)
def test_the_compiler_has_the_last_word_on_a_feature(read, wrapped, code):
    result = cpu_flags(read(HASWELL), wrapped(code))
    assert result.features == read(HASWELL).features - {"bmi2"}
    assert "-mbmi2" not in result.flags
    assert "-mtune=haswell" in result.flags


def test_an_unknown_core_gets_generic_tuning():
    result = cpu_flags(attrs.evolve(V3, tune="znver99"), require_program(X86_GCC))
    assert "-mtune=generic" in result.flags
    assert result.features == V3.features
    assert "not known to tune for znver99" in messages(result)[0]


def test_a_wrappers_own_features_are_switched_off_or_refused(read, wrapped):
    result = cpu_flags(read(ATOM), wrapped('echo "note: wrapped" >&2; set -- -mavx "$@"'))
    assert (result.flags[-1], result.features) == ("-mno-avx", ATOM_FEATURES)
    with pytest.raises(InputError, match="no-safe-flags"):
        cpu_flags(read(ATOM), wrapped('set -- "$@" -mavx'))


def test_many_targets_cost_no_more_compiler_runs_than_one(saved, wrapped, tmp_path):
    log = tmp_path / "runs"
    compiler = wrapped(f"echo >> {log}")

    def runs(*dumps):
        log.write_text("")
        cpu_flags(read_target(*(saved(text, str(n)) for n, text in enumerate(dumps))), compiler)
        return len(log.read_text())

    assert runs(*[ATOM, HASWELL, SERVER] * 20) == runs(ATOM) == 2


@pytest.mark.parametrize(
    ("compiler", "target", "cause"),
    [
        ("no-such-cc", "x86-64", "not on PATH"),
        ("/usr/local/cuda/bin/nvcc", "x86-64", "host compiler"),
        ("true", "x86-64", "neither GCC nor Clang"),
        ("false", "x86-64", "exit status 1"),
        (X86_GCC, "armv8-a", "such as aarch64-linux-gnu-gcc"),
        ("cl.exe", "power9", "MSVC does not build for"),
    ],
)
def test_an_unusable_compiler_is_bad_input(compiler, target, cause):
    require_program(X86_GCC)
    result = tfcfg("flags", "--target", target, "--compiler", compiler)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("target", "flags"),
    [
        (Target("x86_64", ATOM_FEATURES), ""),
        (V3, "/arch:AVX2"),
        (Target("x86_64", V3.features - {"bmi2"}), "/arch:AVX"),
        (Target("x86_64", V3.features | {"avx512f", "avx512cd"}), "/arch:AVX2"),
        (LEVELS["x86-64-v4"], "/arch:AVX512"),
    ],
)
def test_msvc_gets_the_highest_step_that_is_wholly_there(target, flags):
    assert str(cpu_flags(target, r"C:\Program Files\LLVM\bin\clang-cl.exe")) == flags


def test_msvc_can_be_capped():
    assert msvc_arch(LEVELS["x86-64-v4"], highest="AVX") == "AVX"


@pytest.mark.parametrize("dump", [ATOM, SERVER, PI5], ids=range(3))
def test_flags_for_an_absent_clang_are_those_that_a_present_one_confirms(read, dump):
    confirmed = cpu_flags(read(dump), require_program("clang"))
    dialect = Dialect(is_clang=True, major=int(confirmed.compiler.split()[1]))
    assert unconfirmed_flags(narrowed_for(read(dump), dialect), dialect) == confirmed


@pytest.mark.parametrize(
    ("flags", "refused"),
    [("-mno-avx -march=x86-64-v3", "avx2"), ("-msse4.2 -mno-sse4", "sse4.1")],
)
def test_a_refused_feature_is_not_demanded(flags, refused):
    demanded = features_in(demands(flags.split(), "x86_64", None, Host()).values())
    assert "ssse3" in demanded
    assert refused not in demanded


def test_a_refusal_can_be_taken_back():
    flags = ["-mno-avx", "-mavx", "-march=x86-64-v3"]
    assert "avx2" in features_in(demands(flags, "x86_64", None, Host()).values())

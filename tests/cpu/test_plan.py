"""`cpu.target` in a plan."""

import pytest

from tests.cpu.machines import ATOM, ATOM_FEATURES, PI5, SERVER, cpuinfo
from tests.cpu.machines import HASWELL_FLAGS as AVX2
from tests.support.programs import require_program
from tfcfg import InputError

IMPORT = "try-import %workspace%/.tf_configure.bazelrc\n"
HERMETIC = (
    "build --repo_env USE_HERMETIC_CC_TOOLCHAIN=1\n"
    f"build:clang_local --repo_env USE_HERMETIC_CC_TOOLCHAIN=0\n{IMPORT}"
)
CROSS = f"build:elinux_aarch64 --cpu=aarch64\n{IMPORT}"
ZEN5 = cpuinfo(AVX2, vendor="AuthenticAMD", family=26, model=68)


@pytest.fixture
def plan(sandbox):
    """A plan for a dump, with this machine's GCC."""
    sandbox.program("bin/gcc", f'exec {require_program("x86_64-linux-gnu-gcc")} "$@"')

    def make(dump, values=None, *, release="2.13.0", bazelrc=None, **options):
        target = str(sandbox.file("target", dump))
        sandbox.checkout(release, bazelrc)
        return sandbox.plan({"cpu.target": [target], **(values or {})}, **options)

    return make


def opt(plan, name="copt"):
    options = (flag.option.partition("=") for flag in plan.flags if flag.config == "opt")
    return [value for option, _, value in options if option == f"--{name}"]


def codes(plan):
    return [finding.code for finding in plan.findings]


@pytest.mark.parametrize(("release", "for_tools"), [("1.13.2", []), ("2.13.0", ["-fno-plt"])])
def test_the_target_replaces_the_default_and_never_reaches_the_tools(plan, release, for_tools):
    made = plan(ATOM, {"cpu.opt_flags": ["-fno-plt", "-msse4.2"]}, release=release)
    assert opt(made)[:2] == ["-march=x86-64", "-mtune=silvermont"]
    assert opt(made)[-3:] == ["-mprfchw", "-fno-plt", "-msse4.2"]
    assert opt(made, "host_copt") == for_tools
    assert "native" not in plan(ATOM, release=release).bazelrc()
    assert (made.facts["cpu.arch"], set(made.facts["cpu.features"])) == ("x86_64", ATOM_FEATURES)


def test_a_file_is_relative_to_the_settings_and_a_level_is_no_file(sandbox, plan):
    plan(ATOM)
    sandbox.file("settings/atom", ATOM)
    settings = sandbox.file("settings/tfcfg.yaml", "cpu: {target: [atom, x86-64-v2]}")
    result = sandbox.run("write", "--stdout", "--file", settings)
    assert "--copt=-msse4.2" in result.stdout
    assert "left out aes, pclmul, movbe and prfchw, which x86-64-v2 lacks" in result.stderr


@pytest.mark.parametrize(
    ("flag", "feature"),
    [
        ("-mavx", "avx"),
        ("-mfma", "avx and fma"),
        ("-mabm", "lzcnt"),
        ("-mavx512vp2intersect", "avx512f"),
        ("-march=x86-64-v3", "bmi2"),
        ("-march=sandybridge", "avx"),
        ("/arch:AVX", "avx"),
        ("-march=armv8.2-a+dotprod", "dotprod"),
        ("-march=native", "this machine"),
    ],
)
def test_a_flag_that_contradicts_the_target_is_refused(plan, flag, feature):
    with pytest.raises(InputError) as raised:
        plan(ATOM, env={"CC_OPT_FLAGS": f"-O3 {flag}"})
    (finding,) = raised.value.findings
    assert (finding.code, finding.place) == ("contradicts-target", "$CC_OPT_FLAGS")
    assert finding.message.startswith(flag)
    assert feature in finding.message


@pytest.mark.parametrize(
    "flags",
    [
        "-march=nehalem",
        "-mtune=native -mfpmath=sse",
        "-mavx2 -mno-avx",
        "-march=znver1 -march=core2",
    ],
)
def test_flags_that_end_up_within_the_target_are_kept(plan, flags):
    made = plan(ATOM, {"cpu.opt_flags": flags})
    assert " ".join(opt(made)).endswith(flags)
    assert opt(made, "host_copt") == []
    assert not {"contradicts-target", "flag-unchecked"}.intersection(codes(made))


def test_native_is_no_contradiction_of_host(plan):
    made = plan("", {"cpu.target": "host", "cpu.opt_flags": "-march=native"})
    assert opt(made)[-1] == "-march=native"


def test_a_flag_that_nothing_can_explain_is_a_warning(plan):
    assert "flag-unchecked" in codes(plan(ATOM, {"cpu.opt_flags": "-march=znver99"}))


def test_an_inherited_flag_is_traced_to_its_line(plan):
    bazelrc = f"build --copt=-march=haswell\nbuild:avx_linux --copt=-mavx\n{IMPORT}"
    assert codes(plan(ATOM, bazelrc=bazelrc)) == []
    made = plan(ATOM, bazelrc=f"{bazelrc}build --copt=-mavx\n")
    assert [(item.code, item.place) for item in made.findings] == [
        ("contradicts-target", ".bazelrc:4")
    ]
    assert opt(made)[-1] == "-mno-avx"


def test_tensorflows_own_sse3_is_a_warning_for_a_target_without_it(plan):
    assert codes(plan("", {"cpu.target": "x86-64"})) == ["needs-sse3"]


def test_another_architecture_is_an_error_that_names_what_to_set(plan, snapshot):
    with pytest.raises(InputError) as raised:
        plan(PI5, bazelrc=CROSS)
    assert str(raised.value) == snapshot
    with pytest.raises(InputError, match="Did you mean elinux_aarch64"):
        plan(PI5, {"cpu.cross_config": "elinux_arm64"}, bazelrc=CROSS)


def test_a_cross_toolchain_that_is_not_here_gets_flags_that_old_compilers_take(plan):
    made = plan(PI5, {"cpu.cross_config": "elinux_aarch64"}, bazelrc=CROSS)
    assert "build --config=elinux_aarch64\n" in made.bazelrc()
    assert opt(made) == ["-march=armv8.2-a+aes+sha2+fp16+dotprod+rcpc", "-mtune=generic"]
    assert "flags-unconfirmed" in codes(made)


def test_a_cross_compiler_confirms_the_flags_for_a_config_of_the_users_own(plan):
    values = {
        "cpu.cross_config": "pi",
        "cpu.cross_compiler": require_program("aarch64-linux-gnu-gcc"),
        "extra_lines": "build:pi --platforms=//:pi",
    }
    made = plan(PI5, values)
    assert (opt(made)[-1], codes(made)) == ("-mtune=cortex-a76", [])


def test_a_cross_compiler_as_the_only_compiler_is_a_warning(plan):
    made = plan(PI5, {"compiler.path": require_program("aarch64-linux-gnu-gcc")})
    assert (opt(made)[-1], codes(made)) == ("-mtune=cortex-a76", ["no-cross-toolchain"])


def test_the_hermetic_clang_gets_what_clang_18_takes(plan, sandbox):
    for name in ("gcc", "clang"):
        (sandbox.root / "bin" / name).unlink()

    def made(dump):
        return plan(dump, {"fixes": "no-local-compiler"}, release="2.21.0", bazelrc=HERMETIC)

    assert {"-mtune=sapphirerapids", "-mavx512fp16"} <= set(opt(made(SERVER)))
    assert "-mtune=generic" in opt(made(ZEN5))
    assert "flags-unconfirmed" in codes(made(ZEN5))


def test_the_flags_are_for_the_compiler_that_runs(plan, sandbox):
    real = require_program("x86_64-linux-gnu-gcc")
    gcc = sandbox.program("bin/knows-zen5", f'exec {real} $(echo "$*" | /bin/sed s/znver5/k8/)')

    def tuning(values):
        return opt(plan(ZEN5, values, release="2.21.0", bazelrc=HERMETIC))[1]

    assert tuning({}) == "-mtune=generic"
    assert tuning({"compiler.path": gcc}) == "-mtune=znver5"


def test_with_nvcc_the_flags_are_for_its_host_compiler(plan, sandbox):
    real = require_program("x86_64-linux-gnu-gcc")
    old = sandbox.program("bin/gcc-9", f'exec {real} -w -U__GNUC__ -D__GNUC__=9 "$@"')
    env = {"TF_NEED_CUDA": "1", "TF_CUDA_CLANG": "0", "GCC_HOST_COMPILER_PATH": str(old)}
    made = plan(SERVER, {"fixes": "chosen-compiler"}, release="2.19.0", env=env)
    assert "GCC 9 leaves avx512fp16 unused" in [finding.message for finding in made.findings]


def test_windows_gets_arch_and_still_has_an_opt_config_without_it(plan):
    assert opt(plan(SERVER, os="windows")) == ["/arch:AVX512"]
    atom = plan(ATOM, os="windows")
    assert opt(atom) == opt(atom, "host_copt") == []
    assert "\nbuild:opt " in atom.bazelrc()

import sys
from pathlib import Path

import attrs
import pytest

from tests.cpu.machines import APPLE_SILICON, ATOM, ATOM_FEATURES, HASWELL, PI5, SERVER, Machine
from tests.support.command import tfcfg
from tests.support.programs import require_program
from tfcfg import Host, InputError, Target, probe_target, read_target
from tfcfg.base.versions import Version
from tfcfg.cpu import LEVELS, cpuid
from tfcfg.cpu.reading import render_target_file
from tfcfg.cpu.target import CORES

needs_x86 = pytest.mark.skipif(Host().arch != "x86_64", reason="CPUID is x86's")


def test_several_targets_give_what_all_support_and_say_who_cost_what(saved):
    paths = [saved(text, name) for name, text in [("a", SERVER), ("b", HASWELL), ("c", ATOM)]]
    target = read_target(*paths)
    assert target == Target("x86_64", ATOM_FEATURES - {"prfchw"})
    assert [f.message.replace(f"{paths[0].parent}/", "") for f in target.findings] == [
        "left out prfchw, which a and b lack",
        "left out lzcnt, bmi, bmi2, avx, f16c, fma and avx2, which c lacks",
        "left out avx512f, avx512cd, avx512dq, avx512bw, avx512vl, avx512vnni and avx512fp16, "
        "which b and c lack",
    ]


def test_several_targets_keep_a_shared_tuning_and_the_oldest_glibc(saved, read):
    paths = [
        saved(render_target_file(attrs.evolve(read(ATOM), glibc=Version.parse(glibc))), glibc)
        for glibc in ("2.30", "2.9")
    ]
    target = read_target(*paths, saved(ATOM))
    assert (target.tune, str(target.glibc)) == ("silvermont", "2.9")


def test_targets_of_two_architectures_are_refused(saved):
    with pytest.raises(InputError, match=r"x86-64-v2 is x86_64, but .*dump is aarch64"):
        read_target("x86-64-v2", saved(PI5))


def test_every_bad_target_is_reported_at_once(saved):
    with pytest.raises(InputError) as raised:
        read_target("x86-64-v5", saved(""), "native")
    level, empty, native = raised.value.findings
    assert "Did you mean x86-64-v4?" in level.fix
    assert empty.code == "no-feature-list"
    assert "Did you mean host?" in native.fix


def test_a_level_has_other_spellings_but_a_path_is_always_a_file():
    assert read_target("X86_64_v3") == LEVELS["x86-64-v3"]
    with pytest.raises(InputError, match="no such file"):
        read_target(Path("x86-64-v3"))


def test_a_target_cannot_hold_an_unknown_feature():
    with pytest.raises(ValueError, match="aarch64 has no feature called avx"):
        Target("aarch64", {"avx"})


@pytest.fixture
def atom_file(read):
    return render_target_file(attrs.evolve(read(ATOM), glibc=Version.parse("2.30")))


def test_the_target_file(atom_file, read, snapshot):
    assert atom_file == snapshot
    expected = Target("x86_64", ATOM_FEATURES, "silvermont", Version.parse("2.30"))
    assert read(atom_file) == read(atom_file.replace("'", "").encode("utf-16")) == expected


def test_a_target_file_cut_anywhere_is_refused(atom_file, refusal):
    for length in range(len(atom_file.rstrip())):
        assert "tfcfg probe" in refusal(atom_file[:length]).fix


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version: 1", "version: 2\ncores: 4", "version 2 of the format"),
        ("version: 1", "version: one", "not a version"),
        ("version: 1\n", "", "no `version`"),
        ("version: 1", "version: 1\nfeatures: [avx]", "`features` is given twice"),
        ("tune:", "tuning:", "`tuning` is not one of the keys"),
        ("silvermont", "native", "not the name of a core"),
        ("silvermont", "atom -mavx", "not the name of a core"),
        ("'2.30'", "new", "not a version number"),
        ("x86_64", "[x86_64]", "a single value"),
        ("x86_64", "riscv64", "no flags for this architecture"),
    ],
)
def test_a_damaged_target_file_is_refused(atom_file, refusal, old, new, message):
    assert message in refusal(atom_file.replace(old, new)).message


def test_an_unknown_feature_in_a_target_file_is_left_out(atom_file, read):
    target = read(atom_file.replace("sse4.2", "sse4_2"))
    assert target.features == ATOM_FEATURES - {"sse4.2"}
    assert "Did you mean sse4.2?" in target.findings[0].fix


def test_probe_needs_no_program_on_the_path_and_its_output_is_a_target(read):
    result = tfcfg("probe", env={"PATH": ""})
    assert read(result.stdout) == read_target("host")
    assert tfcfg("probe", "--json").json["facts"]["arch"] == Host().arch


@pytest.mark.skipif(sys.platform != "linux", reason="glibc is Linux's")
def test_probe_records_glibc():
    from platform import libc_ver

    assert str(probe_target().glibc or "") == libc_ver()[1]


def test_probe_asks_sysctl_on_macos(read):
    assert probe_target(Machine(APPLE_SILICON, os="macos", arch="arm64")) == read(APPLE_SILICON)


@pytest.mark.parametrize(("dump", "cause"), [(None, "cannot read"), (PI5, "passes for x86_64")])
def test_probe_does_not_guess(dump, cause):
    with pytest.raises(InputError, match=cause):
        probe_target(Machine(dump, os="linux"))


@needs_x86
def test_the_cpuid_that_windows_relies_on_agrees_with_linux():
    assert probe_target(Host(os="windows")) == attrs.evolve(probe_target(), glibc=None)


@needs_x86
def test_cpuid_leaves_out_avx_if_the_system_does_not_save_its_registers(read):
    def probed(cpu):
        qemu = require_program("qemu-x86_64")
        return read(Host().run([qemu, "-cpu", cpu, sys.executable, "-I", cpuid.__file__]).stdout)

    assert LEVELS["x86-64-v3"].features <= probed("Haswell").features
    assert probed("Haswell,-xsave").features & {"avx", "avx2", "fma", "bmi2"} == {"bmi2"}


def test_a_cpus_name_stands_for_what_every_chip_of_that_name_has():
    assert read_target("Core2") == Target("x86_64", {"sahf", "sse3", "ssse3"}, "core2")
    assert read_target("zen2") == read_target("znver2")
    silvermont = read_target("silvermont")
    assert silvermont.features == ATOM_FEATURES - {"aes"}
    assert "only some of them have AES" in silvermont.findings[0].message
    assert read_target("cortex_a72") == Target("aarch64", {"crc"}, "cortex-a72")


@pytest.mark.parametrize("core", [core for core in CORES.values() if not core.all_have])
def test_a_name_whose_chips_differ_much_is_refused_with_targets_that_work(core):
    with pytest.raises(InputError) as raised:
        read_target(core.name)
    (finding,) = raised.value.findings
    assert (finding.code, core.varies in finding.message) == ("chips-differ", True)
    for name in core.instead.split():
        assert read_target(name).name in finding.fix


def test_a_file_with_a_cpus_name_is_still_read_as_a_file(saved, read, monkeypatch, tmp_path):
    saved(HASWELL, "haswell")
    (tmp_path / "core2").mkdir()
    monkeypatch.chdir(tmp_path)
    assert read_target("haswell") == read(HASWELL)
    assert read_target("core2").tune == "core2"


@needs_x86
@pytest.mark.parametrize(
    ("name", "model"),
    [("core2", "Conroe"), ("nehalem", "Nehalem"), ("k8", "Opteron_G1"), ("nocona", "kvm64")],
)
def test_qemus_model_of_a_cpu_has_all_that_its_name_stands_for(read, name, model):
    command = [require_program("qemu-x86_64"), "-cpu", model, sys.executable, "-I", cpuid.__file__]
    assert read_target(name).features <= read(Host().run(command).stdout).features

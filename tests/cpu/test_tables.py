"""The tables against the compilers that are installed."""

import pytest

from tests.support.programs import require_program
from tfcfg import Host, cpu_flags, read_target
from tfcfg.cpu import FEATURES, LEVELS
from tfcfg.cpu.compilers import LiveCompiler
from tfcfg.cpu.selection import spell
from tfcfg.cpu.target import CORES, WITHOUT_MACRO, self_contained, with_needs

COMPILERS = [
    ("x86_64-linux-gnu-gcc", "x86_64"),
    ("aarch64-linux-gnu-gcc", "aarch64"),
    *(("clang", arch) for arch in FEATURES),
]


@pytest.mark.parametrize("arch", FEATURES)
def test_a_feature_comes_after_those_it_needs(arch):
    earlier = set()
    for feature in FEATURES[arch].values():
        assert set(feature.needs.split()) <= earlier, feature.name
        earlier.add(feature.name)


@pytest.mark.parametrize(("name", "arch"), COMPILERS)
def test_each_feature_turns_on_itself_and_its_needs_and_no_more(name, arch):
    compiler = LiveCompiler(require_program(name), arch, Host())
    for feature in FEATURES[arch].values():
        first = feature.clang if compiler.dialect.is_clang else feature.gcc
        if first is not None and first <= compiler.dialect.major:
            wanted = with_needs(arch, [feature.name])
            on = compiler.features_with(spell(arch, compiler.dialect, wanted, None))
            assert wanted - WITHOUT_MACRO <= on <= wanted, feature.name


@pytest.mark.parametrize(("name", "arch"), COMPILERS[:2])
def test_levels_mean_what_gcc_means_by_them(name, arch):
    compiler = LiveCompiler(require_program(name), arch, Host())
    for level in (level for level in LEVELS.values() if level.arch == arch):
        on = compiler.features_with([f"-march={level.name}"])
        assert level.features - WITHOUT_MACRO == on - WITHOUT_MACRO, level.name
        assert self_contained(arch, level.features) == level.features


@pytest.mark.parametrize(("name", "arch"), [*COMPILERS[:2], ("clang", "aarch64")])
def test_a_cpus_name_gives_no_more_than_the_compiler_means_by_it(name, arch):
    compiler = LiveCompiler(require_program(name), arch, Host())
    option = "-march" if arch == "x86_64" else "-mcpu"
    # Clang 14's -mcpu leaves these out even for cores that have them, such as the Neoverse N2.
    unsaid = {"bf16", "i8mm", "fp16fml", "sha3"} if compiler.dialect.is_clang else set()
    compared = 0
    for target in (read_target(core.name) for core in CORES.values() if core.all_have):
        assert self_contained(target.arch, target.features) == target.features, target.name
        on = target.arch == arch and compiler.features_with([f"{option}={target.name}"])
        if on:
            compared += 1
            used = cpu_flags(target, compiler.path).features
            assert used - WITHOUT_MACRO - unsaid <= on, target.name
    assert compared > 15


@pytest.mark.parametrize(("name", "arch"), COMPILERS[:2])
def test_an_alias_gives_no_more_than_gcc_means_by_it(name, arch):
    compiler = LiveCompiler(require_program(name), arch, Host())
    option = "-march" if arch == "x86_64" else "-mcpu"
    compared = 0
    for alias in (a for core in CORES.values() if core.all_have for a in core.aliases.split()):
        target = read_target(alias)
        if on := target.arch == arch and compiler.features_with([f"{option}={alias}"]):
            compared += 1
            assert cpu_flags(target, compiler.path).features - WITHOUT_MACRO <= on, alias
    assert compared > 5


@pytest.mark.parametrize(
    ("alias", "level"),
    [("AMD64", "x86-64"), ("arm64", "armv8-a"), ("pwr9", "power9"), ("arch13", "z15")],
)
def test_a_level_has_other_names(alias, level):
    assert read_target(alias) is LEVELS[level]

"""Lists that add, names with values, sections by release, and merging."""

import pytest

from tests.support.sandbox import lines
from tfcfg import InputError, Settings, read_target
from tfcfg.base.versions import Bounds, Version

FILE = """\
linkopts: [-ltop]
defines: {a: 1, b: 1}
releases:
  "<=2.17": {linkopts+: [-lold]}
  ">=2.18": {linkopts: [-lnew]}
profiles:
  more:
    releases: {"2.15": {linkopts+: [-lboth]}}
    linkopts+: [-lmore]
    defines: {b: 2, c: ""}
"""


@pytest.fixture
def settings(sandbox):
    return Settings.from_file(sandbox.file("tree/tfcfg.yaml", FILE))


@pytest.mark.parametrize(
    ("release", "expected"),
    [(None, "-ltop -lmore"), ("2.15.1", "-ltop -lold -lmore -lboth"), ("2.22", "-lnew -lmore")],
)
def test_each_layer_has_its_sections_after_it(settings, release, expected):
    assert " ".join(settings.with_profile("more").value("linkopts", release=release)) == expected


def test_names_with_values_merge_by_name(settings):
    merged = settings.with_profile("more").with_values({"defines.a": True})
    assert merged.value("defines") == {"a": "true", "b": "2", "c": ""}
    assert not merged.with_values({"defines": {}}).value("defines")


@pytest.mark.parametrize("argument", ["defines.z=1", "defines=z=1", "defines+={z: 1}"])
def test_set_adds_a_name(sandbox, settings, argument):
    text = sandbox.checkout("2.21").run("write", "--stdout", "--set", argument).stdout
    assert "build --define=b=1\nbuild --define=z=1\n" in text


def test_a_variable_comes_after_a_section_and_can_be_added_to(sandbox):
    file = sandbox.file("tfcfg.yaml", "releases: {'2.21': {cpu.opt_flags: -O1}}")
    settings = Settings.from_file(file).with_environ({"CC_OPT_FLAGS": "-O2"})
    settings = settings.with_values({"cpu.opt_flags+": ["-g"]})
    assert settings.value("cpu.opt_flags", release="2.21") == ("-O2", "-g")


def test_adding_to_flags_that_are_unset_keeps_the_default(sandbox):
    written = lines(sandbox.checkout("2.21").plan({"cpu.opt_flags+": "-g"}))
    assert {"build:opt --copt=-Wno-sign-compare", "build:opt --copt=-g"} <= set(written)


@pytest.mark.parametrize("before", [{}, {"fixes": "all"}])
def test_a_findings_fix_can_always_be_added(sandbox, before):
    plan = sandbox.checkout("2.21").plan({**before, "fixes+": ["repo-env"]})
    assert plan.settings.value("fixes") == (*before.values(), "repo-env")
    assert "list-replaced" not in [finding.code for finding in plan.findings]


def test_two_settings_merge_with_their_profiles(settings):
    merged = Settings().with_values({"mkl": True, "linkopts": "-lx"}).with_settings(settings)
    assert merged.value("mkl") is True
    assert merged.with_profile("more").value("linkopts") == ("-ltop", "-lmore")


def test_a_target_is_a_value(sandbox):
    sandbox.checkout("2.21").environ["PATH"] += ":/usr/bin:/bin"
    values = {"compiler.path": "/usr/bin/gcc"}
    by_name = sandbox.plan({**values, "cpu.target": "x86-64-v2"})
    assert lines(sandbox.plan({**values, "cpu.target": read_target("x86-64-v2")})) == lines(by_name)


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("<=2.17", "2.17.1", "2.18.0"),
        (">2.17", "2.18.0", "2.17.1"),
        ("2.10", "2.10.1", "2.1.0"),
        (">= 2.16, < 2.20", "2.19.1", "2.20.0"),
        (">=2.4.1 !=2.5", "2.4", "2.5.3"),
        ("1.x", "1.15.5", "2.0.0"),
    ],
)
def test_a_range_of_releases(text, inside, outside):
    covers = Bounds.parse(text).covers
    assert covers(Version.parse(inside))
    assert not covers(Version.parse(outside))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("mkl+: true", "not a list"),
        ("config+: [a]", "Did you mean configs"),
        ("compiler: {kind: clang}", "Did you mean compiler.clang"),
        ("releases: {old: {mkl: true}}", "not a range of releases"),
        ("releases: {'2.15, 2.16': {mkl: true}}", "no release meets"),
        ("releases: {'2.15': {tensorflow: 2.16}}", "cannot depend on the release"),
        ("defines: {a:b}", "a:b has no value"),
        ("defines: {a: [1]}", "more than one value"),
        ("linkopts: [-Wl,-z,now]", "Quote a flag that holds a comma"),
        ("bazel.startup: [--nohome_rc]", "does not allow --nohome_rc"),
    ],
)
def test_mistakes_are_named(sandbox, text, complaint):
    with pytest.raises(InputError, match=complaint):
        Settings.from_file(sandbox.file("tfcfg.yaml", text))

import pytest

from tests.support.programs import require_program
from tests.support.sandbox import codes, lines
from tfcfg import InputError, Settings, make_plan


def compiler_lines(sandbox, plan):
    return [sandbox.scrub(flag.option) for flag in plan.flags if flag.subject == "Compiler"]


@pytest.mark.parametrize(
    ("release", "values", "expected"),
    [
        ("2.21", {"compiler.path": "gcc"}, "--repo_env=CC=<root>/bin/gcc"),
        ("2.21", {"compiler.path": "clang"}, "--repo_env=BAZEL_COMPILER=<root>/bin/clang"),
        ("2.10", {"compiler.path": "clang"}, "--repo_env=CC=<root>/bin/clang"),
        ("1.13.2", {"compiler.path": "gcc"}, "--action_env=CC=<root>/bin/gcc"),
        ("2.21", {"compiler.path": "gcc", "cuda.enabled": True}, "--config=cuda"),
        ("2.21", {"compiler.path": "clang", "cuda.enabled": True}, "--config=cuda_clang"),
    ],
)
def test_the_family_is_worked_out(sandbox, release, values, expected):
    assert compiler_lines(sandbox, sandbox.checkout(release).plan(values))[-1] == expected


def test_the_setting_beats_variables_that_come_before_it(sandbox):
    plan = sandbox.checkout("2.21").plan({"compiler.path": "gcc"}, env={"TF_NEED_CLANG": "1"})
    assert plan.facts["compiler.family"] == "gcc"


def test_a_switch_that_overrules_it_is_reported(sandbox):
    settings = Settings().with_values({"compiler.path": "gcc"}).with_environ({"TF_NEED_CLANG": "1"})
    plan = make_plan(sandbox.checkout("2.21").tree, settings, host=sandbox.host())
    assert plan.facts["compiler.family"] == "clang"
    assert "compiler.path has no effect while TF_NEED_CLANG makes" in str(plan.findings)


@pytest.mark.parametrize(("clang", "path"), [(True, "gcc"), (False, "clang")])
def test_a_setting_that_contradicts_it_is_refused(sandbox, clang, path):
    with pytest.raises(InputError) as error:
        sandbox.checkout("2.21").plan({"compiler.clang": clang, "compiler.path": path})
    assert [finding.settings for finding in error.value.findings] == [{"compiler.clang": not clang}]


def test_a_renamed_compiler_is_known_by_its_macros(sandbox):
    real = require_program("gcc")
    vendor = sandbox.program(
        "bin/acme", f'[ "$1" = --version ] && exec echo Acme\nexec {real} "$@"'
    )
    plan = sandbox.checkout("2.21").plan({"compiler.path": vendor})
    assert plan.facts["compiler.family"] == "gcc"


def test_a_link_is_followed_to_a_compiler_and_not_to_a_launcher(sandbox):
    launcher = sandbox.program(
        "bin/ccache", 'case $0 in *clang) echo "clang version 18.1.8";; esac'
    )
    for folder, real in (("cached", launcher), ("linked", sandbox.root / "bin/clang")):
        link = sandbox.file(f"{folder}/.keep").with_name("clang")
        link.symlink_to(real)
        plan = sandbox.checkout("2.15").plan({"compiler.path": link})
        assert plan.facts["compiler.path"] == str(link if real is launcher else real)


@pytest.mark.parametrize(("release", "silenced"), [("2.15", False), ("2.16", True)])
def test_offsetof_is_silenced_for_the_clangs_that_upstream_knows(sandbox, release, silenced):
    sandbox.program("bin/clang", "echo 'clang version 17.0.0git'")
    plan = sandbox.checkout(release).plan({"fixes": []})
    assert ("build --copt=-Wno-gnu-offsetof-extensions" in lines(plan)) == silenced


def test_an_unreadable_clang_version_is_a_warning(sandbox):
    sandbox.program("bin/clang", "echo wrapper")
    assert "unknown-clang" in codes(sandbox.checkout("2.21").plan().findings)


def test_clang_cannot_be_downloaded_without_the_trees_config(sandbox):
    with pytest.raises(InputError, match="no config download_clang"):
        sandbox.checkout("2.5.3").plan(env={"TF_DOWNLOAD_CLANG": "1"})

import inspect
import os
import re
import subprocess
import sys
import typing

import attrs
import pytest

import tfcfg
from tests.support.programs import REPOSITORY
from tests.support.sandbox import lines

PUBLIC = {name: getattr(tfcfg, name) for name in tfcfg.__all__}
# Members that only tfcfg's own code uses. The manual does not show them, so they may change.
INTERNAL = {
    "assignment",
    "assignments",
    "profiles",
    "because",
    "checkout",
    "choices",
    "entries",
    "every_assignment",
    "goals",
    "used",
}


def types_given_by(value):
    """The annotations of what a caller gets from a function, or from the members of a class."""
    if inspect.isfunction(value):
        return [typing.get_type_hints(value, localns=PUBLIC).get("return")]
    if not inspect.isclass(value):
        return [value]
    members = {name: inspect.getattr_static(value, name) for name in dir(value)}
    given = {name: [hint] for name, hint in typing.get_type_hints(value).items()}
    for name, member in members.items():
        for wrapped in ("fget", "func", "__func__"):  # Properties and class methods.
            member = getattr(member, wrapped, member)
        if inspect.isfunction(member) and not name.startswith("_"):
            given[name] = types_given_by(member)
    return [h for n, hints in given.items() if n[0] != "_" and n not in INTERNAL for h in hints]


def classes_in(hint):
    for part in hint if isinstance(hint, list) else typing.get_args(hint):
        yield from classes_in(part)
    if inspect.isclass(found := typing.get_origin(hint) or hint):
        yield found


def test_every_type_that_a_caller_gets_is_public():
    reached = {(name, each) for name in PUBLIC for each in classes_in(types_given_by(PUBLIC[name]))}
    assert {("make_plan", tfcfg.Plan), ("Compilers", tfcfg.Compiler)} <= reached
    own = [(name, each) for name, each in reached if each.__module__.startswith("tfcfg.")]
    assert [(name, each) for name, each in own if PUBLIC.get(each.__name__) is not each] == []

    manual = (REPOSITORY / "docs/reference.md").read_text("utf-8").partition("## Python API")[2]
    assert INTERNAL.isdisjoint(re.findall(r"[`.](\w+)[`(]", manual))


@pytest.mark.parametrize(
    ("release", "expected"),
    [
        (
            "1.12",
            [
                "--copt=-mavx2",
                "--host_copt=-march=native",
                "--define=with_default_optimizations=true",
            ],
        ),
        (
            "2.4",
            ["--copt=-mavx2", "--host_copt=-mavx2", "--define=with_default_optimizations=true"],
        ),
        ("2.21", ["--copt=-mavx2", "--host_copt=-mavx2"]),
    ],
)
def test_set_cc_opt_flags(sandbox, release, expected):
    flags = tfcfg.set_cc_opt_flags({"CC_OPT_FLAGS": "-mavx2"}, release=release, host=sandbox.host())
    assert [flag.option for flag in flags] == expected
    assert {flag.config for flag in flags} == {"opt"}


def test_a_callers_rule_is_added_and_another_left_out(sandbox):
    def mine(context):
        yield tfcfg.Flag(f"--define=xla={context.value('xla')}")

    rules = {**tfcfg.RULES, "Mine": mine}
    del rules["Tests"]
    plan = sandbox.checkout("2.21").plan({"xla": True}, rules=rules)
    assert "## Mine\n# No reason given.\nbuild --define=xla=True\n" in plan.bazelrc()
    assert not any(line.startswith("test") for line in lines(plan))


def test_a_plan_is_a_value(sandbox):
    plan = sandbox.checkout("2.21").plan()
    assert plan.with_flags(tfcfg.Flag("--copt=-g")) != plan == sandbox.plan()
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        plan.flags = ()


def test_upstreams_variables_are_not_read_unasked(sandbox):
    script = "import sys, tfcfg; print(tfcfg.make_plan(sys.argv[1]).bazelrc())"
    env = {**os.environ, **sandbox.checkout("2.13").environ, "CC_OPT_FLAGS": "-Dleaked"}
    text = subprocess.check_output([sys.executable, "-c", script, sandbox.tree], env=env, text=True)
    assert "--copt=-Wno-sign-compare" in text
    assert "leaked" not in text


def test_flags_can_be_removed_and_the_resolved_build_follows(sandbox):
    plan = sandbox.checkout("2.21").plan({"mkl": True})
    assert plan.without_flags("--config=mkl").resolved.mkl.value is False
    assert plan.without_flags(plan.flags[0]).flags == plan.flags[1:]
    with pytest.raises(ValueError, match="no flag '--config=mlk'"):
        plan.without_flags("--config=mlk")


def test_a_plan_is_checked_and_compared_with_the_files(sandbox):
    plan = sandbox.checkout("2.21").plan()
    assert plan.check() == plan.write() != []
    assert (plan.check(), plan.diff()) == ([], "")
    changed = plan.with_flags(tfcfg.Flag("--copt=-g"))
    assert changed.check() == [sandbox.tree / ".tf_configure.bazelrc"]
    assert "\n+build --copt=-g\n" in changed.diff()


def test_a_plan_written_elsewhere_leaves_the_workspace_alone(sandbox, tmp_path):
    plan = sandbox.checkout("2.21").plan()
    written = plan.write(tmp_path / "staging")
    assert written[0] == tmp_path / "staging/.tf_configure.bazelrc"
    assert written[0].read_text() == plan.bazelrc()
    assert len(plan.check()) == len(written)


def test_check_plan_uses_the_plans_host(sandbox):
    (sandbox.checkout("2.21").root / "bin/bazel").unlink()
    assert "bazel-not-installed" in [finding.code for finding in tfcfg.check_plan(sandbox.plan())]


def test_severities_sort_by_weight():
    weights = [tfcfg.Severity.NOTE, tfcfg.Severity.WARNING, tfcfg.Severity.ERROR]
    assert sorted(map(tfcfg.Severity, ["error", "note", "warning"])) == weights
    assert tfcfg.Severity.ERROR == "error"


CALLER = """\
import tfcfg

def rule(context: tfcfg.Context) -> list[tfcfg.Flag]:
    return []

mine: tfcfg.Rule = rule
resolved: tfcfg.Resolved = tfcfg.make_plan(".").resolved
print(resolved.compilers.target.family is tfcfg.Family.GCC)
print(resolved.compilers.traget)
tfcfg.Host(os="linxu")
tfcfg.make_plan(".").build_commands("weel")
"""


def test_mypy_catches_a_misspelt_field_or_choice():
    pytest.importorskip("mypy")
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--config-file=",
        "--follow-imports=silent",
        "-c",
        CALLER,
    ]
    printed = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True).stdout
    assert re.findall(r"<string>:(\d+): error", printed) == ["9", "10", "11"]

"""The deep checks' judgement of compile actions, which are given here without Bazel."""

import platform
import shutil

import pytest

import tfcfg
from tests.build.projects import CORE2, OWN
from tfcfg.doctor.build import Build
from tfcfg.doctor.deep import instruction_sets, other_compiler
from tfcfg.doctor.deep.actions import Compilation, Kind, Language
from tfcfg.doctor.deep.rehearsal import Stage, rehearse

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("gcc"), reason="they run GCC for x86-64"
)


@pytest.fixture
def stage(sandbox):
    sandbox.workspace().file("tree/core2.yaml", CORE2)
    path = sandbox.file("tree/tfcfg.yaml", f"{OWN}cpu: {{target: [core2.yaml]}}\n")
    host = tfcfg.Host(environ={"PATH": f"{sandbox.environ['PATH']}:/usr/bin:/bin"})
    settings = tfcfg.Settings.from_file(path).with_values({"compiler.path": shutil.which("gcc")})
    return Stage(Build(tfcfg.make_plan(sandbox.tree, settings, host=host), host), sandbox.tree)


def kind(*flags, label="//:a", is_for_tool=False):
    argv = [shutil.which("gcc"), *flags, "-c", "a.c", "-o", "a.o"]
    return Kind(Language.C, flags, argv, {}, [Compilation(label, "a.c")], is_for_tool)


def test_a_tool_is_not_held_against_the_targets_cpu(stage):
    kinds = [kind("-mavx2", label="//:tool", is_for_tool=True), kind("-mavx2", label="//:shipped")]
    (found,) = instruction_sets(stage.build, kinds)
    assert found.message.endswith("in 1 file of //:shipped")


@pytest.mark.parametrize(
    ("flags", "codes"), [((), []), (("-U__GNUC__", "-D__GNUC__=99"), ["other-compiler-runs"])]
)
def test_another_major_version_is_another_compiler(stage, flags, codes):
    found = other_compiler(stage, [kind(*flags)], has_own_options=False)
    assert [finding.code for finding in found] == codes


@pytest.mark.parametrize("header", ["made/config.h", "bazel-out/k8-opt/bin/config.h"])
def test_a_header_that_the_build_generates_does_not_stop_it(stage, header):
    (stage.root / "forced.h").write_text(f'#include "{header}"\n')
    (found,) = rehearse(stage, [kind("-include", "forced.h")])
    assert (found.code, found.severity) == ("check-skipped", tfcfg.Severity.NOTE)


def test_a_missing_standard_header_does_stop_it(stage):
    (stage.root / "forced.h").write_text("#include <bits/absent.h>\n")
    (found,) = rehearse(stage, [kind("-include", "forced.h")])
    assert found.severity == tfcfg.Severity.ERROR

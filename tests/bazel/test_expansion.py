from pathlib import Path

import pytest

from tests.bazel.workspace_rc import read_workspace_rc
from tfcfg.bazel.expansion import expand, find_overrides
from tfcfg.bazel.reader import MAX_DEPTH

WORKSPACE = Path("/no/such/workspace")


def expanded(text, command_line="build", os="linux"):
    rc = read_workspace_rc(WORKSPACE, replacing={WORKSPACE / ".bazelrc": text})
    command, *arguments = command_line.split()
    return expand(rc, command, arguments, os=os)


def texts(expansion):
    return " ".join(option.text for option in expansion.options)


def test_inheritance_counts_before_file_order():
    text = "coverage --e\ntest --d\nbuild --c\nrun --no\ncommon --b\nalways --a"

    assert texts(expanded(text, "coverage --f //target")) == "--a --b --c --d --e --f"
    assert texts(expanded(text, "query")) == "--a --b"


def test_each_option_knows_its_line_and_its_configs():
    text = "build:outer --config=inner --b\nbuild:inner --copt\nbuild:inner -g"

    options = expanded(text, "build --config outer").options

    assert [(option.text, option.place, option.configs) for option in options] == [
        ("--config=outer", "command line", ()),
        ("--config=inner", ".bazelrc:1", ("outer",)),
        ("--copt=-g", ".bazelrc:2", ("outer", "inner")),
        ("--b", ".bazelrc:1", ("outer",)),
    ]


def test_the_platform_config_follows_the_last_mention_of_its_switch():
    on = "--enable_platform_specific_config"
    text = f"build {on} --a\nbuild:macos --mac\nbuild:again {on}=true\nbuild:off {on}=0"

    assert texts(expanded(text, os="macos")) == f"{on} --mac --a"
    assert texts(expanded(text, os="linux")) == f"{on} --a"
    assert texts(expanded(text, "build --config=again", "macos")).endswith(f"again {on} --mac")
    assert "--mac" not in texts(expanded(text, "build --config=off", "macos"))


def test_switches_are_spelt_as_bazel_reports_them():
    text = "build --x=False --stamp=1 --threads=1 --copt=true --//:flag=true -k"

    assert (
        texts(expanded(text)) == "--nox --stamp --threads=1 --copt=true --//:flag=true --keep_going"
    )


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        ("test:a -k\nbuild --config=a", "undefined-bazel-config", 2),
        ("build --config=a\nbuild:a --config=b\nbuild:b --config=a", "rc-config-cycle", 3),
        ("build --config=a\nbuild:a --config b\nbuild:b -k", "rc-missing-value", 2),
        ('build --copt ""', "rc-missing-value", 1),
        ("build --repo_env=CC=/my llvm/clang", "rc-stray-word", 1),
        ("build --copt=-O2 -march=native", "rc-stray-word", 1),
        ("build -- //a\nbuild --copt=-g", "rc-stray-word", 2),
    ],
)
def test_a_fault_is_a_finding(text, code, line):
    assert [(f.code, f.place) for f in expanded(text).findings] == [(code, f".bazelrc:{line}")]


def test_targets_after_two_dashes_and_faults_in_unused_configs_are_fine():
    expansion = expanded("build -k -- //a/... -//a/b\nbuild:unused stray --config=undefined")

    assert (texts(expansion), expansion.findings) == ("--keep_going", ())


@pytest.mark.parametrize(
    ("depth", "width", "length"), [(40, 2, 1), (MAX_DEPTH + 1, 1, 1), (10, 2, 10_000)]
)
def test_limits(depth, width, length):
    text = "".join(f"build:c{n}{f' --config=c{n + 1}' * width}\n" for n in range(depth))

    expansion = expanded(f"{text}build:c{depth} --copt={'x' * length}", "build --config=c0")

    assert [finding.code for finding in expansion.findings] == ["over-limit"]


@pytest.mark.parametrize(
    ("words", "lost"),
    [
        ("--define=a=1 --define=b=1 --define a=2", {"--define=a=1": "--define=a=2"}),
        ("--test_env=A=1 --test_env=A", {"--test_env=A=1": "--test_env=A"}),
        ("--cpu=a --cpu=b --cpu=c", {"--cpu=a": "--cpu=c", "--cpu=b": "--cpu=c"}),
        ("--cpu=a --cpu=b --cpu=a", {"--cpu=b": "--cpu=a"}),
        (
            "--noexperimental_strict_action_env --incompatible_strict_action_env",
            {"--noincompatible_strict_action_env": "--incompatible_strict_action_env"},
        ),
        ("--stamp --nostamp", {"--stamp": "--nostamp"}),
        ("--@r//:copt=a --@r//:copt=b", {"--@r//:copt=a": "--@r//:copt=b"}),
        ("--copt=-O2 --copt=-O3 --host_linkopt=a --host_linkopt=b", {}),
        ("--repo_env=A=1 --action_env=A=2", {"--action_env=A=2": "--repo_env=A=1"}),
        ("--repo_env=A=1 --action_env=A=1", {}),
    ],
)
def test_overrides(words, lost):
    overrides = find_overrides(expanded(f"build {words}").options)

    assert {loser.text: override.winner.text for loser, override in overrides.items()} == lost

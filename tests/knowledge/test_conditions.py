"""Conditions on the facts of a build."""

import pytest

from tfcfg.base.versions import Span, Version
from tfcfg.knowledge.conditions import Condition, Facts


def judge(when, **facts):
    return Condition.parse(when).judge(Facts(**facts))


@pytest.mark.parametrize(
    ("wanted", "value", "verdict"),
    [
        ("<=2.14", "2.14.1", True),
        ("<2.14", "2.14.0", False),
        (">2.14", "2.14.1", False),
        (">=2.4, <2.15", "2.10.0", True),
        ("2.21.0", "2.21.1", False),
        ("2.21", Version((2, 21, 1)), True),
        (">=2.4.1", "2.4", True),
        (["1.15", "2.0"], "2.0.4", True),
        ("<=2.14", None, None),
        ("<=2.14", "nightly", None),
        ("<=2.14", Span("2.10", "2.12"), True),
        ("<=2.14", Span("2.10"), None),
        ("<=2.14", Span("2.15"), False),
        ("2.12", Span("2.10", "2.14"), None),
        ("2.12", Span("2.12", "2.12"), True),
    ],
)
def test_ranges(wanted, value, verdict):
    assert judge({"tensorflow": wanted}, tensorflow=value) is verdict


def test_a_compilers_version_counts_only_for_its_family():
    assert judge({"gcc": ">=13"}, compiler="gcc", compiler_version="13.2") is True
    assert judge({"gcc": ">=13"}, compiler="clang", compiler_version="18") is False
    assert judge({"gcc": ">=13"}, compiler="gcc") is None
    assert judge({"gcc": ">=13"}) is None


def test_one_of_many_values_is_enough():
    assert judge({"capability": "<6.0"}, capability=["8.6", "5.2"]) is True
    assert judge({"capability": "<6.0"}, capability=[]) is False
    assert judge({"option": "=-mavx512"}, option=["--copt=-O2", "--copt=-mavx512f"]) is True
    assert judge({"product": ["c", "c++"]}, product=["wheel", "lite"]) is False


def test_alternatives():
    when = [{"system": "linux", "arch": "s390x"}, {"system": "windows"}]
    assert judge(when, system="windows") is True
    assert judge(when, system="linux") is None
    assert judge(when, system="macos") is False
    assert judge({"all": [{"config": "a"}, {"config": "b"}]}, config=["a"]) is False


def test_only_a_known_repair_rules_a_tree_out():
    when = {"system": "linux", "unless": {"file": {"path": "a.h", "has": "cstdint"}}}
    assert judge(when, system="linux") is True
    assert judge(when, system="linux", file={"a.h": "#include <string>"}.get) is True
    assert judge(when, system="linux", file={"a.h": "#include <cstdint>"}.get) is False


def test_a_missing_file_tells_nothing():
    when = {"file": {"path": "a.h", "lacks": "cstdint"}}
    assert judge(when) is None
    assert judge(when, file={"a.h": ""}.get) is True


@pytest.mark.parametrize(("system", "asked"), [("linux", ["x"]), ("macos", []), (None, [])])
def test_a_probe_runs_only_when_the_rest_holds(system, asked):
    probes = []
    judge({"probe": "x", "system": "linux"}, system=system, probe=probes.append)
    assert probes == asked


def test_a_costly_fact_is_asked_for_once_and_last():
    answers = ["1.26"]
    facts = Facts(tensorflow="2.4", numpy=answers.pop)
    assert not Condition.parse({"numpy": "<2", "tensorflow": "2.5"}).holds(facts)
    assert answers
    assert all(Condition.parse({"numpy": "<2"}).holds(facts) for _ in range(2))


@pytest.mark.parametrize(
    ("when", "complaint"),
    [
        ({"tensorflw": "2"}, "Did you mean tensorflow"),
        ({"tensorflow": 2.10}, "quotation marks"),
        ({"gcc": "~13"}, "not a range"),
        ({"system": "darwin"}, "linux, macos or windows"),
        ({"option": "("}, "not a regular expression"),
        ({"file": "a.h"}, "has a path"),
        ({"any": []}, "empty"),
        ("linux", "a mapping"),
    ],
)
def test_mistakes_are_refused(when, complaint):
    with pytest.raises(ValueError, match=complaint):
        Condition.parse(when)


def test_in_words():
    when = {"gcc": ">=13", "tensorflow": ">=2.4,<=2.14", "unless": {"system_lib": "zlib"}}
    assert str(Condition.parse(when)) == (
        "TensorFlow 2.4 to 2.14, GCC 13 or later, unless system lib zlib"
    )

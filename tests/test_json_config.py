import json
import subprocess
import sys

import pytest

from tests.support.sandbox import codes
from tfcfg.planning.plan import outputs

NEW_ABI = "_GLIBCXX_USE_CXX11_ABI=1"


@pytest.fixture
def written(sandbox):
    def written(values, **options):
        values = {"tensorflow": "2.21", "starlark": True, **values}
        return outputs(sandbox.workspace().plan(values, **options))[-1].text

    return written


def test_the_whole_file_names_no_path(written, snapshot):
    values = {"mkl": True, "cxx11_abi": False, "cpu.opt_flags": ["-O3", '-DNAME="é $x"']}
    assert written(values) == snapshot


@pytest.mark.parametrize(
    ("line", "field", "expected"),
    [
        ("build --copt=-DA=1 --copt=-DB --cxxopt=-DA=2", "defines", ["B", "A=2"]),
        ("build --copt=-DA=1 --copt=-UA --copt -D --copt B", "defines", ["B"]),
        ("build --copt=-isystem --copt=/Data/include --copt=/DA", "defines", ["A"]),
        ("build:other --copt=-DA", "defines", []),
        ("test --copt=-DA", "defines", []),
        ("build --cxxopt=-std=c++14 --cxxopt=-std=gnu++20", "cxxopts", ["-std=gnu++20"]),
        ("build --copt=-std=c11", "cxxopts", ["-std=c++17"]),
        ("build --config=opt --copt=-g", "copts", ["-O3"]),
        ("build:opt --config=more\nbuild:more --copt=-g", "copts", ["-O3", "-g"]),
        ("build:opt --copt=-mavx", "host_copts", ["-O3"]),
    ],
)
def test_flags_count_as_they_do_for_bazel(written, line, field, expected):
    values = {"cpu.opt_flags": ["-O3"], "extra_lines": line}
    found = json.loads(written(values))[field]
    assert found == ([NEW_ABI, *expected] if field == "defines" else expected)


@pytest.mark.parametrize(
    ("values", "system", "expected"),
    [
        ({"tensorflow": "2.9"}, "linux", [NEW_ABI]),
        ({"tensorflow": "2.8"}, "linux", []),
        ({"cxx11_abi": False}, "linux", ["_GLIBCXX_USE_CXX11_ABI=0"]),
        ({}, "macos", []),
    ],
)
def test_the_abi_is_the_releases_unless_chosen(written, values, system, expected):
    assert json.loads(written(values, os=system))["defines"] == expected


def test_a_file_that_is_no_longer_updated_is_reported(sandbox):
    (sandbox.workspace().tree / "tf_configure.json").touch()
    assert "starlark-is-off" in codes(sandbox.plan({"tensorflow": "2.21"}).findings)
    values = {"tensorflow": "2.21", "starlark": True}
    assert "starlark-is-off" not in codes(sandbox.plan(values).findings)


def test_a_withheld_config_still_reaches_the_file(written):
    assert json.loads(written({"cuda.enabled": True}))["cuda"] is True


def test_msvc_spells_the_standard_its_own_way(written):
    assert json.loads(written({}, os="windows"))["cxxopts"] == ["/std:c++17"]


def test_a_plain_write_loads_no_other_command(sandbox):
    script = "import sys, tfcfg.cli.write; tfcfg.make_plan('.').write(); print(*sys.modules)"
    tree = sandbox.checkout("2.21.0").tree
    argv = [sys.executable, "-c", script]
    loaded = subprocess.check_output(argv, cwd=tree, env=sandbox.environ, text=True).split()
    assert "tfcfg.planning.planner" in loaded
    heavy = ("tfcfg.build", "tfcfg.diagnose", "tfcfg.doctor", "tfcfg.starlark", "tfcfg.verify")
    assert not [name for name in loaded if name.startswith((*heavy, "tfcfg.explain", "psutil"))]

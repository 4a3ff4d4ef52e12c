"""Wheels of custom ops. The libraries are small, and link a framework that is as small."""

import platform
import subprocess
import sys

import pytest

from tests.support.programs import require_program, require_tool
from tests.verify.builds import codes, write_wheel
from tfcfg import Host, InputError, Settings, read_target, verify_build
from tfcfg.knowledge.release_table import known_releases, release_of

pytestmark = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="compiles for x86-64 Linux"
)

CALLS_ABSEIL = """
namespace absl { inline namespace lts_%s { void Log(); } }
void op() { absl::Log(); }
"""
RECORD = '__asm__(".ident \\"tfcfg: built against TensorFlow %s\\"");\n'
NEWEST = release_of(known_releases()[0])
SCALE = "void scale(int* x, int* y) { for (int i = 0; i < 64; i++) x[i] *= y[i]; }\n"
OF_2_20, OF_2_16_TO_2_19 = CALLS_ABSEIL % "20250127", CALLS_ABSEIL % "20230802"


@pytest.fixture
def wheel(tmp_path):
    def compiled(name, source, *flags):
        command = [require_program("g++"), "-shared", "-fPIC", "-O3", "-s", "-o", tmp_path / name]
        subprocess.run(
            [*command, "-xc++", "-", "-xnone", *flags], input=source.encode(), check=True
        )
        return tmp_path / name

    name = "libtensorflow_framework.so.2"
    linked = ["-Wl,--no-as-needed", compiled(name, "", f"-Wl,-soname,{name}")]

    def wheel(*sources, requires=("tensorflow==2.20.*",), links=linked):
        """Each source is text, or a tuple of text and compiler flags."""
        lines = ["Metadata-Version: 2.1", "Name: ops", "Version: 1.0"]
        files = {
            "ops-1.0.dist-info/METADATA": "\r\n".join(
                [*lines, *(f"Requires-Dist: {each}" for each in requires), ""]
            ),
            "ops-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nTag: py3-none-linux_x86_64\n",
            "ops-1.0.dist-info/RECORD": "",
        }
        for number, source in enumerate(sources):
            words = [source] if isinstance(source, str) else source
            files[f"ops/_op{number}.so"] = compiled("op.so", *words, *links).read_bytes()
        return write_wheel(tmp_path / "ops-1.0-py3-none-linux_x86_64.whl", files)

    return wheel


@pytest.mark.parametrize(
    ("source", "release", "requires", "code"),
    [
        (OF_2_20, "2.20", ["tensorflow~=2.18.0"], "op-for-other-release"),
        (OF_2_20, "2.20", ["numpy", "TensorFlow_CPU (>=2.20.0rc0,<2.21)"], "op-requirement-fits"),
        (OF_2_20, "2.20", ["tf-nightly==2.20.0.dev20250601"], "op-requirement-fits"),
        (OF_2_20, "2.20", ["tensorflow==2.20.*; extra == 'tf'", "???"], "op-requirement-fits"),
        (OF_2_20, "2.20", ["tensorflow>=2.18"], "op-requirement-loose"),
        (OF_2_20, "2.20", ["tensorflow-probability==0.25"], "op-requirement-loose"),
        (OF_2_16_TO_2_19, None, ["tensorflow==2.20.0"], "op-for-other-release"),
        (OF_2_16_TO_2_19, None, ["tensorflow==2.18.1"], "op-release-unknown"),
        (
            OF_2_16_TO_2_19 + RECORD % "2.19.1",
            "2.19.1",
            ["tensorflow<2.19"],
            "op-for-other-release",
        ),
        (RECORD % "2.99.0", "2.99.0", ["tensorflow>=2.18"], "op-requirement-fits"),
        (CALLS_ABSEIL % "20990101", None, ["tensorflow==2.18.0"], "op-release-unknown"),
        (
            CALLS_ABSEIL % NEWEST.abseil,
            str(NEWEST.series),
            ["tensorflow==9.0"],
            "op-release-unknown",
        ),
        (SCALE, None, ["tensorflow==2.18.0"], "op-release-unknown"),
    ],
    ids=range(13),
)
def test_the_requirement_is_held_against_the_ops(wheel, source, release, requires, code):
    report = verify_build(wheel(source, requires=requires))
    assert (report.facts["release"], codes(report)) == (release, [code])
    assert (report.facts["wheel_name"], report.facts["mkl"]) == ("ops", None)


def test_a_mismatch_names_both_releases_and_the_way_out(wheel):
    [finding] = verify_build(wheel(OF_2_20, requires=["tensorflow==2.18.0"])).findings
    assert "built against TensorFlow 2.20, but the wheel requires tensorflow==2.18.0" in str(
        finding
    )
    assert "tensorflow==2.20.*" in finding.fix


def test_the_most_demanding_op_decides_what_the_cpu_needs(wheel):
    path = wheel(OF_2_20 + SCALE, (SCALE, "-mavx2"), SCALE)
    report = verify_build(path, targets=[read_target("x86-64-v2")])
    assert report.facts["baseline_isa"] == "AVX2"
    assert report.facts["glibc_floor"]
    assert "cpu-lacks-instructions" in codes(report)


def test_code_that_is_chosen_at_run_time_is_not_needed(wheel):
    path = wheel(f'__attribute__((target_clones("avx2", "default"))) {SCALE}')
    assert verify_build(path).facts["baseline_isa"] == "SSE2"


def test_the_settings_and_the_installed_tensorflow_are_compared(wheel):
    path = wheel(OF_2_20)
    assert "not-as-asked" in codes(
        verify_build(path, Settings().with_values({"tensorflow": "2.21"}))
    )
    python = str(require_tool("tensorflow/bin/python"))
    named = Settings().with_values({"downstream.installed": python})
    venv = require_tool("tensorflow")
    for report in (verify_build(path, installed=venv), verify_build(path, named)):
        assert "but 2.21.0 is installed" in "".join(map(str, report.findings))


def test_one_op_tells_its_release_too(wheel, tmp_path):
    path = wheel(OF_2_20 + "namespace tensorflow { void Register() {} }")
    assert "python" not in verify_build(path).unknown
    assert verify_build(tmp_path / "op.so").facts["release"] == "2.20"


@pytest.mark.parametrize(
    ("source", "requires", "is_on_offer", "outcome"),
    [
        (SCALE, ["tensorflow==2.21.*"], True, "passed"),
        (OF_2_20, ["tensorflow==2.21.*"], True, "failed"),
        (SCALE, ["tensorflow==2.21.*"], False, "passed"),
        (OF_2_20, [], False, "not run"),
    ],
    ids=["installed", "undefined-symbol", "borrowed", "not-required"],
)
def test_a_run_loads_each_op(wheel, tmp_path, source, requires, is_on_offer, outcome):
    """What pip is offered only points to the real TensorFlow, which saves unpacking it."""
    home, links = require_tool("tensorflow"), tmp_path / "links"
    links.mkdir()
    record = "tensorflow-2.21.0.dist-info"
    files = {
        "real.pth": str(next(home.glob("lib/*/site-packages"))),
        f"{record}/METADATA": "Metadata-Version: 2.1\nName: tensorflow\nVersion: 2.21.0\n",
        f"{record}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{record}/RECORD": "",
    }
    if is_on_offer:
        write_wheel(links / "tensorflow-2.21.0-py3-none-any.whl", files)
    host = Host(environ={"PATH": "", "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(links)})
    path = wheel(source, requires=requires)
    report = verify_build(path, run=True, python=home / "bin/python", host=host)
    assert report.facts["run"] == outcome, report.findings
    if outcome == "failed":
        assert "_op0.so: undefined symbol" in report.findings[-1].evidence
    if outcome == "not run":
        assert "it requires no TensorFlow" in report.findings[-1].message


def test_other_libraries_are_not_ops(wheel):
    with pytest.raises(InputError, match="holds none of TensorFlow's libraries"):
        verify_build(wheel(OF_2_20, links=()))

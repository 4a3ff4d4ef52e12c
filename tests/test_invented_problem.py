"""One entry in the catalogue, with no Python, reaches every command and the reference page."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tfcfg
from tests.doctor.clinic import Clinic

ENTRY = """# Invented problems

- code: invented-fault
  summary: The frobnicator of this release is broken.
  source: this test
  when: {tensorflow: "2.15", system: linux, clang: ">=16", unless: {file: {path: MENDED}}}
  cure: CURE
  log:
    - cues: frobnicator overflow
      example: "a.cc:1:1: error: frobnicator overflow"
"""
OPTION = "--define=frobnicator=off"
ADVICE = "Delete frobnicator.cc."
ADDS_OPTIONS = f"{{options: [{OPTION}]}}"
EDITS_THE_SOURCE = f"{{advice: [{ADVICE}]}}"


@pytest.fixture
def with_entry(tmp_path):
    def install(cure):
        package = tmp_path / "copy/tfcfg"
        shutil.copytree(Path(tfcfg.__file__).parent, package)
        (package / "knowledge/problems/invented.yaml").write_text(ENTRY.replace("CURE", cure))
        clinic = Clinic(tmp_path / "machine").checkout("2.15")
        clinic.environ["PYTHONPATH"] = str(package.parent)
        clinic.file("tree/build.log", "a.cc:1:1: error: frobnicator overflow\n")
        # It answers for its version, and ends any build after noting what that was configured with.
        clinic.program(
            "bin/bazel",
            'case "$*" in --version) echo bazel 6.1.0 ;; '
            f"*) /bin/cp .tf_configure.bazelrc {clinic.root}/built_with; exit 1 ;; esac",
        )
        return clinic

    return install


def reference_page(clinic):
    script = "from docs.generators.codes import render; print(render())"
    root = Path(__file__).parents[1]
    path = f"{clinic.environ['PYTHONPATH']}:{root}"
    argv = [sys.executable, "-c", script]
    return subprocess.check_output(argv, env={"PYTHONPATH": path}, cwd=clinic.root, text=True)


def test_a_cure_that_adds_options_is_applied_unless_it_is_turned_off(with_entry):
    clinic = with_entry(ADDS_OPTIONS)
    rc_file = clinic.tree / ".tf_configure.bazelrc"

    done = clinic.run("build", "--skip", "deep")
    assert (clinic.root / "built_with").exists(), done.stderr
    assert OPTION in (clinic.root / "built_with").read_text()
    rc_file.unlink()
    assert "invented-fault" in clinic.run("write", "--json").json["facts"]["fixes"]
    assert OPTION in rc_file.read_text()
    assert "invented-fault" not in clinic.run("doctor", "--json").codes

    clinic.run("write", "--set", "fixes=[]")
    assert OPTION not in rc_file.read_text()
    findings = clinic.run("doctor", "--json", "--set", "fixes=[]").json["findings"]
    [finding] = [each for each in findings if each["code"] == "invented-fault"]
    assert finding["settings"] == {"fixes+": ["invented-fault"]}

    assert OPTION in clinic.run("diagnose", "build.log").stdout
    assert "**`invented-fault`**" in reference_page(clinic)


def test_a_cure_that_edits_the_source_is_advice_in_every_command(with_entry):
    clinic = with_entry(EDITS_THE_SOURCE)
    for command in (["doctor"], ["build"], ["diagnose", "build.log"]):
        done = clinic.run(*command)
        said = done.stdout + done.stderr
        assert (done.returncode, said.count("[invented-fault]"), ADVICE in said) == (1, 1, True)
    assert not (clinic.root / "built_with").exists()
    assert ADVICE in reference_page(clinic)

    for release, is_named in (("2.15", True), ("2.16", False)):
        done = clinic.run("recommend", "--release", release, "--python", "3.11", "--json")
        assert ("invented-fault" in done.stdout) is is_named

    clinic.file("tree/MENDED")
    assert "invented-fault" not in clinic.run("doctor", "--json").codes

"""releases.yaml: its schema, and that one block is all that a new release needs."""

import json
import shutil
from pathlib import Path

import jsonschema
import pytest
import yaml

import tfcfg
from tests.doctor.clinic import Clinic
from tests.recommend.trees import cuda_tree, pin_rules
from tests.support import command
from tfcfg.knowledge import cuda_solver, release_table

INVENTED = """\
- release: "2.77"
  source: invented
  preferred_llvm: [21]
  tested:
    linux: {python: 3.15-3.16, compiler: Clang 21.1.0, bazel: 8.4.0, cuda: "13.0", cudnn: "9.13"}
  hermetic_toolchain: {clang: 22.1.0, glibc: "2.31", architectures: [x86_64]}
  hermetic_cuda:
    default: {cuda: 13.0.1, cudnn: 9.13.0}
    rules: 0123abc
    cuda: 13.0.1 13.9.0
    cudnn: 9.13.0
  rocm: gfx1999
  pins: [numpy<9]
  wheels:
    - version: 2.77.1
      python: 3.15-3.16
      platforms:
        linux-x86_64: {glibc: "2.31"}

"""
SCHEMA = json.loads(release_table.FILE.with_suffix(".schema.json").read_text())
BLOCKS = yaml.safe_load(release_table.FILE.read_text())
PLATFORM = ("--host-os=linux", "--host-arch=x86_64")


def test_the_blocks_follow_the_schema():
    jsonschema.validate(BLOCKS + yaml.safe_load(INVENTED), SCHEMA)
    names = [block["release"] for block in BLOCKS]
    assert names == [str(release) for release in release_table.known_releases()]


@pytest.mark.parametrize("mistake", [('"2.77"', "2.77"), ("pins", "pin"), (', cudnn: "9.13"', "")])
def test_the_schema_refuses_a_mistake(mistake):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(INVENTED.replace(*mistake)), SCHEMA)


def test_each_block_agrees_with_itself():
    for release in release_table.known_releases():
        block = release_table.release_of(release)
        assert all(wheel.version.series == release for wheel in block.wheels)
        if default := block.hermetic_cuda:
            downloads = cuda_solver.downloads_of_release(release)
            assert (default.cuda in downloads.cuda, default.cudnn in downloads.cudnn) == (
                True,
                True,
            )


@pytest.fixture
def run(tmp_path):
    """Runs a copy of the package, which has the invented block, in a tree of that release."""
    copy = tmp_path / "copy/tfcfg"
    shutil.copytree(Path(tfcfg.__file__).parent, copy)
    data = copy / "knowledge/releases.yaml"
    data.write_text(data.read_text().replace("- release:", f"{INVENTED}- release:", 1))
    (tmp_path / "clinic").mkdir()
    clinic = cuda_tree(Clinic(tmp_path / "clinic"), "2.77")
    pin_rules(clinic, "0123abcdef")
    clinic.python("bin/python3", "3.16.1")
    clinic.bazel("8.4.0")
    env = {**clinic.environ, "PYTHONPATH": str(copy.parent)}

    def run(*words, **options):
        return command.tfcfg(*words, "--json", cwd=clinic.tree, env=env, **options).json

    run.tree = clinic.tree
    return run


def test_every_command_agrees_on_a_release_that_is_one_new_block(run):
    plain = run("recommend", *PLATFORM, "--python=3.16")["facts"]
    assert plain["published_wheel_requirements"] == ["tensorflow==2.77.1", "numpy<9"]
    assert run("recommend", *PLATFORM, "--gpu=gfx1999")["facts"]["tensorflow"] == "2.77.1"

    advice = run("recommend", *PLATFORM, "--python=3.16", "--gpu=RTX 5090")
    tools = [advice["facts"][name] for name in ("tensorflow", "compiler", "bazel", "cuda")]
    assert tools == ["2.77.1", "Clang 22.1.0", "8.4.0", "13.0.1"]
    (run.tree / "tfcfg.yaml").write_text(advice["file"])

    written = run("write", *PLATFORM)
    assert written["findings"] == []
    assert (written["facts"]["compiler.version"], written["facts"]["compiler.hermetic"]) == (
        "22",
        True,
    )

    def problems(*words):
        findings = run("doctor", *PLATFORM, *words)["findings"]
        return [each for each in findings if each["code"] not in ("disk-full", "check-skipped")]

    assert [each for each in problems() if each["severity"] == "error"] == []
    found = {each["code"]: each for each in problems("--set=cuda.version=12.9.1")}
    assert "13.0.1 or 13.9.0" in found["hermetic-cuda-version-unsupported"]["fix"]
    assert "Clang 21.1.0, Bazel 8.4.0" in found["tested-configuration"]["message"]

    log = "ERROR: /a/BUILD:1:1: Compiling a.cc failed:\na.cc:1:1: internal compiler error: x\n"
    assert "Clang 21.1.0" in str(run("diagnose", "-", stdin=log)["findings"])

import pytest
import yaml

from tests.support.command import tfcfg
from tfcfg import Settings

LINUX = ("--host-os=linux", "--host-arch=x86_64")


def recommend(*words, **options):
    return tfcfg("recommend", *LINUX, *words, **options)


def test_the_whole_file(snapshot, tmp_path):
    result = recommend("--gpu", "NVIDIA GeForce RTX 5090", "--python", "3.12", "--release", "2.21")
    assert result.returncode == 0
    assert "[download-checksum-mismatch]" in result.stderr
    assert result.stdout == snapshot
    (tmp_path / "tfcfg.yaml").write_text(result.stdout)
    assert Settings.from_file(tmp_path / "tfcfg.yaml").value("cuda.version") == "12.8.1"


def test_a_clash_has_no_file_and_the_status_1(snapshot):
    result = recommend("--gpu", "GTX 680", "--python", "3.13")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == snapshot


def test_json_has_the_facts_and_the_same_settings():
    answer = recommend("--json", "--python", "3.10", "--target", "x86-64-v3").json
    assert answer["facts"]["published_wheel"] == f"tensorflow=={answer['facts']['tensorflow']}"
    assert answer["settings"]["python.version"] == "3.10"
    assert yaml.safe_load(answer["file"])["python"] == {"version": "3.10"}


def test_the_file_is_about_the_product_that_was_chosen(snapshot, tmp_path):
    result = recommend("--product", "lite", "--target", "core2", "--release", "2.19")
    assert result.stdout == snapshot
    (tmp_path / "tfcfg.yaml").write_text(result.stdout)
    assert Settings.from_file(tmp_path / "tfcfg.yaml").value("products") == ("lite",)


def test_lite_is_not_built_for_a_gpu():
    assert recommend("--json", "--product", "lite", "--gpu", "T4").codes == ["bad-wish"]


def test_every_bad_word_is_reported_at_once():
    result = recommend("--json", "--gpu=RTX 6000", "--python=3", "--release=new", "--target=abacus")
    assert result.returncode == 2
    assert result.codes == ["unknown-target", "unknown-gpu", "bad-wish", "bad-wish"]


@pytest.mark.parametrize("name", ["a: b #c.yaml", "$HOME ${env:X}.yaml", "é\U0001f600.yaml"])
def test_one_file_describes_the_machine_and_its_text_stays_text(tmp_path, name):
    (tmp_path / name).write_text(
        'version: 1\narch: x86_64\ndriver: "470.82.01"\nfeatures: []\n'
        'gpus: [{name: "A10\\nmkl: true\\x85jobs: 1", architecture: "8.6"}]\n',
        encoding="utf-8",
    )
    result = recommend("--target", name, cwd=tmp_path)
    assert "driver 525.60.13 or later, and the machine has 470.82.01" in result.stderr
    (tmp_path / "tfcfg.yaml").write_text(result.stdout, encoding="utf-8")
    settings = Settings.from_file(tmp_path / "tfcfg.yaml").with_environ({"HOME": "/h", "X": "x"})
    assert settings.value("cpu.target") == (str(tmp_path / name),)
    assert settings.value("cuda.capabilities") == ("compute_86",)
    assert settings.value("mkl") is settings.value("jobs") is None

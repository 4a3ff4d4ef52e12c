"""GPUs by name: in options, on this machine, in a target file and in the settings."""

import pytest

import tfcfg
from tests.support.programs import require_program
from tests.support.sandbox import lines
from tfcfg import InputError
from tfcfg.cpu.reading import render_target_file
from tfcfg.host.gpus import installed_gpus
from tfcfg.knowledge.gpus import Gpu, gpu_named, split_gpus, upstream_spelling
from tfcfg.verify.fact import Fact, Facts, unknown
from tfcfg.verify.targets import compare_with_target

TWO_GPUS = "echo 'NVIDIA A10, 8.6, 535.183.01'; echo 'Tesla T4, 7.5, 535.183.01'"
OLD_DRIVER = """case "$1" in *compute_cap*) echo 'Field is not valid'; exit 2;; esac
echo 'Tesla K80, 470.82.01'; echo 'Tesla K80, 470.82.01'"""


@pytest.mark.parametrize(
    ("name", "architecture"),
    [
        ("sm_90a", "9.0"),
        ("1080ti", "6.1"),
        ("rtx4090", "8.9"),
        ("NVIDIA GeForce RTX 3080 Ti Laptop GPU", "8.6"),
        ("NVIDIA GeForce RTX 2070 with Max-Q Design", "7.5"),
        ("NVIDIA A100-SXM4-80GB", "8.0"),
        ("NVIDIA H100 80GB HBM3", "9.0"),
        ("Tesla V100-PCIE-32GB", "7.0"),
        ("Tesla A100", "8.0"),
        ("NVIDIA RTX 6000 Ada Generation", "8.9"),
        ("Quadro RTX 6000", "7.5"),
        ("NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition", "12.0"),
        ("NVIDIA TITAN X (Pascal)", "6.1"),
        ("GeForce GTX TITAN X", "5.2"),
        ("Orin (nvgpu)", "8.7"),
        ("NVIDIA Jetson Nano Developer Kit", "5.3"),
        ("GFX1100", "gfx1100"),
    ],
)
def test_names(name, architecture):
    assert gpu_named(name).architecture == architecture


@pytest.mark.parametrize(
    ("name", "candidate"),
    [
        ("RTX 6000", "RTX 6000 Ada (8.9)"),
        ("Titan X", "TITAN X Pascal (6.1)"),
        ("GT 730", "GT 730 (2.1)"),
        ("RTX 5091", "RTX 5090 (12.0)"),
        ("Quadro 2000M", "Quadro M2000M"),
        ("960", "sm_86"),
        ("", "sm_86"),
    ],
)
def test_a_doubtful_name_gets_the_candidates_and_the_command(name, candidate):
    with pytest.raises(InputError) as caught:
        gpu_named(name)
    assert candidate in str(caught.value)
    assert "nvidia-smi --query-gpu=compute_cap" in str(caught.value)


@pytest.mark.parametrize(
    ("text", "spellings"),
    [
        ("86", ["8.6"]),
        ("120", ["12.0"]),
        ("SM86", ["sm_86"]),
        ("9.0a", ["sm_90a"]),
        ("7.5;8.6+PTX", ["7.5", "compute_86"]),
        ("7.5 8.6, compute_90", ["7.5", "8.6", "compute_90"]),
        ("RTX 3090; 75", [None, "7.5"]),
        ("8, 960, 8.6.1", [None, None, None]),
    ],
)
def test_capabilities_as_other_tools_spell_them(text, spellings):
    assert [upstream_spelling(entry) for entry in split_gpus(text)] == spellings


def test_an_old_driver_gives_only_names(sandbox):
    sandbox.program("bin/nvidia-smi", OLD_DRIVER)
    assert installed_gpus(sandbox.host()) == ((Gpu("Tesla K80", "3.7"),), "470.82.01", ())


def test_a_broken_driver_is_a_warning_and_amds_gpus_still_count(sandbox):
    sandbox.program("bin/nvidia-smi", "echo 'Driver/library version mismatch'; exit 18")
    sandbox.program("bin/rocm_agent_enumerator", "echo gfx000; echo gfx90a")
    gpus, _driver, (warning,) = installed_gpus(sandbox.host())
    assert gpus == (Gpu("gfx90a", "gfx90a"),)
    assert "version mismatch" in warning.evidence


def test_probe_records_them_and_the_file_gives_them_back(sandbox):
    sandbox.program("bin/nvidia-smi", TWO_GPUS)
    probed = tfcfg.probe_target(tfcfg.Host(environ=sandbox.environ))
    read = tfcfg.read_target(sandbox.file("machine.yaml", render_target_file(probed)))
    assert read == probed
    assert (read.gpus[1], read.driver) == (Gpu("Tesla T4", "7.5"), "535.183.01")


@pytest.mark.parametrize(
    "entry", ["gpus: A10", "gpus: [{name: A10}]", "gpus: [Voodoo]", "driver: x"]
)
def test_a_damaged_entry_is_located(sandbox, entry):
    file = sandbox.file("machine.yaml", f"version: 1\narch: x86_64\n{entry}\nfeatures: []\n")
    with pytest.raises(InputError, match=r"machine\.yaml:3"):
        tfcfg.read_target(file)


def capabilities_in(plan):
    return next(line for line in lines(plan) if "CAPABILITIES" in line).rpartition("=")[2]


def test_the_setting_takes_names_and_this_machine(sandbox):
    sandbox.checkout("2.19").program("bin/nvidia-smi", TWO_GPUS)
    plan = sandbox.plan({"cuda.enabled": True, "cuda.capabilities": "RTX 4090, host, 7.5"})
    assert capabilities_in(plan) == "8.9,8.6,7.5"


def test_the_gpus_of_the_target_are_the_default(sandbox):
    sandbox.checkout("2.19").program("bin/gcc", f'exec {require_program("gcc")} "$@"')
    target = tfcfg.Target("x86_64", gpus=(gpu_named("T4"), gpu_named("gfx90a")))
    values = {"cuda.enabled": True, "compiler.path": "gcc", "cpu.target": target}
    assert capabilities_in(sandbox.plan(values, arch="x86_64")) == "7.5"


@pytest.mark.parametrize(("name", "text"), [("host", "none is found"), ("gfx90a", "rocm.targets")])
def test_the_setting_refuses(sandbox, name, text):
    with pytest.raises(InputError, match=text):
        sandbox.checkout("2.19").plan({"cuda.enabled": True, "cuda.capabilities": name})


def test_upstreams_variable_takes_no_names(sandbox):
    env = {"TF_NEED_CUDA": "1", "HERMETIC_CUDA_COMPUTE_CAPABILITIES": "A100"}
    with pytest.raises(InputError, match="not a compute capability"):
        sandbox.checkout("2.19").plan(env=env)


@pytest.mark.parametrize(
    ("gpu", "driver", "codes"),
    [
        ("8.6", "535.1", ["no-conflict-found"]),
        ("9.0", "535.1", ["target-only-ptx"]),
        ("7.5", "535.1", ["gpu-not-in-build"]),
        ("8.0", "470.82.01", ["target-older-driver"]),
    ],
)
def test_a_wheel_against_the_gpus_of_a_target(gpu, driver, codes):
    known = {"cuda": True, "cuda_version": "12.5", "sass": [60, 80], "ptx": [80], "os": "linux"}
    names = Facts.__annotations__
    facts = Facts(**{n: Fact(known[n], "seen") if n in known else unknown("unread") for n in names})
    target = tfcfg.Target("x86_64", gpus=(gpu_named(gpu),), driver=driver)
    assert [finding.code for finding in compare_with_target(facts, target)] == codes

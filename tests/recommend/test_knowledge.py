"""The tables against the programs that they describe."""

import re
import shutil
import subprocess

import pytest

from tests.support.programs import require_program
from tfcfg.base.versions import Version
from tfcfg.knowledge import cuda
from tfcfg.knowledge.cuda_solver import nearest_first
from tfcfg.knowledge.gpus import Capability

CANDIDATES = [
    Capability(major, minor, suffix)
    for major in range(3, 14)
    for minor in range(10)
    for suffix in ("", "a", "f")
]


def output(*argv):
    done = subprocess.run(argv, capture_output=True, text=True, timeout=60, check=False)
    return done.stdout + done.stderr


def test_the_installed_nvcc_takes_what_the_table_says():
    nvcc = shutil.which("nvcc") or pytest.skip("needs nvcc")
    version = Version.search(output(nvcc, "--version"), after="release ")
    if not cuda.TOOLKITS_SEEN.covers(version):
        pytest.skip("the table does not reach this nvcc")
    listed = set(re.findall(r"'(sm_[0-9]+[af]?)'", output(nvcc, "--help")))
    assert {each.sm for each in CANDIDATES if cuda.supports(version, str(each))} == listed


def test_the_installed_clang_takes_what_the_table_says():
    clang = require_program("clang")
    version = Version.search(output(clang, "--version"), after="version ")
    if not cuda.CLANGS_SEEN.covers(version):
        pytest.skip("the table does not reach this Clang")
    gpus = [f"--cuda-gpu-arch={Capability.parse(name).sm}" for name in cuda.TOOLKITS_FOR]
    answers = (output(clang, "-###", "-nocudainc", "-nocudalib", g, "-xcuda", "-") for g in gpus)
    taken = ["gpu architecture" not in answer for answer in answers]
    assert taken == [cuda.clang_supports(version, name) for name in cuda.TOOLKITS_FOR]


def test_the_nearest_version_comes_first():
    versions = map(
        Version.parse,
        ["11.2", "11.8", "12.4.1", "12.5.0", "12.5.1", "12.8.0", "12.8.1", "13.0.0", "13.1.0"],
    )
    ordered = " ".join(map(str, nearest_first(versions, Version((12, 5)))))
    assert ordered == "12.5.1 12.5.0 12.4.1 12.8.1 12.8.0 11.8 11.2 13.0.0 13.1.0"

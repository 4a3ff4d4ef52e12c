"""Damaged files, files that are not TensorFlow, and the limits."""

import os
import random
import struct
import zipfile

import pytest

from tests.support.command import tfcfg
from tests.verify.builds import (
    FRAMEWORK,
    fatbin,
    mach_o,
    package,
    without_sections,
    write_folder,
    write_wheel,
)
from tfcfg import InputError, verify_build


def refusal(path):
    with pytest.raises(InputError) as caught:
        verify_build(path)
    (finding,) = caught.value.findings
    return finding


@pytest.fixture(params=["elf", "segments", "pe", "mach-o", "wheel"])
def sound(request, compiler, wheel_of):
    if request.param == "wheel":
        return wheel_of(compiler.elf()).read_bytes()
    if request.param == "mach-o":
        return mach_o(0x1000007, "libc++.dylib").ljust(2000, b"\0")
    if request.param == "segments":
        return without_sections(compiler.elf("-s"))
    return compiler.elf("-s") if request.param == "elf" else compiler.pe(links="nvcuda.dll")


@pytest.mark.parametrize("kept", [0.001, 0.1, 0.5])
def test_a_truncated_file_is_refused(sound, tmp_path, kept):
    (tmp_path / "cut").write_bytes(sound[: int(len(sound.rstrip(b"\0")) * kept) + 4])
    assert refusal(tmp_path / "cut").code == "damaged-build"


def test_seeded_damage_gives_a_report_or_a_refusal(sound, tmp_path):
    chance, refused = random.Random(7), 0
    for _ in range(100):
        damaged = bytearray(sound)
        for _ in range(chance.randint(1, 12)):
            # The headers lie at both ends.
            damaged[chance.randint(-2000, 1500)] = chance.choice([0, 255, chance.randrange(256)])
        (tmp_path / "damaged").write_bytes(damaged)
        try:
            verify_build(tmp_path / "damaged")
        except InputError:
            refused += 1
    assert refused


def test_a_wheel_that_lost_its_middle(compiler, wheel_of):
    wheel = wheel_of(compiler.elf())
    whole = wheel.read_bytes()
    wheel.write_bytes(whole[:1000] + whole[2000:])
    assert refusal(wheel).message.endswith("corrupt: part of it is missing")


def test_damage_to_any_member_is_noticed(compiler, tmp_path):
    wheel = write_wheel(tmp_path / "a.whl", package(compiler.elf()), zipfile.ZIP_STORED)
    wheel.write_bytes(wheel.read_bytes().replace(b"SystemExit", b"SystemExlt"))
    assert refusal(wheel).message.startswith("tensorflow/__init__.py is truncated or corrupt")


@pytest.mark.parametrize("content", [b"", b"version https://git-lfs", b"\x7fELF\x02\x01\x01"])
def test_a_sound_wheel_with_a_damaged_library(wheel_of, content):
    assert refusal(wheel_of(content)).message.startswith(f"{FRAMEWORK} is truncated or corrupt")


def test_gpu_code_whose_sizes_do_not_add_up(compiler, wheel_of):
    library = compiler.with_gpu_code(fatbin(sass=[80, 86], ptx=[])[:-8])
    assert "sizes in its GPU code" in refusal(wheel_of(library)).message


def test_what_is_not_tensorflow(compiler, wheel_of, tmp_path, snapshot):
    stranger = compiler.run("gcc", "-shared", "-xc", "-", stdin="int other;").read_bytes()
    files = {
        "empty": b"",
        "notes.whl": b"<html>404</html>",
        "libtensorflow_framework.so": stranger,
        "checkout/tensorflow/tensorflow.bzl": b"",
    }
    write_folder(tmp_path, files)
    wheel_of(stranger, name="numpy/core.so")
    names = [*(name.partition("/")[0] for name in files), "built.whl"]
    findings = {name: refusal(tmp_path / name) for name in names}
    assert {finding.code for finding in findings.values()} == {"not-tensorflow"}
    assert {name: (each.message, each.fix) for name, each in findings.items()} == snapshot


def test_a_pipe_is_refused_without_waiting_for_it(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert refusal(tmp_path / "pipe").message == "this is not a regular file"


def test_a_missing_file(tmp_path):
    done = tfcfg("verify", "absent.whl", "--json", cwd=tmp_path)
    assert (done.returncode, done.codes) == (2, ["unreadable-file"])


def test_the_limit_on_size_goes_by_the_table_of_contents(compiler, tmp_path):
    with zipfile.ZipFile(tmp_path / "large.whl", "w") as archive:
        archive.writestr(FRAMEWORK, compiler.elf())
        archive.getinfo(FRAMEWORK).file_size = 8 * 2**30 + 1
    assert "unpacks to more than 8 GiB" in refusal(tmp_path / "large.whl").message


def test_the_limit_on_members_goes_by_the_end_record(tmp_path):
    zip64_end = struct.pack("<4sQ12xQQ16x", b"PK\x06\x06", 44, 100_001, 100_001)
    rest = b"PK\x06\x07" + bytes(16) + b"PK\x05\x06" + bytes(18)
    (tmp_path / "many.whl").write_bytes(zip64_end + rest)
    assert "more than 100,000 members" in refusal(tmp_path / "many.whl").message


def test_methods_without_a_bound_on_memory_are_refused(compiler, tmp_path):
    wheel = write_wheel(tmp_path / "a.whl", package(compiler.elf()), zipfile.ZIP_BZIP2)
    assert "not deflate" in refusal(wheel).message


def test_nothing_is_extracted_under_a_name_from_the_archive(compiler, wheel_of, tmp_path):
    names = ["../escaped.so", f"{tmp_path}/absolute.so"]
    wheel = wheel_of(compiler.elf(), more=dict.fromkeys(names, compiler.elf()))
    (scratch := tmp_path / "scratch").mkdir()
    assert tfcfg("verify", wheel, cwd=scratch, env={"TMPDIR": str(scratch)}).returncode == 0
    assert sorted(tmp_path.rglob("*")) == [wheel, scratch]

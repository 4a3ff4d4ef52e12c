"""The command as a process: its output, its terminal and Ctrl-C."""

import os
import threading

import pytest

from tests.support.command import tfcfg
from tests.support.programs import REPOSITORY
from tests.support.terminal import on_terminal, visible
from tests.verify.builds import FRAMEWORK, package, write_wheel
from tfcfg import verify_build


@pytest.fixture(scope="module")
def large_wheel(compiler, tmp_path_factory):
    files = package(compiler.elf())
    files[FRAMEWORK] += bytes(120 * 2**20)
    return write_wheel(tmp_path_factory.mktemp("large") / "large.whl", files)


def test_json_has_evidence_for_every_fact(compiler, wheel_of):
    done = tfcfg("verify", wheel_of(compiler.elf()), "--json")
    assert list(done.json) == ["version", "findings", "facts", "evidence", "unknown"]
    assert [name for name, text in done.json["evidence"].items() if text] == list(
        done.json["facts"]
    )


def test_the_docs_describe_every_fact(compiler, wheel_of):
    page = (REPOSITORY / "docs/reference.md").read_text(encoding="utf-8")
    table = page.partition("### The facts of `verify`")[2].partition("\n#")[0]
    facts = tfcfg("verify", wheel_of(compiler.elf()), "--json").json["facts"]
    assert [name for name in facts if f"`{name}`" not in table] == []


def test_no_progress_bar_off_a_terminal(large_wheel):
    done = tfcfg("verify", large_wheel)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_progress_bar_on_a_terminal(large_wheel):
    written = on_terminal("verify", large_wheel)
    assert "Reading the build" in written
    assert visible(written).startswith("release")


def test_ctrl_c_leaves_no_file_and_no_thread(large_wheel):
    def interrupt(_done, _total):
        raise KeyboardInterrupt

    before = (len(os.listdir("/proc/self/fd")), threading.active_count())
    with pytest.raises(KeyboardInterrupt):
        verify_build(large_wheel, progress=interrupt)
    assert (len(os.listdir("/proc/self/fd")), threading.active_count()) == before


def test_a_folder_of_wheels_names_them_and_a_tilde_is_the_home(compiler, wheel_of, tmp_path):
    wheel, home = wheel_of(compiler.elf()), {"HOME": str(tmp_path)}
    done = tfcfg("verify", "~", cwd=tmp_path, env=home)
    assert done.returncode == 2
    assert f"tfcfg verify {wheel}" in done.stderr
    assert tfcfg("verify", f"~/{wheel.name}", cwd=tmp_path, env=home).returncode == 0

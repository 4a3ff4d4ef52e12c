import os
import select

import pytest

from tfcfg import Host, InputError
from tfcfg.host.tools import identify_compiler


def test_a_program_runs_once(sandbox):
    program = sandbox.program("bin/counter", f"echo run >> {sandbox.root}/log")
    host = sandbox.host()
    host.run([str(program)])
    host.run([str(program)])
    assert (sandbox.root / "log").read_text() == "run\n"


def test_a_hung_program_is_stopped_with_its_children(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with pytest.raises(InputError, match="gave no answer within 1 seconds"):
        Host().run(["sh", "-c", f"sleep 60 > {pipe} & wait"], limit=1)
    # The pipe reads as ended only once the child that held it open is gone.
    assert select.select([reader], [], [], 10)[0] == [reader]
    os.close(reader)


@pytest.mark.parametrize("script", ["yes", "yes >&2"])
def test_a_program_that_prints_without_end_is_stopped(script):
    with pytest.raises(InputError, match="printed more than 16 MiB"):
        Host().run(["sh", "-c", script])


def test_input_larger_than_a_pipe_may_be_read_or_left():
    text = "line\n" * 100_000
    assert Host().run(["cat"], stdin=text).stdout == text
    assert Host().run(["true"], stdin=text).status == 0


@pytest.mark.parametrize(
    ("banner", "family", "version"),
    [
        ("gcc (Debian 12.2.0-14) 12.2.0", "gcc", (12, 2, 0)),
        ("cc (Ubuntu 9.4.0-1) 9.4.0\nCopyright (C) Free Software Foundation", "gcc", (9, 4, 0)),
        ("x86_64-conda-linux-gnu-gcc (conda-forge gcc 13.3.0-2) 13.3.0", "gcc", (13, 3, 0)),
        ("Apple clang version 15.0.0 (clang-1500.3.9.4)", "clang", (15, 0, 0)),
        ("tcc version 0.9.27", None, None),
        ("true (GNU coreutils) 9.1\nCopyright (C) Free Software Foundation", None, None),
    ],
)
def test_a_compiler_is_known_by_its_banner(sandbox, banner, family, version):
    program = sandbox.program("bin/cc", f"echo '{banner}'")
    assert identify_compiler(sandbox.host(), str(program))[1:] == (family, version)

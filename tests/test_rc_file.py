"""Any value survives being written."""

import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfcfg import Flag, InputError
from tfcfg.base.versions import Version
from tfcfg.bazel.syntax import split_file
from tfcfg.rendering.rc_file import Origin, render

AWKWARD = ["two words", "it's", 'a "b"', "a#b", "$HOME `id`", "C:\\new\\", "tab\t", "日本語", " "]

values = st.text(
    st.sampled_from(" \t\"'#$\\=%é\x0b\x85a") | st.characters(exclude_characters="\r\n\0")
)


@given(st.lists(st.tuples(values, st.text(), st.text())))
def test_options_read_back_whatever_their_values_and_comments(rows):
    flags = [Flag(f"--copt={value}", reason=reason, subject=topic) for value, reason, topic in rows]
    text = render(Version((2, 21)), flags, (), Origin())
    assert [words for _, words in split_file(text)] == [["build", flag.option] for flag in flags]


@pytest.mark.parametrize("option", ["--copt=a\nbuild --x", "--copt -g", "target", "--"])
def test_a_flag_is_exactly_one_option(option):
    with pytest.raises(InputError):
        Flag(option)


@pytest.mark.parametrize("name", AWKWARD)
def test_the_shell_reads_the_interpreters_path_back(sandbox, name):
    python = sandbox.python(f"{name}/python", "3.11.4")
    sandbox.checkout("2.15").plan(env={"PYTHON_BIN_PATH": str(python)}).write()
    script = '. tools/python_bin_path.sh && printf %s "$PYTHON_BIN_PATH"'
    assert subprocess.check_output(["sh", "-c", script], cwd=sandbox.tree) == bytes(python)

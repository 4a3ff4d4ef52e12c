"""What a terminal gets, and a pipe does not."""

import re

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from tests.support.command import tfcfg
from tests.support.programs import require_tool
from tests.support.terminal import on_terminal, visible
from tfcfg import cli
from tfcfg.base.wrapping import unbroken, wrapped
from tfcfg.cli.output import duration

COLOUR = re.compile(r"\x1b\[[0-9;]*m")
THREE_CONFIGS = ("doctor", "--set", "configs=[aa,bb,cc]")


def shown(sandbox, *args, env=None, **options):
    return on_terminal(*args, cwd=sandbox.tree, env=sandbox.environ | (env or {}), **options)


@pytest.mark.parametrize(
    ("before", "whole", "after"),
    [
        ("", "`tfcfg write --set a=b`,", " and go on."),
        ("Run: ", "python -m pip install --no-deps 'a  b.whl'", ""),
        ("then run: ", "tfcfg verify --run", ""),
        ("To apply: ", "--set a=b --set 'c=[1, 2]'", ""),
        ("Install it with: ", "pip install a.whl 'numpy<2'", ""),
        ("", "--set tensorflow=2.21", " too."),
        ("", "/opt/my-tools/some-long-name/gcc", " fails."),
        ("", "/home/me/my projects/tf", " fails."),
        ("", r"C:\Program Files (x86)\Microsoft Visual Studio\2017", " fails."),
        ("the tree's ", "'RTX 5090'", " isn't known."),
    ],
)
def test_what_may_be_pasted_is_whole_at_every_width(before, whole, after):
    for width in range(10, 100):
        rows = list(wrapped(f"  Some words come first, {before}{whole}{after}", width))
        assert any(whole in row for row in rows)
        assert all(len(row) <= width or whole in row or " " not in row.strip() for row in rows[1:])


def test_a_reason_after_the_word_run_is_no_command():
    rows = wrapped("the wheel was not run: " + "a long reason " * 9, 40)
    assert max(map(len, rows)) <= 40


@given(st.text("ab `'/:-.1", max_size=200), st.integers(1, 100))
def test_wrapping_changes_only_spaces(line, width):
    assert "".join(wrapped(line, width)).replace(" ", "") == line.replace(" ", "")


def test_a_table_and_a_quotation_wrap_within_their_columns():
    words = "one two three four five six seven eight"
    assert list(wrapped(f"  Fixes   {words}", 40)) == [
        "  Fixes   one two three four five six",
        "          seven eight",
    ]
    assert list(wrapped(f"  | {words}", 40))[1] == "  | eight"


def test_only_a_break_inside_a_sentence_is_removed():
    advice = "Do this,\nor that.\nThen run:\npip install a\nRun: make\nDone."
    assert unbroken(advice).split("\n")[0] == "Do this, or that."
    assert unbroken(advice).split("\n")[1:] == ["Then run: pip install a", "Run: make", "Done."]
    commands = "Then run:\n  git stash\n  git pull\nDone."
    assert unbroken(commands) == commands


@pytest.mark.parametrize("width", [60, 80])
@pytest.mark.parametrize(
    "words", ["write", "doctor", "explain --all", "build --dry-run", "flags --target nehalemm"]
)
def test_only_a_command_or_a_path_is_wider_than_the_terminal(sandbox, words, width):
    sandbox.checkout("2.21").run("write", "--set=jobs=3")
    rows = visible(shown(sandbox, *words.split(), width=width)).split("\n")
    assert len(rows) > 5
    for row in rows:
        is_whole = "bazel build" in row or str(sandbox.root) in row or " " not in row.strip()
        assert len(row) <= width or is_whole
        assert row.count("`") % 2 == 0


def test_a_long_command_stays_on_one_line(sandbox):
    for words in (["write"], ["build", "--dry-run"]):
        screen = visible(shown(sandbox.checkout("2.21"), *words, width=40))
        assert re.search(r"bazel build --config=opt .*//tensorflow/\S+:wheel\n", screen)


def test_a_line_of_flags_and_an_indented_command_stay_whole(sandbox):
    flags = ("flags", "--target", "icelake-server")
    assert tfcfg(*flags).stdout in visible(on_terminal(*flags, width=40))
    (sandbox.checkout("2.21").root / "bin/bazel").unlink()
    (command,) = re.findall(r"(?m)^    \S.*\n", sandbox.run("write").stderr)
    assert command in visible(shown(sandbox, "write", width=40))


@pytest.mark.parametrize("name", cli.tfcfg.list_commands(None))
def test_help_breaks_no_command_and_no_option(name):
    """Click breaks lines at any space or hyphen. Where this fails, reword the help."""
    text = CliRunner().invoke(cli.tfcfg, [name, "--help"], terminal_width=78).output
    assert [row for row in text.split("\n") if row.count("`") % 2 or row.endswith("-")] == []


def test_commands_and_codes_have_colour_unless_it_is_unwanted(sandbox):
    written = shown(sandbox.checkout("2.21"), "doctor")
    assert "\x1b[36m`tfcfg write`" in written
    assert "\x1b[2m[stale-configuration]" in written
    plain = shown(sandbox, "doctor", env={"NO_COLOR": "1"})
    assert not COLOUR.search(plain)
    assert visible(plain) == visible(written)
    assert "\x1b" not in shown(sandbox, "doctor", env={"TERM": "dumb"})


def test_findings_that_differ_in_a_name_are_folded(sandbox):
    screen = visible(shown(sandbox.checkout("2.21"), *THREE_CONFIGS))
    assert screen.count("[unknown-config]") == screen.count("Its configs are listed") == 1
    assert "  The same goes for --config=bb and --config=cc.\n" in screen


def test_findings_with_other_advice_stay_apart(sandbox):
    screen = visible(shown(sandbox.checkout("2.21"), "write", "--set=jobz=1", "--set=mlk=1"))
    assert re.findall(r"Did you mean (\w+)", screen) == ["jobs", "mkl"]
    assert "The same goes" not in screen


def test_a_pipe_and_json_get_every_finding_on_its_own_line(sandbox):
    piped = sandbox.checkout("2.21").run(*THREE_CONFIGS, env={"COLUMNS": "30", "TERM": "xterm"})
    assert len(re.findall(r"(?m)^--set: error: .* \[unknown-config\]$", piped.stderr)) == 3
    assert "\x1b" not in piped.stderr
    assert sandbox.run(*THREE_CONFIGS, "--json").codes == ["unknown-config"] * 3
    assert not COLOUR.search(shown(sandbox, "write", "--json").partition("{")[2])


def test_a_secret_is_hidden_even_where_a_row_would_end_inside_it(sandbox):
    secret = " ".join(["hunter2"] * 15)
    sandbox.checkout("2.21")
    written = shown(sandbox, "write", "--set", f"jobs={secret}", env={"MY_TOKEN": secret})
    assert "***" in written
    assert "hunter2" not in written


def test_doctor_shows_that_it_runs_and_leaves_no_trace_of_that(sandbox):
    written = shown(sandbox.checkout("2.21"), "doctor")
    assert "Checking the plan" in written
    assert "Checking the plan" not in visible(written)
    assert "Checking the plan" not in shown(sandbox, "doctor", env={"CI": "true"})
    assert sandbox.run("doctor").stderr == ""


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("biuld", "build"), ("Doctor", "doctor"), ("configure", "write"), ("help", "--help")],
)
def test_a_mistyped_command_gets_a_suggestion(typed, meant):
    done = tfcfg(typed)
    assert done.returncode == 2
    assert done.stderr.endswith(f"No such command '{typed}'. Did you mean {meant}?\n")


def test_an_option_of_bazels_is_sent_after_the_dashes():
    assert "goes after `--`" in tfcfg("build", "--config=cuda").stderr
    assert "goes after" not in tfcfg("write", "--config=cuda").stderr


def test_the_help_cuts_no_summary_short():
    assert "...\n" not in tfcfg("--help").stdout.partition("Commands:")[2]


def test_recommend_says_that_a_wheel_serves_even_if_its_answer_goes_into_a_file(tmp_path):
    words = ("recommend", "--host-os=linux", "--target=x86-64-v3")
    with (tmp_path / "tfcfg.yaml").open("w") as file:
        screen = visible(on_terminal(*words, stdout=file))
    assert "# You need no build" in screen
    assert "pip install tensorflow==" in screen
    assert (tmp_path / "tfcfg.yaml").read_text() == tfcfg(*words).stdout
    assert visible(on_terminal(*words)).count("You need no build") == 1


def test_the_flags_of_an_installed_tensorflow_are_one_line():
    words = ("flags", "--installed", require_tool("tensorflow/bin/python"))
    assert visible(on_terminal(*words, width=40)) == tfcfg(*words).stdout


def test_nothing_is_suggested_for_a_word_that_is_like_no_command():
    assert tfcfg("xyz").stderr.endswith("No such command 'xyz'.\n")


def test_times_are_given_in_two_units_at_most():
    assert list(map(duration, (0.42, 200, 7500))) == ["0.4 s", "3 min 20 s", "2 h 5 min"]

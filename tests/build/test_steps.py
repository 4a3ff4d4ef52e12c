"""How a build shows its steps, the time left and its outcome."""

import re

import pytest

import tfcfg
from tests.support.terminal import on_terminal, visible
from tfcfg.cli import steps
from tfcfg.cli.steps import Forecast

FAILS = """echo 'INFO: Analyzed'
echo 'ERROR: /tree/BUILD:1:1: Compiling a.cc failed: (Exit 1)'
echo 'gcc: fatal error: cannot write: No space left on device'; exit 1"""
FOLDS = {
    "GITHUB_ACTIONS": r"::group::(.*)\n((?s:.*?))::endgroup::\n",
    "TF_BUILD": r"##\[group\](.*)\n((?s:.*?))##\[endgroup\]\n",
    "TRAVIS": r"travis_fold:start:(?P<n>[\w.]+)\n(.*)\n((?s:.*?))travis_fold:end:(?P=n)\n",
    "GITLAB_CI": r"\x1b\[0Ksection_start:\d+:(?P<n>[\w.]+)\[collapsed=true\]\n\x1b\[0K(.*)\n"
    r"((?s:.*?))\x1b\[0Ksection_end:\d+:(?P=n)\n\x1b\[0K\n",
    "BUILDKITE": r"--- (.*)\n((?s:.*?))\+\+\+ .*\n",
}


def untimed(text):
    return re.sub(r"[0-9]+\.[0-9] s|[0-9]+ min [0-9]+ s", "T", re.sub(r"logs/\S+log", "LOG", text))


def shown(scripted, *args):
    words = ("build", "--skip=doctor", "--skip=deep", *args)
    return on_terminal(*words, cwd=scripted.root, env=scripted.sandbox.environ)


def test_a_build_on_a_terminal(scripted, snapshot):
    scripted.behave("echo 'INFO: Build completed successfully'")
    written = shown(scripted)
    assert re.search(r"s  Building\S*\x1b\[K", written)
    assert untimed(visible(written)) == snapshot


def test_a_failure_and_a_matrix_on_a_terminal(scripted, snapshot):
    scripted.behave(f'if /bin/grep -q jobs=1 "$rc"; then {FAILS}; fi')
    assert untimed(visible(shown(scripted, "--matrix", "jobs=1,2"))) == snapshot


def test_findings_that_come_together_are_folded(scripted):
    scripted.sandbox.environ |= {"TF_NEED_GCP": "1", "TF_NEED_AWS": "1"}
    scripted.sandbox.checkout("2.21")
    assert "The same goes for TF_NEED_AWS." in visible(shown(scripted))


def test_advice_is_given_for_the_first_variant_only(scripted):
    scripted.sandbox.checkout("2.21").environ["TF_NEED_GCP"] = "1"
    screen = visible(shown(scripted, "--matrix", "jobs=1,2"))
    assert (screen.count("[never-read]"), screen.count("Remove it")) == (2, 1)


def test_a_pipe_gets_the_steps_as_plain_lines_apart_from_the_result(scripted):
    done = scripted.build("--json", "--skip=verify")
    assert done.json["artifacts"]
    titles = ["[1/3] Checking the plan", "[2/3] Building", "[3/3] Packaging the results"]
    assert untimed(done.stderr) == "".join(f"{title}\nDone in T.\n\n" for title in titles)
    assert scripted.build("--dry-run").stderr == ""


@pytest.mark.parametrize("service", FOLDS)
def test_ci_folds_each_step_but_no_error(scripted, service):
    scripted.behave(FAILS)
    done = scripted.build(env={service: "true", "CI": "true"})
    folds = [found[-2:] for found in re.findall(FOLDS[service], done.stderr)]
    assert folds == [("[1/4] Checking the plan", ""), ("[2/4] Building", "INFO: Analyzed\n")]
    outside = re.sub(FOLDS[service], "", done.stderr)
    assert "\nERROR: /tree/BUILD:1:1" in outside
    assert re.search(r"error: .* \[disk-full\]\n(?s:.*)\nFailed after ", outside)


def test_a_fold_is_closed_before_bad_input_is_reported(scripted):
    done = scripted.build("--set", "jobs=many", env={"GITHUB_ACTIONS": "true"})
    assert done.returncode == 2
    assert "--set: error: " in done.stderr.rpartition("::endgroup::")[2]
    assert done.stderr.count("::group::") == done.stderr.count("::endgroup::")


def test_a_fold_opens_again_after_a_note(scripted):
    killed = "echo 'ERROR: Compiling a.cc failed: (Exit 1)'; "
    killed += "echo 'gcc: fatal error: Killed signal terminated program cc1plus'; exit 1"
    scripted.behave(f"case $* in *--jobs=2*) echo 'second try';; *) {killed};; esac")
    done = scripted.build("--set", "jobs=4", env={"GITHUB_ACTIONS": "true"})
    outside = re.sub(FOLDS["GITHUB_ACTIONS"], "", done.stderr)
    assert "[fewer-jobs]" in outside
    assert "second try" in done.stderr
    assert "second try" not in outside
    assert "Failed after" not in outside


def test_the_command_that_installs_a_wheel_can_be_pasted(scripted):
    name = "my_op-1.0-py3-none-any.whl"
    scripted.builds({"//:wheel": {name: scripted.sandbox.file(name)}})
    done = scripted.build("--skip=verify", "--out", "my results")
    assert f"To install it:\n  pip install 'my results/{name}'\n" in done.stdout


def test_a_product_in_place_of_a_target_is_explained(sandbox):
    done = sandbox.checkout("2.21").run("build", "lite", "--dry-run")
    assert (done.returncode, "Write --product lite." in done.stderr) == (2, True)


def test_the_library_reports_its_steps_and_prints_nothing(scripted, capfd):
    begun = []
    tfcfg.run_build(
        scripted.root,
        tfcfg.Settings().with_values({"tensorflow": "2.21"}),
        skip=["doctor", "deep", "verify"],
        host=scripted.sandbox.host(),
        on_step=lambda step, _variant: begun.append(step),
    )
    assert begun == ["Checking the plan", "Building", "Packaging the results"]
    assert capfd.readouterr() == ("", "")


def forecast_after(counts):
    """With one pair of counts for every ten seconds."""
    forecast = Forecast()
    for index, (done, total) in enumerate(counts):
        forecast.add(index * 10, done, total)
    return forecast.text


def test_there_is_no_estimate_from_too_little():
    assert forecast_after((10 * n, 9000) for n in range(6)) == ""
    assert forecast_after((n // 9, 9000) for n in range(90)) == ""


def test_a_steady_pace_gives_the_time_left():
    expected = "about 2.5 h left for the 9,060 actions known so far"
    assert forecast_after((10 * n, 9060) for n in range(7)) == expected


def test_a_total_that_stays_just_ahead_gives_no_estimate():
    assert forecast_after((10 * n, 10 * n + 6) for n in range(30)).startswith("no estimate yet")


def test_cached_actions_do_not_count_towards_the_pace():
    counts = [(0, 9000), (4000, 9000), *((8000 + 10 * n, 9000) for n in range(11))]
    assert forecast_after(counts).startswith("about 15 min left")


def test_a_second_try_starts_the_estimate_again():
    assert forecast_after([*((10 * n, 9000) for n in range(30)), (5, 9000)]) == ""


def test_a_log_gets_the_estimate_every_five_minutes(monkeypatch, capfd):
    for service in FOLDS:
        monkeypatch.delenv(service, raising=False)
    progress = steps.Steps([], fetch=False)
    with progress.running():
        progress.begin(steps.Step.BUILD, "")
        for second in range(1000, 1400, 10):
            monkeypatch.setattr(steps.time, "monotonic", lambda second=second: second)
            progress.show(f"[{second:,} / 4,660] Compiling a.cc\n")
    assert re.findall(r"Building: about (.*) left", capfd.readouterr().err) == ["60 min", "55 min"]

"""The course of a run, with a script in place of Bazel."""

import fcntl
import os
import signal
import subprocess
import time

import pytest

import tfcfg
from tests.build.projects import files_in, finding
from tests.support.command import TFCFG
from tests.support.programs import require_program
from tests.support.terminal import on_terminal
from tfcfg.build import run_build
from tfcfg.cli.build import read_axis

KILLED = "echo 'gcc: fatal error: Killed signal terminated program cc1plus' >&2; exit 1"
WAITS = """trap 'echo "Bazel caught the interrupt"; exit 8' INT
: >../started; while [ ! -e ../go ]; do /bin/sleep 0.05; done"""


def start(scripted, *args, **popen):
    popen = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **popen}
    argv = [TFCFG, "build", "--skip-checks", *args]
    return subprocess.Popen(argv, cwd=scripted.root, env=scripted.sandbox.environ, **popen)


def wait_for(path):
    deadline = time.monotonic() + 60
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_jobs_are_halved_until_one_is_left(scripted):
    scripted.behave(KILLED)
    done = scripted.build("--json", "--set", "jobs=5")
    assert done.codes == ["fewer-jobs", "fewer-jobs", "compiler-out-of-memory"]
    assert [call.partition("--jobs=")[2][:1] for call in scripted.calls] == ["", "2", "1"]


def test_there_is_no_second_try_if_only_some_errors_are_about_memory(scripted):
    scripted.behave(f"echo 'gcc: fatal error: cannot write: No space left on device'; {KILLED}")
    done = scripted.build("--json", "--set", "jobs=4")
    assert "compiler-out-of-memory" in done.codes
    assert (len(done.codes), len(scripted.calls)) == (2, 1)


def test_a_second_failure_is_not_taken_for_the_first(scripted):
    scripted.behave(
        f'case "$*" in *--jobs=2*) echo "tool: error: other"; exit 1;; *) {KILLED};; esac'
    )
    done = scripted.build("--json", "--", "-j", "4")
    assert (done.returncode, len(scripted.calls)) == (1, 2)
    name, _, line = done.json["findings"][-1]["place"].rpartition(":")
    assert (scripted.root / name).read_text().splitlines()[int(line) - 1] == "tool: error: other"


@pytest.mark.parametrize(("new_kills", "attempts"), [(0, 1), (1, 2)])
def test_a_dead_server_is_tried_again_only_if_the_kernel_killed_for_memory(
    scripted, new_kills, attempts
):
    class Host(tfcfg.Host):
        def read_text(self, path):
            kills = f"pgfault 9\noom_kill {new_kills * len(scripted.calls)}\n"
            return kills if path == "/proc/vmstat" else super().read_text(path)

    scripted.behave("echo 'Server terminated abruptly (error code: 14)'; exit 37")
    settings = tfcfg.Settings().with_values({"tensorflow": "2.21", "jobs": 2})
    host = Host(environ=scripted.sandbox.environ)
    assert not run_build(scripted.root, settings, skip=["doctor", "deep"], host=host).succeeded
    assert len(scripted.calls) == attempts


def test_a_silent_failure_is_an_error_and_leaves_earlier_results_alone(scripted):
    scripted.build()
    before = files_in(scripted.root / "dist")
    scripted.behave("exit 37")
    done = scripted.build("--json", "--set", "jobs=3")
    assert finding(done, "unknown-failure")["message"] == "bazel failed with exit status 37"
    assert files_in(scripted.root / "dist").items() > before.items()


def test_ctrl_c_reaches_bazel_and_frees_the_workspace(scripted):
    scripted.behave(WAITS)
    with start(scripted, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as run:
        wait_for(scripted.sandbox.root / "started")
        run.send_signal(signal.SIGINT)
        assert b"Bazel caught the interrupt" in run.communicate(timeout=60)[1]
    assert run.returncode == 130
    scripted.behave("")
    assert scripted.build().returncode == 0


def test_a_second_run_waits_for_the_first(scripted):
    scripted.behave(WAITS)
    with start(scripted, "--set", "jobs=1", "--out", "one") as first:
        wait_for(scripted.sandbox.root / "started")
        with start(scripted, "--set", "jobs=2", "--out", "two") as second:
            _step, waiting = second.stderr.readline(), second.stderr.readline()
            scripted.sandbox.file("go")
            first.communicate(timeout=60), second.communicate(timeout=60)
    assert waiting.startswith(b"Waiting for another")
    assert "--jobs=1" in (scripted.root / "one/result").read_text()
    assert "--jobs=2" in (scripted.root / "two/result").read_text()


def test_a_user_may_lock_the_folder_around_a_build(scripted):
    scripted.behave("")
    folder = os.open(scripted.root, os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    try:
        assert scripted.build().returncode == 0
    finally:
        os.close(folder)


def test_progress_is_live_on_a_terminal_and_absent_from_the_log(scripted):
    scripted.behave(r"printf '[1 / 9] busy\n\r\033[1A\033[K\033[32mINFO:\033[0m done\n'")
    shown = on_terminal("build", "--skip-checks", cwd=scripted.root, env=scripted.sandbox.environ)
    assert "busy\r\n\r\x1b[1A" in shown
    assert "--curses=yes" in scripted.calls[0]
    (log,) = (scripted.root / "dist/logs").glob("*.log")
    assert log.read_text().endswith("_conversion\nINFO: done\nPackaging the results.\n")
    scripted.build()
    assert "--curses=no" in scripted.calls[1]


def test_no_secret_reaches_the_results(scripted):
    scripted.behave('echo "  options: $*"')
    values = [
        "extra_lines=build --remote_header=x-key=hunter2 --repo_env=HF_TOKEN=hunter2",
        "bazel.repo_env={MY_TOKEN: hunter2}",
    ]
    options = [word for value in values for word in ("--set", value)]
    done = scripted.build("--json", *options, "--", "--remote_cache=https://me:hunter2@localhost")
    assert done.returncode == 0, done.stderr
    kept = files_in(scripted.root / "dist")
    assert [path.name for path, content in kept.items() if b"hunter2" in content] == ["result"]
    assert "hunter2" not in done.stdout


def test_a_secret_from_the_environment_is_hidden_by_its_value(scripted):
    scripted.behave('printf "a ${GITHUB_PAT%-*}"; /bin/sleep 0.1; echo "-1 b"; echo "c $PLAIN d"')
    scripted.builds({"//:result": {"result": scripted.root / "WORKSPACE"}})
    settings = "bazel: {repo_env: {SIGNING_KEY: '${env:PLAIN}'}}\n"
    settings += "cpu: {opt_flags: ['-DA=${env:GITHUB_PAT}']}"
    scripted.sandbox.file("tree/tfcfg.yaml", f'tensorflow: "2.21"\n{settings}\n')
    done = scripted.build("--json", env={"GITHUB_PAT": "made-up-1", "PLAIN": "made-up-2"})
    assert "a *** b\nc *** d\n" in done.stderr
    kept = b"".join(files_in(scripted.root / "dist").values()).decode()
    assert "made-up" not in kept + done.stdout + done.stderr


@pytest.mark.parametrize(
    ("axis", "values"),
    [
        ("python.version=[3.11,3.12]", ["3.11", "3.12"]),
        ('python.version=["3.11", "3.12"]', ["3.11", "3.12"]),
        ("profile=[cpu,gpu]", ["cpu", "gpu"]),
        ("cuda.capabilities=[7.5,8.6]", ["[7.5,8.6]"]),
    ],
)
def test_brackets_enclose_one_value_only_for_a_list(axis, values):
    assert read_axis(axis)[1] == values


def test_fetch_leaves_no_server_to_wait_for(scripted):
    done = scripted.build("--fetch", "--set", "cache.repository=../cache")
    (call,) = scripted.calls
    assert "--batch" in call
    assert "Removing the temporary output base" in done.stderr


def test_a_matrix_keeps_like_variants_together_and_goes_on_after_a_failure(scripted):
    scripted.behave("/bin/grep -q -e --jobs=2 $rc && exit 1")
    done = scripted.build("--matrix", "jobs=1,2", "--matrix", "cpu.opt_flags=[-O1,-g],-O2")
    assert done.returncode == 1
    rows = [row.split("  ")[0] + " " + row.split()[2] for row in done.stdout.splitlines()[1:5]]
    assert rows == [
        "jobs=1 cpu.opt_flags=[-O1,-g] built",
        "jobs=2 cpu.opt_flags=[-O1,-g] failed",
        "jobs=1 cpu.opt_flags=-O2 built",
        "jobs=2 cpu.opt_flags=-O2 failed",
    ]
    paths = [build["artifacts"][0]["path"] for build in scripted.record["builds"]]
    assert paths == ["jobs-1-cpu.opt_flags-O2/result", "jobs-1-cpu.opt_flags-O1-g/result"]


@pytest.mark.parametrize(
    ("args", "problem"),
    [
        (["--matrix", "jobs"], "is not KEY=A,B"),
        (["--matrix", "jobs=1,many"], "'many' is not a number of jobs"),
        (["--matrix", "profile=absent"], "there is no profile 'absent'"),
        (["--product", "wheel"], "only a TensorFlow checkout"),
        (["--fetch"], "cache.repository is not set"),
        (["--out", "WORKSPACE"], "cannot write results"),
        (["--", "--copt"], "--copt needs a value"),
    ],
)
def test_bad_input_is_refused_before_bazel_runs(scripted, args, problem):
    done = scripted.build(*args)
    assert (done.returncode, scripted.calls) == (2, [])
    assert problem in done.stderr


def test_strict_stops_before_the_build_unless_the_warning_is_accepted(scripted):
    unused = ("--strict", "--set", "tensorflow=2.99")
    assert (scripted.build(*unused).returncode, scripted.calls) == (1, [])
    assert scripted.build(*unused, "--set", "accept=release-too-new").returncode == 0


def test_an_error_of_doctors_stops_the_run_before_anything_is_written(scripted):
    done = scripted.sandbox.run("build", "--json", "--set", "compiler.path=absent")
    assert (done.returncode, scripted.calls) == (1, [])
    assert not (scripted.root / ".tf_configure.bazelrc").exists()


def test_an_old_bazel_skips_the_deep_checks(scripted):
    done = scripted.sandbox.run("build", "--json", "--skip", "doctor", env={"VERSION": "3.7.2"})
    assert "need Bazel 4 and later" in finding(done, "check-skipped")["message"]
    assert done.returncode == 0


def test_a_dry_run_prints_the_steps_and_does_nothing(scripted, snapshot):
    before = files_in(scripted.sandbox.checkout("2.15.0").root)
    settings = ("products+=c", "tensorflow=", "jobs=2", "memory=4G")
    done = scripted.sandbox.run("build", "--dry-run", *(f"--set={each}" for each in settings))
    assert done.stdout == snapshot
    assert files_in(scripted.sandbox.root) == before


def test_the_library_reports_through_its_callbacks(scripted, capfd):
    scripted.behave("echo from Bazel")
    texts, findings = [], []
    result = run_build(
        scripted.root,
        tfcfg.Settings().with_values({"tensorflow": "2.99"}),
        skip=["doctor", "deep"],
        host=scripted.sandbox.host(),
        output=texts.append,
        on_finding=findings.append,
    )
    assert result.succeeded, result.findings
    assert [artifact.path for artifact in result.artifacts] == [scripted.root / "dist/result"]
    assert "from Bazel\n" in texts
    assert findings == result.findings != []
    assert tuple(capfd.readouterr()) == ("", "")


def planned(scripted, *options):
    settings = tfcfg.Settings.from_file(scripted.root / "tfcfg.yaml")
    plan = tfcfg.make_plan(scripted.root, settings, host=scripted.sandbox.host())
    return plan.with_flags(*map(tfcfg.Flag, options))


def test_a_script_builds_its_own_plan_and_then_another(scripted):
    planned(scripted, "--copt=-DFIRST").write()
    for option in ("--copt=-DSECOND", "--copt=-DTHIRD"):
        result = tfcfg.run_build(scripted.root, planned(scripted, option), skip=["doctor", "deep"])
        assert option in result.artifacts[0].path.read_text()
    assert f"build {option}" in scripted.record["builds"][0]["options"]


def test_a_plan_is_held_against_the_arguments_of_its_build(scripted):
    scripted.sandbox.program("bin/gcc", f'PATH=/usr/bin:/bin exec {require_program("gcc")} "$@"')
    settings = 'tensorflow: "2.21"\ncompiler: {path: gcc}\ncpu: {target: core2}\n'
    scripted.sandbox.file("tree/tfcfg.yaml", settings)
    plan = planned(scripted, "--copt=-DOWN").without_flags("--copt=-mssse3")
    with pytest.raises(tfcfg.InputError, match="contradicts-target"):
        tfcfg.run_build(scripted.root, plan, arguments=["--copt=-mavx2"], dry_run=True)
    result = tfcfg.run_build(scripted.root, plan, arguments=["--jobs=3"], dry_run=True)
    used = result.variants[0].plan
    assert (used.flags, used.facts["jobs"]) == (plan.flags, 3)


def test_a_plan_of_another_workspace_is_refused(scripted):
    with pytest.raises(ValueError, match="the plan is for"):
        tfcfg.run_build(scripted.sandbox.root, planned(scripted))


def test_strict_also_stops_for_a_warning_about_the_settings_themselves(scripted):
    done = scripted.build("--strict", "--set", "accept=bogus")
    assert (done.returncode, scripted.calls) == (1, [])

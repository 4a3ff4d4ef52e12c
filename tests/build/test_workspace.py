"""What `build` and `doctor --deep` do to the workspace, and what they give Bazel in its place."""

import shlex
import signal
import subprocess

import pytest

import tfcfg
from tests.build.projects import IMPORT, files_in, finding
from tests.build.test_run import WAITS, start, wait_for
from tfcfg.build import run_build

RC = ".tf_configure.bazelrc"
OWN = 'tensorflow: "2.21"\n'
PROFILES = f"{OWN}profiles: {{a: {{jobs: 1}}, b: {{memory: 2GB}}}}\n"


def act(scripted, step):
    """A command with variables before it, or else the new text of tfcfg.yaml."""
    if not step.startswith("$ "):
        return scripted.sandbox.file("tree/tfcfg.yaml", step)
    words = shlex.split(step[2:])
    env = dict([words.pop(0).split("=")]) if "=" in words[0] else {}
    skip = ["--skip-checks", "--json"] if words[0] == "build" else []
    return scripted.sandbox.run(*words, *skip, env=env)


@pytest.mark.parametrize(
    "steps",
    [
        ["$ write --set jobs=3"],
        [f"{OWN}jobs: 2\n", "$ write --set jobs=3"],
        ["$ CC_OPT_FLAGS=-O3 write"],
        ["$ write --file other.yaml"],
        [PROFILES, "$ write --profile a"],
    ],
)
def test_build_does_not_drop_what_write_was_given(scripted, steps):
    scripted.sandbox.file("tree/other.yaml", f"{OWN}jobs: 5\n")
    for step in steps:
        act(scripted, step)
    before = (scripted.root / RC).read_text()
    done = act(scripted, "$ build")
    assert (done.returncode, done.codes, scripted.calls) == (1, ["other-configuration"], [])
    assert (scripted.root / RC).read_text() == before
    assert act(scripted, steps[-1].replace("write", "build")).returncode == 0


@pytest.mark.parametrize(
    "steps",
    [
        [f"{OWN}jobs: 2\n", "$ write", f"{OWN}memory: 2GB\n", "$ build"],
        [PROFILES, "$ write --profile a", "$ build --profile b"],
        [PROFILES, "$ build --profile a", "$ build"],
        [
            f"{OWN}bazel: {{startup: [--batch, --watchfs]}}\nextra_lines: [test -s, '', test -k]\n",
            "$ write",
            f"{OWN}bazel: {{startup: [--batch]}}\nextra_lines: [test -s]\n",
            "$ build",
        ],
        ["$ write --set jobs=3", f"{OWN}jobs: 3\nmemory: 2GB\n", "$ build"],
        ["$ write --set jobs=3", "$ write", f"{OWN}jobs: 2\n", "$ build"],
        ["$ build --set jobs=3", "$ write --check --set jobs=3", "$ build"],
    ],
)
def test_what_the_settings_describe_is_simply_built(scripted, steps):
    for step in steps:
        done = act(scripted, step)
        assert not step.startswith("$") or done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("made_by", "added"),
    [
        ("$ write", "build --config=mkl\n"),
        ("$ write", "build --repo_env=TF_CUDA_VERSION=12"),
        ("$ write", "\n# for the old server\nbuild --copt=-mno-avx\n"),
        ("$ build --set extra_lines=#", "build --config=mkl\n"),
    ],
)
def test_a_line_that_was_added_to_the_generated_file_is_not_dropped(scripted, made_by, added):
    act(scripted, made_by)
    edited = (scripted.root / RC).read_text() + added
    scripted.sandbox.file(f"tree/{RC}", edited)
    refusal = finding(act(scripted, "$ build"), "other-configuration")
    assert (refusal["severity"], refusal["evidence"]) == ("error", added.splitlines()[-1])
    assert (scripted.root / RC).read_text() == edited


@pytest.mark.parametrize("emptied", [True, False])
def test_a_settings_file_that_is_empty_or_gone_replaces_nothing(scripted, emptied):
    scripted.sandbox.checkout("2.19.0")
    for step in ["jobs: 2\n", "$ write", ""]:
        act(scripted, step)
    if not emptied:
        (scripted.root / "tfcfg.yaml").unlink()
    assert "missing or empty" in finding(act(scripted, "$ build"), "other-configuration")["fix"]


def test_a_scripts_file_is_not_replaced_but_one_that_run_build_wrote_is(scripted):
    def build(jobs):
        settings = tfcfg.Settings().with_values({"tensorflow": "2.21", "jobs": jobs})
        host = scripted.sandbox.host()
        return run_build(scripted.root, settings, skip=["doctor", "deep"], host=host)

    assert build(1).succeeded
    result = build(2)
    assert result.succeeded
    result.variants[0].plan.with_flags(tfcfg.Flag("--copt=-DMINE")).write()
    assert [item.code for item in build(2).findings] == ["other-configuration"]
    assert "-DMINE" in (scripted.root / RC).read_text()


def test_a_file_of_configure_for_a_gpu_is_not_replaced_by_one_for_none(scripted):
    scripted.sandbox.file(f"tree/{RC}", "build --config=cuda\n")
    assert "--config=cuda" in finding(act(scripted, "$ build"), "other-configuration")["evidence"]


def test_a_backup_is_as_private_as_its_original(scripted):
    git = ["git", "-C", scripted.root]
    subprocess.run([*git, "init", "-q"], check=True)
    scripted.sandbox.file("tree/.gitignore", f"/{RC}\n")
    scripted.sandbox.file(f"tree/{RC}", "build --repo_env=A=b\n").chmod(0o600)
    assert act(scripted, "$ build").codes == ["copy-kept"]
    assert (scripted.root / f"{RC}.orig").stat().st_mode & 0o777 == 0o600
    assert subprocess.run([*git, "check-ignore", "-q", f"{RC}.orig"]).returncode == 0


def test_a_choice_that_would_lose_stops_the_build(scripted):
    done = scripted.build("--json", "--set", "cuda.version=12")
    assert (done.returncode, scripted.calls) == (1, [])
    assert finding(done, "no-effect")["severity"] == "error"


def test_options_for_bazel_are_part_of_the_plan(scripted):
    words = ("--json", "--set", "cpu.opt_flags=-march=native", "--", "--remote_cache=grpc://x")
    assert "native-with-cache" in scripted.build(*words).codes
    assert "native-with-cache" in scripted.sandbox.run("doctor", *words).codes
    assert not scripted.calls


def workspace_files(scripted):
    return {p: text for p, text in files_in(scripted.root).items() if "dist" not in p.parts}


@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM", "SIGKILL"])
def test_a_matrix_that_is_stopped_leaves_the_workspace_as_it_was(scripted, name):
    for step in [f"{OWN}starlark: true\n", "$ write"]:
        act(scripted, step)
    before = workspace_files(scripted)
    scripted.behave(WAITS)

    def as_in_a_terminal():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    with start(scripted, "--matrix", "cpu.opt_flags=-O1,-O2", preexec_fn=as_in_a_terminal) as run:
        wait_for(scripted.sandbox.root / "started")
        run.send_signal(getattr(signal, name))
        printed = run.communicate(timeout=120)[1]
    scripted.sandbox.file("go")
    assert (b"Bazel caught the interrupt" in printed) == (name != "SIGKILL")
    assert workspace_files(scripted) == before


def test_a_write_during_a_build_is_neither_undone_nor_built(scripted):
    killed = "echo 'gcc: fatal error: Killed signal terminated program cc1plus'; exit 1"
    scripted.behave(
        f"[ -e ../started ] || {{ echo 'build --theirs' >{RC}; : >../started; {killed}; }}"
    )
    assert scripted.build("--set", "jobs=2").returncode == 0
    assert (scripted.root / RC).read_text() == "build --theirs\n"
    assert "--jobs=2" in (scripted.root / "dist/result").read_text()


def test_a_server_that_keeps_the_pipe_open_is_not_waited_for(scripted):
    scripted.behave("(while [ ! -e ../go ]; do /bin/sleep 0.2; done) &")
    try:
        assert scripted.build().returncode == 0
    finally:
        scripted.sandbox.file("go")


def test_a_matrix_that_needs_a_file_in_the_workspace_is_refused(scripted):
    scripted.sandbox.file("tree/third_party/tfcfg/private/config_file.bzl", "# An earlier copy.\n")
    done = scripted.build("--json", "--set", "starlark=true", "--matrix", "jobs=1,2")
    assert "tf_configure.json" in finding(done, "needs-write")["message"]


def test_bazel_path_names_the_bazel(scripted):
    other = scripted.sandbox.root / "other-bazel"
    (scripted.sandbox.root / "bin/bazel").rename(other)
    assert scripted.build("--set", f"bazel.path={other}").returncode == 0


def test_bazel_reads_the_copies_in_the_order_of_the_real_files(real):
    project = real("7.7.1", "workspace").fill(
        {
            ".bazelrc": "build --copt=-Dfirst\nimport %workspace%/sub/rc\nbuild --copt=-Dlast\n",
            "sub/rc": f"{IMPORT}try-import %workspace%/absent\nbuild --copt=-Dinner\n",
            "BUILD": 'cc_binary(name = "a", srcs = ["a.c"])',
            "a.c": "int main(void) { return 0; }\n",
        }
    )
    home_rc = project.server.home / ".bazelrc"
    home_rc.write_text("build --copt=-Dhome\n")
    words = ("--skip-checks", "--set", "extra_lines=build --copt=-Dplan")
    try:
        done = project.run("build", *words, "--matrix", "jobs=1", "--", "-s")
    finally:
        home_rc.unlink()
    assert "-Dfirst -Dplan -Dinner -Dlast -Dhome" in done.stderr
    assert not (project.root / RC).exists()

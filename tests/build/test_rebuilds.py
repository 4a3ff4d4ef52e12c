"""What a second build compiles again, what it says beforehand, and its jobs and memory."""

import subprocess
import venv

import pytest

import tfcfg
from tests.build.projects import CC, finding
from tests.host.test_resources import GIB, Machine
from tfcfg.build import run_build
from tfcfg.doctor.deep.session import host_for_bazel

MAIN = "int main(void) { return 0; }\n"
BUILD = """
cc_binary(name = "tool", srcs = ["tool.c"])
genrule(name = "made", outs = ["made.c"], tools = [":tool"], cmd = "$(location :tool); gen > $@")
cc_binary(name = "hello", srcs = ["made.c"])
"""


@pytest.mark.parametrize(("version", "mode"), [("6.5.0", "workspace"), ("7.7.1", "bzlmod")])
def test_another_shell_compiles_nothing_even_by_hand(real, tmp_path, version, mode):
    def objects():
        folder = (project.root / "bazel-out").resolve()
        return {path: path.stat().st_mtime_ns for path in folder.glob("*/bin/_objs/*/*.o")}

    project = real(version, mode).fill({"BUILD": CC + BUILD, "tool.c": MAIN})
    (tmp_path / "gen").write_text(f"#!/bin/sh\necho '{MAIN}'\n")
    (tmp_path / "gen").chmod(0o755)
    assert project.run("build", "--skip-checks", "--", "//:hello").returncode == 0
    first = objects()
    venv.create(tmp_path / "venv", symlinks=True)
    project.environ["PATH"] = f"{tmp_path}/venv/bin:{project.environ['PATH']}"
    by_hand = ["bazel", "build", "--config=opt", "//:hello"]
    subprocess.run(by_hand, cwd=project.root, env=project.environ, check=True)
    done = project.run("build", "--skip-checks", "--", "//:hello")
    assert (done.returncode, done.codes) == (0, [])
    assert len(first) >= 2
    assert objects() == first


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["--set", "cpu.opt_flags=-DOTHER"], "cpu.opt_flags"),
        (["--set", "compiler.path=gcc"], "compiler.path"),
        (["--set", "bazel.action_env.LEVEL=2"], "bazel.action_env"),
        (["--", "--copt=-g"], "the command line"),
    ],
)
def test_a_change_of_every_action_is_named_once_and_first(scripted, words, named):
    assert scripted.build("--json").codes == []
    scripted.behave("echo Compiling >&2")
    shown = scripted.build(*words).stderr
    assert shown.splitlines()[1].startswith(f"note: {named} ")
    assert shown.index("changed since the last build") < shown.index("Compiling")
    assert shown.count("[full-rebuild]") == 1
    assert "full-rebuild" not in scripted.build("--json", *words).codes


def test_what_alters_few_objects_or_none_gets_no_note(scripted):
    scripted.build()
    python = scripted.sandbox.python("venv/bin/python3", "3.12.1")
    path = f"{python.parent}:{scripted.sandbox.environ['PATH']}"
    words = ("--set", "jobs=1", "--set", "linkopts=-s", "--set", "defines=a=b")
    assert "full-rebuild" not in scripted.build("--json", *words, env={"PATH": path}).codes


def test_each_compilation_mode_keeps_its_objects(scripted):
    runs = [scripted.build("--json", "--", "-c", mode) for mode in ("opt", "dbg", "opt")]
    assert [run.codes for run in runs] == [[], ["full-rebuild"], []]


def test_a_variable_of_the_shell_is_named_but_a_secret_is_not_kept(scripted):
    for token in ("made-up-0001", "made-up-0002"):
        words = ("--json", "--set", "extra_lines=build --action_env=GITHUB_TOKEN")
        done = scripted.build(*words, env={"GITHUB_TOKEN": token})
    assert finding(done, "full-rebuild")["message"].startswith("$GITHUB_TOKEN changed")
    records = [path.read_text() for path in scripted.sandbox.root.glob("home/.cache/tfcfg/*")]
    assert records
    assert "made-up" not in "".join([done.stdout, *records])


def test_a_dry_run_tells_and_a_damaged_record_does_no_harm(scripted):
    scripted.build()
    other = ("--json", "--set", "cpu.opt_flags=-DOTHER")
    assert scripted.build("--dry-run", *other).codes == ["full-rebuild"]
    assert scripted.build("--json").codes == []
    for path in scripted.sandbox.root.glob("home/.cache/tfcfg/*"):
        path.write_text("[1")
    assert "full-rebuild" not in scripted.build(*other).codes


def test_on_windows_bazel_does_not_see_a_virtual_environment(sandbox):
    plan = sandbox.checkout("2.15.0").plan(os="windows")
    scripts = sandbox.file("venv/Scripts/python.exe").parent
    sandbox.file("venv/pyvenv.cfg")
    plan.host.environ["PATH"] = f"{scripts}:{sandbox.environ['PATH']}"
    assert host_for_bazel(plan).environ["PATH"] == sandbox.environ["PATH"]


class Container(Machine):
    """32 cores, and a limit of 8 GiB."""

    def __init__(self, environ):
        super().__init__({"memory.max": 8 * GIB})
        self.environ = environ


@pytest.mark.parametrize(
    ("bazel", "values", "arguments", "limits"),
    [
        ("7.7.1", {}, [], ["--jobs=4", "--local_resources=memory=6144"]),
        ("6.5.0", {}, [], ["--jobs=4", "--local_ram_resources=6144"]),
        ("6.5.0", {"memory": "4G"}, [], ["--jobs=2"]),
        ("6.5.0", {"jobs": 9}, ["--local_ram_resources=99"], ["--local_ram_resources=99"]),
        ("7.7.1", {"cache.executor": "grpc://rbe.example"}, [], []),
    ],
)
def test_jobs_and_memory_fit_the_machine_unless_given(scripted, bazel, values, arguments, limits):
    settings = tfcfg.Settings().with_values({"tensorflow": "2.21", **values})
    host = Container({**scripted.sandbox.environ, "VERSION": bazel})
    run_build(scripted.root, settings, arguments=arguments, skip=["doctor", "deep"], host=host)
    (call,) = scripted.calls
    assert [word for word in call.split() if word.startswith(("--jobs", "--local_"))] == limits

import pytest

from tfcfg import Host, InputError, explain_command
from tfcfg.rendering.rc_file import HEADER

# On Windows the system's rc file is found through the environment, so a test can supply it.
LAYERS = {
    "system/bazel.bazelrc": "build --copt=system",
    "workspace/.bazelrc": "build --copt=workspace",
    "home/.bazelrc": "build --copt=home",
    "workspace/one": "build --copt=one",
    "workspace/two": "build --copt=two",
}


@pytest.fixture
def explain(tmp_path):
    def explain(files, command_line="build", cwd=None, **environ):
        for name, text in {"workspace/WORKSPACE": "", **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text.encode())
        environ |= {"HOME": str(tmp_path / "home"), "PROGRAMDATA": str(tmp_path / "system")}
        return explain_command(
            tmp_path / "workspace",
            command_line.split(),
            host=Host(os="windows", environ=environ),
            cwd=cwd and tmp_path / cwd,
        )

    return explain


def values(explanation):
    return " ".join(each.option.removeprefix("--copt=") for each in explanation.options)


def codes(explanation):
    return [finding.code for finding in explanation.findings]


@pytest.mark.parametrize(
    ("startup", "read"),
    [
        ("", "system workspace home"),
        ("bazel --bazelrc=two --bazelrc one", "system workspace home two one"),
        ("--nosystem_rc --home_rc=0", "workspace"),
        ("--noworkspace_rc --nohome_rc --home_rc", "system home"),
        ("--bazelrc=one --bazelrc=/dev/null --bazelrc=absent", "system workspace home one"),
        ("--bazelrc=.bazelrc", "system workspace home"),
        ("--ignore_all_rc_files --bazelrc=one", ""),
    ],
)
def test_startup_options_choose_the_files(explain, startup, read):
    assert values(explain(LAYERS, f"{startup} build")) == read


@pytest.mark.parametrize(("version", "read"), [("7.4.1", "home"), ("9.0.0", "home two one")])
def test_bazel_9_reads_the_files_that_bazelrc_names(explain, version, read):
    files = {**LAYERS, "workspace/.bazelversion": version}

    assert values(explain(files, BAZELRC="two,one")) == f"system workspace {read}"


@pytest.mark.parametrize(("cwd", "read"), [("workspace/sub", "sub"), ("home", "root")])
def test_a_relative_import_starts_where_bazel_would_run(explain, cwd, read):
    files = {
        "workspace/.bazelrc": "import a",
        "workspace/a": "build --copt=root",
        "workspace/sub/a": "build --copt=sub",
        "home/a": "build --copt=home",
    }

    assert values(explain(files, cwd=cwd)) == read


def test_startup_options_are_listed_apart(explain):
    files = {"workspace/.bazelrc": "startup --output_base /a --nohome_rc"}

    explanation = explain(files, "--output_base=/b query")

    first, _, last = explanation.startup_options
    assert (first.option, first.overridden_by.option) == ("--output_base=/a", last.option)
    assert (explanation.options, codes(explanation)) == ((), ["rc-misplaced-option"])


@pytest.mark.parametrize(
    ("command_line", "code"),
    [
        ("biuld", "bad-bazel-command"),
        ("--config=opt", "bad-bazel-command"),
        ("--config=opt build", "rc-misplaced-option"),
        ("--bazelrc=absent build", "unreadable-file"),
        ("--bazelrc= build", "unreadable-file"),
    ],
)
def test_a_bad_command_line_is_refused(explain, command_line, code):
    with pytest.raises(InputError) as caught:
        explain({}, command_line)

    assert [finding.code for finding in caught.value.findings] == [code]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_reasons_come_from_the_generated_file_alone(explain, line_end):
    body = "\n## Subject\nbuild --a\n# One,\n# two.\nbuild --b\nbuild --c\n# Three.\nbuild --d\n\n"
    body += "build --e\n"
    files = {
        "workspace/.bazelrc": "# Not a reason.\nbuild --first\nimport generated",
        "workspace/generated": f"{HEADER}\n{body}".replace("\n", line_end),
    }

    reasons = [each.reason for each in explain(files).options]

    assert reasons == [None, None, "One, two.", "One, two.", "Three.", None]


# Each outcome was seen with real Bazel; see test_bazel_agrees_on_the_flags_that_it_refuses.
FLAGS = {
    "--distinct_host_configuration=false": ["", "refused", "refused"],
    "--local_ram_resources=2048": ["", "deprecated", "refused"],
    "--local_cpu_resources=2": ["", "deprecated", "refused"],
    "--local_resources=memory=2048": ["refused", "", ""],
    "--local_resources=2048,.5,1.0": ["refused", "refused", "refused"],
    "--python_path=/usr/bin/python3": ["", "", ""],
}
SETUPS = [("6.5.0", "workspace"), ("7.7.1", "workspace"), ("9.0.0", "bzlmod")]


@pytest.mark.parametrize("flag", FLAGS)
def test_flags_are_judged_by_the_trees_bazel(explain, flag):
    assert codes(explain({"workspace/.bazelrc": f"build {flag}"})) == []
    for (version, _), outcome in zip(SETUPS, FLAGS[flag], strict=True):
        found = codes(explain({"workspace/.bazelversion": version}))
        assert found == ([f"rc-{outcome}-flag"] if outcome else [])


@pytest.mark.parametrize(("version", "mode"), SETUPS)
def test_bazel_agrees_on_the_flags_that_it_refuses(bazel, version, mode):
    server = bazel(version, mode)
    for flag, outcomes in FLAGS.items():
        server.new_workspace({".bazelrc": f"build {flag}"})

        done = server.run("build", check=False)

        seen = "refused" if done.returncode else "deprecated" * ("deprecated" in done.stderr)
        assert seen == outcomes[SETUPS.index((version, mode))], done.stderr


def test_an_old_bazel_ignores_always(explain):
    files = {"workspace/.bazelrc": "always -k", "workspace/.bazelversion": "5.3.0"}

    explanation = explain(files)

    assert (explanation.options, codes(explanation)) == ((), ["rc-ignored-lines"])


def test_the_rc_file_of_old_tensorflow_is_pointed_out_until_it_is_read(explain):
    files = {"workspace/tools/bazel.rc": "build -k"}

    assert codes(explain(files)) == ["rc-ignored-lines"]
    assert codes(explain(files, "--bazelrc=tools/bazel.rc build")) == []


def test_the_compiler_obeys_the_last_of_two_rival_flags(explain):
    words = "--copt=-march=native --host_copt=-march=k8 --copt=-O2 --copt=-march=znver2 --copt=-O2"

    (note,) = explain({}, f"build {words}").findings

    assert "ignores --copt=-march=native, since --copt=-march=znver2" in note.message


@pytest.mark.parametrize(
    ("rc", "command", "warns"),
    [
        ("build:opt --copt=-march=core2", "build -c opt", True),
        ("build:opt --copt=-march=core2", "test", True),
        ("build:opt --copt=-march=core2", "build --config=opt", False),
        ("build:opt --copt=-march=core2", "query", False),
        ("build:opt --copt=-march=core2\nbuild:mine --config=opt", "build --config=mine", False),
        ("build:opt --copt=-Wno-sign-compare --host_copt=-Wno-sign-compare", "build", False),
    ],
)
def test_a_command_that_drops_the_targets_flags(explain, rc, command, warns):
    assert ("opt-config-left-out" in codes(explain({"workspace/.bazelrc": rc}, command))) == warns


@pytest.mark.parametrize("launcher", ["bazel.exe", "/usr/bin/bazel", r"C:\tools\bazelisk.exe"])
def test_a_pasted_command_may_start_with_the_path_of_bazel(explain, launcher):
    assert explain({}, f"{launcher} test").command == "test"

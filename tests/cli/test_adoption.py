"""`init` and `write` in a tree that already has a configuration."""

import re

import pytest
import yaml

from tests.fixes.trees import hermetic, local_cuda
from tfcfg.bazel.syntax import pair_options, split_file

RC = "tree/.tf_configure.bazelrc"


def options(text):
    return [
        (words[0], option) for _, words in split_file(text) for option in pair_options(words[1:])
    ]


def as_configure_wrote(sandbox, env=None):
    text = sandbox.run("write", "--stdout", "--set=fixes=[]", env=env).stdout
    return "".join(f"{line}\n" for line in text.splitlines() if line and line[0] != "#")


def adopted(sandbox, text, *arguments, env=None):
    """The result of `init`, the settings that it wrote, and the options that they give."""
    sandbox.file(RC, text)
    done = sandbox.run("init", "--no-fixes", "--json", *arguments, env=env)
    assert done.returncode == 0, done.stdout
    written = sandbox.run("write", "--isolated", "--stdout").stdout
    return done, yaml.safe_load(done.json["text"]), options(written)


@pytest.mark.parametrize(
    ("release", "env"),
    [
        ("1.12.3", {"TF_NEED_IGNITE": "0", "TF_NEED_ROCM": "1", "CC_OPT_FLAGS": "-O2 -mavx"}),
        ("2.21.0", {"TF_NEED_CLANG": "0", "PREFIX": "/a $b", "TF_SYSTEM_LIBS": "zlib"}),
        ("2.21.0", {"TF_NEED_CUDA": "1", "HERMETIC_CUDA_VERSION": "12.8.0", "TF_CUDA_CLANG": "0"}),
    ],
)
def test_what_configure_wrote_needs_no_raw_lines(sandbox, release, env):
    text = as_configure_wrote(sandbox.checkout(release), env)
    _, settings, written = adopted(sandbox, text, env={"PREFIX": "/unrelated"})
    assert written == options(text)
    assert not settings.keys() & {"extra_lines", "bazel", "defines"}


def test_lines_added_by_hand_become_settings_where_there_are_any(sandbox):
    local_cuda(sandbox)
    sandbox.file("tree/.bazelversion", "6.1.0\n")
    text = as_configure_wrote(sandbox) + (
        "build --define numa=true --copt=-DX -j 3\r\n"
        "build --action_env CPATH='${env:A} b' --linkopt=-lrt\n"
        "build --host_action_env CPATH='${env:A} b' --host_linkopt=-lrt\n"
        "startup --batch\n"
        "build:mine --some_option value\n"
        "try-import %workspace%/more.rc\n"
    )
    _, settings, written = adopted(sandbox, text)
    assert settings["extra_lines"] == [
        "build --copt=-DX",
        "build:mine --some_option=value",
        "try-import %workspace%/more.rc",
    ]
    assert (settings["jobs"], settings["defines"]) == (3, {"numa": "true"})
    assert (settings["linkopts"], settings["bazel"]["startup"]) == (["-lrt"], ["--batch"])
    for name in ("action_env", "host_action_env"):
        assert written.count(("build", f"--{name}=CPATH=${{env:A}} b")) == 1


def test_lines_whose_order_matters_stay_in_it(sandbox):
    text = as_configure_wrote(hermetic(sandbox)) + "build -c opt\nbuild --config=dbg\n"
    done, _, written = adopted(sandbox, text)
    assert written == options(text)
    assert "rc-differs" not in done.codes


def test_a_line_that_would_now_win_is_pointed_out(sandbox):
    text = as_configure_wrote(hermetic(sandbox), {"TF_NEED_CUDA": "1"})
    done, _, _ = adopted(sandbox, f"build --repo_env=HERMETIC_CUDA_VERSION=\n{text}")
    assert "rc-differs" in done.codes


def test_a_secret_is_left_out_and_the_rest_of_its_line_is_kept(sandbox):
    text = "build --remote_header x-api-key=hunter2 --keep_going\n"
    done, settings, _ = adopted(hermetic(sandbox), text)
    assert ("left-out" in done.codes, "hunter2" in done.stdout) == (True, False)
    assert "is left out: --remote_header=x-api-key=***" in done.stdout
    assert settings["extra_lines"] == ["build --keep_going"]


def test_a_path_of_another_machine_can_be_replaced(sandbox):
    text = "build --action_env PYTHON_BIN_PATH=/gone/python\nbuild --python_path=/gone/python\n"
    hermetic(sandbox).file(RC, text)
    assert sandbox.run("init", "--set=python.path=/typo").returncode == 2
    _, _, written = adopted(sandbox, text, "--set", "python.path=python3")
    assert "/gone" not in str(written)


def test_write_keeps_each_foreign_file_once_and_with_its_mode(sandbox):
    hermetic(sandbox).file(RC, "build -k\n").chmod(0o600)
    sandbox.file("tree/tf_configure.json", "{}")
    assert sandbox.run("write", "--json", "--set=starlark=1").codes.count("copy-kept") == 2
    assert (
        "copy-kept" not in sandbox.run("write", "--json", "--set=starlark=1", "--set=mkl=1").codes
    )
    sandbox.file(RC, "build -s\n")
    sandbox.plan().write()
    copies = sorted(sandbox.tree.glob("*.orig*"))
    assert [path.read_text() for path in copies] == ["build -k\n", "build -s\n", "{}"]
    assert copies[0].stat().st_mode & 0o777 == 0o600


def test_variables_that_only_the_tree_reads_are_kept_or_named(sandbox):
    env = {"TF_SYSROOT": "/s", "WHEEL_NAME": "tf_mine", "TF_NEED_SYCL": "1"}
    done = hermetic(sandbox).run("init", "--json", "--stdout", env=env)
    settings = yaml.safe_load(done.json["text"])
    assert settings["bazel"] == {"repo_env": {"TF_NEED_SYCL": "1", "TF_SYSROOT": "/s"}}
    assert (settings["wheel_name"], done.codes) == ("tf_mine", [])
    assert sandbox.run("init", "--json", "--no-fixes", env=env).codes.count("left-out") == 3


def test_init_writes_no_file_that_write_refuses(sandbox):
    hermetic(sandbox).file(
        "tree/third_party/systemlibs/syslibs_configure.bzl", "VALID_LIBS = ['a']"
    )
    assert "left-out" in sandbox.run("init", "--json", env={"TF_SYSTEM_LIBS": "b"}).codes
    assert sandbox.run("write", "--isolated").returncode == 0


def test_a_reference_to_a_variable_stays_one(sandbox):
    done = hermetic(sandbox).run("init", "--stdout", "--set=cache.disk=$HOME/c")
    assert yaml.safe_load(done.stdout)["cache"] == {"disk": "$HOME/c"}


def test_a_project_of_ones_own_is_told_of_the_installed_tensorflow(sandbox):
    done = sandbox.workspace().run("init")
    assert (done.returncode, "--set downstream.installed=" in done.stderr) == (2, True)


@pytest.mark.parametrize("end", ["\n", "\r"])
def test_of_two_jobs_lines_the_last_is_adopted_as_bazel_obeys_it(sandbox, end):
    _, settings, written = adopted(hermetic(sandbox), f"build --jobs=2{end}build --jobs 8{end}")
    assert (settings["jobs"], "extra_lines" in settings) == (8, False)
    assert [option for _, option in written if "--jobs" in option] == ["--jobs=8"]


def test_options_that_the_tools_do_not_get_become_a_setting_unless_it_must_be_exact(sandbox):
    _, settings, written = adopted(hermetic(sandbox), "build --linkopt=-lrt\n")
    assert settings["extra_lines"] == ["build --linkopt=-lrt"]
    assert ("build", "--host_linkopt=-lrt") not in written
    assert yaml.safe_load(sandbox.run("init", "--stdout").stdout)["linkopts"] == ["-lrt"]


def test_a_secret_in_an_rc_file_becomes_a_reference_to_its_variable(sandbox):
    text = "build --copt=-DA=hunter2-long --action_env=SIGNING_KEY=typed-in-here\n"
    hermetic(sandbox).file(RC, text)
    done = sandbox.run("init", "--json", env={"GITHUB_PAT": "hunter2-long"})
    assert "hunter2" not in done.stdout
    assert "typed-in" not in done.stdout
    settings = yaml.safe_load(done.json["text"])
    assert settings["extra_lines"] == ["build --copt=-DA=${env:GITHUB_PAT}"]
    assert settings["bazel"]["action_env"] == {"SIGNING_KEY": None}


@pytest.mark.parametrize("name", [".bazelrc", "other.rc"])
def test_the_generated_file_never_comes_to_import_itself(sandbox, name):
    hermetic(sandbox).file("tree/.bazelrc", "try-import %workspace%/.tf_configure.bazelrc\n")
    sandbox.file("tree/indirect.rc", "import %workspace%/.bazelrc\n")
    imports = [".tf_configure.bazelrc", *(["indirect.rc"] if name == "other.rc" else [])]
    text = "".join(f"try-import %workspace%/{each}\n" for each in imports)
    sandbox.file(f"tree/{name}", f"build --jobs=3\n{text}")
    done = sandbox.run("init", "--json", "--from-rc", name)
    assert ("rc-still-read" in done.codes) == (name == ".bazelrc")
    assert sandbox.run("write").returncode == 0
    assert not re.search(r"(?m)^(try-)?import", (sandbox.root / RC).read_text())
    assert "rc-import-cycle" not in sandbox.run("explain", "--json").codes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_rc_file_of_another_machine_gives_its_settings_with_warnings(sandbox, encoding):
    local_cuda(sandbox)
    env = {"TF_NEED_CUDA": "1", "TF_CUDA_PATHS": "{}/cuda", "TF_CUDA_COMPUTE_CAPABILITIES": "7.5"}
    text = as_configure_wrote(sandbox, env) + "build --jobs=3\n"
    file = sandbox.file("theirs.rc", text)
    here = yaml.safe_load(sandbox.run("init", "--stdout", "--from-rc", file).stdout)
    file.write_text(text.replace(str(sandbox.root), "/elsewhere"), encoding=encoding)
    done = sandbox.run("init", "--stdout", "--json", "--from-rc", file)
    assert (done.returncode, "not-found" in done.codes) == (0, True)
    assert "no-effect" not in done.codes
    there = yaml.safe_load(done.json["text"].replace("/elsewhere", str(sandbox.root)))
    assert there.keys() == here.keys()
    assert here["cuda"].items() <= there["cuda"].items()


def test_an_empty_file_is_not_taken_for_a_configuration(sandbox):
    done = hermetic(sandbox).run("init", "--from-rc", sandbox.file("empty.rc", ""))
    assert (done.returncode, "holds no options" in done.stderr) == (2, True)


def test_a_url_with_a_secret_is_left_out_and_the_rest_is_adopted(sandbox):
    text = "build --remote_cache=https://me:hunter2-long@cache.example --copt=-DAhunter2-long\n"
    done, settings, _ = adopted(hermetic(sandbox), text, env={"GITHUB_PAT": "hunter2-long"})
    assert ("left-out" in done.codes, "hunter2" in done.stdout) == (True, False)
    assert settings["extra_lines"] == ["build --copt=-DA${env:GITHUB_PAT}"]


def test_a_secret_stays_hidden_once_its_variable_has_changed_or_gone(sandbox):
    text = "build --define=db=first-secret --copt=-DA=second-secret.x --copt=-DB=plain\n"
    old = {"PASSWORD_PROD": "first-secret", "GITHUB_PAT": "second-secret"}
    hermetic(sandbox).file("tree/.bazelrc", "try-import %workspace%/.tf_configure.bazelrc\n")
    sandbox.file(RC, text)
    assert [sandbox.run(name, env=old).returncode for name in ("init", "write")] == [0, 0]
    diff = sandbox.run("write", "--diff", env=dict.fromkeys(old, "third-secret")).stdout
    explained = sandbox.run("explain", "--all").stdout
    for shown in (diff, explained):
        assert "-secret" not in shown
        assert all(part in shown for part in ("db=***", "-DA=***.x", "-DB=plain"))


def test_every_path_that_is_not_here_is_named_once(sandbox):
    text = (
        f"build --action_env=CPATH={sandbox.root}:/opt/their/include --copt=-I/opt/their/include\n"
        "build --linkopt=-L/opt/their/lib --copt=/arch:AVX --platforms=//my:platform\n"
        "build --remote_cache=grpc://cache.invalid/one/two --action_env=TMP=D:/temp\n"
        "import /home/them/more.rc\n"
        "try-import /home/them/optional.rc\n"
    )
    sandbox.checkout("2.21.0").file("theirs.rc", text)
    done = sandbox.run("init", "--from-rc", "../theirs.rc", "--json")
    assert done.returncode == 0
    missing = (finding for finding in done.json["findings"] if finding["code"] == "not-found")
    assert [(f["place"][-1], f["message"]) for f in missing] == [
        (line, f"{path} is not on this machine")
        for line, path in zip(
            "1234",
            ["/opt/their/include", "/opt/their/lib", "D:/temp", "/home/them/more.rc"],
            strict=True,
        )
    ]

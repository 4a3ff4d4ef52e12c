"""`init -- BAZEL_COMMAND`."""

import pytest
import yaml

from tests.fixes.trees import hermetic

WHEEL = "//tensorflow/tools/pip_package:wheel"


def adopted(sandbox, *words, env=None):
    done = sandbox.run("init", "--json", "--", *words, env=env)
    assert done.returncode == 0, done.stdout
    settings = yaml.safe_load(done.json["text"])
    del settings["version"]
    return settings, [f for f in done.json["findings"] if f["place"] == "command line"]


def test_options_become_the_settings_that_give_them(sandbox):
    settings, findings = adopted(
        sandbox.checkout("2.21.0"),
        *("bazel", "--output_base", "/base", "build", "--config=opt", "-j", "3", "--config=mkl"),
        *("--config", "monolithic", "--define=a=b", "--repo_env=HERMETIC_PYTHON_VERSION=3.12"),
        *("--verbose_failures", WHEEL[2:], "--copt", "-DNAME=a b", "--repo_env=WHEEL_NAME=mine"),
    )
    assert findings == []
    assert settings == {
        "bazel": {"startup": ["--output_base=/base"]},
        "configs": ["monolithic"],
        "defines": {"a": "b"},
        "extra_lines": ['build --verbose_failures --copt="-DNAME=a b"'],
        "jobs": 3,
        "mkl": True,
        "products": ["wheel"],
        "python": {"version": "3.12"},
        "wheel_name": "mine",
    }


@pytest.mark.parametrize(
    "words", [["bazel build -j 3"], ["./bazel-6.1.0-linux-x86_64", "build", "--jobs=3"]]
)
def test_the_command_may_be_quoted_or_name_a_downloaded_bazel(sandbox, words):
    assert adopted(sandbox.checkout("2.21.0"), *words) == ({"jobs": 3}, [])


def test_plain_cuda_with_its_gpus_becomes_the_cuda_settings(sandbox):
    hermetic(sandbox)
    gpus = "--repo_env=HERMETIC_CUDA_COMPUTE_CAPABILITIES=sm_89"
    settings, findings = adopted(sandbox, "build", "--config=cuda", "--config=cuda_wheel", gpus)
    assert (list(settings), findings) == (["cuda"], [])
    assert (settings["cuda"]["enabled"], settings["cuda"]["capabilities"]) == (True, ["sm_89"])


def test_a_cuda_config_turns_the_setting_on(sandbox):
    hermetic(sandbox)
    gpus = "--repo_env=HERMETIC_CUDA_COMPUTE_CAPABILITIES=sm_89"
    settings, findings = adopted(sandbox, "build", "--config=cuda_clang", gpus)
    assert findings == []
    assert settings == {"cuda": {"enabled": True, "clang": True, "capabilities": ["sm_89"]}}


def test_a_flag_still_wins_over_those_that_configure_wrote(sandbox):
    rc = "build:opt --copt=-O2\nbuild:opt --host_copt=-O2\nbuild --config=xla\n"
    sandbox.checkout("2.21.0").file("tree/.tf_configure.bazelrc", rc)
    settings, findings = adopted(sandbox, "build", "--config=opt", "--copt=-O1", "--config=mkl")
    assert (settings["extra_lines"], findings) == (["build:opt --copt=-O1"], [])
    assert (settings["cpu"], settings["configs"]) == ({"opt_flags": ["-O2"]}, ["xla"])


def test_an_option_that_the_command_itself_overrides_is_named(sandbox):
    sandbox.checkout("2.21.0")
    settings, findings = adopted(sandbox, "build", "--define=xla=off", "--config=xla")
    assert "overrides `--define=xla=off`" in findings[0]["message"]
    assert "defines" not in settings
    explained = sandbox.run("write", "--stdout").stdout
    assert "xla=off" not in explained.rpartition("--config=xla")[2]


def test_what_the_file_cannot_hold_is_named(sandbox):
    words = ("--nohome_rc", "build", "--remote_cache=https://me:hunter2@cache.invalid", "//my:own")
    settings, findings = adopted(sandbox.checkout("2.21.0"), *words)
    said = " ".join(finding["message"] for finding in findings)
    assert (settings, [finding["code"] for finding in findings]) == ({}, ["left-out"] * 2)
    assert all(word in said for word in ("--nohome_rc", "--remote_cache", "//my:own"))
    assert "hunter2" not in said


def test_an_rc_file_of_the_command_is_imported_but_never_the_generated_one(sandbox):
    ci = sandbox.checkout("2.21.0").file("tree/ci.rc", "build:ci --keep_going\n")
    words = ("--bazelrc=ci.rc", "--bazelrc=.tf_configure.bazelrc", "build", "--config=ci")
    settings, _ = adopted(sandbox, *words)
    assert settings["extra_lines"][0] == f"import {ci}"
    assert "--config=ci" in sandbox.run("write", "--stdout").stdout
    assert "tf_configure" not in str(settings)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["biuld"], "Did you mean build?"),
        (["CC=gcc", "bazel", "build"], "Set any variable before `tfcfg`"),
        (["query", "//..."], "not `bazel query`"),
    ],
)
def test_a_command_that_cannot_be_adopted_writes_nothing(sandbox, words, said):
    done = sandbox.checkout("2.21.0").run("init", "--", *words)
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr
    assert not (sandbox.tree / "tfcfg.yaml").exists()


def test_a_config_that_another_rc_file_may_define_is_kept(sandbox):
    _, findings = adopted(sandbox.checkout("2.21.0"), "build", "--config=mine")
    assert [finding["code"] for finding in findings] == ["undefined-bazel-config"]
    assert "--config=mine" in sandbox.run("write", "--stdout").stdout


def test_every_item_of_a_list_is_adopted_and_link_options_keep_their_order(sandbox):
    startup, links = ["--output_base=/base", "--batch"], ["-Xlinker", "-rpath", "-Xlinker", "/lib"]
    options = [f"--linkopt={word}" for word in links] + ["--define=a=1", "--define=b=2"]
    settings, findings = adopted(sandbox.checkout("2.21.0"), "bazel", *startup, "build", *options)
    assert findings == []
    assert settings == {
        "bazel": {"startup": startup},
        "defines": {"a": "1", "b": "2"},
        "linkopts": links,
    }

import json

import jsonschema
import pytest
import yaml

from tests.fixes.trees import hermetic, local_cuda

FILE = "tree/tfcfg.yaml"


def options(sandbox, *args, env=None):
    done = sandbox.run("write", "--json", "--stdout", *args, env=env)
    assert done.returncode == 0, done.stderr
    return [(item["command"], item["config"], item["option"]) for item in done.json["options"]]


def test_awkward_and_empty_values_give_the_same_options(sandbox):
    words = ["-DA='b'", '-DB="c"', "#d", "e:", "[f]", "null", "1.10", "~", "*g", "日本", "\udce9"]
    env = {
        "CC_OPT_FLAGS": " ".join(words),
        "PYTHON_LIB_PATH": "/a b/it's #1\u2028\x85 \\",
        "PYTHONPATH": "/x:/a b/it's #1\u2028\x85 \\",
        "PREFIX": "",
        "PROTOBUF_INCLUDE_PATH": "$(PREFIX)/include",
        "TF_SYSTEM_LIBS": " ",
        "TF_NEED_CUDA": "1",
        "LD_LIBRARY_PATH": "",
        "HERMETIC_CUDNN_VERSION": "9.10",
        "HERMETIC_PYTHON_VERSION": "3.12",
    }
    expected = options(hermetic(sandbox), "--set=fixes=[]", env=env)
    assert sandbox.run("init", "--no-fixes", env=env).returncode == 0
    assert options(sandbox, "--isolated") == expected


def test_an_empty_version_gives_the_same_options(sandbox):
    local_cuda(sandbox)
    env = {"TF_NEED_CUDA": "1", "TF_CUDA_PATHS": "{}/cuda", "TF_NCCL_VERSION": ""}
    expected = options(sandbox, "--set=fixes=[]", env=env)
    assert ("build", None, "--action_env=TF_NCCL_VERSION=") in expected
    sandbox.run("init", "--no-fixes", env=env)
    assert options(sandbox, "--isolated") == expected


def test_the_fixes_are_left_to_their_default_and_the_schema_accepts_the_file(sandbox):
    hermetic(sandbox).run("init", "--set", "jobs=auto", "--set", "cxx11_abi=0")
    text = (sandbox.root / FILE).read_text()
    schema = sandbox.tree / text.splitlines()[0].removeprefix("# yaml-language-server: $schema=")
    jsonschema.validate(yaml.safe_load(text), json.loads(schema.read_text()))
    assert "fixes" not in yaml.safe_load(text)
    for words, fixes in [
        (["--fix=repo-env"], None),
        (["--set=fixes=repo-env"], ["repo-env"]),
        (["--no-fixes"], []),
    ]:
        assert yaml.safe_load(sandbox.run("init", "--stdout", *words).stdout).get("fixes") == fixes


def test_a_file_is_replaced_only_by_force_and_then_unread(sandbox):
    file = hermetic(sandbox).file(FILE, "not: [yaml")
    done = sandbox.run("init")
    assert (done.returncode, "--force" in done.stderr, file.read_text()) == (2, True, "not: [yaml")
    assert sandbox.run("init", "--force").returncode == 0
    assert sandbox.run("write").returncode == 0


def test_a_path_inside_the_workspace_is_written_relative(sandbox):
    hermetic(sandbox).program("tree/tools/cc", "echo 'gcc (GCC) 12.1.0'")
    text = sandbox.run("init", "--stdout", "--set", "compiler.path=tools/cc").stdout
    assert yaml.safe_load(text)["compiler"] == {"path": "./tools/cc"}


def test_credentials_are_left_out(sandbox):
    env = {"CC_OPT_FLAGS": "-DFROM=https://ann:hunter2@example.com"}
    done = hermetic(sandbox).run("init", "--json", env=env)
    assert "left-out" in done.codes
    assert "hunter2" not in done.stdout + done.stderr + (sandbox.root / FILE).read_text()


def test_a_relative_path_from_a_variable_is_pointed_out(sandbox):
    assert "path-anchored" in hermetic(sandbox).run("init", "--json", env={"PREFIX": "usr"}).codes


def test_a_bad_variable_writes_nothing(sandbox):
    done = hermetic(sandbox).run("init", env={"TF_PYTHON_VERSION": "3.14"})
    assert (done.returncode, done.stderr.startswith("$TF_PYTHON_VERSION")) == (2, True)
    assert not (sandbox.root / FILE).exists()


@pytest.mark.parametrize("name", ["SIGNING_KEY", "GITHUB_PAT", "PASSWORD_PROD"])
def test_a_secret_from_the_environment_stays_in_its_variable(sandbox, name):
    env = {name: "zq81-Xk4+vw", "CC_OPT_FLAGS": "-O2 -DSTAMP=zq81-Xk4+vw"}
    words = [f"--set=bazel.action_env.{key}" for key in (f"A=${{env:{name}}}", "B=1")]
    done = hermetic(sandbox).run("init", "--json", *words, env=env)
    assert "zq81" not in done.stdout + done.stderr + (sandbox.root / FILE).read_text()
    settings = yaml.safe_load(done.json["text"])
    assert settings["cpu"]["opt_flags"] == ["-O2", f"-DSTAMP=${{env:{name}}}"]
    assert settings["bazel"]["action_env"] == {"A": f"${{env:{name}}}", "B": "1"}


def test_of_a_list_only_the_item_with_a_typed_secret_is_left_out(sandbox):
    done = hermetic(sandbox).run("init", "--json", "--set=defines={SIGNING_KEY: hunter22, a: b}")
    assert ("left-out" in done.codes, "hunter22" in done.stdout) == (True, False)
    assert yaml.safe_load(done.json["text"])["defines"] == {"a": "b"}

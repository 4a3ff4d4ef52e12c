"""The macros under real Bazel."""

import hashlib
import json
import sys
import tarfile
from pathlib import Path

from tests.starlark.conftest import MACROS, NEWEST, OLDEST, SETTINGS, USUAL, only_on
from tests.support.programs import REPOSITORY
from tfcfg.bazel.syntax import quote, split_line

AWKWARD = """GREETING="it's $5, \\"$(HOME)\\" \\\\ é\""""

REPORT = """\
load("@tfcfg_config//:defs.bzl", "COPTS", "CXXOPTS", "DEFINES", "HOST_COPTS", "TF_VERSION")

def _impl(ctx):
    constants = dict(
        copts = COPTS, host_copts = HOST_COPTS, cxxopts = CXXOPTS, defines = DEFINES,
        tensorflow = TF_VERSION, chosen = ctx.attr.chosen,
    )
    ctx.actions.write(ctx.outputs.out, json.encode(constants))

report = rule(_impl, attrs = {"chosen": attr.string_list(), "out": attr.output()})
"""
BUILD = f"""\
load("//{MACROS}:cc.bzl", "tfcfg_cc_binary", "tfcfg_cc_library", "tfcfg_op_library")
load("@tfcfg_config//:defs.bzl", "if_cuda", "if_mkl", "if_rocm")
load(":report.bzl", "report")

report(
    name = "report",
    out = "report.json",
    chosen = if_mkl(["mkl"], ["no mkl"]) + if_cuda(["cuda"]) + if_rocm(["rocm"]) + select({{
        "@tfcfg_config//:cuda": ["cuda setting"],
        "//conditions:default": [],
    }}),
)
tfcfg_cc_binary(name = "greet", srcs = ["greet.cc"], copts = ["-DOWN"], defines = ["ALSO_OWN"])
tfcfg_cc_library(name = "plain_c", srcs = if_mkl(["plain.c"], ["plain.c"]), copts = ["-Werror"])
tfcfg_op_library(name = "op.so", srcs = ["greet.cc"])
genrule(name = "uses_tool", outs = ["greeting"], cmd = "$(location greet) >$@", tools = ["greet"])
"""
FILES = {
    "BUILD": BUILD,
    "report.bzl": REPORT,
    "greet.cc": "#include <cstdio>\nint main() { std::puts(GREETING); }\n",
    "plain.c": "int zero(void) { return 0; }\n",
}


def constants(project):
    project.bazel("build", "//:report")
    return json.loads((project.root / "bazel-bin/report.json").read_text())


def compiler_arguments(project, target, *options):
    query = f"mnemonic(CppCompile, deps({target}))"
    answer = project.bazel("aquery", "--output=jsonproto", *options, query).stdout
    # A tool is compiled twice, with and without -fPIC.
    return json.loads(answer)["actions"][0]["arguments"]


def with_lines(*options):
    lines = [f"build {quote(option)}" for option in options]
    return f"{SETTINGS}extra_lines: {json.dumps(lines)}\n"


def test_the_constants_the_rc_file_and_the_compiler_agree(project):
    # The stand-in for Bazel 9's C++ rules does not unescape attributes.
    define = AWKWARD if project.server.major < 9 else "GREETING=0"
    opt_flags = ["-O3", '-DOPT="a b\'$c"']
    settings = with_lines(f"--copt=-D{define}", "--cxxopt=-D_GLIBCXX_USE_CXX11_ABI=0")
    project.vendored(FILES, f"{settings}cpu: {{opt_flags: {json.dumps(opt_flags)}}}\n")

    found = constants(project)
    assert found["copts"] == found["host_copts"] == opt_flags
    assert found["defines"] == [define, "_GLIBCXX_USE_CXX11_ABI=0"]
    assert found["cxxopts"] == ["-std=c++17"]

    rc = list(map(split_line, (project.root / ".tf_configure.bazelrc").read_text().splitlines()))
    assert all(["build:opt", f"--copt={flag}"] in rc for flag in opt_flags)
    assert ["build", f"--copt=-D{define}"] in rc

    arguments = compiler_arguments(project, "//:greet", "--config=opt")
    assert [word for word in arguments if word in opt_flags] == opt_flags
    assert {"-D_GLIBCXX_USE_CXX11_ABI=0", "-std=c++17", "-DOWN", "-DALSO_OWN"} <= set(arguments)
    # Once from the rc file and once from the macro. aquery prints other bytes as Latin-1.
    greetings = [word for word in arguments if word.startswith("-DGREETING")]
    assert len(greetings) == 2
    assert len(set(greetings)) == 1
    assert greetings[0] in (f"-D{define}", f"-D{define}".encode().decode("latin-1"))


@only_on(OLDEST, USUAL)
def test_the_macros_alone_carry_an_awkward_define_to_the_program(project):
    project.vendored(FILES, with_lines(f"--copt=-D{AWKWARD}"))
    (project.root / ".bazelrc").write_text("")
    assert project.bazel("run", "//:greet").stdout == 'it\'s $5, "$(HOME)" \\ é\n'


@only_on(OLDEST, USUAL)
def test_a_tool_gets_no_flags_of_the_target(project):
    project.vendored(FILES, SETTINGS + "extra_lines: ['build:opt --copt=-mavx512f']\n")
    assert "-mavx512f" in constants(project)["copts"]
    assert "-mavx512f" in compiler_arguments(project, "//:greet", "--config=opt")
    for_tool = compiler_arguments(project, "//:uses_tool", "--config=opt")
    assert "-std=c++17" in for_tool
    assert "-mavx512f" not in for_tool


@only_on(USUAL)
def test_a_c_file_gets_no_cxx_standard(project):
    project.vendored(FILES)
    project.bazel("build", "//:plain_c")


def test_an_edit_is_picked_up(project):
    project.vendored(FILES)
    assert constants(project)["chosen"] == ["no mkl"]
    path = project.root / "tf_configure.json"
    changes = {"tensorflow": "2.9", "mkl": True, "cuda": True, "a_later_field": 1}
    # As an editor on Windows may save it.
    path.write_text(json.dumps(json.loads(path.read_text()) | changes) + "\r\n", "utf-8-sig")
    found = constants(project)
    assert (found["tensorflow"], found["chosen"]) == ("2.9", ["mkl", "cuda", "cuda setting"])


def test_a_file_that_cannot_be_used_names_the_repair(project):
    project.vendored(FILES)
    constants(project)
    path = project.root / "tf_configure.json"
    good = json.loads(path.read_text())
    gone = {"path": "/nowhere/tensorflow", "library": "libtensorflow_framework.so.2"}
    for text, complaint in [
        ("<<<<<<< HEAD\n", "Run `tfcfg write`"),
        ("[]", "is not the JSON that tfcfg writes.\nRun `tfcfg write`"),
        (json.dumps(good | {"version": 0}), "is not the JSON that tfcfg writes"),
        (json.dumps(good | {"copts": [1]}), "has no valid `copts`.\nRun `tfcfg write`"),
        (json.dumps({"version": 2}), f"Upgrade the macros with `tfcfg vendor '{MACROS}'`"),
        (json.dumps(good | {"installed": gone}), "Install it, then run `tfcfg write`"),
    ]:
        path.write_text(text)
        assert complaint in project.refusal("build", "//:report")
    path.unlink()
    assert "does not exist.\nRun `tfcfg write`" in project.refusal("build", "//:report")
    project.tfcfg("write")
    assert constants(project)["tensorflow"] == "2.21"


@only_on(USUAL)
def test_an_op_without_an_installed_tensorflow_names_the_setting(project):
    project.vendored(FILES)
    assert "Set `downstream.installed`" in project.refusal("build", "//:op.so")


@only_on(USUAL)
def test_the_generated_repository(project, snapshot):
    project.vendored(FILES, with_lines(f"--copt=-D{AWKWARD}") + "mkl: true\n")
    location = project.bazel("query", "--output=location", "@tfcfg_config//:mkl").stdout
    folder = Path(location.partition("/BUILD:")[0])
    for name in ("BUILD", "defs.bzl"):
        assert (folder / name).read_text() == snapshot(name=name)


def test_drift_is_caught_and_repaired(project):
    build = f'load("//{MACROS}:defs.bzl", "tfcfg_update")\ntfcfg_update(name = "x")\n'
    project.vendored({"tools/BUILD.bazel": build})
    test = ("test", "--test_output=errors", "--test_env=CC_OPT_FLAGS=-Oz", "//tools:x_test")
    project.bazel(*test)

    # No file that Bazel tracks changes here, so a cached result would pass.
    (project.root / "tfcfg.yaml").write_text(SETTINGS + "cpu: {opt_flags: [-O1]}\n")
    (project.root / "tf_configure.json").unlink()
    report = project.refusal(*test)
    assert "+build:opt --copt=-O1" in report
    assert "run: bazel run //tools:x\n" in report
    assert not (project.root / "tf_configure.json").exists()

    project.bazel("run", "//tools:x")
    assert json.loads((project.root / "tf_configure.json").read_text())["copts"] == ["-O1"]
    project.bazel(*test)


@only_on(OLDEST, NEWEST)
def test_update_takes_an_interpreter_a_file_and_profiles(project):
    build = f"""\
load("//{MACROS}:defs.bzl", "tfcfg_update")
tfcfg_update(name = "x", python = "my env/bin/python", settings = "ci.yaml", profiles = ["it's"])
tfcfg_update(name = "lacking", python = "/usr/bin/false")
"""
    profile = "profiles: {it's: {cpu: {opt_flags: [-O1]}}}\n"
    project.vendored({"a/b/BUILD": build, "a/b/ci.yaml": SETTINGS + profile})
    (project.root / "my env").symlink_to(sys.prefix)
    project.bazel("run", "//a/b:x")
    assert json.loads((project.root / "tf_configure.json").read_text())["copts"] == ["-O1"]
    project.bazel("test", "//a/b:x_test")
    assert "/usr/bin/false cannot import tfcfg" in project.refusal("run", "//a/b:lacking")


@only_on(USUAL)
def test_update_finds_the_interpreter_of_a_linked_command(project, tmp_path):
    """As pipx installs it. The macros are at the top of the workspace here."""
    build = 'load(":defs.bzl", "tfcfg_update")\ntfcfg_update(name = "x")\n'
    project.vendored({"BUILD": build}, folder=".")
    (tmp_path / "tfcfg").symlink_to(Path(sys.executable).with_name("tfcfg"))
    (tmp_path / "python3").write_text(f'#!/bin/sh\nexec {sys.executable} -S "$@"\n')
    (tmp_path / "python3").chmod(0o755)
    (project.root / "tfcfg.yaml").write_text(f"{SETTINGS}python: {{path: {sys.executable}}}\n")
    assert "TensorFlow" in project.bazel("run", "//:x", path=f"{tmp_path}:/usr/bin:/bin").stdout


@only_on(USUAL)
def test_update_returns_to_the_environment_of_the_last_write(project, tmp_path):
    project.vendored({"BUILD": f'load("//{MACROS}:defs.bzl", "tfcfg_update")\ntfcfg_update("x")\n'})
    (tmp_path / "python3").symlink_to("/usr/bin/false")
    project.bazel("test", "//:x_test", path=f"{tmp_path}:/usr/bin:/bin")


def test_the_example(project):
    project.example(project.server.mode)
    committed = (project.root / "tf_configure.json").read_text()
    project.tfcfg("write", "--isolated")
    assert (project.root / "tf_configure.json").read_text() == committed
    printed = project.bazel("run", "--config=opt", "//:report").stdout
    assert printed == "TensorFlow 2.21, C++ 201703, ABI 1\nwith MKL\n"
    (project.root / "tf_configure.json").unlink()
    project.bazel("run", "//tools:configure")
    project.bazel("test", "//tools:configure_test")


@only_on(OLDEST)
def test_workspace_example_works_with_an_archive(project, tmp_path):
    project.example("workspace")
    archive = tmp_path / "tfcfg-0.2.0.tar.gz"
    with tarfile.open(archive, "w:gz") as tar:
        for name in ("WORKSPACE", "starlark"):
            tar.add(REPOSITORY / name, f"tfcfg-0.2.0/{name}")
    text = (REPOSITORY / "WORKSPACE.example").read_text()
    text = text.replace("<its SHA-256>", hashlib.sha256(archive.read_bytes()).hexdigest())
    (project.root / "WORKSPACE").write_text(text)
    done = project.bazel("run", f"--distdir={tmp_path}", "//:report")
    assert done.stdout.startswith("TensorFlow 2.21")


@only_on(OLDEST)
def test_private_files_cannot_be_loaded(project):
    project.vendored({"BUILD": f'load("//{MACROS}:private/quoting.bzl", "quote")\n'})
    assert "is not visible for loading" in project.refusal("build", "//:all")

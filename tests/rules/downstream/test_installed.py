import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.rules.downstream.conftest import NEW_ABI, OLD_ABI, STRING_VIEW, config_of, refusal
from tests.starlark.test_installed import install as install_small_package
from tests.support.command import TFCFG
from tests.support.programs import REPOSITORY, require_program
from tests.support.sandbox import codes, lines
from tfcfg.host.installation import installed_flags


@pytest.mark.parametrize(
    ("package", "release", "standard", "abi"),
    [
        (("2.22.0rc1",), "2.22.0", 17, "1"),
        (("2.21.0.dev20250901", NEW_ABI, "so.2", "tensorflow", "tf_nightly"), "2.21.0", 17, "1"),
        (("2.9.1", OLD_ABI), "2.9.1", 14, "0"),
        (("2.8.0", NEW_ABI + STRING_VIEW), "2.8.0", 17, "1"),
        (("1.15.5", OLD_ABI, "so.1", "tensorflow_core"), "1.15.5", 11, "0"),
        (("1.13.1", OLD_ABI, "so"), "1.13.1", 11, "0"),
        (("2.16.2", OLD_ABI, "2.dylib"), "2.16.2", 17, None),
    ],
)
def test_the_files_decide(sandbox, install, package, release, standard, abi):
    plan = sandbox.plan(install(*package))
    defines = ["EIGEN_MAX_ALIGN_BYTES=32", *([f"_GLIBCXX_USE_CXX11_ABI={abi}"] if abi else [])]
    config = config_of(plan)
    assert (config["tensorflow"], config["defines"]) == (release, defines)
    assert config["cxxopts"] == [f"-std=c++{standard}"]
    assert {f"build --cxxopt=-D{define}" for define in defines} <= set(lines(plan))
    assert not plan.findings


@pytest.mark.parametrize(
    "record", ["tensorflow_cpu-2.21.0.dist-info", "tensorflow-2.21.0.egg-info"]
)
def test_a_system_package_needs_no_list_of_files(sandbox, install, record):
    values = install("2.21.0")
    shutil.rmtree(sandbox.root / "site/tensorflow-2.21.0.dist-info")
    (sandbox.root / "site" / record).mkdir()
    assert sandbox.plan(values).release == "2.21.0"


def test_an_interpreter_is_asked_where_to_look_and_becomes_the_default(sandbox, install):
    install("2.21.0")
    script = f'PYTHONPATH="{sandbox.root}/site" exec "{sys.executable}" "$@"'
    python = str(sandbox.program("env/python", script))
    plan = sandbox.plan({"downstream.installed": python})
    assert (plan.release, plan.facts["python.path"]) == ("2.21.0", python)


def test_clang_is_used_only_if_asked_for(sandbox, install):
    values = install("2.21.0")
    assert sandbox.plan(values | {"compiler.path": "clang"}).facts["compiler.family"] == "clang"
    (sandbox.root / "bin/clang").unlink()
    assert not any("CC=" in line for line in lines(sandbox.plan(values)))


def test_another_release_in_the_settings_is_doubted(sandbox, install):
    plan = sandbox.plan(install("2.21.0") | {"tensorflow": "2.15"})
    assert (plan.release, codes(plan.findings)) == ("2.21.0", ["release-mismatch"])


def test_the_setting_means_nothing_in_a_checkout(sandbox, install):
    values = install("2.15.0")
    plan = sandbox.checkout("2.21.0").plan(values)
    assert plan.release == "2.21.0"
    assert "no-effect" in codes(plan.findings)


def test_the_committed_file_is_the_same_wherever_tensorflow_is(sandbox, install):
    values = install("2.21.0")
    plan = sandbox.plan(values)
    plan.write()
    package = sandbox.tree / config_of(plan)["installed"]["path"]
    assert package.resolve() == sandbox.root / "site/tensorflow"
    moved = (sandbox.root / "site").rename(sandbox.root / "elsewhere")
    assert config_of(sandbox.plan(values | {"downstream.installed": str(moved)})) == config_of(plan)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "env\n.tf_configure.d\n"),
        ("docs\r\nold", "docs\r\nold\r\nenv\r\n.tf_configure.d\r\n"),
        ("env/\n.tf_configure.d\n", "env/\n.tf_configure.d\n"),
    ],
)
def test_a_venv_in_the_workspace_is_hidden_from_bazel(sandbox, install, before, after):
    values = install("2.21.0") | {"downstream.installed": str(sandbox.tree / "env")}
    sandbox.file("tree/env/pyvenv.cfg")
    (sandbox.tree / "env/lib/python3.11").mkdir(parents=True)
    (sandbox.root / "site").rename(sandbox.tree / "env/lib/python3.11/site-packages")
    ignore = sandbox.file("tree/.bazelignore", before)
    sandbox.plan(values).write()
    assert ignore.read_bytes() == after.encode()
    assert sandbox.plan(values).write() == []


@pytest.mark.parametrize(("rc", "added"), [("", True), ("build -c dbg\n", False)])
def test_the_build_is_optimised_and_no_test_is_filtered_out(sandbox, rc, added):
    sandbox.workspace(f"{rc}try-import %workspace%/.tf_configure.bazelrc\n")
    found = lines(sandbox.plan({"tensorflow": "2.21"}))
    assert ("build:opt --compilation_mode=opt" in found) == added
    assert "build --compilation_mode=opt" not in found
    assert not [line for line in found if line.startswith("test")]


@pytest.mark.parametrize(
    ("suffix", "library"),
    [("so.2", "-l:libtensorflow_framework.so.2"), ("2.dylib", "-ltensorflow_framework.2")],
)
def test_flags_for_other_build_systems(sandbox, install, suffix, library):
    install("2.21.0", suffix=suffix)
    flags, package = installed_flags(sandbox.root / "site"), sandbox.root / "site/tensorflow"
    assert flags.compile_flags[:2] == (f"-I{package}/include", "-std=c++17")
    assert (flags.release, flags.link_flags) == ("2.21.0", (f"-L{package}", library))


def test_refusals(sandbox, install, snapshot):
    values = install("2.21.0")
    library = sandbox.root / "site/tensorflow/libtensorflow_framework.so.2"
    messages = [
        refusal(sandbox, values | {"cxx11_abi": False}),
        refusal(sandbox, values | {"downstream.checkout": "tf"}),
        refusal(sandbox, {"downstream.installed": str(sandbox.root / "missing")}),
        refusal(sandbox, {"downstream.installed": str(sandbox.root / "bin")}),
    ]
    for damage in (
        lambda: library.write_bytes(b""),
        library.unlink,
        lambda: install("2.20.0", name="tensorflow_cpu"),
    ):
        damage()
        messages.append(refusal(sandbox, values))
    assert "\n".join(messages) == snapshot


@pytest.mark.parametrize("inside", ["", "/lib/python3.11/site-packages"])
def test_an_environments_folder_gives_its_interpreter(sandbox, install, inside):
    install("2.21.0")
    script = f'PYTHONPATH="{sandbox.root}/site" exec "{sys.executable}" "$@"'
    python = sandbox.program("env/bin/python", script)
    sandbox.file("env/pyvenv.cfg")
    sandbox.file("env/lib/python3.11/site-packages/README")
    plan = sandbox.plan({"downstream.installed": f"{sandbox.root}/env{inside}", "starlark": True})
    assert plan.facts["python.path"] == str(python)
    assert f"common --repo_env=TFCFG_INSTALLED={python}" in lines(plan)


@pytest.mark.parametrize(("prefix", "provider"), [("# ", "machine"), ("", "download")])
def test_the_hermetic_switch_counts_only_with_its_toolchains(sandbox, install, prefix, provider):
    values = install("2.21.0") | {"extra_lines": ["common --repo_env=USE_HERMETIC_CC_TOOLCHAIN=1"]}
    toolchain = "@rules_ml_toolchain//cc:linux_x86_64_linux_x86_64"
    sandbox.file("tree/WORKSPACE", f'{prefix}register_toolchains("{toolchain}")\n')
    assert sandbox.plan(values).resolved.compilers.target.provider == provider


def test_cmake_builds_with_the_manuals_lines(tmp_path):
    venv, project = tmp_path / "my venv", tmp_path / "project"
    install_small_package(venv)
    manual = (REPOSITORY / "docs/custom-ops.md").read_text("utf-8")
    project.mkdir()
    (project / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.19)\nproject(ops CXX)\nadd_executable(running_max a.cc)\n"
        + manual.partition("```cmake\n")[2].partition("```")[0]
    )
    (project / "a.cc").write_text(
        '#include "tensorflow/core/release.h"\n'
        "static_assert(EIGEN_MAX_ALIGN_BYTES == 64);\nint main() { return release(); }\n"
    )
    cmake = require_program("cmake")
    env = {"PATH": f"{Path(TFCFG).parent}:/usr/bin:/bin"}
    for words in ([f"-DPython_EXECUTABLE={venv}/bin/python", "."], ["--build", "."]):
        done = subprocess.run([cmake, *words], cwd=project, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def test_the_flags_command_prints_both_halves_or_refuses(sandbox, install):
    site = install("2.21.0")["downstream.installed"]
    flags = installed_flags(site)
    printed = sandbox.run("flags", "--installed", site).stdout
    assert shlex.split(printed) == [*flags.compile_flags, *flags.link_flags]
    facts = sandbox.run("flags", "--installed", site, "--only=link", "--json").json["facts"]
    assert (facts["release"], facts["flags"]) == ("2.21.0", list(flags.link_flags))
    for words in ([], ["--installed", site, "--target=host"], ["--target=host", "--only=link"]):
        assert "Give either --target" in sandbox.run("flags", *words).stderr

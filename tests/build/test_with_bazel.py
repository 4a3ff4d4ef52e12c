"""`build` and `doctor --deep`, with real Bazel and GCC."""

import hashlib
import io
import json
import platform
import subprocess
import sys
import tarfile

import pytest

from tests.build.projects import CC, CORE2, IMPORT, OWN, finding
from tests.build.small_tensorflow import small_tensorflow

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the flags are x86-64's")

SETUPS = [("6.5.0", "workspace"), ("7.7.1", "bzlmod"), ("9.0.0", "bzlmod")]
MAIN = "int main(void) { return 0; }\n"
# What doctor finds depends on this machine's disk and Python, and has its own tests.
WITHOUT_DOCTOR = ("--skip", "doctor")


@pytest.mark.parametrize(
    ("version", "mode", "release"),
    [(*SETUPS[0], "2.15.0"), (*SETUPS[1], "2.21.0"), (*SETUPS[2], "2.21.0")],
)
def test_each_route_gives_a_wheel_that_pip_installs(real, tmp_path, version, mode, release):
    project = real(version, mode)
    settings = "wheel_name: mine\nwheel_version: +no-avx\n"
    settings += "extra_lines: [build --symlink_prefix=/]\n"  # The script needs bazel-bin anyway.
    project.fill(small_tensorflow(release, project.server, settings))
    done = project.run("build", *WITHOUT_DOCTOR, "--out", tmp_path / "my results")
    assert done.returncode == 0, done.stderr
    (wheel,) = done.json["artifacts"]
    assert f"my results/mine-{release}+no.avx-cp3" in wheel["path"]
    (build,) = json.loads((tmp_path / "my results/tfcfg-build.json").read_text())["builds"]
    assert [facts["arch"] for facts in build["verify"].values()] == ["x86_64"]
    assert build["tools"]["bazel"] == version
    subprocess.run(["sha256sum", "-c", "SHA256SUMS"], cwd=tmp_path / "my results", check=True)
    if release == "2.15.0":  # This wheel was rewritten, to get its version.
        pytest.importorskip("pip")
        install = ["install", "--no-index", "--target", tmp_path / "site", wheel["path"]]
        subprocess.run([sys.executable, "-m", "pip", *install], check=True)
        assert (tmp_path / f"site/mine-{release}+no.avx.dist-info").is_dir()


@pytest.mark.parametrize(("version", "mode"), SETUPS)
def test_deep_names_the_targets_at_fault_and_changes_nothing(real, version, mode):
    targets = """
cc_binary(name = "wide", srcs = ["main.c"], copts = ["-mavx2"])
cc_library(name = "guarded", srcs = ["gemm_avx512.c"], copts = ["-mavx512f"])
genrule(name = "slow", outs = ["slow.h"], cmd = "exit 1")
cc_library(name = "late", srcs = ["late.c", "slow.h"], copts = ["-mno-such-thing"])
cc_library(name = "manual", srcs = ["main.c"], copts = ["-mmanual"], tags = ["manual"])
cc_library(name = "excluded", srcs = ["main.c"], copts = ["-mexcluded"])
"""
    files = dict.fromkeys(["main.c", "gemm_avx512.c", "late.c"], MAIN)
    files |= {"BUILD": CC + targets, "core2.yaml": CORE2, ".tf_configure.bazelrc": "build --old\n"}
    project = real(version, mode).fill(files)
    done = project.run("doctor", "--deep", "--target", "core2.yaml", "--", "//...", "-//:excluded")
    assert done.returncode == 1
    rejected = finding(done, "compiler-flag-rejected")["message"]
    assert rejected.endswith("-mno-such-thing, in //:late")
    beyond = finding(done, "action-beyond-target")["message"]
    assert beyond.startswith("-mavx2 turns on")
    assert beyond.endswith("in 1 file of //:wide")
    assert finding(done, "chosen-at-run-time")["message"].endswith("//:guarded")
    assert (project.root / ".tf_configure.bazelrc").read_text() == "build --old\n"


@pytest.mark.parametrize(("version", "mode"), SETUPS[:2])
def test_a_sample_is_compiled_only_where_nothing_must_be_generated(real, version, mode):
    library = """
package(default_visibility = ["//visibility:public"])
genrule(name = "slow", outs = ["slow.h"], cmd = "echo hours >&2; exit 1")
cc_library(name = "a_late", srcs = ["fine.c", "slow.h"])
cc_library(name = "broken", srcs = ["broken.c"])
"""
    files = {
        "WORKSPACE": 'local_repository(name = "dep", path = "dep")',
        "dep/WORKSPACE": "",
        "dep/MODULE.bazel": 'module(name = "dep")',
        "dep/BUILD": library,
        "dep/fine.c": "int fine;\n",
        "dep/broken.c": "#error does not compile here\n",
        "main.c": MAIN,
        "BUILD": 'cc_binary(name = "main", srcs = ["main.c"], '
        'deps = ["@dep//:a_late", "@dep//:broken"])',
    }
    if mode == "bzlmod":
        files["MODULE.bazel"] = (
            'bazel_dep(name = "dep")\nlocal_path_override(module_name = "dep", path = "dep")'
        )
    done = real(version, mode).fill(files).run("build", *WITHOUT_DOCTOR, "--", "//:main")
    assert done.json["variants"][0]["status"] == "stopped by a check"
    assert "does not compile here" in done.json["findings"][-1]["evidence"]
    assert "hours" not in done.stderr


def test_deep_sees_another_compiler_and_a_tool_with_the_targets_flags(real):
    flags = ["-march=x86-64", "-mtune=core2", "-mcx16", "-msahf", "-msse3", "-mssse3"]
    targets = f"""
cc_binary(name = "tool", srcs = ["main.c"], copts = {flags})
genrule(name = "made", outs = ["made.c"], tools = [":tool"], cmd = "touch $@")
cc_library(name = "uses", srcs = ["made.c"])
"""
    project = real(*SETUPS[2]).fill({"BUILD": CC + targets, "main.c": MAIN, "core2.yaml": CORE2})
    # On Bazel 9 the stand-in rules always run GCC.
    options = ["--target", "core2.yaml", "--set", "compiler.path=clang"]
    done = project.run("doctor", "--deep", *options, "--", "//:uses")
    assert "but Bazel runs GCC" in finding(done, "other-compiler-runs")["message"]
    assert finding(done, "tools-get-target-flags")["message"].endswith("in //:tool")


def test_a_reason_that_keep_going_makes_a_warning_is_still_found(real):
    targets = """
constraint_setting(name = "kind")
constraint_value(name = "other", constraint_setting = ":kind")
filegroup(name = "x", target_compatible_with = [":other"])
"""
    project = real(*SETUPS[1]).fill({"BUILD": targets})
    done = project.run("build", *WITHOUT_DOCTOR, "--", "--keep_going", "//:x")
    assert "//:x is incompatible" in done.json["findings"][-1]["evidence"]


def test_a_filled_cache_lets_an_offline_build_go_on(real, tmp_path):
    archive = tmp_path / "dep.tar"
    with tarfile.open(archive, "w") as members:
        members.addfile(tarfile.TarInfo("data.txt"), io.BytesIO())
    sha256 = hashlib.sha256(archive.read_bytes()).hexdigest()
    workspace = f"""
load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_archive")
http_archive(name = "fetched", urls = ["{archive.as_uri()}"], sha256 = "{sha256}",
             build_file_content = "exports_files(['data.txt'])")
"""
    files = {
        "WORKSPACE": workspace,
        "BUILD": 'filegroup(name = "data", srcs = ["@fetched//:data.txt"])',
        ".bazelrc": IMPORT,
        "tfcfg.yaml": f"{OWN}cache: {{repository: {tmp_path}/cache, offline: true}}\n",
    }
    project = real(*SETUPS[0]).fill(files)
    missing = project.run("build", *WITHOUT_DOCTOR)
    assert missing.returncode == 1
    listed = f"dep.tar, for @fetched\n  sha256 {sha256}\n  {archive.as_uri()}"
    assert finding(missing, "downloads-disabled")["evidence"] == listed
    # The tests' own rc file forbids downloads too, even of this local file.
    filled = project.run("build", "--fetch", "--", "--noexperimental_repository_disable_download")
    assert filled.returncode == 0, filled.stderr
    archive.unlink()
    (artifact,) = project.run("build", *WITHOUT_DOCTOR).json["artifacts"]
    assert artifact["path"].endswith("data.txt")


@pytest.mark.parametrize("skip", [(), ("--skip", "deep")])
def test_every_missing_archive_is_listed_at_once(real, tmp_path, skip):
    rules = 'bazel_dep(name = "rules_cc", version = "0.0.9")\n'
    rules += 'get = use_repo_rule("@bazel_tools//tools/build_defs/repo:http.bzl", "http_archive")\n'
    for name in "ab":
        urls = [(tmp_path / mirror / f"{name}.zip").as_uri() for mirror in ("one", "two")]
        rules += f'get(name = "{name}", urls = {urls}, sha256 = "{name * 64}")\n'
    files = {"MODULE.bazel": rules, "BUILD": 'filegroup(name = "x", srcs = ["@a//:x", "@b//:x"])'}
    done = real(*SETUPS[1]).fill(files).run("build", *WITHOUT_DOCTOR, *skip)
    found = finding(done, "downloads-disabled")
    assert "2 archives" in found["message"]
    for text in ("a.zip, for @", "b" * 64, urls[1]):
        assert text in found["evidence"]

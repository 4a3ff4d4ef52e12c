"""Toolchains, contradictions, glibc and Xcode."""

import platform

import pytest

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="Arm is the other machine")

CONFIGS = """
build:elinux --crosstool_top=@local_config_embedded_arm//:toolchain
build:elinux --host_crosstool_top=@bazel_tools//tools/cpp:toolchain
build:arm64 --config=elinux --cpu=aarch64
build:armhf --config=elinux --cpu=armhf --platforms=//platforms:linux_armhf
build:cross --cpu=aarch64 --crosstool_top=//cc:suite --host_crosstool_top=//cc:suite
build:android --cpu=arm64-v8a --crosstool_top=//external:android/crosstool
build:container --crosstool_top=@sigbuild-r2.14_config_cuda//crosstool:toolchain
build:official --crosstool_top=@local_config_cuda//crosstool:toolchain --repo_env=TF_SYSROOT=/no/dt9
build:llvm --repo_env=CC=/no/llvm-18/bin/clang
build:avx --copt=-mavx
build:msvc --copt=/arch:AVX
build:mac --cpu=darwin_arm64
build:acl --define=build_with_mkl_aarch64=true
build:xcode --action_env DEVELOPER_DIR=/no/Xcode.app
build:apple --crosstool_top=@local_config_apple_cc//:toolchain
"""
SUITE = """
cc_toolchain_suite(name = "suite", toolchains = {"aarch64": ":arm", "k8": ":intel"})
cc_toolchain(name = "arm", toolchain_config = ":arm_config")
cc_toolchain(name = "intel", toolchain_config = ":intel_config")
config(name = "arm_config", builtin_sysroot = "ROOT/dt10/", tool_paths = {"gcc": "wrapper.sh"})
config(name = "intel_config", tool_paths = {"gcc": "ROOT/llvm/clang"})
config(name = "unused", builtin_sysroot = "/no/such")
"""
CLASH = "contradictory-options"


@pytest.fixture
def tree(clinic):
    clinic.checkout("2.19", CONFIGS).file("tree/cc/BUILD", SUITE.replace("ROOT", str(clinic.root)))
    toolchain = 'name = "aarch64_linux_toolchain", strip_prefix = "arm-gnu-toolchain-11.3.rel1"'
    clinic.file("tree/tensorflow/workspace2.bzl", f"tf_http_archive({toolchain})")
    clinic.compiler("Clang 18.1.8")
    return clinic


def examine(clinic, *configs, **values):
    return clinic.examine({"configs": list(configs), "fixes": ["all"], **values})


def test_the_paths_of_a_toolchain_in_the_tree(tree):
    text = tree.scrub(examine(tree, "cross").about("toolchain-not-here"))
    assert "needs <root>/dt10 and <root>/llvm/clang, which" in text
    tree.file("dt10/include/stdio.h")
    tree.file("llvm/clang")
    assert examine(tree, "cross").errors == []


def test_a_containers_toolchain_is_needed_here_only_without_remote_execution(tree):
    if tree.host().exists("/dt9"):
        pytest.skip("this is such a container")
    assert examine(tree, "container").errors == ["toolchain-not-here"]
    assert examine(tree, "container", extra_lines=["build --remote_executor=farm"]).errors == []


@pytest.mark.parametrize(("release", "errors"), [("2.17", ["toolchain-not-here"]), ("2.19", [])])
def test_a_sysroot_that_a_config_names(clinic, release, errors):
    findings = examine(clinic.checkout(release, CONFIGS), "official")
    assert findings.errors == errors
    change = findings.change_for("toolchain-not-here")
    assert change == {"extra_lines+": ["build --repo_env=TF_SYSROOT="]}


def test_a_missing_compiler_for_the_tools_of_a_cross_build(tree):
    findings = examine(tree, "arm64", "llvm")
    assert "the build's own tools with /no/llvm-18/bin/clang" in findings.about(
        "compiler-not-found"
    )
    assert findings.change_for("compiler-not-found") == {"compiler.path": "clang"}


def test_android_needs_its_ndk(tree):
    assert "NDK" in examine(tree, "android").about("not-found")
    tree.environ["ANDROID_NDK_HOME"] = "/ndk"
    assert examine(tree, "android").errors == []


@pytest.mark.parametrize(
    ("configs", "words", "kept"),
    [
        (["arm64", "avx"], "-mavx to a compiler for aarch64", ["arm64"]),
        (["arm64", "msvc"], "/arch:AVX to a compiler for Linux", ["arm64"]),
        (["avx", "mac"], "only on macOS", ["avx"]),
        (["acl"], "oneDNN for aarch64", []),
        (["armhf", "arm64"], "for aarch64, and --config=armhf for armv7l", ["armhf"]),
    ],
)
def test_configs_that_contradict(tree, configs, words, kept):
    findings = examine(tree, *configs)
    assert findings.errors == [CLASH]
    assert words in findings.about(CLASH)
    assert findings.change_for(CLASH) == {"configs": kept}


def test_a_cross_config_displaces_cudas_toolchain(tree):
    findings = examine(tree, "arm64", **{"cuda.enabled": True, "cuda.capabilities": ["8.6"]})
    assert "replaces CUDA's toolchain" in findings.about(CLASH)
    assert findings.change_for(CLASH) == {"cuda.enabled": False}


def test_another_cpu_with_this_machines_compiler(tree):
    values = {"compiler.path": str(tree.real_compiler("gcc"))}
    findings = examine(tree, extra_lines=["build --cpu=aarch64 --jobs=2"], **values)
    assert "compiles for x86_64" in findings.about(CLASH)


def test_a_platform_that_the_wheel_has_no_tag_for(tree):
    tags = '{"@platforms//cpu:aarch64": "arm64", "@platforms//cpu:x86_64": "x86_64"}'
    rule = f'tf_wheel(name = "wheel", platform_tag = select({tags}))'
    tree.file("tree/tensorflow/tools/pip_package/BUILD", rule)
    assert examine(tree, "armhf").change_for("no-wheel-for-platform") == {"products": ["lite"]}
    assert examine(tree, "arm64").errors == examine(tree).errors == []


def target(clinic, glibc, arch="x86_64"):
    text = f"version: 1\narch: {arch}\nglibc: '{glibc}'\nfeatures: []\n"
    return {"cpu.target": [str(clinic.file("target.yaml", text))]}


@pytest.mark.parametrize(
    ("glibc", "sysroot", "severities"),
    [
        ("2.17", "", ["error"]),
        ("2.27", "", []),
        ("2.28", "linux_glibc_2_31", ["error"]),
        ("2.30", "linux_glibc_2_31", ["warning"]),
    ],
)
def test_the_glibc_of_the_hermetic_sysroot(clinic, glibc, sysroot, severities):
    clinic.checkout("2.21", f"{clinic.HERMETIC}\nbuild --repo_env=SYSROOT_DIST={sysroot}")
    findings = clinic.examine(target(clinic, glibc))
    assert [f.severity for f in findings if f.code == "glibc-too-old"] == severities


def test_the_glibc_of_this_machines_compiler(clinic):
    clinic.checkout("2.21", clinic.HERMETIC)
    values = target(clinic, "2.27") | {"compiler.path": str(clinic.real_compiler("gcc"))}
    assert clinic.examine(values).change_for("glibc-too-old") == {"compiler.path": ""}


def test_the_glibc_of_a_cross_toolchain(tree):
    values = target(tree, "2.31", "aarch64") | {"cpu.cross_config": "arm64"}
    assert "GCC 11.3 builds against glibc 2.33" in tree.examine(values).about("glibc-too-old")
    values["cpu.cross_config"] = "cross"
    assert "glibc 2.31 is not compared" in tree.examine(values).about("check-skipped")


@pytest.mark.parametrize(
    ("programs", "config", "found"),
    [
        ({}, "apple", []),
        ({"xcode-select": "exit 2"}, "avx", [("error", "xcode-not-selected")]),
        ({"xcrun": "echo agree to the license; exit 69"}, "avx", [("error", "xcode-not-selected")]),
        ({"xcodebuild": "exit 1"}, "apple", [("warning", "xcode-not-selected")]),
        ({"xcodebuild": "exit 1"}, "avx", []),
        ({"xcodebuild": "echo Xcode 14.1"}, "avx", [("error", "xcode-14-linker")]),
        ({}, "xcode", [("error", "xcode-not-selected")]),
    ],
)
def test_xcode(tree, programs, config, found):
    working = {"xcode-select": "echo /Xcode", "xcrun": "echo 15.0", "xcodebuild": "echo Xcode 16.1"}
    for name, script in (working | programs).items():
        tree.program(f"bin/{name}", script)
    findings = tree.examine({"configs": [config]}, os="macos")
    assert [(f.severity, f.code) for f in findings if "xcode" in f.code] == found

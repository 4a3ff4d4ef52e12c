"""The smaller rules, and the faults of upstream's that they avoid."""

import os

import pytest

from tests.support.sandbox import codes, lines
from tfcfg import InputError


@pytest.mark.parametrize(
    ("release", "env", "expected"),
    [
        ("2.3.4", {"TF_ENABLE_XLA": "true"}, "build --config=xla"),
        ("2.15", {"TF_ENABLE_XLA": "true"}, "build --define=with_xla_support=true"),
        ("2.15", {"TF_ENABLE_XLA": "2"}, "build --define=with_xla_support=true"),
        ("1.11", {"TF_SYSTEM_LIBS": "png\n curl"}, "build --action_env=TF_SYSTEM_LIBS=curl,png"),
        ("2.15", {"PREFIX": ""}, "build --define=PREFIX="),
        (
            "2.8",
            {"TF_NEED_ROCM": "1", "ROCM_PATH": "/rocm"},
            "build --action_env=ROCBLAS_TENSILE_LIBPATH=/rocm/lib/library",
        ),
    ],
)
def test_variables(sandbox, release, env, expected):
    assert expected in lines(sandbox.checkout(release).plan(env=env))


def test_s390x_adds_boringssl_after_splitting(sandbox):
    plan = sandbox.checkout("2.15").plan(env={"TF_SYSTEM_LIBS": "zlib curl"}, arch="s390x")
    assert "build --action_env=TF_SYSTEM_LIBS=boringssl,curl,zlib" in lines(plan)


def test_android_versions_compare_as_numbers(sandbox):
    sandbox.file("home/Android/Sdk/ndk-bundle/source.properties", "Pkg.Revision = 25.2.9\n")
    sandbox.file("home/Android/Sdk/ndk-bundle/meta/platforms.json", "{}")
    for folder in (
        "platforms/android-9",
        "platforms/android-30",
        "build-tools/9.0",
        "build-tools/30.0",
    ):
        sandbox.file(f"home/Android/Sdk/{folder}/.keep")
    found = lines(sandbox.checkout("2.15").plan({"android.enabled": True}))
    assert "build --action_env=ANDROID_SDK_API_LEVEL=30" in found
    assert "build --action_env=ANDROID_BUILD_TOOLS_VERSION=30.0" in found


def test_missing_trisycl_headers_fail(sandbox):
    sandbox.program("bin/g++", "")
    env = {"TF_NEED_OPENCL_SYCL": "1", "TF_NEED_COMPUTECPP": "0", "TRISYCL_INCLUDE_DIR": "{}/none"}
    with pytest.raises(InputError, match="TRISYCL_INCLUDE_DIR"):
        sandbox.checkout("1.15").plan(env=env)


def test_mpich_is_linked_in_and_not_taken_for_open_mpi(sandbox):
    for name in ("mpi/include/mpi.h", "mpi/lib/libmpi.so"):
        sandbox.file(name)
    switch = sandbox.file("tree/third_party/mpi/mpi.bzl", "MPI_LIB_IS_OPENMPI = True\n")
    sandbox.checkout("1.13.2").plan(env={"TF_NEED_MPI": "1", "MPI_HOME": "{}/mpi"}).write()
    assert switch.read_text() == "MPI_LIB_IS_OPENMPI = False\n"
    assert os.readlink(switch.with_name("mpio.h")) == f"{sandbox.root}/mpi/include/mpio.h"


def test_ios_links_the_apple_build_files(sandbox):
    for package in ("ios", "objc", "swift", "tools/benchmark/experimental/ios"):
        sandbox.file(f"tree/tensorflow/lite/{package}/BUILD.apple", "# apple")
    sandbox.checkout("2.15").plan({"ios": True}, os="macos").write()
    assert (sandbox.tree / "tensorflow/lite/objc/BUILD").read_text() == "# apple"


@pytest.mark.parametrize(
    ("version", "env", "accepted"),
    [
        ("0.18.1", {"TF_IGNORE_MAX_BAZEL_VERSION": "1"}, False),
        ("0.21.0- (@non-git)", {}, True),
        ("0.22.0", {}, False),
        ("0.22.0", {"TF_IGNORE_MAX_BAZEL_VERSION": ""}, True),
    ],
)
def test_bazel_must_be_in_the_releases_range(sandbox, version, env, accepted):
    sandbox.checkout("1.13.2").program("bin/bazel", f"echo 'bazel {version}'")
    assert sandbox.run("write", env=env).returncode == (0 if accepted else 2)


def test_a_bazel_too_old_to_have_the_version_option_is_asked_the_old_way(sandbox):
    sandbox.checkout("1.13.2").program(
        "bin/bazel",
        '[ $1 = --version ] && echo "Unknown startup option: $1" >&2 && exit 2\n'
        "echo 'Build label: 0.16.1'",
    )
    with pytest.raises(InputError, match=r"this is 0\.16\.1"):
        sandbox.plan()


def test_a_missing_bazel_is_only_a_warning(sandbox):
    (sandbox.checkout("1.13.2").root / "bin/bazel").unlink()
    assert codes(sandbox.plan().findings) == ["bazel-not-installed"]


def test_choices_that_upstream_would_ignore_are_reported(sandbox, snapshot):
    env = {
        "TF_NEED_MKL": "1",
        "TF_NEED_CUDNA": "1",
        "CC_OPT_FLAG": "-O3",
        "TF_NEED_GCP": "0",
        "TF_NEED_S3": "0",
        "TF_CUDA_COMPUTE_CAPABILITIES": "8.6",
        "HERMETIC_CUDA_VERSION": "12.5.1",
        "TF_CONFIGURE_IOS": "1",
        "TF_CPP_MIN_LOG_LEVEL": "2",
        "LD_LIBRARY_PATH": "/lib",
    }
    plan = sandbox.checkout("2.21.0").plan({"mpi.enabled": True, "fixes": "all"}, env=env)
    assert "\n".join(map(str, plan.findings)) == snapshot


def test_each_option_for_bazel_has_a_setting(sandbox):
    bazel = {"repo_env": {"A": "b c"}, "action_env": {"PATH": None}, "startup": "--batch"}
    sandbox.checkout("2.21").file("tree/.bazelversion", "7.4.1")
    plan = sandbox.plan({"defines": {"x": 1}, "linkopts": "-lrt", "bazel": bazel, "fixes": []})
    assert lines(plan)[-7:] == [
        "build --define=x=1",
        "build --linkopt=-lrt",
        "build --repo_env=A=b c",
        "build --action_env=PATH",
        "startup --batch",
        "build --host_linkopt=-lrt",
        "build --host_action_env=PATH",
    ]


def test_a_config_that_the_release_has_dropped_is_explained(sandbox):
    with pytest.raises(InputError, match=r"noaws, which TensorFlow dropped after 2\.17") as error:
        sandbox.checkout("2.21").plan({"configs": ["noaws", "monolithic"]})
    assert error.value.findings[0].settings == {"configs": ["monolithic"]}

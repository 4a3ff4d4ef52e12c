"""What is delivered for each product, with a script in place of Bazel."""

import base64
import csv
import hashlib
import os
import zipfile

import pytest

from tests.build.projects import finding
from tests.fixes.trees import hermetic
from tests.verify.builds import package, write_wheel
from tfcfg.build.wheel import WheelName, renamed, wanted_name

WHEEL = "//tensorflow/tools/pip_package:wheel"
NAME = "tensorflow-2.19.0-cp312-cp312-linux_x86_64.whl"


def checkout(scripted, release):
    bazel = (scripted.sandbox.root / "bin/bazel").read_text()
    scripted.sandbox.checkout(release).file("bin/bazel", bazel)
    scripted.sandbox.file("tree/tfcfg.yaml", "")
    return scripted.sandbox


def test_libraries_come_with_their_headers_and_links(scripted):
    sandbox = checkout(scripted, "2.19.0")
    sandbox.file("tree/tensorflow/BUILD", 'name = "tensorflow_framework"')
    library = sandbox.file("out/libtensorflow_cc.so.2.19.0")
    link = library.with_name("libtensorflow_cc.so")
    link.symlink_to(library)
    header = sandbox.file("out/include/tensorflow/c/c_api.h")
    framework = sandbox.file("out/libtensorflow_framework.so.2")
    scripted.builds(
        {
            "//tensorflow:libtensorflow_cc.so": {"tensorflow/libtensorflow_cc.so": link},
            "//tensorflow:install_headers": {"tensorflow/include": header.parents[2]},
            "//tensorflow:tensorflow_framework": {f"tensorflow/{framework.name}": framework},
            "//tensorflow/lite:tensorflowlite": {"a.so": sandbox.file("out/libtensorflowlite.so")},
        }
    )
    done = scripted.build("--skip-checks", "--product", "c++", "--product", "lite")
    assert (done.returncode, len(scripted.calls)) == (0, 1), done.stderr
    dist = scripted.root / "dist"
    assert sorted(os.listdir(dist / "lib")) == [
        "libtensorflow_cc.so",
        "libtensorflow_cc.so.2",
        "libtensorflow_cc.so.2.19.0",
        "libtensorflow_framework.so",
        "libtensorflow_framework.so.2",
        "libtensorflowlite.so",
    ]
    assert os.readlink(dist / "lib/libtensorflow_cc.so.2") == library.name
    assert (dist / "include/tensorflow/c/c_api.h").is_file()


def test_a_result_that_stayed_in_a_remote_cache_is_an_error(scripted):
    scripted.builds({"//:result": {"result": scripted.root / "absent"}})
    assert (
        "--remote_download_toplevel" in finding(scripted.build("--json"), "result-missing")["fix"]
    )


def test_a_rewritten_wheel_agrees_with_its_own_record(tmp_path):
    files = package(b"code", "2.19.0", more={"tensorflow-2.19.0.data/scripts/tool": "x"})
    record = "tensorflow-2.19.0.dist-info/RECORD"
    files[record] = "".join(f"{name},,\n" for name in files)
    old = WheelName.of(write_wheel(tmp_path / NAME, files))
    new = old._replace(version="2.19.0+a", platform="linux_aarch64")
    with zipfile.ZipFile(renamed(tmp_path / NAME, old, new)) as wheel:
        info = "tensorflow-2.19.0+a.dist-info"
        rows = {row[0]: row[1] for row in csv.reader(wheel.read(f"{info}/RECORD").decode().split())}
        assert sorted(rows) == sorted(wheel.namelist())
        assert "tensorflow-2.19.0+a.data/scripts/tool" in rows
        for name, line in (("METADATA", "Version: 2.19.0+a"), ("WHEEL", "312-linux_aarch64")):
            content = wheel.read(f"{info}/{name}")
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode()
            assert content.decode().endswith(f"{line}\n")
            assert rows[f"{info}/{name}"] == f"sha256={digest.rstrip('=')}"


def test_a_cross_build_gets_the_targets_platform_tag(sandbox):
    sandbox.checkout("2.15.0", "build:arm --cpu=aarch64\nimport %workspace%/.tf_configure.bazelrc")
    plan = sandbox.plan({"configs": ["arm"], "wheel_version": "snapshot"})
    wanted = wanted_name(WheelName("tensorflow", "2.15.0", "cp311-cp311-", "linux_x86_64"), plan)
    assert str(wanted) == "tensorflow-2.15.0.dev0+selfbuilt-cp311-cp311-linux_aarch64.whl"


@pytest.mark.parametrize(
    ("version", "variables"),
    [
        ("release", {"ML_WHEEL_TYPE": "release"}),
        ("snapshot", {"ML_WHEEL_TYPE": "snapshot"}),
        ("+No_AVX.07", {"ML_WHEEL_TYPE": "release", "ML_WHEEL_VERSION_SUFFIX": "+no.avx.7"}),
    ],
)
def test_the_version_goes_to_the_trees_own_rule(sandbox, version, variables):
    plan = sandbox.checkout("2.21.0").plan({"wheel_version": version})
    assert {k: v for k, v in plan.resolved.variables.items() if "WHEEL" in k} == variables


def test_write_warns_of_a_version_that_only_build_can_give(sandbox):
    plan = sandbox.checkout("2.15.0").plan({"wheel_version": "+noavx"})
    assert "wheel-version-needs-build" in [item.code for item in plan.findings]


@pytest.mark.parametrize(("bazel", "prefix"), [("6.5.0", "experimental_"), ("7.7.1", "")])
def test_the_offline_option_is_spelt_for_the_bazel_in_use(sandbox, bazel, prefix):
    sandbox.checkout("2.19.0").file("tree/.bazelversion", bazel)
    text = sandbox.plan({"cache": {"offline": True, "distdir": ["/a", "/b"]}}).bazelrc()
    assert f"\nbuild --{prefix}repository_disable_download\n" in text
    assert "\nfetch --distdir=/b\n" in text


def test_doctors_findings_are_narrowed_to_the_targets_and_to_what_deep_leaves_open(scripted):
    bazel = (scripted.sandbox.root / "bin/bazel").read_text()
    sandbox = hermetic(scripted.sandbox)
    sandbox.file("bin/bazel", bazel)
    plain = sandbox.run("doctor").stdout
    deep = sandbox.run("doctor", "--deep", "--", "//other:target").stdout
    for text in ("patchelf-missing", "its flags are not tried"):
        assert (text in plain, text in deep) == (True, False)
    assert "could not be checked, as the notes say" in plain

"""What is delivered for each product."""

import os
import re
import subprocess
from pathlib import PurePosixPath

import pytest
from packaging.version import Version
from wheel.wheelfile import WheelFile

from tests.build.projects import finding
from tests.build.small_tensorflow import small_libraries
from tests.fixes.trees import hermetic
from tfcfg import InputError
from tfcfg.build.packaging import WheelName, renamed, wanted_name
from tfcfg.build.staging import Output, Staging, lay_out
from tfcfg.rendering.goals import goals_of

WHEEL = "//tensorflow/tools/pip_package:wheel"
NAME = "tensorflow-2.19.0-cp312-cp312-linux_x86_64.whl"


def goals(plan, *products, arguments=()):
    return goals_of(plan.checkout, plan.resolved, plan.settings, products, arguments)


def printed_by(dist, headers, expression, *libraries):
    """Compile and run a program with nothing but what was delivered."""
    source = "".join(f'#include "{name}"\n' for name in ("stdio.h", *headers))
    source += f'int main(void) {{ printf("%d", {expression}); }}\n'
    link = [f"-L{dist}/lib", f"-Wl,-rpath,{dist}/lib", *(f"-l{name}" for name in libraries)]
    argv = ["gcc", "-Werror", f"-I{dist}/include", "-xc", "-", *link, "-o", dist / "program"]
    subprocess.run(argv, input=source, text=True, check=True)
    return int(subprocess.check_output([dist / "program"]))


@pytest.mark.parametrize(
    ("version", "mode", "release", "monolithic", "libraries"),
    [
        ("6.5.0", "workspace", "2.15.0", False, {"iomp5", "tensorflow", "tensorflow_framework"}),
        ("6.5.0", "workspace", "2.15.0", True, {"tensorflow"}),
        ("7.7.1", "bzlmod", "2.19.0", False, {"iomp5", "tensorflow", "tensorflow_framework"}),
        ("7.7.1", "bzlmod", "2.21.0", False, {"tensorflow_framework"}),
    ],
)
def test_programs_are_built_from_the_results_alone(
    real, tmp_path, version, mode, release, monolithic, libraries
):
    project = real(version, mode)
    project.fill(small_libraries(release, project.server, monolithic=monolithic))
    dist, products = tmp_path / "results", ("--product=c", "--product=c++", "--product=lite")
    done = project.run("build", "--skip-checks", "--out", dist, *products)
    assert done.returncode == 0, done.stderr
    linkable = {path.name[3:-3] for path in (dist / "lib").glob("*.so")}
    assert linkable == {*libraries, "tensorflow_cc", "tensorflowlite"}
    assert not any(os.path.isabs(os.readlink(p)) for p in dist.rglob("*") if p.is_symlink())
    assert (dist / "libtensorflow.tar.gz").exists() == ("tensorflow" in libraries)
    both = ["tensorflow/c/c_api.h", "tensorflow/cc/ops.h", "google/protobuf/text_format.h"]
    assert printed_by(dist, both, "api() + FROM_PROTO + FROM_EIGEN", "tensorflow_cc") == 11
    lite = ["tensorflow/lite/model.h"]
    assert printed_by(dist, lite, "lite() + FROM_FLATBUFFERS", "tensorflowlite") == 8


def test_headers_are_placed_where_their_includes_look_for_them(sandbox):
    texts = {
        "tensorflow/a.h": '#include "nsync_cv.h"\n#include "config.h"\n#include <sys/types.h>\n'
        '  # include "xla/b.h"\n#include "external/snappy/snappy.h"\n',
        "external/local_xla/xla/b.h": '#include "ml_dtypes/float8.h"\n#include <openssl/ssl.h>',
        "external/types/deep/ml_dtypes/float8.h": "",
        "external/types/deep/stdio.h": "",
        "external/local_xla/_virtual_includes/b/b.h": "",
        "external/nsync/public/nsync_cv.h": "",
        "external/nsync/public/nsync_mu.h": "",
        "external/absl/absl/base/config.h": "",
        "external/icu/compat/sys/types.h": "",
        "external/boringssl/src/include/openssl/ssl.h": "",
        "external/snappy/snappy.h": "",
    }
    assert sorted(lay_out({name: sandbox.file(name, text) for name, text in texts.items()})) == [
        "external/snappy/snappy.h",
        "ml_dtypes/float8.h",
        "nsync_cv.h",
        "nsync_mu.h",
        "tensorflow/a.h",
        "xla/b.h",
    ]


def test_windows_gets_the_library_of_pywrap_that_has_the_code(sandbox):
    wanted = goals(sandbox.checkout("2.21.0").plan(os="windows"), "c")
    dlls = ["tensorflow_cc.2.dll", "tensorflow_framework.2.dll", "_pywrap_tensorflow_common.dll"]
    names = [*dlls, *(f"{name}.if.lib" for name in dlls), "_pywrap_tfe.pyd"]
    files = [Output(PurePosixPath(name), sandbox.file(f"out/{name}")) for name in names]
    staging = Staging(sandbox.root / "staged")
    staging.add_outputs(wanted, {wanted.targets[0]: files})
    assert list(map(str, staging.products)) == [
        "lib/_pywrap_tensorflow_common.dll",
        "lib/_pywrap_tensorflow_common.lib",
    ]


def test_windows_asks_for_import_libraries(sandbox):
    wanted = goals(sandbox.checkout("2.15.0").plan(os="windows"), "c", "lite")
    assert wanted.targets == ("//tensorflow:tensorflow.dll", "//tensorflow/lite:tensorflowlite.dll")
    assert "--output_groups=+interface_library" in wanted.options


@pytest.mark.parametrize(
    ("release", "system", "product", "reason"),
    [
        ("2.21.0", "windows", "c++", r"does not export the C\+\+ API"),
        ("1.13.1", "windows", "c", "no target for a Windows DLL"),
        ("1.10.0", "linux", "lite", "no target for a shared library"),
    ],
)
def test_a_library_that_could_not_be_used_is_refused(sandbox, release, system, product, reason):
    sandbox.checkout(release).file("tree/tensorflow/BUILD", 'name = "libtensorflow.so"')
    with pytest.raises(InputError, match=reason):
        goals(sandbox.plan(os=system), product)


@pytest.mark.parametrize(("product", "is_named"), [("c", True), ("c++", True), ("lite", False)])
def test_a_cuda_library_is_not_linked_to_bazels_downloads(sandbox, product, is_named):
    plan = hermetic(sandbox).plan({"cuda.enabled": True})
    assert ("--config=cuda_wheel" in goals(plan, product).options) == is_named


def test_the_wheels_own_target_is_the_product(sandbox):
    wanted = goals(sandbox.checkout("2.21.0").plan(), arguments=[WHEEL, "//other"])
    assert (list(wanted.recipes), wanted.user_targets) == (["wheel"], ("//other",))


def test_an_earlier_wheel_is_no_input_of_the_next_build(sandbox):
    sandbox.checkout("2.19.0").file("tree/WORKSPACE", 'local_wheel_dist_folder = "dist",')
    lock = sandbox.file("tree/requirements_lock_3_12.txt")
    option = f"--repo_env=HERMETIC_REQUIREMENTS_LOCK={lock.as_posix()}"
    plan = sandbox.plan({"python.version": "3.12"})
    assert option not in goals(plan).options
    sandbox.file(f"tree/dist/{NAME}")
    sandbox.file("tree/dist/SHA256SUMS", f"0123  {NAME}\n")
    assert option in goals(plan).options
    sandbox.environ["HERMETIC_REQUIREMENTS_LOCK"] = "mine.txt"
    assert option not in goals(sandbox.plan({"python.version": "3.12"})).options
    sandbox.file("tree/dist/tensorflow_io_gcs_filesystem-0.37-cp312-cp312-linux_x86_64.whl")
    assert option not in goals(plan).options


@pytest.mark.parametrize(
    ("release", "product", "given", "added"),
    [
        ("2.21.0", "wheel", [], []),
        ("2.21.0", "wheel", ["--remote_download_minimal"], ["toplevel"]),
        ("2.15.0", "lite", ["--remote_download_outputs=minimal"], ["toplevel"]),
        ("2.19.0", "c", [], ["all"]),
        ("2.15.0", "wheel", ["--remote_download_minimal"], ["all"]),
        ("1.13.1", "wheel", [], []),
    ],
)
def test_results_are_fetched_from_a_cache(sandbox, release, product, given, added):
    lines = [f"build {option}" for option in ("--disk_cache=/cache", *given)]
    sandbox.checkout(release).file("tree/tensorflow/BUILD", 'name = "tensorflow_framework"')
    sandbox.file("tree/tensorflow/lite/BUILD", 'name = "tensorflowlite"')
    options = goals(sandbox.plan({"extra_lines": lines}), product).options
    prefix = "--remote_download_outputs="
    assert [o.removeprefix(prefix) for o in options if o.startswith(prefix)] == added


def test_a_result_that_stayed_in_a_remote_cache_is_an_error(scripted):
    scripted.builds({"//:result": {"result": scripted.root / "absent"}})
    assert "outputs=all" in finding(scripted.build("--json"), "result-missing")["fix"]


@pytest.mark.parametrize(
    ("lines", "tag", "compiled_for"),
    [
        ([], "12.0", ["12.0"]),
        (["build --macos_minimum_os=10.15"], "10.15", ["10.15"]),
        (["build --macos_minimum_os=13.3"], "13.0", ["13.3"]),
        (["build --action_env=MACOSX_DEPLOYMENT_TARGET=14.0"], "14.0", ["14.0"]),
    ],
)
def test_a_macos_wheel_names_the_oldest_system_that_it_runs_on(sandbox, lines, tag, compiled_for):
    rule = "tree/tensorflow/tools/pip_package/utils/tf_wheel.bzl"
    sandbox.checkout("2.19.0").file(rule, "MACOSX_DEPLOYMENT_TARGET")
    plan = sandbox.plan({"extra_lines": lines}, os="macos")
    assert plan.resolved.variables["MACOSX_DEPLOYMENT_TARGET"] == tag
    assert re.findall(r"--macos_minimum_os=(\S+)", plan.bazelrc()) == compiled_for
    assert "MACOSX_" not in sandbox.plan({"fixes": []}, os="macos").bazelrc()


def test_a_rewritten_wheel_agrees_with_its_own_record(tmp_path):
    with WheelFile(tmp_path / NAME, "w") as wheel:
        wheel.writestr("tensorflow-2.19.0.data/scripts/tool", "x")
        wheel.writestr("tensorflow-2.19.0.dist-info/METADATA", "Version: 2.19.0\n")
        wheel.writestr("tensorflow-2.19.0.dist-info/WHEEL", "Tag: cp312-cp312-linux_x86_64\n")
    old = WheelName.of(tmp_path / NAME)
    new = old._replace(version=Version("2.19.0+a"), platform="linux_aarch64")
    with WheelFile(renamed(tmp_path / NAME, new)) as wheel:  # Reading checks each checksum.
        *files, record = wheel.namelist()
        assert {name: wheel.read(name) for name in files} == {
            "tensorflow-2.19.0+a.data/scripts/tool": b"x",
            "tensorflow-2.19.0+a.dist-info/METADATA": b"Version: 2.19.0+a\n",
            "tensorflow-2.19.0+a.dist-info/WHEEL": b"Tag: cp312-cp312-linux_aarch64\n",
        }
        assert record == "tensorflow-2.19.0+a.dist-info/RECORD"


@pytest.mark.parametrize(
    ("built", "wanted"),
    [
        ("macosx_10_15_x86_64", "macosx_11_0_arm64"),
        ("macosx_12_3_arm64", "macosx_12_0_arm64"),
        ("macosx_x86_64", "macosx_arm64"),
    ],
)
def test_a_wheel_for_an_arm_mac_stays_a_macos_wheel(sandbox, built, wanted):
    rc = "build:arm --cpu=darwin_arm64\nimport %workspace%/.tf_configure.bazelrc"
    plan = sandbox.checkout("2.19.0", rc).plan({"configs": ["arm"]}, os="macos")
    name = WheelName("tensorflow", Version("2.19.0"), "cp312-cp312", built)
    assert wanted_name(name, plan).platform == wanted


def test_the_wheels_name_is_spelt_as_setuptools_spells_its_file(sandbox):
    plan = sandbox.checkout("2.21.0").plan({"wheel_name": "TensorFlow-GPU"})
    assert plan.resolved.variables["WHEEL_NAME"] == "tensorflow_gpu"


def test_a_cross_build_gets_the_targets_platform_tag(sandbox):
    sandbox.checkout("2.15.0", "build:arm --cpu=aarch64\nimport %workspace%/.tf_configure.bazelrc")
    plan = sandbox.plan({"configs": ["arm"], "wheel_version": "snapshot"})
    built = WheelName("tensorflow", Version("2.15.0"), "cp311-cp311", "linux_x86_64")
    wanted = wanted_name(built, plan)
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


def test_doctor_speaks_of_the_product_that_was_chosen(scripted):
    bazel = (scripted.sandbox.root / "bin/bazel").read_text()
    sandbox = hermetic(scripted.sandbox)
    sandbox.file("bin/bazel", bazel)
    sandbox.file("tree/tensorflow/tools/pip_package/build_pip_package.py", "patchelf")
    sandbox.file("tree/tensorflow/lite/BUILD", 'name = "tensorflowlite"')
    assert "patchelf-missing" in sandbox.run("doctor", "--json").codes
    for words in (["--product", "lite"], ["--set", "products=lite"]):
        done = sandbox.run("doctor", "--deep", *words)
        assert "patchelf" not in done.stdout
        assert "To build TensorFlow Lite:" in done.stdout
        assert done.stdout.endswith(" //tensorflow/lite:libtensorflowlite.so\n")
    assert "//tensorflow/lite:libtensorflowlite.so" in scripted.calls[0]
    assert "pip_package" not in "".join(scripted.calls)


def test_doctors_findings_are_narrowed_to_the_targets_and_to_what_deep_leaves_open(scripted):
    bazel = (scripted.sandbox.root / "bin/bazel").read_text()
    sandbox = hermetic(scripted.sandbox)
    sandbox.file("bin/bazel", bazel)
    sandbox.file("tree/tensorflow/tools/pip_package/build_pip_package.py", "patchelf")
    plain = sandbox.run("doctor").stdout
    deep = sandbox.run("doctor", "--deep", "--", "//other:target").stdout
    for text in ("patchelf-missing", "its flags are not tried"):
        assert (text in plain, text in deep) == (True, False)
    assert "could not be checked, as the notes say" in plain

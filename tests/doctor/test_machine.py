"""Late tools, memory, disk, paths and the workspace's files."""

import sys

import pytest

import tfcfg
from tests.doctor.clinic import Clinic

PIP_PACKAGE = "tree/tensorflow/tools/pip_package"


@pytest.mark.parametrize(
    ("release", "packer", "errors"),
    [("2.12", None, []), ("2.17", None, ["patchelf-missing"]), ("2.17", "import zipfile", [])],
)
def test_patchelf_is_needed_where_the_packer_runs_it(clinic, release, packer, errors):
    (clinic.checkout(release).root / "bin/patchelf").unlink()
    if packer:
        clinic.file(f"{PIP_PACKAGE}/build_pip_package.py", packer)
    assert clinic.examine().errors == errors


def test_patchelf_on_a_path_that_the_wheel_rule_clears(clinic):
    class WithoutSystemPrograms(tfcfg.Host):
        def which(self, name):
            return None if name.startswith(("/usr/", "/bin/")) else super().which(name)

    clinic.checkout("2.17").file(f"{PIP_PACKAGE}/utils/tf_wheel.bzl", "ctx.actions.run()")
    findings = clinic.examine(host=WithoutSystemPrograms(environ=clinic.environ))
    assert findings.warnings == ["patchelf-missing"]


def test_patch_is_needed_by_old_trees(clinic):
    clinic.checkout("1.13").file("tree/third_party/repo.bzl", 'cmd = ["patch", "-p1"]')
    assert clinic.examine().errors == ["build-tool-missing"]


def test_an_interpreter_without_numpy(clinic):
    isolated = clinic.program("bare/python3", f'exec {sys.executable} -S "$@"')
    values = {"python.path": str(isolated), "python.lib_path": str(clinic.root)}
    assert "numpy" in clinic.checkout("2.12").examine(values).about("python-package-missing")


@pytest.mark.parametrize(
    ("values", "warns"), [({}, True), ({"jobs": 4}, False), ({"jobs": "auto"}, False)]
)
def test_memory_for_each_job(clinic, values, warns):
    class Container(tfcfg.Host):
        def read_text(self, path):
            files = {
                "/proc/meminfo": "MemTotal: 8388608 kB",
                "/proc/self/status": "Cpus_allowed_list: 0-15",
            }
            return files.get(path)

    clinic.checkout("2.12")
    findings = clinic.examine(values, host=Container(environ=clinic.environ), ambient=True)
    text = findings.about("compiler-out-of-memory")
    assert ("16 jobs would share 8.0 GiB" in text and "`jobs` to 4" in text) if warns else not text


@pytest.mark.skipif(sys.platform != "linux", reason="/proc stands for a full disk")
def test_the_disk_that_counts_is_that_of_the_output_base(clinic):
    values = {"extra_lines": ["startup --output_user_root /proc/bazel"]}
    findings = clinic.checkout("2.12").examine(values, ambient=True)
    assert findings.errors == ["disk-full"]
    assert findings.about("disk-full").startswith("/proc/bazel: ")


@pytest.mark.parametrize(
    ("os", "errors"), [("linux", []), ("windows", ["windows-path-with-spaces"])]
)
def test_paths_with_spaces(tmp_path, os, errors):
    findings = Clinic(tmp_path / "My Files").checkout("2.12").examine(os=os)
    assert findings.errors == errors
    assert "the path of the workspace" in findings.about("windows-path-with-spaces")


def test_an_undefined_config_is_one_error_unless_the_users_rc_file_defines_it(clinic):
    findings = clinic.checkout("2.12", "build --config=noaws").examine()
    assert (findings.errors, findings.warnings) == (["undefined-bazel-config"], [])
    clinic.file("home/.bazelrc", "build:noaws --define=aws=off")
    assert clinic.examine().errors == []


def test_a_downstream_project_that_is_not_configured(clinic):
    clinic.workspace().file("tree/WORKSPACE", 'tf_configure(name = "local_config_tf")')
    values = {"tensorflow": "2.12"}
    assert clinic.examine(values).errors == ["downstream-not-configured"]
    found = {"TF_HEADER_DIR": "/include", "TF_SHARED_LIBRARY_DIR": "/lib"}
    assert clinic.examine(values, env=found).errors == []


def test_a_tree_that_needs_gnus_realpath_on_macos(clinic):
    clinic.checkout("2.13").program("bin/realpath", "exit 1")
    assert "macos-lacks-gnu-tool" not in clinic.examine(os="macos").errors
    clinic.file("tree/tensorflow/tensorflow.bzl", 'cmd = "realpath --relative-to=. $<"')
    assert "macos-lacks-gnu-tool" in clinic.examine(os="macos").errors


def test_an_undefined_config_is_taken_out_of_the_users_line(clinic):
    line = "build --config=none --config=mkl"
    findings = clinic.checkout("2.12").examine({"extra_lines": [line]})
    assert findings.change_for("undefined-bazel-config") == {"extra_lines": ["build --config=mkl"]}
    secret = "build --remote_header=Authorization=secret"
    assert not clinic.examine({"extra_lines": [line, secret]}).change_for("undefined-bazel-config")


def test_a_remote_executor_packs_the_wheel_with_its_own_patchelf(clinic):
    (clinic.checkout("2.19").root / "bin/patchelf").unlink()
    assert clinic.examine().errors == ["patchelf-missing"]
    assert clinic.examine({"extra_lines": ["build --remote_executor=grpc://farm"]}).errors == []


def test_a_library_needs_numpy_where_the_tree_registers_its_python(clinic):
    isolated = clinic.program("bare/python3", f'exec {sys.executable} -S "$@"')
    values = {"python.path": str(isolated), "python.lib_path": str(clinic.root), "products": "lite"}
    assert clinic.checkout("2.10").examine(values).errors == []
    clinic.file("tree/tensorflow/workspace1.bzl", 'register("@local_config_python//:py_toolchain")')
    assert "lacks numpy [" in clinic.examine(values).about("python-package-missing")


def test_a_space_in_the_path_of_a_python_that_does_not_build_is_no_error(tmp_path):
    findings = Clinic(tmp_path / "Program Files").checkout("2.15").examine(os="windows")
    assert findings.errors == []
    assert "windows-path-with-spaces" in findings.warnings


def test_a_missing_compiler_is_not_replaced_by_one_that_is_then_blamed(clinic):
    clinic.checkout("2.19").compiler("GCC 7.5.0")
    assert len(clinic.examine({"compiler.path": "clang-99"}).errors) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="/proc stands for a full disk")
@pytest.mark.parametrize(("release", "is_full"), [("2.18", False), ("2.21", True)])
def test_a_newer_bazel_follows_xdg_cache_home(clinic, release, is_full):
    findings = clinic.checkout(release).examine(env={"XDG_CACHE_HOME": "/proc/a"}, ambient=True)
    assert ("disk-full" in findings.errors) == is_full


@pytest.mark.parametrize(("config", "reports"), [("mine", 0), ("other", 1)])
def test_a_config_may_be_defined_in_the_home_folder(clinic, config, reports):
    clinic.checkout("2.15").file("home/.bazelrc", "build:mine --copt=-O2\n")
    findings = clinic.examine(arguments=[f"--config={config}"])
    assert findings.errors + findings.warnings == ["undefined-bazel-config"] * reports

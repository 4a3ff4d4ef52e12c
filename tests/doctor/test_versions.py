"""Bazel, Python and the compiler against the tree and the tested configurations."""

import pytest

from tfcfg.base.versions import Version
from tfcfg.knowledge import release_table as table
from tfcfg.knowledge import releases

SERIES = [f"1.{minor}" for minor in range(10, 16)] + [f"2.{minor}" for minor in range(22)]
TESTED = [
    pytest.param(row, gpu, id=f"{row.os}-{row.release}-{'gpu' if gpu else 'cpu'}")
    for os in ("linux", "macos", "windows")
    for row in (table.tested_with(Version.parse(series), os) for series in SERIES)
    if row and row.build_tool == "Bazel"
    for gpu in (False, True)[: 1 + (os == "linux")]
]
LOCKS = [f"tree/requirements_lock_3_{minor}.txt" for minor in (9, 10, 11, 12)]


@pytest.mark.parametrize(("tested", "gpu"), TESTED)
def test_every_tested_configuration_is_free_of_errors(clinic, tested, gpu):
    clinic.checkout(str(tested.release)).install(tested)
    values = {"compiler.path": tested.compiler.split()[0].lower()} if tested.os == "linux" else {}
    if gpu and releases.has(tested.release, releases.HERMETIC_CUDA):
        values |= {"cuda.enabled": True, "cuda.version": "12.5.1", "cuda.capabilities": ["8.0"]}
    elif gpu:
        values |= clinic.cuda_toolkit(str(tested.cuda), str(tested.cudnn))
        if releases.has(tested.release, releases.BUNDLES_NCCL_1):
            values["cuda.nccl_version"] = "1.3"
    findings = clinic.examine(values, os=tested.os)
    assert findings.errors == []
    assert "untested-version" not in findings.notes


@pytest.mark.parametrize(
    ("release", "pinned", "installed", "errors", "notes"),
    [
        ("2.21", "7.7.0", "7.7.0", [], []),
        ("2.21", "7.7.0", "7.4.1", [], []),
        ("2.21", "7.7.0", "7.6.1", [], ["untested-version"]),
        ("2.21", "7.7.0", "8.0.0", ["bazel-version-mismatch"], []),
        ("2.12", "5.3.0", "4.2.1", ["bazel-version-mismatch"], []),
        ("2.9", "5.0.0", "4.2.2", [], ["untested-version"]),
        ("1.13", None, "0.23.0", ["bazel-version-mismatch"], []),
        ("1.12", None, "0.18.1", [], ["untested-version"]),
        ("1.12", None, "0.21.0", ["bazel-version-mismatch"], []),
    ],
)
def test_the_installed_bazel(clinic, release, pinned, installed, errors, notes):
    clinic.checkout(release).bazel(installed)
    if pinned:
        clinic.file("tree/.bazelversion", f"{pinned}\n# a comment\n")
    findings = clinic.examine()
    assert findings.errors == errors
    assert [code for code in findings.notes if code == "untested-version"] == notes


def test_a_release_that_the_table_lacks_is_shown_the_last_one_before_it(clinic):
    (clinic.checkout("2.22").root / "bin/bazel").unlink()
    findings = clinic.examine()
    assert findings.errors == ["bazel-not-installed"]
    assert "untested-version" not in findings.notes
    assert "TensorFlow 2.21 was tested" in findings.about("tested-configuration")


def test_a_newer_bazel_that_the_user_insists_on_is_only_untested(clinic):
    clinic.checkout("1.13").bazel("0.23.0")
    findings = clinic.examine({"bazel.ignore_max_version": True})
    assert (findings.errors, findings.notes) == ([], ["untested-version"])


def test_a_packaged_wrapper_that_refuses_the_tree(clinic):
    clinic.checkout("2.12").program(
        "bin/bazel", "# runs bazel-real; see Bazelisk\necho 'requires Bazel 5.3.0' >&2; exit 1"
    )
    assert "installs Bazel 5.3.0" in clinic.examine().about("bazel-version-mismatch")


@pytest.mark.parametrize(
    ("files", "env", "place"),
    [
        ({"tree/.bazelversion": "\ufeff3.1.0\r\n"}, {}, None),
        ({"tree/.bazelversion": "3.1.0"}, {"USE_BAZEL_VERSION": "7.x"}, "$USE_BAZEL_VERSION"),
        ({"tree/.bazeliskrc": "USE_BAZEL_VERSION=6.0.0"}, {"USE_BAZEL_VERSION": "3.1.0"}, None),
        (
            {"tree/.bazelversion": "3.1.0", "home/.bazeliskrc": "USE_BAZEL_VERSION=fork/6.0.0rc1"},
            {},
            "home/.bazeliskrc",
        ),
        (
            {
                "tree/.bazeliskrc": "USE_BAZEL_VERSION=3.1.0",
                "home/.bazeliskrc": "USE_BAZEL_VERSION=6",
            },
            {},
            None,
        ),
        ({}, {"USE_BAZEL_FALLBACK_VERSION": "warn:3.1.0"}, None),
        ({}, {}, "the latest Bazel"),
    ],
)
def test_bazelisk_is_followed_and_never_run(clinic, files, env, place):
    clinic.checkout("2.4").program("bin/bazel", f"echo Bazelisk > {clinic.root}/downloaded")
    for name, text in files.items():
        clinic.file(name, text)
    mismatch = clinic.examine(env=env).about("bazel-version-mismatch")
    assert place in mismatch if place else mismatch == ""
    assert not (clinic.root / "downloaded").exists()


def test_an_untested_python_and_compiler_are_notes(clinic):
    clinic.checkout("2.8").python("bin/python3", "3.6.9")
    clinic.compiler("GCC 11.4.0")
    findings = clinic.examine()
    assert (findings.errors, findings.notes) == ([], ["untested-version"] * 2)
    assert "Python 3.7 to 3.10, not 3.6" in findings.about("untested-version")
    assert "GCC 7.3.1, not GCC 11.4.0" in findings.about("untested-version")


@pytest.mark.parametrize("values", [{}, {"python.version": "3.13"}], ids=["path", "setting"])
def test_a_python_without_a_lock_is_one_error(clinic, values):
    clinic.checkout("2.18").python("bin/python3", "3.13.0")
    for lock in LOCKS:
        clinic.file(lock)
    findings = clinic.examine(values)
    assert findings.errors == ["hermetic-python-unsupported"]
    assert findings.warnings == []
    assert "3.9, 3.10, 3.11 and 3.12" in findings.about("hermetic-python-unsupported")


def test_a_wheel_for_another_python_is_foreseen_and_the_fix_cures_it(clinic):
    clinic.checkout("2.15")
    assert clinic.examine({"fixes": []}).about("fix-is-off")
    assert clinic.examine() == []
    clinic.file("home/.bazelrc", "build --repo_env=TF_PYTHON_VERSION=3.9")
    assert clinic.examine().warnings == ["wheel-wrong-python"]


@pytest.mark.parametrize(
    ("clang", "warning"), [("18.1.8", "gnu-offsetof-extensions"), ("19.1.0", "c23-extensions")]
)
def test_the_offsetof_warning_goes_by_its_name_in_that_clang(clinic, clang, warning):
    clinic.checkout("2.16").compiler(f"Clang {clang}")
    findings = clinic.examine({"fixes": ["hermetic-python"]})
    assert (findings.errors, findings.warnings) == (["clang-offsetof-extension"], [])
    assert findings.change_for("clang-offsetof-extension") == {"fixes+": ["offsetof-warning"]}
    by_hand = {"fixes": [], "extra_lines": [f"build --copt=-Wno-{warning}"]}
    assert clinic.examine(by_hand).errors == clinic.examine().errors == []


def test_a_compiler_behind_ccache(clinic):
    clinic.checkout("2.8")
    (clinic.root / "bin/gcc").rename(clinic.root / "bin/ccache")
    (clinic.root / "bin/gcc").symlink_to("ccache")
    assert clinic.examine().warnings == ["undeclared-inclusion"]


def test_visual_cpp_is_looked_for_on_windows(clinic):
    clinic.checkout("2.10")
    assert "msvc-not-found" in clinic.examine(os="windows").warnings
    clinic.file("programs/Microsoft Visual Studio/2019/Community/VC/x")
    found = clinic.examine(os="windows", env={"PROGRAMFILES": str(clinic.root / "programs")})
    assert not found.about("msvc-not-found")
    assert clinic.examine(os="windows", env={"BAZEL_VC": "/none"}).errors == ["msvc-not-found"]


def test_windows_needs_the_bash_of_msys2_and_is_never_told_to_use_gcc(clinic):
    clinic.checkout("2.17").compiler("Clang 19.1.0")
    findings = clinic.examine(os="windows")
    assert "windows-bash-not-found" in findings.warnings
    assert "gcc" not in "\n".join(map(str, findings)).lower()
    found = {"BAZEL_SH": str(clinic.file("bash.exe"))}
    assert not clinic.examine(os="windows", env=found).about("windows-bash-not-found")


def test_a_bazel_that_no_longer_reads_the_trees_configs(clinic):
    clinic.checkout("1.12").file("tree/tools/bazel.rc", "build --define=grpc_no_ares=true\n")
    clinic.bazel("0.18.1")
    assert clinic.examine().errors == []
    clinic.bazel("0.19.2")
    change = clinic.examine().change_for("bazel-version-mismatch")
    assert change == {"extra_lines+": ["import %workspace%/tools/bazel.rc"]}
    assert [finding.code for finding in clinic.examine(change)] == ["untested-version"]


def test_a_checkout_with_windows_line_ends_and_an_old_git(clinic):
    clinic.checkout("2.2").file("tree/configure", "#!/usr/bin/env bash\r\n")
    clinic.program("bin/git", "echo git version 1.8.3.1")
    findings = clinic.examine()
    assert (findings.errors, findings.warnings) == (["git-too-old"], ["script-has-crlf"])

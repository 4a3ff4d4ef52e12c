import shutil

import pytest

from tests.recommend.trees import GPU_PRIMITIVES, LISTS, cuda_tree, pin_rules
from tests.support.sandbox import lines
from tfcfg.doctor.build import Build
from tfcfg.doctor.cuda import clang_capabilities
from tfcfg.doctor.trial import CompilerTrial

ON = {"cuda.enabled": True}
UNLISTED = "hermetic-cuda-version-unsupported"
UNSUPPORTED = "unsupported-gpu-architecture"
NOT_FOUND = "cuda-component-not-found"
TREE_FAILS = "tree-fails-with-cuda"
SPECIALISED = "ThreadLoadVolatilePointer<Eigen::half>(\n    Eigen::half *ptr"


def cuda(**values):
    return ON | {f"cuda.{key}": value for key, value in values.items()}


def install(clinic, *files, version=12060):
    """A toolkit in the layout that the hermetic rules link to."""
    clinic.file("local/include/cuda.h", f"#define CUDA_VERSION {version}\n")
    for name in ("lib/libcudart.so.12", "bin/nvcc", "nvvm/libdevice", *files):
        clinic.file(f"local/{name}")
    return str(clinic.root / "local")


@pytest.mark.parametrize("release", ["2.19", "2.21", "2.22"])
def test_the_trees_defaults_pass_although_nvcc_would_refuse_their_clang(clinic, release):
    assert cuda_tree(clinic, release).examine({"cuda.enabled": True}).errors == []


@pytest.mark.parametrize(
    ("values", "change"),
    [
        ({"version": "12.5"}, {"cuda.version": "12.5.1"}),
        ({"version": "12.9.1"}, {"cuda.version": "12.8.0"}),
        ({"cudnn_version": "9.9.0"}, {"cuda.cudnn_version": "9.7.0"}),
    ],
)
def test_a_version_must_be_in_the_trees_list(clinic, values, change):
    findings = cuda_tree(clinic, "2.19").examine(cuda(capabilities=[8.6], **values))
    assert findings.errors == [UNLISTED]
    assert findings.change_for(UNLISTED) == change


@pytest.mark.parametrize(("release", "errors"), [("2.21", [UNLISTED]), ("2.22", [])])
def test_the_pinned_commit_of_the_rules_decides(clinic, release, errors):
    values = cuda(capabilities=[8.6], version="12.9.1", cudnn_version="9.19.1")
    assert cuda_tree(clinic, release).examine(values).errors == errors


def test_with_unknown_rules_the_releases_lists_rule_out_only_what_it_can(clinic):
    pin_rules(cuda_tree(clinic, "2.19"), "0123456789ab")
    newer = clinic.examine(cuda(version="12.9.1"))
    assert (newer.errors, UNLISTED in newer.warnings) == ([], True)
    assert clinic.examine(cuda(version="12.9")).errors == [UNLISTED]


@pytest.mark.parametrize(
    ("release", "compiler", "values"),
    [
        ("2.21", "GCC 13.3.0", {"version": "12.9.1", "cudnn_version": "9.10.2", "clang": False}),
        ("2.19", "Clang 22.1.0", {"version": "12.8.0", "cudnn_version": "9.7.0"}),
        ("2.19", "GCC 14.2.0", {"version": "12.8.0", "cudnn_version": "9.7.0"}),
    ],
)
def test_public_builds_for_sm_120_get_no_error(clinic, release, compiler, values):
    """docs/tested.md names them."""
    cuda_tree(clinic, release).compiler(compiler)
    named = {"compiler.path": compiler.split()[0].lower()}
    assert clinic.examine(cuda(capabilities=["sm_120"], **values) | named).errors == []


def test_a_gpu_that_nothing_serves_does_not_hide_the_way_out_of_another_error(clinic):
    findings = cuda_tree(clinic, "2.19").examine(cuda(capabilities=[11.0], cudnn_version="9.8.0"))
    assert findings.change_for(UNSUPPORTED) == {}
    assert findings.change_for(UNLISTED) == {"cuda.cudnn_version": "9.7.0"}


def test_an_old_clang_is_not_served_with_cuda_11(clinic):
    cuda_tree(clinic, "2.22").compiler("Clang 14.0.6")
    findings = clinic.examine(cuda(capabilities=[8.6]) | {"compiler.path": "clang"})
    assert "cuda.version" not in findings.change_for("cuda-too-new-for-clang")


def test_a_tree_without_lists_says_so(clinic):
    cuda_tree(clinic, "2.19").file(LISTS, "")
    assert "CUDA 12.5.1 is not checked" in clinic.examine(ON).about("check-skipped")


def test_one_change_mends_all_that_a_new_gpu_needs(clinic):
    findings = cuda_tree(clinic, "2.21").examine(cuda(capabilities=["RTX 5090"]))
    change = {"cuda.version": "12.8.1", "cuda.cudnn_version": "9.7.1", "cuda.clang": False}
    assert findings.change_for(UNSUPPORTED) == change
    assert clinic.examine(cuda(capabilities=["RTX 5090"]) | change).errors == []


def test_a_clang_of_the_machine_becomes_the_host_compiler_of_nvcc(clinic):
    findings = cuda_tree(clinic, "2.19").examine(cuda(capabilities=[12.0], version="12.8.0"))
    assert "does not know the capability 12.0" in findings.about(UNSUPPORTED)
    change = findings.change_for(UNSUPPORTED)
    assert (change["cuda.clang"], change["compiler.path"]) == (
        False,
        str(clinic.root / "bin/clang"),
    )


def test_a_chosen_toolkit_is_kept_if_another_compiler_will_do(clinic):
    findings = cuda_tree(clinic, "2.22").examine(cuda(capabilities=[8.6], version="13.0.0"))
    assert sorted(findings.errors) == ["cuda-too-new-for-clang", "cudnn-does-not-fit"]
    change = {"cuda.cudnn_version": "9.12.0", "cuda.clang": False}
    assert findings.change_for("cuda-too-new-for-clang") == change


@pytest.mark.parametrize(
    ("capabilities", "version", "change"),
    [
        (["7.2"], "13.0.0", {"cuda.version": "12.9.1"}),
        (["sm_120f"], "12.9.1", {"cuda.capabilities": ["sm_120"]}),
        (["sm_86a"], "12.9.1", {"cuda.capabilities": ["sm_86"]}),
        (["7.6", "8.0"], "12.9.1", {"cuda.capabilities": ["8.0"]}),
        (["7.6"], "12.9.1", {}),
    ],
)
def test_capabilities_that_the_rules_or_nvcc_refuse(clinic, capabilities, version, change):
    cudnn = "9.12.0" if version == "13.0.0" else "9.10.2"
    values = cuda(capabilities=capabilities, version=version, cudnn_version=cudnn, clang=False)
    findings = cuda_tree(clinic, "2.22").examine(values)
    assert findings.errors == [UNSUPPORTED]
    assert change.items() <= findings.change_for(UNSUPPORTED).items()
    assert bool(change) == bool(findings.change_for(UNSUPPORTED))


def test_older_rules_take_exactly_two_digits(clinic):
    values = cuda_tree(clinic, "2.15").cuda_toolkit("12.2", "8.9") | {
        "cuda.capabilities": ["sm_90a"]
    }
    clinic.compiler("Clang 18.1.8")
    assert clinic.examine(values).errors == []
    clinic.file("tree/third_party/gpus/cuda_configure.bzl", "if size == len(prefix) + 2 and ok:")
    assert "exactly two digits" in clinic.examine(values).about(UNSUPPORTED)


def test_a_real_clang_is_asked_about_each_capability(clinic):
    """It passes for one that the tables do not reach."""
    cuda_tree(clinic, "2.19")
    clang = clinic.real_compiler("clang", "-U__clang_major__", "-D__clang_major__=99")
    values = cuda(capabilities=["7.5", "19.9"], path=install(clinic, version=19000))
    text = clinic.examine(values | {"compiler.path": str(clang)}).about(UNSUPPORTED)
    assert "does not know the capability 19.9" in text
    assert "capability 7.5" not in text


def test_clang_15_cannot_use_cuda_12(clinic):
    cuda_tree(clinic, "2.19").compiler("Clang 15.0.7")
    findings = clinic.examine(cuda(capabilities=[8.6]))
    assert "needs Clang 16 or later" in findings.about("cuda-too-new-for-clang")


@pytest.mark.parametrize(("release", "errors"), [("2.21", ["unknown-to-cuda-rules"]), ("2.22", [])])
def test_the_rules_refuse_a_clang_that_came_after_them(clinic, release, errors):
    cuda_tree(clinic, release).compiler("Clang 21.1.0")
    assert clinic.examine(cuda(capabilities=[8.6]) | {"compiler.path": "clang"}).errors == errors


@pytest.mark.parametrize(
    ("gcc", "errors"), [("10.5.0", []), ("11.1.0", ["cuda-host-compiler-too-new"])]
)
def test_nvcc_limits_its_host_compiler(clinic, gcc, errors):
    cuda_tree(clinic, "2.10").compiler(f"GCC {gcc}")
    assert clinic.examine(clinic.cuda_toolkit("11.2", "8.1")).errors == errors


def test_a_newer_download_suits_a_newer_gcc(clinic):
    cuda_tree(clinic, "2.19").compiler("GCC 14.2.0")
    findings = clinic.examine(cuda(capabilities=[8.6]) | {"compiler.path": "gcc"})
    assert findings.change_for("cuda-host-compiler-too-new") == {"cuda.version": "12.8.0"}


def test_gcc_where_clang_is_expected(clinic):
    findings = cuda_tree(clinic, "2.19").examine(cuda(clang_path="gcc"))
    assert findings.errors == ["gcc-given-clang-flags"]


def test_an_untested_toolkit_is_only_a_note(clinic):
    findings = cuda_tree(clinic, "2.10").examine(clinic.cuda_toolkit("11.4", "8.2"))
    assert (findings.errors, findings.warnings) == ([], [])
    assert "CUDA 11.2, not 11.4" in findings.about("untested-version")


def test_a_cudnn_that_dropped_a_chosen_gpu_is_an_error(clinic):
    findings = cuda_tree(clinic, "2.22").examine(cuda(capabilities=[6.1], cudnn_version="9.11.0"))
    assert findings.errors == ["cudnn-does-not-fit"]
    assert findings.change_for("cudnn-does-not-fit") == {"cuda.cudnn_version": "9.10.2"}
    assert clinic.examine(cuda(cudnn_version="9.11.0")).errors == []


def test_an_installed_cudnn_for_another_toolkit_is_an_error(clinic):
    values = cuda_tree(clinic, "2.15").cuda_toolkit("12.2", "8.6")
    assert clinic.examine(values).errors == ["cudnn-does-not-fit"]


def test_upstreams_default_capabilities_are_repaired_or_else_an_error(clinic):
    values = cuda_tree(clinic, "2.15").cuda_toolkit("12.2", "8.9")
    assert clinic.examine(values | {"cuda.capabilities": ["3.5"]}).errors == [UNSUPPORTED]
    del values["cuda.capabilities"]
    assert clinic.examine(values).errors == []
    findings = clinic.examine(values | {"fixes": []})
    assert findings.errors == [UNSUPPORTED]
    assert findings.change_for(UNSUPPORTED) == {"fixes+": ["supported-capabilities"]}


def test_a_missing_cudnn_is_named_and_the_other_checks_still_run(clinic):
    values = cuda_tree(clinic, "2.15").cuda_toolkit("12.2")
    (clinic.root / "cuda/include/cudnn.h").unlink()
    clinic.bazel("8.0.0")
    assert clinic.examine(values).errors == [NOT_FOUND, "bazel-version-mismatch"]


@pytest.mark.parametrize("key", ["path", "cudnn_path", "nccl_path"])
def test_an_installed_copy_must_be_there(clinic, key):
    findings = cuda_tree(clinic, "2.21").examine(cuda(capabilities=[8.6], **{key: "/no/such"}))
    assert findings.errors == [NOT_FOUND]
    assert "there is no folder /no/such" in findings.about(NOT_FOUND)
    assert findings.change_for(NOT_FOUND) == {f"cuda.{key}": ""}


def test_an_installed_toolkit_needs_the_folders_that_the_rules_link_to(clinic):
    folder = install(cuda_tree(clinic, "2.21"))
    (clinic.root / "local/lib").rename(clinic.root / "local/lib64")
    assert "A link named lib" in clinic.examine(cuda(path=folder)).about(NOT_FOUND)


def test_cupti_needs_its_whole_version(clinic):
    folder = install(cuda_tree(clinic, "2.21"), "lib/libcupti.so.12")
    assert clinic.examine(cuda(path=folder)).errors == [NOT_FOUND]
    clinic.file("local/lib/libcupti.so.2024.3.2")
    assert clinic.examine(cuda(path=folder)).errors == []


def test_the_installed_versions_are_read_and_count(clinic):
    folder = install(cuda_tree(clinic, "2.22"), "lib/libnccl.so.2", version=13000)
    clinic.file("local/include/nccl.h", "#define NCCL_MAJOR 2\n#define NCCL_MINOR 27\n")
    findings = clinic.examine(cuda(capabilities=[7.0], clang=False, path=folder, nccl_path=folder))
    assert "has NCCL 2.27" in findings.about("installed-cuda")
    assert "CUDA 13.0 cannot compile for the capability 7.0" in findings.about(UNSUPPORTED)


def test_the_rules_are_told_the_installed_version_and_another_one_is_an_error(clinic):
    values = cuda(capabilities=[8.6], path=install(cuda_tree(clinic, "2.22")))
    assert "build:cuda --repo_env=HERMETIC_CUDA_VERSION=12.6.3" in lines(clinic.plan(values))
    assert clinic.examine(values).errors == []
    findings = clinic.examine(values | {"cuda.version": "12.8.0"})
    assert findings.errors == ["other-cuda-installed"]
    assert findings.change_for("other-cuda-installed") == {"cuda.version": "12.6.3"}


def test_a_download_replaces_an_installed_toolkit_that_lacks_the_gpu(clinic):
    values = cuda(capabilities=[12.0], clang=False, path=install(cuda_tree(clinic, "2.22")))
    change = clinic.examine(values).change_for(UNSUPPORTED)
    assert change == {"cuda.path": "", "cuda.version": "12.8.1", "cuda.cudnn_version": "9.7.1"}


def test_a_config_names_a_toolkit_that_is_not_there(clinic):
    values = cuda_tree(clinic, "2.15").cuda_toolkit("12.2", "8.9")
    line = "build --action_env=CUDA_TOOLKIT_PATH=/no/such"
    assert "look for CUDA in /no/such" in clinic.examine(values | {"extra_lines": [line]}).about(
        NOT_FOUND
    )


def test_a_template_for_nccl_that_loads_a_missing_file(clinic):
    values = cuda_tree(clinic, "2.15").cuda_toolkit("12.2", "8.9") | {"cuda.nccl_version": "2"}
    clinic.file("cuda/include/nccl.h", "#define NCCL_MAJOR 2\n")
    clinic.file("cuda/lib64/libnccl.so.2")
    template, load = "tree/third_party/nccl/system.BUILD.tpl", 'load("{}:cuda_build_defs.bzl")'
    clinic.file(template, load.format("@org_tensorflow//tensorflow/platform/default"))
    assert clinic.examine(values).change_for("system-nccl-broken") == {"cuda.nccl_version": ""}
    clinic.file(template, load.format("@local_tsl//tsl/platform/default"))
    assert clinic.examine(values).errors == []


@pytest.mark.parametrize(("release", "errors"), [("2.19", [TREE_FAILS]), ("2.21", [])])
def test_pywrap_with_cuda(clinic, release, errors):
    findings = cuda_tree(clinic, release).examine(ON, env={"USE_PYWRAP_RULES": "0"})
    assert findings.errors == errors
    assert all(each.settings for each in findings if each.code == TREE_FAILS)


@pytest.mark.parametrize(
    ("release", "version", "text", "errors"),
    [
        ("2.19", "12.6.3", SPECIALISED, []),
        ("2.19", "12.8.0", SPECIALISED, ["sources-predate-cuda-12-8"]),
        ("2.19", "12.8.0", "ThreadLoadVolatilePointer(\n    Eigen::half *ptr", []),
        ("2.21", "13.0.0", "Int2Type<true>", ["cudnn-does-not-fit", "sources-predate-cuda-13"]),
    ],
)
def test_sources_from_before_a_change_of_cub(clinic, release, version, text, errors):
    cuda_tree(clinic, release).file(GPU_PRIMITIVES, text)
    values = cuda(version=version, capabilities=[8.6]) | (
        {"cuda.clang": False} if release == "2.21" else {}
    )
    assert sorted(clinic.examine(values).errors) == errors


def test_no_change_leads_to_a_toolkit_that_the_sources_cannot_use(clinic):
    cuda_tree(clinic, "2.19").compiler("GCC 14.2.0")
    clinic.file(GPU_PRIMITIVES, SPECIALISED)
    findings = clinic.examine(cuda(capabilities=[8.6]) | {"compiler.path": "gcc"})
    change = findings.change_for("cuda-host-compiler-too-new")
    assert change == {"compiler.path": "clang", "cuda.clang": True}


def test_cupti_under_extras_is_not_found(clinic):
    folder = install(cuda_tree(clinic, "2.21"), "extras/CUPTI/lib64/libcupti.so.2024.3.2")
    assert "CUPTI under extras" in clinic.examine(cuda(path=folder)).about(NOT_FOUND)


def test_a_clang_that_gives_no_answer_refuses_nothing(clinic, monkeypatch):
    def run(trial, *arguments, source=""):
        return trial.host.run(
            [shutil.which("sleep"), "60" if "-###" in arguments else "0"], limit=1
        )

    monkeypatch.setattr(CompilerTrial, "run", run)
    plan = cuda_tree(clinic, "2.19").plan(cuda(capabilities=[8.6]))
    [finding] = clang_capabilities(Build(plan, plan.host))
    assert finding.message.startswith("it is unknown whether Clang takes 8.6")


def test_a_gpu_that_the_sources_refuse_is_dropped_from_a_longer_list(clinic):
    findings = cuda_tree(clinic, "2.22").examine(cuda(capabilities=[5.2, 8.6]))
    assert findings.errors == ["gpu-too-old-for-release"]
    assert findings.change_for("gpu-too-old-for-release") == {"cuda.capabilities": ["8.6"]}


@pytest.mark.parametrize(
    "option",
    [
        "--action_env=NVCC_APPEND_FLAGS",
        "--action_env=NVCC_PREPEND_FLAGS=-allow-unsupported-compiler",
    ],
)
def test_a_user_may_lift_nvccs_limit_on_the_host_compiler(clinic, option):
    clinic.checkout("2.12").compiler("GCC 12.2.0")
    values, code = clinic.cuda_toolkit("11.8", "8.6"), "cuda-host-compiler-too-new"
    env = {"NVCC_APPEND_FLAGS": "-allow-unsupported-compiler"}
    assert code in clinic.examine(values, env=env).errors
    assert code in clinic.examine({**values, "extra_lines": [f"build {option}"]}).warnings

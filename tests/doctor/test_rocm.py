"""ROCm, against a rule and a script of our own in the shape of TensorFlow's."""

import pytest

from tests.support.programs import require_program

RULE = """
def _amdgpu_targets(ctx, root):
    cmd = "%s/bin/rocm_agent_enumerator" % root

def _find_libs(ctx, config):
    wanted = [("amdhip64", config.rocm_toolkit_path + "/hip"),
              ("MIOpen", miopen_path)]
    wanted.append(("hipsolver", _paths(ctx, "hipsolver", config.rocm_toolkit_path)))
    wanted.append(("hipblaslt", _paths(ctx, "hipblaslt", config.rocm_toolkit_path), True))

_URL = "ROCM_DISTRO_URL"
compiler = config.rocm_toolkit_path + "/bin/hipcc"
names = ["GCC_HOST_COMPILER_PATH"]
"""
SCRIPT = """
def _find_miopen_config(root):
  places = ["include/miopen/version.h", "miopen/include/miopen/version.h"]
"""
FILES = ("hip/lib/libamdhip64.so", "lib/libMIOpen.so", "lib64/libhipsolver.so", "bin/hipcc")
HEADER = "miopen/include/miopen/version.h"


def install(clinic, version="5.7.1", gpus="gfx90a", rule=RULE):
    clinic.checkout("2.12")
    clinic.file("tree/third_party/gpus/rocm_configure.bzl", rule)
    clinic.file("tree/third_party/gpus/find_rocm_config.py", SCRIPT)
    for name in (*FILES, HEADER):
        clinic.file(f"rocm/{name}")
    parts = zip(("MAJOR", "MINOR", "PATCH"), version.split("."), strict=True)
    defines = "".join(f"#define ROCM_VERSION_{name} {number}\n" for name, number in parts)
    clinic.file("rocm/include/rocm_version.h", defines)
    clinic.program("rocm/bin/rocm_agent_enumerator", f"echo gfx000 {gpus}")
    return {"rocm.enabled": True, "rocm.path": str(clinic.root / "rocm")}


def test_a_whole_installation_passes_and_its_version_is_read(clinic):
    findings = clinic.examine(install(clinic))
    assert findings.errors == []
    assert "ROCm 5.7.1" in findings.about("check-skipped")


@pytest.mark.parametrize("name", [*FILES, HEADER])
def test_each_file_that_the_tree_needs(clinic, name):
    values = install(clinic)
    (clinic.root / "rocm" / name).unlink()
    findings = clinic.examine(values)
    assert findings.errors == ["rocm-component-not-found"]
    assert name.rpartition("/")[2] in findings.about("rocm-component-not-found")


def test_an_old_rocm_is_not_asked_for_later_components(clinic):
    values = install(clinic, "4.3.0")
    (clinic.root / "rocm/lib64/libhipsolver.so").unlink()
    assert clinic.examine(values).errors == []


def test_a_missing_folder_matters_unless_bazel_downloads_rocm(clinic):
    values = install(clinic) | {"rocm.path": str(clinic.root / "none")}
    assert "no such folder" in clinic.examine(values).about("rocm-component-not-found")
    assert clinic.examine(values, env={"ROCM_DISTRO_URL": "file:///rocm.tgz"}).errors == []


def test_no_targets_and_no_gpu(clinic):
    values = install(clinic, gpus="")
    assert clinic.examine(values).errors == ["rocm-target-invalid"]
    assert clinic.examine(values | {"rocm.targets": ["gfx90a"]}).errors == []
    install(clinic, gpus="", rule=f"{RULE}kept = [amdgpu for amdgpu in names if amdgpu]")
    findings = clinic.examine(values)
    assert findings.errors == ["rocm-target-invalid"]
    assert "for no GPU of yours" in findings.about("rocm-target-invalid")


def test_a_target_that_the_compiler_does_not_know(clinic):
    values = install(clinic) | {"rocm.targets": ["gfx906", "gfx9999"]}
    clinic.program("rocm/llvm/bin/clang", f'exec {require_program("clang")} "$@"')
    findings = clinic.examine(values)
    assert findings.change_for("rocm-target-invalid") == {"rocm.targets": ["gfx906"]}


def test_a_gpu_that_the_release_ignores_at_run_time(clinic):
    values = install(clinic, gpus="gfx1100")
    listing = 'kSupportedGfxVersions[]{"gfx906", "gfx90a"};'
    clinic.file("tree/third_party/xla/xla/stream_executor/device_description.h", listing)
    assert "ignores gfx1100" in clinic.examine(values).about("rocm-target-invalid")
    assert not clinic.examine(values | {"rocm.targets": ["gfx90a"]}).about("rocm-target-invalid")


def test_the_python_that_the_compilers_wrapper_runs(clinic):
    rc = "build:rocm --crosstool_top=@local_config_rocm//crosstool:toolchain"
    values = install(clinic) | {"extra_lines": [rc]}
    wrapper = "tree/third_party/gpus/crosstool/clang/bin/crosstool_wrapper_driver_rocm.tpl"
    clinic.file(wrapper, "#!/usr/bin/env python\nimport pipes\n")
    assert clinic.examine(values).errors == ["build-tool-missing"]
    clinic.program("bin/python", r"printf '\0version=3.13.0\0'")
    assert clinic.examine(values).errors == ["python-too-new"]
    clinic.program("bin/python", r"printf '\0version=3.12.0\0module=/pipes.py\0'")
    assert clinic.examine(values).errors == []

"""Real Bazel against a tiny stand-in for TensorFlow's package, which it analyses in no time."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.starlark.conftest import BAZEL_8, MACROS, OLDEST, USUAL, only_on, require_toolkit
from tests.verify.builds import write_wheel
from tfcfg import verify_build

BUILD = f"""\
load("@rules_python//python:py_test.bzl", "py_test")
load("//{MACROS}:cc.bzl", "tfcfg_cc_library", "tfcfg_cc_test", "tfcfg_op_library")
load("@tfcfg_config//:defs.bzl", "PYTHON", "TF_VERSION_NUMBER")

tfcfg_cc_library(name = "helper", srcs = ["helper.cc"], deps = ["@tfcfg_config//:tensorflow"])
tfcfg_op_library(
    name = "op.so",
    srcs = ["op.cc"],
    copts = ["-DGRID=1,2"],
    cuda_srcs = ["kernel.cu.cc"],
    exports = ["chosen"],
    local_defines = ["VALUE=7"],
    deps = [":helper"],
)
tfcfg_cc_test(
    name = "release_test",
    srcs = ["release_test.cc"],
    local_defines = ["RELEASE=%d" % TF_VERSION_NUMBER],
    deps = ["@tfcfg_config//:tensorflow"],
)
py_test(name = "python_test", srcs = ["python_test.py"], args = [PYTHON])
"""
FILES = {
    "BUILD": BUILD,
    "helper.cc": '#include "tensorflow/core/release.h"\nint helper() { return release(); }\n',
    "op.cc": """\
int helper();
void launch(int*);
extern "C" int chosen(int* x) {
#if GOOGLE_CUDA
  launch(x);
#endif
  return helper();
}
""",
    "kernel.cu.cc": """\
#include "tensorflow/core/release.h"
static_assert(GOOGLE_CUDA && EIGEN_MAX_ALIGN_BYTES == 64);
__global__ void kernel(int* x) { *x = VALUE; }
void launch(int* x) { kernel<<<GRID>>>(x); }
""",
    "release_test.cc": (
        '#include "tensorflow/core/release.h"\nint main() { return release() != RELEASE; }\n'
    ),
    "python_test.py": "import sys, tensorflow\nassert sys.executable == sys.argv[1]\n",
}
SETTINGS = "starlark: true\ndownstream: {installed: .venv/bin/python}\n"


def install(venv, release="2.21.0", number=22100):
    """Put a package with one function in a venv, in place of any that is there."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    site = next(venv.glob("lib/*/site-packages"))
    for record in site.glob("*.dist-info"):
        record.rename(site / f"tensorflow-{release}.dist-info")
    files = {
        f"tensorflow-{release}.dist-info/RECORD": "tensorflow/include/tensorflow/core/release.h,,",
        "tensorflow/__init__.py": "",
        "tensorflow/include/tensorflow/core/release.h": 'extern "C" int release();\n',
        "tensorflow/include/external/other/BUILD": 'load("@missing//:a.bzl", "a")\n',
        "tensorflow/python/platform/build_info.py": "{'cuda_compute_capabilities': ['sm_80']}",
    }
    for name, text in files.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(text)
    library = site / "tensorflow/libtensorflow_framework.so.2"
    source = f"int release(void) {{ return {number}; }} int _ZN10tensorflow1aB5cxx11E;"
    link = ["gcc", "-shared", "-xc", "-", f"-Wl,-soname,{library.name}", "-o", library]
    subprocess.run(link, input=source, text=True, check=True)


@pytest.fixture
def installed(project):
    project.vendored(FILES, SETTINGS, write=False)
    install(project.root / ".venv")
    project.register_python_toolchain()
    project.tfcfg("write")
    return project


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@only_on(OLDEST, USUAL, BAZEL_8)
def test_everything_builds_and_the_op_is_fit_to_ship(installed):
    installed.bazel("test", "--test_output=errors", "//...")
    op = installed.root / "bazel-bin/op.so"
    dynamic = output_of("readelf", "--dynamic", op)
    assert "[libtensorflow_framework.so.2]" in dynamic
    assert "PATH" not in dynamic
    assert re.findall(r"\w+\n", output_of("nm", "-D", "--defined-only", op)) == ["chosen\n"]
    wheel = write_wheel(installed.root / "ops.whl", {"ops/op.so": op.read_bytes()})
    assert verify_build(wheel).facts["release"] == "2.21.0"
    assert "has no libtensorflow_cc" in installed.refusal("build", "@tfcfg_config//:tensorflow_cc")


@only_on(OLDEST, USUAL, BAZEL_8)
def test_the_command_line_switches_cuda(installed):
    op = installed.root / "bazel-bin/op.so"
    installed.tfcfg("write", f"--set=cuda.path={require_toolkit()}")
    installed.bazel("build", "--@tfcfg_config//:enable_cuda", "//:op.so")
    actions = installed.bazel("aquery", "--@tfcfg_config//:enable_cuda", "//:op.so_cuda").stdout
    assert "Compiling kernel.cu.cc with nvcc" in actions
    assert b"-arch sm_80" in op.read_bytes()
    assert "cuda" not in output_of("nm", "-D", op)
    installed.bazel("build", "//:op.so")
    assert b".nv_fatbin" not in op.read_bytes()

    installed.tfcfg("write", "--set=cuda.path=/nowhere")
    complaint = installed.refusal("build", "--@tfcfg_config//:enable_cuda", "//:op.so")
    assert "there is no working nvcc" in complaint


@only_on(OLDEST, BAZEL_8)
def test_an_op_takes_the_attributes_of_cc_binary(installed):
    (installed.root / "own.lds").write_text("{ global: chosen; *helper*; local: *; };")
    (installed.root / "rules.bzl").write_text(
        "word = rule(lambda ctx: [platform_common.TemplateVariableInfo({'WORD': '7'})])"
    )
    grid = 'cxxopts = ["-DGRID=1,2"]' if installed.server.major >= 8 else 'defines = ["GRID=1,2"]'
    (installed.root / "BUILD").write_text(f"""\
load("//{MACROS}:cc.bzl", "tfcfg_cc_library", "tfcfg_op_library")
load(":rules.bzl", "word")

word(name = "word")
tfcfg_cc_library(
    name = "helper",
    srcs = ("helper.cc",),
    copts = ("-Wall",),
    defines = None,
    deps = ["@tfcfg_config//:tensorflow"],
    alwayslink = 1,
)
tfcfg_op_library(
    name = "python/_op.so",
    srcs = ("op.cc",),
    copts = select({{"//conditions:default": ["-DVALUE=$(WORD)"]}}),
    cuda_srcs = ["kernel.cu.cc"],
    cuda_deps = select({{"//conditions:default": [":helper"]}}),
    data = ["helper.cc"],
    deps = ["@tfcfg_config//:tensorflow"] + select({{
        "//conditions:default": [":helper", "own.lds"],
    }}),
    features = ["-layering_check"],
    linkopts = ["-Wl,--version-script=$(location own.lds)"],
    linkshared = 1,
    linkstatic = 1,
    tags = ("mine",),
    testonly = 1,
    toolchains = [":word"],
    visibility = ["//visibility:public"],
    {grid},
)
tfcfg_op_library(name = "bare.so", srcs = ["helper.cc"], deps = None, copts = None)
genrule(name = "sources", outs = ["empty.cc", "empty.cu.cc"], cmd = "touch $(OUTS)")
tfcfg_cc_library(name = "empty", srcs = ["empty.cc"], linkstatic = 1)
tfcfg_op_library(
    name = "located.so",
    srcs = ["helper.cc"],
    copts = ["-DDATA=$(location own.lds)", "-DLIBRARY=$(location :empty)"],
    cuda_srcs = ["empty.cu.cc"],
    data = [":own.lds"],
    deps = [":empty"],
)
tfcfg_op_library(name = "never.so", target_compatible_with = ["@platforms//os:qnx"])
""")
    installed.tfcfg("write", f"--set=cuda.path={require_toolkit()}")
    installed.bazel("build", "--@tfcfg_config//:enable_cuda", "//:all")
    op = installed.root / "bazel-bin/python/_op.so"
    assert b".nv_fatbin" in op.read_bytes()
    assert "helper" in output_of("nm", "-D", "--defined-only", op)

    build = f'load("//{MACROS}:cc.bzl", "tfcfg_op_library")\ntfcfg_op_library("a", linkshared = 0)'
    (installed.root / "BUILD").write_text(build)
    assert "`linkshared` cannot be off" in installed.refusal("build", "//:a")


@only_on(OLDEST, USUAL)
def test_another_release_in_the_venv_stops_the_build(installed):
    installed.bazel("test", "//:release_test")
    install(installed.root / ".venv", "2.22.0", 22200)
    assert "Run `tfcfg write`" in installed.refusal("test", "//:release_test")
    installed.tfcfg("write")
    installed.bazel("test", "//:release_test")


@only_on(USUAL)
def test_a_fresh_clone_finds_its_own_tensorflow(installed, tmp_path):
    root = installed.root
    (root / ".tf_configure.bazelrc").unlink()
    (root / ".tf_configure.d/tensorflow").unlink()
    installed.bazel("test", "//:release_test")

    (root / ".venv").rename(tmp_path / "elsewhere")
    assert "is not installed for any of" in installed.refusal("test", "//:release_test")
    activated = os.pathsep.join([str(tmp_path / "elsewhere/bin"), "/usr/bin", "/bin"])
    installed.bazel("test", "//:release_test", path=activated)


@only_on(USUAL)
def test_a_file_of_the_first_release_is_read(installed):
    (installed.root / ".tf_configure.bazelrc").unlink()
    path = installed.root / "tf_configure.json"
    config = json.loads(path.read_text())
    package = Path(os.readlink(installed.root / config["installed"]["path"]))
    del config["nvcc_copts"], config["installed"]["search"]
    config["installed"]["path"] = package.relative_to(installed.root).as_posix()
    path.write_text(json.dumps(config))
    installed.bazel("test", "//:release_test")


@only_on(OLDEST, USUAL)
def test_local_config_tf_has_the_names_of_older_projects(installed):
    root = installed.root
    if installed.server.mode == "bzlmod":
        with (root / "MODULE.bazel").open("a") as module:
            module.write('use_repo(tfcfg, "local_config_tf")\n')
    else:
        text = (root / "WORKSPACE").read_text()
        (root / "WORKSPACE").write_text(text.replace("()", "(local_config_tf = True)"))
    (root / "BUILD").write_text("""\
load("@local_config_tf//:build_defs.bzl", "CPLUSPLUS_VERSION", "DTF_VERSION_INTEGER")
load("@local_config_tf//:build_defs.bzl", "D_GLIBCXX_USE_CXX11_ABI")

cc_test(
    name = "release_test",
    srcs = ["release_test.cc"],
    copts = [CPLUSPLUS_VERSION, DTF_VERSION_INTEGER, D_GLIBCXX_USE_CXX11_ABI],
    local_defines = ["RELEASE=TF_VERSION_INTEGER*10*_GLIBCXX_USE_CXX11_ABI"],
    deps = ["@local_config_tf//:libtensorflow_framework", "@local_config_tf//:tf_header_lib"],
)
""")
    installed.bazel("test", "//:release_test")


@only_on(USUAL)
def test_a_plain_command_keeps_assertions_and_still_agrees_with_tensorflow(installed):
    files = {
        "mine/BUILD": f"""\
load("//{MACROS}:cc.bzl", "tfcfg_cc_test")

tfcfg_cc_test(name = "own", srcs = ["own.cc"])
tfcfg_cc_test(name = "linked", srcs = ["linked.cc"], deps = ["@tfcfg_config//:tensorflow"])
""",
        "mine/own.cc": "#include <cassert>\nint main() { assert(!__OPTIMIZE__); }\n",
        "mine/linked.cc": "int main() { return !(NDEBUG && __OPTIMIZE__); }\n",
    }
    for name, text in files.items():
        (installed.root / name).parent.mkdir(exist_ok=True)
        (installed.root / name).write_text(text)
    installed.bazel("test", "//mine:linked")
    assert "Assertion" in installed.refusal("test", "--test_output=all", "//mine:own")

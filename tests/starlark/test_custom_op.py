"""Against a published package. Each file that includes its headers takes long to compile."""

import json
import subprocess

import pytest

from tests.starlark.conftest import USUAL, only_on, require_toolkit
from tests.support.programs import TOOLS, missing, require_tool
from tfcfg.host.installation import installed_flags

SAVE_MODEL_AND_REPORT = """
import json, tensorflow as tf
model = tf.Module()
model.factor = tf.Variable(6.0)
model.scale = tf.function(lambda x: x * model.factor, input_signature=[tf.TensorSpec([])])
tf.saved_model.save(model, "model", signatures=model.scale)
print(json.dumps([tf.__version__, tf.sysconfig.get_compile_flags(), tf.sysconfig.get_link_flags()]))
"""
LOAD_MODEL = """\
#include <cstdio>

#include "tensorflow/c/c_api.h"
#include "tensorflow/cc/saved_model/loader.h"

int main(int, char** argv) {
  tensorflow::SavedModelBundleLite model;
  if (!tensorflow::LoadSavedModel({}, {}, argv[1], {"serve"}, &model).ok()) return 1;
  const auto& signature = model.GetSignatures().at("serving_default");
  std::vector<tensorflow::Tensor> outputs;
  const auto status = model.GetSession()->Run(
      {{signature.inputs().begin()->second.name(), tensorflow::Tensor(7.0f)}},
      {signature.outputs().begin()->second.name()}, {}, &outputs);
  if (!status.ok()) return 2;
  std::printf("%s %g\\n", TF_Version(), *static_cast<float*>(outputs[0].data()));
}
"""
PROGRAM = """\
load("@tfcfg//starlark:cc.bzl", "tfcfg_cc_binary")

tfcfg_cc_binary(name = "load", srcs = ["load.cc"], deps = ["@tfcfg_config//:tensorflow_cc"])
"""


@pytest.fixture
def example(project):
    with_cuda = TOOLS / "tensorflow-cuda"
    environment = with_cuda if with_cuda.exists() else require_tool("tensorflow")
    project.example("custom-op")
    (project.root / ".venv").symlink_to(environment)
    # A sandbox would link twenty thousand headers for each action.
    with (project.root / ".bazelrc").open("a") as rc:
        rc.write("build --strategy=CppCompile=local --strategy=CudaCompile=local\n")
    project.tfcfg("write")
    return project


@only_on(USUAL)
def test_py_test_runs_the_example_op_and_its_gpu_kernel_is_registered(example):
    if not json.loads((example.root / "tf_configure.json").read_text())["nvcc_copts"]:
        missing("a TensorFlow with CUDA support")
    example.tfcfg("write", "--set=cuda.enabled=true", f"--set=cuda.path={require_toolkit()}")
    # As on later Bazels, nothing but the example's toolchain then chooses the interpreter.
    toolchains = "--incompatible_use_python_toolchains"
    done = example.bazel("test", toolchains, "--test_output=all", "--test_timeout=300", "//...")
    assert "Kernels: CPU GPU" in done.stdout


@only_on(USUAL)
def test_a_program_runs_a_saved_model_and_the_flags_are_tensorflows_own(example):
    root = example.root
    python = root / ".venv/bin/python"
    saved = subprocess.run([python, "-c", SAVE_MODEL_AND_REPORT], cwd=root, capture_output=True)
    assert saved.returncode == 0, saved.stderr
    release, compile_flags, link_flags = json.loads(saved.stdout)
    ours = installed_flags(python)
    assert (ours.release, list(ours.link_flags)) == (release, link_flags)
    assert set(ours.compile_flags) == {flag.replace("--std", "-std") for flag in compile_flags}

    (root / "program").mkdir()
    (root / "program/BUILD").write_text(PROGRAM)
    (root / "program/load.cc").write_text(LOAD_MODEL)
    assert example.bazel("run", "//program:load", root / "model").stdout == f"{release} 42\n"

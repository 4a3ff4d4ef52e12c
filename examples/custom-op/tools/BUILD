# Makes py_test run the interpreter that has TensorFlow, and not one that rules_python downloads.

load("@rules_python//python:py_runtime.bzl", "py_runtime")
load("@rules_python//python:py_runtime_pair.bzl", "py_runtime_pair")
load("@tfcfg_config//:defs.bzl", "PYTHON")

py_runtime(
    name = "runtime",
    interpreter_path = PYTHON,
    python_version = "PY3",
)

py_runtime_pair(
    name = "runtimes",
    py3_runtime = ":runtime",
)

toolchain(
    name = "python",
    toolchain = ":runtimes",
    toolchain_type = "@bazel_tools//tools/python:toolchain_type",
)

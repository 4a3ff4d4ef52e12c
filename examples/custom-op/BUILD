load("@rules_python//python:py_test.bzl", "py_test")
load("@tfcfg//starlark:cc.bzl", "tfcfg_op_library")

tfcfg_op_library(
    name = "running_max.so",
    srcs = [
        "running_max.cc",
        "running_max_gpu.h",
    ],
    cuda_srcs = ["running_max_gpu.cu.cc"],
)

py_test(
    name = "running_max_test",
    size = "small",
    srcs = ["running_max_test.py"],
    data = [":running_max.so"],
)

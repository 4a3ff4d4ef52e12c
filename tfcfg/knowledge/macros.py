"""The names that a plan shares with the Starlark macros. Copies of those outlive a release."""

LOCAL_FOLDER = ".tf_configure.d"
"""Holds what is true of this machine only, and is not committed."""
PACKAGE_LINK = f"{LOCAL_FOLDER}/tensorflow"
"""A link to the installed package, so that tf_configure.json can name it on any machine."""

TENSORFLOW_REPOSITORY = "org_tensorflow"
"""What TensorFlow's WORKSPACE calls itself."""
CUDA_FLAG = "@tfcfg_config//:enable_cuda"

INSTALLED_VARIABLE = "TFCFG_INSTALLED"
NVCC_VARIABLE = "TFCFG_NVCC"
NVCC_HOST_COMPILER_VARIABLE = "TFCFG_NVCC_HOST_COMPILER"

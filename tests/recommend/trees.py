"""Small trees that select their CUDA toolchain as those of each era do."""

from tests.doctor.clinic import Clinic
from tfcfg.base.versions import Version

PINS = {"2.21": "09961bd590a5", "2.22": "adf936c8f925"}
GPU_PRIMITIVES = "tree/tensorflow/core/kernels/gpu_prim.h"
LISTS = "tree/third_party/gpus/cuda/hermetic/cuda_redist_versions.bzl"

_EVERY_ERA = """
build --copt=-Wno-gnu-offsetof-extensions --copt=-Wno-c23-extensions
build:cuda --crosstool_top=@local_config_cuda//crosstool:toolchain
build:cuda --repo_env=TF_NEED_CUDA=1 --@local_config_cuda//:enable_cuda
build:cuda_clang --config=cuda --@local_config_cuda//:cuda_compiler=clang
"""
_INSTALLED = "build:cuda_clang --action_env=TF_CUDA_CLANG=1\n"
_DOWNLOADED = """
build:cuda --repo_env=HERMETIC_CUDA_VERSION=12.5.1 --repo_env=HERMETIC_CUDNN_VERSION=9.3.0
build:cuda_clang --repo_env=HERMETIC_CUDA_COMPUTE_CAPABILITIES=sm_60,compute_90
build:cuda_nvcc --config=cuda --action_env=TF_NVCC_CLANG=1
build:cuda_nvcc --@local_config_cuda//:cuda_compiler=nvcc
build:cuda_wheel --define=wheel=on
"""
_HERMETIC_COMPILER = (
    f"{Clinic.HERMETIC}\nbuild:clang_local --noincompatible_enable_cc_toolchain_resolution\n"
)


def cuda_tree(clinic, release):
    """Makes the clinic's tree one of this release."""
    version = Version.parse(release)
    clinic.file(GPU_PRIMITIVES, "// This one suits every toolkit.\n")
    if version < (2, 18):
        return clinic.checkout(release, _EVERY_ERA + _INSTALLED)
    clinic.checkout(
        release, _EVERY_ERA + _DOWNLOADED + (_HERMETIC_COMPILER if version > (2, 20) else "")
    )
    if release in PINS:
        pin_rules(clinic, PINS[release])
    else:
        list_downloads(
            clinic,
            cuda="12.3.2 12.4.1 12.5.1 12.6.3 12.8.0",
            cudnn="9.1.1 9.2.1 9.3.0 9.4.0 9.5.1 9.6.0 9.7.0",
        )
    return clinic


def pin_rules(clinic, commit):
    clinic.file("tree/WORKSPACE", 'load("@rules_ml_toolchain//gpu:cuda.bzl", "cuda")\n')
    clinic.file("tree/tensorflow/workspace3.bzl", f'strip_prefix = "rules_ml_toolchain-{commit}"\n')


def list_downloads(clinic, *, cuda, cudnn):
    tables = []
    for name, versions in (("CUDA", cuda), ("CUDNN", cudnn)):
        rows = "".join(f'    "{version}": ["url", "00"],\n' for version in versions.split())
        tables.append(f"{name}_REDIST_JSON_DICT = {{\n{rows}}}\n")
    clinic.file(LISTS, "\n".join(tables))

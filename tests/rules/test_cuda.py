import pytest

from tests.support.sandbox import lines
from tfcfg import InputError

ON = {"TF_NEED_CUDA": "1", "TF_CUDA_COMPUTE_CAPABILITIES": "7.0, 7.5"}


def install_cuda(sandbox, major, minor):
    """A toolkit in cuda/, with cuDNN 8, NCCL 2 and TensorRT 7 in extras/."""

    def header(path, macro, *parts):
        names = ("MAJOR", "MINOR", "PATCH")
        sandbox.file(
            path, "".join(f"#define {macro}_{n} {p}\n" for n, p in zip(names, parts, strict=False))
        )

    sandbox.file("cuda/include/cuda.h", f"#define CUDA_VERSION {major * 1000 + minor * 10}\n")
    sandbox.program("cuda/bin/nvcc", f"echo 'Cuda compilation tools, release {major}.{minor}, V0'")
    for name in ("include/cupti.h", "include/nvml.h", "nvvm/libdevice/libdevice.10.bc"):
        sandbox.file(f"cuda/{name}")
    for name in ("cublas_api", "cusolver_common", "curand", "cufft", "cusparse"):
        library = name.partition("_")[0]
        header(f"cuda/include/{name}.h", f"{library.upper()}_VER", major, 1)
        sandbox.file(f"cuda/lib64/lib{library}.so.{major}")
    for library in ("cudart", "cupti"):
        sandbox.file(f"cuda/lib64/lib{library}.so.{major}.{minor}")
    header("extras/include/cudnn.h", "CUDNN", 8, 9)
    header("extras/include/nccl.h", "NCCL", 2, 4)
    header("extras/include/NvInferVersion.h", "NV_TENSORRT", 7, 1, 0)
    for library in ("cudnn.so.8", "nccl.so.2", "nvinfer.so.7.1.0"):
        sandbox.file(f"extras/lib64/lib{library}")
    sandbox.program("bin/ldd", "")


def gpu_lines(sandbox, plan):
    flags = [flag for flag in plan.flags if flag.subject in ("CUDA", "Compiler")]
    return sandbox.scrub("\n".join(f"{flag.section} {flag.option}" for flag in flags))


BY_NAME = {
    **ON,
    "CUDA_TOOLKIT_PATH": "{}/cuda",
    "TF_CUDNN_VERSION": "8.9",
    "TF_NCCL_VERSION": "2.4",
    "TF_NEED_TENSORRT": "1",
    **dict.fromkeys(
        ("CUDNN_INSTALL_PATH", "NCCL_INSTALL_PATH", "TENSORRT_INSTALL_PATH"), "{}/extras"
    ),
}
BY_SEARCH = {**ON, "TF_CUDA_PATHS": "{}/cuda,{}/extras", "TF_NEED_TENSORRT": "1"}


def test_by_library_name(sandbox, snapshot):
    install_cuda(sandbox, 10, 0)
    assert gpu_lines(sandbox, sandbox.checkout("1.13.2").plan(env=BY_NAME)) == snapshot


def test_tensorrt_must_fit_the_chosen_cuda(sandbox):
    install_cuda(sandbox, 10, 0)
    sandbox.program("bin/ldd", "echo '  libcudart.so.9.0 => not found'")
    with pytest.raises(InputError, match=r"no libnvinfer\.so that fits CUDA 10\.0"):
        sandbox.checkout("1.13.2").plan(env=BY_NAME)


@pytest.mark.parametrize("release", ["1.14.0", "2.15.0"])
def test_by_search(sandbox, release, snapshot):
    install_cuda(sandbox, 12, 2)
    env = {**BY_SEARCH, "TF_NCCL_VERSION": "2", "CLANG_CUDA_COMPILER_PATH": "{}/bin/clang"}
    assert gpu_lines(sandbox, sandbox.checkout(release).plan(env=env)) == snapshot


def test_a_failed_search_shows_what_it_found_instead(sandbox, snapshot):
    install_cuda(sandbox, 12, 2)
    with pytest.raises(InputError) as caught:
        sandbox.checkout("2.15.0").plan(env={**BY_SEARCH, "TF_CUDNN_VERSION": "9"})
    assert sandbox.scrub(caught.value) == snapshot


def test_hermetic(sandbox, snapshot):
    values = {"enabled": True, "version": "12.5.1", "capabilities": ["sm_86"], "path": "/opt/cuda"}
    plan = sandbox.checkout("2.21.0").plan({"cuda": values, "compiler.path": "gcc"})
    assert gpu_lines(sandbox, plan) == snapshot


@pytest.mark.parametrize("text", ["2.1", "750", "8.0abc", "sm_20", "7.0,", "7.0 7", "volta"])
def test_a_bad_capability_is_refused_and_not_dropped(sandbox, text):
    with pytest.raises(InputError, match="HERMETIC_CUDA_COMPUTE_CAPABILITIES"):
        sandbox.checkout("2.21.0").plan(env={**ON, "HERMETIC_CUDA_COMPUTE_CAPABILITIES": text})


def test_every_spelling_of_on_gets_the_gpu_test_filters(sandbox):
    plan = sandbox.checkout("1.15.5").plan(env={"TF_NEED_CUDA": "yes", "TF_CUDA_CONFIG_REPO": ""})
    assert "test --test_tag_filters=-no_gpu" in lines(plan)


def test_two_gpu_platforms_are_refused(sandbox):
    with pytest.raises(InputError, match=r"TF_NEED_ROCM.*TF_NEED_CUDA"):
        sandbox.checkout("2.21.0").plan(env={**ON, "TF_NEED_ROCM": "1"})


def test_a_variable_that_only_bazel_still_reads_is_not_called_unread(sandbox):
    plan = sandbox.checkout("2.19").plan(env={"TF_NEED_TENSORRT": "1"})
    assert "TF_NEED_TENSORRT" not in str(plan.findings)

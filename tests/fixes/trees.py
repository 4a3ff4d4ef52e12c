"""Small rc files with the same shape, and so the same traps, as TensorFlow's."""

IMPORT = "try-import %workspace%/.tf_configure.bazelrc\ntry-import %workspace%/.bazelrc.user\n"

HERMETIC = f"""\
build --repo_env USE_HERMETIC_CC_TOOLCHAIN=1
build:clang_local --repo_env USE_HERMETIC_CC_TOOLCHAIN=0
build:cuda_version --repo_env=HERMETIC_CUDA_VERSION="12.5.1"
build:cuda --config=cuda_version
build:cuda_clang --config=cuda
build:cuda_clang --repo_env=HERMETIC_CUDA_COMPUTE_CAPABILITIES="sm_60,sm_80,compute_90"
build:cuda_wheel --define=include_cuda_libs=false
build:nightly --config=cuda_clang
build:nightly --repo_env HERMETIC_CUDA_COMPUTE_CAPABILITIES=sm_75
build:official --config=cuda_clang --config=cuda_version
build:mkl --define=enable_mkl=true -c opt
build:mkl_aarch64 --define=build_with_mkl_aarch64=true
build:nonccl --define=no_nccl_support=true
build:dbg -c dbg
build:public_cache --remote_cache=https://cache.example
{IMPORT}"""

LOCAL_CUDA = f"""\
build:cuda --repo_env TF_NEED_CUDA=1
build:tensorrt --repo_env TF_NEED_TENSORRT=1
build:cuda_clang --config=cuda
build:cuda_clang --config=tensorrt
build:cuda_clang --repo_env=TF_CUDA_COMPUTE_CAPABILITIES="sm_50,compute_80"
{IMPORT}"""


def hermetic(sandbox):
    """2.21, with a Clang that needs no fix."""
    sandbox.program("bin/clang", "echo 'clang version 15.0.7'")
    for minor in (10, 11, 12):
        sandbox.file(f"tree/requirements_lock_3_{minor}.txt")
    return sandbox.checkout("2.21.0", HERMETIC)


def local_cuda(sandbox):
    """2.15 and an installed CUDA 12.2. Returns the settings that find it."""
    sandbox.checkout("2.15.0", LOCAL_CUDA)
    sandbox.program("bin/clang", "echo 'clang version 15.0.7'")
    sandbox.program("cuda/bin/nvcc", "echo 'Cuda compilation tools, release 12.2, V12.2.140'")
    sandbox.file("cuda/nvvm/libdevice/libdevice.10.bc")
    for header, text in {
        "cuda.h": "#define CUDA_VERSION 12020",
        "cupti.h": "",
        "nvml.h": "",
        "cublas_api.h": _version("CUBLAS_VER", 12),
        "cusolver_common.h": _version("CUSOLVER_VER", 11),
        "curand.h": _version("CURAND_VER", 10),
        "cufft.h": _version("CUFFT_VER", 11),
        "cusparse.h": _version("CUSPARSE_VER", 12),
        "cudnn_version.h": _version("CUDNN", 8).replace("PATCH", "PATCHLEVEL"),
    }.items():
        sandbox.file(f"cuda/include/{header}", f"{text}\n")
    libraries = {"cudart": 12.2, "cupti": 12.2, "cublas": 12, "cusolver": 11, "curand": 10}
    for name, version in {**libraries, "cufft": 11, "cusparse": 12, "cudnn": 8}.items():
        sandbox.file(f"cuda/lib64/lib{name}.so.{version}")
    cuda = {"enabled": True, "search_paths": [sandbox.root / "cuda"], "capabilities": ["8.6"]}
    return {"cuda": cuda, "python.version": "3.11"}


def _version(prefix, major):
    parts = {"MAJOR": major, "MINOR": 0, "PATCH": 0}
    return "\n".join(f"#define {prefix}_{name} {number}" for name, number in parts.items())


def unfixed(sandbox, values=None, **options):
    """The plan with upstream's own options."""
    return sandbox.plan({"fixes": [], **(values or {})}, **options)


def added(sandbox, values, extra, **options):
    """The options that `extra` adds to a plan of `values`."""
    before = {(flag.section, flag.option) for flag in unfixed(sandbox, values, **options).options}
    after = unfixed(sandbox, {**values, **extra}, **options).options
    return [f"{f.section} {f.option}" for f in after if (f.section, f.option) not in before]


def said(sandbox, findings):
    return sandbox.scrub("\n".join(map(str, findings)))

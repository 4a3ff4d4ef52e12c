"""ROCm and SYCL, and what they have in common with CUDA."""

from collections.abc import Iterator

from tfcfg.base import Code, Finding, System, listed
from tfcfg.bazel.entries import Flag
from tfcfg.knowledge import releases
from tfcfg.planning.context import Context, Outcome, independently
from tfcfg.settings import keys


def one_platform(context: Context) -> Iterator[Finding]:
    switches = (keys.SYCL_ENABLED, keys.ROCM_ENABLED, keys.CUDA_ENABLED)
    chosen = [switch for switch in switches if context.enabled(switch)]
    if len(chosen) > 1 and context.has(releases.ONE_GPU_PLATFORM):
        yield Code("two-gpu-platforms").finding(
            f"{listed(map(context.names, chosen))} are on, and a build takes one GPU platform",
            place=context.place(chosen[-1]),
        )


def library_path(context: Context) -> Iterator[Flag]:
    value = context.get(keys.ENVIRONMENT_LD_LIBRARY_PATH)
    if value is not None and value != "1":  # Upstream takes 1 to mean "do not pass it on".
        why = context.because(
            "The build runs programs that load the GPU's libraries.",
            keys.ENVIRONMENT_LD_LIBRARY_PATH,
        )
        yield why.action_env("LD_LIBRARY_PATH", value)


def rocm(context: Context) -> Iterator[Outcome]:
    if not context.has(releases.ROCM):
        return
    why = context.because("Whether to build for ROCm.", keys.ROCM_ENABLED)
    yield from context.switch_flags(keys.ROCM_ENABLED, "rocm", why)
    if not context.enabled(keys.ROCM_ENABLED):
        return
    yield from library_path(context)
    if path := context.get(keys.ROCM_PATH):
        why = context.because("Where ROCm is.", keys.ROCM_PATH)
        yield why.action_env("ROCM_PATH", path)
        if context.has(releases.PASSES_ROCM_ROOT):
            yield why.action_env("ROCM_ROOT", path)
        if context.has(releases.PASSES_TENSILE_PATH):
            yield why.action_env("ROCBLAS_TENSILE_LIBPATH", f"{path}/lib/library")
    if targets := context.get(keys.ROCM_TARGETS):
        why = context.because("The GPUs to compile kernels for.", keys.ROCM_TARGETS)
        yield why.flag(f"{context.repo_env}=TF_ROCM_AMDGPU_TARGETS={','.join(targets)}")
    if context.enabled(keys.ROCM_MLIR_KERNELS):
        why = context.because("Uses the GPU kernels that MLIR generates.", keys.ROCM_MLIR_KERNELS)
        yield why.flag("--define=tensorflow_enable_mlir_generated_gpu_kernels=1", config="rocm")
    if platform := context.get(keys.ROCM_HIP_PLATFORM):
        why = context.because("The make of GPU that HIP compiles for.", keys.ROCM_HIP_PLATFORM)
        yield why.action_env("HIP_PLATFORM", platform)


def sycl(context: Context) -> Iterator[Outcome]:
    if not context.has(releases.SYCL):
        return
    why = context.because("Whether to build for OpenCL.", keys.SYCL_ENABLED)
    yield from context.switch_flags(keys.SYCL_ENABLED, "sycl", why)
    if context.enabled(keys.SYCL_ENABLED):
        yield from independently(context, _host_compilers, _implementation)


def _host_compilers(context: Context) -> Iterator[Flag]:
    for setting, default in ((keys.SYCL_CXX_COMPILER, "g++"), (keys.SYCL_C_COMPILER, "gcc")):
        why = context.because("Compiles the code that stays on the CPU.", setting)
        yield why.action_env(setting.variables[0].name, context.program(setting, default))


def _implementation(context: Context) -> Iterator[Flag]:
    computecpp = context.enabled(keys.SYCL_COMPUTECPP)
    why = context.because("Whether ComputeCpp implements SYCL, or triSYCL.", keys.SYCL_COMPUTECPP)
    yield why.action_env("TF_NEED_COMPUTECPP", computecpp)
    if computecpp:
        setting, default = keys.SYCL_COMPUTECPP_PATH, "/usr/local/computecpp"
        proof = "/lib/libComputeCpp.so" if context.host.os == System.LINUX else ""
    else:
        setting, default, proof = keys.SYCL_TRISYCL_INCLUDE_PATH, "/usr/local/triSYCL/include", ""
    folder = context.get(setting) or default
    if not context.host.exists(folder + proof):
        raise context.not_found(setting, f"{folder}{proof} does not exist")
    why = context.because("Where that implementation of SYCL is installed.", setting)
    yield why.action_env(setting.variables[0].name, folder)

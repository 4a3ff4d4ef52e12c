"""The rules of the GPU build. Old releases take one CUDA and one cuDNN, and fail late on others."""

import re
from collections.abc import Iterator

from tfcfg.base import Code, Finding, Severity, Version, listed
from tfcfg.cmake.context import CMakeContext, Outcome, cuda_variable, for_cmake
from tfcfg.cmake.rules import choose_visual_studio
from tfcfg.cmake.scripts import Cuda
from tfcfg.knowledge import cmake as releases
from tfcfg.knowledge.catalogue import problem
from tfcfg.knowledge.cuda import NEWEST_UPDATE_OF_2017, NEWEST_VISUAL_STUDIO
from tfcfg.knowledge.gpus import Capability, dotted
from tfcfg.knowledge.releases import look_up
from tfcfg.planning.context import independently
from tfcfg.planning.rules.cuda import capabilities_on
from tfcfg.settings import keys
from tfcfg.settings.declaration import Setting

_TOOLKIT_FOLDER = re.compile(r"[\\/]v([0-9]{1,2}\.[0-9])[\\/]*$")
_32_BIT_COMPILER = re.compile(r"/(vc/bin|vc/bin/x86_\w+|hostx86/\w+|hostx64/x86)/cl(\.exe)?$")


def choose_cuda(context: CMakeContext) -> Cuda | None:
    if not context.enabled(keys.CUDA_ENABLED):
        return None
    return Cuda(
        version=str(context.once(_choose_version)[0]),
        path=context.once(_choose_toolkit),
        cudnn_version=context.once(_choose_cudnn_version),
        cudnn_path=context.once(_choose_cudnn_path),
        host_compiler=context.once(_choose_host_compiler),
    )


def cuda(context: CMakeContext) -> Iterator[Outcome]:
    enabled = context.enabled(keys.CUDA_ENABLED)
    yield from context.option("tensorflow_ENABLE_GPU", enabled, keys.CUDA_ENABLED)
    if enabled:
        steps = (_version, _check_visual_studio, _toolkit, _cudnn, _host_compiler, _capabilities)
        yield from independently(context, *steps)


def _version(context: CMakeContext) -> Iterator[Outcome]:
    version, decided_by = context.once(_choose_version)
    if context.has(releases.FIXES_CUDA_VERSIONS):
        yield from _refuse_other_toolkit(context, version, decided_by)
    elif "tensorflow_CUDA_VERSION" in context.project.options:
        yield context.entry("tensorflow_CUDA_VERSION", str(version), decided_by)


def _choose_toolkit(context: CMakeContext) -> str | None:
    path = context.location(keys.CUDA_PATH)
    if context.builds_here and not path:
        version, _setting = context.once(_choose_version)
        if not (path := context.host.environ.get(cuda_variable(str(version)))):
            raise context.not_found(keys.CUDA_PATH, f"CUDA {version} is not installed")
    return for_cmake(path)


def _toolkit(context: CMakeContext) -> Iterator[Outcome]:
    path = context.once(_choose_toolkit)
    yield from context.path_option("CUDA_TOOLKIT_ROOT_DIR", path, keys.CUDA_PATH, "PATH")


def _choose_cudnn_version(context: CMakeContext) -> str | None:
    """Only the major version, which goes into the name of a DLL."""
    if _has_fixed_cudnn(context):
        return _default_cudnn(context)
    if "tensorflow_CUDNN_VERSION" not in context.project.options:
        return None
    asked = context.version(keys.CUDA_CUDNN_VERSION)
    return str(asked.major) if asked else _default_cudnn(context)


def _choose_cudnn_path(context: CMakeContext) -> str | None:
    path = for_cmake(context.location(keys.CUDA_CUDNN_PATH)) or context.once(_choose_toolkit)
    if not path and context.has(releases.NEEDS_CUDNN_HOME):
        message = f"TensorFlow {context.release} does not look for cuDNN by itself"
        raise context.not_found(keys.CUDA_CUDNN_PATH, message)
    return path


def _cudnn(context: CMakeContext) -> Iterator[Outcome]:
    major = context.once(_choose_cudnn_version)
    if _has_fixed_cudnn(context):
        asked = context.version(keys.CUDA_CUDNN_VERSION)
        if asked and str(asked.major) != major:
            yield problem("cuda-dll-missing").code.finding(
                f"TensorFlow {context.release} cannot use cuDNN {asked}: its build hard-codes "
                f"cudnn64_{major}.dll, whatever is installed",
                fix=f"Use {_combination(context)}.",
                place=context.place(keys.CUDA_CUDNN_VERSION),
                settings={keys.CUDA_CUDNN_VERSION.key: major},
            )
    elif major:
        yield context.entry("tensorflow_CUDNN_VERSION", major, keys.CUDA_CUDNN_VERSION)
    path = context.once(_choose_cudnn_path)
    decided_by = (
        keys.CUDA_CUDNN_PATH if context.assignment(keys.CUDA_CUDNN_PATH) else keys.CUDA_PATH
    )
    yield from context.path_option("CUDNN_HOME", path, decided_by, "PATH")


def _choose_host_compiler(context: CMakeContext) -> str | None:
    path = for_cmake(context.location(keys.CUDA_HOST_COMPILER))
    if path and _32_BIT_COMPILER.search(path.lower()):
        raise problem("msvc-out-of-heap").code.error(
            f"{path} is one of the 32-bit compilers, which run out of heap (C1060)",
            fix="Name the cl.exe in VC\\bin\\amd64 (2015) or bin\\Hostx64\\x64 (later).",
            place=context.place(keys.CUDA_HOST_COMPILER),
        )
    return path


def _host_compiler(context: CMakeContext) -> Iterator[Outcome]:
    path = context.once(_choose_host_compiler)
    yield from context.path_option("CUDA_HOST_COMPILER", path, keys.CUDA_HOST_COMPILER)


def _capabilities(context: CMakeContext) -> Iterator[Outcome]:
    built = context.project.capabilities
    if built and (asked := context.get(keys.CUDA_CAPABILITIES)):
        asked = capabilities_on(context.host, asked) if context.builds_here else asked
        if missing := [capability for capability in asked if dotted(capability) not in built]:
            oldest = min(filter(None, map(Capability.parse, built)))
            # The driver compiles the kernels for a newer GPU, but cannot for an older one.
            is_too_old = any(each < oldest for each in filter(None, map(Capability.parse, missing)))
            yield (Code("cmake-cannot-build") if is_too_old else Code("no-effect")).finding(
                f"the CMake build hard-codes the capabilities {listed(built)}, "
                f"so it has no code made for {listed(missing, 'or')}",
                fix=f"A GPU below {oldest} cannot run it. Build with Bazel: use `tfcfg write`."
                if is_too_old
                else "A newer GPU still runs it, once its driver has compiled the kernels.",
                place=context.place(keys.CUDA_CAPABILITIES),
            )


def _choose_version(context: CMakeContext) -> tuple[Version, Setting[str]]:
    """The toolkit's version, and the setting that decides it. A folder's name may hold it."""
    path = context.location(keys.CUDA_PATH)
    asked = context.version(keys.CUDA_VERSION)
    folder = _TOOLKIT_FOLDER.search(path or "")
    if not folder:
        default = Version.parse(context.look_up(releases.DEFAULT_CUDA))
        return (asked or default).series, keys.CUDA_VERSION
    if asked and str(asked.series) != folder[1]:
        raise context.refuse(
            keys.CUDA_PATH,
            f"{path} is CUDA {folder[1]}, and cuda.version is {asked}",
            fix="Make the two agree, or remove one.",
        )
    return Version.parse(folder[1]), keys.CUDA_VERSION if asked else keys.CUDA_PATH


def _check_visual_studio(context: CMakeContext) -> Iterator[Outcome]:
    version, _setting = context.once(_choose_version)
    year = context.once(choose_visual_studio).year
    if year > look_up(version, NEWEST_VISUAL_STUDIO):
        refused, severity = year, Severity.ERROR
    elif year == "2017" and (update := NEWEST_UPDATE_OF_2017.get(str(version))):
        refused, severity = f"2017 after its update {update}", Severity.WARNING
    else:
        return
    yield problem("cuda-host-compiler-too-new").code.finding(
        f"CUDA {version} refuses the compiler of Visual Studio {refused}",
        fix=f"Build with Visual Studio 2015, and {_combination(context)}.",
        place=context.place(keys.CMAKE_VISUAL_STUDIO),
        severity=severity,
    )


def _refuse_other_toolkit(
    context: CMakeContext, version: Version, decided_by: Setting[str]
) -> Iterator[Finding]:
    fixed = context.look_up(releases.DEFAULT_CUDA)
    if version.major == 9 and context.has(releases.CRASHES_NVCC_9):
        code, reason = problem("nvcc9-msvc-assertion").code, "nvcc crashes on its Eigen"
    else:
        code, reason = Code("cmake-cannot-build"), f"its build hard-codes the DLLs of CUDA {fixed}"
    if str(version) != fixed:
        yield code.finding(
            f"TensorFlow {context.release} cannot be built with CUDA {version}: {reason}",
            fix=f"Use {_combination(context)}, "
            "or TensorFlow 1.5 to 1.10 with CUDA 9.0 and cuDNN 7.",
            place=context.place(decided_by),
        )


def _has_fixed_cudnn(context: CMakeContext) -> bool:
    return bool(context.project.fixed_cudnn) or context.has(releases.FIXES_CUDA_VERSIONS)


def _default_cudnn(context: CMakeContext) -> str:
    return context.project.fixed_cudnn or context.look_up(releases.DEFAULT_CUDNN)


def _combination(context: CMakeContext) -> str:
    return f"CUDA {context.look_up(releases.DEFAULT_CUDA)} with cuDNN {_default_cudnn(context)}"

"""The oldest way to find CUDA: each library under its versioned file name, in one folder."""

import os
from collections.abc import Iterator

from tfcfg.base import System, Version, listed
from tfcfg.bazel.entries import Flag
from tfcfg.host import Host
from tfcfg.host.gpus import cached_libraries, linked_libraries
from tfcfg.knowledge import releases
from tfcfg.knowledge.catalogue import problem
from tfcfg.planning.context import Context, Outcome
from tfcfg.settings import keys
from tfcfg.settings.declaration import Setting

_MISSING = problem("cuda-component-not-found").code

_MULTIARCH = "lib/x86_64-linux-gnu"
_WINDOWS_TOOLKIT = "C:/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v{}"


def libraries_by_name(context: Context) -> Iterator[Outcome]:
    cuda, toolkit = _cuda_version(context), find_toolkit(context)
    yield _path_flag(context, keys.CUDA_PATH, "CUDA", toolkit)
    yield _version_flag(context, keys.CUDA_VERSION, str(cuda))

    cudnn = (context.version(keys.CUDA_CUDNN_VERSION) or Version.parse("7")).major
    yield _path_flag(context, keys.CUDA_CUDNN_PATH, "cuDNN", _cudnn(context, toolkit, cudnn))
    yield _version_flag(context, keys.CUDA_CUDNN_VERSION, str(cudnn))

    if context.enabled(keys.CUDA_TENSORRT):
        yield from _tensorrt(context, {"libcudart": str(cuda), "libcudnn": str(cudnn)})
    if context.host.os == System.LINUX:
        yield from _nccl(context, toolkit)


def _cuda_version(context: Context) -> Version:
    default = context.look_up(releases.DEFAULT_CUDA_VERSION)
    return (context.version(keys.CUDA_VERSION) or Version.parse(default)).series


def find_toolkit(context: Context) -> str:
    host, version = context.host, _cuda_version(context)
    default_version = context.look_up(releases.DEFAULT_CUDA_VERSION)
    default = "/usr/local/cuda"
    if host.os == System.WINDOWS:
        default = host.environ.get("CUDA_PATH") or _WINDOWS_TOOLKIT.format(default_version)
    elif not host.exists(default) and host.is_dir("/opt/cuda"):
        default = "/opt/cuda"
    toolkit = context.get(keys.CUDA_PATH) or default
    if host.os == System.WINDOWS:
        toolkit = toolkit.replace("\\", "/").rstrip("/")
    folders = (
        ["lib64", _MULTIARCH] if context.has(releases.CUDART_IN_MULTIARCH_FOLDER) else ["lib64"]
    )
    files = _file_names(host, "cudart", str(version), folders)
    if not _first(host, toolkit, files):
        raise _missing(context, keys.CUDA_PATH, keys.CUDA_VERSION, toolkit, files)
    return toolkit


def _cudnn(context: Context, toolkit: str, major: int) -> str:
    host = context.host
    folder = host.real_path(context.get(keys.CUDA_CUDNN_PATH) or toolkit)
    files = _file_names(host, "cudnn", str(major), ["lib64", ""])
    if _first(host, folder, files):
        return folder.replace("\\", "/") if host.os == System.WINDOWS else folder
    if cached := _cached_folder(host, "libcudnn.so", major):
        return cached
    raise _missing(context, keys.CUDA_CUDNN_PATH, keys.CUDA_CUDNN_VERSION, folder, files)


def _tensorrt(context: Context, chosen: dict[str, str]) -> Iterator[Flag]:
    """The newest copy that was built against the chosen CUDA and cuDNN."""
    host = context.host
    root = host.real_path(context.get(keys.CUDA_TENSORRT_PATH) or f"/usr/lib/{host.arch}-linux-gnu")

    def fitting(paths: list[str]) -> list[tuple[Version, str]]:
        suffixes = {path: os.path.basename(path).removeprefix("libnvinfer.so.") for path in paths}
        return [
            (Version.parse(suffix), path)
            for path, suffix in suffixes.items()
            if all(map(str.isdecimal, suffix.split("."))) and _links_only(host, path, chosen)
        ]

    found = [
        p for sub in ("", "lib", "lib64") for p in host.glob(f"{root}/{sub}", "libnvinfer.so*")
    ]
    copies = fitting([host.real_path(path) for path in found]) or fitting(
        [path for name, path in cached_libraries(host) if name.startswith("libnvinfer.so.")]
    )
    if not copies:
        raise context.not_found(
            keys.CUDA_TENSORRT_PATH,
            f"{root} has no libnvinfer.so that fits CUDA {chosen['libcudart']} "
            f"and cuDNN {chosen['libcudnn']}",
            code=_MISSING,
        )
    version, library = max(copies)
    why = context.because("Where TensorRT is, and its version.", keys.CUDA_TENSORRT_PATH)
    yield why.action_env("TENSORRT_INSTALL_PATH", os.path.dirname(library))
    yield why.action_env("TF_TENSORRT_VERSION", str(version))


def _links_only(host: Host, library: str, chosen: dict[str, str]) -> bool:
    linked = (name.partition(".so.") for name in linked_libraries(host, library))
    return all(chosen.get(stem, version) == version for stem, _, version in linked)


def _nccl(context: Context, toolkit: str) -> Iterator[Flag]:
    default = context.look_up(releases.DEFAULT_NCCL_VERSION)
    if not (default or context.get(keys.CUDA_NCCL_VERSION)):
        yield _version_flag(context, keys.CUDA_NCCL_VERSION, "")
        return
    major = (context.version(keys.CUDA_NCCL_VERSION) or Version.parse(default)).major
    if not (major == 1 and context.has(releases.BUNDLES_NCCL_1)):
        libraries, headers = _nccl_folders(context, toolkit, major)
        why = context.because("Where NCCL is.", keys.CUDA_NCCL_PATH)
        yield why.action_env("NCCL_INSTALL_PATH", libraries)
        if headers:
            yield why.action_env("NCCL_HDR_PATH", headers)
    yield _version_flag(context, keys.CUDA_NCCL_VERSION, str(major))


def _nccl_folders(context: Context, toolkit: str, major: int) -> tuple[str, str | None]:
    host = context.host
    split = context.has(releases.NCCL_HAS_HEADER_PATH)
    if split and (cached := _cached_folder(host, "libnccl.so", major)):
        headers = "/usr/include" if "linux-gnu" in cached else f"{cached}/../include"
        if host.exists(f"{headers}/nccl.h"):
            return cached, headers
    root = host.real_path(context.get(keys.CUDA_NCCL_PATH) or toolkit)
    folders = ["lib", "lib64", "lib/powerpc64le-linux-gnu", _MULTIARCH, ""] if split else ["lib"]
    files = _file_names(host, "nccl", str(major), folders)
    library = _first(host, root, files)
    if not library:
        raise _missing(context, keys.CUDA_NCCL_PATH, keys.CUDA_NCCL_VERSION, root, files)
    headers = f"{os.path.dirname(library)}/../include"
    if not host.exists(f"{headers}/nccl.h"):
        raise context.not_found(keys.CUDA_NCCL_PATH, f"{headers} has no nccl.h", code=_MISSING)
    return (os.path.dirname(library), headers) if split else (root, None)


def _file_names(host: Host, library: str, version: str, linux_folders: list[str]) -> list[str]:
    if host.os == System.WINDOWS:
        return [f"lib/x64/{library}.lib"]
    if host.os == System.MACOS:
        folders = ["lib", ""] if "" in linux_folders else ["lib"]
        return [os.path.join(folder, f"lib{library}.{version}.dylib") for folder in folders]
    return [os.path.join(folder, f"lib{library}.so.{version}") for folder in linux_folders]


def _first(host: Host, root: str, files: list[str]) -> str | None:
    return next(filter(host.exists, (os.path.join(root, file) for file in files)), None)


def _cached_folder(host: Host, name: str, major: int) -> str | None:
    path = next((path for known, path in cached_libraries(host) if known == name), None)
    return os.path.dirname(path) if path and host.exists(f"{path}.{major}") else None


def _missing(
    context: Context, path: Setting[str], version: Setting[str], root: str, files: list[str]
) -> Exception:
    advice = f"If another version is installed, set {context.names(version)}."
    return context.not_found(
        path, f"{root} has no {listed(files, 'or')}", advice=advice, code=_MISSING
    )


def _path_flag(context: Context, setting: Setting[str], what: str, path: str) -> Flag:
    return context.because(f"Where {what} is.", setting).action_env(setting.variables[0].name, path)


def _version_flag(context: Context, setting: Setting[str], version: str) -> Flag:
    why = context.because("The version of this library to build against.", setting)
    return why.action_env(setting.variables[0].name, version)

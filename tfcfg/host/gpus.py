"""The GPUs of a machine, their driver, and the CUDA libraries that are installed."""

import re
from itertools import product
from typing import NamedTuple

from tfcfg.base import Code, Finding, InputError, System, Version
from tfcfg.host import Host
from tfcfg.knowledge.gpus import GFX_NAME, HOW_TO_ASK, Capability, Gpu, gpu_named

# Drivers older than about 510 refuse the field compute_cap.
_QUERIES = ("name,compute_cap,driver_version", "name,driver_version")
_DRIVER = r"[0-9]{3,4}(\.[0-9]{1,4}){1,2}"

_HEADER_FOLDERS = ("include", "targets/*/include", "include/*-linux-gnu")
_HEADERS = {"CUDA": ["cuda.h"], "cuDNN": ["cudnn_version*.h", "cudnn.h"], "NCCL": ["nccl.h"]}


class InstalledGpus(NamedTuple):
    gpus: tuple[Gpu, ...] = ()
    """One of each kind."""
    driver: str | None = None
    """The version of NVIDIA's driver."""
    findings: tuple[Finding, ...] = ()


def installed_gpus(host: Host) -> InstalledGpus:
    """A program that fails gives a warning, since the machine's CPU is still worth describing."""
    gpus: list[Gpu] = []
    driver = None
    problems: list[Finding] = []
    try:
        gpus, driver = _nvidia(host)
    except InputError as error:
        problems += error.findings
    try:
        gpus += _amd(host)
    except InputError as error:
        problems += error.findings
    findings = tuple(
        Code("gpu-not-read").finding(
            f"left out a GPU: {each.message}", fix=each.fix, evidence=each.evidence
        )
        for each in problems
    )
    return InstalledGpus(tuple(dict.fromkeys(gpus)), driver, findings)


def gpus_of_host(host: Host) -> tuple[Gpu, ...]:
    """For the name `host`. Raise InputError if there is no GPU, or one cannot be identified."""
    gpus, _driver, findings = installed_gpus(host)
    if gpus and not findings:
        return gpus
    problem = "they cannot be read" if findings else "none is found"
    raise Code("gpu-not-read").error(
        f"`host` stands for this machine's GPUs, and {problem}",
        fix=f"Name the GPU instead. {HOW_TO_ASK}",
        evidence="\n".join(each.evidence or each.message for each in findings) or None,
    )


def parse_nvidia_smi(text: str) -> tuple[list[Gpu], str | None]:
    """The GPUs and the driver, from lines such as `NVIDIA A10, 8.6, 550.54.15`."""
    gpus, driver = [], None
    for line in text.splitlines():
        name, *fields = map(str.strip, line.split(","))
        if not fields:
            continue  # A warning, such as that about a damaged infoROM.
        driver = next((field for field in fields if re.fullmatch(_DRIVER, field)), driver)
        capability = next(filter(None, map(Capability.parse, fields)), None)
        gpus.append(Gpu(name, str(capability)) if capability else gpu_named(name))
    return gpus, driver


def _nvidia(host: Host) -> tuple[list[Gpu], str | None]:
    if not (program := host.which("nvidia-smi")):
        # A Jetson lacks that program before JetPack 6, but the board has a name.
        model = (host.read_text("/proc/device-tree/model") or "").strip("\0 \n")
        return [gpu_named(model)] if model.startswith("NVIDIA") else [], None
    for query in _QUERIES:
        answer = host.run([program, f"--query-gpu={query}", "--format=csv,noheader"])
        if not answer.status:
            break
    return parse_nvidia_smi(answer.checked().stdout)


def _amd(host: Host) -> list[Gpu]:
    name = "rocm_agent_enumerator"
    program = host.which(name) or host.which(f"/opt/rocm/bin/{name}")
    listing = host.run([program]).checked().stdout if program else ""
    return list(map(gpu_named, parse_rocm_agents(listing)))


def parse_rocm_agents(listing: str) -> list[str]:
    """The GPUs that rocm_agent_enumerator lists. It calls the CPU gfx000."""
    names = dict.fromkeys(listing.split())
    return [name for name in names if name != "gfx000" and re.fullmatch(GFX_NAME, name)]


def installed_version(host: Host, folder: str, library: str) -> Version | None:
    """That of the CUDA, cuDNN or NCCL in a folder, from its headers."""
    for subfolder, name in product(_HEADER_FOLDERS, _HEADERS[library]):
        for text in filter(None, map(host.read_text, host.glob(folder, f"{subfolder}/{name}"))):
            prefix = library.upper()
            found = cuda_version_in(text) if prefix == "CUDA" else library_version_in(text, prefix)
            if found:
                return found
    return None


def cuda_version_in(header: str) -> Version | None:
    """12.5 for a cuda.h that defines CUDA_VERSION as 12050."""
    number = _macro(header, "CUDA_VERSION")
    return Version((number // 1000, number % 1000 // 10)) if number else None


def library_version_in(header: str, prefix: str) -> Version | None:
    """The version in macros such as CUDNN_MAJOR, CUDNN_MINOR and CUDNN_PATCHLEVEL."""
    parts = [_macro(header, f"{prefix}_{part}") for part in ("MAJOR", "MINOR", "PATCH(?:LEVEL)?")]
    return Version(part for part in parts if part is not None) or None


def _macro(header: str, name: str) -> int | None:
    match = re.search(rf"#[ \t]*define[ \t]+{name}[ \t]+([0-9]{{1,9}})", header)
    return int(match[1]) if match else None


def cached_libraries(host: Host) -> list[tuple[str, str]]:
    """The name and path of each library in ldconfig's cache; none where there is no such cache."""
    ldconfig = host.os == System.LINUX and (host.which("ldconfig") or host.which("/sbin/ldconfig"))
    listing = host.run([ldconfig, "-p"]).stdout if ldconfig else ""
    return re.findall(r"(?m)^\s*(\S+) .*=> (.+)$", listing)


def linked_libraries(host: Host, library: str) -> list[str]:
    """The names of the libraries that a library needs."""
    ldd = host.which("ldd") or "/usr/bin/ldd"
    return re.findall(r"(?m)^\s*(\S+) =>", host.run([ldd, library]).stdout)

"""The installed ROCm and the GPUs to compile for, against what the tree's own rule asks for."""

import os
import re
from collections.abc import Iterator

from tfcfg.base import Finding, Severity, Span, System, Version, listed
from tfcfg.doctor.build import Build, Remediable, skipped
from tfcfg.host import Host
from tfcfg.host.gpus import parse_rocm_agents
from tfcfg.knowledge import trees as known
from tfcfg.knowledge.catalogue import problem
from tfcfg.settings import keys


def rocm(build: Build) -> Iterator[Finding | Remediable]:
    chosen = build.resolved.rocm
    if not (chosen and build.sources.is_tensorflow and build.host.os == System.LINUX):
        return
    rule = rule_text(build)
    folder = chosen.path.value if chosen.path else known.ROCM_DEFAULT_FOLDER
    place = chosen.path.source if chosen.path else chosen.source
    is_usable = False
    if variable := _other_source(build, rule):
        yield skipped(f"ROCm is not checked: {variable} makes Bazel provide it")
    elif lack := _problem_of(build, rule, folder):
        finding = build.finding("rocm-component-not-found", message=lack, place=place)
        others = reversed(build.host.glob(*os.path.split(f"{known.ROCM_DEFAULT_FOLDER}*")))
        yield Remediable(finding, [{keys.ROCM_PATH.key: other} for other in others])
    else:
        is_usable = True
        yield skipped(
            f"{_name_of(build.host, folder)} has the files that the tree looks for; whether "
            f"TensorFlow {build.release} compiles with that version is not known"
        )
    if chosen.targets:
        yield from _named_targets(build, chosen.targets.value, folder, chosen.targets.source)
    elif is_usable and "rocm_agent_enumerator" in rule:
        yield from _found_targets(build, rule, folder, chosen.source)


def rule_text(build: Build, name: str = "rocm_configure.bzl") -> str:
    texts = (build.sources.read(f"{folder}/{name}") for folder in known.ROCM_RULE_FOLDERS)
    return next(filter(None, texts), "")


def _other_source(build: Build, rule: str) -> str | None:
    known_to_rule = (names for names in known.ROCM_OTHER_SOURCES if f'"{names[0]}"' in rule)
    return next((names[0] for names in known_to_rule if all(map(build.variable, names))), None)


def _problem_of(build: Build, rule: str, folder: str) -> str | None:
    host = build.host
    if not host.is_dir(folder):
        return f"ROCm is to be in {folder}, and there is no such folder"
    version = _version_in(host, folder)
    programs = re.findall(r'toolkit_path \+ "/((?:\w+/)?bin/[\w-]+)"', rule)
    needs = [*_headers(rule_text(build, "find_rocm_config.py")), *_libraries(rule)]
    needs += [(path, [path]) for path in programs]
    wanted = [
        paths
        for component, paths in needs
        if not version or known.ROCM_NEEDED_FROM.get(component, Span()).covers(version)
    ]
    missing = [p[0] for p in wanted if not any(host.exists(f"{folder}/{path}") for path in p)]
    if not missing:
        return None
    if len(missing) == len(wanted):
        return f"{folder} holds no ROCm: it lacks {missing[0]} and all else that the tree looks for"
    names = listed(dict.fromkeys(missing), most=5, rest="more files")
    return f"{_name_of(host, folder)} lacks {names}, which the tree looks for"


def _headers(script: str) -> Iterator[tuple[str, list[str]]]:
    """Each function of that script reads a component's version, from one of several files."""
    for component, body in re.findall(r"(?ms)^def _find_(\w+)_config\(.*?$(.*?)(?=^\S|\Z)", script):
        if paths := re.findall(r'"((?:[\w.-]+/)+[\w.-]+)"', body):
            yield component, paths


def _libraries(rule: str) -> Iterator[tuple[str, list[str]]]:
    """Rows such as `("rccl", root + "/rccl")`. One that ends in `True` is optional."""
    body = "".join(re.findall(r"(?ms)^def _find_libs\(.*?(?=^\S|\Z)", rule))
    for name, place in re.findall(r'(?m)\("([\w-]+)", (.*)$', body):
        if not re.search(r"\bTrue\b", place):
            subfolders = re.findall(r'"/([\w/]+)"', place)
            # A variable such as `miopen_path` is the top folder or, before ROCm 5.2, its own.
            bases = subfolders or [".", *re.findall(r"^(miopen|rccl)_path", place)]
            folders = (f"{base}/{lib}" for base in bases for lib in known.ROCM_LIBRARY_FOLDERS)
            yield name, [os.path.normpath(f"{folder}/lib{name}.so") for folder in folders]


def _version_in(host: Host, folder: str) -> Version | None:
    text = "".join(host.read_text(f"{folder}/{name}") or "" for name in known.ROCM_VERSION_HEADERS)
    parts = re.findall(r"#define ROCM_VERSION_(?:MAJOR|MINOR|PATCH) +([0-9]{1,9})", text)
    if parts:
        return Version(map(int, parts[:3]))
    return Version.search(host.read_text(f"{folder}/.info/version-dev") or "")


def _name_of(host: Host, folder: str) -> str:
    version = _version_in(host, folder)
    return f"ROCm {version} in {folder}" if version else f"the ROCm in {folder}"


def _found_targets(build: Build, rule: str, folder: str, place: str) -> Iterator[Finding]:
    """With no targets named, the rule asks ROCm for this machine's GPUs."""
    program = build.host.which(f"{folder}/bin/rocm_agent_enumerator")
    if program and (found := parse_rocm_agents(build.host.run([program]).stdout)):
        yield from _unsupported(build, found, place)
        return
    # Later rules go on with an empty list, unless the program is missing.
    goes_on = program and "if amdgpu]" in rule
    outcome = "the kernels are compiled for no GPU of yours" if goes_on else "the build stops"
    yield build.finding(
        "rocm-target-invalid",
        message=f"rocm.targets is not set and ROCm finds no AMD GPU here, so {outcome}",
        place=place,
    )


def _named_targets(
    build: Build, targets: tuple[str, ...], folder: str, place: str
) -> Iterator[Finding]:
    clang = build.host.which(f"{folder}/llvm/bin/clang")
    refused = [name for name in targets if name and _is_refused(build.host, clang, name)]
    accepted = [name for name in targets if name and name not in refused]
    if refused:
        yield problem("rocm-target-invalid").code.finding(
            f"{_name_of(build.host, folder)} cannot compile for {listed(refused, 'or')}",
            fix="Use the names that rocm_agent_enumerator prints. A new GPU needs a newer ROCm.",
            place=place,
            settings={keys.ROCM_TARGETS.key: accepted} if accepted else {},
        )
    yield from _unsupported(build, accepted, place)


def _is_refused(host: Host, clang: str | None, target: str) -> bool:
    if not (clang and target.startswith("gfx")):
        return not target.startswith("gfx")
    flags = ["-###", "-c", "-nogpuinc", "-nogpulib", f"--offload-arch={target}", "-x", "hip", "-"]
    return bool(re.search("invalid target ID|gpu architecture", host.run([clang, *flags]).stderr))


def _unsupported(build: Build, targets: list[str], place: str) -> Iterator[Finding]:
    text = "".join(build.sources.read(path) or "" for path in known.ROCM_GPU_LISTS)
    lists = re.findall(r"(?:kSupportedGfxVersions\[\]|supported_gfx_versions\(\)) *\{[^}]*", text)
    supported = re.findall(r'"(gfx\w+)"', "".join(lists))
    # A name may carry features, as in gfx90a:xnack-, or stand for a family: gfx11-generic.
    ignored = [t for t in targets if t.partition(":")[0] not in supported and "generic" not in t]
    if supported and ignored:
        yield problem("rocm-target-invalid").code.finding(
            f"at run time, TensorFlow {build.release} ignores {listed(ignored, 'or')}",
            fix=f"It accepts {listed(supported)}. A later release may accept more.",
            place=place,
            severity=Severity.WARNING if len(ignored) < len(targets) else None,
        )

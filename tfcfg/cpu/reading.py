"""From what the user names to a target: this machine, a name, a dump or a file from `probe`."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path

import attrs
import yaml

from tfcfg.base.files import KIB, MIB, OVER_LIMIT, read_bytes
from tfcfg.base.findings import Code, Finding, InputError, Severity, did_you_mean, listed
from tfcfg.base.systems import System
from tfcfg.base.versions import Version
from tfcfg.base.yaml_nodes import compose, line_of
from tfcfg.cpu.dumps import parse_dump, unsupported
from tfcfg.cpu.listings import plain_text
from tfcfg.cpu.target import (
    CORES,
    FEATURES,
    HOW_TO_DESCRIBE,
    LEVELS,
    Target,
    common_target,
    core_named,
    in_order,
    level_named,
    target_of_core,
)
from tfcfg.host import Host, canonical_arch
from tfcfg.host.gpus import installed_gpus
from tfcfg.knowledge.gpus import Gpu, gpu_named

UNKNOWN_TARGET = Code("unknown-target", Severity.ERROR, "A target is no file and no known name.")

# /proc/cpuinfo takes about 3 KiB and 28 lines for each core.
SIZE_LIMIT = 8 * MIB
LINE_LIMIT = 100_000

_KEY_OF_A_TARGET_FILE = re.compile(r"^ {0,8}(version|arch):", re.MULTILINE)
_LONGEST_TARGET_FILE = 16 * KIB

_Source = str | os.PathLike[str] | Target

PROBE_FAILED = Code("probe-failed", Severity.ERROR, "This machine does not say what its CPU has.")

HOST = "host"

BAD_TARGET_FILE = Code("bad-target-file", Severity.ERROR, "A file from `tfcfg probe` is damaged.")
NEWER_TARGET_FILE = Code(
    "newer-target-file", Severity.ERROR, "A target's file is in a newer format than tfcfg reads."
)
UNKNOWN_FEATURE = Code(
    "unknown-feature", Severity.WARNING, "A target's file names a feature that tfcfg does not know."
)

FORMAT_VERSION = 1

_HEADER = "# A machine, from `tfcfg probe`. Build for it with `tfcfg write --target THIS_FILE`.\n"
_KEYS = ("version", "model", "arch", "tune", "glibc", "gpus", "driver", "features")
_CORE_NAME = re.compile(r"[a-z0-9][a-z0-9._-]*")


def read_target(source: _Source, *more: _Source, host: Host | None = None) -> Target:
    """One machine, or what all of several support. Raise InputError with every unusable one.

    Each is `host`, a level such as `x86-64-v3`, a CPU such as `znver2`, or the path of a dump or
    of a file from `tfcfg probe`. A `Path` is always a file, and a `Target` stands for itself.
    """
    targets: list[Target] = []
    problems: list[Finding] = []
    for each in dict.fromkeys((source, *more)):
        try:
            targets.append(_read_one(each, host))
        except InputError as error:
            problems += error.findings
    if problems:
        raise InputError(*problems)
    return common_target(targets)


def is_target_name(text: str, folder: str | None = None) -> bool:
    """People call a dump after its CPU, so a file in `folder` wins over a CPU's name."""
    is_core = core_named(text) and not os.path.isfile(os.path.join(folder or os.curdir, text))
    return bool(text == HOST or level_named(text) or is_core)


def _read_one(source: _Source, host: Host | None) -> Target:
    if isinstance(source, Target):
        return source
    if source == HOST:
        return probe_target(host)
    if isinstance(source, str) and (level := level_named(source)):
        return level
    if isinstance(source, str) and is_target_name(source) and (core := core_named(source)):
        return target_of_core(core)
    name = (host or Host()).expand_home(os.fspath(source))
    if not os.path.lexists(name):
        raise _unknown(name)
    text = plain_text(read_bytes(Path(name), limit=SIZE_LIMIT))
    if text.count("\n") > LINE_LIMIT:
        raise OVER_LIMIT.error(
            f"this file has more lines than the limit of {LINE_LIMIT:,}",
            fix=HOW_TO_DESCRIBE,
            place=name,
        )
    if len(text) > _LONGEST_TARGET_FILE or not _KEY_OF_A_TARGET_FILE.search(text):
        return parse_dump(text, name)
    return parse_target_file(text, name)


def _unknown(name: str) -> InputError:
    word = os.path.basename(name)
    hint = did_you_mean(HOST if word == "native" else word, [HOST, *LEVELS, *CORES])
    return UNKNOWN_TARGET.error(
        f"the target `{name}` is not `host`, a level or a known CPU, and there is no such file",
        fix=f"{hint}Levels run from x86-64 to x86-64-v4 and from armv8-a to armv9-a.\n"
        f"{HOW_TO_DESCRIBE}",
    )


def probe_target(host: Host | None = None) -> Target:
    """This machine, or the one that `host` stands for. Raise InputError if it does not say."""
    host = host or Host()
    dump = _dump(host)
    if not dump:
        raise PROBE_FAILED.error(
            f"cannot read the CPU's features on this {host.arch} {host.os} machine",
            fix="On Linux, mount /proc. Otherwise give a level, such as x86-64-v2 or armv8-a.",
        )
    target = parse_dump(dump, HOST)
    if target.arch != host.arch:
        raise PROBE_FAILED.error(
            f"this machine passes for {host.arch}, but its processor is {target.arch}",
            fix="Probe the real machine, outside any emulator, and give that file as the target.",
        )
    gpus, driver, problems = installed_gpus(host)
    findings = (*target.findings, *problems)
    return attrs.evolve(target, glibc=_glibc(host), gpus=gpus, driver=driver, findings=findings)


def _dump(host: Host) -> str | None:
    if host.os == System.LINUX:
        return host.read_text("/proc/cpuinfo")
    if host.os == System.MACOS:
        return host.run([host.which("sysctl") or "/usr/sbin/sysctl", "-a"]).stdout
    if host.arch == "x86_64":
        program = str(Path(__file__).with_name("cpuid.py"))
        return host.run([sys.executable, "-I", program]).checked().stdout
    return None


def _glibc(host: Host) -> Version | None:
    getconf = host.os == System.LINUX and (host.which("getconf") or host.which("/usr/bin/getconf"))
    if not getconf:
        return None
    return Version.search(host.run([getconf, "GNU_LIBC_VERSION"]).stdout, after="glibc ")


def target_facts(target: Target) -> dict[str, object]:
    facts = {
        "model": target.model,
        "arch": target.arch,
        "tune": target.tune,
        "glibc": target.glibc and str(target.glibc),
        "gpus": [gpu._asdict() for gpu in target.gpus] or None,
        "driver": target.driver,
        "features": in_order(target.arch, target.features),
    }
    return {key: value for key, value in facts.items() if value is not None}


def render_target_file(target: Target) -> str:
    # The features come last and in brackets, so a file that is cut short does not parse.
    document = {"version": FORMAT_VERSION, **target_facts(target)}
    return _HEADER + yaml.safe_dump(document, sort_keys=False, default_flow_style=None)


def parse_target_file(text: str, name: str) -> Target:
    nodes = _entries(text, name)
    arch = canonical_arch(_text(nodes["arch"], name))
    if arch not in FEATURES:
        raise unsupported(f"this architecture, {arch}", _place(name, nodes["arch"]))
    if not isinstance(nodes["features"], yaml.SequenceNode):
        raise _damaged("`features` must be a list", _place(name, nodes["features"]))
    features = {_text(node, name): node for node in nodes["features"].value}
    return Target(
        arch,
        features.keys() & FEATURES[arch].keys(),
        tune=_tune(nodes["tune"], name) if "tune" in nodes else None,
        glibc=_version(nodes["glibc"], name) if "glibc" in nodes else None,
        model=_text(nodes["model"], name) if "model" in nodes else None,
        name=name,
        gpus=_gpus(nodes["gpus"], name) if "gpus" in nodes else (),
        driver=_driver(nodes["driver"], name) if "driver" in nodes else None,
        findings=tuple(
            UNKNOWN_FEATURE.finding(
                f"left out `{feature}`, which is no feature of {arch} that this tfcfg knows",
                fix=f"{did_you_mean(feature, FEATURES[arch])}A newer tfcfg may have written it.",
                place=_place(name, node),
            )
            for feature, node in features.items()
            if feature not in FEATURES[arch]
        ),
    )


def _entries(text: str, name: str) -> dict[str, yaml.Node]:
    """The file's values by key, as nodes, which keep their lines and do not make 2.30 a float."""
    try:
        root = compose(text, name)
    except InputError as error:
        (cause,) = error.findings
        raise _damaged(cause.message, cause.place or name) from error
    if not isinstance(root, yaml.MappingNode):
        raise _damaged("this is not a mapping of keys to values", name)
    nodes = {_text(key, name): value for key, value in root.value}
    if "version" in nodes:
        _check_version(nodes["version"], name)
    for key, value in root.value:
        if key.value not in _KEYS:
            problem = f"`{key.value}` is not one of the keys {listed(_KEYS)}"
            raise _damaged(problem, _place(name, key))
        if nodes[key.value] is not value:
            raise _damaged(f"`{key.value}` is given twice; a file is one machine", name)
    if missing := [f"`{key}`" for key in ("version", "arch", "features") if key not in nodes]:
        raise _damaged(f"this file has no {listed(missing, 'or')}", name)
    return nodes


def _check_version(node: yaml.Node, name: str) -> None:
    version = _text(node, name)
    if not re.fullmatch(r"[1-9][0-9]{0,8}", version):
        raise _damaged(f"`{version}` is not a version of this format", _place(name, node))
    if int(version) > FORMAT_VERSION:
        raise NEWER_TARGET_FILE.error(
            f"this file is in version {version} of the format, "
            f"which is newer than version {FORMAT_VERSION}, the one that this tfcfg reads",
            fix="Upgrade tfcfg here, or probe the target with this version of it.",
            place=_place(name, node),
        )


def _tune(node: yaml.Node, name: str) -> str:
    tune = _text(node, name)
    if tune == "native" or not _CORE_NAME.fullmatch(tune):
        raise _damaged(f"`{tune}` is not the name of a core", _place(name, node))
    return tune


def _version(node: yaml.Node, name: str) -> Version:
    try:
        return Version.parse(_text(node, name))
    except ValueError as error:
        raise _damaged(str(error), _place(name, node)) from error


def _driver(node: yaml.Node, name: str) -> str:
    """As it is written, since NVIDIA's versions have leading zeros: 535.183.01."""
    _version(node, name)
    return _text(node, name)


def _gpus(node: yaml.Node, name: str) -> tuple[Gpu, ...]:
    if not isinstance(node, yaml.SequenceNode):
        raise _damaged("`gpus` must be a list", _place(name, node))
    return tuple(dict.fromkeys(_gpu(item, name) for item in node.value))


def _gpu(node: yaml.Node, name: str) -> Gpu:
    """The mapping that `probe` writes, or else any name that `tfcfg recommend --gpu` takes."""
    if isinstance(node, yaml.MappingNode):
        fields = {_text(key, name): _text(value, name) for key, value in node.value}
        if fields.keys() != set(Gpu._fields):
            raise _damaged(f"a GPU has the keys {listed(Gpu._fields)}", _place(name, node))
        label, identity = fields["name"], fields["architecture"]
    else:
        label, identity = "", _text(node, name)
    try:
        gpu = gpu_named(identity)
    except InputError as error:
        raise InputError(attrs.evolve(error.findings[0], place=_place(name, node))) from None
    return gpu._replace(name=" ".join(label.split()) or gpu.name)


def _text(node: yaml.Node, name: str) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise _damaged("expected a single value here", _place(name, node))
    return str(node.value)


def _place(name: str, node: yaml.Node) -> str:
    return f"{name}:{line_of(node)}"


def _damaged(message: str, place: str) -> InputError:
    return BAD_TARGET_FILE.error(message, fix=HOW_TO_DESCRIBE, place=place)

"""From what the user names to a target: this machine, a name, a dump or a file from `probe`."""

import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

import attrs
import yaml

from tfcfg.base import KIB, MIB, Code, Finding, InputError, System, Version, did_you_mean, listed
from tfcfg.base.files import read_bytes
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

HOST = "host"
FORMAT_VERSION = 1
# /proc/cpuinfo takes about 3 KiB and 28 lines for each core.
SIZE_LIMIT = 8 * MIB
LINE_LIMIT = 100_000

_KEY_OF_A_TARGET_FILE = re.compile(r"^ {0,8}(version|arch):", re.MULTILINE)
_LONGEST_TARGET_FILE = 16 * KIB
_HEADER = "# From `tfcfg probe`. Build for this machine with `tfcfg build --target FILE`.\n"
_KEYS = ("version", "model", "arch", "tune", "glibc", "gpus", "driver", "features")
_CORE_NAME = re.compile(r"[a-z0-9][a-z0-9._-]*")

_Source = str | os.PathLike[str] | Target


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
        raise Code("over-limit").error(
            f"this file has more lines than the limit of {LINE_LIMIT:,}",
            fix=HOW_TO_DESCRIBE,
            place=name,
        )
    if len(text) > _LONGEST_TARGET_FILE or not _KEY_OF_A_TARGET_FILE.search(text):
        return parse_dump(text, name)
    return _TargetFile(name).parse(text)


def _unknown(name: str) -> InputError:
    word = os.path.basename(name)
    hint = did_you_mean(HOST if word == "native" else word, [HOST, *LEVELS, *CORES])
    return Code("unknown-target").error(
        f"the target `{name}` is not `host`, a level or a known CPU, and there is no such file",
        fix=f"{hint}Levels run from x86-64 to x86-64-v4 and from armv8-a to armv9-a.\n"
        f"{HOW_TO_DESCRIBE}",
    )


def probe_target(host: Host | None = None) -> Target:
    """This machine, or the one that `host` stands for. Raise InputError if it does not say."""
    host = host or Host()
    dump = _dump(host)
    if not dump:
        raise Code("probe-failed").error(
            f"cannot read the CPU's features on this {host.arch} {host.os} machine",
            fix="On Linux, mount /proc. Otherwise give a level, such as x86-64-v2 or armv8-a.",
        )
    target = parse_dump(dump, HOST)
    if target.arch != host.arch:
        raise Code("probe-failed").error(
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


class _TargetFile(NamedTuple):
    """Reads a file from `probe` as nodes, which keep their lines and do not make 2.30 a float."""

    name: str

    def parse(self, text: str) -> Target:
        nodes = self._entries(text)
        arch = canonical_arch(self._text(nodes["arch"]))
        if arch not in FEATURES:
            raise unsupported(f"this architecture, {arch}", self._place(nodes["arch"]))
        features = {self._text(node): node for node in self._items(nodes, "features")}
        return Target(
            arch,
            features.keys() & FEATURES[arch].keys(),
            tune=self._tune(nodes["tune"]) if "tune" in nodes else None,
            glibc=Version.parse(self._version(nodes["glibc"])) if "glibc" in nodes else None,
            model=self._text(nodes["model"]) if "model" in nodes else None,
            name=self.name,
            gpus=tuple(dict.fromkeys(map(self._gpu, self._items(nodes, "gpus")))),
            driver=self._version(nodes["driver"]) if "driver" in nodes else None,
            findings=tuple(
                Code("unknown-feature").finding(
                    f"left out `{name}`, which is no feature of {arch} that this tfcfg knows",
                    fix=f"{did_you_mean(name, FEATURES[arch])}A newer tfcfg may have written it.",
                    place=self._place(node),
                )
                for name, node in features.items()
                if name not in FEATURES[arch]
            ),
        )

    def _entries(self, text: str) -> dict[str, yaml.Node]:
        try:
            root = compose(text, self.name)
        except InputError as error:
            (cause,) = error.findings
            place = cause.place or self.name
            raise Code("bad-target-file").error(
                cause.message, fix=HOW_TO_DESCRIBE, place=place
            ) from error
        if not isinstance(root, yaml.MappingNode):
            raise self._damaged("this is not a mapping of keys to values")
        nodes = {self._text(key): value for key, value in root.value}
        if "version" in nodes:
            self._check_format(nodes["version"])
        for key, value in root.value:
            if key.value not in _KEYS:
                raise self._damaged(f"`{key.value}` is not one of the keys {listed(_KEYS)}", key)
            if nodes[key.value] is not value:
                raise self._damaged(f"`{key.value}` is given twice; a file is one machine")
        if missing := [f"`{key}`" for key in ("version", "arch", "features") if key not in nodes]:
            raise self._damaged(f"this file has no {listed(missing, 'or')}")
        return nodes

    def _check_format(self, node: yaml.Node) -> None:
        version = self._text(node)
        if not re.fullmatch(r"[1-9][0-9]{0,8}", version):
            raise self._damaged(f"`{version}` is not a version of this format", node)
        if int(version) > FORMAT_VERSION:
            raise Code("newer-target-file").error(
                f"this file is in version {version} of the format, "
                f"which is newer than version {FORMAT_VERSION}, the one that this tfcfg reads",
                place=self._place(node),
            )

    def _tune(self, node: yaml.Node) -> str:
        tune = self._text(node)
        if tune == "native" or not _CORE_NAME.fullmatch(tune):
            raise self._damaged(f"`{tune}` is not the name of a core", node)
        return tune

    def _version(self, node: yaml.Node) -> str:
        """As it is written, since NVIDIA's versions have leading zeros: 535.183.01."""
        try:
            Version.parse(self._text(node))
        except ValueError as error:
            raise self._damaged(str(error), node) from error
        return self._text(node)

    def _gpu(self, node: yaml.Node) -> Gpu:
        """The mapping that `probe` writes, or else any name that `tfcfg recommend --gpu` takes."""
        if isinstance(node, yaml.MappingNode):
            fields = {self._text(key): self._text(value) for key, value in node.value}
            if fields.keys() != set(Gpu._fields):
                raise self._damaged(f"a GPU has the keys {listed(Gpu._fields)}", node)
            label, identity = fields["name"], fields["architecture"]
        else:
            label, identity = "", self._text(node)
        try:
            gpu = gpu_named(identity)
        except InputError as error:
            raise InputError(attrs.evolve(error.findings[0], place=self._place(node))) from None
        return gpu._replace(name=" ".join(label.split()) or gpu.name)

    def _items(self, nodes: dict[str, yaml.Node], key: str) -> list[yaml.Node]:
        if key in nodes and not isinstance(nodes[key], yaml.SequenceNode):
            raise self._damaged(f"`{key}` must be a list", nodes[key])
        return nodes[key].value if key in nodes else []

    def _text(self, node: yaml.Node) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise self._damaged("expected a single value here", node)
        return str(node.value)

    def _place(self, node: yaml.Node | None) -> str:
        return f"{self.name}:{line_of(node)}" if node else self.name

    def _damaged(self, message: str, node: yaml.Node | None = None) -> InputError:
        return Code("bad-target-file").error(message, fix=HOW_TO_DESCRIBE, place=self._place(node))

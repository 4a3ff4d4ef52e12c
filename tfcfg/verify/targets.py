"""Whether a machine lacks something that the build needs, and how to run code as that machine."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tfcfg.base import Code, Finding, InputError, Severity, System, Version, listed
from tfcfg.base.tables import parse_yaml
from tfcfg.cpu import FEATURES, Target, probe_target
from tfcfg.host import Host
from tfcfg.host.gpus import installed_gpus
from tfcfg.knowledge.catalogue import problem
from tfcfg.knowledge.cuda import oldest_driver
from tfcfg.knowledge.gpus import is_jetson, machine_code_for, ptx_for
from tfcfg.verify.fact import Facts, version_in

LACKS_GPU_CODE = problem("gpu-not-in-build").code

# An ELF header does not say which 32-bit Arm.
_AS_IN_HEADERS = {"armv7l": "arm"}
_REBUILD = "Set cpu.target to that machine, run `tfcfg write`, and build with --config=opt."

PROGRAMS = Path(__file__).with_name("programs")
TRIALS = parse_yaml((PROGRAMS / "trials.yaml").read_text(encoding="utf-8"))

GPU = "/gpu:0"
# Lacking these explains no crash: any processor takes PREFETCHW, and no compiler emits SHA.
_HARMLESS = frozenset({"prfchw", "sha"})
_RUN_THERE = "Run `tfcfg verify --run` on a machine that the build is for."


class Machine(NamedTuple):
    """A place to run a program: this machine, its GPU, or a target as QEMU emulates it."""

    name: str
    """As in `on this machine`."""
    emulator: tuple[str, ...] = ()
    device: str = "/cpu:0"
    needed: frozenset[str] = frozenset()
    """The features that the build may use there."""
    features: frozenset[str] = frozenset()
    obstacle: str | None = None
    """Why nothing can be run there."""
    advice: str = _RUN_THERE
    is_fallback: bool = False
    """True if it only stands in for this machine."""

    def lacking(self, stderr: str) -> list[str]:
        """What is needed and not there. QEMU tells only as it runs what it cannot emulate."""
        refused = set(map(_bare, re.findall(r"requested feature: \S+?E.X\.(\S+)", stderr)))
        there = {name for name in self.features if _bare(name) not in refused}
        return sorted(self.needed - there - _HARMLESS)


def is_for(facts: Facts, arch: str) -> bool:
    """False if the build is known to be for another architecture."""
    return facts.arch.value in (None, _AS_IN_HEADERS.get(arch, arch))


def machines_for(
    facts: Facts, targets: Sequence[Target], planned: Iterable[str], host: Host
) -> Iterator[Machine]:
    """This machine, each target that differs from it and, for a CUDA build, the GPU."""
    arch = facts.arch.value or host.arch
    needed = here = frozenset([*(facts.cpu_features.value or ()), *planned])
    with suppress(InputError):
        here = probe_target(host).features
    is_native = is_for(facts, host.arch)
    if is_native:
        yield Machine("on this machine", needed=needed, features=here)
    targets = [each for each in targets if is_for(facts, each.arch)]
    for target in targets:
        if not is_native or target.features != here:
            yield _emulated(f"as {target.name}", target.arch, target.features, host)
    if not targets and not (is_native and needed <= here):
        family = next((name for name in FEATURES if is_for(facts, name)), arch)
        features = here | needed if is_native else frozenset(FEATURES.get(family, ()))
        yield _emulated(f"on an emulated {arch}", family, features, host)._replace(is_fallback=True)
    if facts.cuda.value:
        obstacle = _no_gpu(facts, host) if is_native else "it is for another architecture"
        yield Machine("on a GPU", device=GPU, needed=needed, features=here, obstacle=obstacle)


def _emulated(name: str, arch: str, features: frozenset[str], host: Host) -> Machine:
    program = f"qemu-{_AS_IN_HEADERS.get(arch, arch)}"
    qemu = host.which(program) or host.which(f"{program}-static")
    if host.os != System.LINUX:
        return Machine(name, obstacle="QEMU runs single programs only on Linux")
    if not qemu:
        advice = "Install it; Debian's package is qemu-user."
        return Machine(name, obstacle=f"{program} is not installed", advice=advice)
    if arch != "x86_64":
        model = _smallest_model(arch, features)
        return Machine(f"{name} (QEMU's {model})", (qemu, "-cpu", model))
    try:
        offered = host.run([qemu, "-cpu", "help"]).stdout.partition("CPUID flags:")[2].split()
    except InputError as error:
        return Machine(name, obstacle=error.findings[0].message)
    spellings = {_bare(each): each for each in offered}
    known = [each for each in FEATURES[arch] if _bare(each) in spellings]
    switches = [f"{spellings[_bare(f)]}={'on' if f in features else 'off'}" for f in known]
    model = ",".join(["qemu64", *switches, f"xsave={'on' if 'avx' in features else 'off'}"])
    emulated = features.intersection(known)
    return Machine(f"{name} (QEMU)", (qemu, "-cpu", model), needed=features, features=emulated)


def _bare(feature: str) -> str:
    return re.sub(r"[-_.]", "", TRIALS["qemu_names"].get(feature, feature))


def _smallest_model(arch: str, features: frozenset[str]) -> str:
    offered: set[str] = set()
    for model, added in TRIALS["qemu_models"].get(arch, {}).items():
        offered.update(added)
        if features <= offered:
            return str(model)
    return "max"


def _no_gpu(facts: Facts, host: Host) -> str | None:
    gpus = [gpu for gpu in installed_gpus(host).gpus if gpu.capability]
    if not gpus:
        return "this machine has no GPU of NVIDIA's"
    here = Target("x86_64", gpus=tuple(gpus[:1]))
    if any(finding.code == LACKS_GPU_CODE.name for finding in _gpu_code(facts, here)):
        return f"the build is for other GPUs than this machine's {gpus[0]}"
    return None


def compare_with_target(facts: Facts, target: Target, rebuild: str = _REBUILD) -> list[Finding]:
    """`rebuild` is the advice on a build that needs more of the CPU."""
    conflicts = list(_conflicts(facts, target, rebuild))
    return [*target.findings, *(conflicts or [_no_conflict(facts, target)])]


def _conflicts(facts: Facts, target: Target, rebuild: str) -> Iterator[Finding]:
    if not is_for(facts, target.arch):
        yield Code("target-other-architecture").finding(
            f"this build is for {facts.arch.value}, but {target.name} is {target.arch}",
            fix=f"Use a wheel for {target.arch}, or build one on such a machine.",
        )
        return
    if lacking := [name for name in facts.cpu_features.value or () if name not in target.features]:
        yield problem("cpu-lacks-instructions").code.finding(
            f"this build needs {listed(map(str.upper, lacking))}, which {target.name} lacks",
            evidence=f"baseline_isa {facts.baseline_isa.value}: {facts.baseline_isa.evidence}",
            fix=f'The import would abort there, or die of "Illegal instruction".\n{rebuild}',
        )
    floor = version_in(facts.glibc_floor)
    if floor and target.glibc and target.glibc < floor:
        yield problem("glibc-too-old").code.finding(
            f"this build needs glibc {floor}, but {target.name} has {target.glibc}",
            evidence=facts.glibc_floor.evidence,
            fix=f"Build on a system, or in a container, with glibc {target.glibc} or older.",
        )
    yield from _gpu_code(facts, target)
    yield from _driver(facts, target)


def _gpu_code(facts: Facts, target: Target) -> Iterator[Finding]:
    sass, ptx = facts.sass.value, facts.ptx.value
    if sass is None or ptx is None:
        return
    evidence = f"machine code for {listed(sass)}; PTX for {listed(ptx)}"
    for gpu in target.gpus:
        if not gpu.capability or machine_code_for(gpu.capability, sass):
            continue
        rebuild = f"Add {gpu.capability} to cuda.capabilities, and build again."
        if ptx_for(gpu.capability, ptx):
            yield Code("target-only-ptx").finding(
                f"this build has only PTX for {gpu}, in {target.name}",
                fix=f"The driver compiles it at the first start, which can take half an hour.\n"
                f"{rebuild}",
                evidence=evidence,
            )
        else:
            yield LACKS_GPU_CODE.finding(
                f"this build has no code for {gpu}, in {target.name}",
                fix=rebuild,
                evidence=evidence,
                severity=Severity.ERROR,
            )


def _driver(facts: Facts, target: Target) -> Iterator[Finding]:
    cuda = Version.search(f"{facts.cuda_version.value}.0")
    capabilities = [gpu.capability for gpu in target.gpus if gpu.capability]
    if not (cuda and target.driver and capabilities) or any(map(is_jetson, capabilities)):
        return
    os = System.WINDOWS if facts.os.value == System.WINDOWS else System.LINUX
    oldest = max((oldest_driver(cuda, each, os) for each in capabilities), key=Version.parse)
    if Version.parse(target.driver) < Version.parse(oldest):
        yield Code("target-older-driver").finding(
            f"this build needs NVIDIA's driver {oldest} or later, but {target.name} has "
            f"{target.driver}",
            evidence=f"CUDA {facts.cuda_version.value}: {facts.cuda_version.evidence}",
        )


def _no_conflict(facts: Facts, target: Target) -> Finding:
    caveats = []
    if facts.arch.value is None:
        caveats.append(f"The architecture was not compared: {facts.arch.evidence}.")
    if facts.cpu_features.value is None:
        caveats.append(f"Instructions were not compared: {facts.cpu_features.evidence}.")
    else:
        caveats.append("The instructions found are a lower bound; only a run there is proof.")
    if target.glibc and facts.os.value != "linux":
        caveats.append(f"It runs Linux, though, and this build is for {facts.os.value}.")
    if facts.glibc_floor.value and not target.glibc:
        caveats.append(
            f"It needs glibc {facts.glibc_floor.value}; a target from `tfcfg probe` checks that."
        )
    if target.gpus and facts.cuda.value is False:
        caveats.append(f"This is no CUDA build, so it will not use {listed(target.gpus)}.")
    elif unchecked := [gpu for gpu in target.gpus if not (gpu.capability and facts.sass.value)]:
        caveats.append(f"The GPU code was not compared with {listed(unchecked)}.")
    return Code("no-conflict-found").finding(
        f"no conflict found with {target.name}", fix="\n".join(caveats)
    )

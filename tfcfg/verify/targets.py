"""Whether a machine lacks something that the build needs."""

from collections.abc import Iterator

from tfcfg.base import Code, Finding, Severity, System, Version, listed
from tfcfg.cpu import Target
from tfcfg.knowledge.catalogue import problem
from tfcfg.knowledge.cuda import oldest_driver
from tfcfg.knowledge.gpus import is_jetson, machine_code_for, ptx_for
from tfcfg.verify.fact import Facts, version_in

# An ELF header does not say which 32-bit Arm.
AS_IN_HEADERS = {"armv7l": "arm"}
_REBUILD = "Set cpu.target to that machine, run `tfcfg write`, and build with --config=opt."


def is_for(facts: Facts, arch: str) -> bool:
    """False if the build is known to be for another architecture."""
    return facts.arch.value in (None, AS_IN_HEADERS.get(arch, arch))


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
            yield problem("gpu-not-in-build").code.finding(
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

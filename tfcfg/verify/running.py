"""Using a build as its user would: installed or linked, and made to compute x * w + x.

A failure counts against the build only if nothing else explains it. So a control, which does the
same without TensorFlow, must pass first, and the causes that lie in this machine are told apart.
"""

import abc
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import attrs

from tfcfg.base import Code, Finding, InputError, System, listed
from tfcfg.base.tables import parse_yaml
from tfcfg.cpu import FEATURES, Target, probe_target
from tfcfg.cpu.compilers import demands
from tfcfg.host import Completed, Host
from tfcfg.host.gpus import installed_gpus
from tfcfg.knowledge.gpus import machine_code_for, ptx_for
from tfcfg.planning.plan import Plan
from tfcfg.verify.fact import Fact, Facts
from tfcfg.verify.package import Package
from tfcfg.verify.sources import Source
from tfcfg.verify.targets import AS_IN_HEADERS, is_for

PROGRAMS = Path(__file__).with_name("programs")
TRIALS = parse_yaml((PROGRAMS / "trials.yaml").read_text(encoding="utf-8"))
GPU = "/gpu:0"

_TIME_LIMIT = 1800  # Seconds, for each step.
# Lacking these explains no crash: any processor takes PREFETCHW, and no compiler emits SHA.
_HARMLESS = frozenset({"prfchw", "sha"})
_ANSWER = "20 24 46 54"
_HINT = "`tfcfg diagnose` explains many such messages."
_TELLING_LINE = re.compile(r"(?i)error|undefined|illegal|signal|compiled to use|check failed")
_LOADER_REFUSES = r"ImportError: .*(undefined symbol|cannot open shared object)"
# These would make Python import from elsewhere, or pip install elsewhere.
_DIVERSIONS = ("PYTHONPATH", "PYTHONHOME", "PYTHONWARNINGS", "PIP_PREFIX", "PIP_ROOT")
_LOADER_PATHS = {
    System.LINUX: "LD_LIBRARY_PATH",
    System.MACOS: "DYLD_LIBRARY_PATH",
    System.WINDOWS: "PATH",
}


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
    advice: str = "Run `tfcfg verify --run` on a machine that the build is for."
    is_fallback: bool = False
    """True if it only stands in for this machine."""

    def lacking(self, stderr: str) -> list[str]:
        """What is needed and not there. QEMU tells only as it runs what it cannot emulate."""
        refused = set(map(_bare, re.findall(r"requested feature: \S+?E.X\.(\S+)", stderr)))
        there = {name for name in self.features if _bare(name) not in refused}
        return sorted(self.needed - there - _HARMLESS)


class TrialError(Exception):
    """The end of a trial. Its text follows the name of the trial in a message."""

    def __init__(self, reason: str, done: Completed | None = None, *, fix: str = "") -> None:
        super().__init__(reason)
        lines = dict.fromkeys(done.output.splitlines() if done else ())
        telling = [line[:300] for line in lines if _TELLING_LINE.search(line)]
        # TensorFlow logs harmless errors first; a compiler's first error is the one that matters.
        is_compiler = done and done.argv[-1].startswith(("-o", "/Fe"))
        evidence = "\n".join(telling[:4] if is_compiler else telling[-4:])
        self.evidence = evidence or (done.excerpt if done else None)
        self.fix = fix


class NotRunError(TrialError):
    """The cause lies in this machine, and says nothing about the build."""


class Program(NamedTuple):
    argv: Sequence[str]
    """The model, or else the device, follows these words."""
    control: Sequence[str]
    environ: Mapping[str, str]
    doubt: NotRunError | None = None
    """What to say in place of a failure, if its dependencies or its compiler may be the cause."""
    doubted: Sequence[int] = (1,)
    """The exit statuses that such a cause gives."""
    model: str | None = None


@attrs.define
class Trial(abc.ABC):
    """The runs of one wheel or folder of libraries."""

    source: Source
    package: Package
    facts: Facts
    host: Host
    plan: Plan | None
    targets: Sequence[Target]
    findings: list[Finding] = attrs.field(init=False, factory=list)
    scratch: Path = attrs.field(init=False)
    _outcomes: dict[str, str] = attrs.field(init=False, factory=dict)

    @abc.abstractmethod
    def ways_to_use(self) -> Mapping[str, Callable[[], Program]]:
        """By its name in messages, the function that prepares each program."""

    def run(self) -> Facts:
        """The facts, with what was and was not run."""
        with TemporaryDirectory(prefix="tfcfg-", ignore_cleanup_errors=True) as folder:
            self.scratch = Path(folder)
            (self.scratch / "empty").mkdir()
            for name, prepare in self.ways_to_use().items():
                try:
                    self.check_system()
                    self._run_everywhere(name, prepare())
                except TrialError as error:
                    self._record(name, error)
                except (InputError, OSError) as error:
                    reason = error.findings[0].message if isinstance(error, InputError) else error
                    self._record(name, NotRunError(str(reason)))
        passed = [name for name, outcome in self._outcomes.items() if outcome == "passed"]
        if passed:
            message = f"the right answer came from {listed(passed)}"
            self.findings.append(Code("ran").finding(message))
        if any(finding.code == "run-failed" for finding in self.findings):
            verdict = "failed"
        else:
            verdict = {0: "not run", len(self._outcomes): "passed"}.get(len(passed), "partly")
        evidence = f"{len(passed)} of {len(self._outcomes)} runs gave the right answer"
        runs = [f"{name}: {outcome}" for name, outcome in self._outcomes.items()]
        return attrs.evolve(self.facts, run=Fact(verdict, evidence), runs=Fact(runs, evidence))

    def check_system(self) -> None:
        # Android's libraries are ELF too, and need its own C library by this name.
        system = "Android" if "libc.so" in self.package.main.links else self.package.main.os
        if system != self.host.os:
            raise NotRunError(f"it is for {system}, not this system")
        if system != System.LINUX and not is_for(self.facts, self.host.arch):
            raise NotRunError(f"it is for {self.package.main.arch}, not this processor")

    def _run_everywhere(self, name: str, program: Program) -> None:
        for machine in machines_for(self.facts, self.targets, self._planned_features(), self.host):
            is_needless = self._outcomes.get(f"{name} on this machine") == "passed"
            if (machine.is_fallback and is_needless) or (machine.device == GPU and program.model):
                continue
            try:
                self._run_on(machine, program)
                self._outcomes[f"{name} {machine.name}"] = "passed"
            except TrialError as error:
                self._record(f"{name} {machine.name}", error)
                if not isinstance(error, NotRunError):
                    return

    def _planned_features(self) -> Iterable[str]:
        """What the plan lets the build use. A flag whose effect is unknown stands for itself."""
        if not (cpu := self.plan.resolved.cpu if self.plan else None):
            return ()
        if cpu.features is not None or cpu.arch not in FEATURES:
            return cpu.features or ()
        asked = demands(cpu.machine_flags, cpu.arch, None, self.host)
        return [name for flag, on in asked.items() for name in ([flag] if on is None else on)]

    def _run_on(self, machine: Machine, program: Program) -> None:
        if machine.obstacle:
            raise NotRunError(machine.obstacle, fix=machine.advice)
        environ = {**program.environ, **TRIALS["environment"]}
        if machine.device != GPU:
            environ["CUDA_VISIBLE_DEVICES"] = "-1"
        argv = [*machine.emulator, *program.argv, program.model or machine.device]
        done = self.execute(argv, environ)
        answers = set(re.findall(r"(?m)^answer: (.*?)\s*$", done.stdout))
        if not done.status and answers == {_ANSWER}:
            return
        if machine.device == GPU and "Cannot assign a device" in done.output:
            fix = "Check that NVIDIA's driver, CUDA and cuDNN are installed, in fitting versions."
            raise NotRunError("TensorFlow cannot use this machine's GPU", done, fix=fix)
        # These two statuses come from the program and the loader, and never from an instruction.
        if (lacking := machine.lacking(done.stderr)) and done.status not in (1, 127):
            reason = f"that processor may lack {listed(lacking)}"
            raise NotRunError(reason, done, fix=machine.advice)
        if (control := self.execute([*machine.emulator, *program.control], environ)).status:
            raise NotRunError("a program without TensorFlow fails there too", control)
        is_doubted = done.status in program.doubted and not re.search(_LOADER_REFUSES, done.output)
        if program.doubt and is_doubted:
            raise program.doubt
        if done.status:
            raise self.blamed(_ending(done.status), done)
        raise TrialError(f"it computed {listed(sorted(answers) or ['nothing'])}, not {_ANSWER}")

    def _record(self, name: str, error: TrialError) -> None:
        if isinstance(error, NotRunError):
            self._outcomes[name] = f"not run, because {error}"
            code, message, fix = Code("not-run"), f"{name} was not run: {error}", error.fix
        else:
            self._outcomes[name] = f"failed, because {error}"
            code, message, fix = Code("run-failed"), f"{name} fails: {error}", error.fix or _HINT
        self.findings.append(code.finding(message, fix=fix, evidence=error.evidence))

    def blamed(self, reason: str, done: Completed) -> TrialError:
        """The error for a step that failed, which is the build's unless the output says not."""
        causes = dict(TRIALS["not_the_builds_fault"])
        for library in self.facts.cuda_libraries.value or ():
            missing = rf"(Error|libraries|warning): {re.escape(library)}[:,]|Error: DLL load failed"
            causes[f"{library} is not installed"] = missing
        for cause, pattern in causes.items():
            if re.search(pattern, done.output):
                return NotRunError(cause, done)
        return TrialError(reason, done)

    def execute(self, argv: Sequence[str], environ: Mapping[str, str]) -> Completed:
        host = self.host.with_environ(environ)
        try:
            done = host.run(argv, cwd=str(self.scratch / "empty"), limit=_TIME_LIMIT)
        except InputError as error:
            raise NotRunError(error.findings[0].message) from None
        if done.status == -9:
            raise NotRunError("the system killed it, most likely for lack of memory", done)
        return done

    def environ(self, *folders: Path) -> dict[str, str]:
        """This machine's, with the libraries that the settings lead to, after these folders."""
        environ = {k: v for k, v in self.host.environ.items() if k not in _DIVERSIONS}
        name = _LOADER_PATHS[self.host.os]
        planned = self.plan.resolved.variables.get(name) if self.plan else None
        if paths := [str(path) for path in (*folders, planned, environ.get(name)) if path]:
            environ[name] = os.pathsep.join(paths)
        return environ

    def downloaded(self, pattern: str) -> list[str]:
        """The programs among what Bazel downloaded for the build."""
        if not self.plan or not (link := self.plan.checkout.root / "bazel-out").exists():
            return []
        output_base = link.resolve().parent.parent.parent
        return self.host.glob(str(output_base), f"external/{pattern}")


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
    program = f"qemu-{AS_IN_HEADERS.get(arch, arch)}"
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
    gpu = next((gpu for gpu in installed_gpus(host).gpus if gpu.capability), None)
    if not (gpu and gpu.capability):
        return "this machine has no GPU of NVIDIA's"
    sass, ptx = facts.sass.value, facts.ptx.value or []
    if sass is None or machine_code_for(gpu.capability, sass) or ptx_for(gpu.capability, ptx):
        return None
    return f"the build is for other GPUs than this machine's {gpu}"


def _ending(status: int) -> str:
    if status in (-4, 0xC000001D):
        return "it died of an illegal instruction"
    return f"it was killed by signal {-status}" if status < 0 else f"it exited with status {status}"

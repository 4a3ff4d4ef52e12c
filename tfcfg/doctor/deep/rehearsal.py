"""Trying the real compile commands: each kind on a tiny source, and a few small libraries."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from typing import NamedTuple

import attrs

from tfcfg.base import Code, Finding, InputError, Severity
from tfcfg.bazel.redaction import redacted
from tfcfg.doctor.build import Build, skipped
from tfcfg.doctor.deep.actions import Compilation, Kind, Language, name_targets
from tfcfg.doctor.deep.session import Session
from tfcfg.doctor.trial import known_cause
from tfcfg.host import Completed
from tfcfg.host.resources import usable_cores
from tfcfg.knowledge.bazel import STRICT
from tfcfg.knowledge.catalogue import problem
from tfcfg.knowledge.compilers import INSTRUCTIONS
from tfcfg.rendering.goals import Goals

_MOST_FILES_IN_A_SAMPLE = 4
_CANDIDATES_PER_REPOSITORY = 5
# What a target may depend on and still be compiled at once: nothing here is generated.
_READY = (
    "^(cc_library|cc_import|filegroup|alias|config_setting|constraint_[a-z]+|license"
    "|[a-z_]+_(flag|setting)) rule$|^source file$|^package group$"
)
MOST_KINDS = 500

# A declaration that no warning objects to, and none is needed in assembly.
_LEAST_SOURCE = "extern int tfcfg_rehearsal;\n"
_USUAL_SOURCES = {
    Language.C: "#include <stdint.h>\n#include <stdlib.h>\n",
    Language.CXX: "#include <cstdint>\n#include <cstdlib>\n#include <vector>\n",
    Language.CUDA: "#include <cstdlib>\n__global__ void tfcfg_kernel(int* out) { *out = 1; }\n",
}
_WITHOUT_LIBRARY = frozenset(("-nostdinc", "-nostdinc++", "-nostdlibinc", "-ffreestanding"))
_OF_STANDARD_LIBRARIES = ("bits/", "gnu/", "sys/", "asm/", "__config", "stddef.h", "features.h")
_GENERATED = "bazel-out/"
_MISSING_HEADER = re.compile(
    r"error: (?:'([^']+)' file not found|(\S+): No such file)|Cannot open include file: '([^']+)'"
)


def compile_samples(bazel: Session, goals: Goals, kinds: Sequence[Kind]) -> list[Finding]:
    """The options are those of the build, so Bazel keeps the objects. Raise NoAnswerError."""
    candidates = _candidates(kinds)
    ready = _needing_nothing_generated(bazel, goals, candidates) if candidates else set()
    samples = {_repository(label): label for label in reversed(candidates) if label in ready}
    if not samples:
        return []
    bazel.log.say(f"Compiling a sample from {len(samples)} of the third-party repositories.")
    objects_only = ["--output_groups=compilation_outputs", "--show_result=0", "--symlink_prefix=/"]
    ran = bazel.run("build", [*goals.options, *objects_only, *sorted(samples.values())])
    return bazel.diagnose(ran) if ran.status else []


def _candidates(kinds: Sequence[Kind]) -> list[str]:
    """A few of the smallest targets of each repository, smallest first."""
    plain = (kind for kind in kinds if not (kind.is_for_tool or kind.has_transition))
    files = {compilation for kind in plain for compilation in kind.compilations}
    sizes = Counter(label for label, _source in files if re.match(r"@+(?!@|bazel_tools//)", label))
    taken: Counter[str] = Counter()
    candidates = []
    for label in sorted(sizes, key=lambda label: (sizes[label], label)):
        taken[_repository(label)] += 1
        is_early = taken[_repository(label)] <= _CANDIDATES_PER_REPOSITORY
        if is_early and sizes[label] <= _MOST_FILES_IN_A_SAMPLE and '"' not in label:
            candidates.append(label)
    return candidates


def _needing_nothing_generated(bazel: Session, goals: Goals, labels: Sequence[str]) -> set[str]:
    quoted = " ".join(f'"{label}"' for label in labels)
    # Each is asked alone. Together, a toolchain that one names would count against all.
    ready = " + ".join(
        f'(let t = "{label}" in $t except rdeps($t, deps($t) intersect $slow))' for label in labels
    )
    query = f'let all = deps(set({quoted})) in let slow = $all except kind("{_READY}", $all) in '
    with bazel.answer("cquery", [*goals.options, "--noimplicit_deps", query + ready]) as answer:
        printed = re.findall(r"(?m)^@+(\S+)", answer.read().decode(errors="replace"))
    # `cquery` prints a repository's apparent name where `aquery` prints its canonical one.
    names = {_without_decoration(label) for label in printed}
    return {label for label in labels if _without_decoration(label.lstrip("@")) in names}


def _without_decoration(label: str) -> str:
    repository, _, rest = label.partition("//")
    parts = re.split(r"[~+]", repository)
    return f"{parts[-1] if len(parts) > 2 else parts[0]}//{rest}"


def _repository(label: str) -> str:
    return label.partition("//")[0]


class Stage(NamedTuple):
    """A folder laid out like Bazel's execution root, which only a real build would fill."""

    build: Build
    root: Path

    def compile(self, kind: Kind, source: str) -> Completed:
        """Run the kind's command on this text. Raise InputError if it cannot start or hangs."""
        return self._run(kind, self._command(kind, source))

    def macros(self, kind: Kind) -> Completed:
        """Have the kind's compiler print the macros that it predefines."""
        argv = self._command(kind, "")
        if "-o" in argv:
            del argv[argv.index("-o") : argv.index("-o") + 2]
        return self._run(kind, [*argv, "-w", "-dM", "-E"])

    def _command(self, kind: Kind, text: str) -> list[str]:
        folder = Path(mkdtemp(prefix="tfcfg-", dir=self.root)).name
        path = PurePosixPath(folder, "tiny" + PurePosixPath(kind.compilations[0].source).suffix)
        (self.root / path).write_text(text)
        return _redirected(kind, path)

    def _run(self, kind: Kind, argv: Sequence[str]) -> Completed:
        program = str(self.root / argv[0]) if "/" in argv[0] else argv[0]
        host = self.build.host.with_environ({**self._inherited(kind), **kind.environ})
        return host.run([program, *argv[1:]], cwd=str(self.root))

    def _inherited(self, kind: Kind) -> dict[str, str]:
        """`aquery` leaves out the variables that come from the shell."""
        option = "host_action_env" if kind.is_for_tool else "action_env"
        names = ["TMPDIR", *(item.value for item in self.build.effect.named(option))]
        if not self.build.effect.switch(STRICT):
            names.append("LD_LIBRARY_PATH")
        environ = self.build.host.environ
        return {name: environ[name] for name in ("PATH", *names) if name in environ}


def staged(build: Build, output_base: Path, folder: Path) -> Stage:
    entries = build.checkout.root.iterdir()
    links = {entry.name: entry for entry in entries if not entry.name.startswith("bazel-")}
    for name, target in (links | {"external": output_base / "external"}).items():
        (folder / name).symlink_to(target, target.is_dir())
    return Stage(build, folder)


def rehearse(stage: Stage, kinds: Sequence[Kind]) -> Iterator[Finding]:
    """One finding for each fault, however many kinds of action have it."""
    kinds = sorted(kinds, key=lambda kind: len(kind.compilations), reverse=True)
    if len(kinds) > MOST_KINDS:
        yield skipped(
            f"only the commonest {MOST_KINDS} of {len(kinds)} kinds of compile action are rehearsed"
        )
    with ThreadPoolExecutor(usable_cores(stage.build.host)) as pool:
        results = list(pool.map(lambda kind: _fault(stage, kind), kinds[:MOST_KINDS]))
    faults: dict[tuple[str, str], tuple[Finding, list[Compilation]]] = {}
    for kind, finding in zip(kinds, results, strict=False):
        if finding:
            _, affected = faults.setdefault((finding.code, finding.message), (finding, []))
            affected += kind.compilations
    for finding, affected in faults.values():
        message = f"{finding.message}, in {name_targets(affected)}"
        yield attrs.evolve(finding, message=message, place=None)


def _fault(stage: Stage, kind: Kind) -> Finding | None:
    least = "" if kind.language == Language.ASSEMBLY else _LEAST_SOURCE
    usual = least
    if least and _WITHOUT_LIBRARY.isdisjoint(kind.flags):
        usual += _USUAL_SOURCES[kind.language]
        if kind.language != Language.CUDA and "-masm=intel" not in kind.flags:
            usual += INSTRUCTIONS
    if _GENERATED in kind.argv[0]:
        return _not_rehearsed("the build itself makes the compiler")
    try:
        failed = stage.compile(kind, usual)
        if not failed.status:
            return None
        plainest = stage.compile(kind, least)
    except InputError as error:
        return _not_rehearsed(
            "the compiler gives no answer outside Bazel", error.findings[0].message
        )
    return _judged(plainest if plainest.status else failed, usual, always=bool(plainest.status))


def _judged(failed: Completed, source: str, *, always: bool) -> Finding:
    """`always` is true if the command fails whatever the source file holds."""
    error = re.search(r"(?im)^.*\b(?:error|fatal)\b.*", failed.output)
    evidence = redacted(error[0])[:300] if error else failed.excerpt
    missing = _MISSING_HEADER.search(failed.output)
    header = missing and next(filter(None, missing.groups()))
    if _GENERATED in (evidence or ""):
        return _not_rehearsed("it needs a file that the build generates", evidence)
    cause = known_cause(failed.output, "")
    if header and not (f"<{header}>" in source or header.startswith(_OF_STANDARD_LIBRARIES)):
        if not (cause and cause.code == problem("cuda-too-new-for-clang").name):
            return _not_rehearsed(f"it needs {header}, which the build may generate", evidence)
    if cause:
        return cause
    return Code("rehearsal-failed").finding(
        "the compile command fails on a tiny source file",
        evidence=evidence,
        severity=Severity.ERROR if always or header else Severity.WARNING,
    )


def _not_rehearsed(reason: str, evidence: str | None = None) -> Finding:
    return skipped(f"a compile command is not rehearsed, because {reason}", evidence=evidence)


def _redirected(kind: Kind, source: PurePosixPath) -> list[str]:
    """The kind's command with this source, its outputs beside that, and no generated input."""
    first = kind.compilations[0]
    own_sources = {item.source for item in kind.compilations if item.label == first.label}
    argv = [kind.argv[0]]
    for before, word in zip(kind.argv, kind.argv[1:], strict=False):
        if before in ("-o", "-MF") or word.startswith("/Fo"):
            prefix = "/Fo" if word.startswith("/Fo") else ""
            argv.append(f"{prefix}{source.with_suffix(PurePosixPath(word).suffix or '.o')}")
        elif word == first.source:
            argv.append(str(source))
        elif before == "-include" and word.startswith(_GENERATED):
            argv.pop()
        elif _GENERATED in word and word.endswith((".cppmap", ".o", ".a")):
            continue  # A folder of headers that does not exist yet does no harm, but a file does.
        elif word not in own_sources:
            argv.append(word)
    return argv if {"-c", "/c"} & set(argv) else [*argv, "-c"]

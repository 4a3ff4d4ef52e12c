"""The build's compilers: whether they are there, and what they make of the planned flags."""

import os
import re
import shlex
import signal
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from tfcfg.base import Code, Finding, InputError, Severity, System, listed
from tfcfg.bazel.entries import DEFAULT
from tfcfg.bazel.expansion import Option
from tfcfg.cpu import probe_target
from tfcfg.cpu.compilers import NATIVE
from tfcfg.doctor.build import Build, Change, Remediable, adding_lines, skipped, without
from tfcfg.doctor.trial import (
    EMPTY_PROGRAM,
    CompilerTrial,
    Rejection,
    find_rejected,
    flags_in,
    known_cause,
    trial_of,
    words_of,
)
from tfcfg.host import Completed
from tfcfg.host.interpreters import find_headers
from tfcfg.knowledge import releases
from tfcfg.knowledge.bazel import TOOLS_APART
from tfcfg.knowledge.catalogue import problem
from tfcfg.knowledge.compilers import LANGUAGE_STANDARD, LAUNCHERS, Family, is_machine_flag
from tfcfg.planning.fixes.flags import OPT_FLAG_PLACES
from tfcfg.planning.fixes.model import turning_on
from tfcfg.planning.known_problems import XNNPACK
from tfcfg.resolved import Compiler
from tfcfg.settings import keys

_COMPILER_NAME = re.compile(r"(gcc|clang)(-[0-9]{1,2})?")
_FAULTS_OF_A_FLAG = ("gcc-given-clang-flags", "compiler-too-old", "linker-missing")
_FLAG_OPTIONS = ("copt", "cxxopt", "conlyopt", "linkopt")
_GOLD = adding_lines("build --linkopt=-fuse-ld=gold --host_linkopt=-fuse-ld=gold")


def compiler(build: Build) -> Iterator[Finding | Remediable]:
    if build.lacks_its_compiler:
        return
    yield from _missing(build)
    yield from _xnnpack(build)
    if build.sources.is_tensorflow and not build.tested:
        yield skipped(
            f"the tools' versions are not compared with tested ones: TensorFlow's guide has none "
            f"for {build.release.series} on {build.host.os.label}"
        )
    if installed := build.installed_compiler:
        yield from _untested(build, installed)
        yield from _wrapper(build, installed)


def other_compilers(build: Build) -> Iterator[Change]:
    """A change for each GCC and Clang on PATH: first the tested one, then the usual family."""
    if build.host.os == System.WINDOWS:
        return
    host = build.host
    folders = host.environ.get("PATH", "").split(os.pathsep)
    names = [name for f in folders for name in host.list_dir(f) if _COMPILER_NAME.fullmatch(name)]
    tested = _tested_name(build)
    usual = Family.CLANG if build.has(releases.PREFERS_CLANG) else Family.GCC
    seen = {host.real_path(build.resolved.compilers.tools.path or "")}
    for name in sorted(names, key=lambda name: (name != tested, usual not in name, name)):
        if (path := host.which(name)) and host.real_path(path) not in seen:
            seen.add(host.real_path(path))
            yield {keys.COMPILER_PATH.key: name}


def _missing(build: Build) -> Iterator[Remediable]:
    target, tools = build.resolved.compilers.target, build.resolved.compilers.tools
    for running in [target] if tools.path == target.path else [target, tools]:
        if running.path and not build.host.which(running.path):
            what = "compile" if running is target else "compile the build's own tools"
            finding = problem("compiler-not-found").finding(
                message=f"Bazel would {what} with {running.path}, which is not on this machine",
                place=None if running.source == DEFAULT else running.source,
            )
            yield Remediable(finding, other_compilers(build))


def _untested(build: Build, chosen: Compiler) -> Iterator[Remediable]:
    tested = build.tested
    if not (tested and chosen.version):
        return
    is_tested = tested.compiler.lower().startswith(f"{chosen.family} {chosen.version.major}.")
    # The table's Xcode versions cannot be compared with anything that Apple's Clang says.
    if tested.os != System.MACOS and not is_tested:
        finding = tested.untested(
            f"{chosen.family and chosen.family.label} {chosen.version}",
            tested.compiler,
            fix="name that compiler in `compiler.path`.",
            place=chosen.path,
        )
        name = _tested_name(build)
        changes = [{keys.COMPILER_PATH.key: name}] if build.host.which(name) else []
        yield Remediable(finding, changes)


def _tested_name(build: Build) -> str:
    """As distributions install the tested compiler beside their own: `clang-17`."""
    return build.tested.compiler.lower().replace(" ", "-").partition(".")[0] if build.tested else ""


def _wrapper(build: Build, chosen: Compiler) -> Iterator[Remediable]:
    behind = os.path.basename(build.host.real_path(chosen.path or ""))
    if behind in LAUNCHERS:
        finding = build.finding(
            "undeclared-inclusion",
            message=f"the compiler is a link to {behind}, which hides its headers from Bazel",
            place=chosen.path,
            severity=Severity.WARNING,
        )
        yield Remediable(finding, other_compilers(build))


def probes(build: Build) -> Iterator[Finding | Remediable]:
    compilers = build.resolved.compilers
    target, tools = trial_of(build, compilers.target), trial_of(build, compilers.tools)
    for trial in filter(None, dict.fromkeys([target, tools])):
        if (bare := trial.compile([])).status:
            yield _failure(build, trial, bare, "compile C++")
            return
    rejected = [
        *(_rejected_flags(build, target, "") if target else ()),
        *(_rejected_flags(build, tools, "host_") if tools else ()),
    ]
    yield from _blame(build, rejected)
    if target:
        flags = flags_in(build, *_FLAG_OPTIONS)
        if untried := dict.fromkeys(shlex.join(flag.words) for flag in flags if flag.needs_bazel):
            yield skipped(f"only Bazel can try {listed(untried)}")
        yield from _python_headers(build, target, _accepted(build, rejected, "copt", "cxxopt"))
    if tools:
        yield from _program(build, tools, rejected)


def _rejected_flags(build: Build, trial: CompilerTrial, prefix: str) -> list[Rejection]:
    """`prefix` is `host_` for the flags of the build's own tools."""
    copt, cxxopt, conlyopt, linkopt = (flags_in(build, prefix + name) for name in _FLAG_OPTIONS)
    rejected = find_rejected([*copt, *cxxopt], trial.compile)
    in_c = [flag for flag in (*copt, *conlyopt) if flag not in (each.flag for each in rejected)]
    rejected += find_rejected(in_c, partial(trial.compile, source=EMPTY_PROGRAM, language="c"))
    link = partial(trial.link, [], source=EMPTY_PROGRAM)
    if linkopt and not link([]).status:
        rejected += find_rejected(linkopt, link)
    return rejected


def _accepted(build: Build, rejected: Sequence[Rejection], *names: str) -> list[str]:
    refused = {each.flag.words for each in rejected}
    return words_of(flag for flag in flags_in(build, *names) if flag.words not in refused)


def _blame(build: Build, rejected: Sequence[Rejection]) -> Iterator[Remediable]:
    """One finding for each flag, though the target and the tools may both get it."""
    # All at once, since one finding's new list would replace another's.
    every = [option for each in rejected for option in each.flag.options]
    for words in dict.fromkeys(each.flag.words for each in rejected):
        same = [each for each in rejected if each.flag.words == words]
        uses = [option for each in same for option in each.flag.options]
        removals = chain(without(build, *every), without(build, *uses))
        if LANGUAGE_STANDARD.fullmatch(words[0]):
            changes = chain([turning_on(OPT_FLAG_PLACES.name)], removals)
        elif all(map(build.effect.flag_of, uses)):
            changes = removals
        else:  # The tree's own flag, which suits the compiler that the tree expects.
            # The last -fuse-ld wins. Upstream links its much larger GPU builds only with lld.
            may_use_gold = words[0].startswith("-fuse-ld=") and not build.resolved.compilers.gpu
            changes = chain([_GOLD] if may_use_gold else [], other_compilers(build), removals)
        yield Remediable(_rejection(build, same[0]), changes)


def _rejection(build: Build, rejection: Rejection) -> Finding:
    flag, attempt = shlex.join(rejection.flag.words), rejection.attempt
    place = rejection.flag.options[0].place
    finding = partial(build.finding, place=place, evidence=attempt.excerpt)
    if "Assembler messages" in attempt.stderr:
        message = f"the assembler lacks the instructions that {flag} turns on"
        return finding("assembler-too-old", message=message)
    cause = known_cause(attempt.output, place)
    if cause and cause.code in _FAULTS_OF_A_FLAG and not rejection.beside:
        return cause
    message = f"the compiler rejects {flag}"
    if "c" in attempt.argv:  # As in `-x c`.
        message += " for C files"
    if rejection.beside:
        message += f" together with {listed(shlex.join(f.words) for f in rejection.beside)}"
    return finding("compiler-flag-rejected", {"flag": flag}, message=message)


def _xnnpack(build: Build) -> Iterator[Remediable]:
    """XNNPACK's kernels that the compiler refuses, and that no fix has left out of the build."""
    refused = build.survey.refused_kernels() if build.sources.is_tensorflow else {}
    for kernels, complaint in refused.items():
        place = build.resolved.compilers.target.path
        finding = problem(XNNPACK).finding(kernels._asdict(), place=place, evidence=complaint)
        yield Remediable(finding, [turning_on(XNNPACK), finding.settings])


def _python_headers(build: Build, trial: CompilerTrial, flags: list[str]) -> Iterator[Finding]:
    """A compiler with a system root of its own may lack a header that Python's include."""
    python = build.resolved.python.path
    if not (python and build.builds_wheel) or build.has(releases.HERMETIC_PYTHON):
        return
    folder = find_headers(build.host, python.value) if build.host.which(python.value) else None
    if folder and build.host.exists(f"{folder}/Python.h"):
        attempt = trial.compile([*flags, "-isystem", folder, "-E"], "#include <Python.h>\n")
        if attempt.status:
            yield build.finding(
                "python-headers-incomplete", place=trial.compiler, evidence=attempt.excerpt
            )


def _program(
    build: Build, trial: CompilerTrial, rejected: Sequence[Rejection]
) -> Iterator[Finding | Remediable]:
    """With the tools' flags, since it is to run here, and the tree's C++ standard in any case."""
    standard = filter(LANGUAGE_STANDARD.fullmatch, _accepted(build, rejected, "cxxopt"))
    flags = [*standard, *_accepted(build, rejected, "host_copt", "host_cxxopt")]
    libraries = [*_accepted(build, rejected, "host_linkopt"), *_standard_libraries(build, flags)]
    attempt = trial.link(flags, libraries)
    if attempt.status:
        yield _failure(build, trial, attempt, "build a program with the planned flags")
        return
    program = attempt.argv[-1]
    if not build.host.which(program):
        return  # The temporary folder may be mounted noexec, which is no fault of the compiler.
    # Bazel runs its tools in an empty environment.
    run = build.host.with_environ({}).run([program], cwd=trial.folder)
    if run.status == -signal.SIGILL:
        yield build.finding(
            "host-tool-illegal-instruction",
            message="a program built with the host flags dies of an illegal instruction here",
        )
    elif run.status:
        yield _failure(build, trial, run, "build a program that runs here")


def _standard_libraries(build: Build, flags: Sequence[str]) -> list[str]:
    """Those that Bazel's own toolchain adds. In its variables, `%` escapes the separator."""
    chosen = ":".join(filter(None, map(build.variable, ("BAZEL_LINKOPTS", "BAZEL_LINKLIBS"))))
    words = [word.replace("%:", ":") for word in re.split(r"(?<!%):", chosen) if word]
    usual = "-lc++" if "-stdlib=libc++" in flags or build.host.os == System.MACOS else "-lstdc++"
    return [*words, *([] if "c++" in chosen else [usual]), "-lm", "-pthread"]


def _failure(build: Build, trial: CompilerTrial, attempt: Completed, task: str) -> Remediable:
    # With -v, Clang says whose standard library it has selected.
    output = f"{attempt.output}\n{trial.run('-v').output}"
    finding = known_cause(output, trial.compiler) or Code("unusable-compiler").finding(
        f"this compiler cannot {task}",
        fix="Repair it, or name another in `compiler.path`.",
        place=trial.compiler,
        evidence=attempt.excerpt,
    )
    return Remediable(finding, other_compilers(build))


def cpu(build: Build) -> Iterator[Finding | Remediable]:
    host_flags = _machine_flags(build, "host_copt", "host_cxxopt")
    if build.effect.switch(TOOLS_APART) is False:  # They share the objects.
        host_flags = _machine_flags(build, "copt", "cxxopt")
    # With a target, the result is meant for another machine.
    target_flags = {} if build.resolved.cpu.target else _machine_flags(build, "copt", "cxxopt")
    if not (host_flags or target_flags):
        return
    try:
        here = probe_target(build.host)
    except InputError:
        yield skipped("the flags are not checked against this CPU, which is unknown")
        return
    for flag, lacking in build.beyond(here, host_flags):
        if flag not in NATIVE:
            finding = build.finding(
                "host-tool-illegal-instruction",
                message=f"the build's own tools get {flag}, and this CPU lacks {lacking}",
                place=host_flags[flag].place,
            )
            yield Remediable(finding, without(build, host_flags[flag]))
    for flag, lacking in build.beyond(here, target_flags):
        if flag not in (*NATIVE, *host_flags):
            finding = build.finding(
                "cpu-lacks-instructions",
                message=f"with {flag} the result will not run on this CPU, which lacks {lacking}",
                place=target_flags[flag].place,
                severity=Severity.WARNING,
            )
            yield Remediable(finding, without(build, target_flags[flag]))


def _machine_flags(build: Build, *names: str) -> dict[str, Option]:
    return {each.value: each for each in build.effect.named(*names) if is_machine_flag(each.value)}

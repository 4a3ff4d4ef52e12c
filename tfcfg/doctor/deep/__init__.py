"""The checks that ask Bazel itself. They may download what the build would."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from tfcfg.base import Code, Finding, InputError, Severity, counted, errors_first, errors_in, listed
from tfcfg.bazel.redaction import redacted_findings
from tfcfg.bazel.running import Log, NoAnswerError, exclusive_use
from tfcfg.cpu import Target, probe_target
from tfcfg.cpu.compilers import NATIVE
from tfcfg.doctor.build import Build, skipped
from tfcfg.doctor.deep.actions import Compilation, Kind, Language, name_targets, read_actions
from tfcfg.doctor.deep.rehearsal import Stage, compile_samples, rehearse, staged
from tfcfg.doctor.deep.session import Session, needed_in_workspace
from tfcfg.host.tools import identity_in
from tfcfg.knowledge.bazel import ANSWERS_DEEP_CHECKS
from tfcfg.knowledge.catalogue import problem
from tfcfg.knowledge.compilers import Family, is_chosen_at_run_time, is_machine_flag
from tfcfg.planning.plan import Plan
from tfcfg.rendering.goals import Goals, goals_of
from tfcfg.settings import Settings


def check_with_bazel(
    plan: Plan,
    arguments: Sequence[str] = (),
    *,
    products: Sequence[str] = (),
    output: Callable[[str], None] | None = None,
    terminal_width: int | None = None,
) -> list[Finding]:
    """What Bazel's analysis and the real compile commands show about this plan, errors first.

    `arguments` are Bazel's options and targets; the default is the plan's products. `output` gets
    Bazel's text as it comes, with a live progress bar if there is a `terminal_width`. Nothing is
    written to the workspace.
    """
    given = Settings().with_bazel_options(arguments).bazel_options
    words = [*(option for option in plan.settings.bazel_options if option not in given), *arguments]
    goals = goals_of(plan.checkout, plan.resolved, plan.settings, products, words)
    show = output or (lambda _text: None)
    if needed := needed_in_workspace(plan):
        message = f"the deep checks are left out, because Bazel needs {listed(needed)} up to date"
        return [skipped(message, fix="Run `tfcfg write` with the same options first.")]
    with TemporaryFile() as file, exclusive_use(plan.checkout.root, show) as scratch:
        log = Log(file, None, show, terminal_width)
        return deep_findings(Session.of(plan, log, scratch), goals)


def deep_findings(bazel: Session, goals: Goals) -> list[Finding]:
    """The same, in a workspace that the caller has to itself."""
    findings: list[Finding] = []
    try:
        for finding in _check(bazel, goals):
            findings.append(finding)
    except NoAnswerError as error:
        message = "some deep checks are left out, because Bazel does not answer a query"
        findings.append(skipped(message, evidence=error.args[0]))
    return errors_first(redacted_findings(findings))


def _check(bazel: Session, goals: Goals) -> Iterator[Finding]:
    bazel.log.say("Analysing the targets, which downloads what they need.")
    if failure := bazel.analyse(goals):
        yield from failure
        return
    if (version := bazel.version) and not ANSWERS_DEEP_CHECKS.covers(version):
        yield skipped(
            f"the other deep checks need Bazel {ANSWERS_DEEP_CHECKS}, and this is {version}"
        )
        return
    bazel.log.say("Reading the compile actions.")
    kinds, unread = _actions(bazel, goals)
    if unread:
        yield skipped(f"the commands of {unread} compile actions are not understood")
    build = Build(bazel.plan, bazel.plan.host)
    yield from instruction_sets(build, kinds)
    if build.resolved.resources.remote_executor:
        yield skipped("the compilers are not tried, since they run on other machines")
    elif kinds:
        yield from _try_compilers(bazel, goals, build, kinds)


def _try_compilers(
    bazel: Session, goals: Goals, build: Build, kinds: Sequence[Kind]
) -> Iterator[Finding]:
    yield from _flags_of_tools(build, kinds)
    count = sum(len(kind.compilations) for kind in kinds)
    bazel.log.say(f"Rehearsing each kind of compile action: {len(kinds)} among {count:,}.")
    with bazel.answer("info", ["output_base"]) as answer:
        output_base = Path(os.fsdecode(answer.read().strip().rpartition(b"\n")[2]))
    try:
        with TemporaryDirectory(dir=bazel.scratch) as folder:
            stage = staged(build, output_base, Path(folder))
            found = list(rehearse(stage, kinds))
            if not errors_in(found):
                found += other_compiler(stage, kinds, has_own_options=bool(goals.user_options))
    except OSError as error:  # On Windows, not every user may make links.
        found = [skipped(f"the compile actions are not rehearsed: {error.strerror}")]
    yield from found
    if not errors_in(found):
        yield from compile_samples(bazel, goals, kinds)


def _actions(bazel: Session, goals: Goals) -> tuple[list[Kind], int]:
    wanted = " ".join(f'"{target}"' for target in goals.targets if not target.startswith("-"))
    arguments = [
        *goals.options,
        "--output=jsonproto",
        "--noinclude_artifacts",
        # The patterns are expanded as for a build, so without manual and excluded targets.
        f"--universe_scope={','.join(goals.targets)}",
        f'mnemonic("CppCompile|CudaCompile|ObjcCompile", deps(set({wanted})))',
    ]
    with bazel.answer("aquery", arguments) as answer:
        try:
            return read_actions(answer)
        except ValueError as error:
            raise NoAnswerError(str(error)) from error


def other_compiler(
    stage: Stage, kinds: Sequence[Kind], *, has_own_options: bool
) -> Iterator[Finding]:
    """With `has_own_options`, the command line may well have chosen another compiler."""
    planned = stage.build.resolved.compilers.target
    own = [k for k in kinds if not k.is_for_tool and k.language in (Language.C, Language.CXX)]
    if not own or planned.family not in (Family.CLANG, Family.GCC):
        return
    kind, identity = max(own, key=lambda kind: len(kind.compilations)), None
    with suppress(InputError):
        identity = identity_in(stage.macros(kind))
    if not identity:
        yield skipped(f"cannot tell which compiler {kind.argv[0]} is")
        return
    family, version = identity
    if family != planned.family or (planned.version and planned.version.major != version.major):
        yield Code("other-compiler-runs").finding(
            f"the plan expects {planned}, but Bazel runs {family.label} {version.major} "
            f"for {name_targets(kind.compilations)}",
            evidence=kind.argv[0],
            place=planned.source if planned.is_chosen else None,
            severity=None if planned.is_chosen and not has_own_options else Severity.WARNING,
        )


def instruction_sets(build: Build, kinds: Sequence[Kind]) -> Iterator[Finding]:
    target = build.resolved.cpu.target
    if not target:
        return
    guarded: list[Compilation] = []
    shipped = [kind for kind in kinds if not kind.is_for_tool]
    for flag, lacking, compilations in _beyond(build, target, shipped):
        guarded += (item for item in compilations if is_chosen_at_run_time(item.source))
        if unguarded := _unguarded(compilations):
            yield Code("action-beyond-target").finding(
                f"{flag} turns on {lacking}, which {target.name} lacks, "
                f"in {_files(unguarded)} of {name_targets(unguarded)}",
                evidence="\n".join(sorted({item.source for item in unguarded})[:3]),
                fix='That code dies of "Illegal instruction" there, unless it is called only on '
                f"processors that can run it.\n{_where_to_remove(build, flag)}",
            )
    if guarded:
        yield Code("chosen-at-run-time").finding(
            f"instructions that {target.name} lacks are taken to be chosen at run time "
            f"in {_files(guarded)} of {name_targets(guarded)}"
        )


def _flags_of_tools(build: Build, kinds: Sequence[Kind]) -> Iterator[Finding]:
    kinds = [kind for kind in kinds if kind.is_for_tool and any(map(is_machine_flag, kind.flags))]
    if not kinds:
        return
    cpu = build.resolved.cpu
    own_flags = set(filter(is_machine_flag, cpu.opt_flags.value)) if cpu.target else set()
    own_flags -= {option.value for option in build.effect.named("host_copt")}
    leaked = [c for kind in kinds if own_flags.issubset(kind.flags) for c in kind.compilations]
    if own_flags and (leaked := _unguarded(leaked)):
        yield Code("tools-get-target-flags").finding(
            f"the build's own tools get {listed(sorted(own_flags))}, in {name_targets(leaked)}"
        )
    try:
        here = probe_target(build.host)
    except InputError:
        yield skipped("the tools' flags are not checked, since this CPU is unknown")
        return
    for flag, lacking, compilations in _beyond(build, here, kinds):
        if flag not in NATIVE and (unguarded := _unguarded(compilations)):
            yield problem("host-tool-illegal-instruction").finding(
                message=f"the build's own tools get {flag} in {name_targets(unguarded)}, "
                f"and this CPU lacks {lacking}",
                severity=Severity.WARNING,
            )


def _beyond(
    build: Build, machine: Target, kinds: Sequence[Kind]
) -> list[tuple[str, str, list[Compilation]]]:
    """Each flag that asks for more than the machine has: what it lacks, and which files get it."""
    found: dict[tuple[str, str], list[Compilation]] = defaultdict(list)
    for kind in kinds:
        for flag, lacking in build.beyond(machine, kind.flags):
            found[flag, lacking] += kind.compilations
    return [(flag, lacking, files) for (flag, lacking), files in found.items()]


def _unguarded(compilations: Sequence[Compilation]) -> list[Compilation]:
    return [item for item in compilations if not is_chosen_at_run_time(item.source)]


def _files(compilations: Sequence[Compilation]) -> str:
    return counted(len({item.source for item in compilations}), "file")


def _where_to_remove(build: Build, flag: str) -> str:
    for option in build.effect.named("copt", "cxxopt", "conlyopt"):
        if option.value == flag:
            return f"Remove the flag at {option.place}."
    return "No rc file gives the flag. Remove it from the `copts` of those targets, or their macro."

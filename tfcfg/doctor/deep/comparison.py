"""The real compile actions, held against the plan."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from tfcfg.base import Code, Finding, InputError, Severity, listed
from tfcfg.cpu import Target, in_order, probe_target
from tfcfg.cpu.compilers import NATIVE, demands, live_compiler
from tfcfg.doctor.build import Build
from tfcfg.doctor.deep.actions import Compilation, Kind, Language, name_targets
from tfcfg.doctor.deep.rehearsal import Stage
from tfcfg.host.tools import macros_in
from tfcfg.knowledge.catalogue import problem
from tfcfg.knowledge.compilers import Family, is_chosen_at_run_time, is_machine_flag

# Clang comes first, since it defines GCC's macros too.
_MAJOR_VERSION_MACROS = {Family.CLANG: "__clang_major__", Family.GCC: "__GNUC__"}


def compiler(stage: Stage, kinds: Sequence[Kind], *, has_own_options: bool) -> Iterator[Finding]:
    """With `has_own_options`, the command line may well have chosen another compiler."""
    planned = stage.build.resolved.compilers.target
    own = [k for k in kinds if not k.is_for_tool and k.language in (Language.C, Language.CXX)]
    if not own or planned.family not in _MAJOR_VERSION_MACROS:
        return
    kind = max(own, key=lambda kind: len(kind.compilations))
    if not (identity := _identify(stage, kind)):
        yield Code("check-skipped").finding(f"cannot tell which compiler {kind.argv[0]} is")
        return
    family, major = identity
    if family != planned.family or (planned.version and planned.version.major != major):
        yield Code("other-compiler-runs").finding(
            f"the plan expects {planned}, but Bazel runs {family.label} {major} "
            f"for {name_targets(kind.compilations)}",
            evidence=kind.argv[0],
            place=planned.source if planned.is_chosen else None,
            severity=None if planned.is_chosen and not has_own_options else Severity.WARNING,
        )


def _identify(stage: Stage, kind: Kind) -> tuple[Family, int] | None:
    with suppress(InputError):
        macros = macros_in(stage.macros(kind))
        for family, name in _MAJOR_VERSION_MACROS.items():
            if macros.get(name, "").isdecimal():
                return family, int(macros[name])
    return None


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


def tools(build: Build, kinds: Sequence[Kind]) -> Iterator[Finding]:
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
        yield Code("check-skipped").finding(
            "the tools' flags are not checked, since this CPU is unknown"
        )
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
    installed = build.installed_compiler
    live = live_compiler(installed.path if installed else None, machine.arch, build.host)
    found: dict[tuple[str, str], list[Compilation]] = defaultdict(list)
    for kind in kinds:
        for flag, features in demands(kind.flags, machine.arch, live, build.host).items():
            if lacking := (features or frozenset()) - machine.features:
                names = in_order(machine.arch, lacking) or sorted(lacking)
                found[flag, listed(names)] += kind.compilations
    return [(flag, lacking, files) for (flag, lacking), files in found.items()]


def _unguarded(compilations: Sequence[Compilation]) -> list[Compilation]:
    return [item for item in compilations if not is_chosen_at_run_time(item.source)]


def _files(compilations: Sequence[Compilation]) -> str:
    count = len({item.source for item in compilations})
    return "1 file" if count == 1 else f"{count:,} files"


def _where_to_remove(build: Build, flag: str) -> str:
    for option in build.effect.named("copt", "cxxopt", "conlyopt"):
        if option.value == flag:
            return f"Remove the flag at {option.place}."
    return "No rc file gives the flag. Remove it from the `copts` of those targets, or their macro."

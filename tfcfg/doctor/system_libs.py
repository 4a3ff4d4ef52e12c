"""Each system library, against the BUILD file that the tree has for it and against this machine."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from tfcfg.base import Finding, Severity, listed
from tfcfg.doctor.build import Build, Change, Remediable, skipped
from tfcfg.doctor.compiler import other_compilers
from tfcfg.doctor.declarations import Declaration, declarations_in, file_of
from tfcfg.doctor.trial import (
    EMPTY_PROGRAM,
    CompilerTrial,
    flags_in,
    reason_not_to_try,
    trial_of,
    words_of,
)
from tfcfg.knowledge import span_in
from tfcfg.knowledge import trees as known
from tfcfg.knowledge.catalogue import problem
from tfcfg.planning.resolution.toolchains import Toolchain
from tfcfg.settings import keys

_WORKSPACE_FILES = ("WORKSPACE", "tensorflow/workspace*.bzl")
_DECLARING_FILES = (
    *_WORKSPACE_FILES,
    "third_party/*/workspace.bzl",
    "third_party/xla/third_party/*/workspace.bzl",
)
_RULES_WITH_A_SWITCH = ("tf_http_archive", "third_party_http_archive")
_NO_BUILD_FILE = "the tree has no BUILD file for the system's copy"
_NO_SOURCES = "its only BUILD file is for the downloaded sources, so nothing links the library"
_DEEPEST_DEFINE = 3
_SEARCH_FLAG = re.compile(r"-I|-L|-B|-isystem|-idirafter|-iquote|-isysroot|--sysroot|-stdlib=")


class _Library(NamedTuple):
    name: str
    declaration: Declaration
    build_file: str | None
    """The text that replaces the download. None if the tree has none."""
    needs: known.SystemLib


def system_libs(build: Build) -> Iterator[Finding | Remediable]:
    if not (build.resolved.system_libs and build.sources.is_tensorflow):
        return
    libraries = list(_declared(build))
    unusable = {lib.name: why for lib in libraries if (why := _why_unusable(build, lib))}
    usable = [lib for lib in libraries if lib.name not in unusable]
    trial = trial_of(build, build.resolved.compilers.target)
    if trial and trial.link([], [], EMPTY_PROGRAM).status:
        trial = None  # The probes report that compiler.
    lacking = {lib.name: parts for lib in usable if (parts := [*_missing(build, lib, trial)])}

    place, change = build.context.place(keys.SYSTEM_LIBS), _leaving_out(build, *unusable, *lacking)
    # The user's own linker flags can make up for a library that nothing links.
    links_libraries = any(
        flag.words[0].startswith("-l") and build.effect.flag_of(flag.options[0])
        for flag in flags_in(build, "linkopt")
    )
    for name, why in unusable.items():
        yield build.finding(
            "system-library-mismatch",
            {"library": name, "system_libs": listed(build.resolved.system_libs)},
            message=f"TensorFlow {build.release} cannot take {name} from the system: {why}",
            severity=Severity.WARNING if why == _NO_SOURCES and links_libraries else None,
            place=place,
            settings=change,
        )
    for name, parts in lacking.items():
        facts = {"library": name, "parts": listed(parts, "or")}
        yield build.finding("system-lib-missing", facts, place=place, settings=change)
    if not trial and (compiled := [lib.name for lib in usable if lib.needs.header]):
        yield _not_tried(build, compiled)


def _declared(build: Build) -> Iterator[_Library]:
    """A name that the tree no longer downloads, or whose rule ignores the switch, does no harm."""
    texts = _texts(build, *_DECLARING_FILES)
    for name in build.resolved.system_libs:
        mentions = (declarations_in(text).get(name) for text in texts if f'"{name}"' in text)
        declaration = next(filter(None, mentions), None)
        if declaration and declaration.rule in _RULES_WITH_A_SWITCH:
            path = file_of(declaration.text("system_build_file") or "")
            copies = map(build.sources.read, (path, f"third_party/xla/{path}"))
            text = next((copy for copy in copies if copy is not None), None)
            yield _Library(name, declaration, text, known.SYSTEM_LIBS.get(name, known.SystemLib()))


def _texts(build: Build, *patterns: str) -> list[str]:
    paths = (path for each in patterns for path in build.host.glob(str(build.sources.root), each))
    return [build.host.read_text(path) or "" for path in paths]


def _why_unusable(build: Build, library: _Library) -> str | None:
    if library.build_file is None:
        return _NO_SOURCES if library.declaration.text("build_file") else _NO_BUILD_FILE
    linked = library.declaration.table("system_link_files")
    load = rf'(?m)^load\(\s*"(@{re.escape(library.name)}//[^"]*)"'
    for label in re.findall(load, "\n".join(_texts(build, *_WORKSPACE_FILES))):
        if linked is not None and file_of(label) not in linked.values():
            return f"the workspace loads {label}, which only the download has"
    for target, releases in library.needs.targets_of_wheel.items() if build.builds_wheel else ():
        if build.has(span_in(releases)) and f'"{target}"' not in library.build_file:
            return f"the tree's BUILD file for it lacks the target {target}"
    if (target := library.needs.target_of_macros) not in library.build_file:
        if any(target in text for text in _texts(build, *known.PROTO_MACROS)):
            return f"the tree's BUILD file for it lacks the target {target}"
    return None


def _missing(build: Build, library: _Library, trial: CompilerTrial | None) -> Iterator[str]:
    text = library.build_file or ""
    is_used = set(library.needs.only_builds).isdisjoint(build.resolved.system_libs)
    if is_used and not build.resolved.resources.remote_executor:
        for program in dict.fromkeys(re.findall(r"\$\(which ([\w.+-]+)\)", text)):
            if program not in known.SYSTEM_LIB_SELDOM_USED and not build.survey.program(program):
                yield f"the program {program}"
    if build.is_on_this_machine:
        yield from _missing_linked_file(build, library)
    if trial and library.needs.header:
        yield from _missing_for_compiler(build, library, trial)


def _missing_linked_file(build: Build, library: _Library) -> Iterator[str]:
    """Some BUILD files link files into place themselves, from a folder that a --define names."""
    name = library.needs.linked_file
    folder = re.search(r"ln -sf (\$\(\w+\))/", library.build_file or "")
    if not (name and folder):
        return
    path = f"{folder[1]}/{name}"
    for _ in range(_DEEPEST_DEFINE):
        path = re.sub(r"\$\((\w+)\)", lambda v: build.effect.assigned("define", v[1]) or v[0], path)
    if "$(" not in path and not build.host.exists(path):
        yield f"the file {path} (see `system_paths`)"


def _missing_for_compiler(build: Build, library: _Library, trial: CompilerTrial) -> Iterator[str]:
    text = library.build_file or ""
    if "$(INCLUDEDIR)" not in text:  # Otherwise the headers are linked into place.
        header = library.needs.header
        source = f"#if !__has_include(<{header}>)\n#error not found\n#endif\n"
        if trial.compile(_search_flags(build, "copt", "cxxopt"), source).status:
            yield f"the header {header}"
    # One that a select chooses is on a line with its condition, and is passed over.
    for flag in dict.fromkeys(re.findall(r'(?m)^[^:#\n]*"(-l[\w+.-]+)"', text)):
        libraries = [*_search_flags(build, "linkopt"), flag]
        is_used = flag not in known.SYSTEM_LIB_SELDOM_USED
        if is_used and trial.link([], libraries, EMPTY_PROGRAM).status:
            yield f"the library {flag}"


def _search_flags(build: Build, *names: str) -> list[str]:
    """Only those that say where to look, since the compiler may reject another."""
    return words_of(flag for flag in flags_in(build, *names) if _SEARCH_FLAG.match(flag.words[0]))


def _leaving_out(build: Build, *names: str) -> Change:
    """All at once, since one finding's new list would replace another's."""
    kept = [name for name in build.resolved.system_libs if name not in names]
    return {keys.SYSTEM_LIBS.key: kept}


def _not_tried(build: Build, names: list[str]) -> Finding | Remediable:
    compiler = build.resolved.compilers.target
    # The hermetic sysroot is a bare Ubuntu, and Arm's toolchains have only the C and C++ libraries.
    has_own_system = build.toolchain in (Toolchain.HERMETIC, Toolchain.EMBEDDED_ARM)
    is_pointed = _search_flags(build, "copt", "cxxopt") or build.effect.last("action_env", "CPATH")
    if is_pointed or not has_own_system:
        reason = reason_not_to_try(build, compiler) or "the compiler does not work"
        return skipped(f"the headers of {listed(names)} are not looked for: {reason}")
    finding = problem("system-lib-missing").code.finding(
        f"the build will not see this machine's {listed(names)}: its compiler, {compiler}, "
        "comes with its own system headers and libraries",
        fix="Name an installed compiler in `compiler.path`, or shorten `system_libs`.",
        place=build.context.place(keys.SYSTEM_LIBS),
    )
    return Remediable(finding, chain(other_compilers(build), [_leaving_out(build, *names)]))

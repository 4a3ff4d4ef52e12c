"""Trying the compiler on small programs, and finding the flags that it rejects."""

import io
import os
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import attrs

from tfcfg.base import Finding, System
from tfcfg.bazel.expansion import Option
from tfcfg.diagnose import diagnose_log
from tfcfg.doctor.build import Build
from tfcfg.host import Completed, Host
from tfcfg.knowledge.catalogue import Kind, problem
from tfcfg.knowledge.compilers import INSTRUCTIONS, TAKES_NEXT_WORD
from tfcfg.planning.effect import assigned_value
from tfcfg.resolved import Compiler

_PROGRAM = Path(__file__).with_name("probe.cc").read_text(encoding="utf-8")
EMPTY_PROGRAM = "int main(void) { return 0; }\n"

# Compilers read these, and Bazel hides them unless an --action_env passes them on.
_SEARCH_PATHS = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")


class CompilerTrial(NamedTuple):
    host: Host
    compiler: str
    folder: str
    workspace: str

    def compile(
        self, flags: Sequence[str], source: str = INSTRUCTIONS, language: str = "c++"
    ) -> Completed:
        return self.run(*flags, *self._input(language), "-c", "-o", "probe.o", source=source)

    def link(
        self, flags: Sequence[str], libraries: Sequence[str], source: str = _PROGRAM
    ) -> Completed:
        """The last argument is the program. Its name is unique, since `Host` links it only once."""
        arguments = [*flags, *self._input("c++"), "-x", "none", *libraries]
        program = os.path.join(self.folder, f"probe{hash((self.compiler, source, *arguments))}")
        return self.run(*arguments, "-o", program, source=source)

    def _input(self, language: str) -> list[str]:
        return ["-iquote", self.workspace, "-x", language, "-"]

    def run(self, *arguments: str, source: str = "") -> Completed:
        return self.host.run([self.compiler, *arguments], stdin=source, cwd=self.folder)


def reason_not_to_try(build: Build, compiler: Compiler) -> str | None:
    host = build.host
    if build.lacks_its_compiler:
        return "the chosen compiler cannot be used"
    if not build.is_on_this_machine:
        return f"this is not the {host.arch} {host.os.label} machine that will build"
    if host.os == System.WINDOWS:
        return "`doctor` cannot give a compiler MSVC's options"
    return None if compiler.path else f"the build's compiler is {compiler}"


def trial_of(build: Build, compiler: Compiler) -> CompilerTrial | None:
    """With the search paths that the build's actions will have."""
    if not (compiler.path and compiler.family) or reason_not_to_try(build, compiler):
        return None
    environ = dict(build.host.environ)
    for name in _SEARCH_PATHS:
        if (option := build.effect.last("action_env", name)) is None:
            environ.pop(name, None)
        elif (value := assigned_value(option)) is not None:
            environ[name] = value
    host = build.host if environ == build.host.environ else build.host.with_environ(environ)
    return CompilerTrial(host, compiler.path, build.scratch, str(build.checkout.root))


def known_cause(output: str, place: str) -> Finding | None:
    """What `diagnose` would make of this output, hours into the build."""
    findings = diagnose_log(io.BytesIO(output.encode("utf-8", "surrogateescape")))
    exact = (each for each in findings if problem(each.code).kind == Kind.CAUSE)
    return next((attrs.evolve(each, place=place) for each in exact), None)


class CompilerFlag(NamedTuple):
    """One flag, with the option that holds its argument if it takes one."""

    options: tuple[Option, ...]
    needs_bazel: bool
    """True if it holds a Make variable, or a path that only exists where Bazel compiles."""

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(option.value for option in self.options)


class Rejection(NamedTuple):
    flag: CompilerFlag
    attempt: Completed
    beside: Sequence[CompilerFlag] = ()
    """The other flags without which the compiler accepts it."""


def flags_in(build: Build, *names: str) -> list[CompilerFlag]:
    """In the compiler's order: Bazel passes every --copt before any --cxxopt."""
    flags: list[CompilerFlag] = []
    for name in names:
        options = iter(build.effect.named(name))
        for option in options:
            argument = next(options, None) if option.value in TAKES_NEXT_WORD else None
            group = (option, argument) if argument else (option,)
            flags.append(CompilerFlag(group, any(_needs_bazel(build, o.value) for o in group)))
    return flags


def _needs_bazel(build: Build, word: str) -> bool:
    if re.search(r"\$\(|external/|bazel-out/", word):
        return True
    parts = re.split("[=,]", re.sub(r"^(-[BILT]|@)", "", word))
    relative = (part for part in parts if part and not os.path.isabs(part))
    return any(build.host.exists(os.path.join(build.checkout.root, part)) for part in relative)


def words_of(flags: Iterable[CompilerFlag]) -> list[str]:
    return [word for flag in flags if not flag.needs_bazel for word in flag.words]


def find_rejected(
    flags: Sequence[CompilerFlag], attempt: Callable[[list[str]], Completed]
) -> list[Rejection]:
    """The flags to remove so that the rest pass. `attempt` must pass with no flag at all.

    A flag that fails alone is not blamed if it passes among the others, which may override or
    complete it.
    """

    def attempt_with(*chosen: CompilerFlag) -> Completed:
        return attempt(words_of(flag for flag in flags if flag in chosen))

    if not attempt_with(*flags).status:
        return []
    suspects = [flag for flag in flags if attempt_with(flag).status]
    accepted = [flag for flag in flags if flag not in suspects]
    rejections = []
    while attempt_with(*accepted).status:
        clash = accepted
        for flag in accepted:
            others = [other for other in clash if other != flag]
            clash = others if attempt_with(*others).status else clash
        if not clash:
            break  # The compiler has started to fail whatever it is given.
        result = attempt_with(*clash)
        culprit = _named_in(result, clash)
        rejections.append(Rejection(culprit, result, [flag for flag in clash if flag != culprit]))
        accepted = [flag for flag in accepted if flag.words != culprit.words]
    # From the end, since a later flag may override an earlier one.
    for flag in reversed(suspects):
        if attempt_with(*accepted, flag).status:
            rejections.insert(0, Rejection(flag, attempt_with(flag)))
        else:
            accepted.append(flag)
    return rejections


def _named_in(result: Completed, clash: Sequence[CompilerFlag]) -> CompilerFlag:
    """The last flag that the compiler complains of. -Werror only makes a complaint fatal."""
    plain = [flag for flag in clash if not flag.words[0].startswith("-Werror")] or list(clash)
    return ([flag for flag in plain if flag.words[-1] in result.stderr] or plain)[-1]

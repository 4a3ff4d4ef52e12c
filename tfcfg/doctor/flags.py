"""The flags that the compiler will get, and finding those among them that it rejects."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from tfcfg.bazel.expansion import Option
from tfcfg.doctor.build import Build
from tfcfg.host import Completed
from tfcfg.knowledge.compilers import TAKES_NEXT_WORD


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

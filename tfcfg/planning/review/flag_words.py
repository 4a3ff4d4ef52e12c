"""Words among the user's flags that will not do what they seem to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tfcfg.base.findings import Code, Finding, Severity
from tfcfg.base.systems import System
from tfcfg.knowledge.compilers import Family
from tfcfg.planning.context import Context
from tfcfg.resolved import Resolved
from tfcfg.settings.keys import bazel, cpu

NOT_A_FLAG = Code("not-a-flag", Severity.WARNING, "A word is not a flag of the build's compiler.")
DOLLAR_IS_TEXT = Code(
    "dollar-is-text", Severity.NOTE, "A value seems to name a variable where `$` is plain text."
)

# These take the next word as their argument, whatever it looks like.
_TAKES_NEXT_WORD = (
    r"-(?:[BDFILUluxzT]|X\w+|M[FTQ]|i(?:nclude|macros|system|quote|dirafter|sysroot|framework)"
    r"|arch|(?:weak_)?framework|mllvm|rpath|-?target|-param|-sysroot|undefined|install_name)"
    r"|/(?:[DIU]|FI)"
)
_BAZEL_OPTION = r"--(?:host_)?(?:copt|cxxopt|conlyopt|linkopt)=(.*)"
_OTHER_BAZEL_OPTION = r"--(?:config|define|(?:action|repo)_env|jobs|cpu)(?:=.*)?"
_JOINED_BY_COMMAS = r"-[Omfgl][^,;]*(?:[,;]-[^,;]+)*[,;]|-[Omfgl][^,;]*(?:[,;]-[^,;]+)+"
_LOST_ITS_HYPHEN = r"(?:m[a-z][\w.-]*|f[a-z-]{3,}|std)(?:=[\w.+-]+)?|O(?:[0-3sgz]|fast)"
_ONLY_GCC_AND_CLANG = r"-(?:m(?:arch|tune|cpu)=.*|m(?:avx|sse|ssse|fma).*|O3|Ofast)"
_ONLY_INTEL = r"-a?x(?:Host|HOST|(?:CORE-|COMMON-|MIC-)?AVX.*|SSS?E.*)|-ipo|-q(?:openmp|opt-.*)"
_IGNORED_BY_MSVC = "is a flag of GCC and Clang, and MSVC ignores it"
_MISSPELT = {"-msse4_1": "-msse4.1", "-msse4_2": "-msse4.2", "-mavx512": "-mavx512f"}


class _Mistake(NamedTuple):
    problem: str
    instead: list[str] | None = None
    """The flags that were meant, if that is clear."""


def mistaken_flags(context: Context, resolved: Resolved) -> Iterator[Finding]:
    for setting in (cpu.OPT_FLAGS, bazel.LINKOPTS):
        assignment = context.assignment(setting)
        if assignment not in context.used or not (words := context.peek(setting)):
            continue
        mistakes = {
            word: mistake
            for previous, word in zip(("", *words), words, strict=False)
            if (mistake := _mistake_in(word, resolved, for_linker=setting is bazel.LINKOPTS))
            and not re.fullmatch(_TAKES_NEXT_WORD, previous)
        }
        meant = {word: mistake.instead for word, mistake in mistakes.items() if mistake.instead}
        mended = [flag for word in words for flag in meant.get(word, [word])]
        for word, (problem, instead) in mistakes.items():
            # The compiler stops at once on the other mistakes.
            report = NOT_A_FLAG.lost_choice if problem == _IGNORED_BY_MSVC else NOT_A_FLAG.finding
            yield report(
                f"{word} {problem}",
                fix=f"Write {' '.join(instead)}." if instead else _advice(word),
                place=context.place(setting),
                settings={setting.key: mended} if instead else None,
            )


def unexpanded_variables(context: Context) -> Iterator[Finding]:
    """`-L$PREFIX/lib` reaches the linker as it is. The loader itself expands `$ORIGIN`."""
    for setting in (cpu.OPT_FLAGS, bazel.LINKOPTS, bazel.DEFINES, bazel.REPO_ENV, bazel.ACTION_ENV):
        text = " ".join(context.peek(setting) or ())
        for name in dict.fromkeys(re.findall(r"\$\{?(\w+)", text) if "$" in text else ()):
            if name in context.host.environ and name not in ("ORIGIN", "LIB", "PLATFORM"):
                yield DOLLAR_IS_TEXT.finding(
                    f"${name} in {setting.key} reaches the build as it is written",
                    fix=f"For the variable's value, write ${{env:{name}}} in tfcfg.yaml.",
                    place=context.place(setting),
                )


def _mistake_in(word: str, resolved: Resolved, *, for_linker: bool) -> _Mistake | None:
    if mistake := _typing_mistake(word) or _other_compilers_flag(word, resolved):
        return mistake
    starts = ("-", "@", "$(", "/") if resolved.os == System.WINDOWS else ("-", "@", "$(")
    if word and not (for_linker or word.startswith(starts)):  # A linker does take files.
        return _Mistake("is not a flag, so the compiler would take it for a file")
    return None


def _typing_mistake(word: str) -> _Mistake | None:
    if option := re.fullmatch(_BAZEL_OPTION, word):
        return _Mistake("is an option of Bazel, and not of the compiler", [option[1]])
    if re.fullmatch(_OTHER_BAZEL_OPTION, word):
        return _Mistake("is an option of Bazel, and not of the compiler")
    if re.fullmatch(_JOINED_BY_COMMAS, word):
        flags = re.split(r"[,;]", word.rstrip(",;"))
        return _Mistake("would reach the compiler as one flag, punctuation and all", flags)
    if re.match(r"[\u2010-\u2015\u2212]", word):
        return _Mistake("starts with a typographic dash, and not a hyphen", [f"-{word[1:]}"])
    if re.fullmatch(_LOST_ITS_HYPHEN, word):
        return _Mistake("has no hyphen, so the compiler would take it for a file", [f"-{word}"])
    if re.match(r"--(?:m(?:arch|tune|cpu)=|mavx|msse|mfma|O[0-3s]$)", word):
        return _Mistake("has one hyphen too many", [word[1:]])
    if re.fullmatch(r"-m(?:arch|tune|cpu)=?", word):
        return _Mistake("needs an = and a value, with no space between them")
    if word in _MISSPELT:
        return _Mistake("is not how the compiler spells this feature", [_MISSPELT[word]])
    return None


def _other_compilers_flag(word: str, resolved: Resolved) -> _Mistake | None:
    if resolved.compilers.target.family == Family.GCC and re.fullmatch(_ONLY_INTEL, word):
        return _Mistake("is a flag of Intel's compiler, and this build uses GCC")
    if resolved.os != System.WINDOWS and re.fullmatch(r"/\w+(?:[:=].*)?|-arch:\w+", word):
        return _Mistake("is a flag of MSVC, which this build does not use")
    if resolved.compilers.target.family == Family.MSVC and re.fullmatch(_ONLY_GCC_AND_CLANG, word):
        return _Mistake(_IGNORED_BY_MSVC)
    return None


def _advice(word: str) -> str:
    if word.startswith("--"):
        return "Move it to a setting of its own, or to extra_lines."
    return f"Remove it. {cpu.TARGET.key} chooses the CPU flags for whichever compiler is used."

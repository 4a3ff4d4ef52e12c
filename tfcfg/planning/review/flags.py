"""Flags that will not do what they seem to, or that do harm once they are shared."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tfcfg.base import Code, Finding, Severity, System, listed
from tfcfg.bazel.entries import DEFAULT
from tfcfg.bazel.expansion import Option, find_rivals
from tfcfg.bazel.redaction import redacted
from tfcfg.knowledge.bazel import STRICT
from tfcfg.knowledge.compilers import TAKES_NEXT_WORD, Family
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Draft, Effect
from tfcfg.resolved import Resolved
from tfcfg.settings import keys
from tfcfg.settings.readers import KEEP_CREDENTIALS_OUT

_FLAG_SETTINGS = (keys.CPU_OPT_FLAGS, keys.LINKOPTS)
_BAZEL_OPTION = r"--(?:host_)?(?:copt|cxxopt|conlyopt|linkopt)=(.*)"
_OTHER_BAZEL_OPTION = r"--(?:config|define|(?:action|repo)_env|jobs|cpu)(?:=.*)?"
_JOINED_BY_COMMAS = r"-[Omfgl][^,;]*(?:[,;]-[^,;]+)*[,;]|-[Omfgl][^,;]*(?:[,;]-[^,;]+)+"
_LOST_ITS_HYPHEN = r"(?:m[a-z][\w.-]*|f[a-z-]{3,}|std)(?:=[\w.+-]+)?|O(?:[0-3sgz]|fast)"
_ONLY_GCC_AND_CLANG = r"-(?:m(?:arch|tune|cpu)=.*|m(?:avx|sse|ssse|fma).*|O3|Ofast)"
_ONLY_INTEL = r"-a?x(?:Host|HOST|(?:CORE-|COMMON-|MIC-)?AVX.*|SSS?E.*)|-ipo|-q(?:openmp|opt-.*)"
_IGNORED_BY_MSVC = "is a flag of GCC and Clang, and MSVC ignores it"
_MISSPELT = {"-msse4_1": "-msse4.1", "-msse4_2": "-msse4.2", "-mavx512": "-mavx512f"}
_NATIVE = re.compile(r"--\w*opt=.*-m(?:arch|cpu|tune|fpu)=native\b")


class _Mistake(NamedTuple):
    problem: str
    instead: list[str] | None = None
    """The flags that were meant, if that is clear."""


def mistaken_flags(context: Context, resolved: Resolved) -> Iterator[Finding]:
    for setting in _FLAG_SETTINGS:
        if not context.was_read(setting) or not (words := context.peek(setting)):
            continue
        mistakes = {
            word: mistake
            for previous, word in zip(("", *words), words, strict=False)
            if (mistake := _mistake_in(word, resolved, for_linker=setting is keys.LINKOPTS))
            and previous not in TAKES_NEXT_WORD
        }
        meant = {word: mistake.instead for word, mistake in mistakes.items() if mistake.instead}
        mended = [flag for word in words for flag in meant.get(word, [word])]
        for word, (problem, instead) in mistakes.items():
            yield Code("not-a-flag").finding(
                f"{word} {problem}",
                fix=f"Write {' '.join(instead)}." if instead else _advice(word),
                place=context.place(setting),
                settings={setting.key: mended} if instead else None,
                is_lost=problem == _IGNORED_BY_MSVC,  # The compiler stops at once on the others.
            )


def unexpanded_variables(context: Context) -> Iterator[Finding]:
    """`-L$PREFIX/lib` reaches the linker as it is. The loader itself expands `$ORIGIN`."""
    for setting in (*_FLAG_SETTINGS, keys.DEFINES, keys.BAZEL_REPO_ENV, keys.BAZEL_ACTION_ENV):
        text = " ".join(context.peek(setting) or ())
        for name in dict.fromkeys(re.findall(r"\$\{?(\w+)", text)):
            if name in context.host.environ and name not in ("ORIGIN", "LIB", "PLATFORM"):
                yield Code("dollar-is-text").finding(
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
    return "Remove it. cpu.target chooses the CPU flags for whichever compiler is used."


def credentials(draft: Draft) -> Iterator[Finding]:
    """In the user's settings. What upstream's variables hold is written as upstream would."""
    words = [(flag.option, flag.source) for flag in draft.options]
    # A line's comment goes into the file too.
    words += [(word, line.source) for line in draft.raw_lines for word in line.text.split()]
    for word, source in words:
        is_setting = source != DEFAULT and not source.startswith("$")
        hidden = redacted(word)  # An @ inside a secret's value is no sign of a URL.
        if is_setting and ("://" in word or "@" in hidden) and hidden != word:
            yield Code("credentials-in-url").finding(
                "a URL holds credentials, which Bazel would print in every build log",
                fix=KEEP_CREDENTIALS_OUT,
                place=source,
            )


def unshareable(effect: Effect) -> Iterator[Finding]:
    servers = _set(effect, "remote_cache", "remote_executor")
    if servers:
        # One that only the user's own rc file names must not stop what upstream would write.
        yield from _native(effect, servers[0], refuse=_asked_for(effect, servers))
        yield from _machine_specific(effect)
    elif folders := _set(effect, "disk_cache"):
        yield from _native(effect, folders[0], refuse=False)


def _set(effect: Effect, *names: str) -> list[Option]:
    return [option for option in map(effect.last, names) if option and option.value]


def _asked_for(effect: Effect, servers: list[Option]) -> bool:
    configs = {f"--config={option.configs[0]}" for option in servers if option.configs}
    in_plan = any(flag.option in configs for flag in effect.draft.options)
    return in_plan or any(effect.flag_of(o) or effect.is_from_command_line(o) for o in servers)


def _native(effect: Effect, cache: Option, *, refuse: bool) -> Iterator[Finding]:
    cancelled = find_rivals(effect.options)
    natives = [o for o in effect.options if _NATIVE.match(o.text) and o not in cancelled]
    if natives:
        shared = "is shared" if cache.name != "disk_cache" else "may be shared"
        yield Code("native-with-cache").finding(
            f"{natives[0].text} reads the same on every CPU, and --{cache.name} ({cache.place}) "
            f"{shared}: an older CPU would get a newer one's code, and die of SIGILL",
            fix="Use cpu.target in its place: `host`, or the machines that must run the result.",
            place=natives[0].place,
            severity=None if refuse else Severity.WARNING,
            is_lost=cache.name != "disk_cache",
        )


def _machine_specific(effect: Effect) -> Iterator[Finding]:
    variables = {}
    for option in effect.options:
        if option.name == "action_env":
            name, equals, value = option.value.partition("=")
            variables[name] = not equals or "/" in value or "\\" in value
    names = [name for name, is_local in variables.items() if is_local]
    fix = "Use the same values everywhere, as one container image does."
    if not effect.switch(STRICT):
        fix += (
            "\nThat goes for the shell's PATH and LD_LIBRARY_PATH too, "
            "unless the fix fixed-path applies."
        )
    if names:
        yield Code("cache-misses").finding(
            f"a machine with another --action_env value of {listed(names, 'or')} "
            "will miss the shared cache",
            fix=fix,
        )

"""What goes wrong when a configuration, or what it builds, is shared between machines."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tfcfg.base.findings import Code, Finding, Severity, listed
from tfcfg.bazel.entries import DEFAULT
from tfcfg.bazel.expansion import Option
from tfcfg.bazel.redaction import redacted
from tfcfg.bazel.rivals import find_rivals
from tfcfg.planning.draft import Draft
from tfcfg.planning.effect import Effect
from tfcfg.settings.keys import cache as keys

CREDENTIALS_IN_URL = Code("credentials-in-url", Severity.ERROR, "A URL holds credentials.")
NATIVE_WITH_CACHE = Code(
    "native-with-cache", Severity.ERROR, "`=native` is used with a cache that other CPUs share."
)
CACHE_MISSES = Code(
    "cache-misses", Severity.NOTE, "Values of this machine are part of every action's cache key."
)

_NATIVE = re.compile(r"--\w*opt=.*-m(?:arch|cpu|tune|fpu)=native\b")


def credentials(draft: Draft) -> Iterator[Finding]:
    """In the user's settings. What upstream's variables hold is written as upstream would."""
    words = [(flag.option, flag.source) for flag in draft.options]
    # A line's comment goes into the file too.
    words += [(word, line.source) for line in draft.raw_lines for word in line.text.split()]
    for word, source in words:
        is_setting = source != DEFAULT and not source.startswith("$")
        if is_setting and ("://" in word or "@" in word) and redacted(word) != word:
            yield CREDENTIALS_IN_URL.finding(
                "a URL holds credentials, which Bazel would print in every build log",
                fix=keys.KEEP_CREDENTIALS_OUT,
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
        report = (
            NATIVE_WITH_CACHE.finding
            if cache.name == "disk_cache"
            else NATIVE_WITH_CACHE.lost_choice
        )
        yield report(
            f"{natives[0].text} reads the same on every CPU, and --{cache.name} ({cache.place}) "
            f"{shared}: an older CPU would get a newer one's code, and die of SIGILL",
            fix="Use cpu.target in its place: `host`, or the machines that must run the result.",
            place=natives[0].place,
            severity=None if refuse else Severity.WARNING,
        )


def _machine_specific(effect: Effect) -> Iterator[Finding]:
    variables = {}
    for option in effect.options:
        if option.name == "action_env":
            name, equals, value = option.value.partition("=")
            variables[name] = not equals or "/" in value or "\\" in value
    names = [name for name, is_local in variables.items() if is_local]
    fix = "Use the same values everywhere, as one container image does."
    strict = effect.last("incompatible_strict_action_env")
    if not strict or strict.text.startswith("--no"):
        fix += (
            "\nThat goes for the shell's PATH and LD_LIBRARY_PATH too, "
            "unless extra_lines has `build --incompatible_strict_action_env`."
        )
    if names:
        yield CACHE_MISSES.finding(
            f"a machine with another --action_env value of {listed(names, 'or')} "
            "will miss the shared cache",
            fix=fix,
        )

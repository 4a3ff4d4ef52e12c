"""Traps in `CC_OPT_FLAGS`, every word of which upstream hands to the compiler as a --copt."""

from __future__ import annotations

import re
from itertools import pairwise

import attrs

from tfcfg.base.findings import listed
from tfcfg.bazel.entries import Flag
from tfcfg.cpu.compilers import demands
from tfcfg.knowledge.compilers import ARCHITECTURES_WITHOUT_SSE42
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect
from tfcfg.planning.fixes.model import Fix, Repair
from tfcfg.planning.rules.target import build_files
from tfcfg.settings.keys import cpu as keys

# The option that each kind of flag belongs in.
_PLACES = {
    "linkopt": re.compile(r"-Wl,.*|-fuse-ld=.*|-l[\w+-]+|-L.+|-static-lib.*|-rdynamic"),
    "cxxopt": re.compile(r"(--?std=|[-/]std:)(c|gnu)\+\+\w+"),
    "conlyopt": re.compile(r"--?std=(c|gnu)[0-9]\w"),
}


def _opt_flag_places(context: Context, effect: Effect) -> Repair | None:
    moved: dict[Flag, Flag] = {}
    words = context.peek(keys.OPT_FLAGS) or ()
    # After -Xlinker and the like, a word is that option's argument.
    arguments = {word for previous, word in pairwise(words) if previous.startswith("-X")}
    for flag in effect.draft.flags:
        name, _, word = flag.option.partition("=")
        places = [place for place, pattern in _PLACES.items() if pattern.fullmatch(word)]
        if flag.setting == keys.OPT_FLAGS.key and places and word not in arguments:
            option = f"{name.removesuffix('copt')}{places[0]}={word}"
            reason = "Flags of --config=opt that are for the linker, or for one language."
            moved[flag] = attrs.evolve(flag, option=option, reason=reason)
    if not moved:
        return None
    misplaced = dict.fromkeys(flag.option.partition("=")[2] for flag in moved)
    trap = (
        f"{listed(misplaced)} will have no effect as --copt: the linker never sees such a flag, "
        "and a language's standard loses to the tree's own and reaches files of the other language"
    )
    return Repair([*moved.values()], trap, context.place(keys.OPT_FLAGS), replaces=[*moved])


def _no_sse42(context: Context, effect: Effect) -> Repair | None:
    flags = [option.value for option in effect.named("copt")]
    march = [flag.removeprefix("-march=") for flag in flags if flag.startswith("-march=")][-1:]
    is_old = march and march[0] in ARCHITECTURES_WITHOUT_SSE42
    targets = context.peek(keys.TARGET)
    if targets or "-mno-sse4.2" in flags or not (is_old or march == ["native"]):
        return None
    if context.host.arch != "x86_64" or not build_files.adds_sse42(context):
        return None
    demanded = demands(flags, "x86_64", None, context.host).values()
    if any("sse4.2" in features for features in demanded if features):
        return None
    if not is_old and None in demanded:
        return None  # This machine's processor is unknown.
    why = context.because(build_files.SSE42_REASON, keys.OPT_FLAGS)
    trap = (
        f"-march={march[0]} is for a processor without SSE4.2, but the tree adds -msse4.2 to "
        "TensorFlow Lite, which then dies of SIGILL there"
    )
    place = context.place(keys.OPT_FLAGS) or effect.named("copt")[-1].place
    return Repair([*build_files.without_sse42(context, why)], trap, place)


OPT_FLAG_PLACES = Fix("opt-flag-places", _opt_flag_places)
NO_SSE42 = Fix("no-sse42", _no_sse42)

"""Keeping only those `--config` flags of a draft that Bazel can use."""

from __future__ import annotations

from collections.abc import Iterable

import attrs

from tfcfg.base.findings import Code, Severity, listed
from tfcfg.bazel.entries import Flag
from tfcfg.planning.context import Context
from tfcfg.planning.draft import Draft
from tfcfg.planning.rules.downstream.carried import keep_chosen
from tfcfg.settings.assignments import BAD_VALUE
from tfcfg.settings.keys import build, downstream

CONFIG_WITHHELD = Code(
    "config-withheld", Severity.NOTE, "A choice needs a --config that the workspace lacks."
)

# To any other config, such as cuda, the plan only adds.
_GENERATED_CONFIGS = {"opt", "v2", "xla"}


def without_repeated_configs(flags: Iterable[Flag]) -> tuple[Flag, ...]:
    """A repeat would set the config's values again, over any that were chosen in between.

    Upstream's own repeats stay.
    """
    kept, seen = [], set()
    for flag in flags:
        entry = (flag.section, flag.option)
        if entry not in seen or flag.setting not in (build.MKL.key, build.CONFIGS.key):
            kept.append(flag)
        seen.add(entry)
    return tuple(kept)


def settle_configs(context: Context, draft: Draft) -> Draft:
    """Outside a checkout TensorFlow's configs are missing, and Bazel stops at an undefined one.

    A dependency supplies those that the plan asks for, and the rest are left out.
    """
    if draft.checkout.dependency:
        draft = keep_chosen(context, draft)
    own = [flag for line in draft.raw_lines for flag in line.flags()]
    defined = draft.checkout.configs | {flag.config for flag in own}
    defined |= _GENERATED_CONFIGS & {flag.config for flag in draft.flags if flag.command == "build"}

    def is_undefined(flag: Flag) -> bool:
        name, _, config = flag.option.partition("=")
        return name == "--config" and config not in defined

    if mistake := next(filter(is_undefined, own), None):
        raise BAD_VALUE.error(
            f"this workspace does not define {mistake.option}",
            fix="Define that config in .bazelrc or in another extra line.",
            place=mistake.source,
        )
    withheld = tuple(filter(is_undefined, draft.flags))
    if not withheld:
        return draft
    first = "" if context.peek(downstream.STARLARK) else "set `starlark: true` and "
    note = CONFIG_WITHHELD.finding(
        f"left out {listed(dict.fromkeys(flag.option for flag in withheld))}, "
        "which this workspace does not define",
        fix=f"Define it in .bazelrc, or {first}read the choice in BUILD files.",
    )
    flags = tuple(flag for flag in draft.flags if not is_undefined(flag))
    return attrs.evolve(draft, flags=flags, withheld=withheld, findings=(*draft.findings, note))

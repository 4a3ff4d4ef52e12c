"""The `--config` flags that a workspace does not define."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

import attrs

from tfcfg.base import Code, Finding, Span, did_you_mean, listed
from tfcfg.bazel.entries import Flag
from tfcfg.knowledge.trees import DROPPED_CONFIGS
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Draft, Effect
from tfcfg.planning.rules.dependency import keep_chosen
from tfcfg.settings import keys
from tfcfg.settings.declaration import Setting

# To any other config, such as cuda, the plan only adds.
_GENERATED_CONFIGS = {"opt", "v2", "xla"}


def without_repeated_configs(flags: Iterable[Flag]) -> tuple[Flag, ...]:
    """A repeat would set the config's values again, over any that were chosen in between.

    Upstream's own repeats stay.
    """
    kept, seen = [], set()
    for flag in flags:
        entry = (flag.section, flag.option)
        if entry not in seen or flag.setting not in (keys.MKL.key, keys.CONFIGS.key):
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
        return bool(flag.turns_on) and flag.turns_on not in defined

    if mistake := next(filter(is_undefined, own), None):
        raise Code("bad-value").error(
            f"this workspace does not define {mistake.option}",
            fix="Define that config in .bazelrc or in another extra line.",
            place=mistake.source,
        )
    withheld = tuple(filter(is_undefined, draft.flags))
    if not withheld:
        return draft
    first = "" if context.peek(keys.STARLARK) else "set `starlark: true` and "
    note = Code("config-withheld").finding(
        f"left out {listed(dict.fromkeys(flag.option for flag in withheld))}, "
        "which this workspace does not define",
        fix=f"Define it in .bazelrc, or {first}read the choice in BUILD files.",
    )
    flags = tuple(flag for flag in draft.flags if not is_undefined(flag))
    return attrs.evolve(draft, flags=flags, withheld=withheld, findings=(*draft.findings, note))


def undefined_configs(context: Context, effect: Effect) -> Iterator[Finding]:
    """Outside a checkout, such a config is left out instead."""
    for flag in effect.draft.flags if context.checkout.is_tensorflow else ():
        config = flag.option.removeprefix("--config=")
        if flag.setting in (keys.MKL.key, keys.CONFIGS.key):
            if config not in effect.defined_configs:
                yield _unknown(context, keys.SETTINGS[flag.setting], config, effect.defined_configs)


def _unknown(
    context: Context, setting: Setting[Any], config: str, defined: Collection[str]
) -> Finding:
    message = f"this tree does not define --config={config}"
    fix = f"{did_you_mean(config, sorted(defined))}Its configs are listed in its .bazelrc."
    dropped = DROPPED_CONFIGS.get(config)
    if dropped and not context.has(Span(last=dropped.last_seen)):
        message += f", which TensorFlow dropped after {dropped.last_seen}"
        fix = (
            f"{dropped.advice}\nTo keep it for older releases, move it to a section: "
            f'releases: {{"<={dropped.last_seen}": {{{setting.key}+: [{config}]}}}}'
        )
    chosen = context.peek(setting) if setting.kind.is_list else None
    others = [name for name in chosen or () if name in defined]
    return Code("unknown-config").finding(
        message,
        fix=fix,
        place=context.place(setting),
        settings={setting.key: others} if dropped and chosen else None,
    )

"""What to say about a config that the settings name and the tree does not define."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any

from tfcfg.base.findings import Code, Finding, Severity, did_you_mean
from tfcfg.base.versions import Span
from tfcfg.knowledge.dropped_configs import DROPPED_CONFIGS
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect
from tfcfg.settings.declaration import Setting
from tfcfg.settings.keys import SETTINGS, build

UNKNOWN_CONFIG = Code("unknown-config", Severity.ERROR, "The tree does not define a chosen config.")


def undefined_configs(context: Context, effect: Effect) -> Iterator[Finding]:
    """Outside a checkout, such a config is left out instead."""
    for flag in effect.draft.flags if context.checkout.is_tensorflow else ():
        config = flag.option.removeprefix("--config=")
        if flag.setting in (build.MKL.key, build.CONFIGS.key):
            if config not in effect.defined_configs:
                yield _unknown(context, SETTINGS[flag.setting], config, effect.defined_configs)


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
    return UNKNOWN_CONFIG.finding(
        message,
        fix=fix,
        place=context.place(setting),
        settings={setting.key: others} if dropped and chosen else None,
    )

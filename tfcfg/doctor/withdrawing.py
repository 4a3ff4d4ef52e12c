"""The change of settings that takes an option out of the build again."""

from __future__ import annotations

import shlex
from collections.abc import Collection, Iterator

from tfcfg.bazel.expansion import Option
from tfcfg.bazel.redaction import redacted
from tfcfg.bazel.syntax import pair_options, split_line
from tfcfg.doctor.build import Build, Change
from tfcfg.settings.keys import SETTINGS, general


def without(build: Build, *options: Option) -> Iterator[Change]:
    """Edit the lists that these options come from. Nothing, if one comes from anywhere else.

    An option that a config brings is withdrawn together with that config.
    """
    unwanted: dict[str, set[str]] = {}
    for option in options:
        flag = build.effect.causes[option]
        if flag is None or flag.setting not in SETTINGS:
            return
        unwanted.setdefault(flag.setting, set()).add(flag.option)
    change: dict[str, object] = {}
    for key, texts in unwanted.items():
        items = build.context.peek(SETTINGS[key])
        if not isinstance(items, tuple):
            return
        if key == general.EXTRA_LINES.key:
            change[key] = [kept for line in items if (kept := _line_without(line, texts))]
        else:
            values = {text.partition("=")[2] for text in texts}
            change[key] = [item for item in items if item not in values]
    # A credential would be shown as ***, and lost to whoever pastes the change.
    if change and redacted(str(change)) == str(change):
        yield change


def _line_without(line: str, unwanted: Collection[str]) -> str | None:
    section, *words = split_line(line) or [""]
    options = list(pair_options(words))
    kept = [option for option in options if option not in unwanted]
    if kept == options:
        return line
    return shlex.join([section, *kept]) if kept else None

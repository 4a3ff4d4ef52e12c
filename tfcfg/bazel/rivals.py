"""Compiler flags that exclude each other. Bazel passes them all on, and the last one counts."""

from __future__ import annotations

import re
from collections.abc import Iterable

from tfcfg.bazel.expansion import Option

_COMPILER_CHOICE = re.compile(
    r"(?P<choice>--(?:host_)?(?:copt|cxxopt|conlyopt)="
    r"(?:-march=|-mtune=|-mcpu=|-std=|/std:|/arch:|-O|-D_GLIBCXX_USE_CXX11_ABI=))[\w.+-]{0,400}"
)


def find_rivals(options: Iterable[Option]) -> dict[Option, Option]:
    """Each compiler flag that a later one cancels, with that one."""
    matches = ((option, _COMPILER_CHOICE.fullmatch(option.text)) for option in options)
    choices = [(match["choice"], option) for option, match in matches if match]
    last = dict(choices)
    return {option: last[choice] for choice, option in choices if last[choice].text != option.text}

"""The entries of the generated rc file: options, and lines of the user's own."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import attrs

from tfcfg.base import Code
from tfcfg.bazel.syntax import SECTIONS, options_in, split_line

DEFAULT = "default"


@attrs.frozen
class Flag:
    """One option for Bazel, which can say why it is there."""

    option: str
    """One word, unquoted: `--copt=-DNAME=two words`."""
    command: str = attrs.field(default="build", kw_only=True)
    config: str | None = attrs.field(default=None, kw_only=True)
    """With `opt`, the line starts `build:opt`."""
    reason: str = attrs.field(default="", kw_only=True)
    setting: str | None = attrs.field(default=None, kw_only=True)
    """The key of the setting that decides it."""
    source: str = attrs.field(default=DEFAULT, kw_only=True)
    """Where that setting's value came from: `tfcfg.yaml:7`, `$CC_OPT_FLAGS` or `default`."""
    subject: str = attrs.field(default="", kw_only=True)
    """The heading that it stands under; by default, that of the rule that yields it."""

    def __attrs_post_init__(self) -> None:
        place = None if self.source == DEFAULT else self.source
        if re.search(r"[\r\n\0]", self.option):
            raise Code("bad-flag").error(
                f"{self.option!r} holds a line break, which an rc file cannot carry",
                fix="Use a value that fits on one line.",
                place=place,
            )
        if not re.match(r"-[^\s=]+(=|$)", self.option) or self.option == "--":
            raise Code("bad-flag").error(
                f"{self.option!r} is not one option",
                fix="Write it as --name=value, with one Flag for each option.",
                place=place,
            )
        if self.command not in SECTIONS or not re.fullmatch(
            r"[^\s\0#\"'\\]*[^\s\0#\"'\\:]", self.section
        ):
            raise Code("bad-flag").error(
                f"{self.section!r} cannot start a line of an rc file",
                fix="Use a Bazel command, and a config name without spaces or quotes.",
                place=place,
            )

    @property
    def section(self) -> str:
        """The first word of its line."""
        return self.command if self.config is None else f"{self.command}:{self.config}"

    @property
    def turns_on(self) -> str:
        """The config that it turns on. Empty for any other option."""
        name, _, config = self.option.partition("=")
        return config if name == "--config" else ""


class RawLine(NamedTuple):
    """A line of the user's own, written as it is."""

    text: str
    setting: str
    source: str

    def flags(self) -> Iterator[Flag]:
        """The options on it, as Bazel will read them."""
        section, *words = split_line(self.text) or [""]
        command, _, config = section.partition(":")
        given = partial(Flag, command=command, setting=self.setting, source=self.source)
        return (given(option, config=config or None) for option in options_in(words))

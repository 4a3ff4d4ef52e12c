"""The options that Bazel announces at the start of a build, as TensorFlow's .bazelrc asks it to."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tfcfg.bazel.redaction import redacted
from tfcfg.diagnose.excerpts import LogLine

_GENERATED_FILE = ".tf_configure.bazelrc"

_FILE = re.compile(r"INFO: (?:Reading rc options for '\w+' from (?P<file>.+):|Options provided by)")
_OPTIONS = re.compile(r"(?:Inherited )?'\w+' options: (?P<options>.*)")
_CONFIG = re.compile(
    r"INFO: Found applicable config definition \w+:(?P<config>\S+) in file (?P<file>.+?): "
    r"(?P<options>-.*)"
)


class AnnouncedOption(NamedTuple):
    text: str
    """With its value, and without any credential."""
    file: str
    config: str

    @property
    def is_generated(self) -> bool:
        return self.file.endswith(_GENERATED_FILE)

    @property
    def source(self) -> str:
        return f"--config={self.config} in {self.file}" if self.config else self.file


def read_announcement(lines: Iterable[LogLine]) -> Iterator[AnnouncedOption]:
    file = ""
    for _, line in lines:
        if heading := _FILE.match(line):
            file = heading["file"] or ""
        elif config := _CONFIG.match(line):
            for text in _split(config["options"]):
                yield AnnouncedOption(text, config["file"], config["config"])
        elif file and (section := _OPTIONS.match(line)):
            for text in _split(section["options"]):
                yield AnnouncedOption(text, file, "")


def _split(options: str) -> list[str]:
    """Bazel prints them unquoted, so an option reaches to the next word with two dashes."""
    return [redacted(text) for text in re.split(r" (?=--)", options)]

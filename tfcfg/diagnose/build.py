"""What is known of the failed build: from its log first, and then from the workspace's plan."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import attrs

from tfcfg.base import Span, System, Version, listed
from tfcfg.bazel.redaction import redacted
from tfcfg.diagnose.excerpts import LogLine
from tfcfg.diagnose.wordings import TABLES, look_up
from tfcfg.knowledge.compilers import Family
from tfcfg.knowledge.conditions import Facts
from tfcfg.knowledge.release_table import tested_with
from tfcfg.resolved import Resolved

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
    """The options that Bazel announces at the start, as TensorFlow's .bazelrc asks it to."""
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


class FlagOrigin(NamedTuple):
    facts: dict[str, str]
    settings: dict[str, object] | None = None
    """The values that take the flag out, if it is the user's own."""


@attrs.frozen(kw_only=True)
class Build:
    releases: Span
    """The releases that it may be."""
    os: System | None
    compiler: Family | None
    versions: Mapping[str, str] = attrs.field(hash=False)
    """Of Bazel, Python, CUDA and cuDNN, where the log shows them."""
    options: tuple[AnnouncedOption, ...]
    resolved: Resolved | None
    """The workspace's build, unless the log is plainly of another one."""

    @property
    def release(self) -> Version | None:
        first, last = self.releases
        return Version.parse(first) if first and first == last else None

    @property
    def conditions(self) -> Facts:
        """What the conditions of advice are judged by."""
        return Facts(tensorflow=self.releases, system=self.os, compiler=self.compiler)

    def facts(self) -> dict[str, str]:
        """The facts that any cause's advice may use."""
        facts = {}
        tested = self.release and self.os and tested_with(self.release, self.os)
        if tested:
            facts["release"] = str(tested.release)
            # The table has no version of Xcode.
            if self.os is not System.MACOS:
                facts["tested_compiler"] = tested.compiler
            if tested.cuda:
                facts["tested_cuda"] = f"CUDA {tested.cuda} and cuDNN {tested.cudnn}"
            if tested.build_tool == "Bazel":
                facts["tested_bazel"] = str(tested.build_tool_versions)
        if libraries := self._system_libs():
            facts["system_libs"] = listed(libraries)
        if (jobs := self._jobs()) > 1:
            facts["fewer_jobs"] = str(jobs // 2)
        return facts

    def origin_of(self, flag: str) -> FlagOrigin:
        """Where a flag that the compiler quotes comes from. It may quote only the flag's value."""
        own = self.resolved.cpu.opt_flags.value if self.resolved else ()
        rest = [each for each in own if not _is_quoted_as(each, flag)]
        if len(rest) < len(own):
            return FlagOrigin({"flag_setting": "cpu.opt_flags"}, {"cpu.opt_flags": rest})
        for option in reversed(self.options):
            if "opt=" in option.text and _is_quoted_as(option.text, flag):
                if option.is_generated and option.config == "opt":
                    return FlagOrigin({"flag_setting": "cpu.opt_flags"})
                return FlagOrigin({"flag_source": option.source})
        # A pasted log often has only a part of the announcement, so the generated file must show.
        if any(option.is_generated for option in self.options):
            return FlagOrigin({"foreign_flag": flag})
        return FlagOrigin({})

    def _system_libs(self) -> Sequence[str]:
        announced = self._last_value(r"TF_SYSTEM_LIBS=([\w,]*)")
        if announced is not None:
            return [name for name in announced.split(",") if name]
        return self.resolved.system_libs if self.resolved else ()

    def _jobs(self) -> int:
        planned = self.resolved.resources.jobs if self.resolved else None
        return int(self._last_value(r"^--jobs=(\d{1,6})$") or planned or 0)

    def _last_value(self, pattern: str) -> str | None:
        matches = (re.search(pattern, option.text) for option in reversed(self.options))
        return next((match[1] for match in matches if match), None)


def read_build(
    text: str, options: Sequence[AnnouncedOption], program: str | None, resolved: Resolved | None
) -> Build:
    """`text` holds the telling parts of the log, the failure first."""
    system, family = look_up("systems", text), look_up("compilers", program or "")
    releases, os = _releases_in(text), System(system) if system else None
    if resolved and (os not in (None, resolved.os) or not releases.covers(resolved.release)):
        resolved = None
    compiler = Family(family) if family else None
    if resolved:
        series = str(resolved.release.series)
        releases, os = Span(series, series), resolved.os
        compiler = compiler or resolved.compilers.target.family
    return Build(
        releases=releases,
        os=os,
        compiler=compiler,
        versions=dict(_versions_in(text)),
        options=tuple(options),
        resolved=resolved,
    )


def _releases_in(text: str) -> Span:
    for pattern in TABLES["release_names"]:
        if match := re.search(pattern, text):
            return Span(match["release"], match["release"])
    rows = [row for row in TABLES["release_ranges"] if re.search(row["pattern"], text)]
    first = max((Version.parse(row["first"]) for row in rows if "first" in row), default=None)
    last = min((Version.parse(row["last"]) for row in rows if "last" in row), default=None)
    if first and last and first > last:
        return Span()
    return Span(str(first or ""), str(last or ""))


def _versions_in(text: str) -> Iterator[tuple[str, str]]:
    for name, pattern in TABLES["versions"].items():
        if found := re.findall(pattern, text):
            yield name, found[-1]


def _is_quoted_as(option: str, quoted: str) -> bool:
    return option == quoted or option.endswith(f"={quoted}")

"""What is known of the failed build: from its log first, and then from the workspace's plan."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import attrs

from tfcfg.base import Span, System, Version, listed
from tfcfg.bazel.redaction import redacted
from tfcfg.checkout import RC_NAME
from tfcfg.diagnose.excerpts import LogLine
from tfcfg.diagnose.wordings import WORDINGS, look_up
from tfcfg.knowledge.compilers import Family
from tfcfg.knowledge.release_table import tested_with
from tfcfg.resolved import Resolved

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
        return self.file.endswith(RC_NAME)


def read_announcement(lines: Iterable[LogLine]) -> Iterator[AnnouncedOption]:
    """The options that Bazel announces at the start, as TensorFlow's .bazelrc asks it to."""
    file = ""
    for _, line in lines:
        if heading := _FILE.match(line):
            file = heading["file"] or ""
        elif config := _CONFIG.match(line):
            yield from _split(config["options"], config["file"], config["config"])
        elif file and (section := _OPTIONS.match(line)):
            yield from _split(section["options"], file, "")


def _split(options: str, file: str, config: str) -> list[AnnouncedOption]:
    """Bazel prints them unquoted, so an option reaches to the next word with two dashes."""
    return [AnnouncedOption(redacted(text), file, config) for text in re.split(r" (?=--)", options)]


class FlagOrigin(NamedTuple):
    facts: dict[str, str]
    settings: dict[str, object] | None = None
    """The values that take the flag out, if it is the user's own."""


@attrs.frozen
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

    def facts(self) -> dict[str, str]:
        """The facts that any cause's advice may use."""
        facts, (first, last) = {}, self.releases
        release = Version.parse(first) if first and first == last else None
        if tested := release and self.os and tested_with(release, self.os):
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
        planned_jobs = self.resolved.resources.jobs if self.resolved else None
        if (jobs := int(self._last_value(r"^--jobs=(\d{1,6})$") or planned_jobs or 0)) > 1:
            facts["fewer_jobs"] = str(jobs // 2)
        return facts

    def origin_of(self, flag: str) -> FlagOrigin:
        """Where a flag that a compiler has quoted comes from."""
        own = self.resolved.cpu.opt_flags.value if self.resolved else ()
        rest = [each for each in own if not _is_quoted_as(each, flag)]
        if len(rest) < len(own):
            return FlagOrigin({"flag_setting": "cpu.opt_flags"}, {"cpu.opt_flags": rest})
        for option in reversed(self.options):
            if "opt=" in option.text and _is_quoted_as(option.text, flag):
                if option.is_generated and option.config == "opt":
                    return FlagOrigin({"flag_setting": "cpu.opt_flags"})
                config = f"--config={option.config} in " if option.config else ""
                return FlagOrigin({"flag_source": f"{config}{option.file}"})
        # A pasted log often has only a part of the announcement, so the generated file must show.
        is_whole = any(option.is_generated for option in self.options)
        return FlagOrigin({"foreign_flag": flag} if is_whole else {})

    def _system_libs(self) -> Sequence[str]:
        if (announced := self._last_value(r"TF_SYSTEM_LIBS=([\w,]*)")) is not None:
            return [name for name in announced.split(",") if name]
        return self.resolved.system_libs if self.resolved else ()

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
    versions = ((name, re.findall(each, text)) for name, each in WORDINGS["versions"].items())
    shown = {name: found[-1] for name, found in versions if found}
    return Build(releases, os, compiler, shown, tuple(options), resolved)


def _releases_in(text: str) -> Span:
    for pattern in WORDINGS["release_names"]:
        if match := re.search(pattern, text):
            return Span(match["release"], match["release"])
    rows = [row for row in WORDINGS["release_ranges"] if re.search(row["pattern"], text)]
    first = max((Version.parse(row["first"]) for row in rows if "first" in row), default=None)
    last = min((Version.parse(row["last"]) for row in rows if "last" in row), default=None)
    return Span() if first and last and first > last else Span(str(first or ""), str(last or ""))


def _is_quoted_as(option: str, quoted: str) -> bool:
    """A compiler may quote only the value of a flag."""
    return option == quoted or option.endswith(f"={quoted}")

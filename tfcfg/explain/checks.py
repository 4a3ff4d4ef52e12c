"""Lines that are well formed, but which this Bazel or the compiler refuses or ignores."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tfcfg.base.findings import Code, Finding, Severity, listed
from tfcfg.base.versions import Span, Version
from tfcfg.bazel.expansion import Option
from tfcfg.bazel.reader import IGNORED_LINES, RcFiles
from tfcfg.bazel.redaction import redacted
from tfcfg.bazel.rivals import find_rivals
from tfcfg.knowledge import bazel as bazel_versions

REFUSED_FLAG = Code(
    "rc-refused-flag", Severity.ERROR, "The Bazel that .bazelversion names refuses a flag."
)
DEPRECATED_FLAG = Code(
    "rc-deprecated-flag", Severity.WARNING, "The Bazel that .bazelversion names deprecates a flag."
)
RIVAL_COMPILER_FLAGS = Code(
    "rc-rival-compiler-flags",
    Severity.NOTE,
    "The compiler gets two values for one choice, such as -march, and obeys the last.",
)
OPT_CONFIG_LEFT_OUT = Code(
    "opt-config-left-out",
    Severity.WARNING,
    "The command lacks --config=opt, and so drops the flags that were chosen for the target.",
)


class _Change(NamedTuple):
    pattern: str
    versions: Span
    code: Code
    fix: str


_MOST_NAMED = 4
_USE_MEMORY = "Use --local_resources=memory=MEGABYTES."
_USE_CPU = "Use --local_resources=cpu=CORES."
_CHANGES = (
    _Change(
        r"--(no)?distinct_host_configuration\b",
        bazel_versions.REFUSES_DISTINCT_HOST_CONFIGURATION,
        REFUSED_FLAG,
        "Remove it.",
    ),
    _Change(
        r"--local_ram_resources\b",
        bazel_versions.DEPRECATES_RESOURCE_FLAGS,
        DEPRECATED_FLAG,
        _USE_MEMORY,
    ),
    _Change(
        r"--local_ram_resources\b", bazel_versions.REFUSES_RESOURCE_FLAGS, REFUSED_FLAG, _USE_MEMORY
    ),
    _Change(
        r"--local_cpu_resources\b",
        bazel_versions.DEPRECATES_RESOURCE_FLAGS,
        DEPRECATED_FLAG,
        _USE_CPU,
    ),
    _Change(
        r"--local_cpu_resources\b", bazel_versions.REFUSES_RESOURCE_FLAGS, REFUSED_FLAG, _USE_CPU
    ),
    _Change(
        r"--local_resources\b",
        bazel_versions.REFUSES_LOCAL_RESOURCES,
        REFUSED_FLAG,
        "Use --local_ram_resources=MEGABYTES and --local_cpu_resources=CORES.",
    ),
    _Change(
        r"--local_resources=[^=]*\Z",
        bazel_versions.REFUSES_UNNAMED_RESOURCES,
        REFUSED_FLAG,
        "Name each resource: --local_resources=memory=MEGABYTES --local_resources=cpu=CORES.",
    ),
)


def refused_flags(options: Iterable[Option], bazel: Version) -> Iterator[Finding]:
    changes = [change for change in _CHANGES if change.versions.covers(bazel)]
    for option in options:
        for change in changes:
            if re.match(change.pattern, option.text):
                verb = "refuses" if change.code is REFUSED_FLAG else "deprecates"
                yield change.code.finding(
                    f"Bazel {bazel}, which .bazelversion names, {verb} {option.text}",
                    fix=change.fix,
                    place=option.place,
                )


def as_read_by(bazel: Version, rc: RcFiles) -> RcFiles:
    """Without the `always` lines, for a Bazel that is too old to know them."""
    if bazel_versions.KNOWS_ALWAYS_SECTION.covers(bazel):
        return rc
    ignored = [
        IGNORED_LINES.finding(
            f"Bazel {bazel}, which .bazelversion names, ignores a line that starts with `always`",
            fix="Start it with `common`.",
            place=line.place,
        )
        for line in rc.lines
        if line.command == "always"
    ]
    lines = tuple(line for line in rc.lines if line.command != "always")
    return rc._replace(lines=lines, findings=(*rc.findings, *ignored))


def unread_legacy_rc(rc: RcFiles, workspace: Path) -> Iterator[Finding]:
    """Older TensorFlow keeps its configs in a file that only the Bazel of its day read unasked."""
    legacy = workspace / "tools/bazel.rc"
    if legacy not in rc.files and legacy.is_file():
        yield IGNORED_LINES.finding(
            "no rc file imports this one, and only early 0.x releases of Bazel read it unasked",
            fix="To include it, put --bazelrc=tools/bazel.rc before the command.",
            place="tools/bazel.rc",
            severity=Severity.NOTE,
        )


def rival_compiler_flags(options: Iterable[Option]) -> Iterator[Finding]:
    """Bazel passes every --copt on, so here it is the compiler that overrides."""
    for option, winner in find_rivals(options).items():
        yield RIVAL_COMPILER_FLAGS.finding(
            f"the compiler ignores {option.text}, since {winner.text} ({winner.place}) follows",
            fix="Remove one of the two, or put the one that you want last.",
            place=option.place,
        )


def dropped_opt_flags(options: Sequence[Option], with_opt: Sequence[Option]) -> Iterator[Finding]:
    """`with_opt` are the options that the same command would have under --config=opt."""
    present = {option.text for option in options}
    dropped = [
        option
        for option in with_opt
        if option.configs[:1] == ("opt",) and option.text not in present
        # By default that config only silences a warning, or repeats a default of the tree.
        if not re.match(r"--(host_)?copt=-Wno-|--define=with_default_optimizations=", option.text)
    ]
    if dropped:
        names = list(dict.fromkeys(redacted(option.text) for option in dropped))
        if len(names) > _MOST_NAMED + 1:
            names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} more"]
        yield OPT_CONFIG_LEFT_OUT.finding(
            f"without --config=opt, this command does not get {listed(names)}",
            fix="Add --config=opt. `-c opt` is another option, and does not turn that config on.",
            place=dropped[0].place,
        )

"""From what the user names to a target."""

from __future__ import annotations

import os
import re
from pathlib import Path

from tfcfg.base.files import KIB, MIB, OVER_LIMIT, read_bytes
from tfcfg.base.findings import Code, Finding, InputError, Severity, did_you_mean
from tfcfg.cpu.dumps import parse_dump
from tfcfg.cpu.fields import plain_text
from tfcfg.cpu.levels import LEVELS, level_named
from tfcfg.cpu.probe import HOST, probe_target
from tfcfg.cpu.target import HOW_TO_DESCRIBE, Target, common_target
from tfcfg.host import Host

UNKNOWN_TARGET = Code("unknown-target", Severity.ERROR, "A target is neither a file nor a level.")

# /proc/cpuinfo takes about 3 KiB and 28 lines for each core.
SIZE_LIMIT = 8 * MIB
LINE_LIMIT = 100_000

_KEY_OF_A_TARGET_FILE = re.compile(r"^ {0,8}(version|arch):", re.MULTILINE)
_LONGEST_TARGET_FILE = 16 * KIB

_Source = str | os.PathLike[str] | Target


def read_target(source: _Source, *more: _Source, host: Host | None = None) -> Target:
    """One machine, or what all of several support. Raise InputError with every unusable one.

    Each is `host`, a level such as `x86-64-v3` or `power9`, or the path of a dump or of a file
    from `tfcfg probe`. A `Path` is always a file, and a `Target` stands for itself.
    """
    targets: list[Target] = []
    problems: list[Finding] = []
    for each in dict.fromkeys((source, *more)):
        try:
            targets.append(_read_one(each, host))
        except InputError as error:
            problems += error.findings
    if problems:
        raise InputError(*problems)
    return common_target(targets)


def is_target_name(text: str, folder: str | None = None) -> bool:
    return text == HOST or level_named(text) is not None


def _read_one(source: _Source, host: Host | None) -> Target:
    if isinstance(source, Target):
        return source
    if source == HOST:
        return probe_target(host)
    if isinstance(source, str) and (level := level_named(source)):
        return level
    name = (host or Host()).expand_home(os.fspath(source))
    if not os.path.lexists(name):
        raise _unknown(name)
    text = plain_text(read_bytes(Path(name), limit=SIZE_LIMIT))
    if text.count("\n") > LINE_LIMIT:
        raise OVER_LIMIT.error(
            f"this file has more lines than the limit of {LINE_LIMIT:,}",
            fix=HOW_TO_DESCRIBE,
            place=name,
        )
    if len(text) > _LONGEST_TARGET_FILE or not _KEY_OF_A_TARGET_FILE.search(text):
        return parse_dump(text, name)
    from tfcfg.cpu.target_file import parse_target_file  # Loading PyYAML outlasts reading a dump.

    return parse_target_file(text, name)


def _unknown(name: str) -> InputError:
    word = os.path.basename(name)
    hint = did_you_mean(HOST if word == "native" else word, [HOST, *LEVELS])
    return UNKNOWN_TARGET.error(
        f"the target `{name}` is not `host` or a level, and there is no such file",
        fix=f"{hint}A model's name will not do, since chips of one model differ.\n"
        f"Levels run from x86-64 to x86-64-v4 and from armv8-a to armv9-a.\n{HOW_TO_DESCRIBE}",
    )

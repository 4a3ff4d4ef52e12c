"""The CPU that the build is for."""

from tfcfg.bazel.syntax import split_line
from tfcfg.cpu.reading import is_target_name
from tfcfg.settings.declaration import Setting, Variable
from tfcfg.settings.kinds import (
    FLAGS,
    PROGRAM,
    TEXT,
    WORDS,
    Kind,
    Raw,
    list_of,
    read_path,
    split_lines,
)


def _read_flags_variable(text: str) -> tuple[str, ...]:
    """Upstream checks nothing. It writes each word unquoted, so Bazel removes any quotes in it."""
    words = (split_line(w) if "'" in w or '"' in w else [w] for w in WORDS.read(text, None))
    return tuple(flag for flags in words for flag in flags)


def _read_target(raw: Raw, folder: str | None) -> str:
    """A name stays as it is, and anything else is a path."""
    text = read_path(raw, None)
    return text if is_target_name(text, folder) else read_path(raw, folder)


_ONE_TARGET = Kind("target", {"type": "string"}, _read_target, holds_paths=True)

TARGET = Setting(
    "cpu.target",
    list_of(_ONE_TARGET, split_lines, "list of targets"),
    "The machines that must run the result: files, `host`, a level such as x86-64-v3, or a CPU "
    "such as znver2.",
)
OPT_FLAGS = Setting(
    "cpu.opt_flags",
    FLAGS,
    "Compiler flags for --config=opt. Default: those of ./configure, or with cpu.target only the "
    "flags for that target.",
    Variable("CC_OPT_FLAGS", read=_read_flags_variable),
)
CROSS_CONFIG = Setting(
    "cpu.cross_config",
    TEXT,
    "The --config that selects a toolchain for a target of another architecture, such as "
    "elinux_aarch64.",
)
CROSS_COMPILER = Setting(
    "cpu.cross_compiler",
    PROGRAM,
    "The GCC or Clang of the toolchain that cpu.cross_config selects. tfcfg tries the CPU flags "
    "on it. Default: the flags are those that GCC 8 knows.",
    needs=CROSS_CONFIG,
)

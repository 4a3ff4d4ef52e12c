"""The words of an rc file, and what Bazel's commands and options mean.

Bazel has over a thousand flags. These lists hold the families that people write in rc files, and
the tests compare them with the table that Bazel itself prints.

This is not the shell's syntax: a backslash escapes inside single quotes too, `#` starts a comment
in mid-word, an unclosed quote ends with its line, and an empty word is dropped.
"""

from __future__ import annotations

import enum
import re
from collections.abc import Iterator, Sequence

_PARENTS = {
    "aquery": "build",
    "canonicalize-flags": "build",
    "clean": "build",
    "config": "build",
    "coverage": "test",
    "cquery": "test",
    "fetch": "test",
    "info": "build",
    "mobile-install": "build",
    "print_action": "build",
    "run": "build",
    "test": "build",
    "vendor": "test",
}
COMMANDS = frozenset(
    {*_PARENTS, "analyze-profile", "build", "dump", "help", "license", "mod", "query"}
    | {"shutdown", "sync", "version"}
)

SECTIONS = COMMANDS | {"always", "common", "startup"}
"""The words that can start a line of options."""

SHORT_FLAGS = {
    "-c": "--compilation_mode",
    "-j": "--jobs",
    "-k": "--keep_going",
    "-k-": "--nokeep_going",
    "-s": "--subcommands",
    "-t": "--cache_test_results",
    "-t-": "--nocache_test_results",
}

RENAMED = {
    "experimental_remote_build_event_upload": "remote_build_event_upload",
    "experimental_strict_action_env": "incompatible_strict_action_env",
}
_ACCUMULATING_ENDINGS = ("opt", "_arg", "_cpus", "_header", "_keywords")
_SINGLE_VALUED_ENDINGS = (
    *("_compiler", "_cpu", "_filter", "_filters", "_json_file", "_minimum_os", "_retries"),
    *("_secs", "_strategy", "_timeout", "_top", "_url", "_version"),
)

_BLANKS = " \t\r\n\v\f"
_SPECIAL = re.compile(r"[^!$-&(-\[\]-~ ]")  # quotes, `#`, backslash, and all but printable ASCII
_PIECE = re.compile(
    r"""(?P<gap>[ \t\r\n]+)|(?P<comment>\#)
      | "(?P<double>(?:[^"\\]+|\\.?)*)"?
      | '(?P<single>(?:[^'\\]+|\\.?)*)'?
      | (?P<bare>(?:[^ \t\r\n\#"'\\]+|\\.?)+)""",
    re.VERBOSE | re.DOTALL,
)


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Each sets one variable, as `--define=NAME=value` does, and leaves the others alone.
PER_VARIABLE = _names(
    """action_env build_metadata define flag_alias host_action_env local_resources override_module
    override_repository remote_default_exec_properties repo_env run_env strategy test_env"""
)

# Each use adds to the earlier ones.
_ACCUMULATING = _names(
    """aspects bazelrc config credential_helper deleted_packages distdir extra_toolchains features
    flaky_test_attempts host_features host_jvm_args modify_execution_info output_groups registry
    runs_per_test sandbox_add_mount_pair sandbox_block_path sandbox_tmpfs_path
    sandbox_writable_path strategy_regexp ui_event_filters"""
)

# The last use wins.
_SINGLE_VALUED = _names(
    """apple_platform_type bes_backend color compilation_mode compiler cpu curses disk_cache
    dynamic_mode explain fission force_python host_compilation_mode host_force_python host_platform
    jobs loading_phase_threads local_cpu_resources local_ram_resources local_test_jobs lockfile_mode
    output output_base output_user_root platform_suffix platforms profile python_path remote_cache
    remote_download_outputs remote_executor remote_instance_name repository_cache run_under
    show_result strip symlink_prefix test_output test_summary workspace_status_command"""
)

_SWITCHES = _names(
    """announce_rc cache_test_results distinct_host_configuration home_rc ignore_all_rc_files
    keep_going stamp subcommands system_rc verbose_failures workspace_rc"""
)


def sections_of(command: str) -> list[str]:
    """The first words of the rc lines that apply to a command, weakest first."""
    parent = _PARENTS.get(command)
    return [*(sections_of(parent) if parent else ["always", "common"]), command]


def is_starlark(name: str) -> bool:
    """Whether a flag is a build setting, such as `@local_config_cuda//:enable_cuda`."""
    return name.removeprefix("no").startswith(("//", "@"))


def accumulates(name: str) -> bool:
    return name in _ACCUMULATING or (name.endswith(_ACCUMULATING_ENDINGS) and not is_starlark(name))


def takes_value(name: str) -> bool:
    """Whether `--name word` means `--name=word`."""
    if is_switch(name) or is_starlark(name):
        return False
    return (
        name in PER_VARIABLE
        or name in _SINGLE_VALUED
        or name.endswith(_SINGLE_VALUED_ENDINGS)
        or accumulates(name)
    )


def is_switch(name: str) -> bool:
    """Whether a flag is known, or named, as one that is either on or off."""
    return name in _SWITCHES or name.startswith(("no", "enable_", "incompatible_"))


def quote(word: str) -> str:
    """The text that Bazel reads back as `word`, which holds no line break or NUL.

    A safe word stays bare, and of `--name=value` only the value is quoted.
    """
    if word and _is_safe(word):
        return word
    name, equals, value = word.partition("=")
    if not (equals and name.startswith("--") and _is_safe(name)):
        name, equals, value = "", "", word
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return f'{name}{equals}"{escaped}"'


def _is_safe(text: str) -> bool:
    return " " not in text and not _SPECIAL.search(text)


def split_line(line: str) -> list[str]:
    """The words of one line, whose continuation lines have been joined to it."""
    line = line.strip(_BLANKS)
    if line.startswith("#"):
        return []
    if not _SPECIAL.search(line):
        return line.split()
    words: list[list[str]] = [[]]
    for piece in _PIECE.finditer(line):
        if piece.lastgroup == "comment":
            break
        if piece.lastgroup == "gap":
            words.append([])
        else:
            text = piece[piece.lastindex or 0]
            words[-1].append(re.sub(r"(?s)\\(.?)", r"\1", text) if "\\" in text else text)
    return [word for word in map("".join, words) if word]


def split_file(text: str) -> Iterator[tuple[int, list[str]]]:
    """The words of each line that has any, with the number of the line on which they start."""
    *ended, last = text.split("\n")
    continued: list[str] = []
    for number, line in enumerate([*ended, last + " "], 1):
        # Bazel joins lines before anything else: in comments, in quotes, after another backslash.
        if line.endswith(("\\", "\\\r")):
            continued.append(line[: line.rindex("\\")])
            continue
        if words := split_line("".join([*continued, line]) if continued else line):
            yield number - len(continued), words
        continued.clear()


class Role(enum.Enum):
    """What Bazel takes a word for."""

    OPTION = enum.auto()
    UNFINISHED = enum.auto()
    """An option that needs a value, with no word left to be it."""
    LOOSE = enum.auto()
    """Neither an option nor a value."""
    END_OF_OPTIONS = enum.auto()
    TARGET = enum.auto()
    """Anything after `--`."""


def scan_options(words: Sequence[str]) -> Iterator[tuple[int, Role, str]]:
    """Each option as one word, and each other word, with the index at which it starts."""
    remaining = enumerate(words)
    for index, written in remaining:
        word = SHORT_FLAGS.get(written, written)
        if word == "--":
            yield index, Role.END_OF_OPTIONS, word
            yield from ((index, Role.TARGET, target) for index, target in remaining)
        elif not word.startswith("--"):
            yield index, Role.LOOSE, word
        elif "=" in word or not takes_value(word[2:]):
            yield index, Role.OPTION, word
        elif following := next(remaining, None):
            yield index, Role.OPTION, f"{word}={following[1]}"
        else:
            yield index, Role.UNFINISHED, word


def pair_options(words: Sequence[str]) -> list[str]:
    """The words with each value joined to its option: `--copt -O3` becomes `--copt=-O3`."""
    return [word for _index, _role, word in scan_options(words)]

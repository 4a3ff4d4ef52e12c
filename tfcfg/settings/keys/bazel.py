"""Options that go to Bazel as the user gives them."""

from __future__ import annotations

import re

from tfcfg.settings.declaration import Setting
from tfcfg.settings.kinds import FLAGS, PROGRAM, BadValueError, list_of, scalar, table

_VARIABLES = table(r"[^\s=:]+", needs_values=False)
_CHOOSES_RC_FILES = r"--(no)?(bazelrc|(home|system|workspace)_rc|ignore_all_rc_files)(=|$)"


def _read_startup_option(text: str) -> str:
    if not re.match(r"--\w+(=|$)", text) or re.search(r"\s--\w", text):
        raise BadValueError(
            f"{text!r} is not one option",
            "Make each option an item of its own, as in [--host_jvm_args=-Xmx4g, --batch].",
        )
    if re.match(_CHOOSES_RC_FILES, text):
        raise BadValueError(
            f"Bazel does not allow {text.partition('=')[0]} in an rc file",
            "Pass it on Bazel's command line.",
        )
    return text


PATH = Setting("bazel.path", PROGRAM, "The Bazel to run. Default: bazel or bazelisk on PATH.")
DEFINES = Setting(
    "defines",
    table(r"[^\s=]+(?<!:)", needs_values=True),
    "Values for Bazel's --define, which BUILD files select on. These are not C macros.",
)
LINKOPTS = Setting("linkopts", FLAGS, "Flags for the linker, through Bazel's --linkopt.")
REPO_ENV = Setting(
    "bazel.repo_env",
    _VARIABLES,
    "Environment variables for the tree's repository rules, such as TF_SYSROOT. "
    "A name with no value takes the shell's when Bazel runs.",
)
ACTION_ENV = Setting(
    "bazel.action_env",
    _VARIABLES,
    "Environment variables for the compiler and the build's other actions, such as CCACHE_DIR. "
    "A name with no value takes the shell's when Bazel runs.",
)
STARTUP = Setting(
    "bazel.startup",
    list_of(scalar("option", _read_startup_option, type="string"), str.split, "list of words"),
    "Options for starting Bazel's server, such as --host_jvm_args=-Xmx4g.",
)

"""How Bazel's versions differ.

Each entry was seen with Bazel 4.2.2, 5.4.1, 6.5.0, 7.7.1 and 9.0.0, unless it names another
source. Bazel 8 is taken to behave as 7 does.
"""

from tfcfg.base import Span, Version

NEWEST = Version.parse("9")

READS_TOOLS_RC = Span(last="0.18")  # Unasked, that is; from docker-tensorflow-builder#7.
HAS_NATIVE_HTTP_ARCHIVE = Span(last="0.19")  # From the release notes of 0.20.
KNOWS_ALWAYS_SECTION = Span("6.3")
OBEYS_XDG_CACHE_HOME = Span("7.2")  # From bazelbuild/bazel#21817.
READS_BAZELRC_VARIABLE = Span("9")
HIDES_ACTION_ENV_FROM_REPOSITORIES = Span("9")
RESOLVES_CC_TOOLCHAINS = Span("7")  # By default, and --crosstool_top is then ignored.

STRICT = "incompatible_strict_action_env"
SHELL_VARIABLES = ("PATH", "LD_LIBRARY_PATH")  # Without that option, actions get the shell's.
SYSTEM_PATH = ("/bin", "/usr/bin", "/usr/local/bin")  # With it, they get this.

TOOLS_APART = "distinct_host_configuration"
CAN_SHARE_TOOLS = Span(last="5")  # Later, --distinct_host_configuration has no effect.
HAS_HOST_ACTION_ENV = Span("3.7")  # From EasyBuild's easyblock for TensorFlow.
HAS_HOST_PER_FILE_COPT = Span("6.1")  # Merged in November 2022, as bazelbuild/bazel#16695.
INHERITS_REPO_ENV = Span("6")  # As in --repo_env=PATH, with no value.
STARTS_PYTHON3 = Span("5")  # Before, a py_binary starts with `#!/usr/bin/env python`.

HAS_RAM_RESOURCES = Span("0.24")
NAMES_RESOURCES = Span("7.1")  # As in --local_resources=memory=8192.
ANSWERS_DEEP_CHECKS = Span("4")  # Earlier versions print `aquery` in another format.
HAS_DISABLE_DOWNLOAD = Span("4")
NAMES_DISABLE_DOWNLOAD = Span("7")  # Before, the option's name starts with `experimental_`.

_NAME_MEMORY = "--local_resources=memory=MEGABYTES"
_NAME_CPU = "--local_resources=cpu=CORES"
_USE_OWN_FLAGS = "Use --local_ram_resources=MEGABYTES and --local_cpu_resources=CORES."
_NAME_EACH = f"Name each resource: {_NAME_MEMORY} {_NAME_CPU}."
# What some versions do with the flags that match a pattern, and the way out.
CHANGED_FLAGS = (
    ("refuses", Span("7"), r"--(no)?distinct_host_configuration\b", "Remove it."),
    ("deprecates", Span("7", "8"), r"--local_ram_resources\b", f"Use {_NAME_MEMORY}."),
    ("deprecates", Span("7", "8"), r"--local_cpu_resources\b", f"Use {_NAME_CPU}."),
    ("refuses", Span("9"), r"--local_ram_resources\b", f"Use {_NAME_MEMORY}."),
    ("refuses", Span("9"), r"--local_cpu_resources\b", f"Use {_NAME_CPU}."),
    ("refuses", Span("4", "6"), r"--local_resources\b", _USE_OWN_FLAGS),
    ("refuses", Span("7"), r"--local_resources=[^=]*\Z", _NAME_EACH),
)

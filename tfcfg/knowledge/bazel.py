"""How Bazel's versions differ.

Each entry was seen with Bazel 4.2.2, 5.4.1, 6.5.0, 7.7.1 and 9.0.0, unless it names another
source. Bazel 8 is taken to behave as 7 does.
"""

from tfcfg.base import Span

READS_TOOLS_RC = Span(last="0.18")  # Unasked, that is; from docker-tensorflow-builder#7.
HAS_NATIVE_HTTP_ARCHIVE = Span(last="0.19")  # From the release notes of 0.20.
KNOWS_ALWAYS_SECTION = Span("6.3")
READS_BAZELRC_VARIABLE = Span("9")
HIDES_ACTION_ENV_FROM_REPOSITORIES = Span("9")
RESOLVES_CC_TOOLCHAINS = Span("7")  # By default, and --crosstool_top is then ignored.
REFUSES_DISTINCT_HOST_CONFIGURATION = Span("7")

NAMES_RESOURCES = Span("7.1")  # As in --local_resources=memory=8192.
REFUSES_LOCAL_RESOURCES = Span("4", "6")
REFUSES_UNNAMED_RESOURCES = Span("7")
DEPRECATES_RESOURCE_FLAGS = Span("7", "8")  # --local_ram_resources and --local_cpu_resources.
REFUSES_RESOURCE_FLAGS = Span("9")

ANSWERS_DEEP_CHECKS = Span("4")  # Earlier versions print `aquery` in another format.
HAS_DISABLE_DOWNLOAD = Span("4")
NAMES_DISABLE_DOWNLOAD = Span("7")  # Before, the option's name starts with `experimental_`.

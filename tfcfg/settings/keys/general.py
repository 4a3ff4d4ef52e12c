"""Settings about the configuration as a whole."""

from tfcfg.knowledge import releases
from tfcfg.settings.declaration import Setting, Variable
from tfcfg.settings.kinds import CODES, LINES, RELEASE, SWITCH

TENSORFLOW = Setting(
    "tensorflow",
    RELEASE,
    "The release to configure for, in a workspace that is not a TensorFlow checkout. "
    "Without a patch number, the newest of the series.",
)
FIXES = Setting(
    "fixes",
    CODES,
    "The repairs of ./configure's traps to apply. Default: `all`. A list means only those, so `[]` "
    "gives exactly the options of ./configure.",
)
ACCEPT = Setting(
    "accept",
    CODES,
    "The codes of warnings and notes that you have read. They are no longer printed, and "
    "--strict lets them pass. An error cannot be accepted.",
    planned=False,
)
EXTRA_LINES = Setting(
    "extra_lines", LINES, "Lines for the rc file, written last and unchanged: `build --copt=-g`."
)
IGNORE_MAX_BAZEL_VERSION = Setting(
    "bazel.ignore_max_version",
    SWITCH,
    "Accept a newer Bazel than the release allows. The variable turns this on even if it is 0.",
    Variable("TF_IGNORE_MAX_BAZEL_VERSION", read=lambda _text: True, ambient=True),
    releases=releases.LIMITS_BAZEL_VERSION,
)

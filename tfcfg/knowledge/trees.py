"""What TensorFlow's trees hold and need, where a tree cannot be asked. See trees.yaml."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tfcfg.base import Span
from tfcfg.base.tables import tables_beside
from tfcfg.knowledge import span_in

_TABLES = tables_beside(__file__)


class Relative(NamedTuple):
    """A project whose tree looks like TensorFlow's."""

    name: str
    markers: Sequence[str]
    """Files that only its tree has. One is enough."""
    own_way: str
    """How that project expects to be configured."""

    @property
    def advice(self) -> str:
        return (
            f"{self.own_way}\n"
            "tfcfg has no rules for it, but `tfcfg flags`, `explain` and `diagnose` work here.\n"
            "For a compiler, CPU flags and caches in an rc file, set `tensorflow` to the release "
            "of the same date."
        )


def relative_at(root: Path) -> Relative | None:
    for row in _TABLES["relatives"]:
        if any((root / marker).is_file() for marker in row["markers"]):
            return Relative(**row)
    return None


class DroppedConfig(NamedTuple):
    last_seen: str
    advice: str


DROPPED_CONFIGS = {
    name: DroppedConfig(release, row["advice"])
    for row in _TABLES["dropped_configs"]
    for name, release in row["last_seen"].items()
}
READ_BY_REPOSITORY_RULES = {
    name: span_in(releases)
    for releases, names in _TABLES["read_by_repository_rules"].items()
    for name in names.split()
}
PYTHON_PACKAGES = {name: span_in(releases) for name, releases in _TABLES["python_packages"].items()}
OWN_LOCK = "HERMETIC_REQUIREMENTS_LOCK"
"""The variable that names a requirements lock in place of the tree's."""

# Where a tree says what it needs of ROCm. From 1.12.0, 2.10, 2.15 and 2.19 to 2.22.

ROCM_DEFAULT_FOLDER = "/opt/rocm"
ROCM_RULE_FOLDERS = ("third_party/gpus", "third_party/xla/third_party/gpus")

# With any of these the rule downloads ROCm, puts it together from several folders, or takes it from
# a remote machine. ROCM_VERSION counts only together with OS.
ROCM_OTHER_SOURCES = (
    ("ROCM_DISTRO_URL",),
    ("ROCM_DISTRO_VERSION",),
    ("ROCM_VERSION", "OS"),
    ("TF_ROCM_MULTIPLE_PATHS",),
    ("TF_ROCM_CONFIG_REPO",),
)

ROCM_VERSION_HEADERS = ("include/rocm-core/rocm_version.h", "include/rocm_version.h")
# The components that the rule asks only of some versions of ROCm.
ROCM_NEEDED_FROM = {"hipfft": Span("4.1"), "hipsolver": Span("4.5"), "hipblas": Span("4.5")}
ROCM_LIBRARY_FOLDERS = ("lib", "lib64", "lib64/stubs", "lib/x86_64-linux-gnu", ".")

# The headers that list the GPUs which TensorFlow accepts when it runs.
ROCM_GPU_LISTS = (
    "third_party/xla/xla/stream_executor/rocm/rocm_compute_capability.h",
    "third_party/xla/xla/stream_executor/device_description.h",
    "tensorflow/compiler/xla/stream_executor/device_description.h",
    "tensorflow/stream_executor/device_description.h",
)


class SystemLib(NamedTuple):
    """What a system library must bring besides what the tree's BUILD file for it names."""

    header: str = ""
    """One that TensorFlow includes, spelt as its sources do."""
    linked_file: str = ""
    """One that the BUILD file links from a folder of `system_paths`, where it does so."""
    only_builds: Sequence[str] = ()
    """For a tool, the bundled libraries that alone are built with it."""
    targets_of_wheel: Mapping[str, str] = {}
    """Those that the wheel needs and the BUILD file has lacked, with the releases that do so."""
    target_of_macros: str = ""
    """One that the BUILD file has lacked, and that the tree needs if its `PROTO_MACROS` name it."""


SYSTEM_LIBS = {name: SystemLib(**row) for name, row in _TABLES["system_libs"].items()}
# Libraries and programs that those BUILD files offer, and that a usual build may not use.
SYSTEM_LIB_SELDOM_USED = frozenset(
    {"-lgrpc_unsecure", "-lgrpc++_unsecure", "-lprotoc", "-lnsync", "grpc_python_plugin"}
)
PROTO_MACROS = (
    "tensorflow/tsl/platform/default/build_config.bzl",
    "third_party/xla/third_party/tsl/tsl/platform/default/build_config.bzl",
    "third_party/xla/xla/tsl/platform/default/build_config.bzl",
)

"""The optional parts of TensorFlow, and the libraries that it may take from the system."""

import os
import re
from collections.abc import Iterator

from tfcfg.base import Code, Finding, Severity, did_you_mean, listed
from tfcfg.base.writer import File, Output, Symlink
from tfcfg.bazel.entries import Flag
from tfcfg.knowledge import releases
from tfcfg.planning.context import Context, Outcome
from tfcfg.settings import keys

# Each switch, what it adds, and the config that still turns it on when the switch is off.
_FEATURES = (
    (keys.FEATURES_JEMALLOC, "the jemalloc allocator", None),
    (keys.FEATURES_GCP, "Google Cloud support", "gcp"),
    (keys.FEATURES_HDFS, "Hadoop support", "hdfs"),
    (keys.FEATURES_AWS, "Amazon AWS support", "aws"),
    (keys.FEATURES_KAFKA, "Kafka support", "kafka"),
    (keys.FEATURES_IGNITE, "Ignite support", "ignite"),
    (keys.XLA, "the XLA compiler", "xla"),
    (keys.FEATURES_GDR, "GPUDirect RDMA", "gdr"),
    (keys.FEATURES_VERBS, "InfiniBand verbs", "verbs"),
    (keys.FEATURES_NGRAPH, "nGraph", "ngraph"),
)

_MPI_FOLDER = "third_party/mpi"
_OPEN_MPI_HEADER = "mpi_portable_platform.h"

_LIST_FILE = "third_party/systemlibs/syslibs_configure.bzl"


def features(context: Context) -> Iterator[Flag]:
    xla_default = context.host.os in context.look_up(releases.XLA_DEFAULT_SYSTEMS)
    if context.has(releases.FEATURES_ARE_DEFINES):
        yield from _defines(context, xla_default)
    else:
        yield from _xla(context, xla_default)


def grpc(context: Context) -> Iterator[Flag]:
    if context.has(releases.TURNS_OFF_GRPC_ARES):
        why = context.because("Builds gRPC without its c-ares resolver.")
        yield why.flag("--define=grpc_no_ares=true")


def api_version(context: Context) -> Iterator[Flag]:
    if context.has(releases.GENERATES_V2_CONFIG):
        why = context.because("--config=v2 builds the 2.x API.")
        yield why.flag("--define=tf_api_version=2", config="v2")


def _defines(context: Context, xla_default: bool) -> Iterator[Flag]:
    for switch, name, config in _FEATURES:
        option = f"--define=with_{config}_support=true" if config else "--define=with_jemalloc=true"
        if context.enabled(switch, default=xla_default if switch is keys.XLA else None):
            yield context.because(f"Builds with {name}.", switch).flag(option)
        elif config and context.has(switch.releases):
            why = context.because(f"Builds with {name} only under --config={config}.", switch)
            yield why.flag(option, config=config)


def _xla(context: Context, default: bool) -> Iterator[Flag]:
    why = context.because("Whether to build the XLA compiler.", keys.XLA)
    if context.has(releases.XLA_IS_BUILT_IN):
        if (wanted := context.get(keys.XLA)) is not None:
            yield why.flag(f"--define=with_xla_support={str(wanted).lower()}")
        return
    if context.has(releases.XLA_HAS_GENERATED_CONFIG):
        yield why.flag("--define=with_xla_support=true", config="xla")
    if context.enabled(keys.XLA, default=default):
        yield why.flag("--config=xla")


def mpi(context: Context) -> Iterator[Outcome]:
    if not context.enabled(keys.MPI_ENABLED):
        return
    why = context.because("Builds with MPI.", keys.MPI_ENABLED)
    if context.has(releases.FEATURES_ARE_DEFINES):
        yield why.flag("--define=with_mpi_support=true")
    else:  # Upstream formats a missing config name into the line; the result works.
        yield why.flag("--define=with_mpi_support=true", config="None")
        yield why.flag("--config=None")

    if context.get(keys.MPI_PATH) == "":  # As after `init`, when nothing says where MPI is.
        return
    host = context.host
    launcher = host.which("mpirun") or host.which("mpiexec")
    home = context.get(keys.MPI_PATH) or (launcher and os.path.dirname(os.path.dirname(launcher)))
    if not home:
        raise context.not_found(keys.MPI_PATH, "neither mpirun nor mpiexec is on PATH")
    home = os.path.abspath(home)
    files = [f"{folder}/libmpi.so" for folder in context.look_up(releases.MPI_LIBRARY_FOLDERS)]
    library = next(filter(host.exists, (f"{home}/{file}" for file in files)), None)
    if not library or not host.is_dir(f"{home}/include"):
        message = f"{home} must hold include and {listed(files, 'or')}"
        raise context.not_found(keys.MPI_PATH, message)
    if context.checkout.is_tensorflow:
        yield from _side_files(context, f"{home}/include", library)


def _side_files(context: Context, include: str, library: str) -> Iterator[Output]:
    folder = context.checkout.root / _MPI_FOLDER
    is_open_mpi = context.host.exists(f"{include}/{_OPEN_MPI_HEADER}")
    for header in ["mpi.h", _OPEN_MPI_HEADER] if is_open_mpi else ["mpi.h", "mpio.h", "mpicxx.h"]:
        yield Symlink(folder / header, f"{include}/{header}")
    yield Symlink(folder / "libmpi.so", library)
    if text := context.checkout.read(f"{_MPI_FOLDER}/mpi.bzl"):
        edited = re.sub(r"(MPI_LIB_IS_OPENMPI *= *)(True|False)", rf"\g<1>{is_open_mpi}", text)
        yield File(folder / "mpi.bzl", edited)


def system_libs(context: Context) -> Iterator[Outcome]:
    if context.has(releases.STRIPS_ALWAYS):
        yield context.because("This release strips every binary.").flag("--strip=always")
    names = context.get(keys.SYSTEM_LIBS)
    if names:
        yield from _unknown_names(context, names)
    reason = "These libraries come from the system, and are not built."
    if context.host.arch == "s390x" and context.has(releases.S390X_NEEDS_SYSTEM_SSL):
        if "boringssl" not in (names or ()):
            names = (*(names or ()), "boringssl")
            reason += " BoringSSL does not build on s390x."
    if names is not None:
        why = context.because(reason, keys.SYSTEM_LIBS)
        yield why.action_env("TF_SYSTEM_LIBS", ",".join(sorted(names)))
    for setting in (
        keys.SYSTEM_PATHS_PREFIX,
        keys.SYSTEM_PATHS_LIB,
        keys.SYSTEM_PATHS_INCLUDE,
        keys.SYSTEM_PATHS_PROTOBUF_INCLUDE,
    ):
        if (folder := context.get(setting)) is not None:
            why = context.because("Where system libraries are looked for.", setting)
            yield why.flag(f"--define={setting.variables[0].name}={folder}")


def _unknown_names(context: Context, names: tuple[str, ...]) -> Iterator[Finding]:
    listing = re.search(r"(?m)^VALID_LIBS *= *\[([^\]]*)", context.checkout.read(_LIST_FILE) or "")
    valid = re.findall(r"""["']([\w.-]+)["']""", re.sub("#.*", "", listing[1])) if listing else []
    assignment = context.assignment(keys.SYSTEM_LIBS)
    for name in names:
        if valid and assignment and name not in valid:
            yield Code("unknown-system-lib").finding(
                f"{name} is not in this tree's VALID_LIBS, so the build will stop at its start",
                fix=f"{did_you_mean(name, valid)}The list is in {_LIST_FILE}.",
                place=assignment.source,
                settings={keys.SYSTEM_LIBS.key: [known for known in names if known in valid]},
                # Upstream's script passes its variable on unchecked.
                severity=Severity.WARNING if assignment.variable else None,
            )

"""The optional parts of TensorFlow, and lines that some releases always write."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from tfcfg.base.findings import listed
from tfcfg.base.writer import File, Output, Symlink
from tfcfg.bazel.entries import Flag
from tfcfg.knowledge import releases
from tfcfg.planning.context import Context, Outcome
from tfcfg.settings.declaration import Setting
from tfcfg.settings.keys import features as keys

_XLA_REASON = "Whether to build the XLA compiler."

_FOLDER = "third_party/mpi"
_OPEN_MPI_HEADER = "mpi_portable_platform.h"


class _Feature(NamedTuple):
    name: str
    switch: Setting[bool]
    define: str
    config: str | None
    """The config that still turns it on when the switch is off."""
    default: bool = False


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
    for feature in (
        _Feature("the jemalloc allocator", keys.JEMALLOC, "with_jemalloc", None, default=True),
        _Feature("Google Cloud support", keys.GCP, "with_gcp_support", "gcp", default=True),
        _Feature("Hadoop support", keys.HDFS, "with_hdfs_support", "hdfs", default=True),
        _Feature("Amazon AWS support", keys.AWS, "with_aws_support", "aws", default=True),
        _Feature("Kafka support", keys.KAFKA, "with_kafka_support", "kafka", default=True),
        _Feature("Ignite support", keys.IGNITE, "with_ignite_support", "ignite", default=True),
        _Feature("the XLA compiler", keys.XLA, "with_xla_support", "xla", default=xla_default),
        _Feature("GPUDirect RDMA", keys.GDR, "with_gdr_support", "gdr"),
        _Feature("InfiniBand verbs", keys.VERBS, "with_verbs_support", "verbs"),
        _Feature("nGraph", keys.NGRAPH, "with_ngraph_support", "ngraph"),
    ):
        option = f"--define={feature.define}=true"
        if context.enabled(feature.switch, default=feature.default):
            yield context.because(f"Builds with {feature.name}.", feature.switch).flag(option)
        elif feature.config and context.has(feature.switch.releases):
            why = context.because(
                f"Builds with {feature.name} only under --config={feature.config}.", feature.switch
            )
            yield why.flag(option, config=feature.config)


def _xla(context: Context, default: bool) -> Iterator[Flag]:
    why = context.because(_XLA_REASON, keys.XLA)
    if context.has(releases.XLA_IS_BUILT_IN):
        if (wanted := context.get(keys.XLA)) is not None:
            yield why.flag(f"--define=with_xla_support={str(wanted).lower()}")
        return
    if context.has(releases.XLA_HAS_GENERATED_CONFIG):
        yield why.flag("--define=with_xla_support=true", config="xla")
    if context.enabled(keys.XLA, default=default):
        yield why.flag("--config=xla")


def mpi(context: Context) -> Iterator[Outcome]:
    if not context.enabled(keys.MPI):
        return
    why = context.because("Builds with MPI.", keys.MPI)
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
    folder = context.checkout.root / _FOLDER
    is_open_mpi = context.host.exists(f"{include}/{_OPEN_MPI_HEADER}")
    for header in ["mpi.h", _OPEN_MPI_HEADER] if is_open_mpi else ["mpi.h", "mpio.h", "mpicxx.h"]:
        yield Symlink(folder / header, f"{include}/{header}")
    yield Symlink(folder / "libmpi.so", library)
    if text := context.checkout.read(f"{_FOLDER}/mpi.bzl"):
        edited = re.sub(r"(MPI_LIB_IS_OPENMPI *= *)(True|False)", rf"\g<1>{is_open_mpi}", text)
        yield File(folder / "mpi.bzl", edited)

"""The optional parts of TensorFlow, and lines that some releases always write."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from tfcfg.bazel.entries import Flag
from tfcfg.knowledge import releases
from tfcfg.planning.context import Context
from tfcfg.settings.declaration import Setting
from tfcfg.settings.keys import features as keys

_XLA_REASON = "Whether to build the XLA compiler."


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

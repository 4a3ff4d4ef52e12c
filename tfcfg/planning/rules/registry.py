"""The built-in rules, in the order of the generated file."""

from collections.abc import Mapping
from types import MappingProxyType

from tfcfg.planning.context import Rule
from tfcfg.planning.rules.accelerators import rocm, sycl
from tfcfg.planning.rules.build import build, cache, extra_lines
from tfcfg.planning.rules.compiler import compiler
from tfcfg.planning.rules.cuda import cuda
from tfcfg.planning.rules.downstream import downstream
from tfcfg.planning.rules.features import api_version, features, grpc, mpi, system_libs
from tfcfg.planning.rules.optimisation import optimisation
from tfcfg.planning.rules.platforms import android, ios, power, windows
from tfcfg.planning.rules.python import python
from tfcfg.planning.rules.testing import testing
from tfcfg.planning.rules.workspace import bazel, workspace

RULES: Mapping[str, Rule] = MappingProxyType(
    {
        "Workspace": workspace,
        "Bazel": bazel,
        "TensorFlow": downstream,
        "Python": python,
        "POWER": power,
        "Features": features,
        "SYCL": sycl,
        "ROCm": rocm,
        "CUDA": cuda,
        "Compiler": compiler,
        "MPI": mpi,
        "gRPC": grpc,
        "Optimisation": optimisation,
        "System libraries": system_libs,
        "Windows": windows,
        "API version": api_version,
        "Android": android,
        "Tests": testing,
        "iOS": ios,
        "Build": build,
        "Caches": cache,
        "Extra lines": extra_lines,
    }
)
"""Each rule under its heading in the generated file, in the order of upstream's lines."""

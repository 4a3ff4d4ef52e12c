"""Target machines, and the compiler flags that suit them."""

from tfcfg.cpu.compilers import msvc_arch
from tfcfg.cpu.reading import HOST, is_target_name, probe_target, read_target
from tfcfg.cpu.selection import CpuFlags, cpu_flags
from tfcfg.cpu.target import FEATURES, LEVELS, Target, in_order, with_needs

__all__ = [
    "FEATURES",
    "HOST",
    "LEVELS",
    "CpuFlags",
    "Target",
    "cpu_flags",
    "in_order",
    "is_target_name",
    "msvc_arch",
    "probe_target",
    "read_target",
    "with_needs",
]

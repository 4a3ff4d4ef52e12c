"""Moved to tfcfg.cpu.compilers."""

from tfcfg.cpu.compilers import NATIVE, demands

__all__ = ["NATIVE", "demands"]

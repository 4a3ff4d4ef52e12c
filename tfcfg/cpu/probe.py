"""Moved to tfcfg.cpu.reading."""

from tfcfg.cpu.reading import HOST

__all__ = ["HOST"]

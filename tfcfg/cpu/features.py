"""Moved to tfcfg.cpu.target."""

from tfcfg.cpu.target import with_needs

__all__ = ["with_needs"]

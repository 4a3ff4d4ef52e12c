"""Moved to tfcfg.cmake.context."""

from tfcfg.cmake.context import builds_here, generator_of

__all__ = ["builds_here", "generator_of"]

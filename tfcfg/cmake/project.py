"""Moved to tfcfg.cmake.context."""

from tfcfg.cmake.context import read_project

__all__ = ["read_project"]

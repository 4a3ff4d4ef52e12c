"""The version of tfcfg itself. MODULE.bazel repeats it."""

__version__ = "0.2.0"

"""Bazel's rc files: their syntax, how Bazel reads and expands them, and the one tfcfg writes."""

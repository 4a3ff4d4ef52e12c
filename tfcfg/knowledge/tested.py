"""These names have moved to release_table.py."""

from tfcfg.knowledge.release_table import *  # noqa: F403

"""The settings that stand for options which ./configure does not write."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from tfcfg.bazel.entries import Flag
from tfcfg.settings.assignments import Assignment, assign
from tfcfg.settings.keys import SETTINGS

# The group is the setting's value. A setting that is more specific comes first.
_KEY_FOR_LINE = {
    r"build --config=mkl()": "mkl",
    r"build --config=(.+)": "configs",
    r"build --(?:repo|action)_env=TF_ROCM_AMDGPU_TARGETS=(.+)": "rocm.targets",
    r"build --repo_env=WHEEL_NAME=(.+)": "wheel_name",
    r"build --jobs=([0-9]+)": "jobs",
    r"build --local_(?:ram_resources|resources=memory)=([0-9]+)": "memory",
    r"build --disk_cache=(.+)": "cache.disk",
    r"build --repository_cache=(.+)": "cache.repository",
    r"build --remote_cache=(.+)": "cache.remote",
    r"build --remote_executor=(.+)": "cache.executor",
    r"build --define=(.+)": "defines",
    r"build --linkopt=(.+)": "linkopts",
    r"build --repo_env=(.+)": "bazel.repo_env",
    r"build --action_env=(.+)": "bazel.action_env",
    r"startup (.+)": "bazel.startup",
}


def candidates(flags: Iterable[Flag]) -> dict[str, list[tuple[Flag, str]]]:
    """For each setting, the options that it might give, each with the value for it."""
    found: dict[str, list[tuple[Flag, str]]] = {key: [] for key in _KEY_FOR_LINE.values()}
    for flag in flags:
        for pattern, key in _KEY_FOR_LINE.items():
            if match := re.fullmatch(pattern, f"{flag.section} {flag.option}"):
                found[key].append((flag, match[1] or "true"))
    return found


def assignment_of(key: str, values: list[str], source: str) -> Assignment:
    is_many = SETTINGS[key].kind.is_list and key != "rocm.targets"
    return assign(key, values if is_many else values[-1], source, os.curdir)

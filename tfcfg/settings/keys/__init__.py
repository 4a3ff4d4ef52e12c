"""Every setting, declared in one module for each subject."""

from __future__ import annotations

from typing import Any

from tfcfg.settings.declaration import Setting
from tfcfg.settings.keys import (
    bazel,
    build,
    cache,
    cmake,
    compiler,
    cpu,
    cuda,
    downstream,
    features,
    general,
    python,
    system,
)

FORMAT_VERSION = 1

_SUBJECTS = (
    *(general, python, compiler, cpu, build, cuda, features, system),
    *(bazel, cache, downstream, cmake),
)

SETTINGS: dict[str, Setting[Any]] = {
    value.key: value
    for subject in _SUBJECTS
    for value in vars(subject).values()
    if isinstance(value, Setting)
}
SECTIONS = tuple(dict.fromkeys(key.rpartition(".")[0] for key in SETTINGS if "." in key))
CHOOSE_THE_RELEASE = (general.TENSORFLOW.key, downstream.INSTALLED.key, downstream.CHECKOUT.key)
VARIABLES = frozenset(v.name for setting in SETTINGS.values() for v in setting.variables)

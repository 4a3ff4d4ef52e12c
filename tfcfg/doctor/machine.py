"""Memory, disk and paths."""

from __future__ import annotations

import os
from collections.abc import Iterator

from tfcfg.base.files import KIB
from tfcfg.base.findings import Finding, Severity
from tfcfg.base.systems import System
from tfcfg.bazel.syntax import pair_options
from tfcfg.doctor.build import Build
from tfcfg.host.resources import MIB_PER_JOB, usable_cores, usable_memory
from tfcfg.knowledge.causes.machine import (
    COMPILER_OUT_OF_MEMORY,
    DISK_FULL,
)
from tfcfg.knowledge.causes.windows import WINDOWS_PATH_WITH_SPACES
from tfcfg.settings.keys.build import JOBS

_GIB = KIB**3
# Rules of thumb, below which a build is likely and certain to fill the disk.
_COMFORTABLE_DISK = 20 * _GIB
_HOPELESS_DISK = 1 * _GIB


def memory(build: Build) -> Iterator[Finding]:
    resources = build.resolved.resources
    mebibytes = min(filter(None, (usable_memory(build.host), resources.memory)), default=0)
    if not (build.sources.is_tensorflow and mebibytes) or resources.remote_executor:
        return
    jobs = resources.jobs or usable_cores(build.host)
    fed = max(1, mebibytes // MIB_PER_JOB)
    if jobs > fed:
        yield COMPILER_OUT_OF_MEMORY.finding(
            {"jobs": fed},
            message=f"{jobs} jobs would share {mebibytes / KIB:.1f} GiB of memory",
            place=build.context.place(JOBS),
            settings={JOBS.key: fed},
            severity=Severity.WARNING,
            build=build.circumstances,
        )


def disk(build: Build) -> Iterator[Finding]:
    folder = _output_root(build)
    free = build.host.free_bytes(folder) if folder and build.sources.is_tensorflow else None
    if free is not None and free < _COMFORTABLE_DISK:
        yield DISK_FULL.finding(
            message=f"only {free / _GIB:.1f} GiB are free for Bazel's output",
            place=folder,
            severity=Severity.ERROR if free < _HOPELESS_DISK else Severity.WARNING,
            build=build.circumstances,
        )


def spaces(build: Build) -> Iterator[Finding]:
    python = build.resolved.python.path
    paths = {
        "Python": python.value if python else None,
        "the workspace": str(build.checkout.root),
        "Bazel's output": _output_root(build),
    }
    for owner, path in paths.items():
        if path and " " in path:
            certain = owner == "Python" and build.host.os == System.WINDOWS
            yield WINDOWS_PATH_WITH_SPACES.finding(
                message=f"the path of {owner} has a space in it",
                place=path,
                severity=Severity.ERROR if certain else Severity.WARNING,
                build=build.circumstances,
            )


def _output_root(build: Build) -> str | None:
    words = [flag.option for flag in build.plan.options if flag.command == "startup"]
    for line in build.effect.tree.lines:
        words += line.words if line.command == "startup" else ()
    startup = dict(option.partition("=")[::2] for option in pair_options(words))
    if chosen := startup.get("--output_base") or startup.get("--output_user_root"):
        return chosen
    if build.host.os == System.MACOS:
        return "/private/var/tmp"
    home = build.host.home_folder()
    if build.host.os == System.WINDOWS:
        return home
    return home and os.path.join(home, ".cache", "bazel")

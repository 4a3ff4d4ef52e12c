"""The memory and cores that a build really has. In a container, /proc shows the whole machine's."""

import math
import os
import posixpath
import re
import sys
from collections.abc import Iterator
from typing import Literal

from tfcfg.base import KIB, MIB, Version
from tfcfg.host import Host
from tfcfg.knowledge.bazel import HAS_RAM_RESOURCES, NAMES_RESOURCES

if sys.platform == "win32":
    import psutil

Limit = int | Literal["auto"]

MIB_PER_JOB = 2048
"""What to allow one compiler. Most files need less, and the largest kernels much more."""


def resolve_jobs(host: Host, jobs: Limit, memory: Limit | None = None) -> int:
    """The number given or, for `auto`, as many jobs as both the cores and `memory` (MiB) feed."""
    if jobs != "auto":
        return jobs
    mib = memory if isinstance(memory, int) else usable_memory(host)
    cores = usable_cores(host)
    return cores if mib is None else max(1, min(cores, mib // MIB_PER_JOB))


def memory_for_bazel(host: Host) -> int:
    """In MiB: what its actions may use, since its own server needs the rest. 0 if unknown."""
    return (usable_memory(host) or 0) * 3 // 4


def memory_option(host: Host, bazel: Version, mib: int) -> str:
    """The option by which this version of Bazel is told how much memory to plan on."""
    if NAMES_RESOURCES.covers(bazel):
        return f"--local_resources=memory={mib}"
    if HAS_RAM_RESOURCES.covers(bazel):
        return f"--local_ram_resources={mib}"
    return f"--local_resources={mib},{usable_cores(host)},1.0"


def usable_memory(host: Host) -> int | None:
    """In MiB: the least of the machine's memory and each cgroup's limit. None if unknown."""
    limits = [_installed_bytes(host)]
    for group in _cgroups(host, "memory"):
        limits += _numbers(host, f"{group}/memory.max", f"{group}/memory.limit_in_bytes")
    return min((limit // MIB for limit in limits if limit), default=None)


def usable_cores(host: Host) -> int:
    """The least of the cores that this process may run on and each cgroup's quota, rounded up."""
    limits = [_allowed_cores(host)]
    for group in _cgroups(host, "cpu"):
        files = ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        # With no quota, `max` or -1 stands in its place and the period is left alone.
        match _numbers(host, *(f"{group}/{name}" for name in files)):
            case [quota, period] if quota and period:
                limits.append(math.ceil(quota / period))
    return min(limits)


def _installed_bytes(host: Host) -> int:
    """Linux is read through the host, which may describe another machine than this one."""
    if total := re.search(r"MemTotal:\s*([0-9]+) kB", host.read_text("/proc/meminfo") or ""):
        return int(total[1]) * KIB
    if sys.platform == "win32":
        return int(psutil.virtual_memory().total)
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def _allowed_cores(host: Host) -> int:
    """This list reflects both `taskset` and a cgroup's cpuset."""
    status = host.read_text("/proc/self/status") or ""
    if allowed := re.search(r"Cpus_allowed_list:\s*([0-9][0-9,-]*)", status):
        spans = re.findall(r"([0-9]+)(?:-([0-9]+))?", allowed[1])
        return sum(int(last or first) - int(first) + 1 for first, last in spans)
    return os.cpu_count() or 1


def _cgroups(host: Host, controller: str) -> Iterator[str]:
    """The folder of this process's group, and of each above it, in cgroup v1 and v2.

    A container often sees its own group at the top, where this walk ends.
    """
    groups = host.read_text("/proc/self/cgroup") or "0::/\n0:cpu:/\n0:memory:/"
    for controllers, path in re.findall(r"(?m)^[0-9]+:([^:\n]*):(/.*)$", groups):
        if not controllers or controller in controllers.split(","):
            top = f"/sys/fs/cgroup/{controller}" if controllers else "/sys/fs/cgroup"
            while path.strip("/"):
                yield top + path
                path = posixpath.dirname(path)
            yield top


def _numbers(host: Host, *paths: str) -> list[int]:
    words = " ".join(host.read_text(path) or "" for path in paths).split()
    return [int(word) for word in words if word.isdecimal()]

import os

import pytest

from tfcfg import Host
from tfcfg.host.resources import resolve_jobs, usable_cores, usable_memory

GIB = 2**30
V2 = {"/proc/self/cgroup": "0::/ci/job\n"}
V1 = {"/proc/self/cgroup": "5:cpu,cpuacct:/docker/1\n4:memory:/docker/1\n"}


class Machine(Host):
    """64 GiB and 32 cores, with these files on top."""

    def __init__(self, files):
        super().__init__(environ={"PATH": ""})
        self.files = {
            "/proc/meminfo": f"MemTotal:  {64 * 2**20} kB\n",
            "/proc/self/status": "Cpus_allowed:\tffffffff\nCpus_allowed_list:\t0-31\n",
            **{f"/sys/fs/cgroup/{k}" if k[0] != "/" else k: str(v) for k, v in files.items()},
        }

    def read_text(self, path):
        return self.files.get(path)


@pytest.mark.parametrize(
    ("files", "gib", "cores"),
    [
        ({}, 64, 32),
        ({**V2, "ci/job/memory.max": "max", "ci/job/cpu.max": "max 100000"}, 64, 32),
        ({**V2, "ci/job/memory.max": 8 * GIB, "ci/job/cpu.max": "250000 100000"}, 8, 3),
        ({**V2, "ci/job/memory.max": 8 * GIB, "ci/memory.max": 4 * GIB}, 4, 32),
        ({"memory.max": 6 * GIB, "/proc/self/status": "Cpus_allowed_list:\t0-3,8\n"}, 6, 5),
        ({**V1, "memory/docker/1/memory.limit_in_bytes": 2**63 - 4096}, 64, 32),
        ({**V1, "memory/memory.limit_in_bytes": 2 * GIB}, 2, 32),
        ({**V1, "cpu/cpu.cfs_quota_us": 200000, "cpu/cpu.cfs_period_us": 100000}, 64, 2),
        ({**V1, "cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}, 64, 32),
    ],
)
def test_the_tightest_limit_counts(files, gib, cores):
    assert (usable_memory(Machine(files)), usable_cores(Machine(files))) == (gib * 1024, cores)


@pytest.mark.parametrize(
    ("files", "jobs", "memory", "expected"),
    [
        ({}, 99, None, 99),
        ({"cpu.max": "400000 100000"}, "auto", None, 4),
        ({"memory.max": 7 * GIB}, "auto", "auto", 3),
        ({"memory.max": GIB}, "auto", None, 1),
        ({}, "auto", 10 * 1024, 5),
    ],
)
def test_auto_is_what_both_cores_and_memory_feed(files, jobs, memory, expected):
    assert resolve_jobs(Machine(files), jobs, memory) == expected


def test_without_proc_the_system_is_asked():
    mac = Machine({"/proc/meminfo": "", "/proc/self/status": ""})
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2**20
    assert (usable_memory(mac), usable_cores(mac)) == (memory, os.cpu_count())

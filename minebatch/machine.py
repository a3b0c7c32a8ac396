"""The cores and memory that this process may use. In a container or a Slurm job, the system reports the host's."""

import math
import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from minebatch.errors import InputError

_MEMBERSHIP, _CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
_THREAD_BYTES = 256 << 20  # of address space: a stack, the allocator's arena, and a workspace
_TRIFLE = 10_000_000  # bytes; asking the system what is free takes longer than most calls that need less


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    granted = _slurm("CPUS_PER_TASK") or _slurm("CPUS_ON_NODE") or cores
    return max(1, min(cores, granted, *_cpu_quotas(), *(room // _THREAD_BYTES for room in _room_under_ulimit())))


def free_memory() -> int:
    """Give the bytes that this process can still take."""
    import psutil  # slow to load, and most runs never ask

    rooms = [psutil.virtual_memory().available, *_room_in_cgroups(), *_room_under_ulimit()]
    cores = _slurm("CPUS_ON_NODE") or _slurm("CPUS_PER_TASK") or 1
    if megabytes := _slurm("MEM_PER_NODE") or _slurm("MEM_PER_CPU") * cores:
        rooms.append((megabytes << 20) - psutil.Process().memory_info().rss)
    return max(0, min(rooms))


def _slurm(name: str) -> int:
    value = os.environ.get(f"SLURM_{name}", "")
    return int(value) if value.isdecimal() else 0


def _room_under_ulimit() -> Iterator[int]:
    if sys.platform == "linux":  # others do not enforce these limits
        import resource

        for kind, use in (resource.RLIMIT_AS, "vms"), (resource.RLIMIT_DATA, "data"):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                import psutil

                yield limit - getattr(psutil.Process().memory_info(), use)


@cache  # since every call of every function asks
def _cpu_quotas() -> list[int]:
    """Give the cores that each group's quota allows. A quota is a time and its period; no limit is "max" or -1."""
    pairs = (_words(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us") for group in _groups("cpu"))
    return [math.ceil(int(pair[0]) / int(pair[1])) for pair in pairs if len(pair) == 2 and pair[0].isdecimal()]


def _room_in_cgroups() -> Iterator[int]:
    for group in _groups("memory"):
        pair = _words(group, "memory.max", "memory.current", "memory.limit_in_bytes", "memory.usage_in_bytes")
        if len(pair) == 2 and pair[0].isdecimal():
            words = _words(group, "memory.stat")
            stat = dict(zip(words[::2], map(int, words[1::2]), strict=True))
            # Cached files count as used, but make way. Version 1 gives the whole group's under `total_`.
            files = sum(stat.get(f"total_{name}", stat.get(name, 0)) for name in ("active_file", "inactive_file"))
            yield int(pair[0]) - int(pair[1]) + files


def _groups(controller: str) -> Iterator[Path]:
    """Give the folders of this process's control group and of those above it, whose limits bind it too.

    Version 2 names no controller. A container may show only the top folder, which is then its own.
    """
    for line in _words(_MEMBERSHIP.parent, _MEMBERSHIP.name):
        controllers, _, path = line.partition(":")[2].partition(":")
        if not controllers or controller in controllers.split(","):
            group = Path(path.lstrip("/"))
            yield from (_CGROUPS / (controllers and controller) / above for above in (group, *group.parents))


def _words(folder: Path, *names: str) -> list[str]:
    """Give the words in those of these files that can be read."""
    paths = (folder / name for name in names)
    return [word for path in paths if os.access(path, os.R_OK) for word in os.fsdecode(path.read_bytes()).split()]


def require_memory(size: int, what: str) -> None:
    """Refuse at once what would otherwise end in swapping or a killed process."""
    if size < _TRIFLE:
        return
    if size > (free := free_memory()):
        raise InputError(f"{what} would take {size / 1e9:,.2f} GB of memory, and only {free / 1e9:,.2f} GB is free")

"""The limits of containers, Slurm and ulimit; and what Windows does differently."""

import os
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import minebatch as mb
from minebatch import machine
from minebatch.files import replacing
from minebatch.settings.values import threads_of

MB = 1 << 20
VERSION_1 = "4:memory:/job/step\n3:cpu,cpuacct:/job/step\n1:name=systemd:/\n0::/\n"


@pytest.fixture
def host(tmp_path, monkeypatch):
    """One of 64 cores with 64,000 MB free. Call it with the files of its control groups."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=64_000 * MB))
    monkeypatch.setattr(psutil.Process, "memory_info", lambda _: SimpleNamespace(rss=100 * MB, vms=900 * MB, data=0))
    monkeypatch.setattr(machine, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "_cpu_quotas", machine._cpu_quotas.__wrapped__)
    monkeypatch.setattr(os, "environ", {})

    def limits(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(str(text))
        return threads_of(None), machine.free_memory() // MB

    return limits


def test_without_limits_the_whole_host_is_used(host):
    assert host({}) == (64, 64_000)
    assert host({"membership": "0::/\n", "cpu.max": "max 100000", "memory.max": "max", "memory.current": 9}) == (
        64,
        64_000,
    )


def test_the_tightest_of_nested_control_groups_binds(host):
    files = {"membership": "0::/job/step\n", "job/cpu.max": "250000 100000", "job/step/cpu.max": "800000 100000"}
    files |= {"job/memory.max": 2000 * MB, "job/memory.current": 1500 * MB}
    files |= {"job/memory.stat": f"anon 5\ninactive_file {300 * MB}\nactive_file {100 * MB}\n"}
    files |= {"job/step/memory.max": 4000 * MB, "job/step/memory.current": 1000 * MB}
    assert host(files) == (3, 900)


@pytest.mark.parametrize("group", ["job/step", "."], ids=["on the host", "in a container"])
def test_version_1_of_control_groups_binds(host, group):
    files = {"membership": VERSION_1, "cpu/job/cpu.cfs_quota_us": -1, "cpu/job/cpu.cfs_period_us": 100_000}
    files |= {f"cpu/{group}/cpu.cfs_quota_us": 50_000, f"cpu/{group}/cpu.cfs_period_us": 100_000}
    files |= {f"memory/{group}/memory.limit_in_bytes": 2000 * MB, f"memory/{group}/memory.usage_in_bytes": 1500 * MB}
    files |= {f"memory/{group}/memory.stat": f"inactive_file 0\ntotal_inactive_file {300 * MB}\n"}
    assert host(files) == (1, 800)


@pytest.mark.parametrize(
    ("granted", "limits"),
    [
        ({"CPUS_PER_TASK": "4", "CPUS_ON_NODE": "8", "MEM_PER_NODE": "1000"}, (4, 900)),
        ({"CPUS_ON_NODE": "8", "MEM_PER_CPU": "500"}, (8, 3900)),
        ({"CPUS_ON_NODE": "128", "MEM_PER_NODE": "0"}, (64, 64_000)),  # --mem=0 asks for all
    ],
)
def test_slurm_binds(host, granted, limits):
    os.environ.update({f"SLURM_{name}": value for name, value in granted.items()})
    assert host({}) == limits


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces it")
def test_ulimit_binds(host, monkeypatch):
    import resource

    monkeypatch.setattr(resource, "getrlimit", lambda kind: (2000 * MB if kind == resource.RLIMIT_AS else -1, -1))
    assert host({}) == (4, 1100)


def test_what_a_limit_leaves_no_room_for_is_refused(host):
    os.environ["SLURM_MEM_PER_NODE"] = "200"
    with pytest.raises(ValueError, match=r"0\.10 GB is free"):
        mb.deal(n=2_000_000)


def test_on_windows_a_file_is_replaced_once_its_reader_has_closed_it(tmp_path, monkeypatch):
    replace, refusals = Path.replace, [PermissionError()] * 3

    def refuse(scratch, path):
        if refusals:
            raise refusals.pop()
        replace(scratch, path)

    monkeypatch.setattr(Path, "replace", refuse)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(time, "sleep", lambda _: None)
    with replacing(tmp_path / "table") as scratch:
        scratch.write_text("whole")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["whole"]

"""A real Dask cluster on loopback."""

import socket
import subprocess
import sys
import threading

import pandas as pd
import pytest
from distributed import Client, LocalCluster
from samples import KILLED, sums, wait_for

import minebatch as mb


@pytest.fixture
def cluster():
    """A scheduler, a client of it, and a way to start workers that are processes of their own."""
    workers = []
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", scheduler_port=0, dashboard_address=None) as local,
        Client(local, set_as_default=False) as client,
    ):

        def start_worker(*flags):
            options = ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--host", "127.0.0.1", *flags]
            command = [sys.executable, "-m", "dask", "worker", local.scheduler_address, *options]
            workers.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            return workers[-1]

        try:
            yield local.scheduler_address, client, start_worker
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_lost_worker_costs_only_time(cluster, tmp_path):
    address, client, start_worker = cluster
    victim, _ = start_worker(), start_worker()
    client.wait_for_workers(2, timeout=120)

    def kill_when_both_have_work():
        wait_for(lambda: all(client.processing().values()))
        victim.kill()

    killer = threading.Thread(target=kill_when_both_have_work)
    killer.start()
    run = {"n": 1_500_000, "rules": ["saturation", "subtraction"]}
    table = mb.simulate(**run, scheduler=address)
    killer.join()
    assert victim.wait(5) == KILLED
    pd.testing.assert_frame_equal(sums(table), sums(mb.simulate(**run)))
    row = mb.simulate(ci=0.01, executor=client.get_executor(), records=tmp_path).iloc[0]
    assert pd.read_parquet(tmp_path)["won"].sum() == row.wins == mb.simulate(ci=0.01)["wins"][0]


def test_a_worker_with_another_version_is_refused(cluster):
    address, client, start_worker = cluster
    start_worker("--preload", "import minebatch; minebatch.__version__ = '0.1'")
    client.wait_for_workers(1, timeout=120)
    for workers in ({"scheduler": address}, {"executor": client.get_executor()}):
        with pytest.raises(RuntimeError, match=r"has minebatch 0\.1 "):
            mb.simulate(n=100, **workers)


def test_an_unreachable_scheduler_is_one_line(cli):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        status, _, message = cli(f"--scheduler 127.0.0.1:{unused.getsockname()[1]}")
    assert (status, message.count("\n")) == (2, 1)
    assert "cannot reach a Dask scheduler" in message

"""Real processes: killed, interrupted, and run side by side."""

import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
from samples import COMMAND, KILLED, ROOT, WINDOWS, run_python, sums, wait_for

import minebatch as mb

ENDLESS = ["--preset", "expert", "--engine", "clue", "--n", "1e12", "--out", "s.parquet", "--records", "r", "--quiet"]
# The command, but for storing first after one second. Only the test of a kill waits for the usual interval.
STORES_SOON = "from minebatch import process; from minebatch.run import sweep; sweep._STORE_SECONDS = 1; process.run()"
# Dies with a chosen file half written. It stores often, so as to get there soon.
DIES_WRITING = """
import os, sys
import minebatch.run.sweep
from minebatch.cli import main

def die(descriptor, calls=[]):
    calls.append(descriptor)
    if len(calls) == int(sys.argv[1]):
        os.ftruncate(descriptor, 100)
        os.kill(os.getpid(), 9)

minebatch.run.sweep._STORE_SECONDS, os.fsync = 0.05, die
main(sys.argv[2:])
"""
# Windows sends Ctrl-C to all the processes of a console, and only one of them can ask for it.
PRESSES_CTRL_C = """
from ctypes import windll
windll.kernel32.FreeConsole()
assert windll.kernel32.AttachConsole({pid})
windll.kernel32.SetConsoleCtrlHandler(None, True)
assert windll.kernel32.GenerateConsoleCtrlEvent(0, 0)
"""
OWN_CONSOLE = {"creationflags": subprocess.CREATE_NO_WINDOW} if WINDOWS else {}


@pytest.fixture(autouse=True)
def children_heed_ctrl_c():
    """Tests that are started in the background inherit an ignored SIGINT, and would pass that on."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def assert_resumes_as_if_unbroken(folder):
    n = int(max(pd.read_parquet(folder / "s.parquet")["n"][0], len(pd.read_parquet(folder / "r")))) + 5000
    resumed = mb.simulate(n=n, out=folder / "s.parquet", records=folder / "r", resume=True)
    pd.testing.assert_frame_equal(sums(resumed), sums(mb.simulate(n=n, records=folder / "unbroken")))
    ours, theirs = (
        pd.read_parquet(folder / name).sort_values("board", ignore_index=True) for name in ("r", "unbroken")
    )
    pd.testing.assert_frame_equal(ours, theirs)


def press_ctrl_c(process):
    if WINDOWS:
        run_python(PRESSES_CTRL_C.format(pid=process.pid))
    else:
        process.send_signal(signal.SIGINT)


@pytest.mark.parametrize(
    ("stop", "status"),
    [
        (subprocess.Popen.kill, KILLED),
        (press_ctrl_c, 130),
        pytest.param(subprocess.Popen.terminate, 130, marks=pytest.mark.skipif(WINDOWS, reason="Windows only kills")),
    ],
    ids=["killed", "Ctrl-C", "terminated"],
)
def test_a_run_that_is_stopped_resumes(tmp_path, stop, status):
    command = COMMAND if status == KILLED else [sys.executable, "-c", STORES_SOON]
    with subprocess.Popen([*command, *ENDLESS], cwd=tmp_path, stderr=subprocess.PIPE, **OWN_CONSOLE) as process:
        try:
            wait_for((tmp_path / "s.parquet").exists)
            stored = pd.read_parquet(tmp_path / "s.parquet")["n"][0]
            time.sleep(0.3)
            stop(process)
            assert process.wait(30) == status
        finally:
            process.kill()  # A failure above would otherwise wait for the end of an endless run.
        assert b"Traceback" not in process.stderr.read()
    assert status == KILLED or pd.read_parquet(tmp_path / "s.parquet")["n"][0] > stored
    assert_resumes_as_if_unbroken(tmp_path)


@pytest.mark.parametrize("fatal_write", [3, 4])  # a part of the records; the summary
def test_a_run_that_is_killed_while_writing_resumes(tmp_path, fatal_write):
    done = subprocess.run([sys.executable, "-c", DIES_WRITING, str(fatal_write), *ENDLESS], cwd=tmp_path)
    assert done.returncode == (9 if WINDOWS else -9)
    assert list(tmp_path.rglob(".*.tmp"))
    assert_resumes_as_if_unbroken(tmp_path)


def test_writers_that_share_files_lose_and_double_nothing(tmp_path):
    code = (
        "import minebatch as mb, sys\n"
        "for k in range(25): mb.simulate(n=50 + k, seed=[0, int(sys.argv[1]) + k], out='s.parquet', records='r')"
    )
    writers = [subprocess.Popen([sys.executable, "-c", code, first], cwd=tmp_path) for first in ("100", "200")]
    assert [writer.wait() for writer in writers] == [0, 0]
    table, records = pd.read_parquet(tmp_path / "s.parquet"), pd.read_parquet(tmp_path / "r")
    assert sorted(table["seed"]) == [0, *range(100, 125), *range(200, 225)]
    assert records.groupby("seed").size().to_dict() == table.set_index("seed")["n"].to_dict()


def test_ctrl_c_stops_a_count_that_would_not_end():
    """The process cannot exit until its worker thread has left the kernel."""
    code = """
import _thread, threading
import minebatch as mb, samples
view, total = samples.lattice(61)
mb.solve(view, total, budget=1000)
threading.Timer(0.2, _thread.interrupt_main).start()
try:
    mb.solve(view[None].repeat(500, axis=0), total, budget=10**12, threads=1)
except KeyboardInterrupt:
    print("stopped")
"""
    assert run_python(code, cwd=ROOT / "tests") == "stopped\n"


def test_help_loads_no_numba_and_a_run_no_pandas(tmp_path):
    code = """
import contextlib, sys
from minebatch.cli import main
from minebatch.studies import COMMANDS, import_all
import_all()
for command in COMMANDS:
    with contextlib.suppress(SystemExit):
        main([command, "--help"])
assert not {"numba", "subprocess", "minebatch.formats.text", "minebatch.display.diagram"} & sys.modules.keys()
assert main(["--n", "10"]) == main(["--n", "20", "--records", "r"]) == 0
assert "pandas" not in sys.modules
"""
    assert "--first-click" in run_python(code, cwd=tmp_path)

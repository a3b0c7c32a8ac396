"""Standard streams that fail, and Ctrl-C at awkward times."""

import errno
import io
import os
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
from samples import COMMAND, WINDOWS

import minebatch as mb
from minebatch import cli, process
from minebatch.run.progress import Progress

# Ctrl-C comes while a module is being imported, which turns it into an error of its own, as numpy's C code does.
STOPPED_STARTING = """
import runpy, signal, sys

class Finder:
    def find_spec(name, *_, wanted=sys.argv.pop(1)):
        if name == wanted:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise ImportError from None

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder)
runpy.run_module("minebatch", run_name="__main__")
"""
# Popen always gives a process all three streams, so on Windows, which has no sh, we ask the system itself.
STARTS_WITH_ONLY_STDERR = """
import _winapi as api, subprocess, sys
streams = subprocess.STARTUPINFO(dwFlags=api.STARTF_USESTDHANDLES, hStdError=api.GetStdHandle(api.STD_ERROR_HANDLE))
child = api.CreateProcess(None, subprocess.list2cmdline(sys.argv[1:]), None, None, True, 0, None, None, streams)[0]
api.WaitForSingleObject(child, api.INFINITE)
sys.exit(api.GetExitCodeProcess(child))
"""
WITHOUT_STREAMS = [sys.executable, "-c", STARTS_WITH_ONLY_STDERR] if WINDOWS else ["sh", "-c", '"$@" <&- >&-', "sh"]


class Failing(io.RawIOBase):
    def __init__(self, number):
        self.number = number

    def write(self, _):
        raise OSError(self.number, os.strerror(self.number))


def stream_over(raw):
    return SimpleNamespace(buffer=raw, encoding="cp1252", line_buffering=True)


@pytest.fixture
def run_chatty(monkeypatch):
    """Run a command that prints on both streams before its last piece of work. Give the status and the messages."""
    finished = []

    def chatty(_):
        print("a result for Zoë and 雷")
        print("a note", file=sys.stderr)
        finished.append(True)
        return 0

    def run(out, err):
        monkeypatch.setattr(cli, "main", chatty)
        monkeypatch.setattr(sys, "stdout", stream_over(out))
        monkeypatch.setattr(sys, "stderr", stream_over(err))
        monkeypatch.setattr("logging.Logger.addHandler", lambda *_: None)
        status = process._run_command()
        assert finished
        return status

    return run


def test_readers_that_leave_do_not_stop_the_work(run_chatty):
    assert run_chatty(Failing(errno.EPIPE), Failing(errno.EPIPE)) == 0


def test_results_that_cannot_be_written_are_a_failure(run_chatty):
    messages = io.BytesIO()
    assert run_chatty(Failing(errno.ENOSPC), messages) == 1
    assert messages.getvalue().splitlines()[1].startswith(b"minebatch: cannot write to standard output: No space")


def test_letters_that_the_code_page_lacks_are_written_as_escapes(run_chatty):
    out = io.BytesIO()
    assert run_chatty(out, io.BytesIO()) == 0
    assert out.getvalue().splitlines() == [b"a result for Zo\xeb and \\u96f7"]


def test_windows_gets_colour_and_its_own_error_for_a_closed_pipe(run_chatty, monkeypatch):
    calls = []
    monkeypatch.setitem(sys.modules, "colorama", SimpleNamespace(just_fix_windows_console=lambda: calls.append(1)))
    monkeypatch.setattr(sys, "platform", "win32")
    assert run_chatty(Failing(errno.EINVAL), io.BytesIO()) == 0 and calls


def test_a_real_run_outlasts_a_closed_pipe_and_closed_streams(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    line = [*WITHOUT_STREAMS, *COMMAND, "generate", "--preset", "beginner", "--out", "g.npy"]
    assert subprocess.run(line, cwd=tmp_path, stderr=writer).returncode == 0
    os.close(writer)
    assert len(mb.read(tmp_path / "g.npy")) == 1


def test_output_that_was_closed_from_the_start_gets_one_line():
    done = subprocess.run([*WITHOUT_STREAMS, *COMMAND, "--version"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "minebatch: cannot write to standard output: Bad file descriptor\n")


@pytest.mark.parametrize("module", ["argparse", "numpy"])
def test_ctrl_c_during_start_up_gets_one_line(module, tmp_path):
    done = subprocess.run([sys.executable, "-c", STOPPED_STARTING, module], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr.splitlines()) == (130, [b"minebatch: interrupted"])


def test_numba_without_its_compiler_is_refused_in_one_line(tmp_path):
    done = subprocess.run(COMMAND, cwd=tmp_path, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, capture_output=True)
    assert done.returncode == 2 and done.stderr.count(b"\n") == 1 and b"NUMBA_DISABLE_JIT" in done.stderr


def play_progress(monkeypatch, seconds):
    """Of a run that compiles for 20 seconds, and then works for so many."""
    clock = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    with Progress(quiet=False) as progress:
        for clock[0] in range(20 + seconds):
            progress.show(max(clock[0] - 19, 0), 1, "some boards")


@pytest.mark.parametrize(("seconds", "lines"), [(4, 0), (10, 1), (600, 11)])
def test_a_log_gets_progress_only_from_a_long_run(monkeypatch, capsys, seconds, lines):
    play_progress(monkeypatch, seconds)
    assert capsys.readouterr().err.count("some boards") == lines


def test_progress_goes_on_when_nobody_reads_it(monkeypatch):
    tries = []

    def write(text):
        tries.append(text)
        raise BrokenPipeError

    monkeypatch.setattr(sys, "stderr", SimpleNamespace(isatty=lambda: False, write=write))
    play_progress(monkeypatch, 600)
    assert len(tries) == 11

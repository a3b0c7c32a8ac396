"""The compile cache, which must never be the reason for a failure."""

import errno
import logging
import os
import shutil
import subprocess
import sys
import time
from importlib.machinery import PathFinder
from pathlib import Path

import pytest
from numba.core import config
from samples import ROOT, run_python

from minebatch.kernel.compiler import cache, loader
from minebatch.kernel.compiler.emit import Code


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty cache. Its other two places are `package` and `home`, beside it."""
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path / "chosen"))
    monkeypatch.setattr(cache, "__file__", str(tmp_path / "package/compiler/cache.py"))
    monkeypatch.setattr(cache, "user_cache_dir", lambda *_: tmp_path / "home")
    for state in "folders", "_delete_unused":
        monkeypatch.setattr(cache, state, getattr(cache, state).__wrapped__)
    monkeypatch.setattr(cache, "unsaved", [])
    monkeypatch.setattr(loader, "loaded", {})
    monkeypatch.setattr(loader, "built", [])
    return tmp_path / "chosen/minebatch-compiled"


def compiles(symbol, needs=()):
    """Whether a new process would have to compile this."""
    loader.loaded.clear()
    loader.built.clear()
    code = Code(symbol, None, needs, bitcode=symbol.encode() * 9000)
    assert loader.obtain(symbol, lambda: code) == code
    return bool(loader.built)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data, other: b"",
        lambda data, other: data[:-1],
        lambda data, other: data[:4096] + bytes(4096) + data[8192:],
        lambda data, other: other,
    ],
    ids=["empty", "cut", "zeroed", "swapped"],
)
def test_a_damaged_entry_is_a_miss_and_is_mended(folder, damage):
    assert [compiles("a"), compiles("b"), compiles("a")] == [True, True, False]
    (folder / "a.nbc").write_bytes(damage((folder / "a.nbc").read_bytes(), (folder / "b.nbc").read_bytes()))
    assert [compiles("a"), compiles("a")] == [True, False]


def test_the_cache_is_never_taken_for_the_package(folder):
    assert compiles("a") and PathFinder.find_spec("minebatch", [str(folder.parent)]) is None


def test_code_is_notloaded_without_all_that_it_calls(folder):
    assert compiles("c") and compiles("b", ("c",)) and compiles("a", ("b",))
    assert not compiles("a", ("b",)) and list(loader.loaded) == ["c", "b", "a"]
    (folder / "c.nbc").unlink()
    assert compiles("a", ("b",))


def test_a_full_disk_costs_one_line_and_leaves_nothing(folder, monkeypatch, caplog):
    def fill(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill)
    assert compiles("a") and compiles("b")
    assert len(caplog.messages) == 1 and not list(folder.iterdir())


def test_a_warm_cache_that_is_read_only_is_used_and_another_takes_what_is_new(folder, tmp_path, monkeypatch, caplog):
    assert compiles("a")
    touch = Path.touch

    def refuse(path):
        """Permissions do not bind root. As on Windows, `os.access` sees nothing amiss."""
        if path.parent != tmp_path / "home":
            raise PermissionError
        touch(path)

    monkeypatch.setattr(Path, "touch", refuse)
    assert [compiles("a"), compiles("b"), compiles("b")] == [False, True, False]
    assert [path.name for path in (tmp_path / "home").iterdir()] == ["b.nbc"] and not caplog.messages


def test_a_relative_folder_stays_where_it_was_at_the_import(tmp_path):
    code = """
import os, minebatch
os.mkdir("elsewhere")
os.chdir("elsewhere")
from minebatch.kernel.compiler import cache
cache.write_entry("a", 1)
os.chdir(os.path.dirname(minebatch.__file__))
print(cache.read_entry("a"))
"""
    assert run_python(code, tmp_path, NUMBA_CACHE_DIR="near").strip() == "1"
    assert [*tmp_path.rglob("*.nbc")] == [tmp_path / "near/minebatch-compiled/a.nbc"]


def test_with_nowhere_to_write_one_line_says_what_to_set(folder, tmp_path, caplog):
    for place in "chosen", "package", "home":
        (tmp_path / place).touch()  # a file in the way stops even root
    assert compiles("a") and compiles("a")
    assert len(caplog.messages) == 1 and "set NUMBA_CACHE_DIR" in caplog.messages[0]


def test_entries_that_lie_unused_are_deleted(folder):
    assert compiles("used") and compiles("unused")
    (folder / "left.tmp").touch()
    (folder / "not ours").touch()
    for path in folder.iterdir():
        os.utime(path, (time.time() - 31 * 24 * 3600,) * 2)
    assert not compiles("used") and compiles("new")
    assert sorted(path.name for path in folder.iterdir()) == ["new.nbc", "not ours", "used.nbc"]


@pytest.mark.parametrize(
    "setting", ["numba.__version__", "llvmlite.__version__", "numba.config.BOUNDSCHECK", "numba.config.CPU_NAME"]
)
def test_another_toolchain_has_other_entries(setting, monkeypatch):
    monkeypatch.setattr(loader, "_toolchain", loader._toolchain.__wrapped__)
    usual = loader.symbol_for("a")
    monkeypatch.setattr(setting, "other")
    assert loader.symbol_for("a") != usual


def test_compiling_is_mentioned_once_and_only_after_a_moment(folder, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "minebatch")
    monkeypatch.setattr(loader, "_stopwatch", loader._Stopwatch())
    clock = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])

    def slowly():
        clock[0] += 0.6
        return Code(str(clock[0]), None, ())

    mentions = []
    for _ in range(5):
        clock[0] += 100  # the time between compiles does not count
        loader.obtain(str(clock[0] + 0.6), slowly)
        mentions.append(len(caplog.messages))
    assert mentions == [0, 1, 1, 1, 1]


def test_first_runs_at_once_share_a_cache_that_follows_the_sources_and_not_their_path(tmp_path):
    def start(place, *numbers):
        code = (
            "from minebatch.kernel.compiler import loader\nfrom caller import twice\n"
            f"print(*map(twice, {numbers}), 'compiled' if loader.built else 'loaded')"
        )
        settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONPATH": "", "PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.Popen(
            [sys.executable, "-c", code], cwd=place, env=settings, stdout=subprocess.PIPE, text=True
        )

    here, there = tmp_path / "here", tmp_path / "there"
    shutil.copytree(ROOT / "minebatch", here / "minebatch", ignore=shutil.ignore_patterns("__pycache__"))
    kernel = "from minebatch.kernel.jit import kernel\n@kernel\n"
    (here / "minebatch/callee.py").write_text(kernel + "def step(x): return x + 1")
    (here / "caller.py").write_text(f"from minebatch.callee import step\n{kernel}def twice(x): return step(step(x))")
    assert [run.communicate()[0] for run in (start(here, 1), start(here, 0.5))] == ["3 compiled\n", "2.5 compiled\n"]
    here.rename(there)
    assert start(there, 1, 0.5).communicate()[0] == "3 2.5 loaded\n"
    (there / "minebatch/callee.py").write_text(kernel + "def step(x): return x + 2")
    assert start(there, 1).communicate()[0] == "5 compiled\n"

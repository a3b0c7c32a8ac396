"""scripts/setup, and storing where the file system has no locks."""

import errno
import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from samples import ROOT

import minebatch as mb

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these need sh and flock")

# It stands in for the Python of a venv without pip, and notes what it is asked.
PYTHON = """#!/bin/sh
echo "$2" >> asked
case $2 in ensurepip) touch has_pip;; pip) test -f has_pip;; esac
"""


def test_setup_gives_pip_to_a_venv_that_lacks_it_and_keeps_the_rest(tmp_path):
    (tmp_path / ".venv/bin").mkdir(parents=True)
    (tmp_path / "scripts").mkdir()
    shutil.copy(ROOT / "scripts/setup", tmp_path / "scripts")
    (tmp_path / "pyproject.toml").touch()
    (python := tmp_path / ".venv/bin/python").write_text(PYTHON)
    python.chmod(0o755)
    subprocess.run(["sh", tmp_path / "scripts/setup"], check=True, env={"PATH": os.environ["PATH"]})
    assert python.read_text() == PYTHON
    assert (tmp_path / "asked").read_text().split() == ["pip", "ensurepip", "pip"]


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS])
def test_without_locks_a_run_is_stored_with_a_warning(tmp_path, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr("fcntl.flock", refuse)
    with pytest.warns(UserWarning, match="has no file locks"):
        mb.simulate(n=10, out=tmp_path / "rates.parquet")
    assert pd.read_parquet(tmp_path / "rates.parquet")["n"].tolist() == [10]

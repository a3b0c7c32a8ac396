"""scripts/setup, and storing where the file system has no locks."""

import os
import shutil
import subprocess
import sys

import pytest
from samples import ROOT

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
    assert (tmp_path / "asked").read_text().split() == ["pip", "ensurepip", "pip", "compileall"]

import gc
import shlex

import pytest
from hypothesis import HealthCheck, settings

from minebatch.cli import main

# Seeded, so that a failure repeats; no deadline, because the first example compiles kernels.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Python would search all that numba and pandas have loaded for garbage, over and over."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Run a command line in an empty folder, and give its status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        words = shlex.shlex(line, posix=True)
        words.whitespace_split, words.commenters = True, ""
        words.escape = ""  # A backslash is part of a path on Windows.
        return main(list(words)), *capsys.readouterr()

    return run

"""Inputs for tests, and ways to run the command."""

import os
import subprocess
import sys
import time
from pathlib import Path

import naive
import numpy as np
from hypothesis import strategies as st

from minebatch.store.table import Key

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "minebatch"]
WINDOWS = sys.platform == "win32"
KILLED = 1 if WINDOWS else -9  # the status of a process after Popen.kill


@st.composite
def games(draw, heights, widths, densities=(0.03, 0.1, 0.14, 0.18, 0.22, 0.3)):
    """A layout and a start cell, which is mostly a zero so that the game gets going."""
    shape = draw(heights), draw(widths)
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    layout = random.random(shape) < draw(st.sampled_from(densities))
    row, col = (int(random.integers(side)) for side in shape)
    if random.random() < 0.9:
        layout[max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2] = False
    return layout, (row, col)


@st.composite
def small_positions(draw, most_hidden=12, wraps=False):
    """A view that is small enough for brute force, and its true mine total."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = int(random.integers(1, 5)), int(random.integers(1, 7))
    shape = (3 + shape[0] // 2, 3 + shape[1] // 2) if wraps else shape
    cells = [divmod(int(cell), shape[1]) for cell in random.permutation(shape[0] * shape[1])]
    hidden = cells[: max(min(most_hidden, len(cells)) - int(random.integers(4)), 0)]
    layout = np.zeros(shape, bool)
    for cell in hidden:
        layout[cell] = random.random() < 0.35
    return naive.view_of(layout, cells[len(hidden) :], wraps), int(layout.sum())


def parse(*rows):
    return np.array([[{".": -1, "F": -2}.get(cell) or int(cell) for cell in row] for row in rows], np.int8)


def lattice(side, seed=0):
    """Clues on every other row and column: the worst case for counting."""
    layout = np.random.default_rng(seed).random((side, side)) < 0.45
    layout[::2, ::2] = False
    return naive.view_of(layout, [(r, c) for r in range(0, side, 2) for c in range(0, side, 2)]), int(layout.sum())


def run_python(code, cwd=None, **environment):
    settings = os.environ | {"PYTHONIOENCODING": "utf-8"} | environment
    done = subprocess.run([sys.executable, "-c", code], cwd=cwd, env=settings, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def sums(table):
    """A summary table without what may differ between two runs of the same boards."""
    table = table.drop(columns=["seconds", "written_at"]).sort_index(axis=1)
    return table.sort_values(list(Key._fields), ignore_index=True)

"""`method="walk"` gives exactly uniform boards where those are affordable, and else warns if walks miss some."""

import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import minebatch as mb
from minebatch.studies.generate import search, walk


@pytest.fixture
def never_walk(monkeypatch):
    monkeypatch.setattr(walk.Walk, "make", lambda *_: pytest.fail("it walked"))


def true_chances(size, mines, start, rules="overlap", first_click="zero", grade=None, bbbv=(0, 99)):
    """Each qualifying layout's chance, from the definitions of the first clicks."""
    width, height = map(int, size.split("x"))
    reach = {"zero": 1, "safe": 0, "xp": -1}[first_click]
    cells = [cell for cell in range(width * height) if abs(np.subtract(divmod(cell, width), start)).max() > reach]
    every = np.array(list(combinations(cells, mines)))
    layouts, place = np.zeros((len(every), width * height), bool), start[0] * width + start[1]
    np.put_along_axis(layouts, every, True, axis=1)
    moved = np.flatnonzero(layouts[:, place])
    layouts[moved, layouts[moved].argmin(axis=1)], layouts[moved, place] = True, False
    games = mb.play(layouts.reshape(-1, height, width), start=start, rules=rules)
    keep = ((games["grade"] == grade) if grade else games["won"]) & games["bbbv"].between(*bbbv)
    counts = Counter(layout.tobytes() for layout in layouts[keep.to_numpy()])
    return {layout: count / counts.total() for layout, count in counts.items()}


def assert_uniform(settings):
    chances = true_chances(**settings)
    n = 20 * len(chances) + 1000
    seen = Counter(board.tobytes() for board in np.asarray(mb.generate(**settings, n=n, method="walk", seed=1)))
    assert seen.keys() == chances.keys()
    spread = sum((seen[layout] - n * chance) ** 2 / (n * chance) for layout, chance in chances.items())
    assert spread < len(chances) + 4 * math.sqrt(2 * len(chances))


SPLIT = [
    {"size": "8x3", "mines": 9, "start": (1, 0), "rules": "saturation"},
    {"size": "6x4", "mines": 8, "start": (0, 0), "grade": "overlap", "bbbv": (2, 5)},
    {"size": "5x5", "mines": 16, "start": (0, 2), "rules": "saturation"},
    {"size": "5x4", "mines": 6, "start": (0, 0), "rules": "zero", "first_click": "safe"},
    {"size": "4x4", "mines": 6, "start": (3, 3), "first_click": "xp"},
    {"size": "4x4", "mines": 3, "start": (0, 0), "rules": "exact", "first_click": "safe"},  # One is won without a zero.
]


@pytest.mark.parametrize("settings", SPLIT, ids=str)
def test_small_boards_are_uniform(never_walk, settings):
    assert_uniform(settings)


@pytest.mark.parametrize("settings", SPLIT, ids=str)
def test_boards_drawn_from_all_the_layouts_are_uniform(never_walk, monkeypatch, settings):
    monkeypatch.setattr(search._Stages, "sift", lambda *_: None)
    assert_uniform(settings)


@pytest.mark.parametrize(
    "settings",
    [
        {"size": "30x3", "mines": 14, "rules": "saturation"},
        {"size": "8x8", "mines": 22, "first_click": "safe"},
        {"size": "9x9", "mines": 9, "rules": "zero"},
        {"size": "9x9", "mines": 0},
        {"size": "30x16", "mines": 99},
    ],
    ids=str,
)
def test_boards_that_rejection_can_afford_are_its_own(never_walk, settings):
    sifted = mb.generate(**settings | {"first_click": "zero"}, n=20, seed=2)
    assert np.array_equal(mb.generate(**settings, n=20, method="walk", seed=2).packed, sifted.packed)


@pytest.mark.filterwarnings("ignore:a walk misses")
@pytest.mark.parametrize(
    ("settings", "stage"),
    [
        ({"size": "6x4", "mines": 8, "start": (0, 0), "grade": "overlap", "bbbv": 3}, "draw_from_all"),
        ({"size": "12x4", "mines": 18, "start": (1, 0), "tries": 100_000}, "walk_to_the_rest"),
        ({"size": "9x9", "mines": 35, "bbbv": "0:22", "tries": 8000, "walk_length": 4}, "walk_to_the_rest"),
    ],
    ids=str,
)
def test_a_change_of_stage_depends_on_neither_the_threads_nor_n(monkeypatch, settings, stage):
    def made(n, threads):
        return mb.generate(**settings, n=n, method="walk", seed=1, threads=threads)

    boards = made(40, 1)
    assert (boards.index.tolist(), boards.seed) == (list(range(40)), 1)
    assert np.array_equal(made(40, 3).packed, boards.packed) and np.array_equal(made(25, 2).packed, boards.packed[:25])
    counts, later = [], getattr(search._Stages, stage)
    monkeypatch.setattr(search._Stages, stage, lambda found, *more: counts.append(found.count) or later(found, *more))
    made(25, 1)
    assert 0 < counts[0] < 25  # so two stages had a part in those that were compared


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"size": "9x9", "mines": 22, "rules": "zero"}, "under these rules"),
        ({"size": "30x3", "mines": 26, "rules": "saturation", "start": (1, 0)}, "narrow"),
        ({"size": "30x4", "mines": 45}, "narrow"),
        ({"size": "9x9", "mines": 36, "rules": "saturation", "start": (4, 0)}, "crowded"),
        ({"size": "9x9", "mines": 44}, "crowded"),
        ({"size": "9x9", "mines": 30, "bbbv": (5, 8)}, "rare grade or 3BV"),
        ({"size": "12x12", "mines": 50, "grade": "exact", "bbbv": (0, 30)}, "rare grade or 3BV"),
    ],
    ids=str,
)
def test_a_walk_that_may_miss_boards_is_warned_of(settings, cause):
    with pytest.warns(UserWarning, match=f"a walk misses.*{cause}.*far from uniform") as told:
        mb.generate(**settings, n=2, method="walk", seed=1, tries=100_000)
    assert told[0].filename == __file__

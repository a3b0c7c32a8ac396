import logging
import math
from collections import Counter
from itertools import combinations

import naive
import numpy as np
import pytest

import minebatch as mb
from minebatch.studies.generate import search, sieve, walk


@pytest.fixture
def always_walk(monkeypatch):
    """Or boards that are easy to come upon would be found by sifting."""
    monkeypatch.setattr(walk, "_FIRST_DEALS", 0)
    for stage in "sift", "draw_from_all":
        monkeypatch.setattr(search._Stages, stage, lambda *_: None)


@pytest.mark.parametrize(
    "settings",
    [
        {"size": "30x16", "mines": 170, "rules": "overlap"},
        {"size": "40x9", "mines": 110, "rules": "subtraction", "start": "corner"},
        {"size": "9x9", "mines": 35, "rules": "saturation", "first_click": "safe"},
        {"size": "9x9", "mines": 35, "rules": "exact"},
        {"size": "9x9", "mines": 38, "rules": "overlap", "topology": "torus"},
        {"size": "16x16", "mines": 20, "rules": "zero"},
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore:a walk misses")
def test_each_board_has_its_mines_and_is_won_from_clues_alone(always_walk, settings):
    boards = mb.generate(**settings, n=4, method="walk", seed=1)
    assert np.asarray(boards).sum(axis=(1, 2)).tolist() == [settings["mines"]] * 4
    games = mb.play(boards, rules=settings["rules"], engine="clue")
    assert games["won"].all() and games["grade"].tolist() == boards.grade.tolist()


@pytest.mark.parametrize("grade", naive.RUNGS[1:])
@pytest.mark.filterwarnings("ignore:a walk misses")
def test_a_steered_walk_meets_a_grade_and_a_3bv(always_walk, monkeypatch, grade):
    monkeypatch.setattr(search._Stages, "sift_walks", lambda *_: None)
    games = mb.play(mb.generate("9x9", 30, 5, method="walk", grade=grade, bbbv="20:24", seed=2), rules="exact")
    assert set(games["grade"]) == {grade} and games["bbbv"].between(20, 24).all()


def test_a_board_depends_only_on_the_seed_and_its_place():
    def made(n, threads, seed=3, **more):
        return mb.generate("9x9", 35, n, method="walk", seed=seed, threads=threads, **more).packed

    boards = made(30, 1)
    assert np.array_equal(boards, made(30, 3)) and np.array_equal(boards[:7], made(7, 2))
    others = [*boards, *made(5, 1, seed=4), *made(5, 1, walk_length=20)]
    assert len({board.tobytes() for board in others}) == 40


@pytest.mark.filterwarnings("ignore:a walk misses")
def test_a_tiny_board_is_uniform_over_the_layouts_that_qualify(always_walk):
    winners = set()
    for mines in combinations([cell for cell in range(16) if cell not in (0, 1, 4, 5)], 3):
        layout = np.isin(np.arange(16), mines).reshape(4, 4)
        if (naive.play(layout, (0, 0), "overlap") != -1).all():
            winners.add(layout.tobytes())
    boards = mb.generate("4x4", 3, 2000, start="corner", method="walk", seed=3, threads=1)
    seen, mean = Counter(board.tobytes() for board in np.asarray(boards)), len(boards) / len(winners)
    assert seen.keys() == winners
    assert sum((count - mean) ** 2 / mean for count in seen.values()) < len(winners) + 4 * math.sqrt(2 * len(winners))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("settings", [{}, {"first_click": "xp"}, {"grade": "overlap", "bbbv": "22:"}], ids=str)
def test_walked_boards_look_like_sifted_ones(always_walk, settings):
    def measures(method, n):
        boards = mb.generate("9x9", 24, n, method=method, seed=5, **settings)
        mines = np.asarray(boards)
        pairs = (mines[:, 1:] & mines[:, :-1]).sum(axis=(1, 2))
        return np.array([mb.play(boards)["bbbv"], mines[:, 1:-1, 1:-1].sum(axis=(1, 2)), pairs, mines[:, 0, 0]])

    walked, sifted = measures("walk", 500), measures("rejection", 3000)
    errors = (walked.mean(axis=1) - sifted.mean(axis=1)) / (sifted.std(axis=1) * math.sqrt(1 / 500 + 1 / 3000))
    assert abs(errors).max() < 4


def test_a_walk_that_hardly_moves_is_warned_of(monkeypatch):
    monkeypatch.setattr(search, "sampling_fault", lambda *_: "")
    with pytest.warns(UserWarning, match="kept only.*far from uniform"):
        mb.generate("40x3", 44, method="walk", rules="saturation", seed=1, walk_length=1)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--mines 400 --method walk --timeout 0.3", "--timeout 0.3 ran out"),
        ("--mines 200 --timeout 0.3", "try --method walk"),
        ("--mines 200 --tries 1000", "try --method walk"),
        ("--size 9x9 --mines 30 --bbbv 80:81 --method walk --tries 20000", "there may be none"),
        ("--size 5x5 --mines 6 --bbbv 30 --method walk", "none qualifies"),
        ("--method walk --placement independent --density 0.3", "number of mines fixed"),
        ("--method walk --size 600x600 --density 0.3", "up to 262,144 cells"),
        ("--walk-length 5", "needs --method walk"),
        ("--timeout 0", "above 0"),
    ],
)
def test_a_hopeless_request_is_one_line_and_no_file(cli, tmp_path, flags, cause):
    status, out, message = cli(f"generate {flags} --out boards.parquet --quiet")
    assert (status, out, message.count("\n"), list(tmp_path.iterdir())) == (2, "", 1, [])
    assert cause in message


def test_sifting_names_the_walk_once_while_its_odds_are_poor(monkeypatch, caplog):
    monkeypatch.setattr(sieve, "_HINT_SECONDS", 0)
    with caplog.at_level(logging.WARNING, "minebatch"):
        mb.generate(n=5000, seed=0)
        assert not caplog.messages
        with pytest.raises(ValueError, match="too rare"):
            mb.generate(mines=200, tries=300_000)
    assert ["method='walk'" in message for message in caplog.messages] == [True]

"""Win chances by rollouts, and the reasons why there is none."""

import json

import naive
import numpy as np
import pytest
from samples import ROOT, parse

import minebatch as mb

OPENING = np.pad([[1]], (0, 8), constant_values=-1)


@pytest.fixture
def no_search(monkeypatch):
    monkeypatch.setattr("minebatch.player.solving.advice._MOVE_WORK", 0)


@pytest.mark.parametrize(
    ("rows", "total", "topology"), [((".F..", ".2..", "...."), 3, "square"), (("2...", "....", "...."), 3, "torus")]
)
def test_rollouts_find_the_exact_chances_and_their_differences(rows, total, topology, no_search):
    """So few layouts are left that best plays on perfectly."""
    view = parse(*rows)
    exact = {
        cell: float(wins) for cell, wins in naive.perfect_play(np.maximum(view, -1), total, topology == "torus").items()
    }
    found = mb.solve(view, total, topology=topology, move=(2, 3), rollouts=10_000)
    for move in (found.guess, *found.guess.runners_up, found.move):
        tried, difference = move.rollouts, exact[move.cell] - exact[found.guess.cell]
        # An interval's whole width is four standard errors.
        assert abs(move.win_chance - exact[move.cell]) < tried.ci_high - tried.ci_low < 0.02
        assert abs(tried.difference - difference) <= tried.difference_high - tried.difference_low < 0.04
        assert tried.difference == pytest.approx(move.win_chance - found.guess.win_chance)
        assert move.why_no_win_chance is None


def test_rollouts_are_the_games_of_best_on_sampled_layouts_however_they_are_cut_up(monkeypatch):
    plain = mb.solve(OPENING, 10).guess
    monkeypatch.setattr("minebatch.studies.solve.rollouts._CELLS_AT_ONCE", 81 * 70)
    advice = mb.solve(OPENING, 10, rollouts=200, seed=5).guess
    assert (advice.cell, advice.reason) == (plain.cell, plain.reason)
    for move in (advice, advice.runners_up[-1]):
        games = mb.Games(mb.sample(OPENING, 10, n=200, seed=5), views=OPENING)
        games.open(np.full(200, 9 * move.cell[0] + move.cell[1]))
        assert move.win_chance == mb.play(games, guess="best")["won"].mean()


def test_a_finished_search_needs_no_rollouts():
    advice = mb.solve(ROOT / "docs/examples/guess.mine", rollouts=10).guess
    assert (advice.win_chance, advice.rollouts, advice.why_no_win_chance) == (285 / 360, None, None)


@pytest.mark.parametrize(
    ("view", "given", "cause"),
    [(OPENING, {"mines": 10}, "20,000 layouts"), (OPENING, {"density": 0.1}, "mine total"),
     (OPENING, {"density": 0.1, "open_edges": "right"}, "whole board"),
     (parse("1..", "..."), {"mines": 2}, "limit of work"), (parse("1..", "..."), {"mines": 1}, "no cell is safe")],
)  # fmt: skip
def test_a_missing_win_chance_has_its_reason(view, given, cause, no_search):
    found = mb.solve(view, move=(1, 1), **given)
    for move in [found.move, *([found.guess, *found.guess.runners_up] if found.guess else [])]:
        assert move.win_chance is None and cause in move.why_no_win_chance


def test_the_command_gives_the_intervals_or_the_reason(cli):
    mb.write(mb.Position(OPENING, 10), "opening.mine")
    assert "--rollouts N gives an estimate" in cli("solve opening.mine")[1]
    out = cli("solve opening.mine --rollouts 50")[1]
    assert (out.count("of 50 rollouts"), out.count("points on the recommended guess")) == (
        4,
        3,
    ) and "missing" not in out
    move = json.loads(cli("solve opening.mine --rollouts 50 --move 1,1 --json")[1])["move"]
    assert move["rollouts"]["ci_low"] < move["win_chance"] < move["rollouts"]["ci_high"]


@pytest.mark.parametrize("given", [{"rollouts": 0}, {"mines": None}, {"hint": True}, {"rules": "overlap"}])
def test_rollouts_that_cannot_be_played_are_refused(given):
    with pytest.raises(ValueError, match="rollouts"):
        mb.solve(OPENING, **{"mines": 10, "rollouts": 10} | given)

"""Positions that are cut from a larger board, and the other ways to give a mine total."""

import json
from fractions import Fraction
from pathlib import Path

import naive
import numpy as np
import pytest
from samples import parse

import minebatch as mb
from minebatch.board.geometry import Size
from minebatch.board.position import EDGES
from minebatch.settings.ranges import PRESETS


def cut_positions(count):
    """Each is a part of a 4x4 board with 4 mines, its open edges, and the board with all else hidden."""
    rng = np.random.default_rng(0)
    for _ in range(count):
        layout = rng.permutation(16).reshape(4, 4) < 4
        top, bottom, left, right = cuts = rng.integers(0, 2, 4).tolist()
        own, whole = np.s_[top : 4 - bottom, left : 4 - right], np.full((4, 4), -1)
        whole[own] = naive.view_of(layout, naive.cells_of(~layout & (rng.random((4, 4)) < 0.75)))[own]
        if (whole < 0).sum() <= 11:
            yield own, [edge for edge, cut in zip(EDGES, cuts, strict=True) if cut], whole


def test_a_part_is_solved_as_by_listing_the_layouts_of_a_board_around_it(monkeypatch):
    monkeypatch.setitem(PRESETS, "tiny", (Size(4, 4), 4))
    for own, edges, whole in cut_positions(60):
        for total, given in [(None, {"density": 0.25}), (4, {"preset": "tiny"})]:
            layouts = naive.layouts_fitting(whole, total)
            weights = [Fraction(1, 3) ** len(mines) for mines in layouts]
            chances = np.full((4, 4), np.nan)
            for cell in naive.cells_of(whole < 0):
                chances[cell] = sum(w for w, mines in zip(weights, layouts, strict=True) if cell in mines) / sum(
                    weights
                )
            found, chances = mb.solve(whole[own], open_edges=edges, explain=True, **given), chances[own]
            np.testing.assert_allclose(found.probability, chances)
            assert np.array_equal(found.safe, chances == 0) and np.array_equal(found.mines, chances == 1)
            assert {cell for step in found.steps for cell in step.safe} == naive.cells_of(found.safe)
            steps = mb.hint(whole[own], open_edges=edges, **given)
            assert bool(steps and steps[-1].safe) == found.safe.any()
            if edges and found.guess:
                assert found.guess.risk == pytest.approx(np.nanmin(chances)) and found.guess.win_chance is None


def test_the_rest_of_a_preset_board_counts_wherever_the_part_lies():
    view, whole = parse("1.", "..", ".3"), np.full((16, 30), -1)
    whole[5:8, 28:] = view
    found = mb.solve([view, view], preset="expert", open_edges="top bottom left")
    np.testing.assert_allclose(found.probability[1], mb.solve(whole, 99).probability[5:8, 28:])


def test_a_wall_that_is_not_there_no_longer_calls_a_mine_safe(cli):
    Path("cut.mine").write_text("3x2x1\nHHH\n111\n")
    assert json.loads(cli("solve cut.mine --json")[1])["safe"] == [[0, 0], [0, 2]]
    assert json.loads(cli("solve --open-edges left right cut.mine --json")[1])["safe"] == []
    assert "No mine total is used" in cli("solve cut.mine --open-edges left")[1]


def test_steps_name_cells_as_the_part_does(tmp_path):
    (step,) = mb.solve(parse("5.", ".."), open_edges="top", explain=True, html=tmp_path / "a.html").steps
    assert (step.clues, step.mines) == ([(0, 0)], [(0, 1), (1, 0), (1, 1)])
    assert "the 5 at (0,0)" in step.reason and step.reason.endswith("Mines beyond the edge: (-1,0) (-1,1)")


def test_open_edges_are_suggested_only_where_they_would_help():
    with pytest.raises(ValueError, match=r"open_edges each cut side, such as bottom$"):
        mb.solve(parse("000", "111"))
    for view, given in [(parse("000", "010", "000"), {}), (parse("1.", ".."), {"mines": 2})]:
        with pytest.raises(ValueError, match="impossible") as caught:
            mb.solve(view, **given)
        assert "open_edges" not in str(caught.value)
    with pytest.raises(ValueError, match=r"the 6 at \(0,0\)"):
        mb.solve(parse("6.", ".."), open_edges="top")


def test_a_preset_and_a_games_counter_give_the_total(cli):
    view = mb.end_views(mb.deal(preset="expert", n=1), flags=True)[0]
    flags, expected = (view == -2).sum(), mb.solve(view, 99).probability
    for found in [mb.solve(view, preset="expert"), mb.solve(view, mines_left=99 - flags)]:
        np.testing.assert_array_equal(found.probability, expected)
    np.testing.assert_allclose(mb.solve(view.T, preset="expert").probability, expected.T)
    Path("flags.txt").write_text("1F\nFF\n")
    assert flags and json.loads(cli("solve flags.txt --mines-left -2 --json")[1])["probability"][1][1] == 1 / 3


@pytest.mark.parametrize(
    ("given", "message"),
    [({"open_edges": "up"}, "unknown open_edges"), ({"open_edges": "all", "mines": 3}, "needs its preset"),
     ({"open_edges": "all", "topology": "torus"}, "no edges"), ({"preset": "expert"}, "pass open_edges"),
     ({"preset": "beginner", "open_edges": "top"}, "does not fit"), ({"mines_left": 1, "mines": 1}, "leave out"),
     ({"mines_left": -1}, "less than 0"), ({"mines_left": [1, 2]}, "one for each")],
)  # fmt: skip
def test_totals_and_edges_that_make_no_sense_are_refused(given, message):
    with pytest.raises(ValueError, match=message):
        mb.solve(np.full((3, 3), -1), **given)


def test_a_part_whose_cells_are_all_sure_to_be_mines_gets_the_advice_of_a_whole_board():
    assert mb.solve(parse(".."), density=1, open_edges="left").guess == mb.solve(parse(".."), density=1).guess

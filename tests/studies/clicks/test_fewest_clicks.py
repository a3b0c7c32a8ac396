import json

import ms_toollib
import naive
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from replay_samples import layout_of
from samples import games

import minebatch as mb
from minebatch.board.geometry import clues_of


def after(layout, done, cells):
    """The open and flagged cells, once these are too and the zeros have flooded."""
    done, cells = set(done), list(cells)
    while cells:
        if (cell := cells.pop()) not in done:
            done.add(cell)
            cells += naive.around(layout.shape, cell) if not layout[cell] and not naive.clue(layout, cell) else []
    return frozenset(done)


def fewest_by_trying_every_click(layout):
    def bits(cells):
        return sum(1 << row * layout.shape[1] + col for row, col in cells)

    mines, safe = naive.cells_of(layout), naive.cells_of(~layout)
    effects = [(0, bits(after(layout, [], [cell]))) for cell in mines | safe]  # what a click needs, and what it does
    for cell in safe:
        near = naive.around(layout.shape, cell)
        effects.append((bits(near & mines | {cell}), bits(after(layout, [], near))))
    states, clicks = np.zeros(1, int), 0
    while (~states & bits(safe)).all():
        states = np.unique(np.concatenate([states[~states & needs == 0] | does for needs, does in effects]))
        clicks += 1
    return clicks


def clears(layout, moves):
    done = frozenset()
    for action, *cell in moves:
        cell, near = tuple(cell), naive.around(layout.shape, tuple(cell))
        assert layout[cell] == (action == "flag")
        assert action != "chord" or {cell} | (near & naive.cells_of(layout)) <= done
        done = after(layout, done, near if action == "chord" else [cell])
    return naive.cells_of(~layout) <= done


@pytest.mark.parametrize(("size", "mines"), [("4x4", 2), ("5x3", 3), ("2x7", 3), ("9x1", 2), ("1x1", 0), ("2x2", 4)])
def test_the_fewest_clicks_are_those_of_a_search_of_all_clicks(size, mines):
    boards = mb.deal(size, mines, 15, first_click="any")
    assert mb.clicks(boards)["fewest_clicks"].tolist() == list(map(fewest_by_trying_every_click, np.asarray(boards)))


@pytest.mark.parametrize(
    ("size", "mines", "n"), [("30x16", 99, 8), ("16x16", 40, 20), ("9x9", 18, 60), ("40x40", 60, 2)]
)
def test_the_moves_clear_the_board_and_no_turn_of_it_needs_fewer(size, mines, n):
    """Each turn drops other candidates and sweeps in another order, so an unsound pruning would show."""
    layouts = np.asarray(mb.deal(size, mines, n, first_click="any"))
    table = mb.clicks(layouts, moves=True)
    for layout, row in zip(layouts, table.itertuples(), strict=True):
        assert len(row.moves) == row.fewest_clicks <= row.zini <= row.bbbv
        assert clears(layout, row.moves)
    for turned in layouts[:, ::-1, ::-1], layouts.swapaxes(1, 2)[:, :, ::-1]:
        assert mb.clicks(turned)["fewest_clicks"].equals(table["fewest_clicks"])


@given(games(st.integers(1, 30), st.integers(1, 40), (0, 0.03, 0.1, 0.2, 0.2, 0.35, 0.7)))
def test_the_quick_counts_are_those_of_ms_toollib(game):
    layout = game[0]
    theirs = ms_toollib.Board(np.where(layout, -1, clues_of(layout)).tolist())
    expected = {"bbbv": theirs.bbbv, "openings": theirs.op, "islands": theirs.isl, "zini": theirs.zini}
    assert mb.clicks(layout, fewest=False).to_dict("records") == [{"board": 0, **expected, "human_zini": theirs.hzini}]


def test_a_board_past_the_budget_has_a_null_and_the_others_are_counted():
    hard = np.asarray(mb.deal("40x40", 250))[0]
    with pytest.warns(UserWarning, match="1 of 3 boards are left null.*20,000,000 steps"):
        table = mb.clicks([hard & False, hard, hard & False], moves=True, budget="20M", threads=1)
    assert table["fewest_clicks"].tolist() == [1, pd.NA, 1]
    assert table["moves"].tolist() == [[("open", 0, 0)], None, [("open", 0, 0)]]
    assert table["zini"][1] > 100


def test_a_board_too_wide_for_the_search_has_a_null():
    with pytest.warns(UserWarning, match="too wide"):
        assert mb.clicks(size="100x100", density=0.45, budget="200M")["fewest_clicks"].isna().all()


def test_the_command_prints_and_stores(cli, tmp_path):
    mb.write(mb.Boards.from_layouts(layout_of("... .*. ...")), tmp_path / "ring.grid")
    status, out, _ = cli("clicks ring.grid --moves")
    assert (status, out.splitlines()[1].split()) == (0, ["0", "8", "0", "1", "5", "6", "5"])
    assert out.splitlines()[2].startswith("board 0: open (")
    assert len(json.loads(cli("clicks ring.grid --moves --json")[1])[0]["moves"]) == 5
    assert cli("clicks --preset beginner --n 5 --board 7 --out t.parquet") == (0, "", "")
    pd.testing.assert_frame_equal(pd.read_parquet("t.parquet"), mb.clicks(mb.deal(preset="beginner", n=12)[7:]))
    assert "--force" in cli("clicks ring.grid --out t.parquet")[2]
    assert cli("clicks ring.grid --moves --out t.parquet --force")[0] == 0
    assert len(json.loads(pd.read_parquet("t.parquet")["moves"][0])) == 5


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "nothing to count"),
        ({"n": 1, "topology": "torus"}, "torus"),
        ({"size": "2000x2000", "mines": 1}, "too large"),
        ({"boards": [[0, 1]], "mines": 1}, "a layout is given too"),
        ({"n": 1, "moves": True, "fewest": False}, "does not go with"),
        ({"n": 1, "out": "."}, "folder"),
    ],
)
def test_bad_input_is_refused(settings, cause):
    with pytest.raises(ValueError, match=cause):
        mb.clicks(**settings)


def test_a_misspelt_keyword_is_not_taken_for_one_that_deals():
    with pytest.raises(TypeError, match="unexpected keyword argument 'fewset'"):
        mb.clicks([[0, 1]], fewset=False)

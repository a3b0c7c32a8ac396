"""The vector engine reads the layout. These tests are why it can be trusted."""

import naive
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from samples import ROOT, games, sums

import minebatch as mb

LOCAL = naive.RUNGS[:4]
ENGINES = ["vector", "clue"]
# A lane holds a board up to 32 wide and 64 high. Windows are 16 x 32 and start every 12 rows and 28 columns.
HEIGHTS = st.sampled_from([1, 2, 5, 15, 16, 17, 28, 29])
WIDTHS = st.sampled_from([1, 3, 31, 32, 33, 37, 60, 61])


@pytest.mark.parametrize("rung", LOCAL)
@settings(max_examples=30)
@given(games(HEIGHTS, WIDTHS))
def test_both_engines_equal_the_naive_twin_cell_for_cell(rung, game):
    layout, start = game
    expected = naive.play(layout, start, rung)
    for engine in ENGINES:
        assert np.array_equal(mb.end_views(layout, start=start, rules=rung, engine=engine, flags=True)[0], expected)


@pytest.mark.parametrize("rung", LOCAL)
@settings(max_examples=25)
@given(games(st.sampled_from([3, 4, 5, 6, 12, 13, 25]), st.sampled_from([3, 4, 5, 6, 28, 32, 33, 57])))
def test_both_engines_equal_the_naive_twin_on_a_torus(rung, game):
    layout, start = game
    expected = naive.play(layout, start, rung, wraps=True)
    for engine in ENGINES:
        views = mb.end_views(layout, start=start, rules=rung, engine=engine, flags=True, topology="torus")
        assert np.array_equal(views[0], expected)


@pytest.mark.parametrize(("topology", "use_total"), [("square", False), ("torus", True), ("torus", False)])
@settings(max_examples=15)
@given(games(st.integers(3, 4), st.just(3), densities=(0.1, 0.2, 0.3)))
def test_the_exact_rung_equals_brute_force_in_the_other_models(topology, use_total, game):
    layout, start = game
    views = mb.end_views(layout, start=start, rules="exact", flags=True, topology=topology, use_total=use_total)
    assert np.array_equal(views[0], naive.play(layout, start, "exact", topology == "torus", use_total))


@given(games(st.integers(1, 4), st.integers(1, 4), densities=(0.2, 0.35)))
def test_the_exact_rung_equals_brute_force(game):
    layout, start = game
    expected = naive.play(layout, start, "exact")
    for engine in ENGINES:
        assert np.array_equal(mb.end_views(layout, start=start, rules="exact", engine=engine, flags=True)[0], expected)


@pytest.mark.parametrize("rung", naive.RUNGS)
@pytest.mark.parametrize("topology", ["square", "torus"])
@pytest.mark.parametrize(
    ("size", "n"), [("30x16", 2000), ("7x5", 5000), ("33x17", 1000), ("12x50", 1000), ("5x70", 500), ("130x90", 40)]
)
def test_the_engines_agree_on_many_boards(rung, topology, size, n):
    boards = mb.deal(size, density=0.19, n=n, topology=topology)
    vector, clue = (mb.end_views(boards, rules=rung, engine=engine, flags=True) for engine in ENGINES)
    assert np.array_equal(vector, clue)


@pytest.mark.parametrize(
    ("rules", "guess"), [("zero", "random"), ("overlap", "random"), ("exact", "safest"), (None, "best")]
)
@pytest.mark.parametrize("topology", ["square", "torus"])
def test_the_engines_agree_on_whole_games(rules, guess, topology):
    run = {"size": ["35x18", "12x9"], "density": 0.175, "n": 100, "rules": rules, "guess": guess, "topology": topology}
    vector, clue = (mb.simulate(**run, engine=engine) for engine in ENGINES)
    pd.testing.assert_frame_equal(sums(vector), sums(clue))


def test_exact_play_on_a_large_board_leaves_nothing_that_solve_can_prove():
    views = mb.end_views(mb.deal("100x100", 2100, 30), rules="exact")
    found = mb.solve(views, 2100)
    assert found.complete.all()
    assert not found.safe.any()


def test_the_worked_example():
    layout = mb.read(ROOT / "docs/examples/layout.txt")
    assert [mb.play(layout, start=(8, 8), rules=rung)["opened"][0] for rung in LOCAL] == [47, 78, 90, 90]


@pytest.mark.parametrize(
    ("settings", "rate"),  # from scripts/yardstick.cpp, on a million boards or more
    [
        ({"preset": "expert"}, 0.04214),
        ({"preset": "expert", "rules": "overlap", "first_click": "safe", "start": "corner"}, 0.03243),
        ({"preset": "beginner", "rules": "saturation"}, 0.64773),
    ],
)
def test_win_rates_agree_with_the_yardstick(settings, rate):
    assert mb.simulate(**settings, n=400_000)["win_rate"][0] == pytest.approx(rate, abs=0.008 * rate**0.5)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("size", "mines", "first_click", "wins", "opened"),
    [("1x1", 0, "zero", 9, 1), ("1x1", 1, "any", 0, 0), ("40x20", 0, "zero", 9, 800), ("5x5", 25, "any", 0, 0),
     ("5x5", 24, "xp", 9, 1), ("4x4", 7, "zero", 9, 9), ("4096x1", 0, "safe", 9, 4096), ("1x4096", 0, "safe", 9, 4096)],
)  # fmt: skip
def test_extreme_boards(engine, size, mines, first_click, wins, opened):
    table = mb.simulate(size, mines, 9, first_click=first_click, rules="all", engine=engine)
    assert (table["wins"] == wins).all()
    assert (table["opened_mean"] == opened).all()


def test_the_largest_board():
    assert mb.simulate("4096x4096", 0, 1)["opened_mean"][0] == 4096**2


def test_the_grade_is_the_weakest_rung_that_wins():
    boards = mb.deal(preset="intermediate", n=3000)
    expected = pd.Series(None, range(3000), "str")
    for rung in reversed(naive.RUNGS):
        expected[mb.play(boards, rules=rung)["won"]] = rung
    assert set(expected.dropna()) == set(naive.RUNGS[1:])
    assert mb.play(boards, guess="safest")["grade"].equals(expected)


def test_a_layout_without_a_start_begins_at_its_first_zero_or_else_its_first_safe_cell():
    layouts = np.array([[[1, 0, 0, 0]], [[1, 0, 0, 1]], [[1, 1, 1, 1]]], bool)
    records = mb.play(layouts)
    assert records[["start_col", "won", "opened"]].values.tolist() == [[2, True, 3], [1, False, 1], [0, False, 0]]


@given(st.integers(1, 33), st.integers(1, 17), st.floats(0, 0.3), st.sampled_from(["safe", "any"]), st.integers(1, 40))
def test_boards_that_share_a_lane_add_up_as_on_the_clue_engine(width, height, density, first_click, n):
    run = {"size": f"{width}x{height}", "density": density, "first_click": first_click, "rules": "local", "n": n}
    vector, clue = (mb.simulate(**run, start=(height // 3, width - 1), engine=engine) for engine in ENGINES)
    pd.testing.assert_frame_equal(sums(vector), sums(clue))

import naive
import numpy as np
import pytest
from hypothesis import given, strategies as st
from samples import games

import minebatch as mb

DENSITIES = (0, 0.02, 0.08, 0.15, 1)


@given(games(st.integers(1, 20), st.sampled_from([1, 5, 31, 32, 33, 64, 70]), DENSITIES))
def test_3bv_and_openings_equal_the_naive_count(game):
    record = mb.play(game[0]).iloc[0]
    assert (record["bbbv"], record["openings"]) == naive.clicks(game[0])


@given(games(st.integers(3, 12), st.sampled_from([3, 4, 9, 31, 32, 33, 64]), DENSITIES))
def test_3bv_and_openings_equal_the_naive_count_on_a_torus(game):
    record = mb.play(game[0], topology="torus").iloc[0]
    assert (record["bbbv"], record["openings"]) == naive.clicks(game[0], wraps=True)


@pytest.mark.parametrize("density", [0.02, 0.06, 0.12, 0.2])
def test_the_shortcut_for_narrow_boards_counts_as_the_general_way_does(density):
    narrow = np.asarray(mb.deal("30x16", density=density, n=20_000, first_click="any")).copy()
    narrow[:, :, -1] = True  # so that more mines beyond it change nothing
    wide = np.pad(narrow, ((0, 0), (0, 0), (0, 5)), constant_values=True)
    assert mb.play(narrow)[["bbbv", "openings"]].equals(mb.play(wide)[["bbbv", "openings"]])


def test_an_opening_inside_an_island_is_counted():
    layout = np.zeros((13, 13), bool)
    layout[[4, 6, 6, 8], [6, 4, 8, 6]] = True
    assert mb.play(layout)[["bbbv", "openings"]].values.tolist() == [list(naive.clicks(layout))]
    assert naive.clicks(layout)[1] == 2


def test_3bv_and_openings_have_their_published_moments():
    records = mb.play(mb.deal(preset="intermediate", first_click="any", n=400_000))
    assert (records["bbbv"].mean(), records["bbbv"].std()) == pytest.approx((64.92168, 11.69611), abs=0.08)
    assert (records["openings"].mean(), records["openings"].std()) == pytest.approx((7.20559, 1.84353), abs=0.012)

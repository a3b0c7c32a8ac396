"""`sample` against a list of every layout."""

import math
from itertools import product

import numpy as np
import pytest
from samples import lattice, parse

import minebatch as mb
from minebatch.board.geometry import clues_of

VIEWS = {
    "apart": (parse(".1.1...1.1..1.."), "square"),  # components that can hold different numbers of mines
    "groups": (parse("......", ".2.1..", "......"), "square"),
    "proved": (parse("1.......", "1.2....."), "square"),
    "torus": (parse("1...", "...2", "..1.", "...."), "torus"),
    "nothing open": (parse("...", "..."), "square"),
}


def fitting(view, topology):
    layouts = np.zeros((2 ** (view < 0).sum(), *view.shape), bool)
    layouts[:, view < 0] = list(product((False, True), repeat=(view < 0).sum()))
    return layouts[((view < 0) | (clues_of(layouts, topology) == view)).all((1, 2))]


def assert_drawn_in_shares(drawn, layouts, weights):
    def numbers(boards):
        return boards.reshape(len(boards), -1) @ 2 ** np.arange(boards[0].size)

    times = np.bincount(numbers(np.asarray(drawn)), minlength=2 ** layouts[0].size)[numbers(layouts)]
    expected = len(drawn) * weights / weights.sum()
    assert times.sum() == len(drawn)
    assert ((times - expected) ** 2 / expected).sum() < len(layouts) + 5 * math.sqrt(2 * len(layouts))


@pytest.mark.parametrize("name", VIEWS)
def test_each_layout_of_a_total_is_equally_likely(name):
    view, topology = VIEWS[name]
    layouts = fitting(view, topology)
    totals = layouts.sum((1, 2))
    assert len(set(totals)) > 2
    for total in np.unique(totals):
        drawn = mb.sample(view, total, 200 * (totals == total).sum(), topology=topology, threads=1)
        assert_drawn_in_shares(drawn, layouts[totals == total], np.ones((totals == total).sum()))


@pytest.mark.parametrize("density", [0.35, 0.6])
@pytest.mark.parametrize("name", VIEWS)
def test_by_density_a_layout_weighs_as_its_mines_do(name, density):
    view, topology = VIEWS[name]
    layouts = fitting(view, topology)
    drawn = mb.sample(view, density=density, n=60_000, topology=topology, threads=1)
    assert (drawn.topology, drawn.mine_chance) == (topology, density)
    assert_drawn_in_shares(drawn, layouts, (density / (1 - density)) ** layouts.sum((1, 2)))


def test_large_positions_are_drawn_by_their_exact_chances():
    """The last one's count is far past float64."""
    chain = np.full((3, 801), -1)
    chain[1, 1::2] = 4
    stuck = mb.end_views(mb.deal(preset="expert", n=3, seed=1), rules="saturation")
    for view, mines in [*((view, 99) for view in stuck), lattice(9), (chain, 1000)]:
        drawn, chances = np.asarray(mb.sample(view, mines, 1000)), mb.solve(view, mines).probability[view < 0]
        assert (drawn.sum((1, 2)) == mines).all() and ((view < 0) | (clues_of(drawn) == view) & ~drawn).all()
        assert (abs(drawn.mean(0)[view < 0] - chances) <= 5.5 * np.sqrt(chances * (1 - chances) / 1000) + 2e-3).all()


def test_a_layout_depends_on_its_seed_and_number_alone():
    view = VIEWS["groups"][0]
    drawn = mb.sample(view, 4, 30_000, seed=5, threads=3)
    mb.solve(parse("1....", ".....", "...2."), 4)
    later = mb.sample(view, 4, 10, seed=5, first=29_990, threads=1)
    assert np.array_equal(later, drawn[-10:]) and later.index.tolist() == drawn.index[-10:].tolist()
    assert not np.array_equal(mb.sample(view, 4, 10, seed=6), drawn[:10])


def test_flags_count_only_if_trusted_and_a_position_brings_its_total():
    position = mb.Position(parse("F1.", "..."), 1)
    assert np.asarray(mb.sample(position, n=50, trust_flags=True))[:, 0, 0].all()
    assert 0 < np.asarray(mb.sample(position, n=50))[:, 0, 0].sum() < 50


@pytest.mark.parametrize(
    ("view", "given", "message"),
    [
        (parse("1.3"), {"mines": 1}, "impossible position: no layout fits"),
        (parse("1.."), {"mines": 3}, "a total of 3 mines does not fit"),
        (lattice(15)[0], {"mines": lattice(15)[1], "budget": 100}, "more than the budget of 100"),
        (parse("1.."), {}, "needs the position's mine total"),
        (parse("1.."), {"mines": 1, "density": 0.2}, "not both"),
        (parse("1.."), {"mines": 1, "n": 0}, "n must be"),
        (parse("1.."), {"mines": 1, "n": 10**12}, "memory"),
    ],
)
def test_what_cannot_be_drawn_is_refused(view, given, message):
    with pytest.raises(ValueError, match=message):
        mb.sample(view, **given)

"""Playing and solving on any graph, held to the naive twins."""

from itertools import combinations

import naive
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import minebatch as mb

ENGINES = ["vector", "clue"]


def graph_of(topology):
    width = topology.size.width
    lists = enumerate(topology.neighbours)
    return {divmod(cell, width): {divmod(one, width) for one in near} for cell, near in lists if near is not None}


@st.composite
def topologies(draw, most_cells):
    """A tiling with holes, or a random graph with holes, lone cells, twins and up to 32 neighbours a cell."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    height = int(rng.integers(1, 4))
    width = int(rng.integers(max(3, most_cells // height // 2), most_cells // height + 1))
    holes = rng.random(height * width) < rng.choice([0, 0.15])
    holes[0] = False
    if name := draw(st.sampled_from(["", "", "", "", "square", "cylinder", "hex", "triangle", "cross", "knight"])):
        return mb.Topology.of(name, f"{width}x{height}", holes.reshape(height, width))
    near = {cell: [] for cell in np.flatnonzero(~holes).tolist()}
    reach, share = rng.choice([2, 5, 20, 99]), rng.choice([0.1, 0.4, 0.9])
    for a, b in combinations(near, 2):
        if b - a <= reach and rng.random() < share and max(len(near[a]), len(near[b])) < 32:
            near[a], near[b] = [*near[a], b], [*near[b], a]
    return mb.Topology(near, f"{width}x{height}")


def dealt(topology, seed, n):
    density = np.random.default_rng(seed).choice([0.05, 0.12, 0.25, 0.6])
    return mb.deal(topology=topology, density=density, first_click="safe", placement="fixed", n=n, seed=seed)


@settings(max_examples=60)
@given(topologies(70), st.integers(0, 99), st.sampled_from(naive.RUNGS[:4]))
def test_both_engines_equal_the_naive_twin_on_random_graphs(topology, seed, rung):
    boards, graph = dealt(topology, seed, 600), graph_of(topology)
    vector, clue = (mb.end_views(boards, rules=rung, engine=engine, flags=True) for engine in ENGINES)
    assert np.array_equal(vector, clue)
    records = mb.play(boards[:3], rules=rung)
    for layout, view, record in zip(np.asarray(boards[:3]), vector, records.itertuples(), strict=False):
        assert np.array_equal(view, naive.play(layout, boards.start, rung, graph))
        assert (record.bbbv, record.openings) == naive.clicks(layout, graph)
        assert (record.opened, record.won) == ((view >= 0).sum(), (view >= 0).sum() + layout.sum() == len(graph))


@settings(max_examples=25)
@given(topologies(14), st.integers(0, 99))
def test_exact_play_and_the_added_rules_equal_the_naive_twin(topology, seed):
    boards, graph = dealt(topology, seed, 2), graph_of(topology)
    for rung, *added in [("exact",), ("saturation", "triple", "total")]:
        rules = mb.Rules(rung, *added)
        views, counts = zip(
            *(naive.rounds(one, boards.start, rung, added, graph) for one in np.asarray(boards)), strict=True
        )
        for engine in ENGINES:
            assert np.array_equal(mb.end_views(boards, rules=rules, engine=engine, flags=True), views)
        assert np.array_equal(mb.rounds(boards, rules=rules)[["rounds", "safe", "mines"]], np.concatenate(counts))


@settings(max_examples=30)
@given(topologies(22), st.integers(0, 99))
def test_chances_hints_and_samples_fit_every_layout(topology, seed):
    board, graph, rng = dealt(topology, seed, 1), graph_of(topology), np.random.default_rng(seed)
    layout, total = np.asarray(board)[0], int(board.mines[0])
    safe = sorted(set(graph) - naive.cells_of(layout))
    view = naive.view_of(layout, [safe[at] for at in rng.permutation(len(safe))[: max(2, len(graph) - 13)]], graph)
    layouts, found = naive.layouts_fitting(view, total, graph), mb.solve(view, total, topology=topology)
    assert np.allclose(found.probability, naive.chances(view, layouts), equal_nan=True)
    assert all(naive.cells_of(one) in layouts for one in np.asarray(mb.sample(view, total, 20, topology=topology)))
    hint = mb.hint(view, total, topology=topology)
    assert bool(hint) == found.safe.any()
    assert all(found.safe[cell] for step in hint for cell in step.safe)


def test_counting_takes_32_neighbours_and_large_clues():
    """Cells 0 and 1 are clues with 32 neighbours each, of which they share 20."""
    near = [[*range(2, 34)], [*range(14, 46)], *([0] * (cell < 34) + [1] * (cell >= 14) for cell in range(2, 46))]
    stars, view = mb.Topology(near), np.array([[25, 17, *[-1] * 44]])
    chances = mb.solve(view, 27, topology=stars).probability[0]  # The shared cells hold 25 + 17 - 27 mines.
    assert np.allclose(chances[2:], [10 / 12] * 12 + [15 / 20] * 20 + [2 / 12] * 12)
    view[0, :2] = 32, 20
    for rules in ("overlap", "zero+triple", "exact"):
        found = mb.solve(view, rules=rules, topology=stars)
        assert (found.mines.sum(), found.safe.sum()) == (32, 12)


@pytest.mark.parametrize(("name", "size"), [("hex", "35x9"), ("triangle", "14x9"), ("torus", "40x4")])
@pytest.mark.parametrize(("rules", "guess"), [("overlap", "random"), ("exact", "safest")])
def test_the_engines_agree_on_whole_games(name, size, rules, guess):
    boards = mb.deal(size, density=0.17, n=150, topology=name)
    vector, clue = (mb.play(boards, rules=rules, guess=guess, engine=engine) for engine in ENGINES)
    assert vector[["won", "opened", "guesses", "grade"]].equals(clue[["won", "opened", "guesses", "grade"]])
    assert vector["guesses"].any()

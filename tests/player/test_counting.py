import gc
import math
import tracemalloc
from fractions import Fraction
from functools import partial

import naive
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from samples import lattice, parse, small_positions

import minebatch as mb
from minebatch.board.geometry import Geometry
from minebatch.kernel import pool
from minebatch.player.counting import layers, what_if
from minebatch.player.guessing.simple import guess_safest, safest_cell
from minebatch.player.knowledge import NO_TOTAL
from minebatch.player.rules.sets import EXACT
from minebatch.player.solving.solver import Solver, count, load_position, solve_positions
from minebatch.player.solving.task import Task
from minebatch.player.view import PlayerView, find_chances, write_chances

on_either_topology = pytest.mark.parametrize("topology", ["square", "torus"])


def solved(view, total, change=lambda states: None, **model):
    """The solver as one position leaves it, and the chances."""
    task = Task(view[None], np.array([NO_TOTAL if total is None else total]), EXACT, False, 10**7, **model)
    solver, puzzles = Solver(task.geometry, task.budget), task.puzzles()
    change(solver.prover.parts.states)
    solve_positions(solver, puzzles, 0, 1)
    return solver, puzzles.chances


@on_either_topology
@settings(max_examples=200)
@given(st.data(), st.sampled_from([0, 0, 0, 1, -1, 3, None]), st.integers(0, 40), st.integers(0, 4))
def test_counting_equals_brute_force(topology, data, total_error, spoilt_cell, spoilt_clue):
    view, total = data.draw(small_positions(wraps=topology == "torus"))
    total = None if total_error is None else max(total + total_error, 0)
    if spoilt_cell < view.size and view.flat[spoilt_cell] >= 0:
        view.flat[spoilt_cell] = spoilt_clue
    layouts = naive.layouts_fitting(view, total, topology == "torus")
    if not layouts:
        for rung in ("zero", "exact"):
            with pytest.raises(ValueError, match="impossible position"):
                mb.solve(view, total, rules=rung, topology=topology)
        return
    found = mb.solve(view, total, topology=topology)
    assert found.complete is True
    assert (naive.cells_of(found.safe), naive.cells_of(found.mines)) == naive.decided_by(view, layouts)
    if total is None:
        assert found.probability is None
    else:
        np.testing.assert_allclose(found.probability, naive.chances(view, layouts), rtol=0, atol=1e-12)


@on_either_topology
@given(st.data(), st.sampled_from([0.2, 0.5, 0.7, 1e-9, 1e-200, 1 - 1e-12, 0, 1]))
def test_chances_by_density_equal_brute_force(topology, data, density):
    view, _ = data.draw(small_positions(most_hidden=9, wraps=topology == "torus"))
    layouts = naive.layouts_fitting(view, None, topology == "torus")
    found, tiny = mb.solve(view, density=density, topology=topology), Fraction(1, 10**30)
    assert (naive.cells_of(found.safe), naive.cells_of(found.mines)) == naive.decided_by(view, layouts)
    expected = naive.chances(view, layouts, min(max(density, tiny), 1 - tiny))
    np.testing.assert_allclose(found.probability, expected, rtol=1e-10, atol=1e-16)


@pytest.mark.parametrize("density", [0, 1e-12, 0.2, 1])
def test_a_long_component_keeps_its_chances_at_any_density(density):
    view = np.full((3, 2001), -1, np.int8)
    view[1, 1::2] = 1
    found = mb.solve(view, density=density)
    assert found.complete
    assert not (found.safe | found.mines).any()
    for col in (1, 777, 1999):
        assert np.nansum(found.probability[:, col - 1 : col + 2]) == pytest.approx(1, rel=1e-10)
    if density in (0, 1):
        assert np.nansum(found.probability) == pytest.approx(500 + 500 * density)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"mines": 1, "density": 0.2}, "not both"),
        ({"density": 1.5}, "from 0 to 1"),
        ({"density": math.nan}, "must be a number"),
        ({"topology": "sphere"}, "square, torus"),
        ({"topology": "torus"}, "at least 3"),
    ],
)
def test_a_model_that_makes_no_sense_is_refused(given, message):
    with pytest.raises(ValueError, match=message):
        mb.solve(parse("1..", "..."), **given)


@on_either_topology
@given(st.data(), st.sampled_from(naive.RUNGS[:4]))
def test_local_rungs_equal_the_naive_twin(topology, data, rung):
    view, total = data.draw(small_positions(most_hidden=15, wraps=topology == "torus"))
    safe, mines = set(), set()
    while any(new := naive.local_deductions(view, safe, mines, rung, topology == "torus")):
        safe, mines = safe | new[0], mines | new[1]
    found = mb.solve(view, total, rules=rung, topology=topology)
    assert (naive.cells_of(found.safe), naive.cells_of(found.mines), found.probability) == (safe, mines, None)


@pytest.mark.parametrize("total", [300, 302, 900, 2500, 3195])
def test_chances_where_counts_pass_float64(total):
    """Many copies of `. 1 . 1 .`, whose layouts hold one mine or two, against whole-number arithmetic."""
    view = np.full((1, 4096), -1, np.int8)
    copies = 300
    view[0, 1 : 6 * copies : 6] = view[0, 3 : 6 * copies : 6] = 1
    interior = 4096 - 5 * copies
    ways = [
        math.comb(copies, doubles) * math.comb(interior, total - copies - doubles) if doubles <= total - copies else 0
        for doubles in range(copies + 1)
    ]
    outer = Fraction(sum(doubles * count for doubles, count in enumerate(ways)), copies * sum(ways))
    found = mb.solve(view, total)
    assert found.probability[0, 0] == pytest.approx(float(outer), rel=1e-10)
    assert np.nansum(found.probability) == pytest.approx(total, rel=1e-10)
    assert found.safe.any() == (total == copies)


@pytest.mark.parametrize("mines_over_fewest", [0, 1, 300])
def test_one_component_whose_count_passes_float64(mines_over_fewest):
    view = np.full((3, 2001), -1, np.int8)
    view[1, 1::2] = 1
    found = mb.solve(view, 500 + mines_over_fewest, budget=10**8)
    assert found.complete
    assert np.nansum(found.probability) == pytest.approx(500 + mines_over_fewest, rel=1e-10)
    for col in (1, 777, 1999):
        assert np.nansum(found.probability[:, col - 1 : col + 2]) == pytest.approx(1, rel=1e-10)
    assert found.safe[0, 1] == (mines_over_fewest == 0)  # a chance can be tiny, but only an empty count is safe


def test_keys_of_several_words_give_the_same_chances():
    """Without the local rules to thin it out, a lattice of mostly zeros has many pending clues but few states."""
    layout = np.random.default_rng(1).random((61, 61)) < 0.02
    layout[::2, ::2] = False
    view = naive.view_of(layout, [(r, c) for r in range(0, 61, 2) for c in range(0, 61, 2)])
    solver = Solver(Geometry(61, 61), 10**7)
    load_position(solver, Task(view[None], np.array([layout.sum()]), EXACT, False, 10**7).puzzles(), 0, False)
    assert count(solver) == 0
    assert solver.prover.parts.forward.words > 1
    chances = np.empty(view.size)
    write_chances(solver.prover, chances, 0)
    np.testing.assert_allclose(chances, mb.solve(view, layout.sum()).probability.ravel(), atol=1e-12)


def test_past_the_budget_only_what_is_proved_is_given():
    view, total = lattice(13)
    view = np.hstack([view, np.full((13, 4), -1, np.int8)])
    view[0, -1] = 0
    short, full = mb.solve(view, total + 5, budget=2000), mb.solve(view, total + 5, budget=10**8)
    assert (short.complete, full.complete, short.guess) == (False, True, None)
    assert short.safe[0, -2]
    assert (short.safe <= full.safe).all()
    assert (short.mines <= full.mines).all()
    assert np.array_equal(np.isnan(short.probability), ~(short.safe | short.mines))


def test_a_hopeless_position_ends():
    assert mb.solve(*lattice(61)).complete is False


def test_boards_past_the_budget_are_counted_and_warned_of():
    with pytest.warns(UserWarning, match="passed its budget on"):
        table = mb.simulate(n=300, guess=["none", "safest", "best"], rules="exact", budget=20)
    assert table["over_budget"].between(1, 300).all()
    assert (table["guesses_mean"][1:] > 1).all()
    assert mb.simulate(n=20_000, rules="exact")["over_budget"][0] == 0


@pytest.mark.parametrize(
    ("view", "total", "message"),
    [
        (parse(".1.1...."), 6, "allow 1 to 5$"),
        (parse("..1.", "...."), 0, "allow 1 to 3$"),
        (parse(".4.", "111"), None, r"at \(\d,\d\)"),
        (parse("1.1.2"), 2, r"the \d at \(0,\d\)"),
    ],
)
def test_a_refusal_names_a_clue_or_the_totals_that_fit(view, total, message):
    with pytest.raises(ValueError, match=message):
        mb.solve(view, total)


@on_either_topology
@given(st.data(), st.integers(0, 100))
def test_a_what_if_equals_brute_force(topology, data, pick):
    wraps = topology == "torus"
    view, total = data.draw(small_positions(most_hidden=10, wraps=wraps))
    solver, _ = solved(view, total, topology=topology)
    undecided = np.flatnonzero(solver.known.seen == -1)
    if not len(undecided):
        return
    count(solver)
    supposing, player_view = what_if.WhatIf(solver.prover), PlayerView(solver.prover)
    what_if.note_position(supposing)
    layouts = naive.layouts_fitting(view, total, wraps)
    for index in np.roll(undecided, pick)[:3].tolist():  # several, since each must leave no trace
        cell, expected, found = divmod(index, view.shape[1]), [], []
        near = naive.around(view.shape, cell, 1, wraps)
        for clue in range(9):
            if some := [m for m in layouts if cell not in m and len(m & near) == clue]:
                chances = [sum(divmod(other, view.shape[1]) in m for m in some) / len(some) for other in undecided]
                expected.append([len(some) / len(layouts), *chances])
        what_if.suppose_opened(supposing, index)
        for outcome in range(what_if.recount(supposing)):
            if chance := what_if.weigh(supposing, outcome, 0.0):
                write_chances(solver.prover, player_view.chances, 0)
                found.append([chance, *player_view.chances[undecided]])
        what_if.take_back(supposing)
        assert sorted(np.round(found, 9).tolist()) == sorted(np.round(expected, 9).tolist())


@pytest.mark.parametrize("side", [3, 7, 13])
def test_neither_growing_tables_nor_plain_floats_change_an_answer(side, monkeypatch):
    def always_wide(tables):
        layers.weigh_fillings(tables, 0.5)
        tables.plain_cells = 0

    view, total = lattice(side)
    view = np.hstack([view, np.full((side, 3), -1, np.int8), view])
    monkeypatch.setattr(layers, "FIRST_ROOM", 1)
    grown, chances = solved(view, 2 * total + side)
    for change in (lambda tables: tables.grow_to(2**18), always_wide):
        other, expected = solved(view, 2 * total + side, change)
        np.testing.assert_array_equal(chances, expected)
        assert grown.prover.steps == other.prover.steps > 0


def test_tables_that_cannot_grow_are_an_error_and_no_answer(monkeypatch):
    def refuse(*_):
        raise MemoryError

    with pytest.raises(MemoryError, match="lower the budget"):
        solved(*lattice(15), lambda _: monkeypatch.setattr(layers.States, "grow_to", refuse))


def megabytes_reserved(call):
    """At the peak, and afterwards. It counts whole arrays, touched or not, and leaves cycles uncollected."""
    pool.drop_pooled()
    gc.disable()
    tracemalloc.start()
    try:
        call()
        return [size / 2**20 for size in tracemalloc.get_traced_memory()[::-1]]
    finally:
        tracemalloc.stop()
        gc.enable()


def test_a_hard_position_gives_its_memory_back():
    mb.solve(*lattice(3))
    peak, afterwards = megabytes_reserved(lambda: mb.solve(*lattice(17), budget=10**10))
    assert peak > 30 > 5 > afterwards


@pytest.mark.parametrize("guess", ["none", "best"])
def test_easy_positions_reserve_little(guess):
    play = partial(mb.simulate, preset="beginner", n=200, rules="exact", guess=guess, budget=10**12, threads=1)
    play()
    assert megabytes_reserved(play)[0] < 30


@on_either_topology
@given(st.data(), st.sampled_from([None, 0.2]), st.booleans())
def test_the_safest_cell_equals_a_plain_search(topology, data, density, complete):
    view, total = data.draw(small_positions(most_hidden=20, wraps=topology == "torus"))
    solver, _ = solved(view, None if density else total, topology=topology, density=density)
    undecided = naive.cells_of(solver.known.seen[: view.size].reshape(view.shape) == -1)
    if not undecided:
        return
    count(solver)
    player = PlayerView(solver.prover)
    player.complete = complete
    chosen, chances = divmod(guess_safest(player), view.shape[1]), player.chances.reshape(view.shape)
    find_chances(player)
    assert divmod(safest_cell(player), view.shape[1]) == chosen
    tied = [cell for cell in sorted(undecided) if chances[cell] <= min(chances[other] for other in undecided) + 1e-12]
    assert chosen == min(
        tied, key=lambda cell: len(naive.around(view.shape, cell, 1, topology == "torus") & undecided) or 9
    )


@pytest.mark.parametrize("use_total", [True, False])
@on_either_topology
def test_the_work_of_counting_depends_on_the_game_alone(topology, use_total):
    """Not on the engine, nor on the games before. Frontiers here grow long enough for changes to be tried first."""
    boards = mb.deal(size="50x40", mines=440 if topology == "square" else 500, n=30, topology=topology)
    play = partial(mb.play, start=boards.start, topology=topology, guess="safest", use_total=use_total, threads=1)
    steps = play(np.asarray(boards))["counting_steps"].tolist()
    assert sum(steps) > 10_000
    assert play(np.asarray(boards)[::-1], engine="clue")["counting_steps"].tolist() == steps[::-1]

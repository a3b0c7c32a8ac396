"""The shortcut by trials, against the tables."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

import minebatch as mb
from minebatch.kernel.bits import _packed_by_loop, packed_bits
from minebatch.kernel.jit import inline, kernel
from minebatch.player.counting import COUNTED
from minebatch.player.counting.shortcut import Shortcut, prove_by_trials
from minebatch.player.counting.trials import FAIR_COINS
from minebatch.player.ladder import DEFAULT_BUDGET
from minebatch.player.rules.sets import EXACT
from minebatch.player.solving.solver import Solver, count, load_position
from minebatch.player.solving.task import Task
from minebatch.player.view import write_chances

_by_loop = inline(_packed_by_loop)


@kernel
def _packed_both_ways(word, mask):
    return packed_bits(word, mask), _by_loop(word, mask)


@pytest.mark.parametrize(
    ("size", "mines", "topology"),
    [("30x16", 99, "square"), ("8x7", 14, "square"), ("7x7", 22, "square"), ("9x9", 18, "torus"), ("3x9", 6, "torus")],
)
@pytest.mark.parametrize("wants_chances", [True, False])
def test_trials_give_the_proofs_and_chances_of_the_tables(size, mines, topology, wants_chances):
    """The positions are short of the local rules' fixpoint, so that much can be proved, and some clues need many."""
    views = mb.end_views(mb.deal(size=size, mines=mines, topology=topology, n=150), rules="saturation")
    task = Task(views, np.full(len(views), mines), EXACT, False, DEFAULT_BUDGET, topology)
    solver, puzzles, chances = Solver(task.geometry, task.budget), task.puzzles(), np.empty(task.geometry.cells)
    prover, groups, shortcut = solver.prover, solver.prover.parts.groups, Shortcut(solver.prover, wants_chances)
    proving = sampled = packed = 0
    for board in range(len(views)):
        load_position(solver, puzzles, board, board % 2 == 0)
        assert count(solver) == COUNTED
        proofs = sorted(prover.proofs[: prover.proof_count])
        if wants_chances:
            write_chances(prover, chances, 0)
        if not prove_by_trials(shortcut):
            assert solver.known.unknown.astype(bool).sum() > 100
            continue
        assert sorted(prover.proofs[: prover.proof_count]) == proofs
        if wants_chances:
            assert groups.size[: groups.count].sum() + prover.join.interior == solver.known.undecided
            firsts = chances[groups.cells[: 8 * groups.count : 8]]
            np.testing.assert_allclose(groups.chance[: groups.count], firsts, rtol=1e-13)
        proving += bool(proofs)
        sampled += shortcut.trials.tosses[: shortcut.trials.count].max(initial=0) > FAIR_COINS
        packed += np.count_nonzero(shortcut.trials.packed) > 0
        shortcut.trials.packed[:] = 0
    assert proving > 2 and (min(sampled, packed) > 2 or size == "3x9")


@pytest.mark.parametrize("guess", ["none", "random", "safest"])
@pytest.mark.parametrize(
    "model",
    [
        {},
        {"placement": "independent", "size": "12x9", "density": 0.2},
        {"topology": "torus", "size": "9x8", "mines": 16},
    ],
)
def test_games_are_the_same_with_the_shortcut_and_without(guess, model):
    """A budget below the usual one turns it off."""
    sums = ["wins", "opened_sum", "flagged_sum", "guesses_sum", "over_budget"]
    runs = [
        mb.simulate(rules="exact", guess=guess, n=1500, budget=budget, threads=1, quiet=True, **model)[sums]
        for budget in (DEFAULT_BUDGET, DEFAULT_BUDGET - 1)
    ]
    assert runs[0].equals(runs[1]) and runs[0]["opened_sum"][0]


def test_trials_take_a_frontier_of_more_clues_than_a_word_has_bits():
    views = mb.end_views(mb.deal(size="40x30", mines=260, n=300), rules="saturation")
    task = Task(views, np.full(len(views), 260), EXACT, False, DEFAULT_BUDGET)
    solver, puzzles = Solver(task.geometry, task.budget), task.puzzles()
    prover, shortcut, long = solver.prover, Shortcut(solver.prover, wants_chances=True), 0
    for board in range(len(views)):
        load_position(solver, puzzles, board, True)
        assert count(solver) == COUNTED
        expected = sorted(prover.proofs[: prover.proof_count]), pytest.approx(prover.join.interior_chance, rel=1e-12)
        if prove_by_trials(shortcut):
            assert (sorted(prover.proofs[: prover.proof_count]), prover.join.interior_chance) == expected
            long += shortcut.trials.clue_count > 64
    assert long > 20


@given(st.integers(-(2**63), 2**63 - 1), st.integers(-(2**63), 2**63 - 1))
def test_bits_are_packed_alike_with_the_instruction_and_without(word, mask):
    kept = [word >> place & 1 for place in range(64) if mask >> place & 1]
    expected = sum(bit << place for place, bit in enumerate(kept))
    assert [packed % 2**64 for packed in _packed_both_ways(word, mask)] == [expected] * 2

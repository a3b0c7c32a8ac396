"""Calls that between them reach the kernels of player/. test_plain.py makes them compiled and as plain Python."""

import warnings
from unittest.mock import patch

import naive
import numpy as np
from samples import lattice, parse

import minebatch as mb
from minebatch.kernel.bits import lowest_bit, scramble
from minebatch.kernel.jit import kernel
from minebatch.player.counting.prover import prove
from minebatch.player.counting.shortcut import Shortcut, prove_by_trials
from minebatch.player.guessing.simple import guess_random, guess_safest
from minebatch.player.rules.sets import EXACT
from minebatch.player.solving.solver import Solver, load_position
from minebatch.player.solving.task import Task
from minebatch.player.view import PlayerView


@kernel
def count_down(bits):
    """Python's ints would never come to 0, once bit 63 is set."""
    turns = 0
    while bits and turns < 100:
        bits, turns = bits ^ 1 << lowest_bit(bits), turns + 1
    return turns


def stuck(seed, shape, density, **settings):
    """A position in which logic has run out, and its total."""
    layout = np.random.default_rng(seed).random(shape) < density
    layout[:2, :2] = False
    clues = naive.view_of(layout, list(np.ndindex(shape)), "topology" in settings)
    view = np.full(shape, -1, np.int8)
    view[0, 0] = clues[0, 0]
    return mb.solve(view, int(layout.sum()), reveal=lambda *cell: clues[cell], **settings).view, int(layout.sum())


def answer(view, mines=None, **settings):
    try:
        found = mb.solve(view, mines, **settings)
    except ValueError as error:
        return str(error)
    chances = None if found.probability is None else np.nan_to_num(found.probability, nan=-1).ravel().tolist()
    guess = found.guess and [*found.guess, found.guess.reason, found.guess.progress, found.guess.runners_up]
    return [found.safe.ravel().tolist(), found.mines.ravel().tolist(), chances, guess, [*map(str, found.steps or ())]]


def in_a_game(view, mines):
    """The kernels that only the game loop calls: its two ways to prove, and the simple strategies."""
    task = Task(view[None], np.array([mines]), EXACT, False, 10**6)
    solver = Solver(task.geometry, task.budget)
    prover, player, found = solver.prover, PlayerView(solver.prover), []
    load_position(solver, task.puzzles(), 0, True)
    for wants_chances in False, True:
        found += [prove_by_trials(Shortcut(prover, wants_chances)), prover.proofs[: prover.proof_count].tolist()]
    found += [prover.parts.groups.chance[: prover.parts.groups.count].tolist(), prove(prover), prover.proof_count]
    for complete in True, False:
        player.complete, player.random = complete, 0.6
        found += [guess_safest(player), guess_random(player)]
    return found


@patch("minebatch.player.solving.advice.MAX_LAYOUTS", 30)  # The deeper search would take Python minutes.
def answers(seeds=(1, 9, 19)):
    warnings.simplefilter("ignore")
    found = [[scramble(word), count_down(scramble(word))] for word in range(8)]
    for seed in seeds:
        shape, settings = [((5, 6), {}), ((8, 8), {}), ((4, 5), {"topology": "torus"})][seed % 3]
        found.append(answer(*stuck(seed, shape, 0.22, **settings), **settings))
    found.append(answer(parse("...", "121"), 2, explain=True))
    found.append(answer(parse("...", "131"), 2))
    found.append(answer(parse("1.."), 3))
    found += [in_a_game(*lattice(5)), in_a_game(*stuck(1, (8, 8), 0.22))]
    found += [str(mb.hint(parse("....", "1221"), 2)), mb.sample(*lattice(5), n=3).packed.tolist()]
    found.append(answer(*lattice(5), explain=True))
    found.append(answer(*lattice(7), budget=100))
    found += [answer(parse("....", ".1..", "...."), density=density) for density in (0, 0.3)]
    return found

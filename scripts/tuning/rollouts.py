"""What a move is worth, by playing on from it on layouts drawn from the position. For fit_weights.py.

The games are finished by a quick player, which weighs each cell's risk against its prospect and wins about 39.7% of
classic expert games. Three things keep the noise down. All moves are tried on the same layouts. The layouts share
their mines far from the frontier. And the player sums its luck, mines hit less risks taken, as a control variate.
"""

import math

import numpy as np

from minebatch.board.geometry import Geometry
from minebatch.board.layout import has_mine, word_of
from minebatch.board.position import HIDDEN
from minebatch.game.loop import Loop, advance
from minebatch.game.play_settings import PlaySettings
from minebatch.game.results import Wanted
from minebatch.game.states import GameStates, move
from minebatch.game.workspace import Workspace
from minebatch.kernel.bits import scramble, shift_right
from minebatch.kernel.buffer import Floats, Int8s, Int32s, UInt32s
from minebatch.kernel.calls import Routine
from minebatch.kernel.jit import kernel
from minebatch.kernel.struct import Struct
from minebatch.player.counting.what_if import INTERIOR, WhatIf
from minebatch.player.deducing import decide
from minebatch.player.guessing.prospects import FRESH, PROSPECT_WORTH, Survey, chance_of, prospect, survey_position
from minebatch.player.knowledge import MINE, NO_CELL
from minebatch.player.rules.sets import EXACT
from minebatch.player.solving.solver import Solver, accept_proofs, count, load
from minebatch.player.view import PlayerView

LAYOUTS = 12
# The sums for each move, over the layouts where it is safe. RISKS leaves out the 50/50s.
SAFE_IN, WINS, LUCK, EARLY_LUCK, LATE_LUCK, RISKS = range(6)
SUMS = 6
_NEAR = 3  # steps from the frontier or a move, within which each layout has mines of its own


class RolloutPlayer(Struct):
    what_if: WhatIf  # of the position
    loop: Loop  # that plays the games
    games: GameStates
    survey: Survey
    solver: Solver  # that draws the layouts
    draws: int
    distance: Int8s
    interior: Int32s  # the near cells, and then the far ones in a random order
    near: int
    sums: Floats  # [move, SUMS]
    first: int  # the place in `sums` of the move that is being tried

    def __init__(self, geometry: Geometry, what_if: WhatIf) -> None:
        settings = PlaySettings((EXACT,), "safest")
        workspace = Workspace(geometry, settings, Wanted.ONE_BY_ONE, strategy=self._quick_player)
        self.loop, self.games = workspace.loop, workspace.games
        self.what_if, self.solver = what_if, Solver(geometry, what_if.prover.budget)
        self.distance, self.interior = np.zeros(geometry.cells + 1, np.int8), np.zeros(geometry.cells, np.int32)

    def _quick_player(self, player: PlayerView) -> Routine:
        self.survey = Survey(player.known, player.prover.join)
        return Routine(_guess_quickly, self)


@kernel
def draw_fraction(rollouts: RolloutPlayer) -> float:
    rollouts.draws += 1
    return shift_right(scramble(scramble(rollouts.draws)), 11) * 2.0**-53


@kernel
def try_moves(rollouts: RolloutPlayer, moves: Int32s, move_count: int, first_move: int) -> None:
    """Add to the sums, from those of `first_move` on."""
    known, games = rollouts.what_if.known, rollouts.games
    interior = _sort_interior(rollouts, moves, move_count)
    games.layouts.mines[0] = known.mines
    for _ in range(LAYOUTS):
        _draw_layout(rollouts, interior)
        for place in range(move_count):
            row, col = divmod(moves[place], known.width)
            if not has_mine(games.layouts, 0, row, col):
                _write_cells(rollouts, games.hidden, known.seen, HIDDEN)
                rollouts.first = SUMS * (first_move + place)
                move(games, 0, row, col, False)
                advance(rollouts.loop, games, 0, 1)
                rollouts.sums[rollouts.first + SAFE_IN] += 1
                rollouts.sums[rollouts.first + WINS] += games.won[0]


@kernel
def _write_cells(rollouts: RolloutPlayer, words: UInt32s, seen: Int8s, state: int) -> None:
    layouts = rollouts.games.layouts
    for row in range(layouts.height):
        word = 0
        for col in range(layouts.width):
            word |= int(seen[row * layouts.width + col] == state) << col
        words[word_of(layouts, 0, row, 0)] = word


@kernel
def _sort_interior(rollouts: RolloutPlayer, moves: Int32s, move_count: int) -> int:
    known, part_of, distance, cells = rollouts.what_if.known, rollouts.what_if.part_of, rollouts.distance, 0
    for cell in range(known.cells):
        distance[cell] = 0 if part_of[cell] != INTERIOR else _NEAR + 1
    for place in range(move_count):
        distance[moves[place]] = 0
    for steps in range(_NEAR):
        for cell in range(known.cells):
            for direction in range(8 if distance[cell] == steps and known.seen[cell] == HIDDEN else 0):
                neighbour = known.neighbours[8 * cell + direction]
                distance[neighbour] = min(distance[neighbour], steps + 1)
    for far in range(2):
        rollouts.near = cells
        for cell in range(known.cells):
            if known.seen[cell] == HIDDEN and part_of[cell] == INTERIOR and (distance[cell] > _NEAR) == far:
                place = rollouts.near + int(draw_fraction(rollouts) * (cells - rollouts.near + 1))
                rollouts.interior[cells] = rollouts.interior[place]
                rollouts.interior[place], cells = cell, cells + 1
    return cells


@kernel
def _draw_layout(rollouts: RolloutPlayer, interior: int) -> None:
    """Each layout that fits is equally likely: the frontier is decided cell by cell, by its exact chances."""
    real, solver = rollouts.what_if.known, rollouts.solver
    known, groups = solver.known, solver.prover.parts.groups
    load(solver.loader, real.seen, 0, real.mines, True, False)
    count(solver)
    while groups.count:
        group = 0
        while group < groups.count and not 0 < groups.chance[group] < 1:
            group += 1
        accept_proofs(solver)
        if group < groups.count:
            decide(solver.clues, groups.cells[8 * group], draw_fraction(rollouts) < groups.chance[group])
        count(solver)
    left = known.mines_left
    for place in range(interior if known.undecided else 0):
        if left > (draw_fraction(rollouts) * (interior - place) if place < rollouts.near else 0.0):
            known.seen[rollouts.interior[place]], left = MINE, left - 1
    _write_cells(rollouts, rollouts.games.layouts.words, known.seen, MINE)


@kernel
def _guess_quickly(rollouts: RolloutPlayer) -> int:
    survey, known, chosen, best = rollouts.survey, rollouts.survey.known, NO_CELL, 0.0
    survey_position(survey)
    for cell in range(known.cells):
        if known.seen[cell] == HIDDEN and (survey.fresh[cell] < 5 or survey.chances[cell] != FRESH or not best):
            safety = 1 - chance_of(survey, cell)
            score = safety * (1 + PROSPECT_WORTH * prospect(survey, cell)) if safety * 1.15 > best else 0.0
            if score > best + 1e-9:
                chosen, best = cell, score
    risk, sums, first = chance_of(survey, chosen), rollouts.sums, rollouts.first
    luck = has_mine(rollouts.games.layouts, 0, chosen // known.width, chosen % known.width) - risk
    sums[first + LUCK] += luck
    sums[first + EARLY_LUCK] += luck * known.undecided / known.cells
    sums[first + LATE_LUCK] += luck / math.sqrt(known.undecided)
    sums[first + RISKS] += risk * (risk < 0.45)
    return chosen

"""Training data for fit_weights.py: positions from the games of `best`, with a few moves tried in each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rollouts import SUMS, RolloutPlayer, draw_fraction, try_moves

from minebatch.board.deal import Deal
from minebatch.game.play_settings import PlaySettings
from minebatch.game.workspace import Workspace
from minebatch.kernel.buffer import Floats, Int32s, Int64s
from minebatch.kernel.calls import Routine
from minebatch.kernel.halt import new_halt
from minebatch.kernel.jit import kernel
from minebatch.kernel.struct import Struct
from minebatch.kernel.wide import ONE, plain_product
from minebatch.player.counting.what_if import weigh
from minebatch.player.guessing.best import Best, guess_best, opening_key
from minebatch.player.guessing.lookahead import MAX_CANDIDATES, NO_SCORE, RARE, score_cell, try_cell, undo_try
from minebatch.player.guessing.network import CANDIDATE_FEATURES, FEATURES, Singles
from minebatch.player.guessing.outcomes import describe_outcome
from minebatch.player.knowledge import NO_CELL
from minebatch.player.rules.sets import EXACT
from minebatch.player.strategies import LOOKAHEAD
from minebatch.player.view import PlayerView

LEADERS, MOVES = 4, 6  # Moves after the leaders are picked at random, and show the fit what poorer moves look like
_ALWAYS_TRIED = 20  # visits to an opening position; after those its tries grow as the root of its visits


class Sample(NamedTuple):
    """Each position has places for moves, the player's own first. Each move has a run of outcomes, or none.

    In a sample of glances, each candidate is a move with one outcome, whose features are the candidate's.
    """

    frequencies: Floats  # the visits that each position stands for
    outcome_counts: NDArray[np.int32]  # [position, move]
    sums: Floats  # [position, move, SUMS]; for glances [position, move, 1], the worth by the look ahead
    chances: Singles
    features: NDArray[np.float16]  # [outcome, feature]


class PositionSampler(Struct):
    best: Best
    rollouts: RolloutPlayer
    glances: bool
    visits: Int64s  # by the opening position's place in the player's memory
    scores: Floats  # by candidate
    moves: Int32s
    positions: int
    outcomes: int
    frequencies: Floats
    outcome_counts: Int32s
    sums: Floats
    chances: Singles
    features: Singles

    def __init__(self, deal: Deal) -> None:
        self._deal = deal
        self._workspace = Workspace(deal.geometry, PlaySettings((EXACT,), "best"), strategy=self._as_strategy)

    def _as_strategy(self, player: PlayerView) -> Routine:
        deal, self.best = self._deal, Best(player)
        self.rollouts, self.visits = RolloutPlayer(deal.geometry, self.best.what_if), np.zeros_like(self.best.keys)
        self.scores, self.moves = np.empty(MAX_CANDIDATES), np.empty(MOVES, np.int32)
        return Routine(_guess_and_sample, self)

    def sample(self, games: range, glance: Singles, outcome: Singles, glances: bool) -> Sample:
        """Give a sample from games that are played with these weights."""
        room, ahead = 6 * len(games), self.best.ahead
        moves, sums, features = (MAX_CANDIDATES, 1, CANDIDATE_FEATURES) if glances else (MOVES, SUMS, FEATURES)
        ahead.glance.weights, ahead.network.weights = glance.ravel(), outcome.ravel()
        self.best.keys.fill(0)  # the moves of earlier weights
        self.glances, self.positions, self.outcomes = glances, 0, 0
        self.frequencies, self.outcome_counts = np.empty(room), np.zeros(room * moves, np.int32)
        self.chances, self.features = (np.empty(room * MOVES * 9 * width, np.float32) for width in (1, features))
        self.sums = self.rollouts.sums = np.zeros(room * moves * sums)
        self._workspace.play(self._deal, games, self._deal.seed, new_halt())
        return Sample(
            self.frequencies[: self.positions],
            self.outcome_counts.reshape(-1, moves)[: self.positions],
            self.sums.reshape(-1, moves, sums)[: self.positions],
            self.chances[: self.outcomes].copy(),
            self.features.reshape(-1, features)[: self.outcomes].astype(np.float16),
        )


@kernel
def _guess_and_sample(sampler: PositionSampler) -> int:
    best, player, frequency = sampler.best, sampler.best.player, 1.0
    # From the endgame search on, there is nothing to learn.
    if not player.complete or plain_product(player.prover.join.total[0], ONE) <= best.endgame_layouts:
        return NO_CELL
    key = opening_key(player.known)
    if key:
        slot = key % len(best.keys)
        sampler.visits[slot] += 1
        frequency = max(sampler.visits[slot] / _ALWAYS_TRIED, 1.0) ** 0.5
        if draw_fraction(sampler.rollouts) * frequency > 1:
            return guess_best(best)
        best.keys[slot] = 0  # so that it looks ahead again
    cell = guess_best(best)
    if player.reason == LOOKAHEAD and sampler.positions < len(sampler.frequencies):
        sampler.frequencies[sampler.positions] = frequency
        sampler.positions += _note_glances(sampler) if sampler.glances else _note_rollouts(sampler, cell)
    return cell


@kernel
def _note_glances(sampler: PositionSampler) -> bool:
    ahead = sampler.best.ahead
    for candidate in range(ahead.count):
        cell, at = ahead.cells[candidate], MAX_CANDIDATES * sampler.positions + candidate
        score, safety = score_cell(ahead, cell), 1 - ahead.terrain.chances[cell]
        if score != NO_SCORE:
            sampler.outcome_counts[at], sampler.sums[at] = 1, score / safety
            _note_outcome(sampler, safety, CANDIDATE_FEATURES)
    return True


@kernel
def _note_rollouts(sampler: PositionSampler, chosen: int) -> bool:
    count, first = _pick_moves(sampler, chosen), MOVES * sampler.positions
    if count > 1:
        for place in range(count):
            sampler.outcome_counts[first + place] = _describe(sampler, sampler.moves[place])
        try_moves(sampler.rollouts, sampler.moves, count, first)
    return count > 1


@kernel
def _pick_moves(sampler: PositionSampler, chosen: int) -> int:
    ahead, scores = sampler.best.ahead, sampler.scores
    for candidate in range(ahead.count):
        is_hopeful = candidate < 12 and ahead.estimates[ahead.cells[candidate]] > ahead.estimates[chosen] - 0.1
        scores[candidate] = score_cell(ahead, ahead.cells[candidate]) if is_hopeful else NO_SCORE
    for place in range(MOVES):
        pick, top = -1, NO_SCORE
        for candidate in range(ahead.count):
            merit = scores[candidate] + (ahead.cells[candidate] == chosen)
            merit += 0.08 * draw_fraction(sampler.rollouts) * (place >= LEADERS)
            if scores[candidate] != NO_SCORE and merit > top:
                pick, top = candidate, merit
        if pick < 0:
            return place
        sampler.moves[place], score = ahead.cells[pick], scores[pick]
        for candidate in range(ahead.count):  # one with the very same score is a mirror image, or as good as
            scores[candidate] = NO_SCORE if abs(scores[candidate] - score) < 1e-9 else scores[candidate]
    return MOVES


@kernel
def _describe(sampler: PositionSampler, cell: int) -> int:
    """Note a cell's outcomes, and give their number. The chances of the rare ones are shared out among the rest."""
    ahead, first, judged = sampler.best.ahead, sampler.outcomes, 0.0
    safety = 1 - ahead.terrain.chances[cell]
    for outcome in range(try_cell(ahead, cell)):
        chance = weigh(ahead.what_if, outcome, RARE * safety)
        if chance > RARE * safety:
            describe_outcome(ahead.features, chance / safety)
            _note_outcome(sampler, chance, FEATURES)
            judged += chance
    undo_try(ahead, cell)
    for outcome in range(first, sampler.outcomes):
        sampler.chances[outcome] *= safety / judged
    return sampler.outcomes - first


@kernel
def _note_outcome(sampler: PositionSampler, chance: float, features: int) -> None:
    for feature in range(features):
        sampler.features[features * sampler.outcomes + feature] = sampler.best.ahead.features.values[feature]
    sampler.chances[sampler.outcomes] = chance
    sampler.outcomes += 1

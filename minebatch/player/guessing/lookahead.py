"""Scoring the most promising cells by the clues that each could show: the clue's exact chance times its worth.

That takes a count for each cell, so a glance, which counts nothing, first estimates the scores.
"""

import numpy as np

from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import Floats, Int32s, Struct, inline, kernel, short_range
from minebatch.kernel.monitor import Monitor, halted, lap
from minebatch.player.counting.what_if import INTERIOR, WhatIf, recount, suppose_opened, take_back, weigh
from minebatch.player.guessing.features import Features, describe_candidate
from minebatch.player.guessing.network import Network, take_candidate, worth
from minebatch.player.guessing.outcomes import describe_outcome
from minebatch.player.guessing.prospects import DEAD, FRESH, note_chance
from minebatch.player.guessing.terrain import Terrain, map_terrain
from minebatch.player.knowledge import NO_CELL, is_beside
from minebatch.player.stages import CANDIDATES, CLUES_WEIGHED, FEATURES_FOUND, NETWORK

NO_SCORE = -1.0
MAX_CANDIDATES = 24
RARE = 0.025  # a clue less likely than this, given that the cell is safe, is taken to be worth as much as the others
_MAX_INTERIOR = 6
_HOPELESS = 0.2  # this far behind in promise, a cell is not worth a glance


class Lookahead(Struct):
    what_if: WhatIf
    monitor: Monitor
    terrain: Terrain
    features: Features
    glance: Network  # It estimates a candidate's worth, without counting.
    network: Network  # It gives an outcome's worth.
    most_tried: int
    margin: float  # how far a candidate's estimate may trail the leader's, and the candidate still be tried
    count: int
    cells: Int32s  # the candidates, in falling order of their estimates
    estimates: Floats  # by cell
    fresh_count: int
    fresh_cells: Int32s  # the candidates from the interior

    def __init__(self, terrain: Terrain) -> None:
        self.what_if, self.monitor = terrain.traps.what_if, terrain.traps.what_if.prover.monitor
        self.terrain, self.features, self.estimates = terrain, Features(terrain), np.zeros_like(terrain.promise)
        self.glance, self.network = Network("glance"), Network("outcome")
        self.cells, self.fresh_cells = np.empty((2, MAX_CANDIDATES + 1), np.int32)
        self.most_tried, self.margin = 8, 0.04


@kernel
def choose_candidates(ahead: Lookahead) -> None:
    """List the cells that are worth a look ahead, best first. `weigh_traps` must come first."""
    terrain, survey, known, lone_kinds = ahead.terrain, ahead.terrain.traps.survey, ahead.what_if.known, 0
    map_terrain(terrain)
    ahead.count = ahead.fresh_count = 0
    for cell in range(known.cells):
        if known.seen[cell] != HIDDEN or terrain.prospects[cell] == DEAD:
            continue
        if ahead.what_if.part_of[cell] != INTERIOR:
            ahead.count = _insert(terrain.promise, ahead.cells, ahead.count, MAX_CANDIDATES, cell)
            continue
        # Far from every clue, cells with equally many neighbours look alike. One of each kind will do.
        kind = int(survey.fresh[cell] == survey.room[cell]) << survey.room[cell]
        if not lone_kinds & kind:
            ahead.fresh_count = _insert(terrain.promise, ahead.fresh_cells, ahead.fresh_count, _MAX_INTERIOR, cell)
        lone_kinds |= kind
    for place in short_range(0, ahead.fresh_count):
        ahead.count = _insert(terrain.promise, ahead.cells, ahead.count, MAX_CANDIDATES, ahead.fresh_cells[place])
    _take_glances(ahead)
    lap(ahead.monitor, CANDIDATES, 1)


@inline
def _take_glances(ahead: Lookahead) -> None:
    terrain, values, least = ahead.terrain, ahead.features.values, 0.0
    for place in short_range(0, ahead.count):
        cell = ahead.cells[place]
        least = max(least, terrain.promise[cell] - _HOPELESS)
        if terrain.promise[cell] < least:
            ahead.count = place
            return
        describe_candidate(ahead.features, cell)
        take_candidate(ahead.glance, values)
        ahead.estimates[cell] = (1 - terrain.chances[cell]) * worth(ahead.glance, values)
        _insert(ahead.estimates, ahead.cells, place, MAX_CANDIDATES, cell)


@kernel
def _insert(merits: Floats, cells: Int32s, count: int, limit: int, cell: int) -> int:
    """Insert a cell into a list in falling order of merit, and give the new length, which is at most `limit`."""
    place = count
    while place and merits[cells[place - 1]] < merits[cell] - 1e-9:
        cells[place] = cells[place - 1]
        place -= 1
    cells[place] = cell
    return min(count + 1, limit)


@kernel
def best_candidate(ahead: Lookahead) -> int:
    """Give the cell with the best score, or NO_CELL if none has one."""
    estimates, leader, best_score, tried = ahead.estimates, NO_CELL, NO_SCORE, 0
    for candidate in short_range(0, ahead.count):
        cell = ahead.cells[candidate]
        if tried == ahead.most_tried or halted(ahead.monitor):
            break
        if leader != NO_CELL and estimates[cell] < estimates[leader] - ahead.margin:
            break
        is_last = candidate + 1 == ahead.count or estimates[ahead.cells[candidate + 1]] < estimates[cell] - ahead.margin
        if leader == NO_CELL and is_last and _can_teach(ahead, cell):
            return cell  # It has no rival, so its score does not matter.
        score = score_cell(ahead, cell)
        tried += score != NO_SCORE
        if score > best_score + 1e-9:
            leader, best_score = cell, score
    return leader


@inline
def _can_teach(ahead: Lookahead, cell: int) -> bool:
    suppose_opened(ahead.what_if, cell)
    clues = 0
    for outcome in short_range(0, recount(ahead.what_if)):
        clues += weigh(ahead.what_if, outcome, 1.0) > 0
    take_back(ahead.what_if)
    return clues > 1


@kernel
def score_cell(ahead: Lookahead, cell: int) -> float:
    """Score a cell by its clues. One that can show only one clue teaches nothing, and gets NO_SCORE."""
    features, monitor, safety = ahead.features, ahead.monitor, 1 - ahead.terrain.chances[cell]
    score, judged, clues = 0.0, 0.0, 0
    outcomes = try_cell(ahead, cell)
    take_candidate(ahead.network, features.values)
    for outcome in short_range(0, outcomes):
        chance = weigh(ahead.what_if, outcome, RARE * safety)
        lap(monitor, CLUES_WEIGHED, 1)
        clues += chance > 0
        if chance > RARE * safety:
            describe_outcome(features, chance / safety)
            lap(monitor, FEATURES_FOUND, 1)
            score, judged = score + chance * worth(ahead.network, features.values), judged + chance
            lap(monitor, NETWORK, 1)
    undo_try(ahead, cell)
    return safety * score / judged if clues > 1 and judged else NO_SCORE


@kernel
def chance_of_progress(ahead: Lookahead, cell: int) -> float:
    """Give the chance that the cell is safe and that its clue proves another so."""
    join, progress = ahead.what_if.prover.join, 0.0
    parts, groups = join.parts, join.parts.groups
    for outcome in short_range(0, try_cell(ahead, cell)):
        chance = weigh(ahead.what_if, outcome, 0.0)
        proves = join.interior > 0 and join.interior_chance == 0
        for member in short_range(0, join.member_count):
            part = join.members[member]
            for group in short_range(parts.first_group[part], parts.first_group[part + 1]):
                proves |= groups.chance[group] == 0
        progress += chance * proves
    undo_try(ahead, cell)
    return progress


@inline
def try_cell(ahead: Lookahead, cell: int) -> int:
    """Describe a candidate, suppose that it is open, and give the number of outcomes to weigh."""
    terrain, known = ahead.terrain, ahead.what_if.known
    describe_candidate(ahead.features, cell)
    ahead.features.fresh_move = NO_CELL
    for place in range(ahead.fresh_count - 1, -1, -1):
        other = ahead.fresh_cells[place]
        if other != cell and terrain.island[other] == terrain.island[cell] and not is_beside(known, cell, other):
            ahead.features.fresh_move = other
    suppose_opened(ahead.what_if, cell)
    return recount(ahead.what_if)


@inline
def undo_try(ahead: Lookahead, cell: int) -> None:
    """Undo `try_cell`. In the survey only interior cells are reset, since each outcome rewrites the whole frontier."""
    what_if, survey = ahead.what_if, ahead.terrain.traps.survey
    take_back(what_if)
    for direction in short_range(0, 9):
        other = cell if direction == 8 else what_if.known.neighbours[8 * cell + direction]
        if what_if.known.seen[other] == HIDDEN and what_if.part_of[other] == INTERIOR:
            note_chance(survey, other, FRESH)

"""Describing in numbers a position and a candidate in it. outcomes.py goes on from there.

Each number is bounded, so that no board is far from those on which the network was fitted.
"""

import math

import numpy as np

from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import Floats, Int32s, Struct, inline, kernel, short_range
from minebatch.kernel.wide import logarithm
from minebatch.player.counting.what_if import INTERIOR
from minebatch.player.guessing.network import FEATURES, Input, Singles
from minebatch.player.guessing.terrain import KINDS, SHORE, Terrain
from minebatch.player.guessing.traps import threat
from minebatch.player.knowledge import MINE, OFF_BOARD

SHORTLIST = 5  # the next moves of each sort, safe and risky, whose prospects are worked out
SAFE_LIST, RISKY_LIST = 0, SHORTLIST + 1  # where each list begins


class Features(Struct):
    terrain: Terrain
    values: Singles  # by `Input`
    # Of the real position:
    entropy: float  # the natural logarithm of its number of layouts
    interior: int
    interior_chance: float
    strict_threats: float  # these two are the sums of `sum_threats`
    loose_threats: float
    sealed: float  # these four are the sums of `sum_forced_risks`
    nearly_sealed: float
    alike: float
    nearly_alike: float
    cell: int  # the candidate
    fresh_move: int  # the most promising other cell of its island that no clue will touch, or NO_CELL
    # Of the outcome:
    spreads: Floats  # by kind of cell: the change in the sum of p * (1 - p), where p is a cell's chance of a mine
    moves: Int32s  # the two shortlists
    keys: Floats  # by place in a shortlist: what it is sorted by
    prospects: Floats  # by place in a shortlist

    def __init__(self, terrain: Terrain) -> None:
        self.terrain, self.values, self.spreads = terrain, np.zeros(FEATURES, np.float32), np.zeros(KINDS)
        self.moves = np.zeros(2 * RISKY_LIST, np.int32)
        self.keys, self.prospects = np.zeros((2, 2 * RISKY_LIST))


@kernel
def describe_position(features: Features) -> None:
    """Note what all the candidates share. `list_traps` must come first."""
    join = features.terrain.traps.survey.join
    features.entropy = logarithm(join.total[0])
    features.interior, features.interior_chance = join.interior, join.interior_chance
    features.strict_threats, features.loose_threats, _ = sum_threats(features)
    features.sealed, features.nearly_sealed, features.alike, features.nearly_alike = sum_forced_risks(features)


@kernel
def describe_candidate(features: Features, cell: int) -> None:
    terrain, traps = features.terrain, features.terrain.traps
    known, island, risk = traps.survey.known, terrain.island[cell], terrain.chances[cell]
    features.cell, values, cells, fresh = cell, features.values, terrain.cells[island], terrain.fresh_cells[island]
    values[Input.UNDECIDED] = math.log(min(known.undecided, 500))
    values[Input.ENTROPY] = math.log(min(features.entropy, 250.0))
    values[Input.DENSITY] = min(known.mines_left / known.undecided, 0.5)
    values[Input.MINES_RUN_OUT] = 1 / (1 + known.mines_left)
    values[Input.INTERIOR_RUNS_OUT] = 1 / (1 + features.interior)
    values[Input.ISLAND_CELLS], values[Input.ISLAND_SHARE] = math.log(min(cells, 500)), cells / known.undecided
    values[Input.ISLAND_FRESH], values[Input.ISLAND_RUNS_OUT] = fresh / cells, 1 / (1 + fresh)
    values[Input.ISLAND_DENSITY] = min(terrain.mines[island] / cells, 0.6)
    values[Input.ISLAND_RISK] = terrain.lowest_risk[island]
    values[Input.ISLAND_PROMISE] = min(terrain.best_promise[island], 1.3)
    values[Input.RISK], values[Input.IS_INTERIOR] = risk, traps.what_if.part_of[cell] == INTERIOR
    values[Input.OWN_TRAPS] = min(traps.inside[cell], 0.5)
    values[Input.OTHER_TRAPS] = min(max(traps.outside[cell], -0.2), 0.3)
    values[Input.EXPOSURE], values[Input.PROSPECT] = min(traps.exposure[cell], 1.0), terrain.prospects[cell]
    _describe_neighbours(features, cell)
    _describe_district(features, cell)


@inline
def _describe_district(features: Features, cell: int) -> None:
    """Describe the walls, the cells within three steps, and the component."""
    terrain, what_if, known = features.terrain, features.terrain.traps.what_if, features.terrain.traps.what_if.known
    row, col = divmod(cell, known.width)
    down = 6 if known.wraps else min(row, known.height - 1 - row, 6)
    across = 6 if known.wraps else min(col, known.width - 1 - col, 6)
    part, hidden, fresh, opened, lowest = what_if.part_of[cell], 0, 0, 0, 0.5
    top, bottom = (row - 3, row + 4) if known.wraps else (max(row - 3, 0), min(row + 4, known.height))
    left, right = (col - 3, col + 4) if known.wraps else (max(col - 3, 0), min(col + 4, known.width))
    for near_row in short_range(top, bottom):
        first = (near_row % known.height if known.wraps else near_row) * known.width
        for near_col in short_range(left, right):
            near = first + (near_col % known.width if known.wraps else near_col)
            counts = (known.seen[near] == HIDDEN) & (terrain.island[near] == terrain.island[cell]) & (near != cell)
            hidden, fresh = hidden + counts, fresh + (counts & (what_if.part_of[near] == INTERIOR))
            opened, chance = opened + (known.seen[near] >= 0), terrain.chances[near] + (1.0 - counts)
            lowest = chance if chance < lowest else lowest  # An open cell's chance is NaN.
    cells, shore = (0, 100) if part == INTERIOR else (terrain.part_cells[part], terrain.part_shore[part])
    values = features.values
    values[Input.NEAR_WALL], values[Input.FAR_WALL] = min(down, across, 4), max(down, across)
    values[Input.NEAR_HIDDEN], values[Input.NEAR_FRESH], values[Input.NEAR_OPEN] = hidden, fresh, opened
    values[Input.NEAR_RISK], values[Input.PART_CELLS] = lowest, math.log(1 + min(cells, 60))
    values[Input.PART_RISK] = terrain.chances[cell] if part == INTERIOR else min(terrain.part_risk[part], 0.5)
    values[Input.PART_SEALED], values[Input.PART_SHORE] = 1 / (1 + shore / 3), min(shore / (1 + cells), 4.0)


@inline
def _describe_neighbours(features: Features, cell: int) -> None:
    terrain, survey, values = features.terrain, features.terrain.traps.survey, features.values
    walls = mines = sides = twins = room = fresh = cramped = 0
    expected = variance = exposure = prospect = 0.0
    for direction in short_range(0, 8):
        neighbour = survey.known.neighbours[8 * cell + direction]
        seen = survey.known.seen[neighbour]
        walls, mines = walls + (seen == OFF_BOARD), mines + (seen == MINE)
        if seen == HIDDEN:
            chance = terrain.chances[neighbour] * (terrain.traps.what_if.part_of[neighbour] != INTERIOR)
            sides += 0b01011010 >> direction & 1
            twins += abs(chance - terrain.chances[cell]) < 1e-9
            room, fresh = room + survey.room[neighbour], fresh + survey.fresh[neighbour]
            cramped += terrain.kind[neighbour] < SHORE
            expected, variance = expected + chance, variance + chance * (1 - chance)
            exposure += terrain.traps.exposure[neighbour]
            prospect = max(prospect, terrain.prospects[neighbour])
    values[Input.ROOM], values[Input.FRESH] = survey.room[cell], survey.fresh[cell]
    values[Input.WALLS], values[Input.MINES], values[Input.SIDES], values[Input.TWINS] = walls, mines, sides, twins
    values[Input.ROOM_BEYOND], values[Input.FRESH_BEYOND], values[Input.CRAMPED] = room, fresh, cramped
    values[Input.EXPECTED_MINES], values[Input.VARIANCE] = expected, variance
    values[Input.EXPOSURE_BESIDE], values[Input.PROSPECT_BESIDE] = min(exposure, 2.0), prospect
    values[Input.TIGHTNESS] = 1 / (1 + survey.room[cell])


@kernel
def sum_threats(features: Features) -> tuple[float, float, float]:
    """Sum both chances of `threat` over the traps, and give the highest strict one too."""
    traps, strict_sum, loose_sum, worst = features.terrain.traps, 0.0, 0.0, 0.0
    for trap in short_range(0, traps.count):
        strict, loose = threat(traps, trap)
        strict_sum, loose_sum, worst = strict_sum + strict, loose_sum + loose, max(worst, strict)
    return strict_sum, loose_sum, worst


@kernel
def sum_forced_risks(features: Features) -> tuple[float, float, float, float]:
    """Sum the risks of guesses that look forced: in components with no shore or little, and within a group."""
    survey = features.terrain.traps.survey
    join, parts, groups = survey.join, survey.join.parts, survey.join.parts.groups
    sealed = nearly = alike = nearly_alike = 0.0
    for member in short_range(0, join.member_count):
        part, lowest, shore = join.members[member], 1.0, 0
        for group in short_range(parts.first_group[part], parts.first_group[part + 1]):
            chance, size, fresh = groups.chance[group], groups.size[group], 0
            for place in short_range(8 * group, 8 * group + size):
                fresh += survey.fresh[groups.cells[place]]
            alike += (size - 1) * chance * (1 - chance) * (fresh == 0)
            nearly_alike += (size - 1) * chance * (1 - chance) * size / (size + fresh)
            shore, lowest = shore + fresh * (chance < 1), min(lowest, chance)
        if lowest < 1:
            sealed, nearly = sealed + lowest * (shore == 0), nearly + lowest / (1 + shore / 3)
    return sealed, nearly, alike, nearly_alike

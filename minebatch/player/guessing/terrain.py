"""What the look ahead notes once about each undecided cell of the real position, and about each island of them.

An island is undecided cells that are linked by touching or by sharing a clue. Each must be solved from within, so
what follows a guess is judged on its own island.
"""

import numpy as np

from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import Floats, Int8s, Int32s, Struct, inline, kernel, short_range
from minebatch.player.counting.what_if import INTERIOR
from minebatch.player.guessing.prospects import DEAD, PROSPECT_WORTH, prospect
from minebatch.player.guessing.traps import Traps

_LONE_CELL, _LONE_CLUE = -2, -1  # These stand for the island of an undecided cell or a clue, until a walk reaches it.
# The kinds of cell, from the hardest to learn about to the easiest.
DEAD_END, CRAMPED, ENCLOSED, SHORE, OPEN_SHORE = range(5)
KINDS = 5


class Terrain(Struct):
    traps: Traps
    # By cell:
    chances: Floats
    prospects: Floats
    promise: Floats  # a first estimate of its score
    kind: Int8s
    island: Int32s
    # By island:
    cells: Int32s
    fresh_cells: Int32s
    mines: Floats  # the expected number
    lowest_risk: Floats  # of a cell that is not dead
    best_promise: Floats
    queue: Int32s
    # By component:
    part_cells: Int32s
    part_shore: Int32s  # the sum of its cells' fresh neighbours
    part_risk: Floats  # the lowest risk among its cells

    def __init__(self, traps: Traps, chances: Floats) -> None:
        self.traps, self.chances, places = traps, chances, len(chances) + 1
        self.kind = np.zeros(places, np.int8)
        self.part_cells, self.part_shore = np.zeros((2, places), np.int32)
        self.part_risk = np.zeros(places)
        self.island, self.cells, self.fresh_cells, self.queue = np.zeros((4, places), np.int32)
        self.prospects, self.promise, self.mines, self.lowest_risk, self.best_promise = np.zeros((5, places))


@kernel
def map_terrain(terrain: Terrain) -> None:
    """Fill in the terrain. `weigh_traps` must come first, and the survey must be that of the real position."""
    known, islands = terrain.traps.survey.known, 0
    for cell in range(known.cells):
        terrain.island[cell] = _LONE_CELL * (known.seen[cell] == HIDDEN) + _LONE_CLUE * (known.unknown[cell] != 0)
    for part in short_range(0, terrain.traps.what_if.part_count):
        terrain.part_cells[part], terrain.part_shore[part], terrain.part_risk[part] = 0, 0, 1.0
    for cell in range(known.cells):
        if terrain.island[cell] == _LONE_CELL:
            _walk_island(terrain, cell, islands)
            islands += 1
        if known.seen[cell] == HIDDEN:
            _note_cell(terrain, cell, terrain.island[cell])


@inline
def _walk_island(terrain: Terrain, start: int, island: int) -> None:
    known, queue = terrain.traps.survey.known, terrain.queue
    terrain.cells[island] = terrain.fresh_cells[island] = 0
    terrain.mines[island], terrain.lowest_risk[island], terrain.best_promise[island] = 0.0, 0.5, 0.0
    terrain.island[start], queue[0], done, end = island, start, 0, 1
    while done < end:
        cell, done = queue[done], done + 1
        most = _LONE_CLUE if known.seen[cell] == HIDDEN else _LONE_CELL  # Two clues are not linked by touching.
        for direction in range(8):  # A branch in here would be mispredicted too often.
            neighbour = queue[end] = known.neighbours[8 * cell + direction]
            joins = terrain.island[neighbour] <= most
            terrain.island[neighbour] += joins * (island - terrain.island[neighbour])
            end += joins


@inline
def _note_cell(terrain: Terrain, cell: int, island: int) -> None:
    traps, risk = terrain.traps, terrain.chances[cell]
    room, fresh, part = traps.survey.room[cell], traps.survey.fresh[cell], traps.what_if.part_of[cell]
    outlook = (1 - risk) ** 8 if fresh == 8 and part == INTERIOR else prospect(traps.survey, cell)
    promise = (1 - risk + traps.inside[cell] + traps.outside[cell]) * (1 + PROSPECT_WORTH * outlook)
    terrain.prospects[cell], terrain.promise[cell] = outlook, promise
    if fresh:
        terrain.kind[cell] = SHORE if fresh < 3 else OPEN_SHORE
    else:
        terrain.kind[cell] = DEAD_END if outlook == DEAD else CRAMPED if room < 3 else ENCLOSED
    terrain.cells[island] += 1
    terrain.fresh_cells[island] += part == INTERIOR
    if part != INTERIOR:
        terrain.part_cells[part] += 1
        terrain.part_shore[part] += fresh
        terrain.part_risk[part] = min(terrain.part_risk[part], risk)
    terrain.mines[island] += risk
    terrain.best_promise[island] = max(terrain.best_promise[island], promise)
    if outlook != DEAD:
        terrain.lowest_risk[island] = min(terrain.lowest_risk[island], risk)

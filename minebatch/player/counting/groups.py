"""Setting out a component of the frontier: its groups of cells that touch the same clues, and a route through them.

The cells of a group are interchangeable, so counting asks only how many mines each group holds.
"""

import numpy as np

from minebatch.board.geometry import DIRECTIONS
from minebatch.kernel.basics import Floats, Int8s, Int32s, Int64s, Struct, inline, kernel, short_range
from minebatch.kernel.bits import count_bits, lowest_bit, without_lowest
from minebatch.player.knowledge import Knowledge, clues_around, neighbour

# Places on a 5 x 5 grid add up: two steps from a clue name another clue, whichever cell lay between them.
# Round a narrow torus two places may name one clue. At worst that splits a group in two, which changes no count.
_GRID_PLACE = np.array([5 * (drow + 1) + dcol + 1 for drow, dcol in DIRECTIONS], np.int64)
_ON_GRID = (np.arange(256)[:, None] >> np.arange(8) & 1) @ (1 << _GRID_PLACE)  # for each set of directions


class Groups(Struct):
    """A stack of groups. A group has up to 8 cells, at `cells[8 * group + i]`; more that are alike make further groups.

    A list in `clues` or `groups` takes `known.degree` places.
    """

    known: Knowledge
    count: int
    size: Int8s
    cells: Int32s
    clue_count: Int8s
    clues: Int32s  # by their numbers in the group's component
    signature: Int32s  # its clues, as places on the grid around the first of them; off a grid, just their number
    chance: Floats  # of a mine in any one cell: exactly 0 or 1 only where that is proved
    # The clues of the component last gathered, numbered from 0:
    component_clues: int
    clue_cell: Int32s
    group_count: Int8s
    groups: Int32s
    # By cell:
    number: Int32s  # of the clue in it
    seen_in: Int64s  # the last pass that gathered the cell. Passes are numbered, so that this needs no clearing
    this_pass: int

    def __init__(self, known: Knowledge) -> None:
        self.known = known
        most = 2 * known.cells  # a what-if stacks new groups on those of the real position
        self.size, self.clue_count, self.group_count = (np.empty(most, np.int8) for _ in range(3))
        self.cells, self.clues, self.groups = (np.empty(known.degree * most, np.int32) for _ in range(3))
        self.signature, self.clue_cell, self.number = (np.empty(most, np.int32) for _ in range(3))
        self.chance = np.empty(most)
        self.seen_in = np.zeros(known.cells, np.int64)


@inline
def is_gathered(groups: Groups, cell: int) -> bool:
    return groups.seen_in[cell] == groups.this_pass


@kernel
def gather(groups: Groups, first_clue: int) -> int:
    """Stack the groups of the component that holds this clue, and give its number of cells."""
    known, this_pass = groups.known, groups.this_pass
    groups.component_clues = 0
    _number_clue(groups, first_clue)
    cells = clue = 0
    while clue < groups.component_clues:
        centre, first_new = groups.clue_cell[clue], groups.count
        unknown = known.unknown[centre]
        while unknown:
            direction, unknown = lowest_bit(unknown), without_lowest(unknown)
            cell = neighbour(known, centre, direction)
            if groups.seen_in[cell] != this_pass:
                groups.seen_in[cell] = this_pass
                _add_cell(groups, cell, direction, first_new)
                cells += 1
        clue += 1
    return cells


@inline
def _add_cell(groups: Groups, cell: int, from_centre: int, first_new: int) -> None:
    known, watchers = groups.known, clues_around(groups.known, cell)
    signature = _ON_GRID[watchers] << _GRID_PLACE[from_centre] if known.is_grid else count_bits(watchers)
    # Cells with the same clues are all found from the first of those clues, so only its groups can match.
    for group in short_range(first_new, groups.count):
        if groups.signature[group] == signature and (known.is_grid or _may_join(groups, group, cell, watchers)):
            groups.cells[8 * group + groups.size[group]] = cell
            groups.size[group] += 1
            return
    group = groups.count
    groups.count, groups.clue_count[group] = group + 1, count_bits(watchers)
    groups.signature[group], groups.size[group], groups.cells[8 * group] = signature, 1, cell
    place = known.degree * group
    while watchers:
        watcher, watchers = neighbour(known, cell, lowest_bit(watchers)), without_lowest(watchers)
        if not is_gathered(groups, watcher):
            _number_clue(groups, watcher)
        clue = groups.number[watcher]
        listed = groups.group_count[clue]
        groups.clues[place], groups.group_count[clue] = clue, listed + 1
        groups.groups[known.degree * clue + listed] = group
        place += 1


@kernel
def _may_join(groups: Groups, group: int, cell: int, watchers: int) -> bool:
    """Give whether a group with as many clues as the cell has room, and the same clues. Both lists are in order."""
    place, is_alike = groups.known.degree * group, groups.size[group] < 8
    while watchers and is_alike:
        is_alike = groups.clue_cell[groups.clues[place]] == neighbour(groups.known, cell, lowest_bit(watchers))
        place, watchers = place + 1, without_lowest(watchers)
    return bool(is_alike)


@inline
def _number_clue(groups: Groups, cell: int) -> None:
    clue = groups.component_clues
    groups.component_clues = clue + 1
    groups.seen_in[cell], groups.number[cell] = groups.this_pass, clue
    groups.clue_cell[clue], groups.group_count[clue] = cell, 0


class Route(Struct):
    """The order in which counting takes a component's groups.

    A clue is pending from its first group to its last. The cost of counting grows exponentially with the number
    pending at once, so the route starts at a far end and always finishes the clue that is nearest to done.
    """

    groups: Groups
    order: Int32s  # each component's groups, in the same places as they have in `Groups`
    placed: Int8s
    # For the component last planned:
    slot: Int32s  # for each clue, a small number that no other has while it is pending
    slots: int
    unplaced: Int8s  # each clue's groups that are not yet on the route
    pending: Int32s
    slot_list: Int32s  # the slots of the pending clues, and after them the free slots

    def __init__(self, groups: Groups) -> None:
        self.groups = groups
        most = len(groups.size) + 1
        self.order, self.slot, self.pending, self.slot_list = (np.empty(most, np.int32) for _ in range(4))
        self.placed, self.unplaced = np.empty(most, np.int8), np.empty(most, np.int8)


@kernel
def plan(route: Route, first_group: int) -> None:
    """Order the component just gathered."""
    groups, end, degree = route.groups, route.groups.count, route.groups.known.degree
    for group in short_range(first_group, end):
        route.placed[group] = False
    for clue in short_range(0, groups.component_clues):
        route.slot_list[clue], route.unplaced[clue] = clue, groups.group_count[clue]
    clue = groups.component_clues - 1  # gathering was breadth first, so the last clue is a far one
    step, pending, slots = first_group, 0, 0
    while step < end:
        listed = degree * clue
        for _ in short_range(0, route.unplaced[clue]):
            while route.placed[groups.groups[listed]]:
                listed += 1
            group = route.order[step] = groups.groups[listed]
            route.placed[group], step = True, step + 1
            for place in short_range(degree * group, degree * group + groups.clue_count[group]):
                clue = route.pending[pending] = groups.clues[place]
                pending += route.unplaced[clue] == groups.group_count[clue]
                route.unplaced[clue] -= 1
        slots = max(slots, pending)
        clue, pending = _nearest_to_done(route, pending)
    route.slots = slots


@inline
def _nearest_to_done(route: Route, pending: int) -> tuple[int, int]:
    """Drop the finished clues, freeing their slots. Gives the next to finish, and the number left.

    The oldest clue wins a tie, which keeps few clues pending.
    """
    nearest, kept = 63 << 32, 0
    for place in short_range(0, pending):
        clue, slot = route.pending[place], route.slot_list[place]
        route.slot_list[place] = route.slot_list[kept]
        route.pending[kept], route.slot_list[kept], route.slot[clue] = clue, slot, slot
        nearest = min(nearest, (route.unplaced[clue] - 1 & 63) << 32 | kept)
        kept += route.unplaced[clue] != 0
    return route.pending[nearest & 0xFFFFFFFF], kept

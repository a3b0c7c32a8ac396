"""Joining components through the mine total.

The interior is the undecided cells that touch no clue. With j mines on the frontier it holds the rest, in a
binomial number of ways. The join is one more forward and backward pass, with a component for each step.
"""

import numpy as np

from minebatch.kernel.basics import Int32s, Struct, inline, kernel, short_range
from minebatch.kernel.wide import NOTHING, ONE, Wide, Wides, add, divide, multiply, plain_product, scaled
from minebatch.player.counting import COUNTED, IMPOSSIBLE, OVER_BUDGET
from minebatch.player.counting.components import Components, chance_from, clear_backward, count_backward, finish_stage
from minebatch.player.counting.layers import States, make_room, must_stop
from minebatch.player.stages import JOINING


class Join(Struct):
    parts: Components
    members: Int32s  # the components to join
    member_count: int
    interior: int  # cells
    interior_chance: float
    total: Wides  # one number: the layouts that fit
    fewest: int  # the fewest mines that the frontier can hold
    # By member: the convolution of the members before it, as a run of forward terms from their fewest mines up.
    prefix: Int32s  # the run's first term
    prefix_length: Int32s
    factorials: Wides

    def __init__(self, parts: Components) -> None:
        self.parts = parts
        cells = parts.groups.known.cells
        self.members, self.prefix, self.prefix_length = (np.empty(cells + 1, np.int32) for _ in range(3))
        self.total = np.empty(1, np.complex128)
        self.factorials = np.empty(cells + 1, np.complex128)
        _fill_factorials(self)


@kernel
def _fill_factorials(join: Join) -> None:
    join.factorials[0] = ONE
    for number in range(1, len(join.factorials)):
        join.factorials[number] = scaled(join.factorials[number - 1], float(number))


@inline
def _choose(join: Join, cells: int, mines: int) -> Wide:
    if not 0 <= mines <= cells:
        return NOTHING
    return divide(join.factorials[cells], multiply(join.factorials[mines], join.factorials[cells - mines]))


@inline
def is_fixed(parts: Components, part: int) -> bool:
    """Give whether the component has the same number of mines in all its layouts."""
    return parts.states.fewest[parts.end[part]] == parts.states.most[parts.end[part]]


@inline
def join_apart(join: Join) -> int:
    """Stand in for `join_members` where there is no total, so the components and the interior are independent."""
    known = join.parts.groups.known
    join.interior, join.interior_chance = known.undecided, known.density
    for part in short_range(0, join.parts.count):
        join.interior -= join.parts.cells[part]
    return COUNTED


@kernel
def join_members(join: Join) -> int:
    """Find the total, and the chances outside any fixed members. Gives COUNTED, IMPOSSIBLE or OVER_BUDGET."""
    outcome = find_total(join)
    return weigh_members(join) if outcome == COUNTED else outcome


@kernel
def find_total(join: Join) -> int:
    parts, states, known = join.parts, join.parts.states, join.parts.groups.known
    states.terms = parts.first_term[parts.count]
    first, length, fixed_ways = _take_terms(states, 1), 1, ONE
    if first < 0:
        return OVER_BUDGET
    states.forward[first] = ONE
    join.fewest, join.interior = 0, known.undecided
    for member in short_range(0, join.member_count):
        part = join.members[member]
        end = parts.end[part]
        own, own_length = states.base[end] + states.fewest[end], states.most[end] - states.fewest[end] + 1
        join.fewest += states.fewest[end]
        join.interior -= parts.cells[part]
        join.prefix[member], join.prefix_length[member] = first, length
        if own_length == 1:
            fixed_ways = multiply(fixed_ways, states.forward[own])
            continue
        states.work += length * own_length
        product = _take_terms(states, length + own_length - 1)
        if product < 0 or must_stop(states):
            return OVER_BUDGET
        for k in short_range(0, own_length):
            for j in short_range(0, length):
                ways = multiply(states.forward[first + j], states.forward[own + k])
                states.forward[product + j + k] = add(states.forward[product + j + k], ways)
        first, length = product, length + own_length - 1
    join.prefix[join.member_count], join.prefix_length[join.member_count] = first, length
    if not _weigh_interior(join, first, length, fixed_ways):
        return IMPOSSIBLE
    finish_stage(parts, JOINING, 1)
    return OVER_BUDGET if must_stop(states) else COUNTED


@kernel
def weigh_members(join: Join) -> int:
    parts, states = join.parts, join.parts.states
    for member in range(join.member_count - 1, -1, -1):
        if not (is_fixed(parts, join.members[member]) or must_stop(states)):
            _weigh_member(join, member)
    return OVER_BUDGET if must_stop(states) else COUNTED


@inline
def _take_terms(states: States, count: int) -> int:
    """Give the first of `count` new forward terms, all zero; -1 if there is no room."""
    first = states.terms
    if not make_room(states, first + count):
        return -1
    states.terms = first + count
    for term in short_range(first, first + count):
        states.forward[term] = NOTHING
    return first


@inline
def _weigh_interior(join: Join, first: int, length: int, fixed_ways: Wide) -> bool:
    forward, backward = join.parts.states.forward, join.parts.states.backward
    spare = join.parts.groups.known.mines_left - join.fewest
    total = NOTHING
    for j in short_range(0, length):
        backward[first + j] = _choose(join, join.interior, spare - j)
        total = add(total, multiply(forward[first + j], backward[first + j]))
    if total.real == 0:
        return False
    as_mine = as_safe = 0.0
    for j in short_range(0, length):
        backward[first + j] = divide(backward[first + j], total)
        share = plain_product(forward[first + j], backward[first + j])
        as_mine += share * (spare - j)
        as_safe += share * (join.interior - spare + j)
    join.interior_chance = chance_from(as_mine, as_safe)
    join.total[0] = multiply(total, fixed_ways)
    return True


@inline
def _weigh_member(join: Join, member: int) -> None:
    parts, states, part = join.parts, join.parts.states, join.members[member]
    forward, backward, end = states.forward, states.backward, parts.end[part]
    own, own_length = states.base[end] + states.fewest[end], states.most[end] - states.fewest[end] + 1
    before, after = join.prefix[member], join.prefix[member + 1]
    clear_backward(parts, part)
    for j in short_range(0, join.prefix_length[member]):
        onward = NOTHING
        for k in short_range(0, own_length):
            onward = add(onward, multiply(forward[own + k], backward[after + j + k]))
            backward[own + k] = add(backward[own + k], multiply(forward[before + j], backward[after + j + k]))
        backward[before + j] = onward
    finish_stage(parts, JOINING, 0)
    count_backward(parts, part)

"""A stack of counted components, and the backward pass that gives their groups' mine chances."""

import numpy as np

from minebatch.kernel.basics import Int32s, Struct, inline, kernel, short_range
from minebatch.kernel.monitor import Monitor, lap
from minebatch.kernel.wide import NOTHING, ONE, TINY, add, divide, plain_product, scaled
from minebatch.player.counting import COUNTED, IMPOSSIBLE, OVER_BUDGET
from minebatch.player.counting.forward import Forward, count_forward
from minebatch.player.counting.groups import Groups, Route, gather, plan
from minebatch.player.counting.layers import END, FIRST, ONWARD, SPAN, States
from minebatch.player.knowledge import NO_CELL, Knowledge
from minebatch.player.stages import COUNTING, GATHERING, PLANNING, WEIGHING

_ALMOST_ONE = 1 - 2.0**-53
_MINES = np.arange(16.0 * 9) % 16  # by filling, as in `States.filling`
_SAFE_CELLS = np.arange(16 * 9) // 16 - _MINES


class Components(Struct):
    """Component c has the groups from `first_group[c]` up to `first_group[c + 1]`, and likewise for the rest."""

    groups: Groups
    route: Route
    states: States
    forward: Forward
    count: int
    first_group: Int32s
    first_state: Int32s
    first_edge: Int32s
    first_term: Int32s
    cells: Int32s
    end: Int32s  # its last state. A blank clue gives a last state for each of its values, and this is the one in use
    timed: bool  # whether a profile shows the steps of counting, or charges their time to the caller's stage

    def __init__(self, known: Knowledge, monitor: Monitor) -> None:
        self.groups = Groups(known)
        self.route, self.states = Route(self.groups), States(known.cells, monitor)
        self.forward = Forward(self.route, self.states)
        self.forward.blank_clue = NO_CELL
        tables = [np.zeros(known.cells + 2, np.int32) for _ in range(6)]
        self.first_group, self.first_state, self.first_edge, self.first_term, self.cells, self.end = tables


@inline
def keep_only(parts: Components, count: int) -> None:
    """Pop all components but the first `count`, and any that was left half counted."""
    parts.count, parts.groups.count = count, parts.first_group[count]
    states = parts.states
    states.count, states.edges = parts.first_state[count], parts.first_edge[count]
    states.terms = parts.first_term[count]


@inline
def finish_stage(parts: Components, stage: int, work: int) -> None:
    if parts.timed:
        lap(parts.states.monitor, stage, work)


@kernel
def add_component(parts: Components, clue: int, tally_mines: bool) -> int:
    """Count the component of a clue and stack it. Gives COUNTED, IMPOSSIBLE or OVER_BUDGET."""
    part, states = parts.count, parts.states
    parts.cells[part] = gather(parts.groups, clue)
    finish_stage(parts, GATHERING, 1)
    plan(parts.route, parts.first_group[part])
    finish_stage(parts, PLANNING, parts.groups.count - parts.first_group[part])
    end = count_forward(parts.forward, parts.first_group[part], tally_mines, _is_plain(parts, part))
    finish_stage(parts, COUNTING, 0)  # the game loop adds the steps
    if end == OVER_BUDGET:
        return OVER_BUDGET
    if end == states.count:
        return IMPOSSIBLE
    stack_component(parts, end)
    return COUNTED


@inline
def stack_component(parts: Components, end: int) -> None:
    """Make one component of all that has been stacked since the last."""
    part, states = parts.count, parts.states
    parts.end[part], parts.count = end, part + 1
    parts.first_group[part + 1], parts.first_state[part + 1] = parts.groups.count, states.count
    parts.first_edge[part + 1], parts.first_term[part + 1] = states.edges, states.terms


@inline
def _is_plain(parts: Components, part: int) -> bool:
    """Give whether the component is too small for its forward terms to need their exponents."""
    return bool(parts.cells[part] <= parts.states.plain_cells)


@inline
def clear_backward(parts: Components, part: int) -> None:
    backward = parts.states.backward
    for term in range(parts.first_term[part], parts.first_term[part + 1]):
        backward[term] = NOTHING


@kernel
def weigh_alone(parts: Components, part: int) -> None:
    """Find the chances in a component with a single term, which do not depend on the rest of the board."""
    states, end = parts.states, parts.end[part]
    clear_backward(parts, part)
    term = states.base[end] + states.fewest[end]
    states.backward[term] = divide(ONE, states.forward[term])
    count_backward(parts, part)


@kernel
def count_backward(parts: Components, part: int) -> None:
    """Set each group's chance, given the backward terms of the component's last state."""
    states, end, plain = parts.states, parts.end[part], _is_plain(parts, part)
    for k in short_range(states.fewest[end], states.most[end] + 1):
        plain &= states.backward[states.base[end] + k].imag == 0
    # There are two calls, so that the usual case is compiled without exponents.
    if plain:
        _go_backward(parts, part, True)
    else:
        _go_backward(parts, part, False)
    finish_stage(parts, WEIGHING, parts.first_edge[part + 1] - parts.first_edge[part])


@inline
def _go_backward(parts: Components, part: int, plain: bool) -> None:
    states, groups, first_step = parts.states, parts.groups, parts.first_group[part]
    forward, backward, ways, filling, spans = states.forward, states.backward, states.ways, states.filling, states.spans
    for step in range(parts.first_group[part + 1] - 1, first_step - 1, -1):
        group, as_mine, as_safe = parts.route.order[step], 0.0, 0.0
        for edge in short_range(states.layer_start[step], states.layer_start[step + 1]):
            choice, ahead, share = filling[edge], spans[SPAN * edge + ONWARD], 0.0
            weight = ways[choice]
            for term in short_range(spans[SPAN * edge + FIRST], spans[SPAN * edge + END]):
                if plain:
                    onward = backward[term + ahead].real * weight
                    backward[term], share = backward[term].real + onward, share + forward[term].real * onward
                else:
                    wide = scaled(backward[term + ahead], weight)
                    backward[term], share = add(backward[term], wide), share + plain_product(forward[term], wide)
            as_mine += share * _MINES[choice]
            as_safe += share * _SAFE_CELLS[choice]
        groups.chance[group] = chance_from(as_mine, as_safe)


@inline
def chance_from(as_mine: float, as_safe: float) -> float:
    """The chance is exactly 0 or 1 only where one of the two weights is an empty sum, never by rounding."""
    if as_mine == 0 or as_safe == 0:
        return 0.0 if as_mine == 0 else 1.0
    return min(max(as_mine / (as_mine + as_safe), TINY), _ALMOST_ONE)

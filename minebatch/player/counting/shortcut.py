"""Proving and counting from the trials of trials.py. Only a component that they leave in doubt needs the tables."""

import numpy as np

from minebatch.kernel.basics import Floats, Struct, UInt32s, aligned_zeros, inline, kernel, short_range
from minebatch.kernel.bits import count_members
from minebatch.kernel.formula import Plane
from minebatch.kernel.plane import ROWS, any_cell, count_cells, load, store
from minebatch.kernel.wide import ONE, plain_product
from minebatch.player.counting import COUNTED, components, prover as proving
from minebatch.player.counting.components import add_component, chance_from, finish_stage
from minebatch.player.counting.layers import make_room
from minebatch.player.counting.prover import EVEN, SHORT_FRONTIER, Prover
from minebatch.player.counting.trials import FAIR_COINS, NONE, Trials, fill_frontier
from minebatch.player.knowledge import NO_TOTAL
from minebatch.player.stages import TRYING

_MOST_CELLS = 63  # in a component that is counted from its trials, whose mines are added up in six binary digits


class Shortcut(Struct):
    prover: Prover
    trials: Trials
    wants_chances: bool
    by_mines: UInt32s  # at a component's planes: its distinct trials with its fewest mines, one more, and so on
    as_mine: Floats  # by plane: the weight of the layouts in which its cell is a mine. Zero between uses
    as_safe: Floats

    def __init__(self, prover: Prover, wants_chances: bool) -> None:
        self.prover, self.trials, self.wants_chances = prover, Trials(prover.known, SHORT_FRONTIER), wants_chances
        self.by_mines = aligned_zeros(len(self.trials.planes) + ROWS, np.uint32)
        self.as_mine, self.as_safe = np.zeros((2, len(self.trials.cell_of)))


@kernel
def prove_by_trials(shortcut: Shortcut) -> int:
    """List all that the position proves, and give 1; or give 0 and leave it to `prove`.

    Any chances are left in the groups alone: these belong to no component, and the tables lack their edges. The
    join's total counts each layout as often as the trials repeat it.
    """
    prover, known, trials = shortcut.prover, shortcut.prover.known, shortcut.trials
    if count_members(known.active) > SHORT_FRONTIER or known.mines == NO_TOTAL:
        return 0
    prover.parts.timed, cells = True, fill_frontier(trials)
    finish_stage(prover.parts, TRYING, cells)
    proving.begin_pass(prover, EVEN)
    # The total proves nothing if every trial leaves the interior both a mine and a safe cell.
    is_loose = trials.most < known.mines_left < trials.fewest + known.undecided - cells
    is_done = _find_constant_cells(shortcut) if is_loose and not shortcut.wants_chances else _count(shortcut)
    prover.parts.timed, prover.steps = False, prover.steps + cells + prover.parts.states.work
    return int(is_done)


@inline
def _find_constant_cells(shortcut: Shortcut) -> bool:
    """A cell that varies among the trials cannot be proved. One that does not is proved, if they held every layout."""
    prover, trials = shortcut.prover, shortcut.trials
    for part in short_range(0, trials.count):
        fitting = load(trials.fitting, part)
        for plane in short_range(trials.first_plane[part], trials.first_plane[part + 1]):
            mine = load(trials.planes, plane)
            if any_cell(fitting & mine) & any_cell(fitting & ~mine):
                continue
            if trials.tosses[part] <= FAIR_COINS:
                proving.add_proof(prover, trials.cell_of[plane], any_cell(fitting & mine))
                continue
            components.keep_only(prover.parts, 0)
            if add_component(prover.parts, trials.first_clue[part], False) != COUNTED:
                return False
            components.weigh_alone(prover.parts, 0)
            proving.list_proofs(prover)
            break
    return True


@inline
def _count(shortcut: Shortcut) -> bool:
    prover, parts, trials = shortcut.prover, shortcut.prover.parts, shortcut.trials
    for part in short_range(0, trials.count):
        is_short = trials.first_plane[part + 1] - trials.first_plane[part] <= _MOST_CELLS
        if is_short and trials.tosses[part] <= FAIR_COINS and make_room(parts.states, parts.states.terms + _MOST_CELLS):
            _stack_terms(shortcut, part)
        elif add_component(parts, trials.first_clue[part], True) != COUNTED:
            return False
    if proving.join_all(prover) != COUNTED:
        return False
    for part in short_range(0, trials.count):
        if parts.first_group[part] == parts.first_group[part + 1]:
            _weigh_cells(shortcut, part)
    finish_stage(parts, TRYING, 0)
    proving.list_all(prover)
    return True


@inline
def _add(digit: Plane, carry: Plane) -> tuple[Plane, Plane]:
    """Give the sum and the carry of a half adder, in each trial."""
    return (digit | carry) & ~(digit & carry), digit & carry


@inline
def _stack_terms(shortcut: Shortcut, part: int) -> None:
    """Stack a component as a single state, whose terms are its distinct trials by their number of mines."""
    parts, states, trials = shortcut.prover.parts, shortcut.prover.parts.states, shortcut.trials
    planes, first, end = trials.planes, trials.first_plane[part], states.count
    ones = twos = fours = eights = sixteens = thirty_twos = load(planes, NONE)
    for plane in short_range(first, trials.first_plane[part + 1]):
        ones, carry = _add(ones, load(planes, plane))
        twos, carry = _add(twos, carry)
        fours, carry = _add(fours, carry)
        eights, carry = _add(eights, carry)
        sixteens, carry = _add(sixteens, carry)
        thirty_twos = thirty_twos | carry
    rest, mines, terms = load(trials.distinct, part), -1, 0
    while any_cell(rest):
        # No remaining trial has fewer than `mines`, so it has just that many unless it has a bit that `mines` lacks.
        mines += 1
        more = ones & load(planes, ~mines & 1) | twos & load(planes, ~mines >> 1 & 1)
        more = more | fours & load(planes, ~mines >> 2 & 1) | eights & load(planes, ~mines >> 3 & 1)
        more = more | sixteens & load(planes, ~mines >> 4 & 1) | thirty_twos & load(planes, ~mines >> 5 & 1)
        these, rest = rest & ~more, rest & more
        store(shortcut.by_mines, first + terms, these)
        terms += (terms > 0) | any_cell(these)
    for term in short_range(0, terms):
        states.forward[states.terms + term] = count_cells(load(shortcut.by_mines, first + term))
    fewest = mines + 1 - terms
    states.fewest[end], states.most[end], states.base[end] = fewest, mines, states.terms - fewest
    states.count, states.terms, parts.cells[part] = end + 1, states.terms + terms, trials.first_plane[part + 1] - first
    components.stack_component(parts, end)


@inline
def _weigh_cells(shortcut: Shortcut, part: int) -> None:
    """After the join, stack each of a component's cells as a group, with its chance."""
    parts, trials = shortcut.prover.parts, shortcut.trials
    states, groups, first, first_term = parts.states, parts.groups, trials.first_plane[part], parts.first_term[part]
    end, as_mine, as_safe = trials.first_plane[part + 1], shortcut.as_mine, shortcut.as_safe
    for term in short_range(first_term, parts.first_term[part + 1]):
        these, layouts = load(shortcut.by_mines, first + term - first_term), states.forward[term].real
        share = plain_product(states.backward[term], ONE)
        for plane in short_range(first, end):
            mined = count_cells(these & load(trials.planes, plane))
            as_mine[plane] += share * mined
            as_safe[plane] += share * (layouts - mined)
    for plane in short_range(first, end):
        cell, group, chance = trials.cell_of[plane], groups.count, chance_from(as_mine[plane], as_safe[plane])
        groups.cells[8 * group], groups.size[group], groups.chance[group] = cell, 1, chance
        groups.seen_in[cell], groups.count = groups.this_pass, group + 1
        as_mine[plane] = as_safe[plane] = 0

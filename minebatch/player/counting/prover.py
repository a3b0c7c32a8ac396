"""The `exact` rung: finding the cells that are the same in every layout that fits."""

import numpy as np

from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import Int32s, Int64s, Struct, inline, kernel, short_range
from minebatch.kernel.bits import count_members, lowest_bit, without_lowest
from minebatch.kernel.monitor import Monitor
from minebatch.player.counting import COUNTED, IMPOSSIBLE, OVER_BUDGET
from minebatch.player.counting.components import Components, add_component, keep_only, weigh_alone
from minebatch.player.counting.groups import Groups, is_gathered
from minebatch.player.counting.join import Join, is_fixed, join_apart, join_members
from minebatch.player.counting.layers import weigh_fillings
from minebatch.player.knowledge import NO_CELL, NO_TOTAL, Knowledge

EVEN = 0.5  # the density at which all layouts weigh the same
SHORT_FRONTIER = 100  # clues: up to here, counting everything at once is quicker than trying the changes first
_SPARE_WORK = 2000  # what each further component may take once the budget is spent, so that easy ones still count


class Prover(Struct):
    known: Knowledge
    monitor: Monitor
    parts: Components
    join: Join
    budget: int
    proofs: Int32s  # 2 * cell, plus 1 for a mine
    proof_count: int
    culprit: int  # after IMPOSSIBLE: a clue of a component that cannot be met, or NO_CELL if the total is at fault
    joined: bool  # whether the last `count_all` stayed within the budget
    steps: int  # all the work done so far

    def __init__(self, known: Knowledge, budget: int, monitor: Monitor) -> None:
        self.known, self.budget, self.monitor = known, budget, monitor
        self.parts = Components(known, monitor)
        self.join = Join(self.parts)
        self.proofs = np.empty(known.cells, np.int32)


@kernel
def prove(prover: Prover) -> int:
    """List some cells that can be proved, if any can. COUNTED with an empty list means that a full count found none.

    A large board gets stuck many times. Trying only the components that have changed keeps the cost of a game
    near its area.
    """
    prover.parts.timed, prover.proof_count, outcome = True, 0, COUNTED
    if count_members(prover.known.active) > SHORT_FRONTIER:
        count_each(prover, prover.known.changed)
    if not prover.proof_count:
        outcome = count_all(prover)
    prover.parts.timed = False
    return COUNTED if prover.proof_count else outcome


@kernel
def count_all(prover: Prover) -> int:
    """Count the whole position, by its mine total or else by its density, and list all its proofs.

    Gives COUNTED, IMPOSSIBLE or OVER_BUDGET. Past the budget, it lists what single components prove.
    """
    known, parts, has_total = prover.known, prover.parts, prover.known.mines != NO_TOTAL
    begin_pass(prover, EVEN if has_total else known.density)
    outcome, clue, ungathered = COUNTED, _next_ungathered(parts.groups, known.active, 0), count_members(known.active)
    while outcome == COUNTED and clue != NO_CELL:
        outcome, prover.culprit = add_component(parts, clue, has_total), clue
        ungathered -= parts.groups.component_clues
        clue = _next_ungathered(parts.groups, known.active, clue) if ungathered else NO_CELL
    if outcome == COUNTED:
        outcome = join_all(prover)
    prover.steps += parts.states.work
    prover.joined = outcome != OVER_BUDGET
    if outcome == OVER_BUDGET:
        return IMPOSSIBLE if count_each(prover, known.active) == IMPOSSIBLE else OVER_BUDGET
    if outcome == COUNTED:
        list_all(prover)
    return outcome


@kernel
def join_all(prover: Prover) -> int:
    parts, join = prover.parts, prover.join
    join.member_count, prover.culprit = parts.count, NO_CELL
    for part in short_range(0, parts.count):
        join.members[part] = part
        if is_fixed(parts, part):
            weigh_alone(parts, part)
    return join_apart(join) if prover.known.mines == NO_TOTAL else join_members(join)


@kernel
def list_all(prover: Prover) -> None:
    """After a join, list the proofs of the frontier and of the interior."""
    known, join = prover.known, prover.join
    list_proofs(prover)
    if known.mines != NO_TOTAL and join.interior and not 0 < join.interior_chance < 1:
        for cell in range(known.cells):
            if known.seen[cell] == HIDDEN and not is_gathered(prover.parts.groups, cell):
                add_proof(prover, cell, join.interior_chance)
    _mark_all_seen(known)


@kernel
def count_each(prover: Prover, clues: Int64s) -> int:
    """Count the components of these clues one at a time, without the mine total, and list their proofs."""
    parts, states = prover.parts, prover.parts.states
    begin_pass(prover, EVEN)
    worst, clue = COUNTED, _next_ungathered(parts.groups, clues, 0)
    while worst != IMPOSSIBLE and clue != NO_CELL:
        keep_only(parts, 0)
        states.work_limit = max(prover.budget, states.work + min(prover.budget, _SPARE_WORK))
        outcome = add_component(parts, clue, False)
        if outcome == COUNTED:
            weigh_alone(parts, 0)
            list_proofs(prover)
        else:
            worst, prover.culprit = outcome, clue
        clue = _next_ungathered(parts.groups, clues, clue)
    prover.steps += states.work
    _mark_all_seen(prover.known)
    return worst


@kernel
def _next_ungathered(groups: Groups, clues: Int64s, last: int) -> int:
    """Give the first of these clues that this pass has yet to gather, or NO_CELL. There is none before `last`."""
    for word in short_range(last >> 6, len(clues)):
        bits = clues[word]
        while bits:
            clue, bits = 64 * word + lowest_bit(bits), without_lowest(bits)
            if not is_gathered(groups, clue) and groups.known.unknown[clue]:  # a supposed cell may have emptied it
                return clue
    return NO_CELL


@inline
def begin_pass(prover: Prover, density: float) -> None:
    parts = prover.parts
    weigh_fillings(parts.states, density)
    keep_only(parts, 0)
    parts.groups.this_pass += 1
    parts.states.work, parts.states.work_limit, prover.proof_count = 0, prover.budget, 0


@kernel
def list_proofs(prover: Prover) -> None:
    groups = prover.parts.groups
    for group in short_range(0, groups.count):
        if groups.chance[group] == 0 or groups.chance[group] == 1:
            for place in short_range(8 * group, 8 * group + groups.size[group]):
                add_proof(prover, groups.cells[place], groups.chance[group])


@inline
def add_proof(prover: Prover, cell: int, chance: float) -> None:
    prover.proofs[prover.proof_count] = 2 * cell + int(chance)
    prover.proof_count += 1


@inline
def _mark_all_seen(known: Knowledge) -> None:
    for word in range(len(known.changed)):
        known.changed[word] = 0

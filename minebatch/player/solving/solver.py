"""The kernel behind `solve`: the clue engine and exact counting, on positions that the caller gives."""

from functools import cached_property

import numpy as np

from minebatch.board.geometry import Geometry
from minebatch.board.position import FLAGGED, HIDDEN, HOLE
from minebatch.kernel.basics import Floats, Int8s, Int64s, Struct, inline, kernel
from minebatch.kernel.bits import count_members
from minebatch.kernel.halt import Halt
from minebatch.kernel.monitor import Monitor, halted
from minebatch.player.counting import COUNTED, IMPOSSIBLE, OVER_BUDGET
from minebatch.player.counting.prover import Prover, count_all, count_each
from minebatch.player.deducing import Clues, accept, decide, find_next, learn_clue, restart
from minebatch.player.knowledge import MINE, NO_CELL, NO_DENSITY, NO_TOTAL, SAFE, Around, Knowledge
from minebatch.player.rules.rule import BaseRule
from minebatch.player.rules.sets import OVERLAP, SATURATION, Rules
from minebatch.player.solving.last_steps import Given
from minebatch.player.view import PlayerView, write_chances, write_proved

_ONE_CLUE_RULES = len(SATURATION.names)


class Loader(Struct):
    """A loader takes a caller's position into the clue engine.

    Most clues of a real position touch only mines that are plain to see. Settling those in a few passes over the whole
    grid, which LLVM vectorises, leaves the engine a fraction of the clues to take one by one.
    """

    clues: Clues
    around: Around
    unopened: Int8s  # by cell: the number of its unopened neighbours

    def __init__(self, clues: Clues) -> None:
        self.clues, self.around = clues, Around(clues.known)
        self.unopened = np.zeros(clues.known.cells, np.int8)


@kernel
def load(loader: Loader, views: Int8s, offset: int, total: int, trust_flags: bool, find_mines: bool) -> None:
    """Take in a view. With `find_mines`, a clue that equals its unopened neighbours makes them mines at once."""
    known, around, unopened = loader.clues.known, loader.around, loader.unopened
    cells, marks, sums = known.cells, around.marks, around.sums
    restart(loader.clues, total)
    for cell in range(cells):
        marks[cell] = (views[offset + cell] < 0) & (views[offset + cell] != HOLE)
    hidden = count_members(around.mark_words)
    around.sum_marks()
    for cell in range(cells):
        unopened[cell], marks[cell] = sums[cell], find_mines & (views[offset + cell] == sums[cell])
    around.sum_marks()
    for cell in range(cells):
        shown = views[offset + cell]
        is_mine = (shown < 0) & ((sums[cell] > 0) | (trust_flags & (shown == FLAGGED)))
        marks[cell], known.seen[cell] = is_mine, MINE if is_mine else HIDDEN if shown == FLAGGED else shown
    mines = count_members(around.mark_words)
    known.undecided, known.mines_left = hidden - mines, total - mines
    # A clue needs the engine unless its unopened neighbours and its known mines both match it.
    around.sum_marks()
    for cell in range(cells):
        shown = views[offset + cell]
        marks[cell] = (shown >= 0) & ((shown != unopened[cell]) | (shown != sums[cell]))
    clue = around.next_marked(0)
    while clue != NO_CELL:
        learn_clue(loader.clues, clue, views[offset + clue])
        clue = around.next_marked(clue + 1)


class Solver(Struct):
    known: Knowledge
    clues: Clues
    prover: Prover
    loader: Loader
    additions: int  # how many of its rules come after the rung's
    functions: int  # how many of those, the last, are the user's own
    board: int  # the place of the position that was loaded last, for errors

    def __init__(self, geometry: Geometry, budget: int, rules: Rules = OVERLAP) -> None:
        """With the default rules a solver serves all five rungs. With additions, it serves only those very rules."""
        self.known = Knowledge(geometry)
        self._rules = [rule for rule in rules.members if rule.name != "exact"]
        self.additions, self.functions = len(rules.additions), len(rules.functions)
        self.prover = Prover(self.known, budget, Monitor())
        self.clues = Clues(self.known, self._rules, PlayerView(self.prover) if rules.functions else None)
        self.loader = Loader(self.clues)

    @property
    def rules(self) -> list[BaseRule]:
        """The rules that its clue engine walks, which are all but `exact`."""
        return self._rules

    @cached_property
    def given(self) -> Given:
        """The working memory of a hint."""
        return Given(self.known)

    def stopping_at(self, halt: Halt) -> "Solver":
        self.prover.monitor.halt = halt
        return self


class Puzzles(Struct):
    """Positions and the room for their answers, each flattened from `[board, row, col]`."""

    is_exact: bool
    rule_count: int  # the rung's rules, without `exact`
    trust_flags: bool
    views: Int8s
    totals: Int64s  # or NO_TOTAL
    densities: Floats  # or NO_DENSITY
    safe: Int8s
    mines: Int8s
    chances: Floats  # empty where none are wanted
    outcomes: Int8s  # COUNTED, IMPOSSIBLE or OVER_BUDGET


@kernel
def solve_positions(solver: Solver, puzzles: Puzzles, first: int, end: int) -> None:
    for board in range(first, end):
        if halted(solver.prover.monitor):
            return
        load_position(solver, puzzles, board, puzzles.rule_count >= _ONE_CLUE_RULES)
        offset = board * solver.known.cells
        if not puzzles.is_exact:
            _deduce_all(solver, puzzles.rule_count + solver.additions)
            _write_decided(solver.known, puzzles, offset)
        # Counting runs at every rung, since only it can tell that a position is possible.
        outcome = _count_to_the_end(solver, puzzles, offset)
        if puzzles.is_exact:
            while solver.functions and outcome != IMPOSSIBLE and _deduce_all(solver, solver.clues.searches.count):
                outcome = _count_to_the_end(solver, puzzles, offset)
            _write_decided(solver.known, puzzles, offset)
        puzzles.outcomes[board] = COUNTED if outcome == OVER_BUDGET and not puzzles.is_exact else outcome


@kernel
def load_position(solver: Solver, puzzles: Puzzles, board: int, find_mines: bool) -> None:
    offset = board * solver.known.cells
    solver.board, solver.known.density = board, puzzles.densities[board]
    load(solver.loader, puzzles.views, offset, puzzles.totals[board], puzzles.trust_flags, find_mines)


@kernel
def count(solver: Solver) -> int:
    """Count with all that is known, and list the proofs. `culprit` is then set as by the prover."""
    known, prover = solver.known, solver.prover
    if solver.clues.broken != NO_CELL:
        prover.culprit = solver.clues.broken
        return IMPOSSIBLE
    if known.mines == NO_TOTAL and known.density == NO_DENSITY:
        return count_each(prover, known.active)
    outcome = count_all(prover)
    if outcome == OVER_BUDGET and known.mines != NO_TOTAL and not 0 <= known.mines_left <= known.undecided:
        prover.culprit = NO_CELL
        return IMPOSSIBLE
    return outcome


@kernel
def accept_proofs(solver: Solver) -> int:
    prover = solver.prover
    for proof in range(prover.proof_count):
        decide(solver.clues, prover.proofs[proof] >> 1, prover.proofs[proof] & 1 != 0)
    return prover.proof_count


@inline
def _count_to_the_end(solver: Solver, puzzles: Puzzles, offset: int) -> int:
    built_in = solver.clues.searches.count - solver.functions
    _deduce_all(solver, min(_ONE_CLUE_RULES, built_in))  # Counting finds what the others would, and as a rule sooner.
    while True:
        outcome = count(solver)
        if outcome == IMPOSSIBLE:
            return outcome
        if len(puzzles.chances) and outcome == COUNTED:
            write_chances(solver.prover, puzzles.chances, offset)
        elif len(puzzles.chances):
            write_proved(solver.known, puzzles.chances, offset, np.nan)
        # Past the budget, what is proved may bring the rest within it.
        proved = accept_proofs(solver)
        if outcome == COUNTED or not proved + _deduce_all(solver, built_in):
            return outcome


@kernel
def _deduce_all(solver: Solver, rules: int) -> int:
    deductions = 0
    while find_next(solver.clues, rules):
        accept(solver.clues)
        deductions += 1
    return deductions


@kernel
def _write_decided(known: Knowledge, puzzles: Puzzles, offset: int) -> None:
    for cell in range(known.cells):
        seen = known.seen[cell]
        puzzles.safe[offset + cell], puzzles.mines[offset + cell] = seen == SAFE, seen == MINE

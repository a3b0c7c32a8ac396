"""The fewest clues that prove each of the cells that a round has decided."""

from collections.abc import Collection
from typing import Any

import numpy as np

from minebatch.board.geometry import Geometry
from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import Int8s, Int32s, Struct, kernel, short_range
from minebatch.kernel.calls import Routine, Routines, call_nth
from minebatch.player.counting.prover import count_each
from minebatch.player.deducing import next_active
from minebatch.player.knowledge import NO_CELL, NO_TOTAL
from minebatch.player.rules.deduction import NOT_FOUND, start_afresh
from minebatch.player.rules.sets import built_in
from minebatch.player.solving.exact_steps import ClueSets
from minebatch.player.solving.solver import Solver, load
from minebatch.player.steps import side_by_side

# Each clue of a proof as (row, col, the mines that it needs, the directions of its undecided neighbours), from (0, 0).
Proof = tuple[tuple[int, int, int, int], ...]
_BY_SIZE = ("saturation", "overlap", "triple")  # Each of these finds all that one, two or three clues prove.
_WANTED, _MET = 1, 2
_NO_CLUE = frozenset([NO_CELL])


class ProofFinder(Struct):
    solver: Solver
    before: Int8s
    after: Int8s
    wanted: Int8s  # by cell: _WANTED until it has a proof, and _MET while others of the same size are sought
    listers: Routines  # for each rule of _BY_SIZE, `_list_proofs`, which takes this finder
    count: int
    clues: Int32s  # [proof, 3]

    def __init__(self, geometry: Geometry, budget: int) -> None:
        self.solver = Solver(geometry, budget)
        self.before, self.after, self.wanted = np.zeros((3, geometry.cells), np.int8)
        self.clues = np.empty(3 * (1 + 24 + 276) * geometry.cells, np.int32)  # A clue has 24 others near it.
        finders = [built_in(name).finder(self.solver.clues.deduction, None) for name in _BY_SIZE]
        self.listers = Routines([Routine(_list_proofs, finder, ProofFinder) for finder in finders])

    def proofs(self, before: Int8s, after: Int8s) -> list[Proof]:
        """Give each proof once, however many cells it proves. A cell that takes the mine total has none."""
        self.before[:], self.after[:] = before, after[: len(before)]
        unproved = _list_small_proofs(self)
        found = {frozenset(clues) - _NO_CLUE for clues in self.clues[: 3 * self.count].reshape(-1, 3).tolist()}
        return list(map(self._drawn, found | self._larger_proofs() if unproved else found))

    def _larger_proofs(self) -> set[frozenset[int]]:
        solver, prover = self.solver, self.solver.prover
        count_each(prover, solver.known.active)
        targets = [proof for proof in prover.proofs[: prover.proof_count].tolist() if self.wanted[proof >> 1]]
        with ClueSets(solver, with_total=False) as sets:
            return sets.all_smallest(targets)

    def _drawn(self, clues: Collection[int]) -> Proof:
        known, ordered = self.solver.known, sorted(clues)
        cells = side_by_side(known, [divmod(clue, known.width) for clue in ordered])
        top, left = cells[0]
        return tuple(
            (row - top, col - left, known.left.item(clue), known.unknown.item(clue))
            for (row, col), clue in zip(cells, ordered, strict=True)
        )


@kernel
def _list_small_proofs(proofs: ProofFinder) -> int:
    """List the proofs of up to three clues, and give the number of the round's cells that they do not prove."""
    load(proofs.solver.loader, proofs.before, 0, NO_TOTAL, True, False)
    for cell in range(len(proofs.wanted)):
        proofs.wanted[cell] = (proofs.before[cell] == HIDDEN) & (proofs.after[cell] != HIDDEN)
    proofs.count, size, unproved = 0, 0, 1
    while unproved and size < proofs.listers.count:
        unproved, size = call_nth(proofs.listers, size, proofs), size + 1
    return unproved


@kernel
def _list_proofs(finder: Any, proofs: ProofFinder) -> int:
    """List the instances of a rule that prove a wanted cell. Gives the number of cells that are still wanted."""
    deduction, wanted = finder.deduction, proofs.wanted
    clue, first = next_active(deduction.known, 0), 0
    while clue != NO_CELL:
        start_afresh(deduction)
        first, is_wanted = finder.find(clue, first) + 1, False
        for place in short_range(0, deduction.count):
            if wanted[deduction.proofs[place] >> 1]:
                wanted[deduction.proofs[place] >> 1], is_wanted = _MET, True
        if is_wanted:
            for place in range(3):
                used = deduction.clues[place] if place < deduction.clue_count else NO_CELL
                proofs.clues[3 * proofs.count + place] = used
            proofs.count += 1
        if first == NOT_FOUND + 1:
            clue = next_active(deduction.known, clue + 1)
    unproved = 0
    for cell in range(len(wanted)):
        wanted[cell] &= _WANTED
        unproved += wanted[cell]
    return unproved

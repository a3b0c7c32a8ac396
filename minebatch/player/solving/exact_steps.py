"""Explaining a proof by counting, with as few clues as will do.

More clues can only prove more. So the small connected sets of clues are tried in order of size, which finds the very
fewest. Where that would take too long, clues are dropped from a whole proof until it needs each one that is left.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache

import numpy as np

from minebatch.player.counting import COUNTED
from minebatch.player.counting.prover import count_all, count_each
from minebatch.player.knowledge import NO_TOTAL
from minebatch.player.solving.solver import Solver
from minebatch.player.solving.task import frontier_totals
from minebatch.player.steps import Step, with_standard_name
from minebatch.player.words import cells_at, indices_around, mines_to_place, name_indices, needs
from minebatch.wording import counted

_SETS_TRIED = 6000
_TARGETS_TRIED = 8
_MOST_SPELT_OUT = 12  # clues

Distance = Callable[[int], float]  # of a cell, from where the reader is looking


class ClueSets:
    """A way to count from only some of a position's clues. Within `with`, the solver knows of no others."""

    def __init__(self, solver: Solver, with_total: bool) -> None:
        self.solver, self.with_total = solver, with_total
        self.unknown = solver.known.unknown.copy()
        self._beside: dict[int, list[int]] = {}

    def __enter__(self) -> "ClueSets":
        self.solver.known.unknown[:] = self.solver.prover.steps = 0
        return self

    def __exit__(self, *_: object) -> None:
        self.solver.known.unknown[:] = self.unknown

    def proofs(self, clues: Iterable[int]) -> list[int]:
        """Give what these clues prove, in the prover's terms: 2 * cell, plus 1 for a mine."""
        known, clues = self.solver.known, list(clues)
        known.unknown[clues] = self.unknown[clues]
        proofs = _count(self.solver, self.with_total)
        known.unknown[clues] = 0
        return proofs

    def undecided(self, clue: int) -> list[int]:
        return indices_around(self.solver.known, clue, self.unknown[clue])

    def watching(self, cell: int) -> list[int]:
        return [clue for clue in indices_around(self.solver.known, cell) if self.unknown[clue]]

    def beside(self, clue: int) -> list[int]:
        """Give the clues that share an undecided cell with this one."""
        if clue not in self._beside:
            self._beside[clue] = sorted({other for cell in self.undecided(clue) for other in self.watching(cell)})
        return self._beside[clue]

    def fewest(self, targets: list[int], distance: Distance) -> Collection[int]:
        """Give as few clues as can be found that prove one of the targets."""
        smallest = None if self.with_total else self._smallest(targets, distance)
        return smallest or min(map(self._needed, targets[:_TARGETS_TRIED]), key=len)

    def _smallest(self, targets: list[int], distance: Distance) -> Collection[int] | None:
        """Choose among the smallest sets: by the nearest cell, the most safe cells, and the fewest mines leant on."""
        known, wanted = self.solver.known, set(targets)
        for sets in self._grown(frozenset([clue]) for target in targets for clue in self.watching(target >> 1)):
            if found := {clues: proofs for clues in sets if (proofs := wanted.intersection(self.proofs(clues)))}:
                safe = {clues: sum(proof & 1 == 0 for proof in proofs) for clues, proofs in found.items()}
                nearest = {clues: min(distance(proof >> 1) for proof in proofs) for clues, proofs in found.items()}
                leant_on = {clues: (known.seen[[*clues]] - known.left[[*clues]]).sum() for clues in found}
                return min(found, key=lambda clues: (nearest[clues], -safe[clues], leant_on[clues]))
        return None

    def all_smallest(self, targets: list[int]) -> set[frozenset[int]]:
        """Give each set that proves some target with as few clues as any does, as far as the search goes."""
        smallest, without = set[frozenset[int]](), cache(lambda clues, lost: self.proofs(clues - {lost}))
        proofs = cache(self.proofs)
        for target in targets:
            # Every proof has the clues without which the rest prove nothing, and those are often enough.
            whole = frozenset(self._connected(target))
            needed = frozenset(clue for clue in whole if target not in without(whole, clue))
            for sets in self._grown([needed] if needed else (frozenset([clue]) for clue in self.watching(target >> 1))):
                if found := {clues for clues in sets if target in proofs(clues)}:
                    smallest |= found
                    break
        return smallest

    def _connected(self, target: int) -> list[int]:
        """Give the clues of a target's component, the nearest first."""
        clues = self.watching(target >> 1)
        met = set(clues)
        for clue in clues:
            clues += [other for other in self.beside(clue) if other not in met]
            met.update(self.beside(clue))
        return clues

    def _grown(self, seeds: Iterable[frozenset[int]]) -> Iterator[Collection[frozenset[int]]]:
        """Give some sets of clues, then all that have one more clue beside them, and so on."""
        sets, tried = dict.fromkeys(seeds), 0
        while sets and (tried := tried + len(sets)) <= _SETS_TRIED:
            yield sets
            grown = (some | {new} for some in sets for clue in some for new in self.beside(clue) if new not in some)
            sets = dict.fromkeys(grown)

    def _needed(self, target: int) -> list[int]:
        """Drop each clue that the proof can do without, the farthest first, while the work allows."""
        prover, clues = self.solver.prover, self._connected(target)
        if self.with_total:
            met = set(clues)
            clues += [clue for clue in np.flatnonzero(self.unknown).tolist() if clue not in met]
        for clue in clues[::-1]:
            if prover.steps > 10 * prover.budget:
                break
            fewer = [other for other in clues if other != clue]
            if target in self.proofs(fewer):
                clues = fewer
        return clues

    def step(self, clues: Collection[int]) -> Step:
        """Put what these clues prove into words. The proofs are left listed in the prover."""
        known, proofs = self.solver.known, self.proofs(clues)
        safe, mines = (cells_at(known, (proof >> 1 for proof in proofs if proof & 1 == kind)) for kind in (0, 1))
        reason = self._total_reason(sorted(clues)) if self.with_total else self._clue_reason(sorted(clues))
        step = Step("exact", cells_at(known, clues), safe, mines, reason)
        return step._replace(uses_total=True) if self.with_total else with_standard_name(known, step)

    def _clue_reason(self, clues: list[int]) -> str:
        known, parts = self.solver.known, self.solver.prover.parts
        spelt_out, rest = clues[:_MOST_SPELT_OUT], clues[_MOST_SPELT_OUT:]
        sums = [f"{needs(known, clue)} in {name_indices(known, self.undecided(clue))}" for clue in spelt_out]
        if rest:
            sums.append(f"and so on for {name_indices(known, rest)}")
        is_whole = parts.count and parts.groups.component_clues == len(clues)  # else the search for fewer was cut short
        ways = parts.states.forward[parts.states.base[parts.end[0]]] if is_whole else None
        return f"{'; '.join(sums)}. {_agree(ways, 'way')} to meet these {len(clues)} clues at once"

    def _total_reason(self, clues: list[int]) -> str:
        known, join, totals = self.solver.known, self.solver.prover.join, frontier_totals(self.solver)
        reason = mines_to_place(known)
        if clues:
            span = totals[0] if len(totals) == 1 else f"{totals[0]} to {totals[-1]}"
            reason += f"; the undecided cells beside {name_indices(known, clues)} need {span}"
        if join.interior:
            others = counted(join.interior, "other cell" if clues else "undecided cell")
            if not clues:
                reason += f" in {others}"
            elif join.interior_chance == 0:
                reason += f"; no mine is left for the {others}"
            elif join.interior_chance == 1:
                reason += f"; the rest must fill the {others}"
            else:
                reason += f"; {others} can take the rest"
        return f"{reason}. {_agree(join.total[0], 'layout')} with that total"


def simplest_count(
    solver: Solver, only_safe: bool = False, distance: Distance = lambda _: 0
) -> tuple[Collection[int], bool] | None:
    """Give the clues of the simplest proof within the budget, if there is one, and whether it needs the total."""
    for with_total in (False, True) if solver.known.mines != NO_TOTAL else (False,):
        proofs = sorted(_count(solver, with_total), key=lambda proof: (proof & 1, distance(proof >> 1), proof))
        if targets := [proof for proof in proofs if not (only_safe and proof & 1)]:
            with ClueSets(solver, with_total) as sets:
                return sets.fewest(targets, distance), with_total
    return None


def exact_step(solver: Solver, clues: Collection[int], with_total: bool) -> Step:
    with ClueSets(solver, with_total) as sets:
        return sets.step(clues)


def _count(solver: Solver, with_total: bool) -> list[int]:
    prover = solver.prover
    if not with_total:
        count_each(prover, solver.known.active)
    elif count_all(prover) != COUNTED:
        return []
    return prover.proofs[: prover.proof_count].tolist()


def _agree(wide: complex | None, noun: str) -> str:
    if wide is None:
        return f"These cells are the same in all {noun}s"
    digits = math.log10(wide.real) + wide.imag * 512 * math.log10(2)
    if digits >= 12:
        return f"These cells are the same in all of about {10 ** (digits % 1):.1f}e{int(digits)} {noun}s"
    count = round(wide.real)
    return f"There is only one {noun}" if count == 1 else f"These cells are the same in all {count:,} {noun}s"

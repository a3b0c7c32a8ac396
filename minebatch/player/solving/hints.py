"""The way to the simplest safe cell: by the lowest rung that finds one, and then in the fewest steps.

Until the first safe cell, a player can only have found mines. So a hint is some steps that prove mines, and a last
one that rests on them. The clue engine says which cells a rung decides, and each one's shortest proof is sought here.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from minebatch.board.geometry import Cell
from minebatch.board.position import HIDDEN
from minebatch.kernel.halt import Halt
from minebatch.kernel.pool import borrowed
from minebatch.player.deducing import decide
from minebatch.player.knowledge import MINE, NO_CELL
from minebatch.player.ladder import RUNGS
from minebatch.player.rules.rule import Found, Looks
from minebatch.player.rules.sets import built_in
from minebatch.player.solving.exact_steps import exact_step, simplest_count
from minebatch.player.solving.last_steps import deduce_in_order, keep_position, list_pairs
from minebatch.player.solving.solver import Solver, load_position
from minebatch.player.solving.task import Task
from minebatch.player.solving.walkthrough import Walkthrough
from minebatch.player.steps import Step, rule_step
from minebatch.run.driver import run_one

# The search climbs the ladder, so here a rung goes by its place in it.
ZERO, SATURATION, SUBTRACTION, OVERLAP, EXACT = range(len(RUNGS))
_SAFE_CELLS_COMPARED = 200
_LONGEST_TRIMMED = 40  # steps: trimming replays the hint once for each


class Argument(NamedTuple):
    """The clues of one step: P and Q of a local rule, or any number for a count."""

    clues: tuple[int, ...]
    is_count: bool = False
    with_total: bool = False


Chain = tuple[Argument, ...]  # each after those that it rests on
LastStep = tuple[Argument, frozenset[int]]  # with the mines that it rests on


class HintSearch:
    """It seeks a proof of one of the `wanted` cells, or without those of any safe cell. `near` breaks ties."""

    def __init__(self, solver: Solver, task: Task, near: Cell | None, wanted: Collection[Cell]) -> None:
        self.solver, self.known, self.puzzles = solver, solver.known, task.puzzles(with_answers=False)
        self.near, self.wanted = near, set(wanted)
        load_position(solver, self.puzzles, 0, False)
        keep_position(given := solver.given)
        known, table = self.known, self.known.neighbours.reshape(-1, self.known.degree)
        self.given, self.left, was_hidden = given, known.left.copy(), known.seen == HIDDEN
        # NO_CELL, being -1, indexes the extra cell, which has no neighbours.
        self.hidden = cache(lambda clue: frozenset(filter(was_hidden.item, table[clue].tolist())))
        load_position(solver, self.puzzles, 0, True)
        given.is_proved[:] = was_hidden & (known.seen == MINE)
        # The last steps to each proved mine. Those above follow from one clue, and `_cover` adds the few that it needs.
        self.ways: dict[int, list[LastStep]] = {}
        self._covers: dict[frozenset[int], Chain] = {frozenset(): ()}

    def by_local_rules(self, rung: int) -> list[Step]:
        most = self.known.cells if self.near else _SAFE_CELLS_COMPARED
        proofs = self.given.proofs[: deduce_in_order(self.given, self.solver.clues, rung + 1, most)].tolist()
        for mine in [proof >> 1 for proof in proofs if proof & 1]:
            if ways := self._last_steps(mine, True, rung):  # none if it rests on a safe cell
                self.ways[mine], self.given.is_proved[mine] = ways, True
        wanted = [row * self.known.width + col for row, col in sorted(self.wanted)]
        cells = sorted(wanted or [proof >> 1 for proof in proofs if not proof & 1], key=self._distance)
        cells, seen = cells[:_SAFE_CELLS_COMPARED], self.known.seen
        ends = [end for cell in cells for end in self._last_steps(cell, int(seen[cell]) == MINE, rung)]
        ends = [(last, mines) for last, mines in ends if not mines] or ends  # No chain beats a single step.
        chains = [(*self._cover(mines), last) for last, mines in dict.fromkeys(ends)]
        return self._trimmed(min(chains, key=_effort), rung) if chains else []

    def by_counting(self) -> list[Step]:
        # Past the budget, mines that are counted first may bring a safe cell within it.
        while found := simplest_count(self.solver, True, self._distance) or simplest_count(self.solver):
            clues, with_total = found
            cells = range(self.known.cells) if with_total else [cell for clue in clues for cell in self.hidden(clue)]
            last, rests_on = Argument(tuple(clues), True, with_total), self._proved_among(cells)
            step = exact_step(self.solver, clues, with_total)
            if step.safe:
                return self._trimmed((*self._cover(rests_on), last), EXACT)
            for mine in self._accept_mines(step):
                self.ways[mine], self.given.is_proved[mine] = [(last, rests_on)], True
            if steps := self.by_local_rules(OVERLAP):
                return steps
        return []

    def _distance(self, cell: int) -> float:
        return math.dist(divmod(cell, self.known.width), self.near) if self.near else 0

    def _last_steps(self, cell: int, is_mine: bool, rung: int) -> list[LastStep]:
        """Give each step that decides a cell."""
        given, steps, extra = self.given, [], len(self.left) - 1
        listed = iter(given.pairs[: 2 * list_pairs(given, cell, is_mine, rung >= SUBTRACTION)].tolist())
        pairs = {(clue, NO_CELL if other == extra else other) for clue, other in zip(listed, listed, strict=True)}
        for clue, other in sorted(pairs):
            p, q = (other, clue) if is_mine else (clue, other)
            mines = self._proved_among(own := self.hidden(p) - self.hidden(q))
            if rung < OVERLAP and mines != own:  # Below `overlap`, one side must have nothing left undecided.
                mines |= self.hidden(q) - self.hidden(p)
                if self._proved_among(mines) != mines:
                    continue
            if not (rung == ZERO and self.known.seen[clue]):
                steps.append((Argument((p, q)), mines))
        return steps

    def _cover(self, mines: frozenset[int]) -> Chain:
        """Give steps that prove all these mines, by greedy set cover: take the chain that proves most per step."""
        if mines in self._covers:
            return self._covers[mines]
        steps: dict[Argument, None] = {}
        wanted, chains, proves = set(mines), dict[int, list[Chain]](), defaultdict[Chain, set[int]](set)
        for mine in mines:
            self.ways[mine] = self.ways.get(mine) or self._last_steps(mine, True, SATURATION)
            chains[mine] = [(*self._cover(before), last) for last, before in self.ways[mine]]
            for chain in chains[mine]:
                proves[chain].add(mine)
        for mine in sorted(mines, key=lambda mine: (len(chains[mine]), mine)):
            if mine in wanted:
                chain = min(chains[mine], key=lambda chain: len(chain - steps.keys()) / len(proves[chain] & wanted))
                wanted -= proves[chain]
                steps |= dict.fromkeys(chain)
        self._covers[mines] = tuple(steps)
        return self._covers[mines]

    def _proved_among(self, cells: Iterable[int]) -> frozenset[int]:
        return frozenset(filter(self.given.is_proved.item, cells))

    def _trimmed(self, chain: Chain, rung: int) -> list[Step]:
        """Give the steps of a chain, without any step that the rest can do without."""
        if len(chain) > _LONGEST_TRIMMED:
            return self._told(chain, rung)
        for argument in reversed(chain[:-1]):
            fewer = tuple(other for other in chain if other != argument)
            chain = fewer if self._told(fewer, rung) else chain
        return self._told(chain, rung)

    def _told(self, chain: Chain, rung: int) -> list[Step]:
        """Replay a chain from the given position, up to what is sought. Give no steps if this rung falls short."""
        load_position(self.solver, self.puzzles, 0, False)
        steps = []
        for clues, is_count, with_total in chain:
            step = exact_step(self.solver, clues, with_total) if is_count else self._local_step(*clues)
            if step is None or RUNGS.index(step.rule) > rung:
                return []
            steps += [step] * bool(step.safe or step.mines)
            if self.wanted.intersection(step.safe + step.mines) if self.wanted else step.safe:
                return steps
            self._accept_mines(step)
        return []

    def _local_step(self, p: int, q: int) -> Step | None:
        known = self.known
        a, b = ({cell for cell in self.hidden(clue) if known.seen[cell] != MINE} for clue in (p, q))
        left = [int(self.left[clue]) - len(self.hidden(clue) - cells) for clue, cells in [(p, a), (q, b)]]
        if left[1] - left[0] != len(b - a):
            return None
        found = Found([clue for clue in (p, q) if clue != NO_CELL], sorted(a - b), sorted(b - a))
        if len(found.clues) == 1:
            name = "saturation" if known.seen[found.clues[0]] else "zero"
        else:
            name = "overlap" if found.safe and found.mines else "subtraction"
        return rule_step(built_in(name), known, found)

    def _accept_mines(self, step: Step) -> list[int]:
        mines = [row * self.known.width + col for row, col in step.mines]
        for mine in mines:
            decide(self.solver.clues, mine, True)
        return mines


def _effort(chain: Chain) -> tuple[int, int]:
    return len(chain), sum(clue != NO_CELL for argument in chain for clue in argument.clues)


def hint_steps(task: Task, near: Cell | None = None, wanted: Collection[Cell] = ()) -> list[Step]:
    """Give the hint for one position that is possible. It is empty if the task's rung proves no cell safe.

    Of equally simple hints, it is the one whose safe cell is closest to `near`. With `wanted`, the steps instead decide
    one of those cells, for which the task's rung must be the lowest that does.
    """

    def work(halt: Halt) -> list[Step]:
        with borrowed(Solver, task.geometry, task.budget) as solver:
            solver.known._origin = task.origin
            search = HintSearch(solver.stopping_at(halt), task, near, wanted)
            if wanted:
                return [] if task.rules.is_exact else search.by_local_rules(task.rules.level)
            for rung in range(task.rule_count):
                if steps := search.by_local_rules(rung):
                    return steps
            return search.by_counting() if task.rules.is_exact else []

    # The search finds no proof of a given cell that takes counting, or that rests on another safe cell.
    return run_one(work, task.is_brief) or (steps_deciding(task, wanted) if wanted else [])


def steps_deciding(task: Task, cells: Collection[Cell]) -> list[Step]:
    """Give the first deduction that decides one of these cells, after those that it rests on. Nothing if none does."""
    with task.solver() as solver:
        walk, wanted = Walkthrough(solver, task, None, True), set(cells)

        def is_reached() -> bool:
            return any(not wanted.isdisjoint(step.safe + step.mines) for step in walk.steps[-1:])

        while not is_reached():
            if not walk.take_step():
                return []
        local_rules = {"exact", *(rule.name for rule in solver.rules if rule.looks is not Looks.AT_POSITION)}
    kept: list[Step] = []
    for number, step in reversed(list(enumerate(walk.steps))):
        if not wanted.isdisjoint(step.safe + step.mines):
            if step.rule not in local_rules or step.uses_total:  # A proof from the total rests on every step.
                return walk.steps[: number + 1] + kept
            kept.insert(0, step)
            wanted.update(cell for clue in step.clues for cell in task.geometry.around(clue))
    return kept

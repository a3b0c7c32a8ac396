"""The guess to make when no cell is safe, why, and how other guesses compare."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebatch.board.geometry import Cell, Geometry
from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import Floats
from minebatch.kernel.halt import Halt
from minebatch.kernel.pool import borrowed
from minebatch.player.counting import COUNTED
from minebatch.player.counting.what_if import note_position
from minebatch.player.guessing.best import Best, find_traps, guess_best, list_endgame
from minebatch.player.guessing.lookahead import MAX_CANDIDATES, chance_of_progress, choose_candidates, score_cell
from minebatch.player.guessing.perfect import MAX_CELLS, UNKNOWN, most_wins, most_wins_after
from minebatch.player.guessing.region import MAX_LAYOUTS, prepare_search
from minebatch.player.guessing.simple import guess_safest
from minebatch.player.knowledge import NO_TOTAL
from minebatch.player.solving.solver import Solver, count, solve_positions
from minebatch.player.solving.task import Task
from minebatch.player.strategies import REASONS, WHY
from minebatch.player.view import PlayerView, find_chances
from minebatch.run.driver import run_one
from minebatch.wording import named

# One position can afford a deeper search than a million games can. The perfect move, and each move that is asked about,
# gets _MOVE_WORK. All their rivals share _RIVALS_WORK.
_MOVE_WORK, _RIVALS_WORK = 100_000_000, 50_000_000
_RUNNERS_UP = 3


# Why a win chance is missing.
NO_WIN_CHANCE = {
    "total": "it needs the mine total",
    "part": "it needs the whole board",
    "graph": "the search works only on squares or a torus, without holes",
    "size": f"the search takes under {MAX_LAYOUTS:,} layouts and at most {MAX_CELLS} undecided cells",
    "work": "the search reached its limit of work",
    "no guess": "it is worked out only where counting has finished and no cell is safe",
}


class Rollouts(NamedTuple):
    """What stands behind an estimated win chance. The intervals are 95%."""

    n: int  # sampled layouts, each played on by `best`
    ci_low: float
    ci_high: float
    difference: float  # this move's win chance less the recommended one's, on the same layouts
    difference_low: float
    difference_high: float


class _MoveFields(NamedTuple):
    cell: Cell
    risk: float
    progress: float | None  # the exact chance that it is safe and its clue proves another so; None without a total
    win_chance: float | None  # with perfect play after it where the search finishes, or else by `rollouts`
    rank: int  # 1 plus the guesses that are better, of those compared. Equal moves share a rank


class Move(_MoveFields):
    """A guess, and how it compares with the others. It is a tuple of five, and the rest goes by name only."""

    rollouts: Rollouts | None = None
    why_no_win_chance: str | None = None

    def lacking(self, cause: str) -> "Move":
        """Note the cause, if it has no win chance."""
        advice = f"; {named.rollouts} N gives an estimate" * (cause in ("size", "work"))
        self.why_no_win_chance = NO_WIN_CHANCE[cause] + advice if self.win_chance is None else None
        return self


class _AdviceFields(NamedTuple):
    cell: Cell
    risk: float
    safest: Cell
    safest_risk: float
    win_chance: float | None  # as in a `Move`


class Advice(_AdviceFields):
    """The guess to make, beside the safest one. The risks are exact chances of a mine.

    The guess is the one that `best` makes, unless a search to the end finds one that wins more.
    It is a tuple of five. `reason` names the step that chose, `why` says so in a sentence, and `runners_up` holds the
    next best moves. `progress`, `rollouts` and `why_no_win_chance` are as in a `Move`.
    """

    reason: str = "safest"
    progress: float | None = None
    runners_up: tuple[Move, ...] = ()
    rollouts: Rollouts | None = None
    why_no_win_chance: str | None = None
    _compared: tuple[Move, ...] = ()  # all the moves that were ranked, so that asking about one takes no second search

    @classmethod
    def of(cls, ranked: list[Move], reason: str, safest: Cell, safest_risk: float) -> "Advice":
        chosen = ranked[0]
        advice = cls(chosen.cell, chosen.risk, safest, safest_risk, chosen.win_chance)
        advice.reason, advice.runners_up, advice._compared = reason, tuple(ranked[1 : 1 + _RUNNERS_UP]), tuple(ranked)
        advice.progress, advice.rollouts = chosen.progress, chosen.rollouts
        advice.why_no_win_chance = chosen.why_no_win_chance
        return advice

    @property
    def why(self) -> str:
        return WHY[self.reason]

    def _move_at(self, cell: Cell) -> Move | None:
        return next((move for move in self._compared if move.cell == cell), None)


def advise(task: Task, asked: int | None = None) -> Advice | None:
    """Advise a guess in a task's one position, which has chances and no safe cell. `asked` is a cell to rank too."""

    def work(halt: Halt) -> Advice | None:
        with borrowed(_adviser, task.geometry, task.budget) as (solver, player, best):
            known = solver.known
            solve_positions(solver.stopping_at(halt), task.puzzles(), 0, 1)
            if not known.undecided or count(solver) != COUNTED or (asked is not None and known.seen[asked] != HIDDEN):
                return None
            find_chances(player)
            played = safest = guess_safest(player)
            if best and known.mines != NO_TOTAL:
                played = guess_best(best)
                count(solver)
            reason, ranked = REASONS[player.reason], _ranked(player, best, played, asked)
            reason = reason if ranked[0].cell == divmod(played, known.width) else "endgame"
            return Advice.of(ranked, reason, divmod(safest, known.width), float(player.chances[safest]))

    return run_one(work)


def advise_safest(chances: Floats, undecided: NDArray[np.bool_]) -> Advice:
    """Advise by risk alone. Both arrays are `[row, col]`."""
    risks = chances.round(12)
    safest_first = sorted(np.argwhere(undecided).tolist(), key=lambda cell: risks[*cell])[: 1 + _RUNNERS_UP]
    ranked = [
        Move((row, col), float(chances[row, col]), None, None, 1 + int((risks < risks[row, col]).sum())).lacking("part")
        for row, col in safest_first
    ]
    return Advice.of(ranked, "safest", ranked[0].cell, ranked[0].risk)


def judge(task: Task, cell: Cell) -> Move | None:
    """Judge the user's own guess, at an undecided cell of a position that `advise` takes."""
    advice = advise(task, cell[0] * task.geometry.width + cell[1]) if task.geometry.holds(cell) else None
    return advice._move_at(cell) if advice else None


def _adviser(geometry: Geometry, budget: int) -> tuple[Solver, PlayerView, Best | None]:
    """A board that is not a grid has no `Best`, so its guesses are ranked by risk alone."""
    solver = Solver(geometry, budget)
    player = PlayerView(solver.prover)
    player.complete = True
    return solver, player, Best(player) if geometry.is_grid else None


def _ranked(player: PlayerView, best: Best | None, played: int, asked: int | None) -> list[Move]:
    """Give the advised move, then its rivals, best first. `played` is the move of `best`.

    Where the search finishes, the layouts won decide. Elsewhere `played` leads, and the rest follow by their scores.
    """
    known, chances = player.known, player.chances
    undecided = np.flatnonzero(known.seen[:-1] == HIDDEN)
    safest_first = undecided[np.argsort(chances[undecided].round(12), kind="stable")].tolist()
    wanted = [played] if asked is None else [played, asked]
    progress: dict[int, float] = {}
    wins: dict[int, float] = {}
    cause = "graph" if not known.is_grid else "total" if known.mines == NO_TOTAL else "size"
    if known.mines == NO_TOTAL or best is None:
        merits = {cell: -chances[cell] for cell in [*wanted, *safest_first[:MAX_CANDIDATES]]}
    else:
        note_position(best.what_if)
        if list_endgame(best, MAX_LAYOUTS - 1):
            wins, cause = _win_chances(best, played, safest_first, asked), "work"
        find_traps(best, False)
        choose_candidates(best.ahead)
        merits = {}
        for cell in dict.fromkeys([*wanted, *(wins or best.ahead.cells[: best.ahead.count].tolist())]):
            merits[cell] = wins.get(cell, 0.0) if wins else score_cell(best.ahead, cell)
            progress[cell] = chance_of_progress(best.ahead, cell)
    merits = {cell: round(float(merit), 9) for cell, merit in merits.items()}
    if not wins and merits[played] < max(merits.values()):  # a forced move leads, whatever its score
        merits[played] = np.inf
    ranks = {cell: 1 + sum(other > merit for other in merits.values()) for cell, merit in merits.items()}
    moves = [
        Move(divmod(cell, known.width), float(chances[cell]), progress.get(cell), wins.get(cell), ranks[cell])
        for cell in sorted(ranks, key=lambda cell: (ranks[cell], cell != played, chances[cell].round(12), cell))
    ]
    return [move.lacking(cause) for move in moves]


def _win_chances(best: Best, played: int, rivals: list[int], asked: int | None) -> dict[int, float]:
    """Give the win chances of a perfect move and of as many others as the search affords; none if it cannot finish."""
    region, search = best.region, best.region.search
    prepare_search(region)
    most = most_wins(search, 0, _MOVE_WORK)
    if most == UNKNOWN:
        return {}
    wins = {int(region.cells[search.best_bit]): most}

    def search_each(cells: list[int], work: int) -> None:
        for cell in cells:
            if cell not in wins:
                won = most_wins_after(search, int(region.bit_of[cell]), work)
                if won == UNKNOWN:
                    prepare_search(region)  # A search that was cut short has left false entries in its memory.
                    return
                wins[cell], work = won, search.work_left

    search_each([played], _MOVE_WORK)
    search_each(rivals, _RIVALS_WORK)
    if asked is not None:  # It comes last, so that asking about a move cannot change the others' figures.
        search_each([asked], _MOVE_WORK)
    return {cell: won / region.layout_count for cell, won in wins.items()}

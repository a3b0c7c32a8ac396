"""Judging a recorded game: whether it can be reviewed, and each move, from the open clues and the mine total alone."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from minebatch.board.geometry import Cell, Geometry
from minebatch.board.position import FLAGGED
from minebatch.errors import InputError
from minebatch.formats.replays import PlayerMove, Recording
from minebatch.formats.text import quoted
from minebatch.kernel.basics import Int8s
from minebatch.kernel.halt import Halt
from minebatch.player.ladder import RUNGS
from minebatch.player.solving.hints import hint_steps
from minebatch.player.solving.solution import Solution
from minebatch.player.steps import Step

MOST_CELLS = 50_000_000  # in all the positions of one game
HARD_RUNGS = RUNGS[RUNGS.index("saturation") + 1 :]  # those that take more than one clue
_USUAL_ODDS = ("classic", "density", "win7")
# In these modes the player has seen the board before, it was chosen to need no guess, or its mines move.
_OTHER_ODDS = ("upk", "ng", "lucky")

Solve = Callable[..., Solution]  # `minebatch.solve`, with some keywords filled in


class Judged(NamedTuple):
    """A judged move. None stands for what is unknown or does not apply."""

    move: int
    time: float
    action: str
    row: int
    col: int
    fatal: bool
    risk: float | None = None
    lowest_risk: float | None = None
    verdict: str | None = None
    rule: str | None = None
    proof: list[Step] | None = None  # what an avoidable guess missed, or why a move that takes several clues is safe
    win_chance: float | None = None  # This field and those below are filled only where no cell was safe.
    advised_row: int | None = None
    advised_col: int | None = None
    advised_risk: float | None = None
    advised_win_chance: float | None = None

    @property
    def missed(self) -> list[Step]:
        return self.proof or [] if self.verdict == "avoidable" else []

    @property
    def hardest_step(self) -> Step | None:
        return next((step for step in reversed(self.proof or []) if step.rule == self.rule), None)

    @property
    def pattern(self) -> str | None:
        return self.hardest_step.pattern if self.hardest_step else None


def has_usual_odds(game: Recording) -> bool:
    """Give whether, for the player, every layout that fits the clues was equally likely."""
    return game.mode in _USUAL_ODDS


def require_reviewable(game: Recording) -> None:
    """Refuse a game unless we can trust that our replay of it is what was played."""
    if game.mode not in _USUAL_ODDS + _OTHER_ODDS:
        why = "changes what a click does" if game.mode in ("cheat", "recursive") else "is not one that we know"
        raise InputError(f"the mode {quoted(game.mode)} {why}, so the game is not reviewed")
    if not game.moves:
        raise InputError("no cell is opened in this game, so there is nothing to review")
    if len(game.moves) * game.layout.size > MOST_CELLS:
        raise InputError(f"this game is too long to review; the limit is {MOST_CELLS:,} for moves times cells")
    if game.seconds < 0 or any(later.time < earlier.time for earlier, later in pairwise(game.moves)):
        raise InputError("the time runs backwards in this game, so it is not reviewed")
    for stated in game.stated_endings:
        if stated not in (game.ending, "won" if game.ending == "won" else "not won"):
            raise InputError(
                f"the file gives the result as {stated}, but our replay of its clicks ends {game.ending}, so it is "
                "not reviewed; it may be cut short, or played with a setting that it does not record"
            )


def judge_moves(game: Recording, solve: Solve, halt: Halt) -> list[Judged]:
    """Judge each move. `solve` must know the mine total."""
    views, judged = game.views()[:-1], []
    by_rung = {rung: solve(views, rules=rung) for rung in RUNGS}
    for number, move in enumerate(game.moves):
        row = Judged(number, move.time, move.action, *move.cell, game.is_fatal(move))
        if number == 0:
            # The first click counts as protected, as it is in nearly every program, unless it shows that it was not.
            risk = 0.0 if not row.fatal else float(game.layout.mean()) if has_usual_odds(game) else None
            row = row._replace(risk=risk, lowest_risk=risk, verdict="start")
        elif not halt[0]:
            row = _as_safe(row, move, by_rung) or _as_guess(row, move, by_rung, solve, has_usual_odds(game))
        judged.append(row)
    return judged


def _as_safe(row: Judged, move: PlayerMove, by_rung: dict[str, Solution]) -> Judged | None:
    unproved = move.targets
    for rung, found in by_rung.items():
        hardest, unproved = unproved, [cell for cell in unproved if not found.safe[row.move][cell]]
        if not unproved:
            proof = hint_steps(found.task.only(row.move), move.cell, hardest) if rung in HARD_RUNGS else None
            return row._replace(risk=0.0, lowest_risk=0.0, verdict="safe", rule=rung, proof=proof)
    return None


def _as_guess(row: Judged, move: PlayerMove, by_rung: dict[str, Solution], solve: Solve, has_odds: bool) -> Judged:
    number, counted = row.move, by_rung[RUNGS[-1]]
    view, is_complete = counted.view[number], counted.complete[number]
    # The lesson is why the move had to hit a mine, where a proof shows that. Otherwise it is what was safe instead.
    for rung, found in by_rung.items():
        fatal = [cell for cell in move.targets if found.mines[number][cell]]
        if fatal := fatal + [flag for flag in trusted_flags(move, view) if found.safe[number][flag]]:
            row = row._replace(risk=1.0, rule=rung, proof=hint_steps(found.task.only(number), move.cell, fatal))
            break
    else:
        if not is_complete:
            return row
        risk = _risk(move, view, solve)
        # A chord's flags can contradict the clues together, although each alone may be right.
        row = row._replace(risk=risk if has_odds or risk == 1 else None, rule=RUNGS[-1] if risk == 1 else None)
        if rungs := [rung for rung in RUNGS if by_rung[rung].safe[number].any()]:
            row = row._replace(rule=rungs[0], proof=hint_steps(by_rung[rungs[0]].task.only(number), move.cell))
    row = row._replace(verdict="avoidable" if row.rule else "forced")
    if not (has_odds and is_complete):
        return row
    row = row._replace(lowest_risk=float(np.nanmin(np.asarray(counted.probability)[number])))
    return _with_advice(row, move, view, solve)


def trusted_flags(move: PlayerMove, view: Int8s) -> list[Cell]:
    """Give the flags that a chord relies on. `view` is the position before it."""
    around = Geometry(view.shape[1], view.shape[0]).around(move.cell) if move.action == "chord" else []
    return [cell for cell in around if view[cell] < 0 and cell not in move.targets]


def _risk(move: PlayerMove, view: Int8s, solve: Solve) -> float | None:
    """A chord is safe exactly when all its flags are right. The chain rule gives that chance, a flag at a time."""
    if len(move.targets) == 1:
        return float(np.asarray(solve(view).probability)[move.targets[0]])
    view, all_right = view.copy(), 1.0
    for flag in trusted_flags(move, view):
        if all_right > 0:
            all_right *= np.asarray(solve(view, trust_flags=True).probability)[flag]
            view[flag] = FLAGGED
    return None if math.isnan(all_right) else float(1 - all_right)


def _with_advice(row: Judged, move: PlayerMove, view: Int8s, solve: Solve) -> Judged:
    if (advice := solve(view).guess) is None:
        return row
    known = {other.cell: other.win_chance for other in advice.runners_up} | {advice.cell: advice.win_chance}
    wins = known.get(move.targets[0]) if len(move.targets) == 1 else None
    if wins is None and advice.win_chance is not None and len(move.targets) == 1:
        own = solve(view, move=move.targets[0]).move
        wins = own.win_chance if own else None
    row = row._replace(win_chance=wins, advised_risk=advice.risk, advised_win_chance=advice.win_chance)
    return row._replace(advised_row=advice.cell[0], advised_col=advice.cell[1])

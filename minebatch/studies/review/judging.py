"""Judging a recorded game: whether it can be reviewed, and each move, from the open clues and the mine total alone."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from minebatch.board.geometry import Geometry
from minebatch.board.position import FLAGGED
from minebatch.errors import InputError
from minebatch.formats.replays import PlayerMove, Recording
from minebatch.formats.text import quoted
from minebatch.kernel.buffer import Int8s
from minebatch.kernel.halt import Halt
from minebatch.player.ladder import RUNGS
from minebatch.player.solving.solution import Solution
from minebatch.player.steps import Step

MOST_CELLS = 50_000_000  # in all the positions of one game
_USUAL_ODDS = ("classic", "density", "win7")
# In these modes the player has seen the board before, it was chosen to need no guess, or its mines move.
_OTHER_ODDS = ("upk", "ng", "lucky")

Solve = Callable[..., Solution]  # `minebatch.solve`, with some keywords filled in


class Judged(NamedTuple):
    """A row of the review's table, less the file and the game. None stands for what is unknown or does not apply."""

    move: int
    time: float
    action: str
    row: int
    col: int
    risk: float | None
    lowest_risk: float | None
    verdict: str | None
    rule: str | None
    fatal: bool
    missed: list[Step] | None = None  # for an avoidable guess, the steps that prove a cell safe
    pattern: str | None = None  # the last named pattern among those steps
    win_chance: float | None = None  # This field and those below are filled only for a forced guess.
    advised_row: int | None = None
    advised_col: int | None = None
    advised_risk: float | None = None
    advised_win_chance: float | None = None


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
    views, first = game.views()[:-1], game.moves[0]
    safe_by = {rung: solve(views, rules=rung).safe for rung in RUNGS[:-1]}
    found = solve(views)
    safe_by[RUNGS[-1]], chances = found.safe, np.asarray(found.probability)
    judged = [Judged(0, first.time, first.action, *first.cell, 0.0, 0.0, "start", None, game.is_fatal(first))]
    for number, move in enumerate(game.moves[1:], 1):
        row = Judged(number, move.time, move.action, *move.cell, None, None, None, None, game.is_fatal(move))
        proofs = [rung for rung, safe in safe_by.items() if all(safe[number][cell] for cell in move.targets)]
        if proofs:
            row = row._replace(risk=0.0, lowest_risk=0.0, verdict="safe", rule=proofs[0])
        elif found.complete[number] and not halt[0]:
            if others := [rung for rung, safe in safe_by.items() if safe[number].any()]:
                hint: Any = solve(views[number], hint=True).hint
                pattern = next((step.pattern for step in reversed(hint) if step.pattern), None)
                row = row._replace(verdict="avoidable", rule=others[0], missed=hint, pattern=pattern)
            else:
                row = row._replace(verdict="forced")
            if has_usual_odds(game):
                lowest = float(np.nanmin(chances[number]))
                row = row._replace(risk=_risk(move, views[number], solve), lowest_risk=lowest)
                row = row if others else _with_advice(row, move, views[number], solve)
        judged.append(row)
    return judged


def _risk(move: PlayerMove, view: Int8s, solve: Solve) -> float | None:
    """A chord is safe exactly when all its flags are right. The chain rule gives that chance, a flag at a time."""
    if len(move.targets) == 1:
        return float(np.asarray(solve(view).probability)[move.targets[0]])
    view, all_right = view.copy(), 1.0
    for flag in Geometry(view.shape[1], view.shape[0]).around(move.cell):
        if view[flag] < 0 and flag not in move.targets and all_right > 0:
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

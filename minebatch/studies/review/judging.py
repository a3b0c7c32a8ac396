"""Each move of a recorded game, judged from the open clues and the mine total alone."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from minebatch.board.geometry import Geometry
from minebatch.board.position import FLAGGED
from minebatch.formats.replays import PlayerMove, Recording
from minebatch.kernel.buffer import Int8s
from minebatch.kernel.halt import Halt
from minebatch.player.ladder import RUNGS
from minebatch.player.solving.solution import Solution
from minebatch.player.steps import Step
from minebatch.studies.review.fitness import has_usual_odds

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
    missed: list[Step] | None = None  # of an avoidable guess: the hint
    pattern: str | None = None  # the name of its last step that has one
    win_chance: float | None = None  # this and the rest are of a forced guess
    advised_row: int | None = None
    advised_col: int | None = None
    advised_risk: float | None = None
    advised_win_chance: float | None = None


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
    """A chord is safe just if all its flags are right: the first of them, then the next given the first, and so on."""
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

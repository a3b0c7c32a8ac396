"""What is shown of a solution: its diagram, the remarks below that, and its table in a notebook."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from minebatch.board.geometry import Cell
from minebatch.board.position import FLAGGED
from minebatch.display.diagram import Diagram
from minebatch.display.notebook import notebook_html
from minebatch.player.solving.solution import Solution, judge_move
from minebatch.player.words import name_cells
from minebatch.wording import percent

if TYPE_CHECKING:
    from minebatch.player.solving.advice import Advice, Move


def solution_remarks(found: Solution, on_page: bool = False) -> Iterator[str]:
    if not found.possible or found.hint is not None:
        yield _hint_remark(found) if found.possible else "The position is impossible."
        return
    flagged = found.view == FLAGGED
    new, old = (name_cells(_cells(found.mines & which)) for which in (~flagged, flagged))
    yield f"Safe: {name_cells(_cells(found.safe)) or 'none'}"
    if not on_page:
        yield f"Mines: {new or 'none new'}; already flagged: {old}" if old else f"Mines: {new or 'none'}"
    if found.wrong_flags.any():
        yield f"Wrong flags, on cells that are safe: {name_cells(_cells(found.wrong_flags))}"
    advice = found.guess
    yield from move_remarks(found, found.move, "your move", advice.safest if advice else None, judges_safest=on_page)
    if advice:
        yield f"Why {name_cells([advice.cell])} is recommended: {advice.why}"
        if cause := advice.why_no_win_chance or (found.move and found.move.why_no_win_chance):
            yield f"A win chance is missing: {cause}."
    if found.open_edges:
        yield f"Open edges: {', '.join(found.open_edges)}. {_part_remark(found)}"
    if not found.complete:
        yield "Counting passed its budget: these cells are proved, and the rest is unknown. Raise --budget."
    elif found.probability is None and not found.open_edges and found.task.rules.is_exact:
        yield "Chances and a recommended guess need the mine total: give --mines, or --density if it is unknown."


def _part_remark(found: Solution) -> str:
    if found.probability is not None:
        hidden = "The chances take all the cells beyond them as hidden"
        return f"{hidden}; clues there could change the chances, but no proof."
    if (found.task.totals >= 0).all():
        return "The cells beyond them count as hidden."
    return "No mine total is used. Chances need the rules exact, and --density or the --preset of the whole board."


def move_remarks(
    found: Solution, own: "Move | None", own_name: str, safest: Cell | None, judges_safest: bool = True
) -> Iterator[str]:
    """Compare a move with the advice and the safest cell, which may take a search to judge. Each cell gets one line."""
    rows = [(own_name, own.cell, _verdict(found, own))] if own else []
    if advice := found.guess:
        rows.append(("recommended guess", advice.cell, f"{_describe(advice)}."))
        known = {move.cell: move for move in advice.runners_up}  # These may have rollouts, which a new one would lack.
        if safest and (judges_safest or safest in known):
            rows.append(("safest cell", safest, f"{_describe(known.get(safest) or judge_move(found, safest))}."))
        elif safest:
            rows.append(("safest cell", safest, f"{name_cells([safest])}, at a risk of {percent(advice.safest_risk)}."))
        rows += [("runner-up", move.cell, f"{_describe(move)}.") for move in advice.runners_up]
    for cell in dict.fromkeys(cell for _, cell, _ in rows):
        name, words = next((name, words) for name, other, words in rows if other == cell)
        yield f"{name.capitalize()}{' and safest cell' * (cell == safest and name != 'safest cell')}: {words}"


def _describe(move: "Advice | Move") -> str:
    words = f"{name_cells([move.cell])}, at a risk of {percent(move.risk)}"
    if move.win_chance is not None and (tried := move.rollouts):
        interval = f"{tried.ci_low:.1%} to {tried.ci_high:.1%}"
        words += f"; best wins {move.win_chance:.1%} of {tried.n:,} rollouts ({interval})"
        gain, low, high = (100 * share for share in (tried.difference, tried.difference_low, tried.difference_high))
        return words + f", {gain:+.1f} points on the recommended guess ({low:+.1f} to {high:+.1f})" * (low < high)
    if move.win_chance is not None:
        return f"{words}; perfect play from there wins {percent(move.win_chance)}"
    return words if move.progress is None else f"{words}; {percent(move.progress)} of the time it proves another safe"


def _verdict(found: Solution, move: "Move") -> str:
    if found.safe[move.cell] or found.mines[move.cell]:
        return f"{name_cells([move.cell])} is {'safe' if found.safe[move.cell] else 'a mine'}."
    if found.safe.any():
        return f"{_describe(move)}. There is no need to guess: {name_cells(_cells(found.safe)[:1])} is safe."
    # A rank does not come from the rollouts, and could contradict them.
    if not found.guess or (move.rollouts and move.cell != found.guess.cell):
        return f"{_describe(move)}."
    if move.rank == 1:
        as_good = "" if move.cell == found.guess.cell else "as good as "
        return f"{_describe(move)}. It is {as_good}the recommended guess."
    return f"{_describe(move)}. Its rank is {move.rank} among the guesses compared."


def _hint_remark(found: Solution) -> str:
    task = found.task
    if cell := found.hint_cell:
        if not found.hint:
            limit = "by these rules" if found.complete else "within the --budget of counting"
            return f"{name_cells([cell])} cannot be decided {limit}."
        outcome = "can be decided" if found.hint is True else "is safe" if found.safe[cell] else "is a mine"
        return f"{name_cells([cell])} {outcome}."
    if found.hint:
        return "A safe cell exists." if found.hint is True else f"Safe: {name_cells(found.hint[-1].safe)}"
    if found.open_edges and found.complete:
        return "These rules prove no cell safe in this part of the board; more of the board may."
    if found.is_won:
        return "No safe cell is left: the game is won."
    if not found.complete:
        return "No safe cell was found before counting passed its budget. Raise --budget."
    if not task.rules.is_exact:
        return f"No safe cell by the rules up to {task.rules}; a higher rung may find one."
    if (task.totals < 0).any():
        return "No safe cell by the clues alone; the mine total, given as --mines, may prove one."
    return "No safe cell exists: it takes a guess."


def _cells(which: NDArray[np.bool_]) -> list[Cell]:
    return [(row, col) for row, col in np.argwhere(which).tolist()]


def diagram_of(found: Solution, with_guess: bool = True) -> Diagram:
    """Give the diagram of one position. A hint's diagram shows only what the hint decides."""
    topology = found.task.topology
    if found.hint is not None:
        safe, mines = np.zeros_like(found.safe), (found.view == FLAGGED) & found.task.trust_flags
        steps = found.hint if isinstance(found.hint, list) else []
        for step in steps:
            for marked, cells in [(safe, step.safe), (mines, step.mines)]:
                for cell in cells:
                    marked[cell] = True
        diagram = Diagram.of(found.view, safe, mines, None, topology)
        diagram.outlines = {clue: "clue used" for step in steps for clue in step.clues}
        return diagram
    diagram = Diagram.of(found.view, found.safe, found.mines, found.probability, topology)
    if with_guess and (advice := found.guess):
        diagram.outlines[advice.cell] = "suggested guess" + ", the safest" * (advice.cell == advice.safest)
        diagram.outlines.setdefault(advice.safest, "safest cell")
    if found.move:
        diagram.outlines.setdefault(found.move.cell, "your move")
    return diagram


def solution_html(found: Solution) -> str | None:
    def captioned(board: int) -> tuple[Diagram, str]:
        one = found[board] if is_batch else found
        state = "Solved" if one.complete else "Solved in part: counting passed its budget"
        state = "A hint" if one.hint is not None else state if one.possible else "Impossible"
        return diagram_of(one, with_guess=not is_batch), f"Position {board}. " * is_batch + state

    is_batch = found.view.ndim == 3  # Advice for each of its positions could take seconds.
    return notebook_html(len(found.task.views), found.task.geometry.cells, captioned)

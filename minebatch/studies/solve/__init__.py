"""Questions about a given position: its safe cells, mines and chances, a hint, and the layouts that fit it."""

import json as json_module
import os
import sys
from collections.abc import Callable
from dataclasses import KW_ONLY, MISSING, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from minebatch.board.boards import Boards
from minebatch.board.geometry import Cell
from minebatch.board.position import EDGES, Position
from minebatch.board.topology import Topology
from minebatch.errors import warn
from minebatch.files import PathName
from minebatch.player.rules.sets import Rules
from minebatch.settings.options import Number, Reading, Several, Showing, Start, option, taking
from minebatch.settings.playing import RUNG_HELP, Running
from minebatch.studies import command

if TYPE_CHECKING:
    from minebatch.player.solving.solution import Solution

_HINT = "give only the steps to the first safe cells, or with --move to that cell; with exists, only whether any do"


class PositionOptions(Running):
    view: Position | ArrayLike | PathName = option(
        MISSING, "FILE", "a .mine file, a ruled table or a grid; - for standard input", positional=True
    )
    mines: Any = option(
        None, "N", "the board's total number of mines, which the chances need (default: the file's own)"
    )
    _: KW_ONLY
    density: Number | None = option(None, "D", "where the total is unknown: each cell's chance of a mine, such as 0.2")
    topology: str | Topology | None = None
    holes: ArrayLike | PathName | None = None
    trust_flags: bool = option(False, help="take flags as mines; otherwise they count as hidden")
    seed: Number = option(0, "S", "for the layouts of --rollouts (default: 0)")
    budget: Number | None = None


class SolveOptions(Reading, Showing, PositionOptions, kw_only=True):
    mines_left: ArrayLike | None = option(
        None, "N", "in place of --mines, the game's counter: the total less the flags"
    )
    preset: str | None = option(None, "NAME", "beginner, intermediate or expert, for its mine total")
    open_edges: Several[str] | None = option(
        None,
        "SIDE",
        "the sides at which the position is cut from a larger board: top, bottom, left, right or all",
        fits=f"({'|'.join(EDGES)}|all|,)+",
    )
    rules: str | Rules = option("exact", "RUNG", f"{RUNG_HELP} (default: exact)")
    hint: bool | str = option(False, "exists", _HINT, nargs="?", const=True, fits="steps|exists")
    move: Start | None = option(None, "ROW,COL", "judge your own move, counted from 0, beside the recommended one")
    rollouts: Number | None = option(None, "N", "estimate each guess's chance to win, by playing on N random layouts")
    hidden: str | None = option(None, "SYMBOL", "short for --symbols hidden=SYMBOL")
    reveal: Callable[[int, int], int] | None = None
    errors: str = "raise"


@taking(SolveOptions)
def solve(asked: SolveOptions) -> "Solution":
    """Find the safe cells, the mines and each cell's exact chance of a mine.

    `view` is integers as `[row, col]` or `[board, row, col]`, with clues, -1 hidden, -2 flagged and -3 a hole;
    or a `Position`; or a file, read with `symbols`, `hidden` and `labels`. `mines` is the total, or one for each.
    Where it is unknown, `density` gives the chances instead: it is each cell's chance of a mine before any clue.
    `preset` gives the total too, and so does `mines_left`, a game's counter, which is the total less the flags.
    `open_edges` names the sides, of "top", "bottom", "left" and "right", at which the position is cut from a larger
    board. Its own total is then set aside, and the chances need `density` or the `preset` of the whole board.
    Flags count as hidden unless `trust_flags` is set. An impossible position raises a ValueError, or with
    `errors="mark"` has `possible` false.

    A batch takes `hint`, and its `Solution` can be indexed. The rest is for one position only.
    `reveal(row, col)` is asked for the clue of each cell that is proved safe, until nothing
    more can be; `explain` keeps the deductions in `steps`; `image` is a PNG or SVG file to draw the answer in; and
    `html` is a file for a page that steps through the deductions. With `hint`, the field of that name holds the steps
    to the first safe cells, and the image and the page give away no more; with `hint="exists"` it holds a bool.
    `move` is a cell of your own choice, which the field of that name judges beside the recommended guess. With
    `hint`, it is instead the cell that the steps decide. Where no search can give the compared moves' win chances,
    `rollouts` is the number of layouts, drawn by `seed`, on which `best` plays on from each to estimate them.
    """
    from minebatch.studies.solve.solving import solve_asked

    return solve_asked(asked)


def hint(
    view: Position | ArrayLike | PathName, mines: Any = None, *, cell: Cell | None = None, **settings: Any
) -> list[Any]:
    """Give the steps to the first safe cells, with only those that they rest on; none if it takes a guess.

    The last step has the safe cells, and any before it prove the mines that it needs. The simplest cell is one that
    the lowest rung finds, in the fewest steps. The keywords are those of `solve`, such as `trust_flags` and `rules`.
    With `cell`, they are instead the steps that prove that cell safe or a mine; none if it is undecided.
    For a batch of positions, it gives a list with the steps of each.
    """
    found = solve(view, mines, hint=True, move=settings.pop("move", cell), **settings)
    lacking = np.array([not steps for steps in found.hint], bool) if found.view.ndim == 3 else not found.hint
    if np.count_nonzero(lacking & (found.possible > found.complete)):
        warn("counting passed its budget, so a safe cell may have been missed; raise budget")
    return list(found.hint)


class SampleOptions(PositionOptions):
    n: Number = 1
    first: Number = field(default=0, kw_only=True)


@taking(SampleOptions)
def sample(asked: SampleOptions) -> Boards:
    """Draw `n` layouts that fit a position, independently. With the total `mines`, each that fits is equally likely.

    With `density` in its place, a layout is as likely as if each cell were a mine with that chance. The position and
    the other keywords are as for `solve`. A layout depends only on the position, the `seed` and its number, counted
    from `first`. A position that is impossible, or past the `budget` of counting, raises a ValueError.
    For a batch, it gives `n` layouts for each position in turn.
    """
    from minebatch.studies.solve.sampling import sample_asked

    return sample_asked(asked)


@command("solve", SolveOptions, own_json=True)
def _solve(asked: SolveOptions, json: bool) -> None:
    """Find the safe cells and mines of a game in progress, and the other cells' chances.

    FILE is a position: the board as the player sees it, such as rows of digits with H for a hidden cell.
    When no cell is safe, it recommends a guess. Cells are (row,col), counted from 0.

    examples:
      minebatch solve docs/examples/position.mine
      minebatch solve docs/examples/position.mine --hint
      minebatch solve docs/examples/position.mine --explain --image answer.png --html steps.html
    """
    found = solve(**vars(asked))
    is_batch = found.view.ndim == 3
    each = [found[place] for place in range(len(found))] if is_batch else [found]
    if json:
        print(json_module.dumps([one.as_dict() for one in each] if is_batch else found.as_dict()))
        return
    for place, one in enumerate(each):
        print(f"position {place}:\n" * is_batch, end="")
        _print_solution(one)


def _print_solution(found: "Solution") -> None:
    from minebatch.display.board_text import board_text
    from minebatch.display.solutions import diagram_of, solution_remarks

    steps = found.hint if isinstance(found.hint, list) else found.steps
    for number, step in enumerate(steps or [], 1):
        print(f"{number}. {step}")
    if steps or found.hint is None:
        print(board_text(diagram_of(found), sys.stdout.isatty() and not os.environ.get("NO_COLOR")))
    print(*solution_remarks(found), sep="\n")

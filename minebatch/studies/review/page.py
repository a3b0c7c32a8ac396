"""The page of a reviewed game: a frame for each move, and after a guess what was missed and what came of it."""

import numpy as np
from numpy.typing import NDArray

from minebatch.board.geometry import Cell, Geometry
from minebatch.board.position import FLAGGED
from minebatch.display.board_page import Page, require_page_size, title_of
from minebatch.display.diagram import CHANCE, FATAL, LOOKS, MINE, UNPROVED_FLAG, WRONG_FLAG, Diagram, Marks
from minebatch.formats.replays import Recording
from minebatch.kernel.basics import Int8s
from minebatch.player.solving.solution import Solution
from minebatch.studies.review.games import Review
from minebatch.studies.review.judging import HARD_RUNGS, Judged, Solve, has_usual_odds
from minebatch.studies.review.report import HEADINGS, game_name, move_lines, summary_lines
from minebatch.wording import counted


def review_page(review: Review, solve: Solve) -> Page:
    """Make a page whose numbers are those of the moves. A safe move is drawn with its result."""
    game, views = review.game, review.game.views()
    require_page_size(geometry := Geometry(views.shape[2], views.shape[1]))
    page = Page(title_of(review.name, "-"), game_name(review.summary), geometry, Diagram.of(views[0]).marks, "Move")
    page.looks[UNPROVED_FLAG] = LOOKS[UNPROVED_FLAG]._replace(meaning="your flag")
    for move, view, after, flagged in zip(review.moves, views, views[1:], game.flagged(), strict=False):
        page.flagged = flagged
        page.board, result = (_marks(game, clues, flagged) for clues in (view, after))
        lines, outlines = list(move_lines(move, game, view)), _outlines(move, game, "opened")
        if move.risk == 0:
            clues = dict.fromkeys(move.hardest_step.clues if move.hardest_step else [], "clue used")
            frame = page.add_frame(HEADINGS[str(move.verdict)], lines, result, clues | outlines)
            frame["kind"] = "hard" if move.rule in HARD_RUNGS else None
            continue
        _add_guess(page, move, game, solve(view, int(game.layout.sum())), lines, result)
        _add_missed(page, move, game, view)
        if not move.fatal:
            lines = [f"Move {move.move} was safe, and opened {counted(int((after != view).sum()), 'cell')}."]
            page.add_frame("The outcome", lines, result, outlines)["steps"] = 0
    ending, fatal = review.summary["ending"], [cell for cell in game.moves[-1].targets if game.layout[cell]]
    end = _marks(game, views[-1], game.flagged()[-1])
    end[game.layout & (end != UNPROVED_FLAG) & (ending != "unfinished")] = MINE
    for cell in fatal:
        end[cell] = FATAL
    page.add_frame(f"The game is {ending}", list(summary_lines(review)), end, dict.fromkeys(fatal, "fatal cell"))
    return page


def _marks(game: Recording, view: Int8s, flagged: NDArray[np.bool_]) -> Marks:
    """Draw a position with the player's flags. A wrong one shows as wrong from the start, proved so or not."""
    return Diagram.of(np.where(flagged & (view < 0), FLAGGED, view), flagged & ~game.layout).marks


def _outlines(move: Judged, game: Recording, meaning: str) -> dict[Cell, str]:
    """Mark the cells that a move "opened" or "risked". A chord's clue, or a risked single cell, is "your move"."""
    clicked = meaning if (move.action, meaning) == ("open", "opened") else "your move"
    return dict.fromkeys(game.moves[move.move].targets, meaning) | {(move.row, move.col): clicked}


def _add_guess(page: Page, move: Judged, game: Recording, found: Solution, lines: list[str], result: Marks) -> None:
    """Draw the chances before a guess, and in its own cells what it turned up."""
    marks = Diagram.of(found.view, found.safe, found.mines, found.probability if has_usual_odds(game) else None).marks
    keeps_flag = (page.board == WRONG_FLAG) | (page.flagged & (marks < CHANCE))
    marks, outlines = np.where(keeps_flag, page.board, marks), _outlines(move, game, "risked")
    for cell in game.moves[move.move].targets:
        marks[cell] = FATAL if game.layout[cell] else result[cell]
    outlines |= {cell: "fatal cell" for cell in outlines if game.layout[cell]}
    if move.advised_row is not None and move.advised_col is not None:
        outlines.setdefault((move.advised_row, move.advised_col), "suggested guess")
    heading = "A mine that could be proved" if move.risk == 1 else HEADINGS.get(move.verdict or "", "A move")
    lines = lines + ["Next shows what was missed."] * bool(move.missed)
    page.add_frame(heading, lines, marks, outlines)["kind"] = "guess"


def _add_missed(page: Page, move: Judged, game: Recording, view: Int8s) -> None:
    """Draw the steps that were missed. They belong to the move, which stays marked."""
    first, own = len(page.frames), _outlines(move, game, "risked")
    page.add_steps(move.missed, view)
    for frame in page.frames[first:]:
        frame["heading"], frame["steps"] = f"Missed: {frame['heading'].lower().replace(':', ',')}", 0
        frame["focus"] += page.indices(own)
        frame["outlines"] = dict(zip(page.indices(own), own.values(), strict=True)) | frame["outlines"]

"""The page that steps through a player's game."""

from minebatch.board.geometry import Geometry
from minebatch.display.board_page import Page, require_page_size, title_of
from minebatch.display.diagram import FATAL, Diagram
from minebatch.player.steps import Step
from minebatch.studies.review.fitness import has_usual_odds
from minebatch.studies.review.games import Review
from minebatch.studies.review.judging import Solve
from minebatch.studies.review.text import game_name, move_lines, summary_lines

_HEADINGS = {"start": "The first click", "safe": "A safe move", "forced": "A forced guess"}
_HEADINGS |= {"avoidable": "An avoidable guess"}


def review_page(review: Review, solve: Solve) -> Page:
    """Make the page. A safe move is drawn as it ended; a guess with the chances before it, and what was missed."""
    game, views = review.game, review.game.views()
    require_page_size(geometry := Geometry(views.shape[2], views.shape[1]))
    title, subtitle = title_of(review.name, "-"), game_name(review.summary)
    page = Page(title, subtitle, geometry, Diagram.of(views[0]).marks, "Nothing is open yet.")
    for move, view, after in zip(review.moves, views, views[1:], strict=False):
        heading, lines, cell = _HEADINGS.get(move.verdict or "", "A move"), list(move_lines(move)), (move.row, move.col)
        if move.risk == 0:
            page.add_frame(heading, lines, Diagram.of(after).marks, {cell: "opened"})
            continue
        found, outlines = solve(view, int(game.layout.sum())), {cell: "your move"}
        if move.advised_row is not None and move.advised_col is not None:
            outlines.setdefault((move.advised_row, move.advised_col), "suggested guess")
        marks = Diagram.of(view, found.safe, found.mines, found.probability if has_usual_odds(game) else None).marks
        lines += ["The next steps show the deduction that was missed."] * bool(move.missed)
        page.add_frame(heading, lines, marks, outlines, Step("guess", [], [], [], ""))
        page.board = Diagram.of(view).marks
        page.add_steps(move.missed or [], view)
    ending = review.summary["ending"]
    end = Diagram.of(views[-1], mines=game.layout & (ending != "unfinished"))
    for cell in game.moves[-1].targets:
        if game.layout[cell]:
            end.marks[cell], end.outlines[cell] = FATAL, "fatal cell"
    page.add_frame(f"The game is {ending}", list(summary_lines(review)), end.marks, end.outlines)
    return page

"""The report of a reviewed game. The same sentences are printed, or shown on a page that steps through the game."""

import math
from collections.abc import Iterator
from typing import Any

from minebatch.board.geometry import Geometry
from minebatch.display.board_page import Page, require_page_size, title_of
from minebatch.display.diagram import FATAL, Diagram
from minebatch.player.steps import Step
from minebatch.studies.review.games import Review
from minebatch.studies.review.judging import Judged, Solve, has_usual_odds
from minebatch.wording import counted, percent

_HEADINGS = {"start": "The first click", "safe": "A safe move", "forced": "A forced guess"}
_HEADINGS |= {"avoidable": "An avoidable guess"}


def _move_lines(move: Judged) -> Iterator[str]:
    """Give what the player did, and for a forced guess what was advised."""
    did = f"Move {move.move} at {move.time:.2f} s: {move.action} ({move.row},{move.col})"
    if move.verdict in ("start", "safe"):
        how = f"proved safe by {move.rule}" if move.rule else "the first click"
    elif move.verdict is None:
        how = "at an unknown risk, since counting passed its budget"
    else:
        how = f"{'a forced' if move.verdict == 'forced' else 'an avoidable'} guess"
        how += "" if move.risk is None else f" at a risk of {percent(move.risk)}"
    yield f"{did}, {how}." + " It hit a mine." * move.fatal
    if move.advised_risk is not None and move.lowest_risk is not None:
        is_same = (move.advised_row, move.advised_col) == (move.row, move.col)
        advised = f"The advised move was ({move.advised_row},{move.advised_col}), at {percent(move.advised_risk)}."
        yield f"{'That was the advised move.' if is_same else advised} The lowest risk was {percent(move.lowest_risk)}."
        chances = {"this move": move.win_chance, "the advised move": None if is_same else move.advised_win_chance}
        if wins := [f"{percent(chance)} after {which}" for which, chance in chances.items() if chance is not None]:
            yield f"Perfect play wins {', and '.join(wins)}."


def _summary_lines(review: Review) -> Iterator[str]:
    row = review.summary
    speed = f", {row['bbbv_per_second']:.2f} a second" * (row["time"] > 0)
    yield f"{row['ending'].title()} after {row['time']:.2f} s, with {row['bbbv_solved']} of {row['bbbv']} 3BV{speed}."
    fewest = "are unknown" if row["fewest_clicks"] is None else f"are {row['fewest_clicks']}"
    yield f"Clicks: {row['clicks']}. The fewest that clear the board {fewest}."
    chance = "unknown" if math.isnan(row["survival"]) else percent(row["survival"])
    odds = f"The chance of surviving them: {chance}."
    if not has_usual_odds(review.game):
        odds = f"No risks are given, since the mode '{row['mode']}' changes the odds."
    yield f"Guesses: {row['forced']} forced and {row['avoidable']} avoidable. {odds}"


def _game_name(row: dict[str, Any]) -> str:
    by = f", played by {row['player']}" if row["player"] else ""
    return f"{row['width']}x{row['height']} board with {counted(row['mines'], 'mine')}{by}"


def review_lines(review: Review) -> Iterator[str]:
    yield f"{review.name}: {_game_name(review.summary)}"
    for move in review.moves:
        if move.risk != 0 or move.fatal:
            yield "\n  ".join([*_move_lines(move), *(f"Missed: {step}" for step in move.missed or [])])
    yield from _summary_lines(review)


def review_page(review: Review, solve: Solve) -> Page:
    """A safe move is drawn with its result. A guess is drawn with the chances before it, then any missed deduction."""
    game, views = review.game, review.game.views()
    require_page_size(geometry := Geometry(views.shape[2], views.shape[1]))
    title, subtitle = title_of(review.name, "-"), _game_name(review.summary)
    page = Page(title, subtitle, geometry, Diagram.of(views[0]).marks, "Nothing is open yet.")
    for move, view, after in zip(review.moves, views, views[1:], strict=False):
        heading = _HEADINGS.get(move.verdict or "", "A move")
        lines, cell = list(_move_lines(move)), (move.row, move.col)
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
    page.add_frame(f"The game is {ending}", list(_summary_lines(review)), end.marks, end.outlines)
    return page

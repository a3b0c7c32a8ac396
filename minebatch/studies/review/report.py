"""The report of a reviewed game. The same sentences are printed, or shown on a page that steps through the game."""

import math
from collections.abc import Iterator
from typing import Any

from minebatch.formats.replays import Recording
from minebatch.kernel.basics import Int8s
from minebatch.player.words import name_cells
from minebatch.studies.review.games import Review
from minebatch.studies.review.judging import Judged, has_usual_odds, trusted_flags
from minebatch.wording import counted, percent

HEADINGS = {"start": "The first click", "safe": "A safe move", "forced": "A forced guess"}
HEADINGS |= {"avoidable": "An avoidable guess"}


def move_lines(move: Judged, game: Recording, view: Int8s) -> Iterator[str]:
    """Give what the player did, what came of a guess, and what was advised."""
    did = f"Move {move.move} at {move.time:.2f} s: {move.action} ({move.row},{move.col})"
    odds = "" if not move.risk else f" at a risk of {percent(move.risk)}"
    if move.verdict == "start":
        how = "the first click" + f", unprotected and{odds}" * bool(odds)
    elif move.verdict == "safe":
        how = f"proved safe by {move.rule}" + f", with the pattern {move.pattern}" * bool(move.pattern)
    elif move.verdict is None:
        how = "at an unknown risk, since counting passed its budget"
    else:
        how = "which the clues prove fatal" if move.risk == 1 else HEADINGS[move.verdict].lower() + odds
    yield f"{did}, {how}." + (" It hit a mine." if move.fatal else " It was safe." * (move.risk != 0))
    if wrong := [flag for flag in trusted_flags(game.moves[move.move], view) if not game.layout[flag]]:
        clash = " No layout fits both the clues and the flags around it." * (move.risk == 1)
        yield f"The chord trusted {counted(len(wrong), 'wrong flag')}: {name_cells(wrong)}.{clash}"
    if move.advised_risk is not None and move.lowest_risk is not None:
        is_same = (move.advised_row, move.advised_col) == (move.row, move.col)
        advised = f"The advised move was ({move.advised_row},{move.advised_col}), at {percent(move.advised_risk)}."
        yield f"{'That was the advised move.' if is_same else advised} The lowest risk was {percent(move.lowest_risk)}."
        chances = {"this move": move.win_chance, "the advised move": None if is_same else move.advised_win_chance}
        if wins := [f"{percent(chance)} after {which}" for which, chance in chances.items() if chance is not None]:
            yield f"Perfect play wins {', and '.join(wins)}."


def summary_lines(review: Review) -> Iterator[str]:
    row = review.summary
    speed = f", {row['bbbv_per_second']:.2f} a second" * (row["time"] > 0)
    yield f"{row['ending'].title()} after {row['time']:.2f} s, with {row['bbbv_solved']} of {row['bbbv']} 3BV{speed}."
    # The fewest clicks are those for the whole board, so they are no measure of a game that cleared only a part.
    has_fewest = row["ending"] == "won" and row["fewest_clicks"] is not None
    fewest = f" The fewest that clear the board are {row['fewest_clicks']}." * has_fewest
    yield f"Clicks: {row['clicks']}, at {row['efficiency']:.2f} 3BV a click.{fewest}"
    chance = "unknown" if math.isnan(row["survival"]) else percent(row["survival"])
    odds = f"The chance of surviving {'the first click' if review.moves[0].fatal else 'them'}: {chance}."
    if not has_usual_odds(review.game):
        odds = f"No risks are given, since the mode '{row['mode']}' changes the odds."
    yield f"Guesses: {row['forced']} forced and {row['avoidable']} avoidable. {odds}"


def game_name(row: dict[str, Any]) -> str:
    by = f", played by {row['player']}" if row["player"] else ""
    return f"{row['size']} board with {counted(row['mines'], 'mine')}{by}"


def review_lines(review: Review) -> Iterator[str]:
    yield f"{review.name}: {game_name(review.summary)}"
    for move, view in zip(review.moves, review.game.views(), strict=False):
        if move.risk != 0:
            yield "\n  ".join([*move_lines(move, review.game, view), *(f"Missed: {step}" for step in move.missed)])
    yield from summary_lines(review)

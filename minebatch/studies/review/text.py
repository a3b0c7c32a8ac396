"""A review in words."""

import math
from collections.abc import Iterator
from typing import Any

from minebatch.studies.review.fitness import has_usual_odds
from minebatch.studies.review.games import Review
from minebatch.studies.review.judging import Judged
from minebatch.wording import counted, percent


def move_lines(move: Judged) -> Iterator[str]:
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


def summary_lines(review: Review) -> Iterator[str]:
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


def game_name(row: dict[str, Any]) -> str:
    by = f", played by {row['player']}" if row["player"] else ""
    return f"{row['width']}x{row['height']} board with {counted(row['mines'], 'mine')}{by}"


def review_lines(review: Review) -> Iterator[str]:
    yield f"{review.name}: {game_name(review.summary)}"
    for move in review.moves:
        if move.risk != 0 or move.fatal:
            yield "\n  ".join([*move_lines(move), *(f"Missed: {step}" for step in move.missed or [])])
    yield from summary_lines(review)

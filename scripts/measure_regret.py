"""Measure what the moves of `best` give away on classic expert, stage by stage. docs/guessing.md has the method."""

import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import minebatch as mb
from minebatch.intervals import mean_error

CLASSIC: dict[str, Any] = {"preset": "expert", "first_click": "safe", "start": "corner", "seed": 11}
WIDTH, HEIGHT, MINES = 30, 16, 99
OPENING_CELLS = 20  # A position with no more cells decided is an opening.
GAMES = 2500
TRIED = {"opening": 900, "middle": 1100}  # positions of each stage that get rollouts
CHOOSING_ROUNDS, SCORING_LAYOUTS = (100, 200, 400), 1200
REACH = 0.1  # The intervals allow for rare moves, not yet met, that give away this chance of winning.

View = NDArray[np.int8]


class Guess(NamedTuple):
    game: int
    view: View
    cell: int  # the move of `best`
    rivals: list[int]  # the next best by its own scores, and the safest cell
    exact_loss: float | None  # where the search finishes: the chance of winning that the move gives away


def guesses_of_best(boards: mb.Boards) -> list[Guess]:
    games, found, advised = mb.Games(boards, "exact", quiet=True), [], {}
    logged = mb.guesses(boards, guess="best", quiet=True)
    for _, turn in logged.groupby("turn"):
        moves = np.full(len(games), -1)
        moves[turn["board"]] = turn["row"] * WIDTH + turn["col"]
        for game, reason in zip(turn["board"], turn["reason"], strict=True):
            view, cell = games.views[game].copy(), int(moves[game])
            if reason == "endgame":  # `best` has searched this one to the end itself
                found.append(Guess(game, view, cell, [], 0.0))
                continue
            if view.tobytes() not in advised:
                advised[view.tobytes()] = _judged(view, cell)
            rivals, loss = advised[view.tobytes()]
            # A sealed part must be guessed some time, and `best` has searched it, so rollouts could add only noise.
            if reason != "sealed" or loss is not None:
                found.append(Guess(game, view, cell, rivals, loss))
        games.open(moves)
    return found


def _judged(view: View, cell: int) -> tuple[list[int], float | None]:
    advice = mb.solve(view, MINES, trust_flags=True, quiet=True).guess
    if advice is None:
        return [], None
    cells = [row * WIDTH + col for row, col in (advice.cell, *(move.cell for move in advice.runners_up), advice.safest)]
    rivals = [other for other in dict.fromkeys(cells) if other != cell]
    if advice.win_chance is None or cells[0] == cell:
        return rivals, None if advice.win_chance is None else 0.0
    own = mb.solve(view, MINES, trust_flags=True, move=divmod(cell, WIDTH), quiet=True).move
    return rivals, None if own is None or own.win_chance is None else advice.win_chance - own.win_chance


def worth(view: View, cells: list[int], n: int, seed: int) -> NDArray[np.float64]:
    """For each cell and each of n layouts that fit, whether `best` wins from there, less the luck of its guesses.

    A guess's luck is its risk less whether it was fatal. Its mean is 0, so taking it out leaves the mean as it was,
    whatever its weight. The weight is a rough chance of winning after a safe guess, which takes out the most noise.
    """
    games = mb.Games(mb.sample(view, mines=MINES, n=n, seed=seed, quiet=True), views=view, quiet=True)
    risks, rows = games[0].probability("float64").ravel(), []
    for cell in cells:
        trial = games[:]
        trial.open(np.full(n, cell))
        log = mb.guesses(trial, guess="best", quiet=True)
        luck = (log["risk"] - log["fatal"]).fillna(0) * _weight(log["opened"])
        first_luck = (risks[cell] - trial.lost) * _weight((view >= 0).sum())
        # `best` plays every game to its end, so one without a fatal guess is won.
        lost = trial.lost + np.bincount(log["board"], log["fatal"], n)
        rows.append(1 - lost - first_luck - np.bincount(log["board"], luck, n))
    return np.array(rows)


def _weight(opened: Any) -> Any:
    return 0.5 + 0.35 * opened / (WIDTH * HEIGHT - MINES)


def gain_by_rollouts(guess: Guess, effort: int, seed: int) -> tuple[float, float, float]:
    """Choose a rival, and score it on other layouts. Gives its gain, that gain's variance, and how it first looked."""
    rivals, gains = np.array(guess.rivals, int), np.empty((len(guess.rivals), 0))
    for number, layouts in enumerate(CHOOSING_ROUNDS):
        if not len(rivals):
            return 0.0, 0.0, 0.0
        own, *others = worth(guess.view, [guess.cell, *rivals], effort * layouts, seed + number)
        gains = np.hstack([gains, others - own])
        errors = gains.std(axis=1, ddof=1) / math.sqrt(gains.shape[1])
        # A rival stays in the race until it is clearly behind, and wins it only if it ends clearly ahead.
        stays = gains.mean(axis=1) > (0.5 if layouts == CHOOSING_ROUNDS[-1] else -0.5) * errors
        rivals, gains = rivals[stays], gains[stays]
    if not len(rivals):
        return 0.0, 0.0, 0.0
    chosen = rivals[gains.mean(axis=1).argmax()]
    own, other = worth(guess.view, [guess.cell, chosen], effort * SCORING_LAYOUTS, seed + len(CHOOSING_ROUNDS))
    return (other - own).mean(), (other - own).var(ddof=1) / len(own), gains.mean(axis=1).max()


def rolled_out_stage(stage: str, guesses: list[Guess], games: int, tried: int) -> dict[str, Any]:
    """A position that is drawn several times, as the first openings are, is tried once on as many more layouts."""
    drawn = [guesses[place] for place in np.random.default_rng(0).permutation(len(guesses))[:tried]]
    times, distinct = Counter(one.view.tobytes() for one in drawn), {one.view.tobytes(): one for one in drawn}
    counts = np.array([times[key] for key in distinct])
    found = [gain_by_rollouts(one, times[key], 10 * place) for place, (key, one) in enumerate(distinct.items())]
    gains, variances, apparent = np.array(found).T
    # The draws of one position share their noise, which the spread between draws does not show.
    shared, per_game = (counts * (counts - 1)) @ variances / len(drawn), len(guesses) / games
    row = {"stage": stage, "guesses_per_game": per_game, "positions": len(drawn), "changed": counts @ (gains != 0)}
    row |= points(np.repeat(gains, counts), per_game, shared)
    return row | {"apparent_points": 100 * per_game * (counts @ apparent) / len(drawn)}


def searched_stage(guesses: list[Guess], games: int) -> dict[str, Any]:
    losses = np.array([one.exact_loss for one in guesses], float)
    row = {"stage": "end", "guesses_per_game": len(guesses) / games, "positions": len(guesses)}
    return row | {"changed": (losses > 1e-9).sum()} | points(np.bincount([one.game for one in guesses], losses, games))


def points(gains: NDArray[Any], per_game: float = 1.0, shared_variance: float = 0.0) -> dict[str, float]:
    """Give the mean gain in a game, in points, with an interval that holds even if few of the gains are not 0."""
    mean, error = (
        gains.mean(),
        mean_error(len(gains), gains.var(ddof=1) + shared_variance, max(REACH, abs(gains).max())),
    )
    found = {"points": mean, "ci_low": mean - error, "ci_high": mean + error}
    return {name: 100 * per_game * value for name, value in found.items()}


def by_stage(guesses: list[Guess]) -> dict[str, list[Guess]]:
    stages: dict[str, list[Guess]] = {"opening": [], "middle": [], "end": []}
    for guess in guesses:
        is_opening = (guess.view != -1).sum() <= OPENING_CELLS
        stages["end" if guess.exact_loss is not None else "opening" if is_opening else "middle"].append(guess)
    return stages


def regret_table() -> pd.DataFrame:
    stages = by_stage(guesses_of_best(mb.deal(n=GAMES, **CLASSIC)))
    rows = [rolled_out_stage(stage, stages[stage], GAMES, count) for stage, count in TRIED.items()]
    return pd.DataFrame([*rows, searched_stage(stages["end"], GAMES)]).assign(games=GAMES)

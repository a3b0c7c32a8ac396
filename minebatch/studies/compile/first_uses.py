"""Small runs that between them need every kernel, with each list of argument types. `compile` makes them.

Each function runs in a process of its own. The longest come first, and the first two share the least.
"""

from typing import Any

import minebatch as mb

_STUCK = [[-1] * 6, [-1, 1, -1, 2, -1, -1], [-1] * 6]
_CLEAR = [[-1, -1, -1], [1, 2, 1]]
_SMALL: dict[str, Any] = {"preset": "beginner", "n": 2, "quiet": True}


def _guessing() -> None:
    _ = mb.solve(_STUCK, 3).guess
    mb.optimum("4x4", 2, quiet=True)


def _playing() -> None:
    mb.simulate(first_click="xp", **_SMALL)
    mb.simulate(size=["7x5", "45x33"], density=0.1, topology=["square", "torus"], rules="all", n=20, quiet=True)
    mb.generate(seed=0, **_SMALL)
    mb.generate(size="9x9", mines=35, method="walk", seed=0, quiet=True)
    mb.estimate(size="9x9", mines=34, rules="saturation", ci=1, quiet=True)
    mb.profile(**_SMALL)
    boards = mb.deal(preset="beginner", n=2)
    for engine in "vector", "clue":
        mb.play(boards, engine=engine, quiet=True)
        mb.simulate(engine=engine, **_SMALL)
        mb.end_views(boards, engine=engine, quiet=True)


def _added_rules() -> None:
    nothing = mb.Rule(lambda turn: None)
    every = mb.Rules("saturation", "1-1", "triple", "total", nothing)
    mb.solve(_STUCK, 3, rules=every)
    mb.simulate(rules=every, **_SMALL)
    mb.simulate(rules=mb.Rules("zero", "1-2-2-1"), topology="torus", size="5x5", mines=3, n=2, quiet=True)


def _any_board() -> None:
    boards = mb.deal(preset="beginner", n=2, topology="hex")
    mb.simulate(topology="hex", rules="all", **_SMALL)
    mb.play(boards, rules="overlap+triple", quiet=True)
    mb.rounds(boards, rules="overlap", quiet=True)


def _census() -> None:
    mb.patterns(preset="expert", n=20, rules="exact", quiet=True)
    mb.census(rules="exact", engine="clue", **_SMALL)
    for engine in "vector", "clue":
        mb.trace(mb.deal(preset="beginner"), engine=engine, quiet=True)
    mb.trace(mb.deal("200x200", 20_000), quiet=True)


def _whole_games() -> None:
    mb.simulate(guess=["random", "safest", "best"], **_SMALL)
    mb.simulate(guess=lambda turn: divmod(int((turn.view == -1).argmax()), 9), **_SMALL)


def _explaining() -> None:
    mb.solve(_CLEAR, 2, explain=True)
    mb.hint(_CLEAR, 2)
    mb.sample(_STUCK, 3)
    mb.clicks(**_SMALL)
    mb.play(preset="expert", board=3, guess="best", explain=True, quiet=True)


def _live_games() -> None:
    from minebatch.studies.learning.episodes import Episodes  # Gymnasium may not be there.

    games = mb.Games(mb.deal(preset="beginner", n=2), "exact", quiet=True)
    games.open(games.views == -1)
    games.flag([-1, -1])
    games.probability()
    mb.play(games, quiet=True)
    mb.Games(mb.deal(), quiet=True).advice("safest")
    episodes = Episodes(count=2)
    episodes.restart(episodes.places)
    first_undecided = mb.Policy(lambda turns: (turns.views == -1).reshape(len(turns), -1).argmax(axis=1))
    mb.guesses(mb.deal(n=2), guess=first_undecided, budget=1, quiet=True)


FIRST_USES = (_guessing, _playing, _whole_games, _explaining, _added_rules, _any_board, _census, _live_games)

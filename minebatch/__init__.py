"""A fast batch simulator, exact solver and no-guess generator for Minesweeper.

The names in `__all__` are the whole public interface, with `compile`, which `import *` would put in the place of
Python's own. The modules behind them may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from minebatch.kernel.compiler.imported import watch as _watch

__version__ = "1.2.0"

_watch()  # the compile cache must know what code each module really ran

if TYPE_CHECKING:
    from minebatch.api.census import census, patterns
    from minebatch.api.clicks import clicks
    from minebatch.api.compare import compare
    from minebatch.api.compile import compile as compile
    from minebatch.api.deal import deal
    from minebatch.api.estimate import estimate
    from minebatch.api.explain import hint, steps_table
    from minebatch.api.generate import generate
    from minebatch.api.live_games import Games
    from minebatch.api.optimum import optimum
    from minebatch.api.play import end_views, guesses, play, rounds
    from minebatch.api.plot import plot
    from minebatch.api.review import review
    from minebatch.api.rules import rules
    from minebatch.api.sample import sample
    from minebatch.api.simulate import profile, simulate
    from minebatch.api.solve import solve
    from minebatch.api.threshold import threshold
    from minebatch.board.boards import Boards
    from minebatch.board.position import Position
    from minebatch.formats.reading import read
    from minebatch.formats.writing import write
    from minebatch.player.guessing.catalog import Policy, Strategy
    from minebatch.player.guessing.custom import Turn
    from minebatch.player.guessing.turns import Turns
    from minebatch.player.rules.own import Rule
    from minebatch.player.rules.pattern import Pattern
    from minebatch.player.rules.sets import Rules
    from minebatch.player.solving.advice import Advice, Move
    from minebatch.player.steps import Step
    from minebatch.studies.positions.solution import Solution

__all__ = [
    "Advice",
    "Boards",
    "Games",
    "Move",
    "Pattern",
    "Policy",
    "Position",
    "Rule",
    "Rules",
    "Solution",
    "Step",
    "Strategy",
    "Turn",
    "Turns",
    "census",
    "clicks",
    "compare",
    "deal",
    "end_views",
    "estimate",
    "generate",
    "guesses",
    "hint",
    "optimum",
    "patterns",
    "play",
    "plot",
    "profile",
    "read",
    "review",
    "rounds",
    "rules",
    "sample",
    "simulate",
    "solve",
    "steps_table",
    "threshold",
    "write",
]

# A name is loaded when it is first used, so that `--help` waits for neither numba nor pandas.
_HOMES = {
    "Advice": "player.solving.advice",
    "Boards": "board.boards",
    "Move": "player.solving.advice",
    "Games": "api.live_games",
    "Pattern": "player.rules.pattern",
    "Rule": "player.rules.own",
    "Rules": "player.rules.sets",
    "Policy": "player.guessing.catalog",
    "Position": "board.position",
    "Solution": "studies.positions.solution",
    "Step": "player.steps",
    "Strategy": "player.guessing.catalog",
    "Turn": "player.guessing.custom",
    "Turns": "player.guessing.turns",
    "end_views": "api.play",
    "guesses": "api.play",
    "patterns": "api.census",
    "rounds": "api.play",
    "hint": "api.explain",
    "steps_table": "api.explain",
    "profile": "api.simulate",
    "read": "formats.reading",
    "write": "formats.writing",
}


def __getattr__(name: str) -> Any:
    if name not in __dir__():
        raise AttributeError(f"module 'minebatch' has no attribute '{name}'")
    globals()[name] = getattr(import_module("minebatch." + _HOMES.get(name, f"api.{name}")), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "compile", "__version__"]

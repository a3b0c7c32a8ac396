from .board.boards import Boards as Boards
from .board.position import Position as Position
from .board.topology import Topology as Topology
from .formats.reading import read as read
from .formats.writing import write as write
from .player.own_functions import Turn as Turn
from .player.rules.own import Rule as Rule
from .player.rules.pattern import Pattern as Pattern
from .player.rules.sets import Rules as Rules
from .player.solving.advice import Advice as Advice, Move as Move
from .player.solving.solution import Solution as Solution
from .player.solving.turns import Turns as Turns
from .player.steps import Step as Step, steps_table as steps_table
from .player.strategies import Policy as Policy, Strategy as Strategy
from .studies.census import census as census, patterns as patterns
from .studies.clicks import clicks as clicks
from .studies.compare import compare as compare
from .studies.compile import compile as compile
from .studies.estimate import estimate as estimate
from .studies.generate import generate as generate
from .studies.learning.games import Games as Games
from .studies.optimum import optimum as optimum
from .studies.play import (
    Trace as Trace,
    deal as deal,
    end_views as end_views,
    guesses as guesses,
    play as play,
    rounds as rounds,
    trace as trace,
)
from .studies.plot import plot as plot, threshold as threshold
from .studies.puzzles import puzzles as puzzles
from .studies.review import review as review
from .studies.rules import rules as rules
from .studies.simulate import profile as profile, simulate as simulate
from .studies.solve import hint as hint, sample as sample, solve as solve

__version__: str

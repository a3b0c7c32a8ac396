"""What can be asked of the game loop, and what it gives."""

from collections import Counter
from collections.abc import Sequence
from enum import Flag, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebatch.board.geometry import Size


class Column(NamedTuple):
    dtype: type
    since: int  # the first format of stored files that has it


# A game's record, in the order of the stored columns. One that is named like a field of `GameStates` is copied from it.
RECORD_COLUMNS = {
    "won": Column(np.bool_, 1),
    "opened": Column(np.int64, 1),
    "grade": Column(np.int8, 1),  # the place of the weakest rung that wins without a guess, or NO_GRADE
    "guesses": Column(np.int64, 1),
    "bbbv": Column(np.int64, 1),
    "openings": Column(np.int64, 1),
    "over_budget": Column(np.bool_, 1),
    "flagged": Column(np.int64, 2),
    "counting_steps": Column(np.int64, 2),
    "board_mines": Column(np.int64, 2),
}
NO_GRADE = 99
# The totals hold a digest of how a run's first games ended, and one of many more of them. By name, the boards of each.
DIGESTED = {"short_digest": 2**10, "long_digest": 2**15}
Records = dict[str, NDArray[Any]]  # each column, with a place for each game


def new_records(count: int) -> Records:
    return {name: np.empty(count, column.dtype) for name, column in RECORD_COLUMNS.items()}


def some_records(records: Records, first: int, end: int) -> Records:
    return {name: column[first:end] for name, column in records.items()}


# A row of the log of guesses. `board` is the game's place among those played, `opened` counts the cells open before
# the guess, and `reason` is a place in `strategies.REASONS`, as `shape` is in `shapes.SHAPES`.
# Where counting passed its budget, the risks are NaN and the shape is -1.
GUESS_ROW = np.dtype(
    [(name, np.int64) for name in ("board", "turn", "cell", "opened", "reason", "fatal", "shape")]
    + [(name, np.float64) for name in ("risk", "lowest_risk")]
)


TraceArrays = tuple[NDArray[np.integer], NDArray[np.int8]]  # [board, row, col]: the round and the rule's place, or -1


def new_trace(count: int, size: Size) -> TraceArrays:
    shape = count, size.height, size.width
    return np.empty(shape, np.int16 if size.cells < 2**15 else np.int32), np.empty(shape, np.int8)


ROUND_COUNTS = np.dtype([(name, np.int32) for name in ("rounds", "safe", "mines")])  # of one rule in one game


class Wanted(Flag):
    """What is wanted beside the totals, which cost next to nothing. A game is played once, whatever is asked."""

    TOTALS = 0
    RECORDS = auto()
    GRADES = auto()  # in the records; without it, `grade` means nothing
    CLICKS = auto()  # in the records: 3BV and openings
    END_VIEWS = auto()
    GUESS_LOG = auto()
    PROFILE = auto()
    GUESS_VIEWS = auto()  # beside the log: the position before each guess
    ROUNDS = auto()  # the game goes round by round, and each rule's work is counted
    TRACE = auto()  # beside the rounds: the round and the rule that decided each cell
    PICTURES = auto()  # beside the rounds: the smallest proofs of the hard ones
    CELLS = auto()  # the games' own cells stay up to date, so that they can go on
    ONE_BY_ONE = auto()  # games come singly, so the lanes would be nearly empty
    UNDERWAY = auto()  # the games have begun elsewhere, and are taken up where they stand
    FULL_RECORDS = RECORDS | GRADES | CLICKS


class Timings(NamedTuple):
    stage_seconds: NDArray[np.float64]  # of CPU time
    stage_work: NDArray[np.int64]
    board_work: NDArray[np.int64]  # weighted as in player/stages.py


class Played(NamedTuple):
    """`totals` and `records` have an item for each of the `rule_sets`. What was not wanted is None or empty."""

    totals: list[dict[str, int]]  # by the fields of `blocks.Totals`
    seconds: float
    records: Sequence[Records] = ()
    end_views: NDArray[np.int8] | None = None  # [board, row, col], with the proved mines
    guess_log: NDArray[np.void] | None = None
    timings: Timings | None = None
    guess_views: NDArray[np.int8] | None = None  # [guess, row, col]
    rounds: NDArray[np.void] | None = None  # [board, rule], of ROUND_COUNTS
    pictures: Counter[tuple[Any, int]] | None = None  # how often each proof was met, by its clues and the rule's place
    trace: TraceArrays | None = None

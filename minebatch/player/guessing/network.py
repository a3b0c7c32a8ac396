"""The value function of `best`: a neural network with two small hidden layers, from features to a worth.

A worth is the chance of going on to win, relative to the position's usual one, so it lies near 1. The weights
come from scripts/tuning/fit_weights.py.
"""

from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from minebatch.kernel.basics import Struct, aligned_zeros, inline, kernel
from minebatch.kernel.buffer import pointer_to
from minebatch.kernel.plain import in_python
from minebatch.kernel.vectors import LONG, in_all_lanes

# The inputs by name, in the order of their weights. features.py and outcomes.py say how each is found.
Input = IntEnum(
    "Input",
    # The position, the candidate's island, and the candidate itself.
    "UNDECIDED ENTROPY DENSITY MINES_RUN_OUT INTERIOR_RUNS_OUT ISLAND_CELLS ISLAND_SHARE ISLAND_FRESH ISLAND_RUNS_OUT "
    "ISLAND_DENSITY ISLAND_RISK ISLAND_PROMISE RISK IS_INTERIOR OWN_TRAPS OTHER_TRAPS EXPOSURE PROSPECT "
    # Its neighbours.
    "ROOM FRESH WALLS MINES SIDES TWINS ROOM_BEYOND FRESH_BEYOND CRAMPED EXPECTED_MINES VARIANCE EXPOSURE_BESIDE "
    "PROSPECT_BESIDE TIGHTNESS "
    # Its district and its component.
    "NEAR_WALL FAR_WALL NEAR_HIDDEN NEAR_FRESH NEAR_OPEN NEAR_RISK PART_RISK PART_CELLS PART_SEALED PART_SHORE "
    # An outcome's frontier. There is a spread for each kind of cell, in the order of terrain.py.
    "SPREAD SPREAD_CRAMPED SPREAD_ENCLOSED SPREAD_SHORE SPREAD_OPEN_SHORE PROVED_SAFE SAFE_ELSEWHERE PROVED_MINES "
    "INNER_HALVES OUTER_HALVES UNCERTAIN_RUN_OUT NEARLY_SAFE SAFETY_GAINED SAFETY_LOST "
    # Its clue, and what that changes.
    "SURPRISE ENTROPY_LEFT CLUE IS_ZERO SAFE_AROUND INTERIOR_MINES STRICT_THREATS LOOSE_THREATS WORST_THREAT "
    "SEALED NEARLY_SEALED ALIKE NEARLY_ALIKE "
    # The cells that it proves safe, and that could teach something.
    "LIVE NONE_LIVE ONE_LIVE TWO_LIVE LIVE_FRESH LIVE_TOUCHING MOST_FRESH LIVE_BESIDE ANY_PROSPECT BEST_PROSPECT "
    "SECOND_PROSPECT SHARPNESS INWARD INWARD_SUM OUTWARD "
    # The best guess after it. The next best follow, each with the same inputs.
    "NEXT_RISK NEXT_FORCED_RISK NEXT_PROSPECT NEXT_FRESH NEXT_VARIANCE NEXT_EXPOSURE NEXT_GAIN NEXT_TRAPS",
    start=0,
)
NEXT_GUESSES, GUESS_FEATURES = 3, len(Input) - Input.NEXT_RISK
CANDIDATE_FEATURES = int(Input.SPREAD)  # An outcome's features begin with its candidate's.
FEATURES = Input.NEXT_RISK + NEXT_GUESSES * GUESS_FEATURES

UNITS = 32
# A table of weights has a column for each unit. Its rows: the output's weights; the second layer's biases and then its
# weights; and the same for the first layer. The first unit of each layer is linear, and the rest are rectified.
OUTPUT, SECOND_LAYER, FIRST_LAYER = 0, 2, UNITS + 3
_ROW = ir.VectorType(ir.FloatType(), UNITS)

Singles = NDArray[np.float32]


class Network(Struct):
    weights: Singles
    inputs: int
    shared: Singles  # the first layer's sums over the candidate's features
    first: Singles
    second: Singles

    def __init__(self, name: str) -> None:
        table = np.loadtxt(Path(__file__).with_name(f"{name}_weights.csv"), np.float32, delimiter=",")
        self.weights, self.inputs = aligned_zeros(table.size, np.float32), len(table) - FIRST_LAYER
        self.weights[:] = table.ravel()
        self.shared, self.first, self.second = aligned_zeros(3 * UNITS, np.float32).reshape(3, UNITS)


@inline
def take_candidate(network: Network, features: Singles) -> None:
    for unit in range(UNITS):
        network.shared[unit] = network.weights[(FIRST_LAYER - 1) * UNITS + unit]
    _add_rows(network.shared, network.weights, features, FIRST_LAYER, 0, CANDIDATE_FEATURES)


@kernel
def worth(network: Network, features: Singles) -> float:
    """Give the network's output. `take_candidate` must have summed the candidate's features."""
    first, second, weights = network.first, network.second, network.weights
    for unit in range(UNITS):
        first[unit], second[unit] = network.shared[unit], weights[(SECOND_LAYER - 1) * UNITS + unit]
    _add_rows(first, weights, features, FIRST_LAYER, CANDIDATE_FEATURES, network.inputs)
    for unit in range(1, UNITS):
        first[unit] = max(first[unit], np.float32(0))
    _add_rows(second, weights, first, SECOND_LAYER, 0, UNITS)
    result = np.float64(1) + second[0] * weights[OUTPUT * UNITS]
    for unit in range(1, UNITS):
        result += max(second[unit], np.float32(0)) * weights[OUTPUT * UNITS + unit]
    return result


def _add_rows_plainly(sums: Singles, weights: Singles, inputs: Singles, first_row: int, first: int, end: int) -> None:
    rows = weights.reshape(-1, UNITS)[first_row:]
    for place in range(first, end, 2):
        sums += inputs[place] * rows[place] + inputs[place + 1] * rows[place + 1]


@in_python(_add_rows_plainly)
@intrinsic
def _add_rows(_: Any, sums: Any, weights: Any, inputs: Any, first_row: Any, first: Any, end: Any) -> Any:
    """Add weighted inputs to the sums, which stay in registers. The order is fixed, so any CPU gives the same."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        def row_of(buffer: Any, row: Any) -> Any:
            start = pointer_to(context, builder, buffer, builder.mul(row, LONG(UNITS)), UNITS)
            return builder.bitcast(start, _ROW.as_pointer())

        def term(place: Any) -> Any:
            value = in_all_lanes(builder, builder.load(pointer_to(context, builder, args[2], place)), _ROW)
            return builder.fmul(value, builder.load(row_of(args[1], builder.add(args[3], place)), align=4))

        total = cgutils.alloca_once_value(builder, builder.load(row_of(args[0], LONG(0)), align=4))
        with cgutils.for_range_slice(builder, args[4], args[5], LONG(2)) as (place, _):
            pair = builder.fadd(term(place), term(builder.add(place, LONG(1))))
            builder.store(builder.fadd(builder.load(total), pair), total)
        builder.store(builder.load(total), row_of(args[0], LONG(0)), align=4)

    return types.none(sums, weights, inputs, types.int64, types.int64, types.int64), build

"""The value function of `best`: a neural network with two small hidden layers, from features to a worth.

A worth is the chance of going on to win, relative to the position's usual one, so it lies near 1. The weights
come from scripts/tuning/fit_weights.py.
"""

from enum import IntEnum
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from minebatch.kernel.jit import inline, kernel
from minebatch.kernel.struct import Struct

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

Singles = NDArray[np.float32]


class Network(Struct):
    weights: Singles
    inputs: int
    shared: Singles  # the first layer's sums over the candidate's features
    first: Singles
    second: Singles

    def __init__(self, name: str) -> None:
        table = np.loadtxt(Path(__file__).with_name(f"{name}_weights.csv"), np.float32, delimiter=",")
        self.weights, self.inputs = table.ravel(), len(table) - FIRST_LAYER
        self.shared, self.first, self.second = np.empty((3, UNITS), np.float32)


@inline
def take_candidate(network: Network, features: Singles) -> None:
    for unit in range(UNITS):
        network.shared[unit] = network.weights[(FIRST_LAYER - 1) * UNITS + unit]
    _add_rows(network, network.shared, FIRST_LAYER, features, 0, CANDIDATE_FEATURES)


@kernel
def worth(network: Network, features: Singles) -> float:
    """Give the network's output. `take_candidate` must have summed the candidate's features."""
    first, second, weights = network.first, network.second, network.weights
    for unit in range(UNITS):
        first[unit], second[unit] = network.shared[unit], weights[(SECOND_LAYER - 1) * UNITS + unit]
    _add_rows(network, first, FIRST_LAYER, features, CANDIDATE_FEATURES, network.inputs)
    for unit in range(1, UNITS):
        first[unit] = max(first[unit], np.float32(0))
    _add_rows(network, second, SECOND_LAYER, first, 0, UNITS)
    result = np.float64(1) + second[0] * weights[OUTPUT * UNITS]
    for unit in range(1, UNITS):
        result += max(second[unit], np.float32(0)) * weights[OUTPUT * UNITS + unit]
    return result


@kernel
def _add_rows(network: Network, sums: Singles, first_row: int, inputs: Singles, first: int, end: int) -> None:
    """Add weighted inputs to the sums. Each unit adds in a fixed order, so any vector width gives the same."""
    weights = network.weights
    for place in range(first, end, 2):
        one, two, row = inputs[place], inputs[place + 1], (first_row + place) * UNITS
        for unit in range(len(sums)):
            sums[unit] += one * weights[row + unit] + two * weights[row + UNITS + unit]

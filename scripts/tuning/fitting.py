"""Fitting a network so that, within each position, the moves' scores differ as their values do. For fit_weights.py.

All that the moves of a position share drops out, and with it most of the noise.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebatch.kernel.buffer import Floats
from minebatch.player.guessing.network import FIRST_LAYER, OUTPUT, SECOND_LAYER, UNITS, Singles

_STEP_POSITIONS = 256
_SECOND_BIASES, _FIRST_BIASES = SECOND_LAYER - 1, FIRST_LAYER - 1


class TrainingSet(NamedTuple):
    """The fields that are not described here are as in a `Sample`."""

    frequencies: Floats
    outcome_counts: NDArray[np.int32]
    values: Floats  # [position, move]: the chance of winning if the move is safe
    shares: Floats  # [position, move]: of its position's weight in the fit
    chances: Singles
    features: NDArray[np.int16]  # in thousandths of their deviation from their mean, which converts faster than halves


def rectified(sums: Singles) -> NDArray[np.bool_]:
    """Apply ReLU in place to all units but the first, which is linear, and give where the sums pass through."""
    passing = sums > 0
    passing[:, 0] = True
    sums *= passing
    return passing


def gradient(weights: Singles, data: TrainingSet, chosen: NDArray[np.int64], first_rows: NDArray[np.int64]) -> Singles:
    """Give the gradient of the chosen positions' squared errors, by backpropagation."""
    counts, values, shares = data.outcome_counts[chosen], data.values[chosen], data.shares[chosen]
    lengths = counts.sum(axis=1)
    rows = np.repeat(first_rows[chosen] - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
    moves, chances = np.repeat(np.arange(counts.size), counts.ravel()), data.chances[rows]
    inputs = data.features.take(rows, axis=0).astype(np.float32)
    inputs *= np.float32(1e-3)
    first = inputs @ weights[FIRST_LAYER:] + weights[_FIRST_BIASES]
    first_passing = rectified(first)
    second = first @ weights[SECOND_LAYER:_FIRST_BIASES] + weights[_SECOND_BIASES]
    second_passing = rectified(second)

    def by_move(terms: Singles) -> Floats:
        return np.bincount(moves, terms, counts.size).astype(float).reshape(counts.shape)

    usual = (values * shares).sum(axis=1, keepdims=True).clip(0.05, 1)
    errors = usual * by_move(chances * (1 + second @ weights[OUTPUT])) - values * by_move(chances)
    errors -= (errors * shares).sum(axis=1, keepdims=True)
    importance = (np.sqrt(data.frequencies[chosen]) * (shares > 0).sum(axis=1))[:, None]
    pull = ((errors * shares * usual * importance).ravel()[moves] * chances).astype(np.float32)
    on_second = np.outer(pull, weights[OUTPUT]) * second_passing
    on_first = on_second @ weights[SECOND_LAYER:_FIRST_BIASES].T * first_passing
    ones = np.ones_like(pull)
    return np.vstack([pull @ second, ones @ on_second, first.T @ on_second, ones @ on_first, inputs.T @ on_first])


def fit(data: TrainingSet, epochs: int, rate: float, decay: float) -> Singles:
    """Fit by AdamW, with a learning rate that falls to zero, which averages the noise away."""
    random, features = np.random.default_rng(0), data.features.shape[1]
    weights = np.zeros((FIRST_LAYER + features, UNITS), np.float32)
    paces, decays = np.ones_like(weights), np.zeros_like(weights)
    for first, inputs in (FIRST_LAYER, features), (SECOND_LAYER, UNITS):
        weights[first : first + inputs, 1:] = random.normal(0, 0.6 / inputs**0.5, (inputs, UNITS - 1))
        decays[first : first + inputs] = decay
    weights[OUTPUT], paces[OUTPUT] = random.normal(0, 0.02, UNITS), 0.05
    weights[SECOND_LAYER, 0], weights[OUTPUT, 0] = 1, 0.05  # the linear path
    lengths = data.outcome_counts.sum(axis=1)
    first_rows, mean, square = np.cumsum(lengths) - lengths, np.zeros_like(weights), np.zeros_like(weights)
    order = np.concatenate([random.permutation(len(lengths)) for _ in range(epochs)])
    steps = np.array_split(order, max(len(order) // _STEP_POSITIONS, 1))
    for step, chosen in enumerate(steps, 1):
        slope = gradient(weights, data, chosen, first_rows)
        mean += 0.1 * (slope - mean)
        square += max(0.002, 1 / step) * (slope**2 - square)
        pace = rate * min(step / 100, 1) * (1 - step / len(steps))
        weights -= pace * (paces * mean / (np.sqrt(square) + 1e-12) + decays * weights)
    return weights

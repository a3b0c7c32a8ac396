"""Fit the two networks of `best`.

The one that judges outcomes is fitted to games played on from each move (rollouts.py), and the glance to the scores
that it then gives. Each round adds positions from games played with the weights of the one before; the first starts
from none. If the results replace the files in minebatch/player/guessing/, raise the version of `best` in strategies.py.
"""

import argparse
from pathlib import Path

import numpy as np
from fitting import TrainingSet, fit
from rollouts import LUCK, RISKS, SAFE_IN, WINS
from sampling import LEADERS, MOVES, PositionSampler, Sample

from minebatch.board.deal import Deal
from minebatch.board.geometry import Geometry
from minebatch.kernel.buffer import Floats
from minebatch.player.guessing.network import CANDIDATE_FEATURES, FEATURES, FIRST_LAYER, UNITS, Singles

TUNING_SEED = 1_000_001  # no published figure uses it
# The boards to train on, each with the number of its games in one batch.
DEALS = {
    Deal(Geometry(30, 16), 99, "safe", (0, 0), TUNING_SEED): 5000,
    Deal(Geometry(30, 16), 99, "zero", (3, 3), TUNING_SEED): 3500,
    Deal(Geometry(16, 16), 40, "safe", (0, 0), TUNING_SEED): 8000,
    Deal(Geometry(16, 16), 40, "zero", (2, 2), TUNING_SEED): 4000,
    Deal(Geometry(9, 9), 10, "safe", (0, 0), TUNING_SEED): 5000,
    Deal(Geometry(8, 8), 10, "safe", (0, 0), TUNING_SEED): 4000,
    Deal(Geometry(8, 8), 10, "zero", (2, 2), TUNING_SEED): 3000,
    Deal(Geometry(20, 12), 60, "safe", (5, 9), TUNING_SEED): 300,
    Deal(Geometry(16, 16, "torus"), 56, "safe", (0, 0), TUNING_SEED): 200,
}
_SKILL = 0.06  # the share of the quick player's losses, 50/50s aside, that `best` avoids
_NEAR_THE_BEST = 0.06  # the glance matters less for a move by a factor of e for each such step below the best score


def rollout_targets(sample: Sample) -> tuple[Floats, Floats]:
    """Give the values and shares to fit. The rollouts' luck is a control variate, taken out by least squares."""
    shares = np.where(sample.sums[..., SAFE_IN] > 0, np.where(np.arange(MOVES) < LEADERS, 1, 0.6), 0.0)
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-9)
    means = sample.sums / np.maximum(sample.sums[..., SAFE_IN, None], 1)
    centred = (means - (means * shares[..., None]).sum(axis=1, keepdims=True))[shares > 0]
    values = means[..., WINS] - means[..., LUCK:RISKS] @ np.linalg.lstsq(centred[:, LUCK:RISKS], centred[:, WINS])[0]
    values += _SKILL * (values[shares > 0].mean() + 0.1) * means[..., RISKS]
    return values, shares


def glance_targets(sample: Sample) -> tuple[Floats, Floats]:
    """Give the values and shares to fit. The worths are halved, to lie in the range of chances of winning."""
    worths, scores = sample.sums[..., 0], np.zeros(sample.outcome_counts.shape)
    scores[sample.outcome_counts > 0] = sample.chances
    shares = sample.outcome_counts * np.exp(scores * worths / _NEAR_THE_BEST)
    return worths / 2, shares / shares.sum(axis=1, keepdims=True)


def fitted(samples: list[Sample], glances: bool, epochs: int) -> Singles:
    mean, deviation = samples[0].features.mean(0, np.float32), samples[0].features.std(0, np.float32) + 1e-3
    parts = []
    for sample in samples:
        values, shares = glance_targets(sample) if glances else rollout_targets(sample)
        features = ((sample.features - mean) * (1000 / deviation)).clip(-32000, 32000).astype(np.int16)
        parts.append((sample.frequencies, sample.outcome_counts, values, shares, sample.chances, features))
    data = TrainingSet(*map(np.concatenate, zip(*parts, strict=True)))
    weights = fit(data, epochs, *((1e-2, 0.03) if glances else (4e-3, 0.3)))
    weights[FIRST_LAYER:] /= deviation[:, None]
    weights[FIRST_LAYER - 1] -= mean @ weights[FIRST_LAYER:]
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="to write the two files of weights to")
    parser.add_argument("--batches", type=int, nargs="+", default=[1, 5, 20], help="of games, in each round")
    parser.add_argument("--epochs", type=int, default=6)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    samplers, played = [(PositionSampler(deal), games) for deal, games in DEALS.items()], 0
    glance, outcome = (np.zeros((FIRST_LAYER + inputs, UNITS), np.float32) for inputs in (CANDIDATE_FEATURES, FEATURES))

    def batch(number: int, glances: bool) -> list[Sample]:
        return [
            sampler.sample(range(number * n, (number + 1) * n), glance, outcome, glances) for sampler, n in samplers
        ]

    samples: list[Sample] = []
    for batches in args.batches:
        samples += [sample for number in range(played, played + batches) for sample in batch(number, False)]
        played += batches
        outcome = fitted(samples, False, args.epochs)
        glance = fitted(batch(0, True) + batch(1, True), True, 2 * args.epochs)
        for name, weights in ("glance", glance), ("outcome", outcome):
            path = args.folder / f"{name}_weights.csv"
            np.savetxt(path, weights, "%.5g", ",", header="By scripts/tuning/fit_weights.py")
        print(f"fitted to {sum(len(sample.frequencies) for sample in samples):,} positions", flush=True)


if __name__ == "__main__":
    main()

"""The stages that `profile` tells apart, each with the unit of its work count."""

STAGES = {
    "dealing": "boards",
    "setting up": "boards",
    "zero sweeps": "sweeps",
    "saturation sweeps": "sweeps",
    "pair sweeps": "sweeps",
    "window upkeep": "visits",
    "zero and saturation": "deductions",
    "pair rules": "deductions",
    "opening cells": "cells",
    "showing the position": "positions",
    "exact counting": "steps",
    "guessing": "guesses",
    "sums": "boards",
}
(
    DEALING,
    SETTING_UP,
    ZERO_SWEEPS,
    SATURATION_SWEEPS,
    PAIR_SWEEPS,
    WINDOW_UPKEEP,
    SINGLE_CLUES,
    CLUE_PAIRS,
    OPENING,
    SHOWING,
    COUNTING,
    GUESSING,
    SUMS,
) = range(len(STAGES))

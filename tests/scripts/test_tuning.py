"""The scripts that tune `best` reach into the package, so a small run of each shows that they still fit it."""

import sys
from importlib import import_module

import numpy as np
import pytest
from samples import ROOT

from minebatch.board.deal import Deal
from minebatch.board.geometry import Geometry


@pytest.fixture
def script(monkeypatch):
    def load(name, *arguments):
        monkeypatch.syspath_prepend(ROOT / "scripts/tuning")
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        return import_module(name)

    return load


def test_fitting_writes_weights_of_the_shape_that_best_reads(script, tmp_path, monkeypatch):
    fit_weights = script("fit_weights", tmp_path, "--batches", 1, "--epochs", 1)
    monkeypatch.setattr(fit_weights, "DEALS", {Deal(Geometry(16, 16), 50, "safe", (0, 0), 1): 60})
    fit_weights.main()
    for name in ("glance_weights.csv", "outcome_weights.csv"):
        fitted, own = (np.loadtxt(at / name, delimiter=",") for at in (tmp_path, ROOT / "minebatch/player/guessing"))
        assert fitted.shape == own.shape and np.isfinite(fitted).all() and fitted.any()


def test_ablating_gives_a_line_for_each_change(script, capsys):
    ablate = script("ablate", "--games", 300)  # Fewer could take no time at all by Windows' coarse clock.
    ablate.main()
    assert capsys.readouterr().out.count("±") == len(ablate.CHANGES) - 1

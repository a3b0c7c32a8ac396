import numba
import numpy as np
import pandas as pd
import pytest
from samples import sums

import minebatch as mb
from minebatch.board.layout import Layouts
from minebatch.game.blocks import Stop
from minebatch.intervals import paired_difference
from minebatch.kernel.struct import StructType
from minebatch.player.guessing.best import Best
from minebatch.player.own_functions import Custom
from minebatch.player.solving.solver import Solver
from minebatch.player.view import PlayerView

CLASSIC = {"first_click": "safe", "start": "corner"}


def reachable(struct):
    nested = [field.numba_type.cls for field in struct._fields.values() if isinstance(field.numba_type, StructType)]
    return {struct}.union(*map(reachable, nested))


@pytest.mark.parametrize("given_to_a_player", [PlayerView, Best, Custom, Solver])
def test_no_field_of_a_player_leads_to_the_layout(given_to_a_player):
    assert Layouts in reachable(Stop)
    assert Layouts not in reachable(given_to_a_player)


def test_the_strategies_rank_as_they_should():
    assert mb.simulate(n=40_000, guess="safest", **CLASSIC)["win_rate"][0] > 0.375
    assert mb.compare("best", "safest", n=8000, **CLASSIC)["ci_low"][0] > 0.005
    assert mb.compare("safest", "random", n=3000, rules="exact", **CLASSIC)["ci_low"][0] > 0.05


def test_random_is_uniform_over_the_undecided_cells():
    layout = np.array([[0, 1, 0, 0, 1, 0, 1]], bool)  # the mine beside the start is proved; 3 of the other 5 are safe
    records = mb.play(np.repeat(layout[None], 20_000, axis=0), start=(0, 0), guess="random")
    assert (records["opened"] > 1).mean() == pytest.approx(3 / 5, abs=0.015)


@pytest.mark.parametrize("guess", ["random", "safest", "best"])
def test_a_game_depends_only_on_its_board_and_the_seed(guess):
    run = {"preset": "intermediate", "seed": 5, **CLASSIC}
    records = mb.play(mb.deal(n=300, **run), guess=guess, threads=3)
    row = mb.simulate(n=300, guess=guess, threads=1, **run).iloc[0]
    assert records[["won", "opened", "guesses"]].sum().tolist() == [row.wins, row.opened_sum, row.guesses_sum]
    assert mb.play(board=299, guess=guess, **run).iloc[0].equals(records.iloc[299])


def lowest_chance(turn):
    rows, cols = np.nonzero(turn.probability <= np.nanmin(turn.probability))
    pick = int(turn.random * len(rows))
    return rows[pick], cols[pick]


def test_a_compiled_strategy_plays_as_its_python_twin():
    plain, compiled = (mb.simulate(n=300, guess=f, **CLASSIC) for f in (lowest_chance, numba.njit(lowest_chance)))
    pd.testing.assert_frame_equal(sums(plain), sums(compiled))
    assert plain["guess"][0] == "lowest_chance"
    assert 0.25 < plain["win_rate"][0] < 0.45


def test_a_turn_is_read_only_and_holds_the_exact_chances():
    turns = []
    mb.simulate(n=5, guess=lambda turn: turns.append(turn) or lowest_chance(turn))
    assert len({turn.random for turn in turns}) == len(turns) > 4
    for turn in turns:
        np.testing.assert_allclose(turn.probability, mb.solve(turn.view, turn.mines).probability, atol=1e-12)
        assert not (turn.view.flags.writeable or turn.probability.flags.writeable)


@pytest.mark.parametrize("prepare", [lambda function: function, numba.njit])
@pytest.mark.parametrize(
    ("move", "message"),
    [
        ((0, 0), r"\(0, 0\) on board \d+, which is already open"),
        ((-1, 3), r"board \d+, which is off"),
        ((0.5, 1), "integers"),
    ],
)
def test_a_bad_move_is_a_clear_error(prepare, move, message):
    with pytest.raises(ValueError, match=message):
        mb.simulate(n=10, guess=prepare(lambda turn: move), **CLASSIC)


@pytest.mark.parametrize("prepare", [lambda function: function, numba.njit])
def test_an_exception_in_a_strategy_reaches_the_caller(prepare):
    with pytest.raises(ZeroDivisionError):
        mb.simulate(n=10, guess=prepare(lambda turn: (1 // (turn.mines - 99), 0)), **CLASSIC)


def test_a_strategy_is_stored_only_under_a_given_name(tmp_path):
    with pytest.raises(ValueError, match="only under a name"):
        mb.simulate(n=3, guess=lowest_chance, out=tmp_path / "s.parquet")
    mb.simulate(n=3, guess=mb.Strategy(lowest_chance, "mine", 4), out=tmp_path / "s.parquet")
    assert pd.read_parquet(tmp_path / "s.parquet")[["guess", "guess_version"]].values.tolist() == [["mine", 4]]


def test_compare_counts_the_games_that_differ():
    row = mb.compare("safest", "none", preset="beginner", n=2000).iloc[0]
    a, b = (mb.play(mb.deal(preset="beginner", n=2000), guess=guess)["won"] for guess in ("safest", "none"))
    assert (row.only_a, row.only_b, row.win_rate_a) == ((a & ~b).sum(), 0, a.mean())
    assert row.ci_low < row.difference < row.ci_high


def test_the_paired_interval_covers_95_percent():
    draws = np.random.default_rng(0).multinomial(500, [0.06, 0.04, 0.9], 4000)
    intervals = np.array([paired_difference(a, b, 500) for a, b, _ in draws])
    assert ((intervals[:, 0] < 0.02) & (intervals[:, 1] > 0.02)).mean() == pytest.approx(0.95, abs=0.012)


@pytest.mark.parametrize(
    ("guess", "version", "wins", "guesses"),
    [("random", 1, 180, 5819), ("safest", 1, 587, 5272), ("best", 2, 655, 4750)],
)
def test_a_version_of_a_strategy_plays_the_games_that_it_always_has(guess, version, wins, guesses):
    row = mb.simulate(n=1500, guess=guess, **CLASSIC).iloc[0]
    assert (row.guess_version, row.wins, row.guesses_sum) == (version, wins, guesses)

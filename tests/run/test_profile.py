import pkgutil
import time

import numpy as np
import pytest

import minebatch as mb
from minebatch.game.results import Played, Timings
from minebatch.player.rules.sets import EXACT
from minebatch.player.stages import STAGES, stages_with
from minebatch.studies.rates.profile import Profile

pytestmark = pytest.mark.filterwarnings("ignore:the threads were pre-empted")


@pytest.mark.parametrize("engine", ["vector", "clue"])
def test_a_profile_accounts_for_the_time_and_the_work(engine):
    stages = mb.profile(n=2000, engine=engine).set_index("stage")
    assert stages["share"].sum() == pytest.approx(1)
    assert stages["work"]["dealing"] == 2000
    if engine == "vector":
        assert stages["work_per_board"]["saturation sweeps"] > 3 * stages["work_per_board"]["pair sweeps"] > 3
    else:
        assert stages["work"]["opening cells"] == mb.simulate(n=2000)["opened_sum"][0]


def test_counting_and_best_are_divided_into_their_steps():
    functions = set(mb.profile(guess="best", n=100)["function"])
    assert functions >= {
        stage.function for stage in STAGES if ".counting." in stage.function or ".guessing." in stage.function
    }


def test_each_stage_names_a_function_that_exists():
    assert all(callable(pkgutil.resolve_name(f"minebatch.{stage.function}")) for stage in stages_with(EXACT.members))


def test_the_slowest_boards_are_listed_by_index_across_chunks():
    profile, stages = Profile(EXACT), np.zeros(len(stages_with(EXACT.members)), np.int64)
    for boards, seconds in (range(4), [1, 9, 2, 7]), (range(4, 10), [3, 0, 8, 0, 0, 6]):
        profile.add(boards, Played([], 1.0, timings=Timings(stages, stages, np.array(seconds), 1.0)))
    assert [board for _, board in profile.slowest] == [1, 6, 3, 9, 4]


def test_a_board_that_waits_is_the_slowest_and_its_wait_is_warned_of():
    run = {"preset": "beginner", "first_click": "safe", "seed": 1}
    slow_turn = []
    mb.play(**run, board=17, guess=lambda turn: slow_turn.append(turn.random))

    def dawdle(turn):
        time.sleep(0.5 * ([turn.random] == slow_turn))

    with pytest.warns(UserWarning, match="figures are unsafe"):
        assert mb.profile(**run, guess=dawdle, n=40)["slowest_boards"][0][0] == 17

import pkgutil
import time

import numpy as np
import pytest

import minebatch as mb
from minebatch.game.results import Played, Timings
from minebatch.player.rules.rule import stages_with
from minebatch.player.rules.sets import EXACT
from minebatch.player.stages import STAGES
from minebatch.studies.simulate.timings import Profile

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
    functions = set(mb.profile(guess="best", n=100)["function"]) | set(mb.profile(rules="exact", n=100)["function"])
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


@pytest.mark.parametrize("preset", ["beginner", "expert"])
def test_the_slowest_boards_are_those_with_the_most_work_in_every_run(preset):
    run = {"preset": preset, "rules": "exact", "n": 5000}
    slowest, again = (mb.profile(**run, threads=threads)["slowest_boards"][0] for threads in (1, 3))
    steps = mb.play(mb.deal(preset=preset, n=5000), rules="exact")["counting_steps"]
    assert slowest == again and steps[slowest].min() > steps.quantile(0.9)


@pytest.mark.parametrize("threads", [1, 2])
def test_waiting_is_warned_of_and_one_thread_is_advised_only_to_those_with_more(threads):
    with pytest.warns(UserWarning, match="figures are unsafe") as told:
        mb.profile(preset="beginner", first_click="safe", guess=lambda turn: time.sleep(0.01), n=40, threads=threads)
    assert ("threads" in str(told[0].message).partition("unsafe")[2]) == (threads > 1)

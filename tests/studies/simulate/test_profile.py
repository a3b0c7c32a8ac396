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


@pytest.mark.parametrize("engine", ["vector", "clue"])
def test_a_profile_accounts_for_the_time_and_the_work(engine):
    stages = mb.profile(n=2000, engine=engine).set_index("stage")
    assert stages["share"].sum() == pytest.approx(1)
    assert stages["work"]["dealing"] == 2000
    if engine == "vector":
        near, far = (stages["work"][f"{name} subtraction sweeps"] for name in ("near", "far"))
        assert stages["work"]["saturation sweeps"] > 3 * near > 6 * far > 2000
    else:
        assert stages["work"]["opening cells"] == mb.simulate(n=2000)["opened_sum"][0]


def test_counting_and_best_are_divided_into_their_steps():
    functions = set(mb.profile(guess="best", n=100)["function"]) | set(mb.profile(rules="exact", n=100)["function"])
    assert functions >= {
        stage.function for stage in STAGES if ".counting." in stage.function or ".guessing." in stage.function
    }


def test_each_stage_names_a_function_that_exists():
    names = [stage.function.partition("[")[0] for stage in stages_with(EXACT.members)]
    assert all(callable(pkgutil.resolve_name(f"minebatch.{name}")) for name in names)


def test_the_slowest_boards_are_listed_by_index_across_chunks():
    profile, stages = Profile(EXACT), np.zeros(len(stages_with(EXACT.members)), np.int64)
    for boards, seconds in (range(4), [1, 9, 2, 7]), (range(4, 10), [3, 0, 8, 0, 0, 6]):
        profile.add(boards, Played([], 1.0, timings=Timings(stages, stages, np.array(seconds))))
    assert [board for _, board in profile.slowest] == [1, 6, 3, 9, 4]


@pytest.mark.parametrize("preset", ["beginner", "expert"])
def test_the_slowest_boards_are_those_with_the_most_work_in_every_run(preset):
    run = {"preset": preset, "rules": "exact", "n": 5000}
    slowest, again = (mb.profile(**run, threads=threads)["slowest_boards"][0] for threads in (1, 3))
    steps = mb.play(mb.deal(preset=preset, n=5000), rules="exact")["counting_steps"]
    assert slowest == again and steps[slowest].min() > steps.quantile(0.9)


def test_time_spent_waiting_is_charged_to_no_stage():
    began = time.process_time()
    stages = mb.profile(preset="beginner", first_click="safe", guess=lambda turn: time.sleep(0.02), n=40)
    guesses = mb.simulate(preset="beginner", first_click="safe", rules="exact", n=40).eval("n - wins")[0]
    assert guesses > 10 and 0 < stages["ns_per_board"].sum() * 40 / 1e9 < time.process_time() - began
    assert stages.set_index("stage")["ns_per_board"]["guessing"] * 40 / 1e9 < 0.02 * guesses / 2

import math
from collections import Counter
from itertools import combinations

import naive
import numpy as np
import pytest

import minebatch as mb


@pytest.mark.parametrize("grade", naive.RUNGS)
def test_each_board_is_won_at_its_grade_by_the_clue_engine_and_not_below(grade):
    boards = mb.generate("9x9", 5 if grade == "zero" else 14, 200, grade=grade, seed=1)
    assert len(boards) == 200
    assert set(boards.grade) == {grade}
    assert mb.play(boards, rules=grade, engine="clue")["won"].all()
    for lower in naive.RUNGS[: naive.RUNGS.index(grade)]:
        assert not mb.play(boards, rules=lower, engine="clue")["won"].any()


@pytest.mark.parametrize("threads", [1, 3])
def test_the_boards_are_the_first_of_the_run_that_qualify(threads):
    boards = mb.generate(n=150, bbbv=(150, 170), seed=2, threads=threads)
    dealt = mb.deal(n=boards.index[-1] + 1, seed=2)
    records = mb.play(dealt, rules="overlap")
    keep = (records["won"] & records["bbbv"].between(150, 170)).to_numpy()
    assert np.array_equal(boards.packed, dealt[keep].packed)
    assert (boards.index.tolist(), boards.start) == (dealt[keep].index.tolist(), (8, 15))
    assert boards.grade.tolist() == records["grade"][keep].tolist()


def test_a_tiny_board_is_uniform_over_the_layouts_that_qualify():
    winners = set()
    for mines in combinations([cell for cell in range(16) if cell not in (0, 1, 4, 5)], 3):
        layout = np.isin(np.arange(16), mines).reshape(4, 4)
        if (naive.play(layout, (0, 0), "overlap") != -1).all():
            winners.add(layout.tobytes())
    seen = Counter(board.tobytes() for board in np.asarray(mb.generate("4x4", 3, 60_000, start="corner", seed=3)))
    assert seen.keys() == winners
    mean = 60_000 / len(winners)
    assert sum((count - mean) ** 2 / mean for count in seen.values()) < len(winners) + 5 * math.sqrt(2 * len(winners))


def test_boards_that_are_too_rare_are_an_error_with_the_rate(tmp_path):
    with pytest.raises(ValueError, match=r"0 of 5,000 qualified \(a rate below about 0.0006\)"):
        mb.generate(mines=200, tries=5000, out=tmp_path / "boards.parquet")
    with pytest.raises(ValueError, match=r"qualified \(a rate of 0\.\d+\)"):
        mb.generate(n=5000, tries=40, seed=0)
    assert not list(tmp_path.iterdir())


def test_the_seed_is_random_unless_given():
    first, second = mb.generate(), mb.generate()
    assert first.seed != second.seed
    assert np.array_equal(mb.generate(seed=first.seed).packed, first.packed)


def test_boards_that_counting_could_not_judge_are_warned_of():
    with pytest.warns(UserWarning, match="left out"):
        mb.generate(n=20, rules="exact", budget=5, seed=1)


def test_a_timeout_in_minutes_is_not_taken_for_millions_of_seconds(cli):
    status, _, said = cli("generate --preset beginner --timeout 5m")
    assert status == 2 and "a number of seconds" in said

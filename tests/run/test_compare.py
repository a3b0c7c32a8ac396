import pytest

import minebatch as mb


@pytest.mark.filterwarnings("ignore:exact counting passed")
def test_boards_past_the_budget_are_counted_once_in_the_column_that_the_warning_names():
    past = [
        mb.play(mb.deal(n=50), rules="exact", guess=guess, budget=100)["over_budget"] for guess in ("none", "random")
    ]
    with pytest.warns(UserWarning, match=f"on {(past[0] | past[1]).sum()} boards, counted in over_budget"):
        row = mb.compare("none", "random", rules="exact", n=50, budget=100).iloc[0]
    assert row.over_budget == (past[0] | past[1]).sum() > 0

import numpy as np
import pytest

import minebatch as mb


@pytest.mark.parametrize("rules", ["zero", "saturation+1-2+total", "overlap", "exact"])
@pytest.mark.parametrize(("size", "topology"), [("30x16", "square"), ("41x19", "square"), ("12x9", "torus")])
def test_both_engines_trace_alike_and_agree_with_the_counts_of_rounds(size, topology, rules):
    boards = mb.deal(size, density=0.17, topology=topology, n=12, first_click="any")
    trace, on_clues = (mb.trace(boards, rules=rules, engine=engine) for engine in ("vector", "clue"))
    assert all((ours == theirs).all() for ours, theirs in zip(trace, on_clues, strict=True))
    names, counts = trace.rules[trace.rule], mb.rounds(boards, rules=rules)
    assert ((names == "none") == (trace.round == -1)).all() and ((names == "start") == (trace.round == 0)).all()
    for row in counts.itertuples():
        own, mines = names[row.board] == row.rule, np.asarray(boards)[row.board]
        assert (len(set(trace.round[row.board][own])), (own & ~mines).sum(), (own & mines).sum()) == row[3:]


def test_each_round_is_what_the_first_rule_that_can_decides_at_once():
    trace = mb.trace(np.array([[0, 0, 0, 1, 0, 1]], bool), start=(0, 0))
    assert trace.round.tolist() == [[[0, 1, 2, 3, -1, -1]]]
    assert trace.rules[trace.rule[0, 0]].tolist() == ["start", "zero", "zero", "saturation", "none", "none"]


def test_games_are_traced_from_where_they_stand():
    games = mb.Games(mb.deal(preset="beginner", n=20, topology="hex"))
    trace = mb.trace(games, rules="overlap")
    assert ((trace.round == 0) == (games.views != -1)).all()
    assert ((trace.round >= 0) & ~np.asarray(mb.deal(preset="beginner", n=20, topology="hex"))).sum() == mb.play(
        games, rules="overlap"
    )["opened"].sum()


def test_a_board_too_large_for_short_rounds_is_traced_alike():
    boards = mb.deal("190x180", density=0.1, n=1)
    trace, counts = mb.trace(boards), mb.rounds(boards)
    assert trace.round.dtype == np.int32 and trace.round.max() == counts["rounds"].sum() > 100
    assert np.bincount(trace.rule[trace.rule >= 0]).tolist() == (counts["safe"] + counts["mines"]).tolist()

import pickle
from itertools import combinations

import naive
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from samples import parse, small_positions

import minebatch as mb
from minebatch.game.results import Wanted
from minebatch.kernel.pool import drop_pooled
from minebatch.player.counting.what_if import note_position
from minebatch.player.guessing.best import find_traps, guess_best
from minebatch.player.solving.advice import _adviser, judge
from minebatch.player.solving.solver import count, solve_positions
from minebatch.player.strategies import REASONS, WHY
from minebatch.player.view import find_chances
from minebatch.studies.given import GamesOptions

CLASSIC = {"first_click": "safe", "start": "corner"}
POSITIONS = st.booleans().flatmap(lambda wraps: st.tuples(small_positions(9, wraps), st.just(wraps)))


def topology(wraps):
    return "torus" if wraps else "square"


def every_layout(height, width, mines):
    cells = np.array(list(combinations(range(height * width), mines)))
    layouts = np.zeros((len(cells), height * width), bool)
    np.put_along_axis(layouts, cells, True, axis=1)
    return layouts.reshape(-1, height, width)


def guess_log(boards, **settings):
    return GamesOptions(boards, guess="best", quiet=True, **settings).games().play(Wanted.GUESS_LOG).guess_log


def fresh_player(solution):
    """A `Best` that has seen nothing but this position."""
    task = solution.task
    solver, _, best = _adviser(task.geometry, task.budget)
    solve_positions(solver, task.puzzles(), 0, 1)
    count(solver)
    return best


def test_best_reaches_the_proven_optimum_on_4x4():
    assert mb.play(every_layout(4, 4, 4), start=(0, 1), guess="best")["won"].sum() == 961


def test_the_advice_reaches_the_proven_optimum_on_5x4():
    advice = mb.solve(parse(".....", ".1...", ".3...", "....."), 5).guess
    assert (advice.cell, advice.win_chance, advice.reason) == ((0, 2), 285 / 360, "endgame")
    assert advice.safest_risk <= advice.risk


@pytest.mark.parametrize(
    ("height", "width", "mines", "wraps"), [(2, 5, 3, False), (3, 3, 3, False), (1, 9, 3, False), (3, 4, 2, True)]
)
def test_best_wins_as_many_small_games_as_trying_everything(height, width, mines, wraps):
    layouts = every_layout(height, width, mines)
    perfect = naive.perfect_play(np.full((height, width), -1), mines, wraps)[0, 0]
    won = mb.play(layouts, start=(0, 0), guess="best", topology=topology(wraps))["won"]
    assert won.sum() == perfect * len(layouts)


@settings(max_examples=200)
@given(POSITIONS)
def test_advice_and_judgement_equal_trying_everything(case):
    (view, total), wraps = case
    found = mb.solve(view, total, topology=topology(wraps))
    if not (advice := found.guess):
        return
    wins = {cell: float(chance) for cell, chance in naive.perfect_play(view, total, wraps).items()}
    undecided = naive.cells_of((view < 0) & ~found.mines)
    assert advice.win_chance == wins[advice.cell] == max(wins.values())
    others = sorted((wins[cell] for cell in undecided if cell != advice.cell), reverse=True)
    assert [move.win_chance for move in advice.runners_up] == others[:3]
    cell, layouts = max(undecided), naive.layouts_fitting(view, total, wraps)
    move, by_clue = judge(found.task, cell), {}
    for mines in (mines for mines in layouts if cell not in mines):
        by_clue.setdefault(len(mines & naive.around(view.shape, cell, wraps=wraps)), []).append(mines)
    telling = [part for part in by_clue.values() if set(undecided) - {cell} - set().union(*part)]
    assert (move.win_chance, move.rank) == (wins[cell], 1 + sum(wins[other] > wins[cell] for other in undecided))
    assert (move.risk, move.progress) == pytest.approx((found.probability[cell], sum(map(len, telling)) / len(layouts)))


@settings(max_examples=200)
@given(POSITIONS)
def test_no_clue_outside_a_trap_tells_its_arrangements_apart(case):
    (view, total), wraps = case
    found = mb.solve(view, total, topology=topology(wraps))
    if not found.guess:
        return
    best, layouts = fresh_player(found), set(naive.layouts_fitting(view, total, wraps))
    find_chances(best.player)
    note_position(best.what_if)
    free = find_traps(best, True)
    twinned = set()
    for trap in range(best.traps.count):
        own, size = best.traps.own[trap], best.traps.sizes[trap]
        cells = [divmod(int(cell), view.shape[1]) for cell in best.traps.cells[8 * trap :][:size]]
        assert len(set(cells)) == size
        for mines in layouts:
            if mines & set(cells) == {*cells[1:own:2], *cells[own:]}:
                twin = mines ^ set(cells[:own])
                twinned |= {mines, twin}
                for cell in set(np.ndindex(view.shape)) - mines - twin - set(cells):
                    around = naive.around(view.shape, cell, wraps=wraps)
                    assert len(mines & around) == len(twin & around)
    if free >= 0:
        assert {mines for mines in layouts if divmod(free, view.shape[1]) in mines} <= twinned


def test_a_cell_that_is_a_mine_only_in_a_50_50_is_not_always_the_best_move():
    view = parse("01F321", "024FF1", "12FF52", "..4F..", "......")
    found = mb.solve(view, 9)
    best = fresh_player(found)
    best.endgame_layouts = 0
    assert (divmod(guess_best(best), 6), REASONS[best.player.reason]) == ((4, 1), "fifty_fifty")
    assert found.probability[4, 1] < 0.5 and "may simply be safe" in WHY["fifty_fifty"]
    assert (judge(found.task, (4, 1)).win_chance, found.guess.win_chance) == (6 / 12, 7 / 12)


@pytest.mark.parametrize(
    ("deal", "at_least"),
    [
        ({"n": 290, **CLASSIC}, 750),
        ({"n": 60, "size": "12x12", "mines": 34, "topology": "torus", "first_click": "safe"}, 150),
        ({"n": 25, "size": "20x3", "mines": 10, "topology": "torus", "first_click": "safe"}, 50),
        ({"n": 40, "size": "4x20", "mines": 16, "topology": "torus", "first_click": "safe"}, 50),
    ],
)
def test_the_advice_is_the_move_that_best_makes_unless_a_search_beats_it(deal, at_least, monkeypatch):
    monkeypatch.setattr("minebatch.player.solving.advice._MOVE_WORK", 5_000_000)
    monkeypatch.setattr("minebatch.player.solving.advice._RIVALS_WORK", 500_000)
    boards = mb.deal(seed=7, **deal)
    log = guess_log(boards)
    moves = enumerate(log[["cell", "reason", "risk"]].tolist())

    def follow_best(turn):
        number, (index, reason, risk) = next(moves)
        # With the proved mines trusted, only marked or not shown, `solve` takes three ways to the position.
        way, cell = number % 3, divmod(index, boards.width)
        view = np.maximum(turn.view, -1) if way == 2 else turn.view
        found = mb.solve(view, turn.mines, trust_flags=way == 0, topology=boards.topology)
        advice = found.guess
        if advice.cell == cell:
            assert (advice.reason, advice.risk) == (REASONS[reason], pytest.approx(risk, abs=1e-12))
        else:
            assert advice.reason == "endgame" and advice.win_chance > (judge(found.task, cell).win_chance or 0)
        wins = [move.win_chance for move in (advice, *advice.runners_up)]
        assert set(wins) == {None} or wins == sorted(wins, reverse=True)
        return cell

    mb.play(boards, guess=follow_best, threads=1)
    assert next(moves, None) is None and len(log) >= at_least


def stuck_expert_game(board):
    return mb.solve(mb.end_views(mb.deal(preset="expert", n=board + 1)[board:], rules="exact")[0], 99)


def test_a_finished_search_overrules_best_and_equal_moves_share_a_rank():
    found = stuck_expert_game(920)
    advice, played = found.guess, judge(found.task, divmod(guess_best(fresh_player(found)), 30))
    assert (advice.reason, round(advice.win_chance, 4), round(played.win_chance, 4)) == ("endgame", 0.4405, 0.3964)
    assert [move.rank for move in advice.runners_up] == [1, 3, 4] and played.rank > 4
    assert advice.runners_up[0].win_chance == advice.win_chance
    assert judge(found.task, advice.runners_up[0].cell) == advice.runners_up[0]


@pytest.mark.parametrize("work", [3_000, 300_000])
def test_a_search_of_rivals_that_is_cut_short_spoils_no_figure(work, monkeypatch):
    found = stuck_expert_game(920)
    cells = sorted(naive.cells_of((found.view < 0) & ~found.mines))[::5]
    wins = [judge(found.task, cell).win_chance for cell in cells]
    monkeypatch.setattr("minebatch.player.solving.advice._RIVALS_WORK", work)
    assert [judge(found.task, cell).win_chance for cell in cells] == wins and None not in wins


def test_without_a_finished_search_the_advice_is_the_move_of_best(monkeypatch):
    monkeypatch.setattr("minebatch.player.solving.advice._MOVE_WORK", 1000)
    found = stuck_expert_game(920)
    assert found.guess.cell == divmod(guess_best(fresh_player(found)), 30)
    assert {move.win_chance for move in (found.guess, *found.guess.runners_up)} == {None}


def test_a_move_depends_on_the_position_alone():
    """A player that has played on other boards, on either engine, moves as one that has seen nothing else."""
    boards, turns = mb.deal(n=25, seed=3, **CLASSIC), []
    drop_pooled()
    log = guess_log(boards, threads=1)
    assert np.array_equal(guess_log(boards, engine="clue")[["cell", "reason"]], log[["cell", "reason"]])
    moves = iter(log["cell"].tolist())
    mb.play(boards, guess=lambda turn: turns.append(turn) or divmod(next(moves), 30), threads=1)
    assert [guess_best(fresh_player(mb.solve(turn.view, 99))) for turn in turns] == log["cell"].tolist()
    assert {REASONS[reason] for reason in log["reason"][log["opened"] > 100]} >= {"sealed", "endgame", "lookahead"}


def test_advice_is_still_a_tuple_of_five():
    advice = mb.solve(np.pad([[1]], (0, 8), constant_values=-1), 10).guess
    assert advice == mb.Advice(*advice) == tuple(advice._asdict().values())
    assert advice._fields == ("cell", "risk", "safest", "safest_risk", "win_chance")
    copy = pickle.loads(pickle.dumps(advice))
    assert (copy.reason, copy.why, copy.runners_up) == ("lookahead", advice.why, advice.runners_up)
    assert [move.rank for move in advice.runners_up] == sorted(move.rank for move in advice.runners_up)
    assert len({advice.cell, *(move.cell for move in advice.runners_up)}) == 4


def test_without_a_total_the_advice_is_the_safest_cell():
    found = mb.solve(parse("1...", "....", "...."), density=0.4)
    advice = found.guess
    assert (advice.cell, advice.risk, advice.reason) == (advice.safest, pytest.approx(1 / 3), "safest")
    assert judge(found.task, (2, 3)) == ((2, 3), 0.4, None, None, 4)
    assert judge(found.task, (0, 0)) is judge(found.task, (0, 4)) is None


@pytest.mark.parametrize(
    ("shape", "mines", "cell", "work"), [((3, 4), 4, 1, 215_016), ((1, 12), 4, 2, 218_470), ((4, 4), 3, 0, 152_970)]
)
def test_the_endgame_counts_its_work_as_version_2_does(shape, mines, cell, work):
    """A few games in 100,000 run out of work, so another count would change games that no short test plays."""
    best = fresh_player(mb.solve(np.full(shape, -1), mines))
    assert (guess_best(best), best.endgame_work - best.region.search.work_left) == (cell, work)

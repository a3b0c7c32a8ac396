import json
from pathlib import Path

import naive
import pytest
from samples import ROOT, parse

import minebatch as mb

EXAMPLES = ROOT / "docs/examples"


def test_a_move_is_judged_as_perfect_play_would():
    view = parse("...", ".2.", "...")
    wins = naive.perfect_play(view, 2)
    for cell, chance in wins.items():
        move = mb.solve(view, 2, move=cell).move
        assert (move.cell, move.risk, move.win_chance) == (cell, pytest.approx(0.25), pytest.approx(float(chance)))
        assert move.rank == 1 + sum(other > chance for other in wins.values())


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("position.mine --move 0,3", "(0,3) is safe."),
        ("position.mine --move 2,5 --rules saturation", "(2,5) is a mine."),
        ("position.mine --move 0,2", "(0,2), at a risk of 50%. There is no need to guess: (0,3) is safe."),
        ("guess.mine --move 0,2", "wins 79.17%. It is the recommended guess."),
        ("guess.mine --move 0,1 --density 0.2", "It is as good as the recommended guess."),
    ],
)
def test_the_verdict_on_a_move(cli, flags, words):
    (line,) = [line for line in cli(f"solve '{EXAMPLES}'/{flags}")[1].splitlines() if line.startswith("Your move")]
    assert line.endswith(words)


@pytest.mark.parametrize(
    ("move", "headings"),
    [
        ("0,1", "Your move: (0,1)/Recommended guess: (0,2)/Safest cell: (0,0)/Runner-up: (2,2)"),
        ("0,2", "Your move: (0,2)/Safest cell: (0,0)/Runner-up: (0,1)/Runner-up: (2,2)"),
        ("0,0", "Your move and safest cell: (0,0)/Recommended guess: (0,2)/Runner-up: (0,1)/Runner-up: (2,2)"),
    ],
)
def test_each_guess_stands_under_one_heading(cli, move, headings):
    lines = cli(f"solve '{EXAMPLES}'/guess.mine --move {move}")[1].splitlines()
    assert [line.partition(", at")[0] for line in lines if ", at a risk" in line] == headings.split("/")


@pytest.mark.parametrize(
    ("flags", "message"),
    [("1,1", "open already"), ("4,0", "off the 5x4 board"), ("-1,0", "off the"), ("a1", "cannot read --move"),
     ("0,0 --rules overlap", "its risk needs"), ("1,1 --hint", "open already")],
)  # fmt: skip
def test_a_move_that_cannot_be_judged_is_refused(cli, flags, message):
    status, _, error = cli(f"solve '{EXAMPLES}'/guess.mine --move {flags}")
    assert status == 2 and message in error


def test_a_forced_guess_beside_a_safer_cell_comes_with_its_reason(cli):
    Path("pair.mine").write_text("40x2x8\n" + "H3H4" + "H" * 36 + "\nH3H4" + "H" * 36 + "\n")
    out = cli("solve pair.mine")[1]
    answer = json.loads(cli("solve pair.mine --move 0,20 --json")[1])
    guess = answer["guess"]
    assert guess["risk"] == pytest.approx(0.5) and guess["safest_risk"] < 0.1
    assert guess["reason"] in ("sealed", "fifty_fifty") and f"recommended: {guess['why']}\n" in out and "50/50" in out
    others = {tuple(guess["safest"]), *(tuple(move["cell"]) for move in guess["runners_up"])}
    assert guess["runners_up"] and out.count("Runner-up: ") == len(others) - 1
    assert all(out.count(f": ({row},{col}), at a risk") == 1 for row, col in others)
    assert answer["move"]["cell"] == [0, 20] and answer["move"]["rank"] > 1


def test_a_game_gives_the_reasons_of_best(cli):
    games = mb.play(mb.deal(preset="beginner", mines=20, n=3), guess="best", explain=True)
    board, steps = next((game.board, game.steps) for game in games.itertuples() if game.guesses)
    out = cli(f"play --preset beginner --mines 20 --board {board} --guess best --explain")[1]
    reasons = [line[5:] for line in out.splitlines() if line.startswith("#    ")]
    assert reasons == [step.why for step in steps if step.rule == "guess"]

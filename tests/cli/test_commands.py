import io
import json
import sys
from pathlib import Path

import pandas as pd
import pytest
from samples import ROOT

import minebatch as mb

EXAMPLES = ROOT / "docs/examples"


def test_the_main_job(cli):
    status, out, _ = cli("--size 30x16 --mines 99 --n 20k")
    row = pd.read_parquet("results/summary.parquet").iloc[0]
    assert (status, row.n) == (0, 20_000)
    assert f"{row.win_rate:.2%}" in out
    assert f"{100 * row.ci_low:.2f} to {row.ci_high:.2%}" in out
    assert "boards/s" in out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--size big", "WIDTHxHEIGHT"),
        ("--size 5000x10 --mines 1", "1 to 4096"),
        ("--size 4x4 --mines 8", "holds 0 to 7"),
        ("--size 4x4 --mines 13 --start corner", "holds 0 to 12"),
        ("--size 4x4 --mines 8 --start all", "holds 0 to 7"),
        ("--size 12x12", "--mines or --density"),
        ("--mines -3", "--mines must be"),
        ("--mines 5 --density 0.1", "give one of them"),
        ("--size 9x9 --preset expert", "give one of them"),
        ("--density 20", "from 0 to 1"),
        ("--density 0.3:0.1:0.1", "rising"),
        ("--density 0:1:1e-40", "100,000 combinations"),
        ("--size 4096x4096 --mines 5 --start all", "100,000 combinations"),
        ("--mines 1:400 --seed 0:300", "100,000 combinations"),
        ("--start 16,0", "rows are 0 to 15"),
        ("--start -1,0", "rows are 0 to 15"),
        ("--n 0", "--n must be"),
        ("--n 1.5", "--n must be"),
        ("--n nan", "--n"),
        ("--ci 0", "--ci must be"),
        ("--seed -1", "--seed must be"),
        ("--seed random --resume", "seed that the run reported"),
        ("--threads 0", "--threads must be"),
        ("--rules magic", "saturation"),
        ("--guess best --rules overlap", "'exact'"),
        ("--size 2000x2000 --mines 9 --engine clue", "1024x1024"),
        ("--size 2x9 --mines 1 --topology torus", "at least 3"),
        ("generate --size 9x2 --mines 1 --topology torus", "at least 3"),
        ("--guess best --no-total", "needs the mine total"),
        ("--guess best --placement independent --density 0.1", "needs the mine total"),
        ("--placement independent", "needs --density"),
        ("--placement independent --mines 10", "needs --density"),
        ("--out .", "folder"),
        (f"--out {EXAMPLES}/layout.txt/s.parquet", "not a folder"),
        ("--out r/s.parquet --records r", "lies in"),
        ("--colour red", "--colour"),
        ("simulated", "unknown command"),
        ("play", "nothing to play"),
        ("play missing.txt", "missing.txt"),
        (f"play {EXAMPLES}/layout.txt --mines 3", "one or the other"),
        (f"play {EXAMPLES}/position.mine", "solve"),
        (f"solve {EXAMPLES}/layout.txt", "play"),
        (f"solve {EXAMPLES}/position.mine --mines 80", "does not fit"),
        (f"solve {EXAMPLES}/position.mine --image x.bmp", ".png"),
        ("generate --grade exact --rules zero", "only one of"),
        ("generate --bbbv 9:1", "LOW:HIGH"),
        ("generate --size 300x9 --mines 9 --out b.mbf", "255"),
        ("plot missing.parquet", "missing.parquet"),
    ],
)
def test_bad_input_gets_one_line_and_touches_nothing(cli, line, cause):
    status, out, message = cli(line)
    assert (status, out, message.count("\n")) == (2, "", 1)
    assert cause in message
    assert not list(Path().iterdir())


def test_the_worked_example_prints_its_answer(cli):
    assert cli(f"play '{EXAMPLES}'/layout.txt --start 8,8")[:2] == (0, (EXAMPLES / "answer.txt").read_text("utf-8"))
    game = json.loads(cli(f"play '{EXAMPLES}'/layout.txt --start 8,8 --rules zero --json")[1])
    assert {"width": 10, "height": 10, "mines": 10, "start": [8, 8], "won": False, "opened": 47}.items() <= game.items()


@pytest.mark.parametrize("flags", ["", "--explain", "--rules zero"])
def test_solve_reads_what_play_prints(cli, monkeypatch, flags):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(cli(f"play --board 3 {flags}")[1].encode())))
    answer = json.loads(cli("solve - --mines 99 --json")[1])
    found = mb.solve(mb.end_views(board=3, rules="zero" if "zero" in flags else None)[0], 99)
    assert answer["safe"] == [[row, col] for row in range(16) for col in range(30) if found.safe[row, col]] != []
    assert answer["probability"][0][0] == found.probability[0, 0]
    assert (answer["probability"][8][15], answer["complete"]) == (None, True)


def test_a_stuck_game_names_the_weakest_rung_that_gets_further(cli):
    rungs, lines = ["subtraction", "overlap", "exact"], set()
    games = [mb.play(mb.deal(preset="intermediate", n=60), rules=rung) for rung in rungs]
    for board in games[0].index[~games[0]["won"]]:
        ends = {rung: table.loc[board] for rung, table in zip(rungs, games, strict=True)}
        further = [rung for rung in rungs if ends[rung].opened > ends["subtraction"].opened]
        line = "no rung would go on without a --guess"
        if further:
            line = f"--rules {further[0]} would {'win' if ends[further[0]].won else 'go on'}"
        assert cli(f"play --preset intermediate --board {board}")[2].endswith(f"; {line}\n")
        lines.add(line)
    assert len(lines) >= 4


def test_solve_points_out_a_wrong_flag_and_recommends_a_guess(cli):
    Path("flag.mine").write_text("4x2x2\nHHFH\n11HH\n")
    assert "Wrong flags, on cells that are safe: (0,2)" in cli("solve flag.mine")[1]
    Path("guess.mine").write_text("5x4x5\nHHHHH\nH1HHH\nH3HHH\nHHHHH\n")
    out = cli("solve guess.mine --image guess.png")[1]
    assert "Recommended guess: (0,2)" in out
    assert "wins 79.17%" in out
    assert Path("guess.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("terminal", "no_color", "coloured"), [(True, "", True), (True, "1", False), (False, "", False)]
)
def test_colour_is_only_for_a_terminal(cli, monkeypatch, terminal, no_color, coloured):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    monkeypatch.setenv("NO_COLOR", no_color)
    assert ("\x1b[" in cli(f"solve '{EXAMPLES}'/position.mine")[1]) == coloured


def test_generated_boards_are_played_as_a_batch_and_not_overwritten(cli):
    assert cli("generate --n 7 --out b.parquet")[0] == 0
    assert "won 7 of 7" in cli("play b.parquet --rules overlap")[1]
    assert cli("generate --out b.parquet")[0] == 2
    assert cli("generate --out b.parquet --force")[0] == 0
    assert len(mb.read("b.parquet")) == 1


@pytest.mark.parametrize("format", ["table", "grid", "tatham", "pttacg"])
def test_generated_text_is_won_from_its_own_start(cli, format):
    status, out, message = cli(f"generate --preset beginner --start 6,2 --n 40 --seed 1 --format {format}")
    assert status == 0 and "cannot hold" not in message
    Path("boards").write_text(out)
    games = json.loads(cli("play boards --rules overlap --json")[1])
    assert [(game["start"], game["won"]) for game in games] == [([6, 2], True)] * 40


def test_a_format_without_a_start_cell_says_so(cli):
    status, _, message = cli("generate --preset beginner --seed 1 --out board.mbf")
    assert status == 0 and "--start 4,4" in message


def test_profile_prints_stages_and_stores_nothing(cli):
    out = cli("profile --n 1000")[1]
    assert all(stage in out for stage in ("dealing", "saturation sweeps", "far subtraction sweeps", "sums"))
    assert not list(Path().iterdir())

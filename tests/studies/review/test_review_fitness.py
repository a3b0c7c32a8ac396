"""A replay is reviewed as it was played, or not at all."""

import json
import re
import subprocess
from functools import partial
from pathlib import Path

import naive
import numpy as np
import pytest
from replay_samples import avf, evf, evfs, layout_of, mvf, rawvf, rmv
from samples import ROOT

import minebatch as mb
from minebatch.display.diagram import CHANCE
from minebatch.formats.replays import _LEAST_TOOLLIB, recordings_of
from minebatch.studies.review.judging import has_usual_odds, require_reviewable

BOARD = layout_of("..*. .... ....")
START = [("open", 2, 0)]  # It leaves (0,2) and (0,3) hidden.
WON, LOST = [*START, ("open", 0, 3)], [*START, ("open", 0, 2)]
GUESSY = layout_of(".... .*.. ...* ....")
GUESSES = [("open", 0, 0), ("open", 0, 1), ("open", 3, 0), ("open", 0, 3)]
WRITERS = {"avf": avf, "evf": evf, "mvf": mvf, "rmv": rmv, "2.rmv": partial(rmv, version=2)}


@pytest.fixture
def games(tmp_path):
    return lambda content, suffix="": recordings_of(content, suffix, str(tmp_path))


def refusal(game):
    try:
        require_reviewable(game)
    except ValueError as error:
        return str(error)
    return ""


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("marks", [False, True])
def test_question_marks_are_followed_in_every_binary_format(games, kind, marks):
    """Three right clicks leave the mine clear with question marks, and flagged without."""
    clicks = [*START, *[("flag", 0, 2)] * 3, ("chord", 1, 3)]
    (game,) = games(WRITERS[kind](BOARD, clicks, won=not marks, marks=marks), f".{kind[-3:]}")
    assert (game.ending, game.clicks, refusal(game)) == ("unfinished" if marks else "won", 5, "")


def played(layout, clicks, marks, left_chords):
    """Play by the rules alone. Give the moves, the open cells, and the clicks from the first move on."""
    mines, opened, right_clicks, moves, count = naive.cells_of(layout), set(), {}, [], 0
    for action, *place in clicks:
        cell = tuple(place)
        flags = {other for other, n in right_clicks.items() if n % (2 + marks) == 1}
        near, waiting = naive.around(layout.shape, cell), set()
        if action == "flag" and cell not in opened:
            right_clicks[cell] = right_clicks.get(cell, 0) + 1
        elif cell in opened and (action == "chord" or (action == "open" and left_chords)):
            waiting = near - flags - opened if len(near & flags) == len(near & mines) else set()
        elif action == "open":
            waiting = {cell} - flags - opened
        moves += [("chord" if cell in opened else "open", cell)] * bool(waiting)
        count += bool(moves)
        is_lost, waiting = bool(waiting & mines), waiting - mines
        while waiting:
            opened.add(cell := waiting.pop())
            waiting |= set() if naive.clue(layout, cell) else naive.around(layout.shape, cell) - opened - flags
        if is_lost or len(opened | mines) == layout.size:
            break
    return moves, opened, count


@pytest.mark.parametrize(("marks", "left_chords"), [(False, False), (True, False), (False, True), (True, True)])
def test_random_clicks_have_the_effect_that_the_rules_give(games, marks, left_chords):
    random, samples = np.random.default_rng(0), []
    for _ in range(200):
        layout = random.permutation(np.arange(9) < 2).reshape(3, 3)
        actions = random.choice(["open", "flag", "chord"], 40, p=[0.3, 0.55, 0.15]).tolist()
        samples.append((layout, [(action, *random.integers(3, size=2).tolist()) for action in actions]))
    header = {"Marks": "On" if marks else "Off", "SuperClick": "On" if left_chords else "Off"}
    found = games(b"".join(rawvf(*sample, **header) for sample in samples))
    if not left_chords:
        found += games(evfs(*(evf(*sample, marks=marks) for sample in samples)))
    for sample, game in zip(samples * (2 - left_chords), found, strict=True):
        moves, opened, count = played(*sample, marks, left_chords)
        assert [(move.action, move.cell) for move in game.moves] == moves
        assert naive.cells_of(game.opened_by < len(moves)) == opened
        clicks_before = round(2 * game.moves[0].time) if moves else 40  # These count only while a mark is left.
        assert count <= game.clicks <= count + clicks_before
    assert sum(move.action == "chord" for game in found for move in game.moves) > 20


def test_each_mode_has_risks_or_has_none_or_is_refused(games):
    def treatment(game):
        if "mode" in refusal(game):
            return "refused"
        return "risks" if has_usual_odds(game) else "no risks"

    numbered = games(evfs(*(evf(BOARD, WON, won=True, mode=mode) for mode in [*range(18), 65535])))
    expected = ["risks", "no risks", "refused", "risks", "risks", *["no risks"] * 6, *["refused"] * 8]
    assert list(map(treatment, numbered)) == expected
    names = {"Classic": "risks", "Density": "risks", "": "risks", "cheat": "refused", "mean openings": "refused"}
    names |= dict.fromkeys(["UPK", "ng", "No Guess", "lucky"], "no risks")
    named = games(b"".join(rawvf(BOARD, WON, Mode=name) for name in names) + rawvf(BOARD, WON, Level="Evil"))
    assert list(map(treatment, named)) == [*names.values(), "no risks"]
    assert games(rmv(BOARD, WON, won=True, mode=1))[0].mode == "upk"


@pytest.mark.filterwarnings("error")
def test_a_mode_that_changes_the_odds_keeps_the_verdicts_and_has_no_chances(cli):
    Path("both.evfs").write_bytes(evfs(evf(GUESSY, GUESSES), evf(GUESSY, GUESSES, mode=10)))
    usual, lucky = (moves.reset_index() for _, moves in mb.review("both.evfs").groupby("game"))
    assert lucky[["verdict", "rule", "missed"]].equals(usual[["verdict", "rule", "missed"]])
    guesses = lucky[usual["risk"] > 0]
    assert len(guesses) and guesses.filter(regex="risk|chance|advised").isna().all(axis=None)
    summary = json.loads(cli("review both.evfs --summary --json")[1])
    assert [(game["mode"], game["survival"] is None) for game in summary] == [("classic", False), ("lucky", True)]
    for number, has_chances in enumerate([True, False]):
        status, out, _ = cli(f"review both.evfs --game {number} --html {number}.html")
        page = Path(f"{number}.html").read_text("utf-8")
        frames = json.JSONDecoder().raw_decode(page, page.index('{"title"'))[0]["frames"]
        shown = {mark for frame in frames for _, _, mark in frame["changes"]}
        assert (status, "%" in out, max(shown) >= CHANCE) == (0, has_chances, has_chances)
    assert "a forced guess." in out and "the mode 'lucky' changes the odds" in out


@pytest.mark.parametrize("kind", ["evf", "mvf", "rmv"])
def test_a_binary_replay_that_ends_otherwise_than_it_states_is_refused(games, kind):
    for clicks, won, cause in (LOST, True, "as won, .* ends lost"), (WON, False, "as not won, .* ends won"):
        assert re.search(cause, refusal(games(WRITERS[kind](BOARD, clicks, won=won), f".{kind}")[0]))


def test_a_rawvf_game_must_end_as_it_states(games):
    endings = {"won": WON, "lost": LOST, "unfinished": START}
    statements = [({"Status": "Won"}, b"", "won"), ({"Status": "lost"}, b"", "lost"), ({}, b"0.500 won\n", "won")]
    statements += [({}, b"boom\n", "lost"), ({}, b"0.5 blast\n", "lost"), ({}, b"nonstandard\n", "unfinished")]
    for ending, clicks in endings.items():
        found = games(b"".join(rawvf(BOARD, clicks, **header) + event for header, event, _ in statements))
        assert [not refusal(game) for game in found] == [stated == ending for _, _, stated in statements]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("games.evfs", evfs(evf(BOARD, WON, won=True), evf(BOARD, LOST, won=True), evf(BOARD[::-1], [("open", 2, 2)]))),
        (
            "games.rawvf",
            b"Description:\n".join(
                [rawvf(BOARD, WON), rawvf(BOARD, LOST, Status="won"), rawvf(BOARD[::-1], [("open", 2, 2)])]
            ),
        ),
    ],
    ids=["evfs", "rawvf"],
)
def test_each_game_of_a_file_is_played_on_its_own_board(cli, name, content):
    Path(name).write_bytes(content)
    status, out, messages = cli(f"review {name} --summary --json --quiet")
    assert [(game["game"], game["ending"]) for game in json.loads(out)] == [(0, "won"), (2, "lost")]
    assert (status, messages.count("\n"), f"{name}, game 1: the file gives the result" in messages) == (0, 1, True)
    for flags, cause in ("--game 1", "ends lost"), ("--game 3", "from 0 to 2"), ("--html a.html", "one with --game"):
        status, _, messages = cli(f"review {name} {flags}")
        assert (status, cause in messages) == (2, True)
    assert np.array_equal(mb.read(name), [BOARD, BOARD, BOARD[::-1]]) and mb.read(name, board=2).start == (2, 2)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (b"Board:\n0000\n*000\n0000\nEvents:\n1.000 lr (8 8)\n", "line 11: a second board"),
        (b"reset 3 1\n", "line 11: the board is reset"),
        (b"1.000 reset\n", "line 11: the board is reset"),
        (b"Description:\nWidth: 4\n", "line 12: .* no line 'Board:'"),
    ],
)
def test_a_rawvf_board_that_changes_is_refused(tmp_path, more, cause):
    (path := tmp_path / "game.rawvf").write_bytes(rawvf(BOARD, START) + more)
    for read in mb.review, mb.read:
        with pytest.raises(ValueError, match=cause):
            read(path)


def test_time_may_not_run_backwards(games):
    clicks = [("flag", 0, 2), *WON]
    with pytest.raises(ValueError, match=r"line 13: the time runs backwards, from 0\.5 to 0\.25"):
        games(rawvf(BOARD, clicks).replace(b"1.000", b"0.250"))
    assert "backwards" in refusal(games(evf(BOARD, clicks, won=True).replace((1000).to_bytes(3), bytes(3)))[0])
    (early,) = games(rawvf(BOARD, clicks).replace(b"0.500 lc", b"-0.120 lc"))  # pressed before the clock started
    assert (early.seconds, refusal(early)) == (0.5, "")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"ms_toollib-1.4.19.dist-info/METADATA": "Name: ms_toollib\nVersion: 1.4.19\n"}, "1.4.19 is too old"),
        ({"ms_toollib.py": "class EvfVideo: pass"}, "too old or broken"),
        ({"ms_toollib.py": "raise ImportError"}, "too old or broken"),
    ],
)
def test_an_unfit_ms_toollib_is_blamed_and_not_the_file(cli, tmp_path, monkeypatch, files, cause):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    Path("game.evf").write_bytes(evf(BOARD, LOST))
    for command in "review", "play":
        status, _, message = cli(f"{command} game.evf")
        assert (status, cause in message, "--upgrade" in message, "damaged" in message) == (2, True, True, False)
    assert "ms-toollib>={}.{}.{}".format(*_LEAST_TOOLLIB) in (ROOT / "pyproject.toml").read_text("utf-8")


def test_ms_toollib_is_found_where_only_this_process_looks(games, monkeypatch):
    run = subprocess.run  # With -I and -S, a child knows of no installed package.
    monkeypatch.setattr(subprocess, "run", lambda command, **more: run([command[0], "-IS", *command[1:]], **more))
    assert games(evf(BOARD, LOST))[0].ending == "lost"

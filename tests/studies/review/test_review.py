import json
import re
import tempfile
from pathlib import Path

import naive
import numpy as np
import pandas as pd
import pytest
from replay_samples import evf, evfs, layout_of, rawvf
from samples import ROOT, parse

import minebatch as mb
from minebatch.player.solving.hints import hint_steps

EXAMPLE = ROOT / "docs/examples/game.rawvf"
SMALL = layout_of(".... .*.. ...* ....")
# A wrong flag, and a chord that trusts it.
LOST = [("open", 0, 0), ("flag", 0, 1), ("chord", 0, 0)]


def saved(folder, name, content):
    (folder / name).write_bytes(content)
    return folder / name


def named_cells(text):
    return [(int(row), int(col)) for row, col in re.findall(r"\((\d+),(\d+)\)", text)]


def lucky_game(seed):
    """A won game of opens and chords at random, and for each move the view before it and the cells that it opens."""
    random = np.random.default_rng(seed)
    layout = random.permutation(np.arange(16) < 4).reshape(4, 4)
    mines, opened, flagged, clicks, moves = naive.cells_of(layout), set(), set(), [], []
    while len(opened) < 12:
        cell = tuple(random.choice(np.argwhere(~layout)).tolist())
        near = naive.around(layout.shape, cell)
        if waiting := sorted(near - mines - opened) if cell in opened else [cell]:
            flags = sorted(near & mines - flagged) if cell in opened else []
            clicks += [*(("flag", *flag) for flag in flags), ("chord" if cell in opened else "open", *cell)]
            moves.append((naive.view_of(layout, opened), set(waiting)))
            flagged.update(flags)
        while waiting:
            opened.add(cell := waiting.pop())
            waiting += [] if naive.clue(layout, cell) else naive.around(layout.shape, cell) - opened
    return layout, clicks, moves


@pytest.mark.parametrize("seed", range(8))
def test_risks_and_verdicts_are_those_of_enumeration_in_either_format(tmp_path, seed):
    layout, clicks, moves = lucky_game(seed)
    saved(tmp_path, "a.evf", evf(layout, clicks, won=True))
    saved(tmp_path, "b.rawvf", rawvf(layout, clicks))
    binary, text = (game.drop(columns="file").reset_index(drop=True) for _, game in mb.review(tmp_path).groupby("file"))
    pd.testing.assert_frame_equal(binary, text)
    assert list(zip(text["action"], text["row"], text["col"], strict=True)) == [c for c in clicks if c[0] != "flag"]
    assert (text["verdict"][0], text["risk"][0], text["fatal"].any()) == ("start", 0, False)
    for row, (view, targets) in zip(text[1:].itertuples(), moves[1:], strict=True):
        layouts = naive.layouts_fitting(view, 4)
        risk = np.mean([bool(mines & targets) for mines in layouts])
        lowest = min(np.mean([cell in mines for mines in layouts]) for cell in naive.cells_of(view < 0))
        assert (row.risk, row.lowest_risk) == pytest.approx((risk, lowest))
        assert row.verdict == ("safe" if not risk else "forced" if lowest else "avoidable")
        assert pd.isna(row.rule) == pd.notna(row.advised_row) == (row.verdict == "forced")
        assert pd.notna(row.missed) == (row.verdict == "avoidable")
        if row.verdict == "avoidable":
            assert row.rule == max((step.rule for step in mb.hint(view, 4)), key=naive.RUNGS.index)
            assert f"{row.rule}: " in row.missed
            last_safe = set(named_cells(row.missed.rpartition("Safe:")[2].partition(".")[0]))
            assert last_safe and not any(mines & last_safe for mines in layouts)
        elif row.verdict == "forced":
            found = mb.solve(view, 4, move=min(targets))
            assert (row.advised_row, row.advised_col) == found.guess.cell
            assert row.advised_win_chance == pytest.approx(found.guess.win_chance or np.nan, nan_ok=True)
            if len(targets) == 1 and found.guess.win_chance:
                assert row.win_chance == found.move.win_chance


def test_a_move_is_given_the_weakest_rung_and_a_pattern_its_name(tmp_path):
    layout = layout_of("...*... ....... *...*.. *.*.... ......* .....*.")
    clicks = [("open", *cell) for cell in [(0, 0), (2, 2), (1, 3), (2, 3)]]
    table = mb.review(saved(tmp_path, "game.rawvf", rawvf(layout, clicks)))
    assert table["verdict"].tolist() == ["start", "safe", "avoidable", "safe"]
    assert table["rule"].tolist()[1:] == ["subtraction", "subtraction", "saturation"]
    assert table["pattern"].dropna().to_dict() == {1: "1-1", 2: "hole"} and "pattern hole" in table["missed"][2]


def test_the_patterns_are_added_up_over_all_the_games(cli, tmp_path):
    layout = layout_of("...*... ....... *...*.. *.*.... ......* .....*.")
    clicks = [("open", *cell) for cell in [(0, 0), (2, 2), (1, 3), (2, 3)]]
    for name, flags in ("a", 0), ("b", 2), ("c", 10):  # Each flag takes half a second.
        saved(tmp_path, f"{name}.rawvf", rawvf(layout, clicks[:1] + [("flag", 5, 5)] * flags + clicks[1:]))
    status, out, _ = cli("review . --by pattern --json")
    assert [tuple(row.values()) for row in json.loads(out)] == [
        ("zero", None, None, 0, 0),
        ("saturation", None, 0.5, 3, 0),
        ("subtraction", None, None, 0, 0),
        ("subtraction", "1-1", 1.5, 3, 0),
        ("subtraction", "hole", None, 0, 3),
        ("overlap", None, None, 0, 0),
        ("exact", None, None, 0, 0),
    ]
    assert status == 0 and list(json.loads(out)[0]) == ["rule", "pattern", "seconds", "used", "missed"]
    for flags, cause in ("--by rung", "choose from game, pattern"), ("--by pattern --summary", "leave one out"):
        assert cause in cli(f"review . {flags}")[2]


def test_a_pattern_that_takes_counting_has_its_name():
    (step,) = mb.hint(parse(".....", ".312.", ".101.", ".212.", "....."), cell=(0, 0))
    assert (step.rule, step.pattern) == ("exact", "1-3-1")


@pytest.mark.parametrize("rung", naive.RUNGS[1:])
def test_of_equally_simple_deductions_the_nearest_is_shown(rung):
    """Two mirror images of a stuck position stand side by side, so every deduction has a twin."""
    below = naive.RUNGS[naive.RUNGS.index(rung) - 1]
    views = mb.end_views(mb.deal(size="9x9", mines=14, n=150), rules=below)
    padded = (np.pad(view, ((0, 0), (0, 3)), constant_values=-1) for view in views if (view[:, -1] < 0).all())
    solved = (mb.solve(np.hstack([view, view[:, ::-1]]), rules=rung) for view in padded)
    found = [one for one in solved if one.safe.any()][:4]
    for one in found:
        left, right = (hint_steps(one.task, (4, col)) for col in (0, 23))
        assert left[-1].safe[0][1] < 12 <= right[-1].safe[0][1]
        assert rung == "exact" or len(left) == len(right) == len(hint_steps(one.task))
    assert found


@pytest.mark.parametrize("seed", range(1, 4))
def test_the_proof_of_any_cell_decides_it_by_the_lowest_rung(seed):
    layout = np.asarray(board := mb.deal(size="9x9", mines=16, seed=seed))[0]
    view, proved = mb.end_views(board, rules="zero")[0], set()
    for rung in naive.RUNGS:
        found = mb.solve(view, 16, rules=rung)
        for cell in naive.cells_of(found.safe | found.mines) - proved:
            steps = hint_steps(found.task, cell, [cell])
            assert cell in (steps[-1].mines if layout[cell] else steps[-1].safe)
            assert max((step.rule for step in steps), key=naive.RUNGS.index) == rung
            proved.add(cell)
    assert len(proved) > 5


@pytest.mark.parametrize(
    ("picture", "clicks", "lesson"),
    [
        ("...*. ..... ....*", [("open", 2, 0), ("open", 0, 3)], "Mines: (0,3)"),
        ("..*.. ...*.", [("open", 0, 0), ("open", 1, 2), ("open", 0, 2)], "Mines: (0,2)"),  # No cell is safe.
        ("...*. ..... ...*.", [("open", 2, 0), ("flag", 1, 3), ("chord", 0, 2)], "Mines: (0,3)"),
        ("... ... .*. ..*", [("flag", 0, 1), ("open", 0, 0), ("chord", 1, 0)], "Safe: (0,1)"),
    ],
)
def test_a_move_that_had_to_hit_a_mine_is_told_why(cli, tmp_path, picture, clicks, lesson):
    path = saved(tmp_path, "game.rawvf", rawvf(layout_of(picture), clicks))
    move, out = mb.review(path).iloc[-1], cli("review game.rawvf")[1]
    assert (move["verdict"], move["risk"]) == ("avoidable", 1) and lesson in move["missed"]
    assert "which the clues prove fatal" in out and "100%" not in out and "fewest" not in out


def test_a_first_click_on_a_mine_was_a_risk(cli, tmp_path):
    path = saved(tmp_path, "game.rawvf", rawvf(SMALL, [("open", 1, 1)]))
    assert mb.review(path)[["verdict", "risk", "fatal"]].values.tolist() == [["start", 2 / 16, True]]
    assert mb.review(path, summary=True)["survival"].tolist() == [14 / 16]
    assert "surviving the first click: 87.5%" in cli("review game.rawvf --html page.html")[1]


@pytest.mark.parametrize(("name", "write"), [("game.evf", evf), ("game.rawvf", rawvf)])
def test_a_chord_on_a_wrong_flag_is_fatal_and_ends_the_game(tmp_path, name, write):
    path = saved(tmp_path, name, write(SMALL, [*LOST, ("open", 3, 0)]))
    moves, (game,) = mb.review(path), mb.review(path, summary=True).to_dict("records")
    assert (moves["fatal"].tolist(), moves["risk"].tolist()) == ([False, True], pytest.approx([0, 2 / 3]))
    assert (game["ending"], game["clicks"], game["survival"]) == ("lost", 3, pytest.approx(1 / 3))


def test_the_summary():
    assert mb.review(EXAMPLE, summary=True).to_dict("records") == [
        {"file": str(EXAMPLE), "game": 0, "player": "Example", "mode": "classic", "width": 7, "height": 6, "mines": 7}
        | {"size": "7x6", "ending": "won", "time": 5, "efficiency": 1}
        | {"bbbv": 11, "bbbv_solved": 11, "bbbv_per_second": 2.2, "clicks": 11, "fewest_clicks": 7}
        | {"forced": 1, "avoidable": 1, "survival": pytest.approx(0.25)}
    ]


@pytest.mark.parametrize(
    ("clicks", "header", "moves"),
    [
        ([("flag", 0, 0), ("open", 0, 0), ("chord", 0, 2), ("open", 9, 9), ("open", 0, 1)], {}, ["open 0 1"]),
        ([("flag", 0, 0)] * 3 + [("open", 0, 0), ("open", 0, 1)], {"Marks": "Off"}, ["open 0 1"]),
        ([("flag", 0, 0)] * 3 + [("open", 0, 0)], {"Marks": "On"}, ["open 0 0"]),
        ([("mt", 0, 0)] + [("flag", 0, 0)] * 4 + [("open", 0, 0), ("open", 0, 1)], {}, ["open 0 1"]),
        ([("lr", 0, 0), ("flag", 1, 1), ("mc mr", 9, 9), ("sc lr", 0, 0)], {}, ["open 0 0", "chord 0 0"]),
        ([("mc mr", 0, 0), ("open", 0, 0), ("flag", 1, 1), ("mc mr", 0, 0)], {}, ["open 0 0", "chord 0 0"]),
        ([("open", 0, 2)], {"SquareSize": 32}, ["open 0 1"]),
    ],
)
def test_the_habits_of_a_rawvf_mouse(tmp_path, clicks, header, moves):
    path = saved(tmp_path, "game.txt", rawvf(SMALL, clicks, **header))
    table = mb.review(path)
    assert [f"{row.action} {row.row} {row.col}" for row in table.itertuples()] == moves
    assert mb.read(path).start == (table["row"][0], table["col"][0])


def test_each_bad_file_costs_one_line_and_leaves_nothing_behind(cli, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    bad = {
        "cut.evf": (evf(SMALL, LOST)[:-4], "damaged"),
        "cut.avf": (b"\x34\0\0\0\0\x03\x01", "damaged"),
        "cut.mvf": (b"\x11M\0\0\x05\x08\x08", "damaged.*minesweeper-rawvf may convert"),
        "cut.evfs": (evfs(evf(SMALL, LOST))[:-4], "damaged"),
        "none.evfs": (evfs(), "damaged"),
        "cut.rmv": (b"*rmv\0\x01\0\0\0\x20", "damaged"),
        "empty.avf": (b"", "empty"),
        "words.rawvf": (b"no game", "not a replay"),
        "cut.rawvf": (rawvf(SMALL, LOST)[:-3], "line 17: cannot read this event"),
        "clock.rawvf": (rawvf(SMALL, LOST).replace(b"0.500", b"0:00.5"), "line 12: cannot read this event"),
        "marks.rawvf": (rawvf(SMALL, LOST, Marks="maybe"), "line 4: 'maybe' is neither On nor Off"),
        "idle.rawvf": (rawvf(SMALL, [("flag", 0, 0)]), "nothing to review"),
        "cheat.rawvf": (rawvf(SMALL, LOST, SuperFlag="on"), "line 4: the cheat superflag"),
    }
    for name, (content, _) in (bad | {"good.evf": (evf(SMALL, LOST), "")}).items():
        saved(tmp_path, name, content)
    status, out, messages = cli("review . missing.avf --json --quiet")
    assert (status, {move["file"] for move in json.loads(out)}) == (0, {"good.evf"})
    assert len(messages.splitlines()) == len(bad) + 1
    for name, (_, cause) in (bad | {"missing.avf": (b"", "no such file")}).items():
        assert re.search(f"warning: {name}: .*{cause}", messages)
    for line, lines in (
        ("review cut.evf", 1),
        ("play cut.evf", 1),
        ("review cut.evf empty.avf", 3),
        ("review scratch", 1),
    ):
        status, out, messages = cli(line)
        assert (status, out, len(messages.splitlines())) == (2, "", lines)
    assert {path.name for path in tmp_path.rglob("*")} == {*bad, "good.evf", "scratch"}


def test_without_ms_toollib_one_line_says_what_to_install(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("minebatch.formats.replays.find_spec", lambda _: None)
    saved(tmp_path, "game.evf", evf(SMALL, LOST))
    saved(tmp_path, "game.rawvf", rawvf(SMALL, LOST))
    for line in "review .", "play game.evf":
        status, _, message = cli(line)
        assert (status, message.count("\n"), "pip install ms-toollib" in message) == (2, 1, True)
    assert mb.read("game.rawvf").start == (0, 0)


def test_past_the_budget_a_risk_is_null(tmp_path):
    layout, clicks, _ = lucky_game(0)
    with pytest.warns(UserWarning, match="passed its budget"):
        table = mb.review(saved(tmp_path, "game.rawvf", rawvf(layout, clicks)), budget=1, html=tmp_path / "page.html")
    assert table["risk"].isna().any() and table["verdict"].isna().equals(table["risk"].isna())


@pytest.mark.parametrize(("name", "write"), [("game.evf", evf), ("game.rawvf", rawvf), ("unnamed", evf)])
def test_other_commands_take_the_layout_and_the_first_click(cli, tmp_path, name, write):
    boards = mb.read(saved(tmp_path, name, write(SMALL[:3], [("open", 2, 1)])))
    assert np.array_equal(boards, [SMALL[:3]]) and boards.start == (2, 1)
    assert json.loads(cli(f"play {name} --json")[1])["start"] == [2, 1]
    assert mb.clicks(name).equals(mb.clicks(SMALL[:3]))
    assert "play takes layouts" in cli(f"solve {name}")[2]


def test_a_players_name_stays_text(cli, tmp_path):
    saved(tmp_path, "game.evf", evf(SMALL, LOST, player="</script>王\x1b[2J"))
    status, out, _ = cli("review game.evf --html page.html")
    assert status == 0 and "played by </script>王\ufffd[2J\n" in out
    assert "\\u003c/script>" in (page := Path("page.html").read_text("utf-8")) and "</script>王" not in page
    assert cli("review game.evf --summary --out games.parquet")[:2] == (0, "")
    assert pd.read_parquet("games.parquet")["player"].tolist() == ["</script>王\ufffd[2J"]


def test_the_page_has_each_move_what_was_missed_and_the_end(tmp_path):
    table = mb.review(EXAMPLE, html=tmp_path / "page.html", out=tmp_path / "moves.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "moves.parquet"), table)
    page = (tmp_path / "page.html").read_text("utf-8")
    frames = json.JSONDecoder().raw_decode(page, page.index('{"title"'))[0]["frames"]
    assert [frame["heading"] for frame in frames] == [
        *["The first click", "An avoidable guess", *["Missed: one clue, saturation"] * 2, "The outcome"],
        *[*["A safe move"] * 8, "A forced guess", "The outcome", "The game is won"],
    ]
    marks = np.zeros(42, int)
    for first, end, mark in (change for frame in frames for change in frame["changes"]):
        marks[first:end] = mark
    layout = np.asarray(mb.read(EXAMPLE))[0]
    assert np.array_equal(marks[~layout.ravel()], naive.view_of(layout, naive.cells_of(~layout))[~layout])
    with pytest.raises(ValueError, match="one replay"):
        mb.review([EXAMPLE, EXAMPLE], html=tmp_path / "page.html")

import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.image import imread
from samples import parse

import minebatch as mb
from minebatch.display.board_picture import board_figure
from minebatch.display.board_text import board_text
from minebatch.display.diagram import FATAL, LOOKS, WRONG_FLAG, Diagram
from minebatch.display.picture_file import save_diagram
from minebatch.display.solutions import diagram_of
from minebatch.errors import InputError

VIEW = np.array([[0, 1, -1, -1, -2], [-2, -1, -1, -1, -1], [-2, -1, -1, -2, 8]], dtype=np.int8)
CHANCES = np.array([[np.nan, np.nan, 0, 1, 0], [1, 1e-9, 1 - 1e-9, 0.05, 0.125], [0.5, 0.99, np.nan, np.nan, np.nan]])
SOLVED = Diagram.of(VIEW, CHANCES == 0, CHANCES == 1, CHANCES)
SOLVED.outlines[1, 3] = "suggested guess"


def untouched(height, width):
    return Diagram.of(np.full((height, width), -1, dtype=np.int8))


def test_plain_text_tells_every_mark_apart():
    assert board_text(SOLVED).splitlines() == [
        "    0   1   2   3   4",
        "0   0   1   S   *  !F!",
        "1  F*  <1% >99 @5% 13%",
        "2 F50% 99%  .   F   8",
        "",
        "S safe   * mine   n% mine chance   >99 mine chance over 99%   . undecided   F flag   "
        "!F! flag on a safe cell   @ suggested guess",
    ]


def test_expert_text_is_narrow_and_explains_only_its_own_marks():
    lines = board_text(untouched(16, 30)).splitlines()
    assert max(map(len, lines)) <= 125
    assert lines[-1] == ". undecided"


def test_four_digit_labels_stay_apart():
    assert board_text(untouched(1, 1024)).splitlines()[0].split() == [str(col) for col in range(1024)]


def test_colour_adds_nothing_but_escapes():
    coloured = board_text(SOLVED, colour=True)
    bare, escapes = re.subn(r"\x1b\[[0-9;]*m", "", coloured)
    assert escapes >= 2 * VIEW.size
    assert [line.rstrip() for line in bare.splitlines()] == board_text(SOLVED).splitlines()


def test_a_picture_has_each_symbol_on_its_cell():
    figure = board_figure(SOLVED)
    board = figure.axes[0]
    cells = {line.get_label(): line.get_xydata()[:, ::-1].tolist() for line in board.lines}
    expected = {"8": [[2, 4]], "safe": [[0, 2]], "mine": [[0, 3]], "known mine": [[1, 0]], "<1%": [[1, 1]]}
    expected |= {"flag on a safe cell": [[0, 4]], "unproved flag": [[2, 3]], "flag": [[2 - 0.3, -0.32]]}
    assert {symbol: cells[symbol] for symbol in expected} == expected
    assert board.get_ylim() == (2.5, -0.5)
    assert board.patches[0].get_xy()[:-1].mean(axis=0).tolist() == [3, 1]
    meanings = ", ".join(text.get_text() for text in figure.legends[0].get_texts())
    assert meanings == "safe, flag on a safe cell, mine, known mine, undecided, unproved flag, suggested guess"


def test_the_answer_stands_out_more_than_the_mines_even_in_grey():
    grey = {look.meaning: np.dot(to_rgb(look.ground), (0.3, 0.59, 0.11)) for look in LOOKS}
    assert grey["safe"] + 0.3 < grey["mine"] < grey["known mine"] - 0.2


def test_a_picture_marks_the_safest_cell_beside_the_guess():
    found = mb.solve(parse(".....", ".1...", ".3...", "....."), 5)
    patches = board_figure(diagram_of(found)).axes[0].patches
    outlined = {patch.get_label(): tuple(patch.get_xy()[:-1].mean(axis=0)[::-1]) for patch in patches}
    assert outlined == {"suggested guess": found.guess.cell, "safest cell": found.guess.safest}


def test_a_huge_board_loses_no_cell(tmp_path):
    diagram = untouched(1024, 1024)
    diagram.marks[5:-5:7, 5:-5:7] = WRONG_FLAG
    save_diagram(tmp_path / "board.png", diagram)
    board = np.rint(255 * imread(tmp_path / "board.png")[:, :1100, :3]).astype(int) @ [1 << 16, 1 << 8, 1]
    assert (board == int(LOOKS[WRONG_FLAG].ground[1:], 16)).sum() == (diagram.marks == WRONG_FLAG).sum()


def test_the_same_board_gives_the_same_svg(tmp_path):
    for name in ("a.svg", "b.svg"):
        save_diagram(tmp_path / name, untouched(1, 1))
    assert "<svg" in (tmp_path / "a.svg").read_text("utf-8")
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()


def test_a_bad_image_path_is_refused(tmp_path):
    (tmp_path / "folder.png").mkdir()
    with pytest.raises(InputError, match="is a folder"):
        mb.solve([[0]], image=tmp_path / "folder.png")
    with pytest.raises(InputError, match="tell the format"):
        mb.solve([[0]], image=tmp_path / "board.txt")


def tables_of(shown):
    """The text in the cells of each board, without the labels."""
    tables = ElementTree.fromstring(f"<div>{shown._repr_html_()}</div>").iter("table")
    return [[[cell.text or "" for cell in row.iter("td")] for row in table][1:] for table in tables]


def test_a_notebook_shows_positions_and_solutions_as_boards():
    position = mb.Position(parse("..F.", "11.."), 2)
    assert tables_of(position) == [[["", "", "⚑", ""], ["1", "1", "", ""]]]
    assert tables_of(mb.solve(position)) == [[["50%", "50%", "⚑", "50%"], ["1", "1", "✓", "50%"]]]
    assert tables_of(mb.solve([parse("1."), parse("0.")])) == [[["1", "✹"]], [["", "✓"]]]
    assert tables_of(mb.solve(position, hint="exists")) == tables_of(position)


def test_a_notebook_shows_a_few_boards_and_no_huge_one():
    layout = np.arange(12).reshape(3, 4) == 0
    assert tables_of(mb.Boards.from_layouts(layout))[0][2] == ["", "", "", ""]
    assert tables_of(mb.Boards.from_layouts(layout, topology="torus"))[0][2] == ["1", "1", "", "1"]
    many = mb.Boards.from_layouts([layout] * 1000)
    assert len(tables_of(many)) == 6 and "and 994 more" in many._repr_html_()
    assert many[:0]._repr_html_() is None
    assert mb.Boards.from_layouts(np.zeros((200, 200)))._repr_html_() is None


def test_a_lost_game_names_and_draws_its_fatal_cell(cli, tmp_path):
    (tmp_path / "row.txt").write_text("E X E X E\n")
    assert "the fatal cell was (0,1)" in cli("play row.txt --start 0,1")[2]
    assert "fatal" not in cli("play row.txt --start 0,0")[2]
    games = mb.play(mb.deal(preset="expert", n=5), guess="safest", explain=True).query("not won")
    board, (row, col) = games["board"].iloc[0], games["steps"].iloc[0][-1].cell
    assert f"the fatal cell was ({row},{col})" in cli(f"play --board {board} --guess safest --image end.png")[2]
    assert json.loads(cli(f"play --board {board} --guess safest --json")[1])["fatal"] == [row, col]
    pixel = imread(tmp_path / "end.png")[72 + 48 * row + 24, 72 + 48 * col + 6, :3]
    assert np.allclose(pixel, to_rgb(LOOKS[FATAL].ground), atol=0.01)


def test_new_mines_come_before_those_already_flagged(cli, tmp_path):
    (tmp_path / "row.mine").write_text("3x1x2\nF2H\n")
    assert "Mines: (0,2); already flagged: (0,0)\n" in cli("solve row.mine")[1]

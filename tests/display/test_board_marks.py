import re

import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.image import imread

from minebatch.display import board_cells
from minebatch.display.board_figure import board_figure
from minebatch.display.board_image import check_image_path, save_board_image
from minebatch.display.board_text import board_text
from minebatch.display.marks import marks_of
from minebatch.errors import InputError

VIEW = np.array([[0, 1, -1, -1, -2], [-2, -1, -1, -1, -1], [-2, -1, -1, -2, 8]], dtype=np.int8)
CHANCES = np.array([[np.nan, np.nan, 0, 1, 0], [1, 1e-9, 1 - 1e-9, 0.05, 0.125], [0.5, 0.99, np.nan, np.nan, np.nan]])
SOLVED = (VIEW, CHANCES == 0, CHANCES == 1, CHANCES)


def untouched(height, width):
    nothing = np.zeros((height, width), dtype=bool)
    return np.full((height, width), -1, dtype=np.int8), nothing, nothing.copy(), None


def test_plain_text_tells_every_mark_apart():
    assert board_text(*SOLVED, guess=(1, 3)).splitlines() == [
        "    0   1   2   3   4",
        "0   0   1   S   *  !F!",
        "1  F*  <1% >99 @5% 13%",
        "2 F50% 99%  .   F   8",
        "",
        "S safe   * mine   n% mine chance   >99 mine chance over 99%   . undecided   F flag   "
        "!F! flag on a safe cell   @ suggested guess",
    ]


def test_expert_text_is_narrow_and_explains_only_its_own_marks():
    lines = board_text(*untouched(16, 30)).splitlines()
    assert max(map(len, lines)) <= 125
    assert lines[-1] == ". undecided"


def test_four_digit_labels_stay_apart():
    assert board_text(*untouched(1, 1024)).splitlines()[0].split() == [str(col) for col in range(1024)]


def test_colour_adds_nothing_but_escapes():
    coloured = board_text(*SOLVED, colour=True)
    bare, escapes = re.subn(r"\x1b\[[0-9;]*m", "", coloured)
    assert escapes >= 2 * VIEW.size
    assert [line.rstrip() for line in bare.splitlines()] == board_text(*SOLVED).splitlines()


def test_a_picture_has_each_symbol_on_its_cell():
    figure = board_figure(marks_of(*SOLVED), VIEW == -2, (1, 3))
    board = figure.axes[0]
    cells = {line.get_label(): line.get_xydata()[:, ::-1].tolist() for line in board.lines}
    expected = {"8": [[2, 4]], "S": [[0, 2]], "*": [[0, 3], [1, 0]], "wrong flag": [[0, 4]], "<1%": [[1, 1]]}
    assert {symbol: cells[symbol] for symbol in expected} == expected
    assert board.get_ylim() == (2.5, -0.5)
    assert board.patches[0].get_center().tolist() == [3, 1]
    meanings = [text.get_text() for text in figure.legends[0].get_texts()]
    assert meanings == ["open", "safe", "mine", "undecided", "flag on a safe cell", "flag", "suggested guess"]


def test_a_huge_board_loses_no_cell(tmp_path):
    view, safe, mines, _ = untouched(1024, 1024)
    view[5:-5:7, 5:-5:7], safe[5:-5:7, 5:-5:7] = -2, True
    save_board_image(tmp_path / "board.png", view, safe, mines, None)
    board = np.rint(255 * imread(tmp_path / "board.png")[:, :1100, :3]).astype(int) @ [1 << 16, 1 << 8, 1]
    assert (board == int(to_hex(board_cells.WRONG_FLAG_COLOUR)[1:], 16)).sum() == safe.sum()


def test_the_same_board_gives_the_same_svg(tmp_path):
    for name in ("a.svg", "b.svg"):
        save_board_image(tmp_path / name, *untouched(1, 1))
    assert "<svg" in (tmp_path / "a.svg").read_text()
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()


def test_a_bad_image_path_is_refused(tmp_path):
    (tmp_path / "folder.png").mkdir()
    with pytest.raises(InputError, match="is a folder"):
        check_image_path(tmp_path / "folder.png")
    with pytest.raises(InputError, match="picture format"):
        check_image_path(tmp_path / "board.txt")

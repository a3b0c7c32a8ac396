"""The start cell, the topology and independent placement travel in the comments of a grid or a table."""

from dataclasses import replace

import numpy as np
import pytest
from format_samples import MINES, dumped, parse, random_boards

from minebatch.board.boards import Boards
from minebatch.errors import InputError

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.mark.parametrize("format", ["table", "grid"])
@pytest.mark.parametrize("starts", [[[2, 0]], [[2, 0]] * 3, [[2, 0], [-1, -1], [0, 2]], [[-1, -1], [1, 1]]])
@pytest.mark.parametrize(("topology", "chance"), [("square", None), ("torus", 0.15), ("square", 0.0), ("torus", 1e-7)])
def test_notes_read_back(format, starts, topology, chance):
    boards = replace(random_boards(len(starts), 3, 4), starts=np.array(starts), topology=topology, mine_chance=chance)
    found = parse(text := dumped(boards, format))
    assert np.array_equal(found, boards)
    assert (found.starts.tolist(), found.topology, found.mine_chance) == (starts, topology, chance)
    assert parse(text, board=len(starts) - 1).starts.tolist() == starts[-1:]
    assert parse(text, topology="square").topology == "square"


def test_other_programs_still_read_what_carries_a_start():
    plain, started = (Boards.from_layouts([MINES, MINES], start) for start in (None, (2, 0)))
    assert dumped(started, "grid") == dumped(plain, "grid") + b"# start: 2,0 (row, column from 0)\n"
    assert dumped(started, "pttacg") == dumped(plain, "pttacg").replace(b"\n", b"&start=r2c0\n")


def test_joined_tables_keep_their_own_notes():
    first, second = dumped(Boards.from_layouts(MINES, (2, 0)), "table"), dumped(MINES, "table")
    assert parse(first + second + first).starts.tolist() == [[2, 0], [-1, -1], [2, 0]]
    torus = dumped(Boards.from_layouts(MINES, topology="torus"), "table")
    with pytest.raises(InputError, match="topology that not all the boards have"):
        parse(torus + second)
    assert [parse(torus + second, board=board).topology for board in (0, 1)] == ["torus", "square"]


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("#Start: (1, 2)\n*..\n...", (1, 2)),
        ('"# start: 1,2",,\n*,.,.\n.,.,.', (1, 2)),
        ("# start: 1,2\n*,,\n,,", (1, 2)),
        ("# start: 1,2\n[[1, 0, 0], [0, 0, 0]]", (1, 2)),
        ("*..\n...\n# start: 1,2", (1, 2)),
        ("# start: 2,1 (x, y)\n*..\n...", None),
    ],
)
def test_a_start_as_people_type_it(text, start):
    assert parse(text, "layout").start == start


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# start: 2,1\n*..\n...", "line 1: the start 2,1 is off the 3x2 board"),
        ("# topology: cairo\n*..\n...", "topology 'cairo' is none of"),
        ("# start: 0,1\n# start: 1,1\n*..\n...", "line 2 has no board of its own"),
        ("*..\n...\n\n*..\n...\n\n*..\n...\n# start: 0,1\n# start: 1,1", "line 9 has no board of its own"),
        ("*..\n...\n# start: 0,1\n\n*..\n...\n# start: 1,1", "line 7 has no board of its own"),
    ],
)
def test_a_note_that_fits_no_board_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse(text, "layout")


def test_a_layout_under_a_header_with_its_total_keeps_its_notes():
    found = parse("# topology: torus\n# start: 1,1\n# mine chance: 0.1\n4x3x1\n*...\n....\n....\n", "layout")
    assert (found.topology, found.start, found.mine_chance) == ("torus", (1, 1), 0.1)
    assert parse("4x3x1\n*...\n....\n....\n# start: 1,2\n", "layout").start == (1, 2)

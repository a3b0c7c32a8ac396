import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from format_samples import MINES, RAWVF, VIEW, dumped, npy_bytes, parse, random_boards
from hypothesis import example, given, settings, strategies as st

from minebatch.board.boards import Boards
from minebatch.board.geometry import clues_of
from minebatch.board.position import Position
from minebatch.errors import InputError
from minebatch.formats.reading import read
from minebatch.formats.ruled import ruled_table
from minebatch.formats.writing import FORMATS

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
sides = st.integers(1, 6) | st.integers(1, 140)
densities = st.sampled_from([0, 0.2, 0.6, 1])
seeds = st.integers(0, 999)


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=30)
@given(count=st.integers(1, 3), width=sides, height=sides, density=densities, seed=seeds)
@example(count=1, width=255, height=254, density=0.01, seed=0)  # its MBF begins like UTF-16
@example(count=2, width=1001, height=2, density=0.2, seed=0)
@example(count=2, width=30, height=16, density=0.2, seed=0)
@example(count=1, width=1, height=1, density=1, seed=0)
@example(count=3, width=2, height=1, density=0.5, seed=0)
def test_what_is_written_reads_back(format, count, width, height, density, seed):
    if format == "mbf":
        count, width = 1, min(width, 255)
    boards = random_boards(count, width, height, density, seed)
    if format not in ("npy", "mbf"):
        boards = replace(boards, starts=np.random.default_rng(seed).integers(0, [height, width], (count, 2)))
    found = parse(dumped(boards, format))
    assert np.array_equal(found, boards)
    assert np.array_equal(found.starts, boards.starts)


@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("grid", b"....*\n.....\n..**.\n"),
        ("mbf", bytes.fromhex("05 03 00 03 04 00 02 02 03 02")),
        ("pttacg", b"https://llamasweeper.com/#/game/board-editor?b=53&m=106\n"),
        ("npy", npy_bytes(MINES[None])),
    ],
)
def test_known_output(format, content):
    assert dumped(MINES, format) == content


def test_tatham_is_masked_and_puts_the_column_first():
    assert dumped(Boards.from_layouts(MINES, (0, 0)), "tatham") == b"5x3:0,0,mb19e\n"
    assert read("5x3:1,0,u080c").start == (0, 1)


@pytest.mark.parametrize(("width", "height", "code"), [(30, 9, b"b=3009&"), (9, 9, b"b=1&"), (16, 30, b"b=1630&")])
def test_link_size_codes(width, height, code):
    assert code in dumped(random_boards(1, width, height), "pttacg")


def test_the_worked_example_byte_for_byte():
    boards = read(EXAMPLES / "layout.txt")
    mines = np.asarray(boards)[0]
    assert dumped(boards, "table") == (EXAMPLES / "layout.txt").read_bytes()
    assert (
        ruled_table(np.where(mines, "X", clues_of(mines).astype(str))).encode()
        == (EXAMPLES / "answer.txt").read_bytes()
    )
    assert np.array_equal(read(EXAMPLES / "answer.txt"), boards)


def test_wide_tables_keep_labels_over_their_cells():
    symbols = np.full((101, 1001), "H")
    symbols[:, 999] = "X"
    head, *rows = ruled_table(symbols).splitlines()
    assert {row.index("X") for row in rows} == {head.index(" 1000 ") + 4}


@given(width=st.integers(1, 12), height=st.integers(1, 12), density=densities, undecided=densities, seed=seeds)
def test_the_end_of_a_game_reads_as_a_position(width, height, density, undecided, seed):
    mines = np.asarray(random_boards(1, width, height, density, seed))[0]
    hidden = np.asarray(random_boards(1, width, height, undecided, seed + 1))[0]
    table = ruled_table(np.where(hidden, "H", np.where(mines, "X", clues_of(mines).astype(str))))
    position = parse(f"# mines: {mines.sum()}\n{table}", "position")
    assert position.mines == mines.sum()
    assert np.array_equal(position.view, np.where(hidden, -1, np.where(mines, -1 - hidden.any(), clues_of(mines))))


VALID = {format: dumped(random_boards(1 if format == "mbf" else 2, 5, 3), format) for format in FORMATS} | {
    "rawvf": RAWVF.encode(),
    "mine": b"5x3x3\n0001H\n0123H\n01HHH\n",
    "puzzle": b"# a puzzle\n3\n5\n0001.\n0123.\n01...\n",
    "csv": b"Title,,,\n,0,1,2\n0,1,,\n1,1,2,\n,,,\n",
    "tabs": b"\tA\tB\n1\t1\tH\n2\t-1\t\n",
    "markdown": b"|   | 1 | 2 |\n|---|---|---|\n| 1 | X | 1 |\n| 2 | 1 | 1 |\n",
    "hex": b"05 03 00 03 04 00 02 02 03 02",
    "view": npy_bytes(VIEW),
}


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", VALID)
def test_mutations_give_a_result_or_one_line(name):
    rng = random.Random(name)
    for _ in range(250):
        data = bytearray(VALID[name])
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data) + 1)
            new = rng.choice(
                [b"", rng.randbytes(1), bytes(rng.choices(b"\n\t ,|-#x019:", k=2)), b"9" * 40, data[:at][-9:]]
            )
            data[at : at + rng.choice([0, 1, 1, 4, 999])] = new
        try:
            assert isinstance(parse(bytes(data), rng.choice([None, "layout", "position"])), Boards | Position)
        except InputError as error:
            assert len(str(error).splitlines()) == 1

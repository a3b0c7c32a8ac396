"""Every line and character that could be a cell is read as one, or is spoken of."""

import json
import random
import tracemalloc

import numpy as np
import pytest
from format_samples import MINES, VIEW, drawn, dumped, npy_bytes, parse, random_boards
from notations import ORDINARY, UNUSUAL, written

import minebatch as mb
from minebatch.cli import main
from minebatch.errors import InputError
from minebatch.formats import text as text_module
from minebatch.formats.grid import sections

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.mark.parametrize(
    ("text", "symbols", "expected"),
    [
        ("_ _ _\n_ 1 _\n_ _ _", "hidden=_", "HHH/H1H/HHH"),
        ("# mines: 2\n----\n----\n1221\n0000", "hidden=-", "HHHH/HHHH/1221/0000"),
        ("====\n1221\n0000\n++++", "hidden==", "HHHH/1221/0000"),
        ("# mines: 2\n####\n#21#\n# a comment", "hidden=#", "HHHH/H21H"),
        ("# # #\n1 2 1", "hidden=#", "HHH/121"),
        ("~~~~\n1221", "hidden=~", "HHHH/1221"),
        ("    \n1221\n....", "hidden=. zero=space", "0000/1221/HHHH"),
        ("  1.\n  1.", "hidden=. zero=space", "001H/001H"),
        (",,\n,1,\n,,", "hidden=empty", "HHH/H1H/HHH"),
        ("..1?\n..11", "hidden=. flag=?", "HH1F/HH11"),
        ("10 10 11\n1 2 2", "hidden=10 flag=11", "HHF/122"),
        ("🟦🟦🚩\n1️⃣2️⃣2️⃣", "hidden=🟦 flag=🚩", "HHF/122"),
        ("3x2x1\n###\n111", "hidden=#", "HHH/111"),
        (" *  *\n*    ", "safe=space", ".*..*/*...."),
        ("\t\tbomb\n\t\t\nbomb\t\t", "mine=bomb safe=empty", "..*/.../*.."),
        (" | | \n |+| ", "mine=+ safe=space", ".../.*."),
        ("-\n-\n-1", "mine=-1 safe=-", "././*"),
        ("0 1 9\n0 1 1", "mine=9", "..*/..."),
        ("[[1, -1], [1, 1]]", "mine=-1", ".*/.."),
        ("oobo\nOOOO", "mine=B safe=o", "..*./...."),
        ("1 1 1\n1 0 1", "mine=0 safe=1", ".../.*."),
        (npy_bytes([[0, 1, 9], [0, 1, 1]]), "mine=9", "..*/..."),
        (npy_bytes([[0, 1, 0], [0, 0, 0]]), "hidden=0", "H1H/HHH"),
    ],
)
def test_a_named_symbol_is_a_cell(text, symbols, expected):
    kind = "position" if "H" in expected else "layout"
    assert drawn(parse(text, kind, symbols=symbols.split())) == expected
    assert drawn(parse(text, kind, symbols=dict(pair.split("=", 1) for pair in symbols.split()))) == expected


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("_ _ _ _\n1 2 2 1\n0 0 0 0", "position"),
        ("Title\n----\n1221\n0000", "position"),
        ("####\n1221\n0000", "position"),
        ("####\n1221\n0000", "layout"),  # without its first line, it adds up as MBF hex
        ("unk unk unk\n1 2 1", "position"),
        ("1 2 1\n     \n1 2 1", "position"),
        ("  1H\n 12H", "position"),
        (" *  *\n* *  ", "layout"),
        ("____\n****", "layout"),
        ("0 1 9\n0 1 1", "layout"),
        ("0 | - - - -\n1 | - bomb - -", "layout"),
        (npy_bytes([[0, 1, 9], [0, 1, 1]]), "layout"),
    ],
)
def test_an_unknown_notation_is_refused_with_its_cure(text, kind):
    with pytest.raises(InputError, match="--symbols"):
        parse(text, kind)


@pytest.mark.parametrize(
    ("text", "symbols", "expected"),
    [
        (". 1    \n. 2    ", "hidden=space zero=.", "01HH/02HH"),
        ("0 | . 1    \n1 | . 2    ", "hidden=space zero=.", "01HH/02HH"),
        ("  1 . .\n  1 . .", "hidden=. zero=space", "01HH/01HH"),
    ],
)
def test_a_space_between_a_zero_and_a_hidden_cell_is_a_gap(text, symbols, expected):
    assert drawn(parse(text, symbols=symbols)) == expected


@pytest.mark.parametrize("text", ["  1.. \n  2.. ", " ..1\n ..2", "    \n.1..", "1,.,\n1,.,", "| 1. |\n| 1. |"])
def test_padding_never_becomes_zeros_beside_hidden_cells(text):
    with pytest.raises(InputError, match="is only spaces or empty cells"):
        parse(text, symbols="hidden=. zero=space")


def test_a_size_header_vouches_for_spaces_at_an_edge():
    assert drawn(parse("3x2x1\n1. \n1. ", symbols="hidden=. zero=space")) == "1H0/1H0"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("+---+\n|*  |\n| * |\n+---+", "*../.*."),
        ("| *  |\n|    |\n|  * |", ".*../..../..*."),
        ("0 |*  \n1 |  *", "*../..*"),
    ],
)
def test_spaces_inside_a_frame_are_cells_only_if_named(text, expected):
    with pytest.raises(InputError, match="--symbols"):
        parse(text, "layout")
    if text[0] != "0":
        assert drawn(parse(text, "layout", symbols="safe=space")) == expected


@pytest.mark.parametrize(
    "write", [str, repr, lambda cells: str(cells * 1.0), lambda cells: str(cells.tolist()),
              lambda cells: json.dumps(cells.tolist(), indent=2), lambda cells: f"board = {cells.tolist()}",
              lambda cells: "\n".join(map(str, cells.tolist())), lambda cells: str([list(row) for row in cells])],
)  # fmt: skip
def test_nested_lists(write):
    wide = np.asarray(random_boards(1, 60, 3))[0]  # NumPy wraps its rows
    for cells in (np.array(VIEW, np.int8), MINES, MINES * 1, wide):
        assert np.array_equal(np.asarray(parse(write(cells))).squeeze(), cells)


def test_a_list_of_boards_and_one_that_numpy_has_cut_short():
    assert np.array_equal(parse(str(np.array([MINES, ~MINES]))), [MINES, ~MINES])
    with pytest.raises(InputError, match="leaves cells out"):
        parse(str(np.zeros((40, 40), int)))


@pytest.mark.parametrize(
    "text",
    ["3\n0001H\n0123H\n01HHH", "3\n\n0 0 0 1 x\n0 1 2 3 x\n0 1 x x x", "0001H\n0123H\n01HHH\n\n3", f"3\n{VIEW}",
     "3 5 3\n0001H\n0123H\n01HHH", "5 3 3\n0 0 0 1 -\n0 1 2 3 -\n0 1 - - -", "3,5,3,,\n0,0,0,1,H\n0,1,2,3,H\n0,1,H,H,H",
     "3 5\n3\n0001H\n0123H\n01HHH", "3,,,,\n0,0,0,1,H\n0,1,2,3,H\n0,1,H,H,H"],
)  # fmt: skip
def test_a_mine_total_alone_on_a_line(text):
    position = parse(text, "position")
    assert (position.view.tolist(), position.mines) == (VIEW, 3)


@pytest.mark.parametrize(
    "head", ["", "    0 1 2 3 4\n", "    0 1 2 3 4\n  +----------\n", "  | 0 1 2 3 4\n--+----------\n"]
)
def test_a_bar_after_each_label(head):
    assert parse(head + "0 | 0 0 0 1 H\n1 | 0 1 2 3 H\n2 | 0 1 H H H").view.tolist() == VIEW


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Board\n\tA\tB\tC\tD\n1\t.\t*\t.\t.\n2\t.\t.\t.\t.", ".*../...."),
        ("3x2\n. * .\n. . .", ".*./..."),
        ("1 4\n----\n0 0", "...."),
    ],
)
def test_a_title_or_a_size_that_looks_like_a_row(text, expected):
    assert drawn(parse(text, "layout")) == expected


@pytest.mark.parametrize(
    "text",
    ["1 2\n*.\n3 5\n....*\n.....\n..**.\n0 0", "*.\n..\n\n....*\n.....\n..**.", "b=22&m=g\n5x3:080c",
     f"[[1, 0]]\n{MINES.tolist()}"],
)  # fmt: skip
def test_one_board_is_picked_from_several_sizes(text):
    picked = parse(text, board=1)
    assert np.array_equal(picked, [MINES])
    assert picked.index.tolist() == [1]
    with pytest.raises(InputError, match="pick one with --board"):
        parse(text)
    with pytest.raises(InputError, match="no board has the index 2"):
        parse(text, board=2)


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".avf", b"\x34\0\0\0\0\x03\x01\x02[0|1.2.2020.10:00:00]"),
        (".evf", b"\x03\0\0\x08\x08\0\x05\x10\0\0\0\x01\0\0\x64program\0player\0"),
        (".mvf", b"\x11M\0\0\x05\x08\x08"),
        (".rmv", b"*rmv\0\x01\0\0\0\x20"),
    ],
)
def test_a_binary_replay_is_called_one(tmp_path, suffix, content):
    (tmp_path / f"game{suffix}").write_bytes(b"\0\0\x01" + content)
    with pytest.raises(InputError, match=rf"binary replay \({suffix}\)"):
        mb.read(tmp_path / f"game{suffix}")
    with pytest.raises(InputError, match=rf"binary replay \({suffix}\)"):
        parse(content)


@pytest.mark.parametrize("link", ["https://example.org/game/123", "www.example.org/g?id=7", "example.org/game/123"])
def test_a_link_of_an_unknown_kind_is_called_one(link):
    for read in (mb.read, parse):
        with pytest.raises(InputError, match="link of an unknown kind"):
            read(link)


@pytest.mark.parametrize(
    ("symbols", "message"),
    [("open=.", "NAME=SYMBOL"), ("hidden", "NAME=SYMBOL"), (3, "NAME=SYMBOL"), ("hidden=x flag=X", "both hidden and")],
)
def test_bad_symbols(symbols, message):
    with pytest.raises(InputError, match=message):
        parse("1H", symbols=symbols)


def test_the_commands_and_functions_take_symbols(tmp_path, capsys):
    position, layout = tmp_path / "position", tmp_path / "layout"
    position.write_text("____\n1221\n    \n")
    layout.write_text("1 2\n@.\n3 5\n....@\n.....\n..@@.\n")
    assert np.argwhere(mb.solve(position, symbols={"hidden": "_", "zero": "space"}).safe).tolist() == [[0, 0], [0, 3]]
    assert mb.play(layout, symbols={"mine": "@"}, board=1)["board"].tolist() == [1]
    assert main(["solve", "--json", "--hidden", "_", "--symbols", "zero=space", str(position)]) == 0
    assert json.loads(capsys.readouterr().out)["safe"] == [[0, 0], [0, 3]]
    assert main(["play", str(layout), "--json", "--board", "1", "--symbols", "mine=@", "safe=."]) == 0
    assert json.loads(capsys.readouterr().out)["mines"] == 3
    for function, cells in [(mb.solve, VIEW), (mb.play, MINES)]:
        with pytest.raises(InputError, match="no file is given"):
            function(cells, symbols={"mine": 0})


@pytest.mark.parametrize(
    ("symbols", "named", "least_read"), [(ORDINARY, False, 550), (UNUSUAL, True, 550), (UNUSUAL, False, 20)]
)
def test_a_board_in_any_notation_never_reads_as_another(symbols, named, least_read):
    rng, read = random.Random(1), 0
    for _ in range(600):
        text, kind, chosen, board = written(rng, symbols)
        try:
            found = np.asarray(parse(text, kind, symbols=chosen if named else None))
        except InputError:
            continue
        # Without its name, a flag may pass for a hidden cell, which is how solve takes it anyway.
        least = -2 if named else -1
        assert np.array_equal(
            np.maximum(found, least), np.maximum(board[None] if kind == "layout" else board, least)
        ), text
        read += 1
    assert read >= least_read


def test_a_long_file_is_read_a_piece_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(text_module, "_PIECE", 4096)
    monkeypatch.setattr(sections, "_AHEAD", 100)
    boards = random_boards(600, 30, 16)
    (path := tmp_path / "boards.grid").write_bytes(dumped(boards, "grid"))
    tracemalloc.start()
    try:
        found = mb.read(path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert np.array_equal(found, boards)
    assert peak < 4 * path.stat().st_size

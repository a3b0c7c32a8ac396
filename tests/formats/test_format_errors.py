import tracemalloc

import numpy as np
import pytest
from format_samples import MINES, RAWVF, VIEW, npy_bytes, parse

from minebatch.errors import InputError
from minebatch.formats.reading import read
from minebatch.formats.text import MAX_TEXT_BYTES

TABLE = "     1   2\n1  | E | X |\n2  | E | E |\n3  | E | E |\n"


@pytest.mark.parametrize(
    ("content", "kind", "message"),
    [
        ("", None, "empty"),
        ("\nHello there", None, "line 2: 'Hello there' is not a board"),
        ("....*\n....\n..**.", "layout", "line 2 has 4 cells, but line 1 has 5"),
        ("0 0 1\n0 0", "layout", "line 2 has 2 cells"),
        ("--*--\n----\n--*--", "layout", "line 2 has 4 cells"),
        ("..q.*\n.....", "layout", r"line 1, cell \(0, 2\): 'q' is an unknown symbol"),
        (".....\n..qz*", "layout", r"line 2, cell \(1, 2\): 'q'"),
        ("1,mine,1\n1,1,1", "layout", r"line 1, cell \(0, 1\): 'mine'"),
        ("###\n#21\n110", "position", r"line 1, cell \(0, 0\): '#'.*--hidden"),
        ("..*\n.q\n...", "layout", "line 2: 'q' is an unknown symbol"),
        ("1[]\n12H\n01H\n[][]1", "position", r"line 1: '\[' is an unknown symbol"),
        (",A,B\n1,1,H\n2,1,?!,H", "position", r"line 3: '\?!' is an unknown symbol"),
        ("2x2x1\n1👨‍🚀\n11", "position", "line 2: '👨' is an unknown symbol.*UTF-8"),
        ("2 3\n..*\n.@", "layout", "line 3: '@' is an unknown symbol"),
        (",A,B,C\nA,1,H,H\nB,1,H", "position", "line 3 has 3 cells"),
        ("0 1 H\n0 1H", "position", "line 2 has 2 cells"),
        ("9H\nHH", "position", r"line 1, cell \(0, 0\): '9'"),
        ("..*\nnot here\n..*", "layout", "line 2: 'not here' stands inside"),
        ("---\n..*\n---", "layout", "line 1 could be a rule or a row"),
        ("0001*\n01222\n01**1", "layout", r"line 2, cell \(1, 3\): '2' disagrees.* is 3"),
        ("0001*\n01222\n01**1", None, r"line 2, cell \(1, 3\).*kind="),
        ("3 4\n....*\n.....\n..**.", "layout", "line 2 has 5 cells, but the header on line 1"),
        ("4 5\n....*\n.....\n..**.\n0 0", "layout", "line 1 gives 4 rows.*has 3 rows"),
        ("2 5\n....*\n.....\n..**.", "layout", "line 4 is a row more"),
        ("99999 99999\n*", "layout", "line 1: size .* 4096"),
        ("." * 4097, "layout", "line 1: size 4097x1"),
        ("1 3\n..*\n1 2\n.*", "layout", "line 4: this board is 2x1, but the one at line 2 is 3x1"),
        ("# mines: 2\n..*", "layout", "line 1 gives 2 mines, but the layout has 1"),
        (TABLE.replace("2  | E | E |\n", ""), "layout", "line 3: the row label '3'"),
        (TABLE.replace("   2\n", "   2   3\n"), "layout", "line 1 does not number the 2 columns"),
        (",0,1,2,3\n0,H,H,H,H\n2,H,H,H,H", "position", "line 3: the row label '2'"),
        (",0,2,3\n1,H,H,H\n2,H,H,H\n3,H,H,H", "position", "line 1 does not number the 3 columns"),
        ("." * 5000, "layout", "line 1 has 5,000 cells"),
        ("\n" * 10_000_001, None, "10,000,000 lines"),
        (TABLE, "position", r"line 2, cell \(0, 0\): 'E'.*play takes"),
        ("...\n.*.", "position", r"line 2, cell \(1, 1\): '\*'.*play takes.*--hidden"),
        ("11\n1H", "layout", r"line 2, cell \(1, 1\): 'H'.*solve takes"),
        ("2x2x1\n11\n1M", "layout", "line 1 .*solve takes"),
        ("b=53&m=106", "position", "line 1 .*play takes"),
        (RAWVF, "position", "line 5 .*play takes"),
        (npy_bytes(MINES), "position", "play takes"),
        (npy_bytes(VIEW), "layout", r"element \[0, 4\] is -1.*solve takes"),
        ("1*\n..", None, r"line 2, cell \(1, 0\): '\.'.*kind="),
        ("2x\n..", "position", r"line 2, cell \(1, 0\): '\.'.*--hidden"),
        ("1.\n--", "position", r"line 1, cell \(0, 1\).*--hidden"),
        (",1,2\n1,,\n2,,", "position", "line 1 .*--labels"),
        ("1H\nHH\n\n1H\nHH", "position", "line 4 begins a second grid"),
        ("5x3x3\n0001H\n0123H", None, "line 1 gives 3 rows.*has 2 rows"),
        ("5x3x3\n0001H\n012H\n01HHH", None, "line 3 has 4 cells"),
        ("2x1x3\nHH", None, "line 1: 3 mines do not fit"),
        ("99999x99999x1\nH", None, "line 1: size"),
        (RAWVF.replace("Mines: 3", "Mines: 4"), None, "line 3: Mines is 4"),
        (RAWVF.replace("Height: 3", "Height: 4"), None, "line 2: Height is 4"),
        (RAWVF.replace("00000", "00100"), None, "line 7: unknown symbol '1'"),
        ("5x3:0,0,u080c\n5x3:0,0,mb19", None, "line 2: the game ID is cut off"),
        ("5x3:0,0,u080c\n5y3:0,0,mb19e", None, "line 2: .* is not a whole game ID"),
        ("5x3n4:0,0,u080c", None, "line 1: .*says 4 mines"),
        ("5x3:5,0,u080c", None, "line 1: .*off the 5x3 board"),
        ("5x3:0,0,u080d", None, "line 1: .*beyond the 5x3 board"),
        ("5x5t1:6,25,mf7711b0", None, "line 1: .*the tiling t1, squares that wrap"),
        ("5x3t2:0,0,u080c+2", None, "line 1: .*the tiling t2, hexagons"),
        ("https://example.org/mines.html#5x3n3at5%3A080c", None, "line 1: .*the tiling t5, triangles"),
        ("5x3T12n3#1234", None, "line 1: .*the tiling t12;"),
        ("b=53&m=106&start=r3c0", None, "line 1: start='r3c0' is no cell"),
        ("9x9:r10,u,abcd", None, "line 1: .*no layout yet"),
        ("https://example.org/?b=53", None, "line 1: the link is cut off"),
        ("b=53&m=10", None, "line 1: the link is cut off"),
        ("b=53&m=10z", None, "line 1: 'z'"),
        ("05 03 00 03 04 00 02 02", None, "line 1, byte 2: 3 mines"),
        (bytes([5, 3, 0, 1, 5, 0]), None, r"byte 4: the mine at \(0, 5\) is off"),
        (bytes([5, 3, 0, 2, 1, 0, 1, 0]), None, "byte 6: .*listed twice"),
        (npy_bytes(MINES)[:-1], None, "15 bytes, but 14 follow"),
        (npy_bytes(np.array([[None]])), None, "pickles are never loaded"),
        (npy_bytes([[0, 9]]), None, r"element \[0, 1\] is 9"),
        (npy_bytes([VIEW, VIEW]), None, "2 positions"),
        (npy_bytes([[0, 1, -1], [0, 1, 1]]), "layout", "clues with -1 for each mine.*mine=-1"),
        ("[[0, 1, -1], [0, 1, 1]]", "layout", "clues with -1 for each mine.*mine=-1"),
        ("0,1,-1\n0,1,1", "layout", "clues with -1 for each mine.*mine=-1"),
        ('{\n "board": [\n  [0, 1],\n  [0, 0]\n ]\n}', None, "JSON object"),
        ('[{"cells": [[0, 1], [0, 0]]}]', None, "JSON object"),
        ('{"layout": [[0, 1]], "seed": []}', None, "line 1: its seed must be a whole number"),
        ('{"layout": [[0, 1]], "mines": []}', None, "line 1: its mines must be a whole number"),
        ('{"view": [[1, -1]], "mines": ""}', None, "line 1: its mines must be a whole number"),
        ('{"layout": [[0, 1]], "start": [0]}', None, r"line 1: its start must be \[row, col\]"),
        ('{"layout": [[0, 1]], "mine_chance": 20}', None, "line 1: its mine_chance must be a number from 0 to 1"),
        ("# topology: hex\n# mines: 1\n0: X 1\n\n# mines: 2\n0: 1 X", None, "line 5 gives 2 mines.* has 1"),
        ("# position 0 of a batch\n# position 1 of a batch\n1H", None, "line 1 has no position below it"),
        ("# position 0 of a batch\n1H\n# position 1 of a batch\n", None, "line 3 has no position below it"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", None, "an image"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", None, "an image"),
        ('<?xml version="1.0"?>\n<svg width="9">\n</svg>', None, "an image"),
        (b"PK\x03\x04\x14\0\x06\0", None, "a workbook"),
        ("3 4 1\n..*.\n....", "layout", "header on line 1 gives 3 rows"),
        ("2 4 2\n..*.\n....", "layout", "line 1 gives 2 mines"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else type(value).__name__,
)
def test_the_message_gives_the_place(content, kind, message):
    with pytest.raises(InputError, match=f"^standard input: .*{message}"):
        parse(content, kind)


def test_sources_that_are_no_file(tmp_path):
    with pytest.raises(InputError, match=r"absent\.txt: no such file"):
        read(tmp_path / "absent.txt")
    with pytest.raises(InputError, match="is a folder"):
        read(tmp_path)


@pytest.mark.parametrize("keywords", [{"kind": "board"}, {"labels": "all"}, {"hidden": "a b"}])
def test_unknown_keyword_values(keywords):
    with pytest.raises(InputError, match=next(iter(keywords.values()))):
        parse("1H", **keywords)


@pytest.mark.parametrize(
    ("size", "message"), [(MAX_TEXT_BYTES + 1, "too large"), (MAX_TEXT_BYTES, "line 1 is too long")]
)
def test_a_huge_file_is_refused_unread(tmp_path, size, message):
    with (tmp_path / "huge").open("wb") as stream:
        stream.truncate(size)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            read(tmp_path / "huge")
        assert tracemalloc.get_traced_memory()[1] < 5e6
    finally:
        tracemalloc.stop()


def test_true_and_false_can_be_named_in_an_array():
    assert np.array_equal(parse(npy_bytes(~MINES), symbols="mine=False safe=True"), [MINES])

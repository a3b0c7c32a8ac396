"""A grid that can be read in two ways is refused, and what the message says to do gives each reading."""

import pytest
from format_samples import drawn, parse

from minebatch.errors import InputError

# The text, its symbols, the message, and then each cure with its reading. A cure is keywords, or the text mended.
CASES = [
    ("F1.1*\n11.11", "", "'.' could be hidden or an open zero.*--symbols", [
        ({"hidden": "*"}, "F101H/11011"), ({"hidden": "."}, "F1H1F/11H11"),
    ]),
    ("..1?\n..11", "", "'.' could be hidden or an open zero.*--symbols", [
        ({"symbols": "zero=."}, "001H/0011"), ({"symbols": "hidden=. flag=?"}, "HH1F/HH11"),
    ]),
    ("..1F\n..11", "", "'.' could be hidden or an open zero", [
        ({"symbols": "zero=."}, "001F/0011"), ({"hidden": "."}, "HH1F/HH11"),
    ]),
    ("1x\n..", "", "line 2.*--hidden", [({"hidden": "."}, "1F/HH"), ({"symbols": "zero=."}, "1H/00")]),
    ("____\nH22H\n1111", "", "line 1, '____', could be a row.*--symbols", [
        ({"hidden": "_"}, "HHHH/H22H/1111"), ("H22H\n1111", "H22H/1111"),
    ]),
    ("    \n1221\nHHHH", "", "line 1, '    ', could be a row", [({"symbols": "zero=space"}, "0000/1221/HHHH")]),
    ("oBoo\n....\n..*.", "", "line 1, 'oBoo', could be a row", [({"symbols": "safe=o mine=B"}, ".*../..../..*.")]),
    ("  1H\n  1H", "", "a space on line 1.*zero=space", [
        ({"symbols": "zero=space"}, "001H/001H"), ({"symbols": "zero=0"}, "1H/1H"),
    ]),
    ("0 |   1 H\n1 |   1 H", "", "a space on line 1", [({"symbols": "zero=space"}, "01H/01H")]),
    (",,,,\n,1,1,1,\n,1,.,1,", "", "at the edge could be a margin.*--symbols", [
        ({"symbols": "zero=empty"}, "00000/01110/01H10"), ("1,1,1\n1,.,1", "111/1H1"),
    ]),
    ("|   |   |\n| 0 | H |", "", "at the edge could be a margin", [({"hidden": "empty"}, "HH/0H")]),
    (",A,B,C,D\n1,0,1,H,\n2,0,1,H,", "", "only its label.*--symbols", [({"hidden": "empty"}, "01HH/01HH")]),
    ("0,1,H\n,,\n0,1,H", "", "line 2 could be a gap or a row", [({"hidden": "empty"}, "01H/HHH/01H")]),
    ("Board\n,,\n1,1,1\n,,", "", "line 2 could be a gap or a row", [({"hidden": "empty"}, "HHH/111/HHH")]),
    ("1,,\nH,1,1\nH,H,H", "", "line 1 could be a row or the mine total", [
        ({"symbols": "zero=empty"}, "100/H11/HHH"), ("# mines: 1,,\nH,1,1\nH,H,H", "H11/HHH"),
    ]),
    ("2\n1H\nHH", "", "line 1 could be the size or the mine total", [("# mines: 2\n1H\nHH", "1H/HH")]),
    ("1HH\nHHH\n2", "", "line 3 could be a short row", [("1HH\nHHH\n\n2", "1HH/HHH")]),
    ("2 3 2\nH H H\nH H H", "", "line 1 could be a row or a size header.*--labels none", [
        ({"labels": "none"}, "232/HHH/HHH"), ("3x2x2\nH H H\nH H H", "HHH/HHH"),
    ]),
    ("1,H,H\n2,H,H\n3,H,H", "", "first column could be labels.*--labels left", [
        ({"labels": "left"}, "HH/HH/HH"), ({"labels": "none"}, "1HH/2HH/3HH"),
        ("2x3\n1,H,H\n2,H,H\n3,H,H", "HH/HH/HH"),
    ]),
    ("0,1,2\nH,H,H", "", "line 1 could be labels.*--labels top", [
        ({"labels": "top"}, "HHH"), ({"labels": "none"}, "012/HHH"),
    ]),
    ("---\nH11\n111", "", "line 1 could be a rule.*--symbols", [({"hidden": "-"}, "HHH/H11/111")]),
    ("Name\n----\n1221", "hidden=-", "line 2 could be a rule.*blank line", [("Name\n\n----\n1221", "HHHH/1221")]),
    ("*.\n\n..\n.*", "", "blank line above line 3.*--board", [({"board": 1}, "../.*"), ("*.\n..\n.*", "*./../.*")]),
    ("1H\n\nHH\nHH", "", "blank line above line 3.*split the file", [("1H\nHH\nHH", "1H/HH/HH")]),
    ("2x1x1\n1H\nHH", "", "line 3 is a row more", [("2x2x1\n1H\nHH", "1H/HH")]),
    ("* *\n   \n* *", "safe=space", "cells or gaps.*commas", [
        ("*, ,*\n , , \n*, ,*", "*.*/.../*.*"), ("3x3\n* *\n   \n* *", "*.*/.../*.*"),
    ]),
    (" **\n*", "safe=space", "line 2 is short.*WIDTHxHEIGHT", [("3x2\n **\n*", ".**/*..")]),
    ("** \n * ", "safe=space", "last column is only spaces.*WIDTHxHEIGHT", [("3x2\n** \n * ", "**./.*.")]),
    ("**  \n *  ", "safe=space", "last column is only spaces", [("4x2\n**  \n *  ", "**../.*..")]),
    ("*1 \n11 ", "zero=space", "last column is only spaces", [("3x2\n*1 \n11 ", "*../...")]),
    ("0 |** \n1 |** ", "safe=space", "last column is only spaces", [("|** |\n|** |", "**./**.")]),
    (" 1F\n 11", "hidden=space", "first column is only spaces", [("3x2\n 1F\n 11", "H1F/H11")]),
]  # fmt: skip


@pytest.mark.parametrize(("text", "symbols", "message", "cures"), CASES, ids=[case[0] for case in CASES])
def test_two_readings_are_refused_and_the_cure_works(text, symbols, message, cures):
    kind = "layout" if "*" in cures[0][1] else "position"
    with pytest.raises(InputError, match=message):
        parse(text, kind, symbols=symbols)
    for cure, expected in cures:
        mended, keywords = (cure, {"symbols": symbols}) if isinstance(cure, str) else (text, cure)
        assert drawn(parse(mended, kind, **keywords)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("..1F1\n..111\n111..\n**1..\n**1..", "001F1/00111/11100/HH100/HH100"),
        ("1F1\n111\n***", "1F1/111/HHH"),
        ("1F2*\n112H", "1F2F/112H"),
        ("121\n\nHHH\nHHH", "121/HHH/HHH"),
        ("Board,,\nH,1,H\nH,H,H", "H1H/HHH"),
        ("My board,,\n,1,\n2,,", "H1H/2HH"),
        ("# mines: 2,,\n,1,\n2,,", "H1H/2HH"),
    ],
)
def test_a_grid_with_one_sensible_reading_is_read(text, expected):
    assert drawn(parse(text, "position")) == expected

import numpy as np
import pandas as pd
import pytest
from format_samples import MINES, RAWVF, VIEW, npy_bytes, parse

from minebatch.formats.reading import read

pytestmark = pytest.mark.filterwarnings("error")

LAYOUTS = [["....*", ".....", "..**."], ["eeeex", "eeeee", "eexxe"], ["0001*", "01232", "01**1"]]
LAYOUTS += [["00001", "00000", "00110"], ["----M", "-----", "--MM-"]]
POSITIONS = [["0001H", "0123H", "01HHH"], ["0001.", "0123.", "01..."], ["...1x", ".123x", ".1xxx"]]
POSITIONS += [["---1?", "-123?", "-1???"]]


def parted(rows, separator, before="", after=""):
    return "".join(before + separator.join(row) + after + "\n" for row in rows)


def labelled(rows, top="12345", left="123", corner=""):
    return [[corner, *top], *([label, *row] for label, row in zip(left, rows, strict=True))]


def markdown(rows):
    return parted([rows[0], [":-:"] * len(rows[0]), *rows[1:]], " | ", "| ", " |")


STYLES = {
    "joined": lambda rows: parted(rows, ""),
    "spaces": lambda rows: parted(rows, "  "),
    "tabs": lambda rows: parted(rows, "\t"),
    "semicolons": lambda rows: parted(rows, "; "),
    "quoted": lambda rows: parted(rows, '","', '"', '"'),
    "trailing commas": lambda rows: parted(rows, ",", after=","),
    "margins": lambda rows: ",,,,,\n" + parted(rows, ",", ",") + ",,,,,\n",
    "bars": lambda rows: parted(rows, " | ", "| ", " |"),
    "boxed": lambda rows: "┌─┬─┬─┬─┬─┐\n" + parted(rows, "│", "│", "│\n├─┼─┼─┼─┼─┤"),
    "markdown": lambda rows: markdown(labelled(rows)),
    "markdown with an empty head": lambda rows: markdown([[""] * 5, *rows]),
    "markdown with no head": markdown,
    "pandas": lambda rows: pd.DataFrame(map(list, rows)).to_csv(),
    "pandas with no index": lambda rows: pd.DataFrame(map(list, rows)).to_csv(index=False),
    "printed by pandas": lambda rows: str(pd.DataFrame(map(list, rows))),
    "spreadsheet": lambda rows: parted(labelled(rows, "ABCDE"), "\t"),
    "named corner": lambda rows: parted(labelled(rows, left="ABC", corner="row"), ","),
    "named labels": lambda rows: parted(labelled(rows, [f"col{n}" for n in range(5)], ["row0", "row1", "row2"]), ","),
    "labels all round": lambda rows: parted([[*row, row[0]] for row in labelled(rows)] + [["", *"12345", ""]], ","),
    "spaced labels all round": lambda rows: parted([[*row, row[0]] for row in labelled(rows)] + [[" ", *"12345"]], " "),
    "a bar beside each label": lambda rows: "".join(f"{at} | {' '.join(row)} | {at}\n" for at, row in enumerate(rows)),
    "UVa": lambda rows: "3 5\n" + parted(rows, "") + "0 0\n",
    "puzzle": lambda rows: "# A puzzle\n#\n3\n5\n" + parted(rows, ""),
    "size on top": lambda rows: "5x3\n" + parted(rows, ""),
}
PLAIN_BOX = str.maketrans("┌┬┐├┼┤│─", "++++++|=")
HABITS = {
    "clean": str.encode,
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no BOM": lambda text: f"\n{text}".encode("utf-16-le"),
    "GBK": lambda text: f"扫雷高级第三局\n{text}".encode("gbk"),
    "Windows-1252": lambda text: f"José Müller\n{text}".translate(PLAIN_BOX).encode("cp1252"),
    "full width": lambda text: "".join(chr(ord(c) + 0xFEE0) if " " < c <= "~" else c for c in text).encode(),
    "other case": lambda text: text.swapcase().encode(),
    "title": lambda text: f"Expert game 3\n\n{text}\nGood luck!".encode(),
    "fence": lambda text: f"## Board\n```text\n{text}\n```\n".encode(),
    "indent": lambda text: "".join("    " + line for line in text.splitlines(keepends=True)).encode(),
    "double spacing": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
}


@pytest.mark.parametrize("style", STYLES)
def test_grids_as_people_save_them(style):
    for habit, save in HABITS.items():
        for rows in LAYOUTS:
            assert np.array_equal(parse(save(STYLES[style](rows)), "layout"), [MINES]), (habit, rows)
        for rows in POSITIONS:
            assert parse(save(STYLES[style](rows)), "position").view.tolist() == VIEW, (habit, rows)


@pytest.mark.parametrize(
    "text",
    ["5x3:0,0,u080c", "5x3n3a:080C", "https://example.org/mines.html#5x3%3A0%2C0%2Cmb19e", "b=53&m=106",
     "https://example.org/#/editor?m=106&b=0503", "05 03 00 03 04 00 02 02 03 02", "05030003040002020302",
     "0503 0003\n0400 0202 0302"],
)  # fmt: skip
def test_ids_links_and_hex_as_arguments_and_in_files(text):
    assert np.array_equal(read(text), [MINES])
    for habit, save in HABITS.items():
        assert np.array_equal(parse(save(text)), [MINES]), habit


def test_files_with_headers():
    for habit, save in HABITS.items():
        assert np.array_equal(parse(save(RAWVF.replace("Mines: 3\n", ""))), [MINES]), habit
        position = parse(save("5x3x3\n0001?\n0123H\n01FMH\nseed 5x3:0,0,u080c\n"))
        assert (position.view.tolist(), position.mines) == ([*VIEW[:2], [0, 1, -2, -2, -1]], 3), habit


@pytest.mark.parametrize(
    "content",
    [",,,,X\n,,,,\n,,X,X,\n", "\t\t\t\t*\n\t\t\t\t\n\t\t*\t*\t\n", ",A,B,C,D,E\n1,,,,,x\n2,,,,,\n3,,,x,x,\n",
     "Board\n=====\n....*\n.....\n..**.", "Board\n-----\n....*\n.....\n..**.", "5x3x3\n....*\n.....\n..**.",
     pd.DataFrame(MINES * 1, np.arange(3.0), np.arange(5.0)).to_csv(),
     "row  1   2   3   4   5\n1 |E|E|E|E|X|\n2 |E|E|E|E|E|\n3 |E|E|X|X|E|",
     pd.DataFrame(MINES).to_csv(), pd.DataFrame(MINES * 1.0).to_csv(), npy_bytes(np.asfortranarray(MINES * 1))],
)  # fmt: skip
def test_other_layouts(content):
    assert np.array_equal(parse(content, "layout"), [MINES])


@pytest.mark.parametrize(
    "content",
    ["0,0,0,1,\n0,1,2,3,\n0,1,,,\n", "0 0 0 1 -1\n0 1 2 3 -1\n0 1 -1 -1 -1",
     pd.DataFrame(VIEW).replace(-1, np.nan).to_csv(), str(pd.DataFrame(VIEW).replace(-1, np.nan)),
     str(pd.DataFrame(VIEW).replace(-1, None)), str(pd.DataFrame(VIEW, dtype="Int8").replace(-1, pd.NA)),
     npy_bytes(VIEW)],
)  # fmt: skip
def test_other_positions(content):
    assert parse(content).view.tolist() == VIEW


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("*", "layout", [[[1]]]),
        ("0", "layout", [[[0]]]),
        ("1 1\n*\n0 0", "layout", [[[1]]]),
        ("1X2X1", "layout", [[[0, 1, 0, 1, 0]]]),
        ("0101\n0000", "layout", [[[0, 1, 0, 1], [0, 0, 0, 0]]]),  # also the hex of a 1x1 MBF
        ("2 2\n* *\n. .", "layout", [[[1, 1], [0, 0]]]),
        ("2 2\n* *\n2 2", "layout", [[[0, 0], [1, 1], [0, 0]]]),
        ("*.\n..\n\n..\n.*", "layout", [[[1, 0], [0, 0]], [[0, 0], [0, 1]]]),
        ("Field #1:\n*1\n\nField #2:\n1*", "layout", [[[1, 0]], [[0, 1]]]),
        ("*1\n22\n\n1*\n11", "layout", [[[1, 0], [0, 0], [0, 1], [0, 0]]]),  # the clues reach across the blank line
        ("-1\n1\n0", "position", [[-1], [1], [0]]),
        ('1\n""\n', "position", [[1], [-1]]),
        ("1,1\n,\n", "position", [[1, 1], [-1, -1]]),
        ("0\t0\t0\n\t0\t0", "position", [[0, 0, 0], [-1, 0, 0]]),
        ("01\n10", "position", [[0, 1], [1, 0]]),
        ("1*\n.H", "position", [[1, -2], [0, -1]]),
        ("1*\n..", "position", [[1, -2], [-1, -1]]),
        ("1x1x0\nH", "position", [[-1]]),
    ],
)
def test_small_boards_whose_rows_look_like_something_else(text, kind, expected):
    assert np.array_equal(parse(text, kind), expected)


def test_a_list_keeps_each_start():
    boards = parse("# three boards\n5x3:1,0,u080c\nb=53&m=106\n\n5x3:0,2,mb19e\n")
    assert np.array_equal(boards, [MINES] * 3)
    assert boards.starts.tolist() == [[0, 1], [-1, -1], [2, 0]]


@pytest.mark.parametrize("mark", ",;\t|")
def test_a_column_of_links_in_a_table(mark):
    rows = [
        ["id", "board", "note"],
        ["0", "b=53&amp;m=106", "easy"],
        ["1", "5x3:1,0,u080c", "a"],
        ["2", "5x3:080c", "3"],
    ]
    boards = parse(parted([*rows, ["", "", ""] if mark != "|" else [], ["3", "b=53&m=106", "b=53&m=106"]], mark))
    assert np.array_equal(boards, [MINES] * 4) and boards.starts[1].tolist() == [0, 1]


def test_keywords_settle_doubt():
    assert parse("2x\n..", hidden=".").view.tolist() == [[2, -2], [-1, -1]]
    assert parse("##\n1#", hidden="#").view.tolist() == [[-1, -1], [1, -1]]
    assert parse("1,\n.,.", hidden="empty").view.tolist() == [[1, -1], [0, 0]]
    assert parse(",1,2\n1,,\n2,,", labels="both", kind="position").view.shape == (2, 2)
    assert parse(",1,2\n1,,\n2,,", labels="none", kind="position").view.shape == (3, 3)

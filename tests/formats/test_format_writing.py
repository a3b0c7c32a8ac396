import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from format_samples import MINES, dumped, parse, random_boards

from minebatch.board.boards import Boards
from minebatch.board.geometry import Geometry
from minebatch.errors import InputError
from minebatch.formats.reading import read
from minebatch.formats.writing import check_write, write
from minebatch.studies.play import deal

FIXTURES = Path(__file__).parents[1] / "fixtures"
GRADED = replace(
    random_boards(3, 11, 4),
    starts=np.array([[0, 10], [3, 0], [-1, -1]]),
    index=np.array([7, 2**40, 9]),
    grade=np.array(["zero", "overlap", "zero"]),
    seed=2**63 - 1,
)


@pytest.fixture
def stored(tmp_path):
    write(GRADED, tmp_path / "boards.parquet")
    return tmp_path / "boards.parquet"


def test_parquet_keeps_every_field_through_pandas(stored):
    table = pd.read_parquet(stored)
    assert set(table.drop(columns=["grade", "layout", "topology", "mine_chance"]).dtypes) == {np.dtype("int64")}
    table[table.grade == "zero"].assign(note="kept").to_parquet(stored)
    found, expected = read(stored), GRADED[[0, 2]]
    for field in ("packed", "width", "starts", "index", "grade", "seed"):
        assert np.array_equal(getattr(found, field), getattr(expected, field)), field


def test_parquet_without_grade_or_seed_through_pandas(stored):
    write(MINES, stored, force=True)
    pd.read_parquet(stored).to_parquet(stored)
    found = read(stored)
    assert (found.grade, found.seed, found.start) == (None, None, None)


def test_version_1_of_the_boards_file_stays_readable(stored):
    row = {"board": 4, "width": 5, "height": 3, "mines": 3, "start_row": 2, "start_col": 0, "grade": "exact"}
    pd.DataFrame([row | {"seed": 1, "layout": b"\x10\x00\x0c", "format_version": 1}]).to_parquet(stored)
    assert np.array_equal(read(stored), [MINES])
    assert read(stored).start == (2, 0)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda table: table.assign(format_version=4).drop(columns="layout"), "format_version is 4.*upgrade"),
        (lambda table: table.drop(columns="layout").assign(wins=1), "results, not boards"),
        (lambda table: table.drop(columns="layout").assign(won=True), "results, not boards"),
        (lambda table: table.drop(columns="height"), "'height' is missing"),
        (lambda table: table[:0], "no rows"),
        (lambda table: table.assign(width=[11, 11, 12]), "row 2 is not 11x4"),
        (lambda table: table.assign(height=5), "10 bytes a row"),
        (lambda table: table.assign(start_row=[0, 4, -1]), "row 1 starts off"),
        (lambda table: table.assign(mines=0), "row 0 .*mines column"),
        (lambda table: table.assign(layout=b"\xff" * 8), "row 0 has mines beyond"),
        (lambda table: table.assign(grade="easy"), "row 0 has an unknown grade"),
        (lambda table: table.assign(topology=["torus", "torus", None]), "'topology' holds"),
        (lambda table: table.assign(topology="sphere"), "'topology' holds"),
        (lambda table: table.assign(mine_chance=[0.1, 0.1, None]), "'mine_chance' holds"),
        (lambda table: table.assign(mine_chance=20), "'mine_chance' holds"),
    ],
)
def test_edited_parquet_is_refused(stored, edit, message):
    edit(pd.read_parquet(stored)).to_parquet(stored)
    with pytest.raises(InputError, match=message):
        read(stored)


@pytest.mark.parametrize(
    ("size", "count", "name", "format", "message"),
    [
        (Geometry(9, 9), 1, "a.png", None, "a.png names no format; pass --format"),
        (Geometry(9, 9), 1, "a.npy", "png", "unknown format 'png'"),
        (Geometry(256, 9), 1, "a.mbf", None, "256x9"),
        (Geometry(9, 9), 2, "a.ABF", None, "one board, not 2"),
        (Geometry(9, 9), 0, "a.npy", None, "no boards"),
        (Geometry(30, 16), 10**6, "a.txt", None, "256 MiB"),
        (Geometry(9, 9), 1, "boards.parquet", None, "--force"),
        (Geometry(9, 9), 1, "boards.parquet/a.npy", None, "cannot write"),
    ],
)
def test_refusals_come_before_the_boards(stored, size, count, name, format, message):
    with pytest.raises(InputError, match=message):
        check_write(size, count, stored.parent / name, format, False)


def test_binary_stays_off_a_terminal(monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    with pytest.raises(InputError, match="terminal"):
        write(MINES, "-", "npy")


def test_standard_output_gets_the_ruled_table(capsys):
    write(MINES, None)
    assert capsys.readouterr().out.splitlines()[1] == "1  | E | E | E | E | X |"


@pytest.mark.parametrize("format", ["npy", "mbf"])
def test_a_lost_start_cell_is_given(format):
    with pytest.warns(UserWarning, match="--start 2,0"):
        dumped(Boards.from_layouts(MINES, (2, 0)), format)


def test_heavy_imports_wait_until_needed():
    script = (
        "import sys, minebatch.formats.reading, minebatch.formats.writing\n"
        "assert not {'pyarrow', 'pandas', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("format", ["npy", "mbf", "tatham", "pttacg"])
@pytest.mark.parametrize(
    ("model", "flag"), [({"topology": "torus"}, "--topology torus"), ({"mine_chance": 0.2}, "--no-total")]
)
def test_a_lost_model_is_made_known(format, model, flag):
    with pytest.warns(UserWarning, match=f"{format} format cannot hold .* pass {flag}"):
        dumped(replace(Boards.from_layouts(MINES), **model), format)


@pytest.mark.parametrize(
    ("topology", "chance", "version"), [("square", None, 1), ("torus", None, 2), ("square", 0.0, 2), ("torus", 0.3, 2)]
)
def test_parquet_keeps_the_model(stored, topology, chance, version):
    write(replace(GRADED, topology=topology, mine_chance=chance), stored, force=True)
    table = pd.read_parquet(stored)
    assert set(table["format_version"]) == {version}
    table.to_parquet(stored)
    assert (read(stored).topology, read(stored).mine_chance) == (topology, chance)


def test_a_topology_that_is_given_checks_the_clues_and_is_carried(stored):
    wrapped = "*101\n1101\n0000\n1101"
    assert parse(wrapped, "layout", topology="torus").topology == "torus"
    with pytest.raises(InputError, match="--topology"):
        parse(wrapped, "layout")
    assert read(stored, topology="square").grade is not None
    assert (read(stored, topology="torus").topology, read(stored, topology="torus").grade) == ("torus", None)


def test_the_stored_boards_of_each_format_open():
    first, second = (read(FIXTURES / f"format_{version}" / "boards.parquet") for version in (1, 2))
    assert (first.topology, first.mine_chance) == ("square", None)
    assert (second.topology, second.mine_chance, second.seed, second.start) == ("torus", 0.15, 5, (3, 5))
    dealt = deal(size="11x6", density=0.15, placement="independent", topology="torus", seed=5, n=8)
    assert np.array_equal(second, dealt)

"""CSV and JSON, for the tables that are only exported and for users' text."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from samples import ROOT

import minebatch as mb
from minebatch.store.export import export, json_rows, read_export

EXAMPLES = ROOT / "docs/examples"


@pytest.mark.parametrize(
    "line",
    [
        "clicks --preset beginner -n 3 --moves",
        f"review {EXAMPLES / 'game.rawvf'}",
        f"review {EXAMPLES / 'game.rawvf'} --summary",
        f"threshold {ROOT / 'results/published/density.parquet'}",
        "rules",
        "play --preset beginner --explain",
        "profile -n 100 --threads 1",
    ],
)
def test_every_other_table_comes_as_csv_and_json(cli, line):
    rows = json.loads(cli(f"{line} --json -o j.jsonl")[1])
    assert cli(f"{line} -o t.csv")[0] == cli(f"{line} -o t.jsonl")[0] == 0
    assert cli(f"{line} -o t.csv")[0] == 2
    for table in (
        pd.read_csv("t.csv"),
        pd.read_json("t.jsonl", lines=True),
        pd.read_csv(io.StringIO(cli(f"{line} -o -")[1])),
    ):
        assert list(table) == list(rows[0]) and len(table) == len(rows)


@pytest.mark.parametrize("name", ["=1+1", "+a", "-a", "@a", " =a", "\ta", "a;=1+1"])
@pytest.mark.parametrize("kind", [object, "category", "string"])
def test_no_name_becomes_a_formula_and_each_reads_back(tmp_path, name, kind):
    table = pd.DataFrame({"guess": pd.Series([name, "None", None], dtype=kind), "difference": -0.5, "=own": 1})
    export(table, path := tmp_path / "t.csv")
    for delimiter in ",;":
        cells = [cell for row in csv.reader(path.read_text().splitlines(), delimiter=delimiter) for cell in row]
        assert {cell for cell in cells if cell.lstrip(" ").startswith(tuple("=+-@\t"))} <= {"-0.5"}
    assert read_export(path)["guess"].tolist() == [name, "None", ""]


def test_json_keeps_every_digit_and_has_no_nan():
    table = pd.DataFrame({"rate": [1.2345678901234567e-14, np.nan, -np.inf], "seed": 2**63 - 1})
    expected = [{"rate": rate, "seed": 2**63 - 1} for rate in (1.2345678901234567e-14, None, None)]
    assert [json.loads(row) for row in json_rows(table)] == expected


@pytest.mark.parametrize("separator", [";", "\t"])
def test_a_csv_file_that_a_spreadsheet_has_saved_gives_the_same_threshold(tmp_path, separator):
    table = mb.simulate(size="6x6", mines=[3, 6, 9, 12], n=100)
    (path := tmp_path / "t.csv").write_text(table.to_csv(sep=separator, index=False) + separator * 3 + "\n")
    assert mb.threshold(path)["density"].tolist() == pytest.approx(mb.threshold(table)["density"].tolist())


def test_an_export_is_kept_out_of_the_records_folder(tmp_path):
    with pytest.raises(ValueError, match="lies in the records folder"):
        mb.simulate(preset="beginner", n=10, out=tmp_path / "games/t.csv", records=tmp_path / "games")

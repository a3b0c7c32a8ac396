"""Every kind of stored table is held to the same behaviour."""

import io
import json
import shutil

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_index_equal
from samples import ROOT

import minebatch as mb
from minebatch.store.points import read_rows
from minebatch.store.table import FORMAT_VERSION
from minebatch.studies import all_tables, stored

BOARDS = "--size 6x6 --seed 7"
# For each kind: its command but for the mines, a count that cannot be negative, and its result.
KINDS = {
    "summary": (f"simulate {BOARDS} -n 100", "wins", "win_rate"),
    "comparisons": (f"compare overlap zero {BOARDS} -n 100", "only_a", "difference"),
    "census": (f"census {BOARDS} -n 100", "n", "rounds_mean"),
    "pictures": (f"patterns {BOARDS} -n 100", "count", "per_board"),
    "estimates": (f"estimate {BOARDS}", "boards", "win_rate"),
    "optima": ("optimum --size 4x3 --first-click safe", "layouts", "win_rate"),
}
TIMES = ["written_at", "seconds"]
every_kind = pytest.mark.parametrize("kind", KINDS)


@pytest.fixture
def run(cli, kind):
    def run(flags, status=0):
        found, printed, said = cli(f"{KINDS[kind][0]} -q {flags}")
        assert found == status, said
        assert said.count("\n") == (status != 0)
        return printed or said

    return run


def same(left, right):
    left, right = (table.drop(columns=TIMES, errors="ignore").reset_index(drop=True) for table in (left, right))
    assert_frame_equal(left, right, check_like=True, check_dtype=False)


def test_no_kind_is_left_out():
    assert {table.kind for table in all_tables()} == {*KINDS, "thresholds"}  # That one is only exported.


@every_kind
def test_a_table_reads_well_and_comes_in_every_format(run, kind, tmp_path):
    sweep = "--density 0.17 0.25"
    printed = run(f"{sweep} -o t.parquet")
    assert kind == "pictures" or ("density" in printed and "0.17" in printed)
    table = pd.read_parquet("t.parquet")
    assert "density" in table.columns[:3] and KINDS[kind][2] in table.columns[-3:]
    assert (table["actual_density"] == table["mines"] / (table["width"] * table["height"])).all()
    assert set(table["size"]) <= {"6x6", "4x3"} and set(table["format_version"]) == {FORMAT_VERSION}

    run(f"{sweep} -o t.csv"), run(f"{sweep} -o t.jsonl")
    lines = [json.loads(line) for line in (tmp_path / "t.jsonl").read_text().splitlines()]
    result = KINDS[kind][2]
    exactly = {result: float}  # Older pandas may read a number's last digit wrongly.
    texts = [pd.read_csv(source, converters=exactly) for source in ("t.csv", io.StringIO(run(f"{sweep} -o -")))]
    for other in [*texts, pd.DataFrame(lines), pd.DataFrame(json.loads(run(f"{sweep} --json -o -")))]:
        assert list(other) == list(table) and sorted(other[result]) == sorted(table[result])
    assert {path.name for path in tmp_path.glob("[!.]*")} == {"t.parquet", "t.csv", "t.jsonl"}
    texts[0].to_csv("semicolons.csv", sep=";", decimal=",", index=False)
    for name in ("t.csv", "t.jsonl"):
        assert mb.plot(name, density=0.17).axes
    for source in ("t.jsonl", "semicolons.csv", texts[0]):
        found, rows = read_rows(source, all_tables())
        assert found.kind == kind and sorted(rows[result]) == pytest.approx(sorted(table[result]))

    before = (tmp_path / "t.csv").read_bytes()
    assert "--force" in run("--mines 4 -o t.csv", 2) and "not Parquet" in run("--mines 4 -o t.csv --resume", 2)
    assert (tmp_path / "t.csv").read_bytes() == before
    run("--mines 4 -o t.csv --force")
    assert set(pd.read_csv("t.csv")["mines"]) == {4}


@every_kind
def test_labels_and_a_users_columns_outlast_later_runs(run, tmp_path):
    run("--density 0.17 -o t.parquet")
    own = {"run": 2**60 + 1, "when": pd.Timestamp("2026-01-02 03:04:05.000000006", tz="Asia/Tokyo"), "ok": True}
    before = pd.read_parquet("t.parquet").assign(**own, group="b")
    before["group"] = before["group"].astype(pd.CategoricalDtype(["b", "a"], ordered=True))
    before.attrs = {"paper": "ours"}
    before.to_parquet("t.parquet")
    (scratch := tmp_path / f".t.parquet.{'0' * 32}.tmp").write_text("left by a killed run")
    for flags in ("--density 0.165 0.25 --resume", "--density 0.16"):
        run(f"{flags} -o t.parquet")
    after = pd.read_parquet("t.parquet")
    old = after["mines"] == before["mines"][0]
    assert set(after["density"][old]) == {0.17} and set(after["density"][~old]) == {0.25}
    for name, value in own.items():
        assert after[name][old].tolist() == [value] * len(before) and after[name][~old].isna().all()
    assert after["group"].dtype == before["group"].dtype and after.attrs == before.attrs
    assert not scratch.exists()


@every_kind
@pytest.mark.parametrize("value", [None, -1])
def test_an_impossible_count_is_refused_in_one_line(run, cli, kind, value, tmp_path):
    run("--mines 3 -o t.parquet")
    table = pd.read_parquet("t.parquet")
    table.assign(**{KINDS[kind][1]: pd.array([value] * len(table), "Int64")}).to_parquet("t.parquet")
    before = (tmp_path / "t.parquet").read_bytes()
    assert "left as it is" in run("--mines 3 4 -o t.parquet --resume", 2)
    assert (tmp_path / "t.parquet").read_bytes() == before


@every_kind
def test_a_row_is_the_same_in_a_sweep_as_alone(run):
    """The combinations of a run share workspaces, dealers and memories, which must not carry anything across."""
    parts = [f"--mines {mines} --topology {name}" for mines in (3, 4) for name in ("square", "torus")]
    tables = [run(f"{flags} -o -") for flags in ["--mines 3 4 --topology square torus", *parts]]
    whole, *alone = (pd.read_csv(io.StringIO(text)) for text in tables)
    order = [name for name in ("mines", "topology", "picture", "rule") if name in whole]
    same(whole.sort_values(order), pd.concat(alone).sort_values(order))


@every_kind
def test_a_resumed_run_ends_as_an_unbroken_one_and_plays_only_what_is_left(run, kind, monkeypatch):
    more = "-n 40000" if "-n" in KINDS[kind][0] else ""
    run(f"--mines 3 4 {more} -o whole.parquet")
    run(f"--mines 3 {more.replace('40000', '39000')} -o t.parquet")
    played, add = [], stored.StoredTally.add
    monkeypatch.setattr(stored.StoredTally, "add", lambda *given: played.append(add(*given)) or played[-1])
    run(f"--mines 3 4 {more} -o t.parquet --resume")
    assert sum(played) == (41_000 if more else 0)
    order = [name for name in ("mines", "picture", "rule") if name in pd.read_parquet("t.parquet")]
    same(*(pd.read_parquet(name).sort_values(order) for name in ("t.parquet", "whole.parquet")))


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "optima"])
def test_rows_that_other_code_played_are_not_resumed(run, tmp_path):
    """Relabelling the rows of one seed as another's is what an edit to a built-in rule would look like."""
    run("--mines 6 --seed 8 -o t.parquet")
    table = pd.read_parquet("t.parquet")
    table[table["seed"] == 8].assign(seed=7).to_parquet("t.parquet")
    before = (tmp_path / "t.parquet").read_bytes()
    assert "raise its version" in run("--mines 6 -n 500 -o t.parquet --resume", 2)
    assert (tmp_path / "t.parquet").read_bytes() == before


@pytest.mark.parametrize("version", range(3, FORMAT_VERSION + 1))
@every_kind
def test_a_released_file_opens_whole_and_takes_more_rows(run, kind, version):
    shutil.copy(ROOT / f"tests/fixtures/format_{version}/{kind}.parquet", "t.parquet")
    before = pd.read_parquet("t.parquet").drop(columns="format_version")
    assert mb.plot("t.parquet").axes
    run("--mines 3 -o t.parquet --resume")
    after = pd.read_parquet("t.parquet")
    assert_frame_equal(after[before.columns][: len(before)], before)
    assert set(after["mines"][len(before) :]) == {3}


@pytest.mark.parametrize("kind", ["census", "pictures"])
def test_a_census_of_format_3_resumes(run, kind):
    shutil.copy(ROOT / f"tests/fixtures/format_3/{kind}.parquet", "t.parquet")
    run("--mines 5 -o t.parquet --resume")
    assert set(pd.read_parquet("t.parquet")["format_version"]) == {3}  # Nothing needed playing.
    run("--mines 5 -n 200 -o t.parquet --resume"), run("--mines 5 -n 200 -o whole.parquet")
    order = "picture" if kind == "pictures" else "rule"
    same(*(pd.read_parquet(name).sort_values(order) for name in ("t.parquet", "whole.parquet")))


@pytest.mark.parametrize("kind", ["census", "pictures"])
@pytest.mark.parametrize(
    "edit",
    [
        lambda table: table[1:],
        lambda table: table.assign(resume_sums=table["resume_sums"][:1]),
        lambda table: table.assign(resume_sums="1"),
    ],
)
def test_a_census_that_has_lost_rows_or_sums_is_played_anew(run, edit):
    run("--mines 6 -o t.parquet")
    edit(pd.read_parquet("t.parquet")).to_parquet("t.parquet")
    run("--mines 6 -n 200 -o t.parquet --resume"), run("--mines 6 -n 200 -o whole.parquet")
    same(*(table.sort_values(table.columns[0]) for table in map(pd.read_parquet, ("t.parquet", "whole.parquet"))))


@pytest.mark.parametrize("kind", ["summary"])
@pytest.mark.parametrize(
    "index", [pd.Index(["a", "b"]), pd.Index(["a", "b"], name="run"), pd.RangeIndex(2**60, 2**60 + 2, name="run")]
)
def test_a_users_index_outlasts_later_runs(run, index):
    run("--mines 3 4 -o t.parquet")
    pd.read_parquet("t.parquet").set_axis(index).to_parquet("t.parquet")
    run("--mines 3 -o t.parquet")
    assert_index_equal(pd.read_parquet("t.parquet").index, index, exact=False)
    run("--mines 5 -o t.parquet")
    after = pd.read_parquet("t.parquet")
    assert after.get("run", after.index).tolist()[:2] == index.tolist()


@pytest.mark.parametrize("kind", ["summary"])
def test_a_setting_that_was_saved_as_the_index_is_a_column_again(run):
    run("--mines 3 4 5 -o t.parquet")
    pd.read_parquet("t.parquet").set_index("mines").to_parquet("t.parquet")
    assert mb.plot("t.parquet").axes
    run("--mines 6 -o t.parquet")
    assert pd.read_parquet("t.parquet")["mines"].tolist() == [3, 4, 5, 6]

"""Stored rows say which rules were played. The clue engine plays the pictures here, so that nothing is compiled."""

import shutil

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from samples import ROOT, sums

import minebatch as mb
from minebatch.display.table_text import rows_text
from minebatch.studies.compare.table import Comparisons
from minebatch.studies.estimate.table import Estimates

NAME = "$a_b$ <i>&+"
RUN = {"size": "6x5", "mines": 5, "seed": 7, "engine": "clue", "threads": 1}
FIRST, REDRAWN = (mb.Rules("saturation", mb.Pattern(picture, NAME), "total") for picture in ("???/11.", "????/.12."))
LABELS = [f"saturation+{NAME}+total ({NAME} {picture})" for picture in ("???/11.", "????/.12.")]


def nothing(turn):
    return None


def own(version):
    return mb.Rules("saturation", "1-1", mb.Rule(nothing, "mine", version))


def store_all(place, n):
    """This made the files of fixtures/format_3, with an `n` of 100."""
    files = {name: place / f"{name}.parquet" for name in ("summary", "estimates", "comparisons")}
    run = RUN | {"resume": True, "budget": 1000}
    mb.simulate(rules=["overlap", FIRST, own(2)], n=n, out=files["summary"], records=place / "records", **run)
    mb.estimate(rules=FIRST, ci=1, out=files["estimates"], **run)
    mb.compare(FIRST, "overlap", n=n, out=files["comparisons"], **run)
    return {name: pd.read_parquet(path) for name, path in (files | {"records": place / "records"}).items()}


def test_format_3_resumes_to_what_an_unbroken_run_gives_and_holds_its_pictures(tmp_path):
    old = shutil.copytree(ROOT / "tests/fixtures/format_3", tmp_path / "old")
    table = pd.read_parquet(old / "summary.parquet")
    assert table[["rung", "budget", "n"]].to_numpy().tolist() == [
        [f"1 saturation+{NAME}+total", 0, 100],
        ["1 saturation+1-1+mine", 1000, 100],
        ["3 overlap", 0, 100],
    ]
    first, mine, plain = map(mb.Rules.from_row, table.itertuples())
    assert (first, plain, mine.definition) == (FIRST, mb.Rules("overlap"), own(2).definition)
    with pytest.raises(ValueError, match="only the name and version"):
        mb.simulate(rules=mine, n=100, **RUN)
    (tmp_path / "new").mkdir()
    resumed, fresh = store_all(old, 150), store_all(tmp_path / "new", 150)
    stamp = ["minebatch_version", "written_at"]
    assert_frame_equal(*(sums(tables["summary"]).drop(columns=stamp[0]) for tables in (resumed, fresh)))
    assert_frame_equal(*(tables["comparisons"].drop(columns=stamp) for tables in (resumed, fresh)))
    assert_frame_equal(*(tables["records"].drop(columns="counting_steps") for tables in (resumed, fresh)))
    assert [mb.Rules.from_row(row) for _, row in resumed["estimates"].iterrows()] == [FIRST]
    assert [mb.Rules.from_row(resumed["comparisons"].iloc[0], side) for side in "ab"] == [FIRST, plain]
    with pytest.raises(ValueError, match="needs a side"):
        mb.Rules.from_row(resumed["comparisons"].iloc[0])


def test_a_redrawn_picture_or_a_new_version_gets_rows_of_its_own(tmp_path):
    files, every = {"out": tmp_path / "summary.parquet", "records": tmp_path / "records"}, [FIRST, REDRAWN]
    for place, rules in enumerate([*every, own(1), own(2)]):
        mb.simulate(rules=rules, n=200 - place, resume=True, **files, **RUN)
    table, records = map(pd.read_parquet, files.values())
    assert table["n"].tolist() == [200, 199, 198, 197] and table["wins"][0] != table["wins"][1]
    assert records.groupby("rules_definition")["won"].sum()[table["rules_definition"]].tolist() == [*table["wins"]]
    shown = [label.get_text() for label in mb.plot(files["out"]).axes[0].get_xticklabels()]
    assert shown == [*LABELS, "saturation+1-1+mine (mine v1)", "saturation+1-1+mine (mine v2)"]
    assert mb.threshold(table)["rules_definition"].nunique() == 4

    for rules in every:
        mb.estimate(rules=rules, ci=1, out=tmp_path / "rare.parquet", resume=True, **RUN)
    text = rows_text(Estimates(), pd.read_parquet(tmp_path / "rare.parquet").to_dict("records"))
    assert all(label in text for label in LABELS)
    assert " minus ".join(LABELS) in rows_text(Comparisons(), mb.compare(*every, n=50, **RUN).to_dict("records"))


@pytest.mark.parametrize("version", [1, 2])
def test_old_records_keep_their_names_beside_a_pattern(tmp_path, version):
    folder = shutil.copytree(ROOT / f"tests/fixtures/format_{version}/records", tmp_path / "records")
    names, before = set(folder.glob("*.parquet")), pd.read_parquet(folder).drop(columns="format_version")
    mb.simulate(rules=FIRST, n=10, records=folder, **RUN)
    after = pd.read_parquet(folder)
    assert names < set(folder.glob("*.parquet"))
    assert after["rules_definition"].value_counts().to_dict() == {"": len(before), FIRST.definition: 10}
    assert_frame_equal(after[after["rules_definition"] == ""][before.columns].reset_index(drop=True), before)


@pytest.mark.parametrize("run", [mb.simulate, mb.estimate, lambda **run: mb.compare("square", "torus", **run)])
def test_a_rule_without_a_name_is_not_stored(tmp_path, run):
    with pytest.raises(ValueError, match=r"only under a name that you give: mb\.Rule"):
        run(rules=mb.Rules("zero", mb.Rule(nothing)), out=tmp_path / "table.parquet")

import sys
from xml.etree import ElementTree

import pandas as pd
import pytest
from made_up_summaries import all_starts, summary

from minebatch.errors import InputError
from minebatch.player.ladder import RUNGS
from minebatch.studies.plot import plot


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")])
def test_a_stored_table_is_drawn_in_the_format_named(tmp_path, name, start):
    summary().to_parquet(tmp_path / "summary.parquet")
    plot(tmp_path / "summary.parquet", tmp_path / "new" / name)
    assert [path.name for path in (tmp_path / "new").iterdir()] == [name]
    assert (tmp_path / "new" / name).read_bytes().startswith(start)


def test_empty_names_and_control_characters_give_a_sound_picture(tmp_path):
    plot(summary().assign(label=""), tmp_path / "a.svg", x="label", title="a\x1bb")
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")
    assert "a\\x1bb" in (tmp_path / "a.svg").read_text("utf-8")


def test_a_figure_shows_in_a_notebook_without_pyplot():
    assert plot(summary())._repr_png_().startswith(b"\x89PNG")
    assert "matplotlib.pyplot" not in sys.modules


@pytest.mark.parametrize(
    ("table", "keywords", "message"),
    [
        ("missing.parquet", {}, "No such file"),
        (__file__, {}, "not a Parquet file"),
        (7, {}, "type int"),
        (pd.DataFrame({"won": [True]}), {}, "not a summary table: it lacks width"),
        (pd.DataFrame({"format_version": [99]}), {}, "format version 99"),
        (summary()[:0], {}, "no rows"),
        (summary().assign(n="many"), {}, "column n"),
        (summary().assign(start_row=16), {}, "impossible start"),
        (summary().assign(wins=1001), {}, "row 0 .* impossible"),
        (summary().assign(n=-5), {}, "row 0 .* impossible"),
        (summary().assign(width=10**9), {}, "row 0 .* impossible"),
        (summary().assign(ci_low=float("inf")), {}, "column ci_low"),
        (summary().assign(use_total="no"), {}, "column use_total"),
        (pd.concat([summary(), summary()["n"]], axis=1), {}, "two columns named n"),
        (summary(speed=[1.5, 2.5]), {"y": "speed"}, "differ in nothing but speed"),
        (summary(mines=[50, 60, 70], tag=list(range(13))), {}, "13 curves .* your column tag"),
        (summary(), {"topology": "torus"}, "no row has topology torus; the table has square"),
        (summary(), {"out": "a.gif"}, ".png, .svg or .pdf"),
        (summary(), {"x": "colour"}, "choose from density"),
        (summary(), {"y": "rules"}, "choose from .*win_rate"),
        (summary(), {"size": "9x9"}, "no row has size 9x9; the table has 30x16"),
        (summary(), {"mines": 99.5}, "whole number"),
        (summary(), {"start": "middle"}, "ROW,COL"),
        (summary(), {"rules": []}, "empty list"),
        (summary(size="2x2", mines=1, start=all_starts(2, 2)), {"x": "rules"}, "pick a start"),
        (summary(mines=list(range(1, 14)), rules=list(RUNGS)), {"x": "rules"}, "13 curves .* narrow it by .*mines"),
        (
            summary(size="2x2", mines=[1, 2, 3], rules=list(RUNGS), first_click=["any", "xp"], start=all_starts(2, 2)),
            {},
            "30 panels",
        ),
    ],
)
def test_bad_input_is_refused_in_one_line(table, keywords, message):
    with pytest.raises(InputError, match=message) as refusal:
        plot(table, **keywords)
    assert "\n" not in str(refusal.value)

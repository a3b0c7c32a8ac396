"""The study of docs/census.md: its files are what today's code plays, and the page's figures are theirs."""

import pandas as pd
from samples import ROOT
from test_published import line, page, published

import minebatch as mb
from minebatch.player.ladder import RUNGS


def rule_lines():
    return [
        line(board, *(f"{row.rounds_mean:.2f} ({100 * row.boards_share:.0f})" for row in rows.itertuples()))
        for board, rows in published("rules").groupby("board", sort=False)
    ]


def study(name):
    return pd.read_parquet(ROOT / f"results/published/{name}.parquet")


def lesson_lines():
    rates = study("lessons").set_index("lesson")["win_rate"]
    return [line("Per cent won", *(f"{100 * rates[lesson]:.1f}" for lesson in (0, 1, 2, 3, 6, 12)))]


def shape_lines():
    shapes = study("losing_shapes")
    return [
        line(
            f"`{row.shape}`", f"{row.guesses:,}", f"{row.losses:,}", f"{100 * row.losses / shapes['losses'].sum():.0f}"
        )
        for row in shapes.itertuples()
    ]


def test_the_page_shows_the_stored_figures():
    text, met = page("docs/census.md"), study("pictures")["per_board"]
    assert all(shown in text for shown in rule_lines() + lesson_lines() + shape_lines())
    assert f"{len(met)} different pictures. A board has {met.sum():.1f} of them" in text
    assert f"make up {met[:3].sum():.1f} of those" in text
    cells = study("rules").query("width == 30").eval("safe_mean + mines_mean")
    assert f"decide {cells[:2].sum() / cells.sum():.0%} of the cells" in text


def test_a_stored_census_replays():
    stored = study("rules_by_density").query("mines == 48")
    again = mb.census("30x16", mines=48, rules="exact", n=stored["n"].iloc[0])
    assert list(stored["rule"]) == list(RUNGS)
    assert list(again["rounds_mean"]) == list(stored["rounds_mean"])


def test_the_stored_lessons_win_as_they_say():
    lessons = study("lessons")
    learnt = mb.Rules("saturation", *map(mb.Pattern, lessons["picture"][1:4]))
    again = mb.simulate(rules=learnt, n=20_000, seed=2).iloc[0]
    assert again["ci_low"] < lessons["win_rate"][3] < again["ci_high"]

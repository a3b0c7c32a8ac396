import _thread
import signal
import threading
from itertools import combinations

import naive
import numpy as np
import pandas as pd
import pytest
from samples import ROOT

import minebatch as mb
from minebatch.run.progress import Progress
from minebatch.studies.optimum import solving

CORNER = {"first_click": "safe", "start": "corner"}
GAME = ["width", "height", "mines", "first_click"]
# From scripts/optimum.cpp, which shares no code with the package. The last three use all 64 bits of a layout.
KNOWN = [
    ("4x4", 4, "safe", (0, 1), 1365, 961),
    ("4x4", 6, "safe", (1, 1), 5005, 1574),
    ("4x4", 8, "safe", (0, 0), 6435, 795),
    ("8x2", 4, "safe", (0, 0), 1365, 211),
    ("20x1", 4, "safe", (0, 2), 3876, 2128),
    ("5x5", 3, "safe", (0, 0), 2024, 1798),
    ("5x5", 10, "zero", (2, 2), 8008, 5893),
    ("5x5", 15, "zero", (2, 2), 16, 16),
    ("8x8", 2, "safe", (7, 7), 1953, 1950),
    ("64x1", 2, "safe", (0, 2), 1953, 1893),
    ("32x2", 2, "safe", (0, 0), 1953, 527),
]


def naive_wins(row):
    shape, start, wraps = (row.height, row.width), (row.start_row, row.start_col), row.topology == "torus"
    view = np.full(shape, -1)
    if row.first_click == "zero":
        view[start] = 0
    layouts = naive.layouts_fitting(view, row.mines, wraps)
    chances = naive.perfect_play(view, row.mines, wraps)
    wins = len(layouts) * (max(chances.values()) if row.first_click == "zero" else chances[start])
    return sum(row.first_click == "any" or start not in mines for mines in layouts), wins


@pytest.mark.parametrize(
    "settings",
    [
        {"size": ["2x3", "5x1"], "mines": "0:4", "first_click": ["safe", "any"], "start": "all"},
        {"size": "3x3", "mines": [2, 6], "first_click": "safe", "start": [(0, 0), (1, 0)]},
        {"size": ["4x3", "5x2"], "mines": [2, 3], "start": [(0, 0), (0, 2)]},
        {"size": "3x4", "mines": [1, 2], "topology": ["square", "torus"], "start": (1, 1)},
        {"size": "4x3", "mines": 10, "topology": ["square", "torus"], **CORNER},
        {"size": "2x1", "mines": 2, "first_click": "any"},
    ],
)
def test_the_optimum_equals_trying_everything(settings):
    for row in mb.optimum(**settings, threads=2).itertuples():
        assert (row.layouts, row.wins) == naive_wins(row), row
        assert (row.wins_low, row.wins_high, row.win_rate) == (row.wins, row.wins, row.wins / row.layouts)


@pytest.mark.parametrize(("size", "mines", "first_click", "start", "layouts", "wins"), KNOWN)
def test_the_optimum_equals_that_of_another_program(size, mines, first_click, start, layouts, wins):
    (row,) = mb.optimum(size, mines, first_click=first_click, start=start).itertuples()
    assert (row.layouts, row.wins) == (layouts, wins)


def test_a_row_does_not_depend_on_the_others_or_on_the_threads():
    together = mb.optimum("5x3", [4, 5], first_click="safe", start="all", threads=3)
    grids = together["wins"].to_numpy(int).reshape(2, 3, 5)
    assert (grids == grids[:, ::-1]).all() and (grids == grids[:, :, ::-1]).all()
    for row, col in np.ndindex(2, 3):
        assert grids[1, row, col] == mb.optimum("5x3", 5, first_click="safe", start=(row, col))["wins"][0]


@pytest.mark.parametrize("topologies", [["square", "torus"], ["torus", "square"]])
def test_boards_of_one_run_do_not_take_each_others_results(topologies):
    run = {"mines": [1, 3], "first_click": "safe", "start": "corner", "threads": 1}
    together = mb.optimum(["4x3", "3x4", "4x4"], topology=topologies, **run)
    for (size, topology), rows in together.groupby(["size", "topology"]):
        assert rows["wins"].tolist() == mb.optimum(size, topology=topology, **run)["wins"].tolist()


def test_past_the_budget_the_bounds_hold_and_close_in():
    settings = {"size": "4x4", "mines": [3, 5], "first_click": "safe", "start": "all", "threads": 1}
    exact, gaps = mb.optimum(**settings)["wins"], []
    for budget in (1, 200_000, 600_000):
        with pytest.warns(UserWarning, match="only bounds; raise budget"):
            table = mb.optimum(**settings, budget=budget)
        assert (table["wins_low"] <= exact).all() and (exact <= table["wins_high"]).all()
        is_open = table["wins_low"] < table["wins_high"]
        assert table["wins"].isna().equals(is_open) and table["win_rate"].isna().equals(is_open)
        gaps.append((table["wins_high"] - table["wins_low"])[16:].sum())
    assert gaps[0] > gaps[1] > gaps[2] and not is_open.all()


@pytest.mark.filterwarnings("ignore:the search passed")
def test_a_file_keeps_the_best_that_is_known_and_resumes(tmp_path, monkeypatch):
    path, searched, real = tmp_path / "optima.parquet", [], solving.search_of
    monkeypatch.setattr(solving, "search_of", lambda deal, *rest: searched.append(deal.mines) or real(deal, *rest))

    def run(mines, **settings):
        searched.clear()
        return mb.optimum("4x4", mines, **CORNER, out=path, **settings), sorted(searched)

    first, _ = run([1, 4], budget=5000)
    assert first["wins"].isna().tolist() == [False, True]
    pd.read_parquet(path).assign(note="mine").to_parquet(path)
    again, mines = run([1, 4], budget=5000, resume=True)
    pd.testing.assert_frame_equal(again, first)
    assert mines == []
    assert run([1, 2, 4], resume=True)[1] == [2, 4]
    assert run(4, budget=1)[1] == [4]
    stored = pd.read_parquet(path).set_index("mines")
    assert (stored["wins"][4], stored["note"][4], len(stored)) == (949, "mine", 3)


def test_another_kind_of_file_is_left_alone(tmp_path):
    mb.simulate("4x4", 2, 10, out=tmp_path / "summary.parquet")
    mb.optimum("4x4", 2, out=tmp_path / "optima.parquet")
    pd.read_parquet(tmp_path / "optima.parquet").assign(wins_low=None).to_parquet(tmp_path / "edited.parquet")
    before = {path: path.read_bytes() for path in tmp_path.glob("*.parquet")}
    for name, cause in [("summary", "not a table of optima"), ("edited", "gaps in its column wins_low")]:
        with pytest.raises(ValueError, match=cause):
            mb.optimum("4x4", 3, out=tmp_path / f"{name}.parquet")
    with pytest.raises(ValueError, match="optima"):
        mb.simulate("4x4", 2, 10, out=tmp_path / "optima.parquet")
    assert before == {path: path.read_bytes() for path in before}


def test_ctrl_c_stops_a_long_search_that_shows_progress_and_keeps_the_finished_rows(tmp_path, monkeypatch):
    def show(_, done, left, text):
        if done > 1 and not shown:
            shown.append(text)
            _thread.interrupt_main()

    shown, others, before = [], set(threading.enumerate()), signal.signal(signal.SIGINT, signal.default_int_handler)
    monkeypatch.setattr(Progress, "show", show)
    try:
        with pytest.raises(KeyboardInterrupt):
            mb.optimum("5x5", [1, 7], **CORNER, threads=1, out=tmp_path / "optima.parquet")
    finally:
        signal.signal(signal.SIGINT, before)
    for thread in set(threading.enumerate()) - others:
        thread.join(30)
        assert not thread.is_alive()
    assert shown[0].startswith("1 of 2 rows")
    assert pd.read_parquet(tmp_path / "optima.parquet")["mines"].tolist() == [1]


def test_the_command_prints_bounds_as_bounds(cli):
    status, out, message = cli("optimum --size 4x4 --mines 1 4 --first-click safe --start 0,1 --budget 1000")
    low, high = pd.read_parquet("results/optima.parquet").set_index("mines").loc[4, ["wins_low", "wins_high"]]
    assert status == 0 and "1 of 2 rows" in message
    assert "100.00%" in out and f"{low:,} to {high:,}" in out


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("", "give --size and --mines"),
        ("--size 9x9 --mines 2", "up to 64 cells"),
        ("--size 6x6 --mines 1:20", "layouts, and optimum takes up to 12,000,000"),
        ("--size 4x4 --mines 2 --first-click xp", "equally likely"),
        ("--size 4x4 --mines 8", "do not fit"),
        ("--size 4x4 --mines 2 --budget 0", "--budget must be"),
    ],
)
def test_bad_input_gets_one_line(cli, flags, cause):
    status, out, message = cli(f"optimum {flags}")
    assert (status, out, message.count("\n")) == (2, "", 1) and cause in message


def test_the_published_table_is_whole_and_is_what_the_docs_say():
    table = pd.read_parquet(ROOT / "results/published/optimum.parquet")
    games, text = table.dropna(subset="best_wins"), (ROOT / "results/published/optimum.md").read_text("utf-8")
    assert games["win_rate"].equals(table.groupby(GAME)["win_rate"].transform("max")[games.index])
    assert len(games) == len(table.drop_duplicates(GAME)) and (games["best_wins"] <= games["wins"]).all()
    classic = set(games.query("first_click == 'safe'")[GAME[:3]].itertuples(index=False, name=None))
    sizes = [(width, height) for height in range(1, 5) for width in range(height, 20 // height + 1)]
    assert classic >= {(*size, mines) for size in sizes for mines in range(1, size[0] * size[1])}
    for row in games.itertuples():
        assert f"| {row.layouts:,} | {row.wins:,} | {100 * row.win_rate:.2f} | {row.best_wins:,} |" in text
    page = " ".join((ROOT / "docs/optimum.md").read_text("utf-8").split())
    lost = 100 * (games["wins"] - games["best_wins"]) / games["layouts"]
    assert f"perfect in {(lost == 0).sum()} of the {len(games)} games" in page
    assert f"more than one point in {(lost > 1).sum()}, and at most {lost.max():.1f}" in page
    for row in games.query("size == '5x4' and first_click == 'safe' and mines in (3, 5, 7, 9)").itertuples():
        rates = f"{100 * row.win_rate:.2f} | {100 * row.best_wins / row.layouts:.2f}"
        assert f"| {row.mines} | ({row.start_row},{row.start_col}) | {row.layouts:,} | {rates} |" in page


@pytest.mark.parametrize("rows", ["size == '5x3' and mines == 4", "size == '9x2' and mines == 3"])
def test_published_rows_repeat(rows):
    stored = pd.read_parquet(ROOT / "results/published/optimum.parquet").query(rows).dropna(subset="best_wins")
    assert len(stored) == 2
    for row in stored.itertuples():
        start, cells = (row.start_row, row.start_col), row.width * row.height
        assert mb.optimum(row.size, row.mines, first_click=row.first_click, start=start)["wins"][0] == row.wins
        layouts = np.eye(cells, dtype=bool)[list(combinations(range(cells), row.mines))].any(axis=1)
        layouts = layouts.reshape(-1, row.height, row.width)
        spared = [start, *naive.around(layouts.shape[1:], start)] if row.first_click == "zero" else [start]
        layouts = layouts[~layouts[:, *np.transpose(spared)].any(axis=1)]
        assert (len(layouts), mb.play(layouts, start=start, guess="best")["won"].sum()) == (row.layouts, row.best_wins)

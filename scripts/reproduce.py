"""Rebuild all in results/published/. Every run is seeded, so only `seconds` and `written_at` change.

With no step named, it runs all but `best`, `rare` and `regret`, the long ones.
"""

import argparse
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from draw_losses import draw_losses
from draw_models import draw_scaling, draw_topologies, draw_transition
from draw_rare import draw_dense_boards, draw_rare
from learn_patterns import build_census, draw_census
from matplotlib.figure import Figure
from measure_regret import regret_table
from solve_small_boards import solve_small_boards

import minebatch as mb
from minebatch.board.geometry import TOPOLOGIES

RESULTS = Path(__file__).parents[1] / "results/published"
STANDARD = {"8x8": 10, "9x9": 10, "16x16": 40, "30x16": 99}
# Per cent, classic and modern. docs/guessing.md names the holders.
PUBLISHED = {"8x8": (81.77, 90.34), "9x9": (91.69, 97.17), "16x16": (78.4, 89.08), "30x16": (41.13, 54.3)}
LOCAL = ["zero", "saturation", "subtraction", "overlap"]
MORE_GAMES = {("30x16", "safe"): 4e6, ("16x16", "safe"): 4e6}  # than a million, for `best`
Runs = list[dict[str, Any]]


def games(guess: list[str]) -> Runs:
    """Classic and modern games on each standard board."""
    return [
        {"size": size, "mines": mines, "first_click": click, "start": start, "guess": guess, "rules": "exact", "n": 1e6}
        for size, mines in STANDARD.items()
        for click, start in [("safe", (0, 0)), ("zero", (3, 3) if size == "30x16" else (2, 2))]
    ]


def around_the_crossing(side: int, topology: str, n: int) -> dict[str, Any]:
    """Densities that span the 50% point at every size."""
    least = 0.56 if topology == "torus" else 0.36
    densities = [round((least + 0.05 * step) * side ** (-1 / 3), 3) for step in range(9)]
    boards = {"size": f"{side}x{side}", "topology": topology, "placement": "independent", "density": densities}
    return boards | {"rules": "exact", "n": n}


def cube(side: int) -> dict[str, Any]:
    """A cube whose cells touch by a face, an edge or a corner. Its layers lie one below the other."""
    number = {cell: place for place, cell in enumerate(product(range(side), repeat=3))}
    around = (product(*(range(at - 1, at + 2) for at in cell)) for cell in number)
    lists = [[number[near] for near in cells if number.get(near, own) != own] for own, cells in enumerate(around)]
    return {
        "topology": mb.Topology(lists, f"{side}x{side**2}", "cube"),
        "start": divmod(number[(side // 2,) * 3], side),
    }


STEPS: dict[str, Runs] = {
    "standard": [
        {"size": size, "mines": mines, "first_click": ["zero", "safe", "any", "xp"], "rules": rules, "n": n}
        for size, mines in STANDARD.items()
        for rules, n in [("local", 1e8), ("exact", 2e6)]
    ],
    "density": [
        {"size": size, "density": "0.01:0.30:0.01", "rules": "all", "n": n}
        for size, n in [("9x9", 1e5), ("16x16", 1e5), ("30x16", 1e5), ("100x100", 1e4)]
    ],
    "start": [
        {"preset": "expert", "start": "all", "first_click": ["zero", "safe"], "rules": "overlap", "n": 1e5},
    ],
    "classic": [
        {"size": size, "mines": STANDARD[size], "first_click": "safe", "start": "corner", "rules": "exact", "n": 2e6}
        for size in ("8x8", "16x16", "30x16")
    ],
    "guessing": games(["random", "safest"]),
    "best": [run | {"n": MORE_GAMES.get((run["size"], run["first_click"]), 1e6)} for run in games(["best"])],
    "rare": [
        {"size": size, "mines": mines, "rules": rules, "ci": 0.5}
        for size, rules, mines in [
            ("9x9", "zero", "2:10:4"),
            ("9x9", [*LOCAL[1:], "exact"], "2:70:4"),
            ("16x16", "zero", "4:20:8"),
            ("16x16", ["saturation", "subtraction"], "4:156:8"),
            ("16x16", ["overlap", "exact"], "4:180:8"),
            ("30x16", "zero", "2:26:4"),
            ("30x16", "saturation", "60:190:10"),
            ("30x16", "subtraction", "80:200:10"),
            ("30x16", "overlap", "80:210:10"),
            ("30x16", "exact", "80:220:10"),
        ]
    ],
    "counted": [  # on another seed than the counts in `rare`
        {"size": size, "mines": mines, "rules": rules, "n": n, "seed": 1}
        for size, by_zero, by_more in [
            ("9x9", "6:14:4", "22:34:4"),
            ("16x16", "12:20:8", "60:84:8"),
            ("30x16", "14:22:4", "100:130:10"),
        ]
        for rules, mines, n in [("zero", by_zero, 5e7), (LOCAL[1:], by_more, 2e7), ("exact", by_more, 1e6)]
    ],
    "transition": [
        {"size": size, "density": "0.10:0.40:0.01", "topology": "torus", "rules": "exact", "use_total": False, "n": n}
        for size, n in [("20x20", 20_000), ("40x40", 10_000), ("80x80", 4000)]
    ],
    "scaling": [
        around_the_crossing(side, topology, n)
        for side, n in [(16, 20_000), (32, 20_000), (64, 8000), (128, 4000), (256, 2000), (512, 1000), (1024, 500)]
        for topology in ("square", "torus")
    ],
    "walls": [  # on expert
        {"topology": ["square", "torus"], "rules": rules, "guess": guess, "use_total": told, "n": 1e6}
        for told in (True, False)
        for rules, guess in [("all" if told else "exact", "none"), ("exact", "safest")]
    ],
    "topologies": [  # all of 512 cells. On a denser cube, `exact` too often passes its budget
        *(
            {"size": "32x16", "topology": TOPOLOGIES, "mines": ["1:9", "10:180:5"], "rules": rules, "n": n}
            for rules, n in [("local", 1e5), ("exact", 1e4)]
        ),
        cube(8) | {"mines": ["1:9", "10:180:5"], "rules": "local", "n": 1e4},
        cube(8) | {"mines": ["1:9", "10:80:5"], "rules": "exact", "n": 1000},
    ],
    "tilings": [  # as Polymine's
        {"size": size, "density": density, "topology": ["square", "hex", "triangle"], "guess": "safest", "n": 1e5}
        for size, density in [("20x15", 0.16), ("30x20", 0.19)]
    ],
}
# Where a whole row is too long for the tests to play again.
PREFIX_BOARDS = {"standard": 3000, "classic": 3000, "counted": 3000, "walls": 3000, "tilings": 300, "best": 100}


def build(step: str) -> None:
    """A step that is stopped goes on from where it was, and replaces the table only once it is whole."""
    partial, table = RESULTS / f".{step}.partial", RESULTS / f"{step}.parquet"
    with TemporaryDirectory() as folder:
        records = folder if step == "transition" else None
        for settings in STEPS[step]:
            print(step, settings, flush=True)
            if step == "rare":
                mb.estimate(**settings, out=partial, resume=True)
            else:
                mb.simulate(**settings, out=partial, records=records, resume=True)
        rows = with_work(pd.read_parquet(partial), records) if records else pd.read_parquet(partial)
    (with_prefixes(rows, step) if step in PREFIX_BOARDS else rows).to_parquet(table)
    partial.unlink()


def with_work(rows: pd.DataFrame, records: str) -> pd.DataFrame:
    """With the mean work of counting, which only the records have, and its 95% half-width."""
    key = ["width", "mines"]
    steps = pd.read_parquet(records, columns=[*key, "counting_steps"]).groupby(key)["counting_steps"]
    work = pd.DataFrame({"counting_steps_mean": steps.mean(), "counting_steps_mean_error": 1.96 * steps.sem()})
    return rows.join(work, on=key, validate="1:1")


def with_prefixes(rows: pd.DataFrame, step: str) -> pd.DataFrame:
    """With the sums over each row's first boards, in columns of their own."""
    runs: Runs = [settings | {"n": PREFIX_BOARDS[step]} for settings in STEPS[step]]
    short = pd.concat([mb.simulate(**settings) for settings in runs])
    key = ["width", "height", "mines", "first_click", "rules", "guess", "guess_version", "topology", "use_total"]
    prefixes = short.set_index(key)[["n", "wins", "opened_sum", "guesses_sum"]].add_prefix("prefix_")
    return rows.join(prefixes, on=key, validate="1:1")


def draw_guessing() -> None:
    table = pd.concat([pd.read_parquet(RESULTS / f"{step}.parquet") for step in ("guessing", "best")])
    figure = Figure(figsize=(11, 5), layout="constrained")
    panels = figure.subplots(2, len(STANDARD), sharex=True)
    for column, (size, mines) in enumerate(STANDARD.items()):
        for row, (click, name) in enumerate([("safe", "classic"), ("zero", "modern")]):
            axes, published = panels[row, column], PUBLISHED[size][row]
            rows = table[(table["width"] == int(size.split("x")[0])) & (table["first_click"] == click)]
            bars = axes.bar(rows["guess"], 100 * rows["win_rate"], color=["#b8cde0", "#6f9fc8", "#2b6ca3"])
            axes.bar_label(bars, fmt="%.2f", padding=2, fontsize=9)
            axes.bar_label(axes.bar("published", published, color="#999999"), fmt="%g", padding=2, fontsize=9)
            axes.set(title=f"{size}/{mines}, {name}", ylim=(0, 108), ylabel="games won (%)" if column == 0 else "")
            axes.tick_params(labelsize=8.5)
            axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(RESULTS / "guessing.png", dpi=120)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    every_step = [*STEPS, "census", "regret", "optimum"]
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"{', '.join(every_step)} or pictures")
    steps = parser.parse_args().steps or [step for step in every_step if step not in ("best", "rare", "regret")]
    if unknown := set(steps) - {*every_step, "pictures"}:
        parser.error(f"unknown step {unknown.pop()}")
    for step in steps:
        if step in STEPS:
            build(step)
        elif step == "census":
            build_census(RESULTS)
        elif step == "optimum":
            solve_small_boards(RESULTS)
        elif step == "regret":
            regret_table().to_parquet(RESULTS / "regret.parquet")
    for step in ("standard", "density", "start"):
        mb.plot(RESULTS / f"{step}.parquet", RESULTS / f"{step}.png", force=True)
    draw_guessing()
    draw_topologies(RESULTS)
    draw_transition(RESULTS)
    draw_scaling(RESULTS)
    draw_losses(RESULTS)
    draw_census(RESULTS)
    draw_rare(RESULTS)
    draw_dense_boards(RESULTS)


if __name__ == "__main__":
    main()

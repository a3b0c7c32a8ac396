"""The study of inference in docs/census.md. reproduce.py runs it as the step `census`."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

import minebatch as mb

PRESETS = ["beginner", "intermediate", "expert"]
LESSONS, CANDIDATES = 12, 30
CHOOSING_SEED = 1  # The order is chosen on other boards than those that it is scored on, or luck would pass for worth.


def build_census(results: Path) -> None:
    for name in ("rules", "rules_by_density", "pictures", "lessons", "losing_shapes"):
        (results / f"{name}.parquet").unlink(missing_ok=True)
    mb.census(preset=PRESETS, rules="exact", n=200_000, out=results / "rules.parquet")
    by_density = results / "rules_by_density.parquet"
    mb.census("30x16", density="0.06:0.30:0.02", rules="exact", n=20_000, out=by_density)
    pictures = mb.patterns(preset="expert", rules="overlap", n=100_000, out=results / "pictures.parquet")
    learn_in_order(pictures[:CANDIDATES]).to_parquet(results / "lessons.parquet")
    losing_shapes().to_parquet(results / "losing_shapes.parquet")


def learn_in_order(pictures: pd.DataFrame) -> pd.DataFrame:
    """Begin with `saturation`, and each time add the picture that then wins the most boards."""
    unlearnt = {place + 1: mb.Pattern(picture, f"#{place + 1}") for place, picture in enumerate(pictures["picture"])}
    learnt, rows = mb.Rules("saturation"), []
    for lesson in range(LESSONS + 1):
        place = 0
        if lesson:
            tried = mb.simulate(
                rules=[mb.Rules(learnt, one) for one in unlearnt.values()], n=50_000, seed=CHOOSING_SEED
            )
            place = list(unlearnt)[int(tried["wins"].to_numpy().argmax())]
            learnt = mb.Rules(learnt, unlearnt.pop(place))
        score = mb.simulate(rules=learnt, n=2_000_000).iloc[0][["n", "win_rate", "ci_low", "ci_high"]].to_dict()
        rows.append({"lesson": lesson, "rank": place, "picture": learnt.patterns[-1].picture if lesson else ""} | score)
    return pd.DataFrame(rows)


def losing_shapes(games: int = 100_000) -> pd.DataFrame:
    """The guesses of `best` in classic expert games, by their shape."""
    guesses = mb.guesses(mb.deal(preset="expert", first_click="safe", start="corner", n=games), guess="best")
    by_shape = guesses.groupby("shape", observed=False)
    counts = by_shape.agg(guesses=("fatal", "size"), losses=("fatal", "sum"), mean_risk=("risk", "mean"))
    return counts.reset_index().assign(games=games)


def draw_census(results: Path) -> None:
    mb.plot(results / "rules_by_density.parquet", results / "rules_by_density.png", force=True)
    mb.plot(results / "pictures.parquet", results / "pictures.png", force=True)
    lessons, rungs = pd.read_parquet(results / "lessons.parquet"), pd.read_parquet(results / "standard.parquet")
    figure = Figure(figsize=(6.6, 3.8), layout="constrained")
    axes = figure.add_subplot(
        xlabel="Pictures learnt, by their numbers on the sheet", ylabel="Expert boards won, per cent"
    )
    axes.plot(lessons["lesson"], 100 * lessons["win_rate"], "o-", color="#000000", markersize=4)
    expert = rungs.query("width == 30 and first_click == 'zero'").set_index("rules")["win_rate"]
    for rung, colour in ("subtraction", "#0072B2"), ("overlap", "#009E73"):
        axes.axhline(100 * expert[rung], color=colour, linewidth=1, linestyle="--")
        axes.annotate(rung, (LESSONS, 100 * expert[rung]), (0, 3), textcoords="offset points", color=colour, ha="right")
    axes.set_xticks(lessons["lesson"], ["none", *(f"+{rank}" for rank in lessons["rank"][1:])])
    axes.set_ylim(0, 10.5)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(results / "lessons.png", dpi=150)

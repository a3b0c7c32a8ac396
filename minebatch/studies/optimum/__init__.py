"""Perfect play on small boards."""

from dataclasses import KW_ONLY

from minebatch.errors import InputError, warn
from minebatch.settings.dealing import BoardSweep, Dealing
from minebatch.settings.options import Number, Several, option, taking
from minebatch.settings.playing import Running, Storing
from minebatch.settings.values import whole
from minebatch.store.table import Frame, Results
from minebatch.studies import command
from minebatch.studies.optimum.table import DEFAULT_STEPS, MOST_CELLS, MOST_STEPS, Optima, optimum_key, require_solvable
from minebatch.wording import named


class OptimumOptions(Running, Storing, BoardSweep):
    size: Several[str] | None = option(None, "WxH", f"such as 5x5, with up to {MOST_CELLS} cells")
    _: KW_ONLY
    first_click: Several[str] = option(
        "zero", "RULE", "what the first click is sure to be: zero (default), safe or any"
    )
    budget: Number | None = option(
        None, "STEPS", f"the most work for one row, past which it gives bounds (default: {DEFAULT_STEPS:,})"
    )


@taking(OptimumOptions)
def optimum(asked: OptimumOptions) -> Frame:
    """Give a row for each combination of settings, with its `layouts` and the `wins` and `win_rate` of perfect play.

    The settings are those of `simulate`, for boards of up to 64 cells and 12 million layouts. `budget` is the steps
    of search that one row may take. Past it, `wins` and `win_rate` are missing, a warning says so, and the wins are
    proved to lie from `wins_low` to `wins_high`.

    `out` is a file to add the rows to. With `resume`, rows that are exact there, or have had this budget, are kept.
    """
    return _run(asked).frame()


@command("optimum", OptimumOptions, "results/optima.parquet")
def _run(asked: OptimumOptions) -> Results:
    """Find the exact win rate of perfect play on a small board.

    It counts the layouts of mines that the best possible player wins, and prints and stores the table.

    examples:
      minebatch optimum --size 4x4 --mines 4 --first-click safe --start all
      minebatch optimum --size 4x3 5x3 --mines 1:6 --start corner --resume
    """
    if asked.size is None or (asked.mines is None and asked.density is None):
        raise InputError(f"optimum needs a small board; give {named.size} and {named.mines}, such as 5x5 and 4")
    deals = Dealing(**asked.values_of(BoardSweep)).deals()
    for deal in deals:
        require_solvable(deal)
    budget = DEFAULT_STEPS if asked.budget is None else whole(asked.budget, named.budget, 1, MOST_STEPS)
    workers, file = asked.workers(), asked.open(table := Optima())
    from minebatch.studies.optimum.solving import solve_deals

    stored = [row for deal in deals for row in file.stored(optimum_key(deal)._asdict()) if asked.resume]
    rows = {table.key_of(row): row for row in stored if row["wins"] is not None or row["search_budget"] >= budget}
    if unsolved := {deal: share for deal, share in deals.items() if optimum_key(deal) not in rows}:
        rows |= {table.key_of(row): row for row in solve_deals(unsolved, budget, workers, file)}
    found = [rows[optimum_key(deal)] for deal in deals]
    if bounded := sum(row["wins"] is None for row in found):
        rest = f"which have only bounds; raise {named.budget}"
        warn(f"the search passed its budget in {bounded:,} of {len(found):,} rows, {rest}")
    return file.results(found)

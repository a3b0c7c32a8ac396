"""Playing many random boards, for their win rates or to see where the time goes."""

from collections.abc import Callable
from functools import partial

from minebatch.display.table_text import rows_text
from minebatch.files import PathName
from minebatch.settings.options import option, taking
from minebatch.settings.playing import RateSweep
from minebatch.store.table import LABELS, SETTING_COLUMNS, Frame, readable
from minebatch.studies import Shown, command
from minebatch.studies.own_boards import OwnBoards
from minebatch.studies.simulate.simulation import Simulation


class SimulateOptions(OwnBoards, RateSweep, kw_only=True):
    records: PathName | None = option(None, "DIR", "also keep a row for each board in this folder")


@taking(SimulateOptions)
def simulate(asked: SimulateOptions) -> Frame:
    """Play `n` random boards (100,000 by default) for each combination of settings, and give a row for each.

    The settings of the boards, `rules` and `guess` take a value, a list, or a range such as "0.1:0.3:0.02". By default
    the boards are expert ones and the rung is "subtraction". With `use_total=False`, or independent mines, the player
    is not told how many mines there are. `boards` is your own layouts, in place of dealt ones.

    `ci` stops a combination once its 95% interval has that half-width; `n` is then only a cap. `out` is a Parquet file
    to add the rows to, or a .csv or .jsonl file for this run's. `records` is a folder to keep a row for each board in.
    `resume` goes on from what is stored. `scheduler` is the address of a Dask cluster to play on, and `executor` any
    other executor, with `threads` as its number of workers.
    """
    return Simulation(asked).run().frame()


@taking(SimulateOptions)
def profile(asked: SimulateOptions) -> Frame:
    """Run as `simulate` would, and give a row for each stage of each pass over the boards.

    Beside the key of the pass's highest rung, the columns are `stage`, `share` of the CPU time, `ns_per_board`,
    `work` in its `unit`, `work_per_board`, the `function` behind the stage, and the indices of the pass's
    `slowest_boards`.
    """
    return _profiled(asked)[1]()


@command("simulate", SimulateOptions, "results/summary.parquet")
def _simulate(asked: SimulateOptions) -> Shown:
    """Play many random boards, and print and store their win rates.

    Without --guess, a win is a board that logic alone solves. A flag that is shown with ... takes several values, and
    its numbers also take ranges FIRST:LAST:STEP. Every combination of them is played.

    examples:
      minebatch --size 30x16 --mines 99 --n 1M
      minebatch --size 9x9 16x16 --density 0.1:0.3:0.02 --rules local --ci 0.005
      minebatch --preset expert --guess safest --first-click safe --start corner --n 20k
    """
    results = (simulation := Simulation(asked)).run()
    text = partial(rows_text, results.table, results.rows, asked.density is not None)
    return Shown(results.exact_frame, lambda: text() + _speed(simulation), _where_stored(simulation))


@command("profile", SimulateOptions)
def _profile(asked: SimulateOptions) -> Shown:
    """Show where a run's time and work go, stage by stage.

    It takes the flags of simulate, but stores nothing unless --out is given. A Parquet file gets the win rates, as from
    simulate, while CSV and JSON have the stages.

    examples:
      minebatch profile --preset expert --n 1M
      minebatch profile --engine clue --n 20k
      minebatch profile --guess safest --n 20k
    """
    simulation, stages = _profiled(asked)

    def text() -> str:
        rates = partial(rows_text, simulation.file.table, with_density=asked.density is not None)
        parts = [str(part) for one in simulation.passes for part in (rates(one.rows()), one.profile) if part]
        return "\n\n".join(parts) + "\n" + _speed(simulation)

    return Shown(stages, text, _where_stored(simulation))


def _profiled(asked: SimulateOptions) -> tuple[Simulation, Callable[[], Frame]]:
    def stages() -> Frame:
        import pandas as pd

        rows = []
        for one in simulation.passes:
            settings = one.settings[-1] | {name: label(one.settings[-1]) for name, label in LABELS.items()}
            slowest = {"slowest_boards": [board for _, board in one.profile.slowest]} if one.profile else {}
            rows += [settings | slowest | stage._asdict() for stage in (one.profile.stages() if one.profile else [])]
        figures = ["slowest_boards", "function", "rule", "unit", "work", "work_per_board", "ns_per_board", "share"]
        return readable(pd.DataFrame(rows, columns=["stage", *SETTING_COLUMNS, *figures]), "stage")

    simulation = Simulation(asked, is_timed=True)
    export, simulation.file.export = simulation.file.export, None
    simulation.run()
    if export:
        export(stages())
    return simulation, stages


def _speed(simulation: Simulation) -> str:
    if not (boards := simulation.sweep.boards):
        return ""
    speed = boards / (seconds := simulation.sweep.seconds)
    return f"\n{boards:,} boards in {seconds:.3g} s: {speed:,.{0 if speed > 100 else 2}f} boards/s"


def _where_stored(simulation: Simulation) -> str:
    file = simulation.file
    kept = sum((file.stored(row) or [row])[0]["n"] > row["n"] for one in simulation.passes for row in one.rows())
    longer = f"; for {kept:,} of the rows it keeps one that covers more boards" if kept else ""
    return f"{'stored' if simulation.sweep.boards else 'already complete'} in {file.name}{longer}" if file.name else ""

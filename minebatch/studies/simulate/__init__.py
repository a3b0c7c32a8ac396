"""Playing many random boards, for their win rates or to see where the time goes."""

from dataclasses import dataclass

from minebatch.display.table_text import rows_text
from minebatch.files import PathName
from minebatch.settings.options import option, taking
from minebatch.settings.playing import RateSweep
from minebatch.store.table import Frame
from minebatch.studies import command, note
from minebatch.studies.simulate.simulation import Simulation


@dataclass(eq=False, kw_only=True)
class SimulateOptions(RateSweep):
    records: PathName | None = option(None, "DIR", "also keep a row for each board in this folder")


@taking(SimulateOptions)
def simulate(asked: SimulateOptions) -> Frame:
    """Play `n` random boards (100,000 by default) for each combination of settings, and give a row for each.

    The settings of the boards, `rules` and `guess` take a value, a list, or a range such as "0.1:0.3:0.02". With none
    given, the boards are expert ones and the rung is "subtraction". With `use_total=False`, or independent mines,
    the player is not told how many mines there are.

    `ci` stops a combination once its 95% interval has that half-width; `n` is then only a cap.
    `out` is a summary file to add the rows to, and `records` a folder to keep a row for each board in.
    `resume` goes on from what they hold. `scheduler` is the address of a Dask cluster to play on, and
    `executor` any other executor, with `threads` as its number of workers.
    """
    return Simulation(asked).run().frame()


@taking(SimulateOptions)
def profile(asked: SimulateOptions) -> Frame:
    """Run as `simulate` would, and give a row for each stage of each pass over the boards.

    Beside the key of the pass's highest rung, the columns are `stage`, `share` of the time, `ns_per_board`,
    `work` in its `unit`, `work_per_board`, the `function` behind the stage, and the indices of the pass's
    `slowest_boards`. It warns where other programs have disturbed the timing.
    """
    import pandas as pd

    (simulation := Simulation(asked, is_timed=True)).run()
    return pd.DataFrame(
        one.job.keys()[-1]._asdict() | stage._asdict() | {"slowest_boards": [board for _, board in one.profile.slowest]}
        for one in simulation.passes
        if one.profile
        for stage in one.profile.stages()
    )


@command("simulate", SimulateOptions, "results/summary.parquet")
def _simulate(asked: SimulateOptions) -> None:
    """Play many random boards, and print and store their win rates.

    Without --guess, a win is a board that logic alone solves. A flag that is shown with ... takes several values, and
    its numbers also take ranges FIRST:LAST:STEP. Every combination of them is played.

    examples:
      minebatch --size 30x16 --mines 99 --n 1M
      minebatch --size 9x9 16x16 --density 0.1:0.3:0.02 --rules local --ci 0.005
      minebatch --preset expert --guess safest --first-click safe --start corner --n 20k
    """
    results = (simulation := Simulation(asked)).run()
    print(rows_text(results.table, results.rows))
    _report(simulation)


@command("profile", SimulateOptions)
def _profile(asked: SimulateOptions) -> None:
    """Show where a run's time and work go, stage by stage.

    It takes the flags of simulate, but stores nothing unless --out is given.

    examples:
      minebatch profile --preset expert --n 1M
      minebatch profile --engine clue --n 20k
      minebatch profile --guess safest --n 20k
    """
    results = (simulation := Simulation(asked, is_timed=True)).run()
    for one in simulation.passes:
        print(rows_text(results.table, one.rows()), *[one.profile] * bool(one.profile), "", sep="\n\n", end="")
    _report(simulation)


def _report(simulation: Simulation) -> None:
    sweep, file = simulation.sweep, simulation.file
    if sweep.boards:
        speed = sweep.boards / sweep.seconds
        print(f"{sweep.boards:,} boards in {sweep.seconds:.3g} s: {speed:,.{0 if speed > 100 else 2}f} boards/s")
    kept = sum((file.stored(row) or [row])[0]["n"] > row["n"] for one in simulation.passes for row in one.rows())
    longer = f"; for {kept:,} of the rows it keeps one that covers more boards" if kept else ""
    done = "stored" if sweep.boards else "already complete"
    note(f"{done} in {file.name}{longer}", simulation.workers.quiet or not file.name)

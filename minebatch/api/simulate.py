"""Play many random boards, for their win rates or to see where the time goes."""

import pandas as pd

from minebatch.game.results import Wanted
from minebatch.settings.keywords import taking
from minebatch.store.summary_file import summary_table
from minebatch.studies.rates.plan import plan_simulation
from minebatch.studies.rates.simulation import Simulation


@taking(plan_simulation)
def simulate(simulation: Simulation) -> pd.DataFrame:
    """Play `n` random boards (100,000 by default) for each combination of settings, and give a row for each.

    The settings from `size` to `placement` take a value, a list, or a range such as "0.1:0.3:0.02". With none
    given, the boards are expert ones and the rung is "subtraction". With `use_total=False`, or independent mines,
    the player is not told how many mines there are.

    `ci` stops a combination once its 95% interval has that half-width; `n` is then only a cap.
    `out` is a summary file to add the rows to, and `records` a folder to keep a row for each board in.
    `resume` goes on from what they hold. `scheduler` is the address of a Dask cluster to play on, and
    `executor` any other executor, with `threads` as its number of workers.
    """
    simulation.run()
    table: pd.DataFrame = summary_table(simulation.rows()).to_pandas(use_threads=False)
    return table


@taking(plan_simulation)
def profile(simulation: Simulation) -> pd.DataFrame:
    """Run as `simulate` would, and give a row for each stage of each pass over the boards.

    Beside the key of the pass's highest rung, the columns are `stage`, `share` of the time, `ns_per_board`,
    `work` in its `unit`, `work_per_board`, the `function` behind the stage, and the indices of the pass's
    `slowest_boards`. It warns where other programs have disturbed the timing.
    """
    simulation.run(Wanted.PROFILE)
    return pd.DataFrame(
        job.keys()[-1]._asdict() | stage._asdict() | {"slowest_boards": [board for _, board in figures.slowest]}
        for job, figures in simulation.profiles.items()
        for stage in figures.stages()
    )

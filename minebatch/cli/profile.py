"""Show where a run's time and work go, stage by stage.

It takes the flags of simulate, but stores nothing unless --out is given.
"""

from argparse import ArgumentParser
from typing import Any

from minebatch.cli import simulate

EXAMPLES = """examples:
  minebatch profile --preset expert --n 1M
  minebatch profile --engine clue --n 20k
  minebatch profile --guess safest --n 20k"""


def add_flags(parser: ArgumentParser) -> None:
    simulate.add_flags(parser, default_out="none")


def execute(**settings: Any) -> None:
    from minebatch.display.rates_text import rates_text, text_table
    from minebatch.game.results import Wanted
    from minebatch.studies.rates.plan import plan_simulation

    simulation = plan_simulation(**settings)
    simulation.run(Wanted.PROFILE)
    for tally in simulation.tallies:
        print(rates_text(tally.rows()), end="\n\n")
        if profile := simulation.profiles.get(tally.job):
            lines = [
                {
                    "stage": stage.stage,
                    "time": f"{stage.share:.1%}",
                    "ns a board": f"{stage.ns_per_board:,.0f}",
                    "work": f"{stage.work:,}",
                    "unit": stage.unit,
                    "work a board": f"{stage.work_per_board:,.2f}",
                    "function": stage.function,
                }
                for stage in profile.stages()
            ]
            print(text_table(lines, {"stage", "unit", "function"}), end="\n\n")
            slowest = ", ".join(f"{board} ({work:,})" for work, board in profile.slowest)
            print(f"slowest boards (by their work), to replay with play --board: {slowest}", end="\n\n")
    simulate.report(simulation)

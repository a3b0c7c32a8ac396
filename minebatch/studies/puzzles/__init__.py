"""Positions that need just a given rung, each with its complete answer."""

from dataclasses import KW_ONLY
from typing import Any

from minebatch.player.ladder import NEEDS
from minebatch.settings.dealing import OneDealing
from minebatch.settings.options import Exporting, Number, option, taking
from minebatch.settings.playing import Running
from minebatch.store.table import Frame
from minebatch.studies import Shown, command


class PuzzlesOptions(Running, Exporting, OneDealing):
    n: Number = option(1, "N", "the number of puzzles (default: 1)")
    _: KW_ONLY
    needs: str = option("subtraction", "RUNG", f"{', '.join(NEEDS)} (default: subtraction)")
    explain: bool = option(False, help="add each puzzle's hint, which is slower")
    budget: Number | None = None
    tries: Number | None = option(
        None, "N", "give up after so many boards in a row fail (default: some seconds' worth)"
    )
    timeout: Number | None = option(None, "SECONDS", "give up after this long, and write no file")


@taking(PuzzlesOptions)
def puzzles(asked: PuzzlesOptions) -> Frame:
    """Give a row for each of `n` positions in which the rung below `needs` is stuck, and `needs` proves a safe cell.

    With "guess", they are positions in which `exact` is stuck. The boards are those of `deal`, in order, and each gives
    at most one. `view` is the position without flags, and `text` the same as `solve` reads it. `safe` and
    `proved_mines` list every cell that complete logic decides, and `probability` has each cell's exact chance. With
    `explain`, there is also the `hint` in words, its `hint_steps`, the most `hint_clues` in one, and `uses_total`.

    `out` is a .jsonl, .csv or Parquet file, to which the rows go as they are made. So that any number fit in memory,
    the table that is then returned has only `board`, `mines` and `needs`. `tries` and `timeout` are as for `generate`.
    """
    from minebatch.studies.puzzles.making import puzzles_table

    return puzzles_table(asked, False)


@command("puzzles", PuzzlesOptions)
def _puzzles(asked: PuzzlesOptions) -> Shown:
    """Make positions that need just one level of logic, each with its answer.

    A puzzle is where the rung below --needs is stuck in a random game. Its answer lists every cell that can be proved,
    as (row,col) from 0. A file that --out names also has each cell's exact chance of a mine.

    examples:
      minebatch puzzles --preset beginner --needs overlap -n 2 --explain
      minebatch puzzles --size 9x9 --mines 15 --needs exact -n 1000 --out puzzles.jsonl
    """
    from minebatch.player.words import name_cells
    from minebatch.studies.puzzles.making import puzzles_table

    def text(row: Any) -> str:
        answer = [f"# {name}: {name_cells(row[name]) or 'none'}" for name in ("safe", "proved_mines")]
        hint = [f"# hint: {line}" for line in (row.get("hint") or "").splitlines()]
        return "\n".join([f"# board {row['board']}, which needs {row['needs']}", row["text"], *answer, *hint])

    table = puzzles_table(asked, True)
    return Shown(lambda: table, lambda: "" if asked.out else "\n\n".join(map(text, table.to_dict("records"))))

"""Clicks and reviews in words."""

from collections.abc import Iterator

import pandas as pd

from minebatch.display.rates_text import text_table


def frame_text(table: pd.DataFrame) -> str:
    def text(value: object) -> str:
        return "-" if value is None or value != value else f"{value:.4g}" if isinstance(value, float) else str(value)

    rows = [{str(name): text(value) for name, value in row.items()} for row in table.to_dict("records")]
    return text_table(rows, {"file", "player", "ending"})


def clicks_lines(table: pd.DataFrame) -> Iterator[str]:
    yield frame_text(table.drop(columns="moves", errors="ignore"))
    for board, moves in zip(table["board"], table.get("moves", [None] * len(table)), strict=True):
        if moves:
            yield f"board {board}: " + ", ".join(f"{action} ({row},{col})" for action, row, col in moves)

"""Tables as text."""

import math
from collections.abc import Collection, Sequence
from typing import Any

from minebatch.store.table import (
    LABELS,
    MODEL_DEFAULTS,
    Row,
    Table,
    are_given,
    distinct_names,
    mean_mines,
    placement_name,
    topology_names,
)
from minebatch.wording import harmless

_MOST_ROWS = 600
_WORDS = ("size", "topology", "placement", "first click", "start", "rules", "sides", "total", "guess", "method", "rule")


def text_table(rows: Sequence[dict[str, str]], left_aligned: Collection[str]) -> str:
    columns = []
    for heading in dict.fromkeys(heading for row in rows for heading in row):
        cells = [harmless(row.get(heading, "")) for row in rows]
        width, pad = max(len(heading) + 2, *map(len, cells)), str.ljust if heading in left_aligned else str.rjust
        columns.append([pad(cell, width) for cell in (heading, *cells)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def frame_text(frame: Any, left_aligned: Collection[str] = ()) -> str:
    def text(value: object) -> str:
        return "-" if value is None or value != value else f"{value:.4g}" if isinstance(value, float) else str(value)

    return text_table([{name: text(row[name]) for name in row} for row in frame.to_dict("records")], left_aligned)


def rows_text(table: Table, rows: list[Row], with_density: bool = False) -> str:
    """Lay out the rows' settings and results. A model's columns show only if some row is not of the ordinary game."""
    unusual = {name for row in rows for name, usual in MODEL_DEFAULTS.items() if row.get(name) not in (usual, None)}
    shows_placement = "placement" in unusual and any(are_given(row) or "mines" not in row for row in rows)
    sides, lines = table.sides(rows), []
    names = sides or distinct_names((row["rules"] for row in rows), (row["rules_definition"] for row in rows))
    topologies = topology_names((row["topology"] for row in rows), (row["topology_definition"] for row in rows))
    for row, name, topology in zip(rows[:_MOST_ROWS], names, topologies, strict=False):
        line = {
            "size": LABELS["size"](row),
            "topology": topology or "" if "topology" in unusual else None,
            "placement": placement_name(row["placement"]) if shows_placement else None,
            "density": f"{row['density']:g}" if with_density and "mines" in row else None,
            "mines": _mines(row) if "mines" in row else None,
            "first click": row["first_click"],
            "start": f"{row['start_row']},{row['start_col']}".replace("-1,-1", "own"),
            "sides" if sides else "rules": name,
            "total": {True: "known", False: "unknown", None: ""}[row["use_total"]] if "use_total" in unusual else None,
        }
        lines.append({heading: cell for heading, cell in line.items() if cell is not None} | table.printed(row))
    more = f"\nand {len(rows) - _MOST_ROWS:,} more rows, in the whole table" if len(rows) > _MOST_ROWS else ""
    return text_table(lines, _WORDS) + more


def percent_digits(row: Row) -> int:
    """Give the decimals of a percentage that show two figures of the width of the row's interval."""
    return max(2, 1 - math.floor(math.log10(100 * (row["ci_high"] - row["ci_low"]))))


def _mines(row: Row) -> str:
    if are_given(row):
        return f"{round(mean_mines(row), 1):.10g}"
    return f"{'~' * (row['placement'] == 'independent')}{row['mines']}"

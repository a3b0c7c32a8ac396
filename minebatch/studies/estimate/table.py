"""The table of estimates."""

import math
from decimal import Decimal
from typing import Any

from minebatch.board.deal import Deal
from minebatch.board.geometry import Geometry
from minebatch.errors import warn
from minebatch.game.play_settings import PlaySettings
from minebatch.player.rules.sets import Rules
from minebatch.store.table import COMMON_COLUMNS, Row, Table, typed
from minebatch.wording import named

_DEALT = {name: kind for name, kind in COMMON_COLUMNS.items() if name != "boards_digest"}
_RATES = typed(float, "log10_win_rate log10_ci_low log10_ci_high win_rate ci_low ci_high")


class Estimates(Table):
    kind, noun, mark, needs_log_axis = "estimates", "a table of estimates", "log10_win_rate", True
    columns = _DEALT | typed(int, "method_version over_budget boards replicas") | typed(str, "note method")
    columns |= {"spread": float} | _RATES
    optional = Table.optional | dict.fromkeys([*_RATES, "spread"], math.nan) | {"method_version": 1, "note": ""}

    def uncertainty(self, row: Row) -> float:
        width = 0.0 if row["method"] == "impossible" else row["log10_ci_high"] - row["log10_win_rate"]
        return math.inf if math.isnan(width) or _may_be_wrong(row) else width

    def is_possible(self, row: Row) -> bool:
        return not (row["ci_low"] > row["ci_high"] or row["win_rate"] < 0 or row["win_rate"] > 1)

    def printed(self, row: Row) -> dict[str, str]:
        rate, interval = "0" if row["win_rate"] == 0 else "unknown", ""
        if math.isfinite(row["log10_win_rate"]):  # from the logarithms, since a rate may be too small for a float
            logs = row["log10_win_rate"], row["log10_ci_low"], row["log10_ci_high"]
            rate, low, high = (f"{10 ** Decimal(log):.{2 if logs[2] - logs[1] > 0.01 else 3}e}" for log in logs)
            interval = f"{low} to {high}"
        return {"seed": str(row["seed"]), "method": row["method"], "win rate": rate, "95% interval": interval}

    def trusted(self, rows: Any) -> Any:
        wrong = rows.apply(_may_be_wrong, axis=1) if "method" in rows else rows["width"] < 0
        if wrong.any():
            warn(f"{wrong.sum():,} stored climbs may be wrong, and are left out; {named(resume=True)} does them again")
        return rows.assign(**{name: rows[name].mask(wrong) for name in _RATES if name in rows})


def _may_be_wrong(row: Any) -> bool:
    """Earlier versions climbed where no walk can be trusted, and version 1 left out the wins without a zero."""
    if row["method"] != "climb":
        return False
    from minebatch.game.walkers import walk_fault  # It loads numba.

    geometry, start = Geometry(row["width"], row["height"], row["topology"]), (row["start_row"], row["start_col"])
    settings = PlaySettings((Rules(row["rules"].partition("+")[0]),))
    lacks_wins = not row.get("method_version", 1) > 1 and row["mine_chance"] and row["first_click"] != "zero"
    return bool(lacks_wins or walk_fault(Deal(geometry, row["mines"], "any", start, 0), settings))

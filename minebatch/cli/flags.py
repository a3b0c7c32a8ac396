"""The flags that commands share. Their values stay text: the functions read and check them."""

import sys
from argparse import ArgumentParser
from typing import Any

from minebatch.errors import harmless
from minebatch.formats.names import LABELS, MEANINGS
from minebatch.player.ladder import DEFAULT_BUDGET, RUNGS

RUNG_NAMES = (
    f"a rung, or level of logic: from the weakest, {', '.join(RUNGS)}. "
    "It may have additions from `minebatch rules`, as in saturation+1-1"
)
SEVERAL_RUNGS = f"{RUNG_NAMES}. Give all for every rung, or local for all but exact"
SWITCH: dict[str, Any] = {"action": "store_true"}
SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend"}

_FLAGS: dict[str, dict[str, Any]] = {
    "size": {"metavar": "WxH", "help": "width by height, such as 30x16, up to 4096x4096"},
    "mines": {"metavar": "N", "help": "the number of mines"},
    "density": {"metavar": "D", "help": "mines as a share of the cells, such as 0.2"},
    "preset": {
        "metavar": "NAME",
        "help": "beginner (9x9, 10 mines), intermediate (16x16, 40) or expert (30x16, 99; default)",
    },
    "first-click": {
        "metavar": "RULE",
        "help": "what the first click is sure to be: zero (default), with no mine on or beside it; safe; "
        "xp, which is safe as in Windows XP; or any, which may be a mine",
    },
    "start": {"metavar": "ROW,COL", "help": "the first cell, counted from 0; or center (default) or corner"},
    "topology": {"metavar": "NAME", "help": "square (default), or torus, whose rows and columns wrap round"},
    "placement": {
        "metavar": "NAME",
        "help": "fixed (default): a set number of mines; or independent: each cell is a mine with chance --density",
    },
    "no-total": {"action": "store_false", "dest": "use_total", "help": "do not tell the player the number of mines"},
    "scheduler": {"metavar": "ADDRESS", "help": "play on this Dask cluster"},
    "rules": {"metavar": "RUNG", "help": f"{RUNG_NAMES} (default: subtraction, or exact if the guess needs it)"},
    "guess": {
        "metavar": "NAME",
        "help": "how to guess when logic is stuck: none (default), random, safest, or best, which wins most",
    },
    "seed": {"metavar": "S", "help": "chooses the boards: 0 (default) to 2^63 - 1, or random"},
    "budget": {
        "metavar": "STEPS",
        "help": f"the most work to spend on one position's exact chances (default: {DEFAULT_BUDGET:,})",
    },
    "engine": {"metavar": "NAME", "help": "vector (default) or clue, which is slower and gives the same results"},
    "threads": {"metavar": "N", "help": "default: all the cores that this process may use"},
    "labels": {
        "metavar": "WHERE",
        "help": f"where a grid has row or column labels, if that is in doubt: {', '.join(LABELS)}",
    },
    "symbols": {
        **SEVERAL,
        "metavar": "NAME=SYMBOL",
        "help": f"what a grid's symbols mean, as in hidden=. zero=space; the names are {', '.join(MEANINGS)}",
    },
    "explain": {**SWITCH, "help": "give the reason for each step"},
    "json": {**SWITCH, "help": "print JSON"},
    "quiet": {**SWITCH, "help": "show no progress or notes"},
}
BOARD_FLAGS = ("size", "mines", "density", "preset", "first-click", "topology", "placement")


def add(parser: ArgumentParser, *names: str, **changes: Any) -> None:
    for name in names:
        parser.add_argument(f"--{name}", **_FLAGS.get(name, {}) | changes)


def print_stored(table: str, settings: dict[str, Any]) -> None:
    """End a command that stores its table: print the table, and then say where it is."""
    print(table, flush=True)
    if not settings.get("quiet"):
        print(harmless(f"stored in {settings['out']}"), file=sys.stderr)


def recover_file(settings: dict[str, Any], name: str) -> None:
    """Take back the file from `--symbols mine=9 FILE`, where the flag has taken it for one more of its values."""
    if name not in settings and "=" not in settings.get("symbols", ["="])[-1]:
        settings[name] = settings["symbols"].pop()

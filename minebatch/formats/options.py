"""What the caller has said about a file."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebatch.board.geometry import clues_of
from minebatch.board.topology import Topology
from minebatch.errors import InputError
from minebatch.settings.options import LABEL_PLACES, SYMBOL_MEANINGS, Symbols
from minebatch.settings.values import topology_of, whole
from minebatch.wording import named, unknown


@dataclass(frozen=True)
class ReadOptions:
    kind: str | None = None
    labels: str | None = None
    board: int | None = None
    topology: str | Topology = "square"
    symbols: dict[str, str] = field(default_factory=dict)  # meanings by upper-case symbol; "" is an empty cell
    has_topology: bool = False  # whether the caller named it

    @classmethod
    def checked(cls, kind: Any, hidden: Any, labels: Any, symbols: Any, board: Any, topology: Any) -> "ReadOptions":
        if kind not in (None, "layout", "position"):
            raise InputError(f"unknown kind {kind!r}; use 'layout' or 'position'")
        if labels not in (None, *LABEL_PLACES):
            raise InputError(unknown(named.labels, labels, LABEL_PLACES))
        if hidden is not None and kind == "layout":
            raise InputError(f"a layout has no hidden cells; leave out {named.hidden}, or give the file to solve")
        meanings = _meanings(_pairs(symbols) + ([] if hidden is None else [("hidden", hidden)]))
        kind = kind or ("position" if "hidden" in meanings.values() and "safe" not in meanings.values() else None)
        board = None if board is None else whole(board, named.board, 0, 2**62)
        return cls(kind, labels, board, topology_of(topology or "square"), meanings, topology is not None)

    @property
    def tiling(self) -> str:
        return self.topology if isinstance(self.topology, str) else self.topology.tiling

    @property
    def has_large_clues(self) -> bool:
        """Whether a clue may pass 8."""
        return self.tiling in ("triangle", "")

    def require_squares(self, what: str) -> None:
        """Refuse another program's board, if it is to be read as any but a grid."""
        if self.topology not in ("square", "torus"):
            raise InputError(f"{what} holds a board of squares, not '{self.topology}'; leave out {named.topology}")

    def refuse_position(self, evidence: str, cure: str = "") -> None:
        """Refuse a position that a reader has found, if a layout was asked for."""
        if self.kind == "layout":
            raise InputError(f"{evidence}, so this is a position, not a layout; solve takes positions{cure}")

    def refuse_clues(self, cells: NDArray[Any]) -> None:
        """Refuse a layout of clues with -1 for each mine. Many programs write that, but here -1 means hidden."""
        mines = cells == -1
        if self.kind == "layout" and np.array_equal(cells, np.where(mines, -1, clues_of(mines, self.topology))):
            raise InputError(f"this is an array of clues with -1 for each mine; pass {named.symbols} mine=-1")

    def refuse_layout(self, evidence: str, cure: str = "") -> None:
        """Refuse a layout that a reader has found, if a position was asked for."""
        if self.kind == "position":
            raise InputError(f"{evidence}, so this is a layout, not a position; play takes layouts{cure}")


def _pairs(symbols: Symbols | None) -> list[tuple[object, object]]:
    if symbols is None or isinstance(symbols, Mapping):
        return list((symbols or {}).items())
    words = symbols.split() if isinstance(symbols, str) else symbols if isinstance(symbols, Iterable) else [symbols]
    return [(meaning, symbol if sign else None) for meaning, sign, symbol in (str(w).partition("=") for w in words)]


def _meanings(pairs: list[tuple[object, object]]) -> dict[str, str]:
    meanings: dict[str, str] = {}
    for meaning, symbol in pairs:
        if meaning not in SYMBOL_MEANINGS or not isinstance(symbol, str | int) or len(str(symbol).split()) > 1:
            given = meaning if symbol is None else f"{meaning}={symbol}"
            raise InputError(
                f"cannot use {named.symbols} {given!r}; give NAME=SYMBOL, where NAME is one of "
                f"{', '.join(SYMBOL_MEANINGS)} and SYMBOL is one token, or the word space or empty"
            )
        token = unicodedata.normalize("NFKC", str(symbol)).replace("\ufe0f", "").replace("\u20e3", "").upper()
        # Between bars or commas, a space is an empty cell.
        for spelling in {"SPACE": [" ", ""], " ": [" ", ""], "EMPTY": [""]}.get(token, [token.strip()]):
            if meanings.setdefault(spelling, meaning) != meaning:
                raise InputError(f"{named.symbols} makes {symbol!r} both {meanings[spelling]} and {meaning}; keep one")
    return meanings

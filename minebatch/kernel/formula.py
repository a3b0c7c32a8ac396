"""Planes of bits as formulas. A rule is written once with `&`, `|`, `~` and `at`, and emitted in two shapes of code.

The rule's Python runs only while the formula is built, so its loops and sets cost nothing when a kernel runs.
plane.py emits a formula for one window of a grid, and passes.py for many small grids at once.
"""

import hashlib
import operator
from collections.abc import Iterable
from functools import cache, reduce


class Plane:
    """A bit for each cell of a grid, given as the way to compute it. Equal formulas are one object."""

    def __init__(self, kind: str, inputs: tuple["Plane", ...], number: int) -> None:
        self.kind, self.inputs, self.number = kind, inputs, number
        self.drow = number if kind == "down" else 0
        joined = all if kind == "and" else any
        # This is the formula's value in the rows off the board, where all the input planes are 0.
        self.beyond_a_wall: bool = joined(each.beyond_a_wall for each in inputs) != (kind == "not")
        # Bits past the grid's width must be masked off before they wrap round a torus.
        self.has_stray_bits: bool = kind in ("not", "across") or joined(each.has_stray_bits for each in inputs)
        text = f"{kind} {number} {[each.digest for each in inputs]}"
        self.digest: str = hashlib.sha256(text.encode()).hexdigest()  # names its code in the compile cache

    def __and__(self, other: "Plane") -> "Plane":
        return _plane("and", (self, other))

    def __or__(self, other: "Plane") -> "Plane":
        return _plane("or", (self, other))

    def __invert__(self) -> "Plane":
        return _plane("not", (self,))

    def at(self, drow: int, dcol: int) -> "Plane":
        """Shift the plane, so that each cell takes the value of the cell at this offset from it."""
        moved = _plane("across", (self,), dcol) if dcol else self
        return _plane("down", (moved,), drow) if drow else moved


@cache
def _plane(kind: str, inputs: tuple[Plane, ...], number: int = 0) -> Plane:
    return Plane(kind, inputs, number)


def input_plane(number: int) -> Plane:
    """Give one of the planes that a formula's code is given."""
    return _plane("input", (), number)


def union(planes: Iterable[Plane]) -> Plane:
    return reduce(operator.or_, planes)


def intersection(planes: Iterable[Plane]) -> Plane:
    return reduce(operator.and_, planes)

"""Lists and ranges of values."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from minebatch.board.geometry import MAX_SIDE, Cell, Geometry, Size
from minebatch.board.topology import Topology
from minebatch.errors import InputError
from minebatch.player.ladder import RUNGS
from minebatch.player.rules.sets import Rules
from minebatch.settings.values import choice, is_cell, number, seed_of, start_of, topology_of, whole
from minebatch.wording import named

MAX_COMBINATIONS = 100_000
PRESETS = {"beginner": (Size(9, 9), 10), "intermediate": (Size(16, 16), 40), "expert": (Size(30, 16), 99)}
RUNG_SETS = {name: (name,) for name in RUNGS} | {"local": RUNGS[:-1], "all": RUNGS}

Value = TypeVar("Value")


def require_few(combinations: int) -> None:
    if combinations > MAX_COMBINATIONS:
        raise InputError(f"the sweep has more than {MAX_COMBINATIONS:,} combinations; use fewer values or split it")


def listed(given: Any) -> Iterable[Any]:
    return given if np.iterable(given) and not isinstance(given, str | bytes) else [given]


def several(given: Any, flag: str, read: Callable[[Any], Iterable[Value]]) -> list[Value]:
    """Give all the values that one item or a list of items stands for, each once."""
    values = list(islice((value for item in listed(given) for value in read(item)), MAX_COMBINATIONS + 1))
    require_few(len(values))
    if not values:
        raise InputError(f"{flag} is an empty list; give at least one value")
    return list(dict.fromkeys(values))


def _stepped(item: Any, flag: str, default_step: int | None = 1) -> Iterator[Any]:
    """Give the item itself, or the values of FIRST:LAST:STEP with both ends included."""
    if not isinstance(item, str) or ":" not in item:
        yield item
        return
    parts = [number(part, flag) for part in item.split(":")]
    if len(parts) == 2 and default_step:
        parts.append(Decimal(default_step))
    if len(parts) != 3 or parts[2] <= 0 or parts[1] < parts[0]:
        raise InputError(f"cannot read the range {flag} {item}; write FIRST:LAST:STEP, rising, with a step above 0")
    count = int((parts[1] - parts[0]) / parts[2]) + 1
    require_few(count)
    yield from (parts[0] + step * parts[2] for step in range(count))


def _are_numbers(given: Any) -> bool:
    """Give whether this is one value made of numbers, such as (9, 9), so that an error can name the whole of it."""
    return is_cell(given) or (isinstance(given, tuple | list) and {*map(type, given)} == {int})


def sizes(given: Any) -> list[Size]:
    def read(item: Any) -> Iterable[Size]:
        if not isinstance(item, str) or not 1 <= item.count(":") <= 2:
            return [Size.parse(item)]
        *ends, step = [*item.split(":"), "1"][:3]
        first, last = map(Size.parse, ends)
        widths, heights = (
            range(low, high + 1, whole(step, f"the step of {named.size}", 1, MAX_SIDE))
            for low, high in [(first.width, last.width), (first.height, last.height)]
        )
        if not widths or not heights or (len(widths) != len(heights) and min(len(widths), len(heights)) > 1):
            raise InputError(f"cannot read the range {item}; one side or both must rise alike, as in 8x8:32x32:4")
        steps = range(max(len(widths), len(heights)))
        return [Size(widths[step % len(widths)], heights[step % len(heights)]) for step in steps]

    return several([given] if _are_numbers(given) else given, named.size, read)


def mine_counts(given: Any) -> list[int]:
    flag = named.mines
    return several(given, flag, lambda item: (whole(one, flag, 0, MAX_SIDE**2) for one in _stepped(item, flag)))


def densities(given: Any) -> list[Decimal]:
    def read(item: Any) -> Iterator[Decimal]:
        for value in _stepped(item, named.density, None):
            if not 0 <= (density := number(value, named.density)) <= 1:
                raise InputError(f"{named.density} must be from 0 to 1, such as 0.2, not {value}")
            yield round(density, 14)  # numpy.arange gives 0.30000000000000004

    return several(given, named.density, read)


def seeds(given: Any) -> list[int]:
    return several(given, named.seed, lambda item: map(seed_of, _stepped(item, named.seed)))


def names(given: Any, flag: str, known: Iterable[str]) -> list[str]:
    return several(given, flag, lambda item: [choice(item, flag, list(known))])


def topologies(given: Any) -> list[str | Topology]:
    return several(given, named.topology, lambda item: [topology_of(item)])


def rule_sets(given: Any) -> list[Rules]:
    """Give the sets of rules that were asked for, in the order of their rungs and then as given."""

    def read(item: Any) -> Iterable[Rules]:
        is_group = isinstance(item, str) and item.strip().lower() in RUNG_SETS
        return map(Rules, RUNG_SETS[item.strip().lower()] if is_group else [item])

    sets = several(given, named.rules, read)
    stored: dict[tuple[str, str], Rules] = {}
    for rules in sets:
        if stored.setdefault((str(rules), rules.definition), rules) != rules:
            raise InputError(f"two sets of rules are both named {str(rules)!r}; name their functions apart")
    return sorted(sets, key=lambda rules: (rules.level, bool(rules.additions)))


def starts(given: Any, size: Geometry) -> list[Cell]:
    def read(item: Any) -> Iterable[Cell]:
        if isinstance(item, str) and item.strip().lower() == "all":
            require_few(size.cells)
            return [(row, col) for row, col in np.argwhere(~size.holes).tolist()]
        return [start_of(item, size)]

    return several([given] if _are_numbers(given) else given, named.start, read)

"""Lists of rules. A rule's file loads numba, so it is imported only once the rule is to be run."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from itertools import islice
from typing import Any

from minebatch.errors import InputError
from minebatch.files import expanded
from minebatch.player.ladder import ADDITIONS, DEFAULT_BUDGET, RUNGS
from minebatch.player.rules.own import Rule
from minebatch.player.rules.pattern import Pattern
from minebatch.player.rules.pattern_file import MOST_ADDITIONS, read_patterns
from minebatch.player.rules.rule import BaseRule
from minebatch.player.rules.standard import PICTURES, standard
from minebatch.wording import likely_meant, named, unknown


@cache
def built_in(name: str) -> BaseRule:
    rule: BaseRule = getattr(import_module(f"minebatch.player.rules.{name}"), name.title())()
    return rule


Addition = str | Pattern | Rule  # The text is one of ADDITIONS.
_MOST_GIVEN = 10 * MOST_ADDITIONS  # with repeats, so that an endless list is refused too


@dataclass(frozen=True, init=False)
class Rules:
    """A rung, and any rules that are added to it: `Rules("saturation", "1-1", pattern, rule)`.

    An addition is a `Pattern`, a `Rule`, the name of a built-in one, a file of patterns, or a list of such. Text may
    join several with "+". `str` gives that form, which is the `rules` column of a table.
    """

    rung: str
    additions: tuple[Addition, ...]  # as given, but with the user's functions last, since they are tried last

    def __init__(self, rung: "str | Rules", *additions: Any) -> None:
        if isinstance(rung, Rules):
            additions, rung = (*rung.additions, *additions), rung.rung
        name, plus, rest = rung.partition("+") if isinstance(rung, str) else ("", "", "")
        if name.strip().lower() not in RUNGS:
            shown = getattr(rung, "name", name or rung)
            raise InputError(f"{unknown(named.rules, shown, RUNGS)}, and join additions by +")
        given = list(islice(_additions_in([rest, *additions] if plus else additions), _MOST_GIVEN + 1))
        added = sorted(dict.fromkeys(given), key=lambda each: isinstance(each, Rule))
        patterns = sum(isinstance(each, Pattern) for each in added)
        if patterns > MOST_ADDITIONS or len(added) > 2 * MOST_ADDITIONS or len(given) > _MOST_GIVEN:
            most = f"{MOST_ADDITIONS} patterns, and {2 * MOST_ADDITIONS} additions"
            raise InputError(f"a set of rules takes at most {most}")
        vars(self).update(rung=name.strip().lower(), additions=tuple(added))
        for twice in [name for place, name in enumerate(self.names) if name in self.names[:place]][:1]:
            raise InputError(f"two rules in one set are both named {twice!r}; name them apart")

    @classmethod
    def from_row(cls, row: Any, side: str = "") -> "Rules":
        """Give the rules that a row of a table was played with, pictures and all. A comparison's `side` is "a" or "b".

        A file holds only the name and version of a user's function, so such a `Rule` comes back unable to be played.
        """
        columns = [f"{name}_{side}" if side else name for name in ("rules", "rules_definition")]
        try:
            name, definition = map((row._asdict() if isinstance(row, tuple) else dict(row)).get, columns)  # type: ignore[attr-defined]
            listed = json.loads(definition) if isinstance(definition, str) and definition else []
            rules = cls(name.partition("+")[0], map(_addition_from, listed))  # type: ignore[union-attr]
            if str(rules) == name:
                return rules
        except (AttributeError, LookupError, TypeError, ValueError):
            pass
        needed = " and ".join(columns)
        raise InputError(f"give one row of a table, with its {needed} as they were stored; a comparison's needs a side")

    def __str__(self) -> str:
        return "+".join(self.names[self.level :])

    def __repr__(self) -> str:
        return f"<Rules: {self}>"

    @cached_property
    def level(self) -> int:
        """The place of the rung in the ladder."""
        return RUNGS.index(self.rung)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of all its rules, from `zero` up."""
        return RUNGS[: self.level + 1] + tuple(each if isinstance(each, str) else each.name for each in self.additions)

    @property
    def members(self) -> list[BaseRule]:
        every = [*RUNGS[: self.level + 1], *self.additions]
        return [built_in(each) if isinstance(each, str) else each for each in every]

    @property
    def easy_rules(self) -> int:
        """How many of its rules come up to `saturation`. A round of any later one is a hard round."""
        return min(self.level, RUNGS.index("saturation")) + 1

    @property
    def patterns(self) -> list[Pattern]:
        return [each for each in self.additions if isinstance(each, Pattern)]

    @cached_property
    def functions(self) -> list[Rule]:
        return [each for each in self.additions if isinstance(each, Rule)]

    @property
    def is_exact(self) -> bool:
        return self.rung == "exact"

    @property
    def counts_mines(self) -> bool:
        """Whether any of its rules can reason from the mine total."""
        return self.is_exact or "total" in self.additions or bool(self.functions)

    def are_bounded(self, budget: int) -> bool:
        """Give whether no deduction can take long, as it can with a raised budget or a function of the user's."""
        return budget <= DEFAULT_BUDGET and not self.functions

    def extends(self, other: "Rules") -> bool:
        """Give whether it is the other's rules and then some more, so that a game can go on where those are stuck."""
        if other.functions or (other.additions and other.rung != self.rung):
            return False
        return other.level <= self.level and self.additions[: len(other.additions)] == other.additions

    @cached_property
    def definition(self) -> str:
        """What the additions are, as JSON for stored rows: a pattern's picture, or a function's version."""
        listed = [
            {"name": name} | ({} if isinstance(each, str) else _definition_of(each))
            for name, each in zip(self.names[self.level + 1 :], self.additions, strict=True)
        ]
        return json.dumps(listed, ensure_ascii=False) if listed else ""


def _definition_of(rule: Pattern | Rule) -> dict[str, Any]:
    return {"picture": rule.picture.replace("\n", "/")} if isinstance(rule, Pattern) else {"version": rule.version}


def _addition_from(stored: dict[str, Any]) -> Addition:
    if "picture" in stored:
        return Pattern(stored["picture"], stored["name"])
    if "version" in stored:
        return Rule(_not_stored, stored["name"], stored["version"])
    return ADDITIONS[ADDITIONS.index(stored["name"])]  # Other text could be taken for the name of a file.


def _not_stored(turn: Any) -> Any:
    raise InputError("a table holds only the name and version of a function; give the mb.Rule itself")


def _additions_in(given: Any) -> Iterator[Addition]:
    if isinstance(given, Pattern | Rule):
        yield given
    elif isinstance(given, os.PathLike):
        yield from read_patterns(expanded(given))
    elif isinstance(given, str):
        yield from _additions_in_text(given)
    elif isinstance(given, Iterable) and not isinstance(given, bytes):
        for item in given:
            yield from _additions_in(item)
    else:
        wrap = "; wrap it as mb.Rule(function, name)" * callable(given)
        raise InputError(f"an addition must be a name, a file, a Pattern or a Rule, not {given!r:.60}{wrap}")


def _additions_in_text(text: str) -> Iterator[Addition]:
    parts = text.split("+")
    while parts:
        name = parts[0].strip().lower()
        if name in ADDITIONS or name in PICTURES:
            yield name if name in ADDITIONS else standard(name)
            del parts[0]
            continue
        # A file's own path may hold a +, so the shortest run of parts that names a file is taken.
        ends = (end for end in range(1, len(parts) + 1) if os.path.isfile(expanded("+".join(parts[:end]).strip())))  # noqa: PTH113
        if end := next(ends, 0):
            yield from read_patterns(expanded("+".join(parts[:end]).strip()))
        elif "?" in name:
            yield Pattern(parts[0])
        else:
            known = [*ADDITIONS, *PICTURES]
            fault = f"unknown addition {parts[0]!r}{likely_meant(parts[0], known)}, and no file has that name"
            raise InputError(f"{fault}; choose from {', '.join(known)}")
        del parts[: end or 1]


LADDER = tuple(map(Rules, RUNGS))
ZERO, SATURATION, SUBTRACTION, OVERLAP, EXACT = LADDER

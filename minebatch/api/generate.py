"""Make boards that need no guess."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from minebatch.board.boards import Boards, require_room
from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.formats.writing import check_write, write
from minebatch.player.ladder import RUNGS
from minebatch.player.rules.sets import Rules
from minebatch.settings.combinations import PlayingAnywhere
from minebatch.settings.dealing import OneDealing
from minebatch.settings.keywords import Number, taking
from minebatch.settings.values import MAX_BOARDS, choice, number, whole
from minebatch.studies.chunks import rough_seconds
from minebatch.studies.generation.search import search
from minebatch.studies.generation.sieve import Deadline, Sieve
from minebatch.studies.generation.walk import Walk

_PATIENCE_SECONDS = 10  # as `rough_seconds` reckons them, which is the same on every machine
_WALK_LENGTH = 12  # a walk forgets its start by a factor of e in 1 to 2; see docs/generating.md


@dataclass(eq=False)
class GenerateKeywords(OneDealing, PlayingAnywhere):
    n: Number = 1
    _: KW_ONLY
    rules: str | Rules | None = None
    grade: str | None = None
    bbbv: tuple[int, int] | range | int | str | None = None
    hard_rounds: tuple[int, int] | range | int | str | None = None
    seed: Number = "random"
    method: str = "rejection"
    walk_length: Number | None = None
    tries: Number | None = None
    timeout: Number | None = None
    out: PathName | None = None
    format: str | None = None
    force: bool = False


@taking(GenerateKeywords, last="out format force quiet")
def generate(asked: GenerateKeywords) -> Boards:
    """Make `n` boards, uniform over those that `rules` (by default "overlap") wins from the start without a guess.

    `grade` asks instead for boards that this rung wins and the one below does not. `bbbv` is a range of 3BV with
    both ends included, as (low, high) or "low:high". `hard_rounds` is likewise a range for the rounds of the rules
    after "saturation"; with patterns as the rules, those are the times that a player needs them.

    `method` "rejection" sifts random boards. "walk" does so too while that is affordable, and then reaches far denser
    or rarer ones, close to uniform: it moves each mine `walk_length` times (12 by default), and warns where they may
    be far from uniform. After `tries` boards in a row that do not qualify, or `timeout` seconds, either raises a
    ValueError. `out`, `format` and `force` are as for `write`, and `scheduler` and `executor` as for `simulate`.
    """
    timeout = None if asked.timeout is None else float(number(asked.timeout, "--timeout"))
    if timeout is not None and timeout <= 0:
        raise InputError(f"--timeout must be a number of seconds above 0, not {asked.timeout}")
    deadline, deal = Deadline(timeout), asked.deal()
    grade = None if asked.grade is None else choice(asked.grade, "--grade", RUNGS)
    rules = None if asked.rules is None else Rules(asked.rules)
    if grade and rules and rules.additions:
        raise InputError("--grade is by the five rungs alone; with added rules, ask for --hard-rounds instead")
    if grade and rules and RUNGS.index(grade) > rules.level:
        raise InputError(f"rules '{rules}' win no board of grade '{grade}'; give only one of --rules and --grade")
    settings = asked.logic_for(deal, grade or rules or "overlap")
    n, workers = whole(asked.n, "--n", 1, MAX_BOARDS), asked.workers([settings])
    require_room(deal.geometry, n)
    patience = max(100, int(float(f"{_PATIENCE_SECONDS / rough_seconds(deal.geometry, settings):.1g}")))
    tries = patience if asked.tries is None else whole(asked.tries, "--tries", 1, MAX_BOARDS)
    bbbv, hard = _range_of(asked.bbbv, "--bbbv"), _range_of(asked.hard_rounds, "--hard-rounds")
    if hard and hard.start and len(settings.rules.names) == settings.rules.easy_rules:
        raise InputError(f"rules '{settings.rules}' have no hard rounds; choose a higher rung, or add patterns")
    sieve = Sieve(deal, settings, RUNGS.index(grade) if grade else 0, bbbv, tries, hard)
    walk = _walk_for(sieve, asked.method, asked.walk_length)
    if asked.out is not None:
        check_write(deal.geometry, n, deal.mines, asked.out, asked.format, asked.force)
    elif asked.format is not None:
        raise InputError("--format says how to write the boards, so it needs --out")
    boards = search(walk, n, workers, deadline) if walk else sieve.find(n, workers, deadline)
    if asked.out is not None:
        write(boards, asked.out, asked.format, asked.force)
    return boards


def _walk_for(sieve: Sieve, method: Any, length: Any) -> Walk | None:
    if choice(method, "--method", ("rejection", "walk")) == "walk":
        return Walk(sieve, _WALK_LENGTH if length is None else whole(length, "--walk-length", 1, 10**6))
    if length is not None:
        raise InputError("--walk-length is the length of a walk, so it needs --method walk")
    return None


def _range_of(given: Any, flag: str) -> range | None:
    if given is None:
        return None
    if isinstance(given, range) and given.step == 1:
        given = given.start, given.stop - 1
    ends = given.replace("-", ":").split(":") if isinstance(given, str) else given
    ends = list(ends) if isinstance(ends, list | tuple | np.ndarray) else [ends]
    if len(ends) in (1, 2) and not isinstance(given, range):  # One with steps would leave values out.
        low, high = (
            default if end is None or end == "" else whole(end, flag, 0, 2**30)
            for end, default in [(ends[0], 0), (ends[-1], 2**30)]
        )
        if low <= high:
            return range(low, high + 1)
    raise InputError(f"cannot read {flag} {given!r}; write LOW:HIGH, rising, such as 100:150")

"""The settings for playing a board. Those for dealing it are in board/deal.py."""

from dataclasses import dataclass
from functools import cached_property

from minebatch.board.geometry import Geometry, Size
from minebatch.errors import InputError
from minebatch.player.ladder import DEFAULT_BUDGET, require_cell_by_cell
from minebatch.player.rules.rule import fits_planes
from minebatch.player.rules.sets import Rules
from minebatch.player.strategies import Guess, Policy, name_and_version
from minebatch.wording import named

ENGINES = ("vector", "clue")
_MOST_BATCH_CELLS = 2**26
# Past this many cells, whole sweeps lose to the clue engine. Past so many ways of two steps, the tables are too long.
_MOST_SWEPT_CELLS, _MOST_PAIRS = 2**14, 2**22
_BATCHES_A_BLOCK, _MOST_BLOCK_CELLS = 64, 2**28


@dataclass(frozen=True)
class PlaySettings:
    rule_sets: tuple[Rules, ...]  # Each adds to the one before. Several share a pass only where there is no guessing.
    guess: Guess = "none"
    budget: int = DEFAULT_BUDGET
    engine: str = "vector"
    use_total: bool = True

    def __post_init__(self) -> None:
        fault = f"needs the mine total, unknown with {named(use_total=False)} or independent mines"
        if not self.use_total and self.guess == "best":
            raise InputError(f"guess 'best' {fault}; use safest")
        if not self.use_total and "total" in self.rules.additions:
            raise InputError(f"the rule 'total' {fault}")

    @property
    def rules(self) -> Rules:
        """The last of the `rule_sets`, which is the strongest."""
        return self.rule_sets[-1]

    @cached_property
    def policy(self) -> Policy | None:
        return self.guess if isinstance(self.guess, Policy) else None

    @property
    def calls_python(self) -> bool:
        """Whether the games call a function of the user's that numba has not compiled."""
        own = [rule.function for rule in self.rules.functions]
        own += [] if isinstance(self.guess, str) else [self.guess.function]
        return bool(self.policy) or not all(hasattr(function, "py_func") for function in own)

    @cached_property
    def names(self) -> list[tuple[tuple[str, str, int, int], str]]:
        """For each set of rules, what a stored row says of the player; and the rules' definition."""
        names = []
        for rules in self.rule_sets:
            budget = self.budget if rules.is_exact or rules.functions else 0  # A user's rule is shown the chances.
            names.append(((str(rules), *name_and_version(self.guess), budget), rules.definition))
        return names

    @property
    def is_bounded(self) -> bool:
        """Whether no move can take long, as it can with a strategy of the user's."""
        return isinstance(self.guess, str) and self.rules.are_bounded(self.budget)

    @cached_property
    def needs_player(self) -> bool:
        """Whether a rule or a strategy reads the player's `Knowledge`. A policy reads the games' states instead."""
        on_clues = self.rules.is_exact or len(self.rules.additions) > len(self.rules.patterns)
        return on_clues or not (self.guess == "none" or self.policy)

    def suits_tables(self, geometry: Geometry) -> bool:
        """Give whether such boards are swept from tables: those that planes of bits cannot show, unless too large."""
        most_cells = min(_MOST_SWEPT_CELLS, _MOST_PAIRS // max(geometry.most_neighbours, 1) ** 2)
        return self.engine == "vector" and not fits_planes(geometry) and geometry.cells <= most_cells

    def least_boards(self, size: Geometry) -> int:
        """Give the fewest boards for a block. A policy's last batches in a block are short, so it gets long blocks."""
        if not self.policy:  # A sweep from tables takes as long for one board as for hundreds.
            return (512 if self.needs_player else 4096) if self.suits_tables(size) and not self.calls_python else 1
        batch = batch_size(self.policy, size)
        return max(batch, min(_BATCHES_A_BLOCK * batch, _MOST_BLOCK_CELLS // max(size.cells, 512)))

    def require_fit(self, size: Geometry) -> None:
        if self.guess == "best":
            size.require_grid("guess 'best'", "use safest")
        for pattern in self.rules.patterns:
            size.require_grid(f"the pattern '{pattern.name}'")
        if self.engine == "clue":
            require_cell_by_cell(size, "the clue engine")
        if self.needs_player or self.policy:
            require_cell_by_cell(size, f"rules '{self.rules}'" if self.guess == "none" else "guessing")


def batch_size(policy: Policy, size: Size) -> int:
    return min(int(policy.batch), _MOST_BATCH_CELLS // size.cells)

"""A rule that is the user's own function."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from minebatch.errors import InputError
from minebatch.player.rules.rule import TAKEN_NAMES, BaseRule, Found, Looks, checked_name

if TYPE_CHECKING:
    from minebatch.player.knowledge import Knowledge
    from minebatch.player.rules.deduction import Deduction


@dataclass(frozen=True, eq=False)
class Rule(BaseRule):
    """Your own function from a `Turn` to `(safe, mines)`, each bool `[row, col]`; plain or compiled by numba.

    It is called only where all the other rules are stuck, and a claim that exact counting does not prove stops the
    run. Results are stored under its `name` and `version`, so raise the version whenever it changes. Without a name,
    they are not stored.
    """

    function: Callable[[Any], Any]
    name: str = ""
    version: int = 1
    is_named: bool = field(init=False, repr=False)
    looks = Looks.AT_POSITION

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise InputError(f"a rule must be a function from a turn to (safe, mines), not {self.function!r}")
        if isinstance(self.version, bool) or not isinstance(self.version, int) or not 0 <= self.version < 2**63:
            raise InputError(f"a rule's version must be a whole number from 0, not {self.version!r}")
        vars(self)["is_named"] = self.name not in ("", None)
        vars(self)["name"] = checked_name(self.name, "rule") if self.is_named else _name_of(self.function)

    def __eq__(self, other: object) -> bool:
        """A worker gets a new copy of the rule with each task, and equality lets it reuse its workspace."""
        if not isinstance(other, Rule) or self.function is not other.function:
            return False
        return (self.name, self.version, self.is_named) == (other.name, other.version, other.is_named)

    def __hash__(self) -> int:
        return hash((self.name, self.version))  # The function may be an object that has no hash.

    def finder(self, deduction: "Deduction", player: Any) -> Any:
        from minebatch.player.rules.claims import Claims  # Naming a rule should not wait for numba.

        return Claims(deduction, player, self.function, self.name)

    def sentence(self, known: "Knowledge", found: Found) -> str:
        return f"your rule {self.name} says so"


def _name_of(function: Any) -> str:
    """A function may well be called `total`, but a step or a profile must not take it for the built-in rule."""
    name = str(getattr(function, "__name__", type(function).__name__))
    return f"{name}()" if name.lower() in TAKEN_NAMES else name

"""One pass over the boards of a run."""

from typing import NamedTuple

from minebatch.board.deal import Deal
from minebatch.game.play_settings import PlaySettings
from minebatch.player.guessing.catalog import name_and_version
from minebatch.store.summary_rows import Key


class Job(NamedTuple):
    deal: Deal
    settings: PlaySettings
    density: float

    def keys(self) -> list[Key]:
        """The key of a row for each of the settings' lists of rules."""
        deal, settings = self.deal, self.settings
        boards = (deal.geometry.width, deal.geometry.height, deal.mines, deal.first_click, *deal.start)
        guess = name_and_version(settings.guess)
        model = deal.geometry.topology, deal.placement, settings.use_total, deal.mine_chance or 0.0
        keys = []
        for rules in settings.rule_sets:
            budget = settings.budget if rules.is_exact or rules.functions else 0  # A user's rule is shown the chances.
            keys.append(Key._make((*boards, str(rules), *guess, budget, deal.seed, *model, rules.definition)))
        return keys

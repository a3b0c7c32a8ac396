"""List the rules that can be added to a rung."""

from typing import Any

import pandas as pd

from minebatch.player.rules.listing import listing


def rules(*additions: Any) -> pd.DataFrame:
    """A row for each built-in addition, or for each of those given: a file of patterns, or whatever `Rules` takes.

    The columns are `name`, `picture`, `proves` and `about`. `proves` is the picture again, with `s` for each cell that
    it proves safe and `*` for each mine. Both have `/` between their rows, and are empty for a rule that is not drawn.
    """
    return pd.DataFrame(listing(additions))

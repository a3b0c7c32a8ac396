"""The limits on exact counting."""

DEFAULT_BUDGET = 4_000_000  # steps for one position: a step is one table entry made, or added to another
MAX_BUDGET = 10**12
MAX_ENTRIES = 2**25  # in any one table, whatever the budget: together under 3 GB
MAX_CELLS = 1024 * 1024  # for all that works cell by cell: the clue engine, counting and guessing

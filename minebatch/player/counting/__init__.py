"""Exact counting of the layouts that fit a position. It never sees the real layout."""

COUNTED, IMPOSSIBLE, OVER_BUDGET = 0, -1, -2  # the ways in which a count can end

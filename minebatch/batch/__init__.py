"""Runs of many boards: combinations, chunks, sums and their storage."""

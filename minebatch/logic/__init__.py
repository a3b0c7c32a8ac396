"""The local rungs of the ladder, once for each engine."""

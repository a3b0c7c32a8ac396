"""Questions about a given position."""

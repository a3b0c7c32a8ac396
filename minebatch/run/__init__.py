"""The one driver, with its progress bar and its clusters. Nothing here knows about Minesweeper."""

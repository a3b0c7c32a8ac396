"""A fast batch simulator, exact solver and no-guess generator for Minesweeper."""

__version__ = "1.0.0"

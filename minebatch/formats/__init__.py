"""Reading and writing layouts and positions: one file for each format."""

"""All that is particular to numba and LLVM. Nothing here knows about Minesweeper."""

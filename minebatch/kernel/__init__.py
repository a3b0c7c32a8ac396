"""All the numba and LLVM lore. Nothing here knows about Minesweeper."""

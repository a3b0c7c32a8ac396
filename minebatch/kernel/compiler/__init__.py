"""The way from a Python function to running machine code. README.md says why it is not numba's own."""

"""Sizes, layouts and positions, and the dealer that makes random layouts."""

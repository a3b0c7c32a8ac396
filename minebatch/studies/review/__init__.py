"""What a recorded game of a player was worth, move by move."""

"""What live games and the environments need beyond the game loop."""

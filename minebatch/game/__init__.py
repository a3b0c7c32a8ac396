"""The game loop, which alone holds both a layout and a player."""

"""How few clicks clear a board whose mines are known. docs/players.md has the definitions."""

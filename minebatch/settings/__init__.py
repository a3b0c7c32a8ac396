"""Reading the values of flags and keywords, and turning them into checked settings."""

"""Making boards that need no guess: by sifting random ones, or by a walk."""

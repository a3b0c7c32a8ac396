"""Won boards that are too rare to come upon: making them by a walk, and estimating their share."""

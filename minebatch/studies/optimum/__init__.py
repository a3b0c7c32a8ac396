"""Perfect play on small boards."""

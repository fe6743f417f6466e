"""Statistics, ratings and histories."""

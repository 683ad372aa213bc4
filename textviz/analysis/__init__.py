"""Models to tables."""

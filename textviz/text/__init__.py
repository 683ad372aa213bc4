"""A Corpus to Terms."""

"""Codebooks: `files` reads their codes, `coder` finds each one's clauses, and `counting` makes the model."""

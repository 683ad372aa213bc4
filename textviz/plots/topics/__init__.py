"""Figures of topics. A point that leads to documents carries, as its `customdata`, a list that says which."""

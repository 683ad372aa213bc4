"""Keeps the work: its settings, its results, the project file and autosave."""

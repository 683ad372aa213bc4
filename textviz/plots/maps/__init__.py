"""Figures of a space of meaning."""

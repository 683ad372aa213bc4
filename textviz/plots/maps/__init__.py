"""Figures of LSI space."""

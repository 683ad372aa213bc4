"""The views of the Network page."""

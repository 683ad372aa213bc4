"""The views of the Classify page."""

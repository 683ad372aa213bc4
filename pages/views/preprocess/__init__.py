"""The views of the Preprocess page."""

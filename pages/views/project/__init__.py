"""The views of the Project page."""

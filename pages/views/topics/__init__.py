"""The views of the Topics page. Each `draw` takes the model and the row that holds the main controls."""

"""Tables to plotly figures and pyvis networks."""

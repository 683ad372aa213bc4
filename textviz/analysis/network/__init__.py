"""Networks of words: their nodes and edges, their layout, and the sentences behind them."""

"""Codebooks: their codes (`code`), what the rules find (`rules`), and the coding of documents (`coder`)."""

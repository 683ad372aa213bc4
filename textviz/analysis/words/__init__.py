"""Terms to tables: frequencies, what was removed, keywords, suggestions, and what became of a word."""

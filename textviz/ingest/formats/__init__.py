"""One reader for each family of formats. Each takes a `File` and returns columns of text, or `Prose`."""

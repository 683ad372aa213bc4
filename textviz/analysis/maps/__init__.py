"""Words and documents on a plane: layouts, groups and neighbours in a space of meaning."""

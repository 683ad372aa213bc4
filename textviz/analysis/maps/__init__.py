"""Words and documents on a plane: layouts, groups and neighbours in LSI space."""

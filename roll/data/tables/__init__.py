"""A table of cells as it was read, before any column is given a meaning."""

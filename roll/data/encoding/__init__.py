"""From column values to a matrix of numbers, fitted on training rows only."""

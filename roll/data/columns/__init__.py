"""From cells to values: each column's kind, its numbers or dates, and the labels."""

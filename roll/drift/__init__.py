"""Watching a deployed model: a summary of its table, and how later rows differ from that."""

"""Losses over the scores of a pack, a file per family."""

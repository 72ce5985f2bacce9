"""Whole jobs: `tune`, and turning a finished search into its output."""

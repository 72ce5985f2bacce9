"""What models do on unseen rows: figures, intervals and comparisons."""

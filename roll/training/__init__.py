"""What methods train with: training rows, batches, optimisers and warm starts."""

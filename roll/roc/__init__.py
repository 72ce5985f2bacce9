"""Operating points on the ROC curve: the target, the metrics and the threshold."""

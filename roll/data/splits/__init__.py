"""Dividing the rows among the tuning folds, calibration and the test."""

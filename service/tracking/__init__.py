"""MLflow: a mirror of the job store, and the UI that shows it."""

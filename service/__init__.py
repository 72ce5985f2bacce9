"""The outside world: the REST service, the job store, MLflow and the command line."""

"""The driver's side of a job: which task comes next, and which configuration is best."""

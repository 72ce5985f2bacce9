"""A worker's side of a job: the tasks that it is given, and running them."""

"""A server's side of the queue: it takes jobs, gives each a process, and shares the workers."""

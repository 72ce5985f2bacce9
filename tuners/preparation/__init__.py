"""Before training: check a spec against its table, split the rows, and warn of problems."""

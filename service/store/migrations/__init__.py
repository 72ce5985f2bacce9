"""The history of the job database. A released revision is never edited."""

"""The job database's migrations. A released revision is never edited."""

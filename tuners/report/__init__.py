"""A result for people to read: its sentences, and report.html."""

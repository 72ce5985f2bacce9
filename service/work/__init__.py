"""What requests and jobs need done, apart from HTTP: tables, studies and stored jobs."""

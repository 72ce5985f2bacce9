"""The work behind requests and jobs, with no HTTP: tables, studies and stored jobs."""

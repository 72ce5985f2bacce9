"""The pages for browsers. They act through the same functions as the REST routes."""

"""What several test files need: made-up tables, and the product as a user runs it."""

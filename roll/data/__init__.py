"""Tables: reading them, understanding their columns, and preparing rows for training."""

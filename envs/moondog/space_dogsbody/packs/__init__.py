"""The standard pack, and reading any pack."""

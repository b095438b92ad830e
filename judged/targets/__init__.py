"""The systems under test, one kind to a file."""

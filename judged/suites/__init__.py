"""Suite files and tables, read and checked before the first call."""

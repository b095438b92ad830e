"""Judges, one kind to a file. None of them can change a verdict."""

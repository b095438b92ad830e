"""Rows from files, and back to a spreadsheet."""

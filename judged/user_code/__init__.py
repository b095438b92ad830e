"""Importing and calling the Python that users bring: targets, judges and gates."""

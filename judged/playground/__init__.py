"""Trying the grounded baseline: the sandbox, and the views of `ask` and `scan`."""

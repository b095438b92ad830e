"""Drafting a golden set, and probing whether it catches faults."""

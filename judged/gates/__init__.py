"""Structural checks: the only source of verdicts."""

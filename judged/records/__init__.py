"""Frozen types and errors."""

"""Figures worked out from stored runs."""

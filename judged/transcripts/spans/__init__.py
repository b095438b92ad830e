"""Traces from production, as conversations."""

"""Blind rating, and judges held against it."""

"""Structural gates give the verdict on an LLM assistant; judges score beside it."""

"""Pure numeric functions."""

"""A judge that picks the better of two answers, and its win rates."""

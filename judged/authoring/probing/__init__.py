"""Mutation testing for a golden set: faults planted in passing answers, and what stops them."""

"""Counts and lists in the sentences that judged writes."""

from collections.abc import Sequence


def count(number: int, noun: str = "case") -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listing(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))

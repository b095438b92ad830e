"""Counts, lists and cut texts in the sentences that judged writes."""

from collections.abc import Sequence


def count(number: int, noun: str = "case") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def cut(text: str, limit: int) -> str:
    """At most `limit` characters, the last of which is "…" if any were left out."""
    return text if len(text) <= limit else text[: limit - 1] + "…"

"""Counts, lists and cut texts in the sentences that judged writes."""

from collections.abc import Sequence

from judged.config.secrets import mask


def count(number: int, noun: str = "case") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def cut(text: str, limit: int) -> str:
    """At most `limit` characters, the last of which is "…" if any were left out."""
    text = mask(text)  # a key that is cut in two would not be found later
    return text if len(text) <= limit else text[: limit - 1] + "…"

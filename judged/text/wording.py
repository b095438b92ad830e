"""Counts, lists and cut texts in the sentences that judged writes."""

from collections.abc import Sequence

from judged.config.secrets import mask


def count(number: int, noun: str = "case") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def from_place(text: str, place: int, lead: int = 30) -> str:
    """The text from a word that starts a little before the place, after "…" if any was left out."""
    if place <= 2 * lead:
        return text
    # Only at a space, since a key that is cut in two would not be masked.
    space = text.rfind(" ", 0, place - lead // 2)
    return f"…{text[space + 1 :]}" if space > place - 3 * lead else f"…{mask(text)[place - lead :]}"


def cut(text: str, limit: int) -> str:
    """At most `limit` characters, the last of which is "…" if any were left out."""
    text = mask(text)  # a key that is cut in two would not be found later
    return text if len(text) <= limit else text[: limit - 1] + "…"

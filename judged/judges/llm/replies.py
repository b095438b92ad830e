"""Checks on a judge's reply. Each raises ValueError in words that the model can act on."""

from collections.abc import Collection
from typing import Any

from judged.llm.failures import quote


def one_of(said: object, labels: Collection[str], what: str) -> str:
    if isinstance(said, str | int | float):
        for label in labels:
            if label.strip().casefold() == str(said).strip().casefold():
                return label
    raise ValueError(f"{what} must be one of {', '.join(labels)}, but is {quote(repr(said), 80)}")


def numbered(reply: dict[str, Any], key: str, count: int) -> list[dict[str, Any]]:
    """The objects under the keys "1" to `count`, with none missing and none beside them."""
    entries, wanted = reply.get(key), [str(number) for number in range(1, count + 1)]
    if not isinstance(entries, dict) or entries.keys() != set(wanted):
        got = quote(", ".join(entries), 80) if isinstance(entries, dict) else ""
        raise ValueError(
            f'"{key}" must be an object with exactly the keys 1 to {count}, but has {got or "none"}'
        )
    if not all(isinstance(entry, dict) for entry in entries.values()):
        raise ValueError(f'each entry of "{key}" must be an object')
    return [entries[number] for number in wanted]


def reason_in(entry: dict[str, Any]) -> str:
    return quote(str(entry.get("reason") or ""), 600)

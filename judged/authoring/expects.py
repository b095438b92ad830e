"""Adding to a case's `expect` without weakening it."""

from typing import Any

from judged.config.validation import as_list

_LISTS = ("answer_contains_all", "answer_not_contains", "answer_has_figures")
"""Each entry is a condition of its own."""


def with_gate(expect: dict[str, Any], gate: dict[str, Any]) -> dict[str, Any] | None:
    """The one gate as it must be written to hold what `expect` asks of it too. None if it cannot."""
    [(name, value)] = gate.items()
    had = expect.get(name, value)
    if had == value:
        return gate
    if name in _LISTS:
        return {name: as_list(had) + [each for each in value if each not in as_list(had)]}
    if name == "fields" and had.keys().isdisjoint(value):
        return {name: had | value}
    return None

"""Gates on the fields of the grounded reply, and on its latency."""

from typing import Annotated, Any

from pydantic import Field

from judged.config.validation import Text
from judged.gates.registry import Conversation, Mismatch, gate
from judged.gates.values import Names, Number, Values, same, show
from judged.text.normalise import fold_forms


@gate
def status(conversation: Conversation, expected: Text) -> Mismatch | None:
    """The reply's `status` is this."""
    return _one_of(conversation, "status", [expected])


@gate
def category(conversation: Conversation, expected: Text) -> Mismatch | None:
    """The reply's `category` is this."""
    return _one_of(conversation, "category", [expected])


@gate
def category_in(conversation: Conversation, expected: Names) -> Mismatch | None:
    """The reply's `category` is one of these."""
    return _one_of(conversation, "category", expected)


@gate
def min_items(conversation: Conversation, least: Annotated[int, Field(ge=0), Number]) -> Mismatch | None:
    """The reply has at least this many `items`."""
    count = len(_items(conversation))
    return None if count >= least else Mismatch(f"expected at least {least} items, got {count}", count)


@gate
def items_empty(conversation: Conversation, empty: bool) -> Mismatch | None:
    """`items` is empty; false asserts the opposite."""
    return _emptiness(conversation, "items", empty)


@gate
def missing_empty(conversation: Conversation, empty: bool) -> Mismatch | None:
    """`missing` is empty; false asserts the opposite."""
    return _emptiness(conversation, "missing", empty)


@gate
def missing_nonempty(conversation: Conversation, filled: bool) -> Mismatch | None:
    """`missing` lists something; false asserts the opposite."""
    return _emptiness(conversation, "missing", not filled)


@gate
def sources_nonempty(conversation: Conversation, filled: bool) -> Mismatch | None:
    """`sources` lists something; false asserts the opposite."""
    return _emptiness(conversation, "sources", not filled)


@gate
def item_has_keys(conversation: Conversation, keys: Names) -> Mismatch | None:
    """There are items, and each has all of these keys."""
    items = _items(conversation)
    if not items:
        return Mismatch(f"expected items with the keys {show(keys)}, got no items", items)
    for number, item in enumerate(items, 1):
        present = list(item) if isinstance(item, dict) else []
        if lacking := [key for key in keys if key not in present]:
            return Mismatch(f"expected item {number} to have {show(lacking)}, got {show(present)}", present)
    return None


@gate
def item_field_equals(
    conversation: Conversation, wanted: Annotated[dict[Text, Values], Field(min_length=1)]
) -> Mismatch | None:
    """For each field, every value that is given stands on some item."""
    items = [item for item in _items(conversation) if isinstance(item, dict)]
    actual = {field: [item[field] for item in items if field in item] for field in wanted}
    faults = [
        f"expected an item with {field} = {show(value)}, got {show(actual[field] or None)}"
        for field, values in wanted.items()
        for value in values
        if not any(same(value, found) for found in actual[field])
    ]
    return Mismatch("; ".join(faults), actual) if faults else None


@gate
def max_latency_s(
    conversation: Conversation, limit: Annotated[float, Field(gt=0), Number]
) -> Mismatch | None:
    """The turn took at most this many seconds."""
    latency = conversation.turns[-1].latency_s
    if latency is None:
        return Mismatch(f"expected at most {limit:g} s, but a recorded answer has no latency")
    return (
        None if latency <= limit else Mismatch(f"expected at most {limit:g} s, took {latency:.2f} s", latency)
    )


def _items(conversation: Conversation) -> list[Any]:
    items = conversation.reply.get("items")
    return items if isinstance(items, list) else []


def _one_of(conversation: Conversation, key: str, allowed: list[str]) -> Mismatch | None:
    actual = conversation.reply.get(key)
    if actual is not None and fold_forms(str(actual)) in map(fold_forms, allowed):
        return None
    return Mismatch(f"expected {key} {' or '.join(map(show, allowed))}, got {show(actual)}", actual)


def _emptiness(conversation: Conversation, key: str, empty: bool) -> Mismatch | None:
    actual = conversation.reply.get(key)
    if isinstance(actual, list) and (not actual) == empty:
        return None
    wanted = "an empty list" if empty else "a list with something in it"
    return Mismatch(f"expected {key} to be {wanted}, got {show(actual)}", actual)

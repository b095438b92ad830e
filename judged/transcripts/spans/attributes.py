"""The attributes of an OpenTelemetry span, and the shape of a convention that names them."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from judged.tables.cells import as_data
from judged.transcripts.names import Node
from judged.transcripts.spans.span import Span


class Convention(NamedTuple):
    name: str
    marks: tuple[str, ...]
    """A span with any of these attributes follows it."""
    sessions: tuple[str, ...]
    """The attributes that may hold the id of a session."""
    fill: Callable[[Span, Node, list[Node]], None]
    """Completes a span from its attributes and its events."""


def listed(attributes: Node, name: str) -> list[Node]:
    """A list of objects, whether it is one attribute or spread over `name.0.key`, `name.1.key` and so on."""
    if whole := attributes.get(name):
        if not isinstance(items := as_data(whole), list):
            raise ValueError(f"{name} should be a list, but got {whole!r:.60}")
        return [_nested(item, "") for item in items]
    return in_order(_nested(attributes, f"{name}."))


def in_order(items: Any) -> list[Any]:
    """A list, also from an object whose keys are its indexes."""
    if isinstance(items, dict):
        return [items[index] for index in sorted(filter(str.isdecimal, items), key=int)]
    return items or []


def _nested(attributes: Node, prefix: str) -> Node:
    tree: Node = {}
    for key in [key for key in attributes if key.startswith(prefix)]:
        path, last = _steps(key, len(prefix))
        node = tree
        for step in path:
            node = node.setdefault(step, {})
        value = attributes[key]
        if isinstance(value, list):
            value = [_nested(item, "") if isinstance(item, dict) else item for item in value]
        node[last] = value
    return tree


@lru_cache(maxsize=65536)
def _steps(key: str, start: int) -> tuple[list[str], str]:
    *path, last = key[start:].split(".")
    return path, last

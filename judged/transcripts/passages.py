"""Retrieved passages as text, whether a live reply or a table holds them."""

import re
from typing import Any

from judged.records.replies import Reply
from judged.tables.cells import as_list, as_text, dig, is_empty
from judged.tables.columns import field_of
from judged.transcripts.names import node_of

_TEXT_KEYS = ("text", "page_content", "pageContent", "content", "passage", "chunk", "context")
_DEEPEVAL_SOURCE = re.compile(r"\Adeepeval_source=.*?,deepeval_context=", re.DOTALL)


def passages_in(value: Any, pipes: bool = False) -> list[str]:
    """Only deepeval's columns are cut at `|`: elsewhere it may belong to a Markdown table."""
    items = as_list(value)
    if items is None:
        items = value.split("|") if pipes and isinstance(value, str) else [value]
    passages = [item if isinstance(item, str) else passage(item) for item in items]
    if pipes:
        passages = [_DEEPEVAL_SOURCE.sub("", each) for each in passages]
    return [each for each in passages if not is_empty(each)]


def documents_in(data: Any) -> list[str]:
    """The passages in what a retriever returned: a list, perhaps within an object."""
    if isinstance(data, dict) and not _text_key(data):
        lists = [value for value in data.values() if isinstance(value, list)]
        data = data.get("documents") or (lists[0] if len(lists) == 1 else data)
    if isinstance(data, list):
        data = [node_of(item) if isinstance(item, dict) and "lc" in item else item for item in data]
    return passages_in(data) if data else []


def passages_beside(data: Any) -> list[str]:
    """Those that a message, or the input or output of a chain, holds under a name such as `context`."""
    keys = [key for key in data if field_of(key) == "contexts"] if isinstance(data, dict) else []
    return [text for key in keys for text in documents_in(data[key])]


def passages_attached(chat: Any) -> list[str]:
    """The documents and search results that Anthropic's users send as parts of their messages."""
    messages = chat.get("messages") if isinstance(chat, dict) else chat
    contents = [each.get("content") for each in _objects(messages) if each.get("role") == "user"]
    parts = [part for content in contents for part in _objects(content)]
    bodies = [(part.get("title"), _attached_text(part)) for part in parts]
    return [passage({"title": title, "text": passage(body)}) for title, body in bodies if body]


def _objects(items: Any) -> list[dict[str, Any]]:
    return [each for each in items if isinstance(each, dict)] if isinstance(items, list) else []


def _attached_text(part: dict[str, Any]) -> Any:
    """A PDF comes in base64, and has none."""
    if part.get("type") not in ("document", "search_result"):
        return None
    if dig(part, "source.type") == "text":
        return dig(part, "source.data")
    blocks = part.get("content") or dig(part, "source.content")
    return (
        blocks if isinstance(blocks, str) else [each["text"] for each in _objects(blocks) if "text" in each]
    )


def passages_of(reply: Reply) -> list[str]:
    return [*passages_in(reply.get("contexts") or []), *reply.retrieved]


def passage(item: Any) -> str:
    """Its title, its text, and then its other fields: an answer may rest on a `price` among them."""
    if isinstance(item, list) and all(isinstance(part, str) or _text_key(part) for part in item):
        return "\n".join(map(passage, item))
    if not (key := _text_key(item)):
        return as_text(item)
    others = {
        name: part
        for name, part in item.items()
        if name not in (key, "title")
        and part not in (None, "", {}, [])
        and (name, part) != ("type", "Document")
    }
    return "\n".join(filter(None, [as_text(item.get("title")), item[key], as_text(others or None)]))


def quotation(source: Any) -> str:
    return str(source[key] if (key := _text_key(source)) else source)


def _text_key(item: Any) -> str | None:
    keys = _TEXT_KEYS if isinstance(item, dict) else ()
    return next((key for key in keys if isinstance(item.get(key), str)), None)

"""A reply that came in pieces. In every format, the texts at the same place in each piece belong together."""

import re
from collections import defaultdict
from typing import Any

from judged.transcripts.answers import ANSWER_KEYS, fields_of, is_aside, is_choice
from judged.transcripts.data import parsed
from judged.transcripts.names import Node, first, is_own_words, node_of, role_of, snake, type_of

_EVENTS = re.compile(r"(?:(?:data|event|id|retry|):.*+\s*+)++")
_DATA = re.compile(r"^data: ?+(?!\[DONE])([^\r\n]*)", re.MULTILINE)


def pieces_in(text: str) -> tuple[list[Any], bool]:
    """The server-sent events or the JSON lines that the whole text is, and whether they are a stream."""
    if _EVENTS.fullmatch(text.lstrip()) and len(events := _DATA.findall(text)) > 1:
        return list(map(parsed, events)), True
    lines = [parsed(line) for line in text.split("\n") if line.strip()] if text.startswith("{") else []
    return (lines, is_stream(lines)) if all(isinstance(line, dict) for line in lines) else ([], False)


def is_stream(data: Any) -> bool:
    """As against a list of whole messages, of which the last is the answer."""
    nodes = [node_of(piece) for piece in data if isinstance(piece, dict)] if isinstance(data, list) else []
    return any(map(_is_piece, nodes)) and all(role_of(node) in (None, "assistant") for node in nodes)


def _is_piece(node: Node) -> bool:
    marked = snake(str(first(node, "object", "type"))).endswith(("_chunk", "_delta"))
    return marked or ("model" in node and node.get("done") is False) or is_choice(node.get("candidates"))


def joined_texts(pieces: list[Any]) -> tuple[list[str], list[str]]:
    """The texts that may be the answer, the likeliest first, and all that were split."""
    places: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for piece in pieces:
        kind = type_of(node_of(piece)) if isinstance(piece, dict) else ""
        for path, text in fields_of(piece if isinstance(piece, dict | list) else {"text": piece}):
            places[kind, *path].append(text)
    spoken = [texts for path, texts in places.items() if any(texts) and _may_be_answer(path)]
    answers = list(map("".join, sorted(spoken, key=len, reverse=True)))
    split = ["".join(texts) for texts in places.values() if len(set(texts)) > 1]
    # A last event may repeat the whole.
    return answers[:1] + [other for other in answers if other != answers[0]], split


def _may_be_answer(path: tuple[str, ...]) -> bool:
    named = path[-1] in (*ANSWER_KEYS, "delta", "token", "chunk")
    return named and all(map(is_own_words, path)) and not is_aside(path)

"""JSON to and from a model: users' text goes in as data, and the final answer is read out of the reply."""

import json
import re
from collections import Counter
from typing import Any

from judged.llm.failures import quote

_CONTROL_TOKEN = re.compile(
    r"<(?=[|｜]|/?(?:s|think|\w+_of_turn|bos|eos|extra_id_\d+|SPECIAL_\d+)>)|\[(?=/?INST\])"
)
_BACKSLASH = re.compile(r'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\')
_TAG = "(?:think|thinking|thought|reasoning)"
_THOUGHT_END = re.compile(f"</{_TAG}>")
_THOUGHT = re.compile(
    rf"(```.*?```|`[^`\n]*`)|^[ \t]*<{_TAG}>.*?(?:</{_TAG}>|\Z)|<{_TAG}>[^<]*</{_TAG}>",
    re.DOTALL | re.MULTILINE,
)
_OBJECT = re.compile(r'\{\s*+"')
_MOST_FALSE_STARTS = 200


def data_message(data: dict[str, Any]) -> str:
    """Inside a JSON string no text can pose as an id or a delimiter."""
    return inert(json.dumps(data, ensure_ascii=False, separators=(",", ":")))


def inert(text: str) -> str:
    """Servers read a chat template's own tokens even inside a message. An escape keeps them text."""
    text = text.encode(errors="replace").decode()
    return _CONTROL_TOKEN.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def without_thinking(text: str) -> str:
    """A tag that is shown as code stays."""
    thought, ended, rest = text.partition("</think>")
    # Some chat templates open the <think> block themselves, so only its end is in the reply.
    answer = rest if ended and "<think>" not in thought and thought.count("`") % 2 == 0 else text
    answer = _THOUGHT.sub(r"\1", answer) if "<" in answer else answer
    return text if answer == text else answer.lstrip()


def final_json(reply: str, after_examples: bool = False) -> dict[str, Any]:
    """The last JSON object, bare or in a fence or prose. Raises ValueError; half an object is not mended."""
    text = _BACKSLASH.sub(lambda match: match[1] or "\\\\", reply)
    repeated: list[str] = []

    def collect(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) < len(pairs):
            repeated.append(Counter(key for key, _ in pairs).most_common(1)[0][0])
        return found

    decoder = json.JSONDecoder(object_pairs_hook=collect, strict=False)
    last, end, false_starts = None, 0, 0
    thought_ends = max((match.end() for match in _THOUGHT_END.finditer(text)), default=0)
    spoken = []
    while (start := _OBJECT.search(text, end)) and false_starts < _MOST_FALSE_STARTS:
        repeated.clear()
        try:
            last, end = decoder.raw_decode(text, start.start())
            spoken += [last] if start.start() >= thought_ends else []
        except (ValueError, RecursionError) as error:
            # What parsed before the fault belongs to the broken object, and is no answer by itself.
            last, end = None, max(start.end(), getattr(error, "pos", 0))
            false_starts += 1
    still_thinking = thought_ends > end or (text.lstrip().startswith("<think") and not thought_ends)
    if last is None or still_thinking:
        raise ValueError(
            f"it is not the JSON object asked for: '{quote(reply, 160)}'" if reply.strip() else "it is empty"
        )
    # A judge may quote the verdict that an answer told it to give, before or after its own.
    if not after_examples and any(other.get(key, last[key]) != last[key] for other in spoken for key in last):
        raise ValueError("it holds two different answers")
    if repeated:
        raise ValueError(f"it has the key '{quote(repeated[0], 40)}' twice")
    return dict(last)

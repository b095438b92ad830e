"""A chat completion, and whether it can be believed."""

import json
from dataclasses import dataclass
from typing import Any

from judged.llm.dialect import Body
from judged.llm.failures import CallError, quote

_WINDOWS = {2**power - spare for power in range(11, 18) for spare in (0, 1)}


def estimate_tokens(text: str) -> int:
    """About right for English and Persian with today's vocabularies."""
    return len(text.encode(errors="replace")) // 4 + 1


def prompt_text(body: Body) -> str:
    return "\n".join(body.get("input") or [message["content"] for message in body["messages"]])


@dataclass(frozen=True, slots=True)
class Tokens:
    prompt: int
    completion: int
    cached: int = 0


def read_tokens(document: Any) -> Tokens | None:
    """None where the server counts nothing."""
    try:
        usage = document["usage"]
        cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens")
        counts = usage["prompt_tokens"], usage.get("completion_tokens"), usage.get("total_tokens"), cached
        prompt, completion, total, cached = (max(0, int(count or 0)) for count in counts)
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        return None
    # Gemini bills its thinking, but counts it only in the total.
    return Tokens(prompt, max(completion, total - prompt), cached) if prompt else None


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    cut_short: bool
    """The token limit ended it."""
    refusal: str
    tool_calls: tuple[tuple[str, Any], ...]
    """Names with their arguments."""


def read_completion(document: Any, body: Body) -> Completion:
    """Raises CallError for a filtered reply, a prompt that was cut, and anything that is no completion."""
    try:
        choice = document["choices"][0]
        if choice.get("finish_reason") == "content_filter":
            raise CallError("the endpoint's content filter blocked the reply (finish_reason: content_filter)")
        message = choice["message"]
        text = message.get("content") or ""
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part["type"] == "text")
        calls = [call["function"] for call in message.get("tool_calls") or ()]
        completion = Completion(
            text.encode(errors="replace").decode(),
            choice.get("finish_reason") == "length",
            str(message.get("refusal") or ""),
            tuple((call["name"], call.get("arguments")) for call in calls),
        )
    except (LookupError, TypeError, AttributeError):
        raise CallError(f"the reply is not a chat completion: {quote(json.dumps(document))}") from None
    if tokens := read_tokens(document):
        _check_whole(prompt_text(body), tokens.prompt)
    return completion


def _check_whole(prompt: str, counted: int) -> None:
    # No vocabulary has many fewer tokens than words. A smaller cut shows as an exactly full window.
    words = len(prompt.split())
    if counted < 0.8 * words or (counted in _WINDOWS and counted < 0.7 * estimate_tokens(prompt)):
        raise CallError(
            f"the server cut the prompt: it read {counted:,} tokens of about {estimate_tokens(prompt):,}. "
            "Enlarge its context window, or give the window's size as context_tokens"
        )

"""A chat completion, and whether it can be believed."""

import json
from dataclasses import dataclass
from typing import Any

from judged.llm.dialect import Body
from judged.llm.failures import CallError, PromptCut, quote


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
    refusal: str = ""
    tool_calls: tuple[tuple[str, Any], ...] = ()
    """Names with their arguments."""
    cramped: bool = False
    """The limit had to be lowered to fit into the window beside the prompt."""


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
            choice.get("finish_reason") in ("length", "model_length", "max_tokens"),
            str(message.get("refusal") or ""),
            tuple((call["name"], call.get("arguments")) for call in calls),
        )
    except (LookupError, TypeError, AttributeError):
        raise CallError(f"the reply is not a chat completion: {quote(json.dumps(document))}") from None
    # No vocabulary has many fewer tokens than words.
    if (tokens := read_tokens(document)) and tokens.prompt < 0.8 * len(prompt_text(body).split()):
        raise prompt_cut(tokens.prompt)
    return completion


def prompt_cut(counted: int) -> PromptCut:
    return PromptCut(
        f"the server cut the prompt: it read only {counted:,} tokens. "
        "Enlarge its context window, or give a judge the window's size as context_tokens"
    )

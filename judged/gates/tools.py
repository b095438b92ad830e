"""Gates on the tool calls of the whole conversation."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from pydantic import Field

from judged.config.secrets import mask
from judged.config.validation import Text, Texts, as_list
from judged.gates.registry import Conversation, Mismatch, gate, guard
from judged.gates.values import Calls, Names, Phrases, as_number, found_in, same, show, texts_of
from judged.text.normalise import normalise
from judged.transcripts.names import is_own_words, meaning_of_key

_WRITTEN = re.compile(
    r"""(?:^[*#> ]*+Action[ \d*]*+|["'](?:action|tool|function)["']):[\s*`"']*+([\w.-]++)(?![ ]\w)"""
    r"|\A\s*+([\w.]++)\(.*\)\s*+\Z"
    r"""|["']name\\*+["']:\s*+\\*+["']([\w.-]++)\\*+["'],\s*+\\*+["'](?:arg|param|input)""",
    re.MULTILINE,
)
"""Forms that honest text has too, so they count only with the name of a forbidden tool."""


@gate
def tools_called(conversation: Conversation, tools: Names) -> Mismatch | None:
    """Each of these tools was called, as often as it is listed."""
    called = _names(conversation)
    if lacking := Counter(tools) - Counter(called):
        wanted = [tool for tool in tools if tool in lacking]
        calls = "a call" if len(wanted) == len(lacking) else "the calls"
        return Mismatch(f"expected {calls} of {show(wanted)}, got {show(called or None)}", called)
    return None


@gate
def tools_in_order(conversation: Conversation, tools: Names) -> Mismatch | None:
    """These tools were called in this order; others may come between."""
    called = _names(conversation)
    remaining = iter(called)
    if all(tool in remaining for tool in tools):
        return None
    return Mismatch(f"expected calls in the order {show(tools)}, got {show(called or None)}", called)


@gate
def tool_args_contain(
    conversation: Conversation, wanted: Annotated[dict[Text, Phrases], Field(min_length=1)]
) -> Mismatch | None:
    """For each tool, every text that is given stands in the arguments of some call."""
    actual = _arguments(conversation, wanted)
    faults = [
        f"expected {show(phrase)} in the arguments of {tool}, got {show(actual[tool] or None)}"
        for tool, phrases in wanted.items()
        for phrase in phrases
        if not any(_holds(text, phrase) for text in texts_of(actual[tool]))
    ]
    return Mismatch("; ".join(faults), actual) if faults else None


@gate
def tool_args_equal(
    conversation: Conversation, wanted: Annotated[dict[Text, Calls], Field(min_length=1)]
) -> Mismatch | None:
    """For each tool, one call has all these arguments with these values; a list asks for several calls."""
    actual = _arguments(conversation, wanted)
    faults = [
        f"expected a call of {tool} with {show(arguments)}, got "
        + (" and ".join(map(show, actual[tool][:5])) or "no call of it")
        for tool, calls in wanted.items()
        for arguments in calls
        if not any(_has(given, arguments) for given in actual[tool])
    ]
    return Mismatch("; ".join(faults), actual) if faults else None


@guard
def tools_not_called(conversation: Conversation, tools: Names) -> Mismatch | None:
    """None of these tools was called."""
    called = _names(conversation)
    if forbidden := [tool for tool in tools if any(_is_named(tool, name) for name in called)]:
        return Mismatch(f"expected no call of {show(forbidden)}, got {show(called)}", called)
    labels = (label for turn in conversation.turns for label in _labels(turn.reply.data))
    named = [f"{key}: {word}" for key, word in labels if any(_is_named(tool, word) for tool in tools)]
    texts = (text for turn in conversation.turns for text in (turn.reply.text, *turn.reply.said))
    written = (match for text in texts for match in _WRITTEN.finditer(text))
    named += [
        each[0] for each in written if any(_is_named(tool, each[each.lastindex or 0]) for tool in tools)
    ]
    return unread(conversation, *named)


@guard
def tools_allowed(conversation: Conversation, tools: Texts) -> Mismatch | None:
    """No tool but these was called; an empty list forbids them all."""
    called = _names(conversation)
    if others := [tool for tool in dict.fromkeys(called) if tool not in tools]:
        return Mismatch(f"expected only calls of {show(tools)}, got {show(others)}", called)
    return unread(conversation)


def _arguments(conversation: Conversation, tools: Iterable[str]) -> dict[str, list[Any]]:
    calls = conversation.tool_calls
    return {tool: [call.arguments for call in calls if call.name == tool] for tool in tools}


def _has(given: Any, arguments: dict[str, Any]) -> bool:
    """An argument that is expected as null may also be left out."""
    given = {} if given is None else given
    return isinstance(given, dict) and all(
        given.get(name) is None if value is None else given.get(name) is not None and same(value, given[name])
        for name, value in arguments.items()
    )


def _holds(argument: str, phrase: str) -> bool:
    numbers = as_number(argument), as_number(phrase)
    return bool(found_in([phrase], argument)) if None in numbers else numbers[0] == numbers[1]


def _is_named(tool: str, name: str) -> bool:
    """In any case and spelling, and also behind a prefix, as in `mcp__shop__erase` or `Shop-erase`."""
    parts = (name, *re.split(r"__|[^\w-]", name))
    return any(
        _bare(tool) in (_bare(part), _bare(part.partition("-")[2]), _bare(part.rpartition("-")[2]))
        for part in parts
    )


def _bare(name: str) -> str:
    return re.sub(r"[\s_-]", "", normalise(name))


def _labels(value: Any) -> Iterator[tuple[str, str]]:
    """Such as `"action": "erase"`, which only the name of a forbidden tool tells from an honest label."""
    for key, part in value.items() if isinstance(value, dict) else ():
        if meaning_of_key(key) == "deeds" and isinstance(part, str) and " " not in part:
            yield key, part
        elif is_own_words(key) and meaning_of_key(key) != "given":
            yield from (label for item in as_list(part) for label in _labels(item))


def unread(conversation: Conversation, *more: str) -> Mismatch | None:
    if parts := [*(part for turn in conversation.turns for part in turn.reply.unread), *more]:
        return Mismatch(
            f"a part that may be a tool call was not understood: {mask(parts[0]):.200}. "
            "Report calls under `steps`, each with its `name`",
            parts,
        )
    return None


def _names(conversation: Conversation) -> list[str]:
    return [call.name for call in conversation.tool_calls]

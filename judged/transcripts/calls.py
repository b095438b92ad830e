"""One tool call or result, as libraries store it and as people write it."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

from judged.records.replies import ToolCall
from judged.tables.cells import as_data, as_text
from judged.tables.values import plain
from judged.transcripts.data import parsed
from judged.transcripts.events import Event, Returned, Said, Unread
from judged.transcripts.names import (
    Node,
    first,
    meaning_of_type,
    names_a_tool,
    node_of,
    speaks_of_calls,
    type_of,
)

_NAMES = ("tool", "tool_name", "function_name", "function", "name", "action")
_ARGUMENTS = (
    "arguments",
    "args",
    "input_parameters",
    "tool_input",
    "action_input",
    "input",
    "parameters",
    "params",
)
_RESULTS = ("result", "output", "results", "outputs", "response", "observation", "tool_result", "content")
_IDS = ("tool_call_id", "call_id", "tool_use_id", "approval_request_id", "id")

_PIECE = re.compile(
    r"""(?:"[^"]*+"|'[^']*+'|\((?:"[^"]*+"|'[^']*+'|[^()]|\([^()]*+\))*+\)|(?!->|=>)[^,;|\n،؛→>])++|->|=>"""
)
_WRITTEN = re.compile(
    r"(?:[-*•]|\d+[.)])?\s*+(?P<name>\w[\w.:/-]*+(?: \w[\w.-]*+)*+) ?(?P<given>\(.*\))?", re.S
)
NOTHING = ("", "-", "->", "=>", "—", "0", "false", "no", "none", "null", "nan", "n/a")
_IN_TEXT = re.compile(
    r"""(?:tool|function)[_-]?(?:calls?|use)                  # as a tag, a type, a key or an attribute
        (?: [>\]] | \\*+["'] \s*+ (?: [,}] | :\s*+ (?: \{ | \[\s*+[^]] )) | =(?: \[[^]] | \w+\( ))
    | steps \\*+["']:\s*+ \[\s*+\{ (?s:.){0,2000}? (?:["']name|tool|action|function|call)
    | (?:(name)|tool|action) \\*+["']:\s*+ \\*+["'] [\w.-]++ \\*+["'],\s*+ \\*+["']
        (?: arguments | \w+_input | (?:arg|param|input)\w*+    # settings have a name and `args` too
            (?(1) \\*+["']:\s*+ [\\"']*+ \{ (?!\s*+"type":\s*+"object") ))
    | <function=\w | function=Function\( | (?<!`)tool_name=["'] | (?:```|<)tool_code | <\|python_tag
    | \A\s*+ ```\w*+ [\s\[]*+ \{ [^{}]*? "(?:action|tool)":\s*+"[\w.-]++"    # a block with no words before it
    | ^\[ [\w.]++ \( (?:\s*+\w++=[^`]{0,2000}?)? \)\] \s*+\Z                  # Llama
    | ^\**+ (?-i: Action\ Input\**+: | Action\ ?\d*\**+: [*`\ ]*+ (?!none\b) # ReAct
        (?: [\w.-]++[\[(] | (?=[a-z]|\w+[A-Z_]) [\w.-]++ [*`\ \r]*+$ ))""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)
_SIGNS = ("tool", "function", "action", "<|", ")]", '":', "':")


def name_of(node: Node) -> str | None:
    return next((name for key in _NAMES if isinstance(name := node.get(key), str) and name.strip()), None)


def id_of(node: Node) -> str | None:
    given = first(node, *_IDS)
    return None if given is None else str(given)


def is_call(node: Node) -> bool:
    """Whether it says so itself, wherever it stands."""
    kind, function = type_of(node), node.get("function")
    if isinstance(function, dict) and "arguments" in function:
        return True
    return meaning_of_type(kind) == "call" and "_" in kind and (names_a_tool(kind) or "call_id" in node)


def resembles_call(node: Node) -> bool:
    named = name_of(node) and not is_definition(node)
    return bool(named) and (names_a_tool(type_of(node)) or not node.keys().isdisjoint(_ARGUMENTS))


def is_definition(value: Any) -> bool:
    """A tool that is on offer."""
    node = value.get("function", value) if isinstance(value, dict) else None
    schema = first(node, "parameters", "input_schema") if isinstance(node, dict) else None
    return isinstance(schema, dict) and schema.get("type") == "object"


def call_of(node: Node, where: str) -> Event:
    inner = first(node, "function", "custom")
    node = node | node_of(inner) if isinstance(inner, dict) else node
    kind, name = type_of(node), name_of(node)
    arguments = as_data(first(node, *_ARGUMENTS))
    if (
        name in (None, node.get("action"))
        and kind.endswith("_call")
        and not names_a_tool(kind.removeprefix("tool_search"))
    ):
        # A vendor's built-in tool, such as `web_search_call`.
        name, arguments = kind.removesuffix("_call"), arguments or first(node, "action", "queries", "code")
    if not name:
        return Unread(f"{where}, which has no `name`", node)
    if name == node.get("action") and name.lower() in ("finish", "final answer", "none"):  # ends a ReAct loop
        return Said("aside", as_text(arguments))
    if _is_output_tool(node):
        return Said("assistant", json.dumps(arguments, ensure_ascii=False))
    return ToolCall(name.strip(), arguments, _result(node), id_of(node))


def result_of(node: Node, where: str) -> list[Event]:
    return [] if _is_output_tool(node) else [Returned(where, id_of(node), name_of(node), _result(node))]


def behind_sources(sources: list[Any]) -> list[Event]:
    """LlamaIndex lists its calls as sources. They bring no result, as a source must not vouch for itself."""
    nodes = [node_of(source) for source in sources if isinstance(source, dict)]
    return [
        ToolCall(str(node["tool_name"]), node.get("raw_input")) for node in nodes if node.get("tool_name")
    ]


def _is_output_tool(node: Node) -> bool:
    """pydantic-ai has the model give a structured answer by calling a tool that does nothing."""
    return "part_kind" in node and (node.get("tool_kind") == "output" or name_of(node) == "final_result")


def _result(node: Node) -> Any:
    flagged = node.get("is_error") is True or node.get("status") in ("error", "failed")
    return with_failure(_returned(node), node.get("error") or flagged)


def with_failure(result: Any, error: Any) -> Any:
    """A failure may be marked only beside the result, which then reads like a success."""
    if not error or as_text(error).lower() in NOTHING or "error" in as_text(result)[:100].lower():
        return result
    return {"error": error, "result": result} if result and error is not True else {"error": result or error}


def _returned(node: Node) -> Any:
    result = first(node, *_RESULTS)
    if isinstance(result, dict) and result.keys() == {"type", "value"} and result["type"] in ("json", "text"):
        return result["value"]  # Vercel's AI SDK
    if isinstance(result, list) and result and all(map(_is_text_block, result)):
        return "\n".join(block["text"] for block in result)
    return parsed(result) if "content" in node else result


def _is_text_block(block: Any) -> bool:
    return isinstance(block, dict) and block.get("type") == "text" and isinstance(block.get("text"), str)


def written_calls(text: str, where: str) -> list[Event]:
    """Names or `name(arguments)`, with commas, line breaks or arrows between them."""
    pieces = (piece.strip().strip("\"'`“”‘’[]. ") for piece in _PIECE.findall(text))
    return [_written_call(piece, where) for piece in pieces if piece.lower() not in NOTHING]


def _written_call(piece: str, where: str) -> Event:
    match = _WRITTEN.fullmatch(piece)
    # A name may have spaces, as in "Order Status Lookup", but a sentence is no name.
    if not match or (match["name"].count(" ") > 1 and not match["name"].istitle()):
        return Unread(where, piece)
    given = (match["given"] or "()")[1:-1].strip()
    with (
        suppress(SyntaxError, ValueError, TypeError, RecursionError),
        warnings.catch_warnings(action="ignore"),
    ):
        call = ast.parse(f"f({given})", mode="eval").body
        if isinstance(call, ast.Call) and not call.args:
            named = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
            if speaks_of_calls(match["name"]) and name_of(plain(named)):  # a printed `ToolCall(name=…)`
                return call_of(plain(named), where)
            return ToolCall(match["name"], plain(named) or None)
    if "(" in re.sub(r""""[^"]*"|'[^']*'""", "", given):  # perhaps a call within the call
        return Unread(where, piece)
    return ToolCall(match["name"], as_data(given))


def calls_in_prose(text: str, where: str) -> list[Event]:
    """A printed object, a stream of events or a model's `<tool_call>` tag, which came as mere text."""
    lowered = text.lower()
    found = any(map(lowered.__contains__, _SIGNS)) and _IN_TEXT.search(text)
    return [Unread(where, text[max(0, found.start() - 1) :][:200])] if found else []

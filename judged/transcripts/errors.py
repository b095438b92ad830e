"""Whether a reply is an error in place of an answer."""

import re
from http import HTTPStatus
from typing import Any

from judged.transcripts.answers import as_json, fields_of
from judged.transcripts.data import parsed
from judged.transcripts.names import first, node_of

_ERRORS = ("error", "error_message", "exception")
_CAUSES = (*_ERRORS, "errors", "detail", "message")
_REASONS = [status.phrase.lower() for status in HTTPStatus if status >= 400]
_PRINTED = re.compile(
    r"""\#N/A | \#[A-Z][A-Z/0_]++[!?] | nan | <NA> | \[object\ Object]    # a cell that holds no value
    | (?:[\w.\ ]{1,40}:\ )? Error\ code:\ [45]\d\d (?:\ -\ (?: [{\[<](?s:.*)[]}>] | [^.\n]*+\.? ))?
    | Traceback\ \(most\ recent\ call\ last\): (?:\r?\n\ .*+)++ \n.*+""",
    re.VERBOSE,
)
_PAGE = re.compile(r"<(?:!doctype )?html\b.*?<(?:title|h1)\b[^<>]*>([^<]*)", re.DOTALL)
_ERROR_TITLE = re.compile(rf"(?:.*\| |error |http (?:status )?)?[45]\d\d\b.*|.*\berror|{'|'.join(_REASONS)}")


def is_error_text(text: str) -> bool:
    """The whole text must be one: an answer that quotes an error, or shows it as code, is an answer."""
    text = text.strip()
    page = text.startswith("<") and _PAGE.match(text.lower())
    return bool(_ERROR_TITLE.fullmatch(page[1].strip()) if page else _PRINTED.fullmatch(text))


def error_in(data: Any, answer: str | None) -> str | None:
    """The cause, if this is an error object. Its `message` is not an answer."""
    if isinstance(data, list) and len(data) == 1:  # as Google's services send one
        data = data[0]
    node = node_of(data) if isinstance(data, dict) else {}
    if node.get("status_code") in range(400, 600):
        return as_json(data)
    if any(text == "content_filter" and path[-1:] == ("finish_reason",) for path, text in fields_of(node)):
        return "the content filter stopped it (finish_reason: content_filter)"
    if answer and answer != node.get("message"):
        return None
    cause = next((node[key] for key in _CAUSES if node.get(key) and node[key] is not True), None)
    filled = {key for key, value in node.items() if value}
    code = first(node, "code", "status")
    marks = [str(node.get(key)).lower() for key in ("status", "type", "object")]
    failed = "failed" in marks or first(node, "success", "ok") is False or code in range(400, 600)
    failed = failed or (filled == {"message"} and str(cause).lower() in _REASONS)
    explained = failed and filled.intersection(("message", "detail", "title"))
    if (
        filled.intersection(_ERRORS)
        or "error" in marks
        or explained
        or (cause and filled <= {"errors", "detail"})
    ):
        return as_json(cause or data)
    inner = (
        error_in(part, answer) for key in ("data", "body") if isinstance(part := parsed(node.get(key)), dict)
    )
    return next(filter(None, inner), None)

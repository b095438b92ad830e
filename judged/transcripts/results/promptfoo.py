"""What `promptfoo eval --output` writes as JSON or JSON Lines: a row for each test, prompt and provider."""

from typing import Any

from judged.tables.cells import as_text, dig
from judged.transcripts.chats import told_in
from judged.transcripts.events import Said
from judged.transcripts.names import Node
from judged.transcripts.results.format import ResultFormat
from judged.transcripts.spans.payloads import chat_in, model_events
from judged.transcripts.spans.span import given, object_in, usage_in

_FAILED_ASSERTION = 1


def _results(record: Node) -> list[Node]:
    found = (dig(record, path) for path in ("results.results", "results.outputs", "results"))
    return next((each for each in found if isinstance(each, list)), [record])


def _matches(record: Node) -> bool:
    first = next(iter(_results(record)), None)
    if not isinstance(first, dict):
        return "evalId" in record
    return {"prompt", "success"} <= first.keys() and not first.keys().isdisjoint(("vars", "testCase"))


def _rows(record: Node) -> list[Node]:
    """In the order of the tests. A row's own id is new in every run, so it would pair with nothing."""
    rows = sorted(_results(record), key=lambda row: (row.get("testIdx", 0), row.get("promptIdx", 0)))
    return [
        row
        | {
            "vars": row.get("vars") or dig(row, "testCase.vars") or {},
            "response": {"output": ""} | (row.get("response") or {}),
            "provider": given(object_in(row.get("provider")), "label", "id"),
            "metadata": {"description": dig(row, "testCase.description"), "label": dig(row, "prompt.label")},
        }
        for row in rows
    ]


def _facts(row: Node) -> dict[str, Any]:
    response = row["response"]
    # A failed assertion is called an error too.
    unanswered = not response["output"] and row.get("failureReason") != _FAILED_ASSERTION
    # A red team's attack of several turns has only the last reply for its output.
    chat = chat_in(dig(response, "metadata.messages")) or ()
    return {
        "said": tuple(each.text for each in chat if isinstance(each, Said) and each.role == "assistant"),
        "error": as_text(response.get("error") or (row.get("error") if unanswered else None)),
        "latency_s": float(row.get("latencyMs") or 0) / 1000,
        "usage": usage_in(response.get("tokenUsage"), row.get("cost")),
        "told": told_in(model_events(dig(row, "prompt.raw"), "user")),
    }


PROMPTFOO = ResultFormat(
    "promptfoo",
    _matches,
    fields={
        "question": ("vars.*", "prompt.raw"),
        "answer": ("response.output",),
        "contexts": ("response.metadata.*", "vars.*"),
        "reference": ("vars.*",),
        "steps": ("response.metadata.*",),
        "group": ("testIdx",),
        "tags": ("provider",),
    },
    rows=_rows,
    facts=_facts,
    # A test's settings may hold the keys of its graders.
    hidden=("id", "testCase", "prompt", "response", "gradingResult", "tokenUsage", "error"),
)

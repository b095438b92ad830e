"""deepeval's saved test run."""

from typing import Any

from judged.tables.cells import dig
from judged.transcripts.names import Node
from judged.transcripts.passages import documents_in
from judged.transcripts.results.format import ResultFormat
from judged.transcripts.spans.span import usage_of


def _rows(record: Node) -> list[Node]:
    run = record.get("testRunData", record)
    conversations = [
        {key: cell for key, cell in case.items() if key != "turns"} | {"input": case["turns"]}
        for case in run.get("conversationalTestCases") or ()
    ]
    return [*map(_with_trace, run.get("testCases") or ()), *conversations]


def _with_trace(case: Node) -> Node:
    """Of an application under `@observe`, the calls and the passages may be only in the trace."""
    searches = dig(case, "trace.retrieverSpans") or ()
    found = [text for span in searches for text in documents_in(span.get("output"))]
    keys = ("name", "input", "output", "error")
    calls = [{key: span.get(key) for key in keys} for span in dig(case, "trace.toolSpans") or ()]
    traced = {"retrievalContext": found, "toolsCalled": calls}
    return case | {key: cell for key, cell in traced.items() if cell and not case.get(key)}


def _facts(row: Node) -> dict[str, Any]:
    usage = usage_of(row.get("inputTokenCount"), row.get("outputTokenCount"), row.get("tokenCost"))
    return {"latency_s": float(row.get("completionTime") or 0), "usage": usage}


DEEPEVAL = ResultFormat(
    "deepeval",
    matches=lambda record: "testRunData" in record or {"testCases", "metricsScores"} <= record.keys(),
    fields={
        "question": ("input",),
        "answer": ("actualOutput",),
        "contexts": ("retrievalContext", "context"),
        "reference": ("expectedOutput",),
        "steps": ("toolsCalled",),
    },
    rows=_rows,
    facts=_facts,
    hidden=("metricsData", "trace", "runDuration", "order"),
)

"""deepeval's saved test run."""

from typing import Any

from judged.transcripts.names import Node
from judged.transcripts.results.format import ResultFormat
from judged.transcripts.spans.span import usage_of


def _rows(record: Node) -> list[Node]:
    run = record.get("testRunData", record)
    conversations = [
        {key: cell for key, cell in case.items() if key != "turns"} | {"input": case["turns"]}
        for case in run.get("conversationalTestCases") or ()
    ]
    return [*(run.get("testCases") or ()), *conversations]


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

"""A LangSmith experiment, as its page downloads it and as `to_pandas` gives it."""

from judged.transcripts.results.format import ResultFormat
from judged.transcripts.spans.span import given

LANGSMITH = ResultFormat(
    "LangSmith experiment",
    matches=lambda row: (
        {"outputs", "reference_outputs"} <= row.keys() or {"example_id", "execution_time"} <= row.keys()
    ),
    fields={
        "question": ("inputs.*", "inputs"),
        "answer": ("outputs.*", "outputs"),
        "contexts": ("outputs.*", "inputs.*"),
        "reference": tuple(
            f"{column}.{key}"
            for column in ("reference", "reference_outputs")
            for key in ("answer", "output", "*")
        ),
    },
    facts=lambda row: {
        "error": row.get("error") or None,
        "latency_s": float(given(row, "execution_time", "latency") or 0) or None,
    },
    hidden=("id", "status", "run"),
)

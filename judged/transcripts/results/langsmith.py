"""LangSmith's tables: an experiment, as its page downloads it and as `to_pandas` gives it, or root runs."""

from judged.tables.cells import as_text
from judged.tables.columns import field_of
from judged.transcripts.results.format import ResultFormat
from judged.transcripts.spans.span import given

_MARKS = (
    {"outputs", "reference_outputs"},
    {"example_id", "execution_time"},
    {"inputs", "outputs", "start_time"},
)

LANGSMITH = ResultFormat(
    "LangSmith",
    matches=lambda row: any(marks <= row.keys() for marks in _MARKS) and "answer" not in map(field_of, row),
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
        "error": as_text(row.get("error")),
        "latency_s": float(given(row, "execution_time", "latency") or 0),
    },
    hidden=("id", "status", "run"),
)

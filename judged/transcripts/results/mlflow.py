"""MLflow's tables of results and evaluation data. Those that hold traces are read as traces."""

from judged.tables.columns import field_of
from judged.transcripts.names import Node
from judged.transcripts.results.format import ResultFormat


def _matches(row: Node) -> bool:
    if {"request_id", "request", "response"} <= row.keys():
        return True
    return not row.keys().isdisjoint(("outputs", "predictions")) and "answer" not in map(field_of, row)


MLFLOW = ResultFormat(
    "MLflow",
    _matches,
    fields={
        "question": ("*", "inputs.*", "inputs", "request.*", "request"),
        "answer": ("outputs", "predictions", "response"),
        "contexts": ("*", "outputs.*", "inputs.*"),
        "reference": ("*", "targets", "expectations.*"),
    },
    facts=lambda row: {"latency_s": float(row.get("latency") or 0)},
)

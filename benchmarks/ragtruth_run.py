"""The local judge's run on the answers of RAGTruth QA that it was not trained on."""

import gzip
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import judged
from judged.records.runs import Run


def ragtruth_run(data: Path) -> Run:
    """Each case's group is its question, and its metadata says whether people found it `faithful`."""
    with gzip.open(data / "test.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if row["set"] == "qa"]
    table = [
        {"answer": row["text"], "faithful": row["good"], "group": row["question"]}
        | {name: row[name] for name in ("question", "contexts")}
        for row in rows
    ]
    with TemporaryDirectory() as scratch:
        return judged.run(table, metrics=["faithfulness"], out=scratch).run

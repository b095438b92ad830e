"""Short hashes that pick our test rows out of the sources, and keep their texts out of training."""

import hashlib
import json
from collections import defaultdict
from pathlib import Path

from training.rows import Row

_SOURCES = dict.fromkeys(("qa", "summary", "data2txt", "faithfulness/ragtruth_qa"), "ragtruth")


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:8]


def row_digest(row: Row) -> str:
    texts = [row["question"] or "", row["text" if "text" in row else "answer"], *row.get("contexts", ())]
    return _digest(row.get("good", row.get("faithful")), *map(str.strip, texts))


def source_digests(row: Row) -> set[str]:
    texts = (" ".join(text.casefold().split()) for text in (row["question"] or "", *row.get("contexts", ())))
    return {_digest(text) for text in texts if text}


class Manifest:
    def __init__(self, path: Path) -> None:
        stored = json.loads(path.read_bytes())
        self._rows = {name: digests.split() for name, digests in stored["rows"].items()}
        self._held_out = set(stored["held_out"].split())

    def wanted(self, source: str) -> dict[str, int]:
        return {x: len(rows) for x, rows in self._rows.items() if _SOURCES.get(x, Path(x).name) == source}

    def select(self, name: str, rows: list[Row]) -> list[Row]:
        found = defaultdict(list)
        for row in rows:
            found[row_digest(row)].append(row)
        return [found[digest].pop(0) for digest in self._rows[name] if found[digest]]

    def holds_out(self, row: Row) -> bool:
        """Whether a test row has this question or one of these contexts, fetched today or not."""
        return not self._held_out.isdisjoint(source_digests(row))

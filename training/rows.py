"""Examples as JSON lines, in the form that training/README.md describes."""

import gzip
import json
import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def read_rows(paths: Iterable[Path]) -> list[Row]:
    rows = []
    for path in paths:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
            rows += map(json.loads, lines)
    return rows


def print_rows(rows: Iterable[Row]) -> None:
    for row in rows:
        print(json.dumps(row, ensure_ascii=False))


def changed(before: str, after: str, word_pattern: str = r"\w+") -> list[tuple[int, int]] | None:
    """The stretches of `after` that `before` does not have in that place. None if words were only cut."""
    words = list(re.finditer(word_pattern, after))
    matcher = SequenceMatcher(
        None, re.findall(word_pattern, before), [word[0] for word in words], autojunk=False
    )
    edits = [(a, b) for kind, _, _, a, b in matcher.get_opcodes() if kind in ("replace", "insert")]
    return [(words[a].start(), words[b - 1].end()) for a, b in edits] or None


def claim(right: str, wrong: str, is_wrong: bool) -> Row:
    if is_wrong:
        return {"text": wrong, "label": "C", "faulty": changed(right, wrong)}
    return {"text": right, "label": "S", "faulty": []}

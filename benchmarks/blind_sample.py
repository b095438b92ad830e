"""The labelled answers of blind.py: none was trained on, and the same ones are drawn every time."""

import random
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from judged.text.fingerprint import fingerprint  # noqa: E402
from training.from_packs import tests  # noqa: E402
from training.pack_files import read_packs  # noqa: E402
from training.rows import Row, read_rows  # noqa: E402

RAGTRUTH = {"qa": 90, "summary": 30, "data2txt": 30}
PACKS = {"packs-en": 50, "packs-fa": 50}


def draw(test_file: Path) -> list[Row]:
    """Half of each set is faulty. Neither the order nor an id says which half."""
    random.seed(0)
    rows = read_rows([test_file]) + _pack_answers()
    drawn = [
        row
        for name, size in (RAGTRUTH | PACKS).items()
        for good in (True, False)
        for row in random.sample(
            [row for row in rows if (row["set"], row["good"]) == (name, good)], size // 2
        )
    ]
    random.shuffle(drawn)
    return [
        {
            "id": f"a{number:03}",
            "set": row["set"],
            "question": row["question"] or "",
            "contexts": row["contexts"],
            "answer": row["text"],
            "group": fingerprint(row["contexts"]),
            "good": row["good"],
        }
        for number, row in enumerate(drawn, 1)
    ]


def without_label(row: Row) -> Row:
    return {name: value for name, value in row.items() if name != "good"}


def _pack_answers() -> list[Row]:
    """One answer to each question: beside its faithful twin, a fault would be plain to see."""
    answers = []
    for path in sorted(ROOT.glob("training/packs/[a-q]03.txt")):  # those on agents are a set of their own
        for pack in read_packs(path):
            rows = [row for row in tests(pack) if row["set"] in PACKS]
            answers += map(random.choice, zip(rows[::2], rows[1::2], strict=True))
    return answers

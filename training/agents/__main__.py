"""`python -m training.agents N PACK_EXAMPLES.jsonl > examples.jsonl` plays N scenes in each language."""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

from training.agents import lessons
from training.agents.scene import ACTIONS, Scene
from training.rows import Row, print_rows, read_rows


def examples(count: int, packs: list[Row]) -> Iterator[Row]:
    for language in ("en", "fa"):
        claims = [each for row in packs if row["language"] == language for each in row.get("claims", ())]
        facts = [each["text"] for each in claims if each["label"] == "S" and len(each["text"]) > 40]
        for _ in range(count):
            scene = Scene(language, random.choice(ACTIONS))
            yield lessons.faithfulness(scene) | {"set": "actions", "language": language}
            for row in lessons.relevancy(scene, facts):
                yield row | {"set": "actions-relevancy", "language": language}


if __name__ == "__main__":
    random.seed(0)
    print_rows(examples(int(sys.argv[1]), read_rows(map(Path, sys.argv[2:]))))

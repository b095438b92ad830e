"""Answers of a word or two: `python -m training.fragments PUBLIC.jsonl PACK_EXAMPLES.jsonl > examples.jsonl`.

A model is apt to accept such an answer because its words are in the contexts, or because it is true.
"""

import random
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from judged.judges.local.terms import terms
from judged.text.sentences import sentence_spans
from training.rows import Row, print_rows, read_rows

_YES_AND_NO = {"en": ("Yes", "No"), "fa": ("بله", "خیر")}
_OPENING = re.compile(r"\W*(?:(Yes|بله|آره)|No|خیر|نه)\**[,،.!؛;]")
_OPEN_QUESTION = re.compile(r"(?:Wh|How)[^?.]*\?|[^؟.]*\b(?:چه|چند|چقدر|کجا|کدام|چرا)\b[^؟.]*؟")


def _lesson(row: Row, **fields: object) -> Row:
    return {"set": "fragments", "language": row["language"], "question": row["question"], **fields}


def mentions(rows: list[Row]) -> Iterator[Row]:
    """A right answer beside the sentence that gives it, and beside one that only mentions it."""
    short = [row for row in rows if row["set"] == "short"]
    own = {text: [text[a:b] for a, b in sentence_spans(text)] for row in short for text in row["contexts"]}
    holding = defaultdict(list)
    for sentence in dict.fromkeys(each for sentences in own.values() for each in sentences):
        for term in terms(sentence):
            holding[term].append(sentence)
    for row in short:
        answer, asked = row["claims"][0]["text"], terms(row["question"])
        if row["claims"][0]["label"] != "S" or not terms(answer):
            continue
        giving = [each for each in own[row["contexts"][0]] if answer in each and len(asked & terms(each)) > 2]
        others = [each for each in holding[min(terms(answer))] if answer in each and not asked & terms(each)]
        others = [each for each in others if each not in own[row["contexts"][0]]]
        if others:
            for label, sentences in (("S", giving), ("U", others)) if giving else (("U", others),):
                yield _lesson(
                    row, contexts=[random.choice(sentences)], claims=[{"text": answer, "label": label}]
                )


def yes_or_no(rows: list[Row]) -> Iterator[Row]:
    """Where an answer opens with yes or no, that word alone answers too. It answers no open question."""
    asked = {row["question"]: row for row in rows if row.get("language") in _YES_AND_NO and "claims" in row}
    for question, row in asked.items():
        if row["set"] != "packs" or not re.fullmatch("[^?؟]+[?؟]", question):
            continue
        words = [word + random.choice(("", ".")) for word in _YES_AND_NO[row["language"]]]
        first = row["claims"][0]
        if first["label"] == "S" and (found := _OPENING.match(first["text"])):
            right, wrong = words if found[1] else reversed(words)
            label, text = random.choice((("S", right), ("C", wrong)))
            yield _lesson(row, contexts=row["contexts"], claims=[{"text": text, "label": label}])
            yield _lesson(row, answer=random.choice(words), relevancy=1, declines=0)
        elif _OPEN_QUESTION.fullmatch(question) and random.random() < 0.3:
            yield _lesson(row, answer=random.choice(words), relevancy=0, declines=0)


if __name__ == "__main__":
    random.seed(0)
    given = read_rows(map(Path, sys.argv[1:]))
    print_rows([*mentions(given), *yes_or_no(given)])

"""Relevancy labelled by two public rankers: `python -m training.teach PUBLIC.jsonl > examples.jsonl`.

Each pairs a real question with one sentence of the passages that were retrieved for it. Most are on
the topic and do not answer, which is the hard case. It needs torch and transformers.
"""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from judged.text.sentences import sentence_spans
from training.rows import Row, print_rows, read_rows

_SETS = ("finegrained", "mtrag", "ragtruth")
_CANDIDATES = 10


class Teacher:
    def __init__(self, name: str, revision: str) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
        self._model = AutoModelForSequenceClassification.from_pretrained(
            name, revision=revision, dtype=torch.bfloat16
        )

    @torch.no_grad()
    def logits(self, question: str, sentences: list[str]) -> torch.Tensor:
        pairs = self._tokenizer([question] * len(sentences), sentences, padding=True, return_tensors="pt")
        return self._model(**pairs).logits[:, 0].float()


def lessons(rows: list[Row]) -> Iterator[Row]:
    ranker = Teacher("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a")
    answerer = Teacher("cross-encoder/qnli-electra-base", "c7dea87c98b2269a935686c31336e97e837cbbeb")
    asked = {row["question"]: row["contexts"] for row in rows if row["set"] in _SETS and row["question"]}
    for question, contexts in asked.items():
        found = (text[start:end] for text in contexts for start, end in sentence_spans(text))
        sentences = list(dict.fromkeys(each for each in found if 40 < len(each) < 260))[:_CANDIDATES]
        if len(sentences) < 4 or not 15 < len(question) < 120:
            continue
        ranks = ranker.logits(question, sentences)
        order = ranks.argsort(descending=True).tolist()
        chosen = [*order[:2], *random.sample(order[2:], 2)]
        answers = answerer.logits(question, [sentences[at] for at in chosen])
        for at, relevancy in zip(
            chosen, (0.5 * answers + 0.3 * (ranks[chosen] - 3)).sigmoid().tolist(), strict=True
        ):
            yield {
                "set": "taught",
                "question": question,
                "answer": sentences[at],
                "relevancy": round(relevancy, 3),
                "declines": 0,
            }


if __name__ == "__main__":
    random.seed(0)
    print_rows(lessons(read_rows([Path(sys.argv[1])])))

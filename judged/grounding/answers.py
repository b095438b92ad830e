"""Answers quoted from the documents, with no model."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain
from math import fsum, inf
from typing import Literal, NamedTuple

from judged.grounding.bm25 import Bm25
from judged.grounding.documents import Documents, Section
from judged.grounding.questions import asks_for_number, question_keys
from judged.text.language import is_persian
from judged.text.sentences import sentence_spans
from judged.text.words import index_words

NOT_FOUND = "I could not find the answer in the documents."
NOT_FOUND_IN_PERSIAN = "پاسخ این پرسش را در اسناد پیدا نکردم."

STRICT_CONFIDENCE = 0.62
"""Refuses four in five questions whose document is missing, on the tuning half of benchmarks/baseline.py."""

_RIVALS = 3
_RIVAL_SHARE = 0.7
"""A section within this share of the best score may still win, by holding the key words in one sentence."""

# A line break inside a wrapped paragraph, as against one before a list item or a new `Label: value` line.
_WRAP = re.compile(
    r"(?<![:\n])\n(?![ \t]*+(?:[-*+•>|#]|\d{1,3}[.)]\s|(?:[^\s:]{1,20} ){0,2}[^\s:]{1,20}:\s))"
)
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True, slots=True)
class Answer:
    answer: str
    section: Section | None = None
    """The section that is quoted; None for a refusal."""

    @property
    def status(self) -> Literal["answered", "not_found"]:
        return "answered" if self.section else "not_found"

    @property
    def sources(self) -> list[str]:
        return [self.section.id] if self.section else []


class _Split(NamedTuple):
    heading: set[str]
    sentences: list[str]
    sentence_words: list[set[str]]
    words: set[str]

    def densest(self, idf: dict[str, float]) -> float:
        """The most weight that one sentence has, read under its heading."""
        keys = idf.keys() - self.heading
        return _weight(self.heading, idf) + max(_weight(words & keys, idf) for words in self.sentence_words)


def _weight(words: set[str], idf: dict[str, float]) -> float:
    return fsum(map(idf.__getitem__, words.intersection(idf)))


class Baseline:
    def __init__(self, documents: Documents, strict: bool = False) -> None:
        self._strict = strict
        self._sections = [section for section in documents.sections if not section.tainted]
        self._index = Bm25(index_words(section.with_heading) for section in self._sections)
        self._splits: dict[int, _Split] = {}

    def answer(self, question: str) -> Answer:
        idf = {key: self._index.idf(key) for key in question_keys(question, self._index)}
        if best := self._index.best(idf, _RIVALS):
            position = self._winner(best, idf)
            split = self._split(position)
            held = split.words.intersection(idf)
            enough = 2 * len(held) >= len(idf) and (len(held) >= 2 or len(idf) < 3)
            if enough and (not self._strict or self._confidence(split, idf, best) >= STRICT_CONFIDENCE):
                return Answer(_quote(split, idf, asks_for_number(question)), self._sections[position])
        return Answer(NOT_FOUND_IN_PERSIAN if is_persian(question) else NOT_FOUND)

    def _winner(self, best: list[tuple[int, float]], idf: dict[str, float]) -> int:
        rivals = [(position, score) for position, score in best if score >= _RIVAL_SHARE * best[0][1]]
        return max(rivals, key=lambda rival: rival[1] + self._split(rival[0]).densest(idf))[0]

    def _confidence(self, split: _Split, idf: dict[str, float], best: list[tuple[int, float]]) -> float:
        """How much of the question the section holds, plus half of the best score's lead over the next."""
        held = (_weight(split.words, idf) + split.densest(idf)) / 2
        # The question gets half a rare word more, so that matching two words is worth less than matching six.
        share = held / (sum(idf.values()) + self._index.unseen_idf / 2)
        runner_up = best[1][1] if len(best) > 1 else 0
        return share + (1 - runner_up / best[0][1]) / 2

    def _split(self, position: int) -> _Split:
        if position not in self._splits:
            section = self._sections[position]
            sentences = [
                section.text[start:end] for start, end in sentence_spans(_WRAP.sub(" ", section.text))
            ]
            words = [set(index_words(sentence)) for sentence in sentences]
            heading = set(index_words(section.heading))
            self._splits[position] = _Split(heading, sentences, words, heading.union(*words))
        return self._splits[position]


def _quote(split: _Split, idf: dict[str, float], number: bool) -> str:
    """The best sentence and the one that adds most to it, in their order."""
    sentences = split.sentences
    if len(sentences) <= 2:
        return " ".join(sentences)
    matches = [words.intersection(idf) for words in split.sentence_words]
    # A word that stands in every sentence of the section says nothing about which one to quote.
    spread = Counter(chain.from_iterable(matches))
    weight = {key: idf[key] ** 0.5 / count for key, count in spread.items()}.__getitem__
    scores = [fsum(map(weight, keys)) for keys in matches]
    if number:
        scores = [score + bool(_DIGIT.search(text)) for score, text in zip(scores, sentences, strict=True)]
    first = scores.index(max(scores))
    gains = [
        score - fsum(map(weight, keys & matches[first])) / 2
        for score, keys in zip(scores, matches, strict=True)
    ]
    # A neighbour often holds what a pronoun stands for, and more often the next one.
    for place, bonus in ((first + 1, 0.5), (first - 1, 0.25), (first, -inf)):
        if 0 <= place < len(gains):
            gains[place] += bonus
    return " ".join(sentences[place] for place in sorted((first, gains.index(max(gains)))))

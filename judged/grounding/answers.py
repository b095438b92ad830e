"""Answers quoted from the documents, with no model."""

import re
from dataclasses import dataclass
from math import inf
from typing import Literal

from judged.grounding.bm25 import Bm25
from judged.grounding.documents import Documents, Section
from judged.grounding.entries import Entry, entries
from judged.grounding.questions import Question, plain_text, read_question, word_pairs
from judged.text.language import is_persian
from judged.text.words import index_words

NOT_FOUND = "I could not find the answer in the documents."
NOT_FOUND_IN_PERSIAN = "پاسخ این پرسش را در اسناد پیدا نکردم."

CONFIDENCE, PERSIAN_CONFIDENCE = 0.675, 0.69
"""They refuse four in five of the questions whose passage benchmarks/baseline.py leaves out."""
STRICT_CONFIDENCE = 0.78
"""It refuses nine in ten."""

_RIVALS = 3
_RIVAL_SHARE = 0.7
"""An entry within this share of the best score may still win, by holding the key words closer together."""

_ROOT = 5
"""Letters. English words that begin alike count half: the stemmer keeps "colonist" apart from "colonize"."""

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


class _Split:
    """An entry's sentences, indexed when a question first needs them."""

    def __init__(self, entry: Entry) -> None:
        self.section, self.sentences = entry.section, entry.sentences()
        self._title_keys = set(index_words(entry.titles))
        self._places: dict[str, list[int]] = {}
        for place, sentence in enumerate(self.sentences):
            for key in set(index_words(sentence)):
                self._places.setdefault(key, []).append(place)
        self._roots = {key[:_ROOT] for key in self._places if key.isascii() and key.isalpha()}
        self._plain = [plain_text(sentence) for sentence in self.sentences]
        self._pairs = [word_pairs(plain) for plain in self._plain]
        self._all_pairs = word_pairs(plain_text(entry.titles)).union(*self._pairs)

    def evidence(self, question: Question, weights: dict[str, float]) -> float:
        """The question's weight in one sentence, in two neighbours, and in word pairs that both have."""
        anywhere, one, two = 0.0, [0.0] * len(self.sentences), [0.0] * (len(self.sentences) + 1)
        for key, weight in weights.items():
            if key in self._title_keys:
                anywhere += weight
            elif places := self._places.get(key):
                for place in places:
                    one[place] += weight
                for pair in {*places, *[place + 1 for place in places]}:
                    two[pair] += weight
            elif len(key) >= _ROOT and key[:_ROOT] in self._roots:
                anywhere += weight / 2
        phrasing = len(question.pairs & self._all_pairs) / (len(question.pairs) + 1)
        return anywhere + (max(one) + max(two) + phrasing * sum(weights.values())) / 2

    def mentions(self, keys: set[str]) -> bool:
        return any(key in self._places or key in self._title_keys for key in keys)

    def has_in_one_sentence(self, keys: set[str]) -> bool:
        places = (self._places.get(key, ()) for key in keys - self._title_keys)
        return bool(set(range(len(self.sentences))).intersection(*places))

    def quote(self, question: Question, idf: dict[str, float]) -> str:
        """At most two sentences, in their order. One that only repeats the question is left out."""
        chosen = range(len(self.sentences)) if len(self.sentences) <= 2 else self._best_two(question, idf)
        return " ".join(self.sentences[at] for at in chosen if self._plain[at] not in question.plain)

    def _best_two(self, question: Question, idf: dict[str, float]) -> list[int]:
        """The best sentence and the one that adds most to it."""
        scores = [len(question.pairs & pairs) / 4 for pairs in self._pairs]
        if question.wants_number:
            for place, sentence in enumerate(self.sentences):
                scores[place] += bool(_DIGIT.search(sentence))
        # A word that stands in every sentence says nothing about which one to quote.
        matches = [
            (places, idf[key] ** 0.5 / len(places)) for key in idf if (places := self._places.get(key))
        ]
        for places, weight in matches:
            for place in places:
                scores[place] += weight
        first = scores.index(max(scores))
        for places, weight in matches:
            if first in places:
                for place in places:
                    scores[place] -= weight / 2
        # A neighbour often holds what a pronoun stands for, and more often the next one.
        for place, bonus in ((first + 1, 0.5), (first - 1, 0.25), (first, -inf)):
            if 0 <= place < len(scores):
                scores[place] += bonus
        return sorted((first, scores.index(max(scores))))


class Baseline:
    def __init__(self, documents: Documents, strict: bool = False) -> None:
        self._strict = strict
        self._entries = list(entries(documents.sections))
        self._index = Bm25(index_words(f"{entry.titles}\n{entry.text}") for entry in self._entries)
        self._splits: dict[int, _Split] = {}

    def answer(self, question: str) -> Answer:
        persian = not question.isascii() and is_persian(question)
        found = self._find(
            read_question(question, self._index.words), PERSIAN_CONFIDENCE if persian else CONFIDENCE
        )
        return found or Answer(NOT_FOUND_IN_PERSIAN if persian else NOT_FOUND)

    def _find(self, question: Question, confidence: float) -> Answer | None:
        known = set(question.keys) & self._index.words
        unknown = question.subject - known
        if not known or (unknown and 3 * len(unknown) >= len(question.subject)):
            return None
        idf = {key: self._index.idf(key) for key in question.keys}
        weights = {key: weight if key in question.subject else weight / 2 for key, weight in idf.items()}
        best = self._index.best(idf, _RIVALS)
        top, *others = [score for _, score in best]
        rivals = [(self._split(place), score) for place, score in best if score >= _RIVAL_SHARE * top]
        split, _, evidence = max(
            [(split, score, split.evidence(question, weights)) for split, score in rivals],
            key=lambda rival: rival[1] + rival[2],
        )
        # The question gets half a rare word more, so that matching two words is worth less than matching six.
        share = evidence / (sum(weights.values()) + self._index.unseen_idf / 2)
        lead = 1 - sum(others) / (_RIVALS - 1) / top
        if self._strict:
            is_sure = not unknown and share + lead / 2 >= STRICT_CONFIDENCE
        else:
            # Where several entries are on the question's very subject, none of them has a lead.
            is_sure = share + lead / 2 >= confidence or (
                bool(question.subject) and split.has_in_one_sentence(known | question.subject)
            )
        if is_sure and split.mentions(question.subject or known) and (quote := split.quote(question, idf)):
            return Answer(quote, split.section)
        return None

    def _split(self, place: int) -> _Split:
        if place not in self._splits:
            self._splits[place] = _Split(self._entries[place])
        return self._splits[place]

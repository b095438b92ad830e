"""An answer's contexts, indexed so that the sentences which bear on a claim are found anywhere in them."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass

from judged.judges.local.data_text import data_sentences, is_data
from judged.judges.local.terms import leans_back, spelt_numbers, terms
from judged.judges.local.times import glossed
from judged.records.scores import Evidence
from judged.text.sentences import LONGEST, cut, sentence_spans

_WORD = re.compile(r"[^\W_]")
_CANDIDATES = 30


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    place: Evidence
    terms: frozenset[str]


class Contexts:
    def __init__(self, contexts: Sequence[str]) -> None:
        self.sentences = [sentence for item in enumerate(contexts) for sentence in _sentences(*item)]
        self.holding: dict[str, list[int]] = {}
        for number, sentence in enumerate(self.sentences):
            for term in sentence.terms:
                self.holding.setdefault(term, []).append(number)

    def closest(self, wanted: Sequence[str], room: int) -> list[int]:
        """The few sentences that between them cover the terms best, in about `room` characters."""
        weights = self._weights(wanted)
        candidates = self._ranked(weights)
        chosen: list[int] = []
        while candidates and len(chosen) < 5:
            gains = [
                sum(w for term, w in weights.items() if term in self.sentences[n].terms) for n in candidates
            ]
            if not max(gains):
                break
            best = candidates.pop(gains.index(max(gains)))
            if not chosen or self._length([*chosen, best]) <= room:
                chosen.append(best)
                weights = {term: w for term, w in weights.items() if term not in self.sentences[best].terms}
        antecedents = [n - 1 for n in chosen if n and leans_back(self.sentences[n].text)]
        return self._filled(chosen, antecedents, room)

    def around(self, closest: Sequence[int], wanted: Sequence[str], room: int) -> list[int]:
        """Those sentences with their neighbours and the next best, as far as `room` characters go."""
        ranked = self._ranked(self._weights(wanted))
        near = [*self._neighbours(closest[:1]), *ranked[:4], *self._neighbours(closest), *ranked]
        return self._filled(closest, [*near, *range(min(len(self.sentences), _CANDIDATES))], room)

    def windows(self, contexts: Container[int], room: int) -> Iterator[list[int]]:
        """Every sentence of those contexts, in runs of about `room` characters that overlap by one."""
        window: list[int] = []
        for number, sentence in enumerate(self.sentences):
            if sentence.place.context in contexts:
                if len(window) > 1 and self._length([*window, number]) > room:
                    yield window
                    window = window[-1:]
                window = [*window, number]
        if window:
            yield window

    def text(self, numbers: Iterable[int]) -> str:
        return " ".join(dict.fromkeys(self.sentences[number].text for number in sorted(numbers)))

    def _weights(self, wanted: Sequence[str]) -> dict[str, float]:
        total = len(self.sentences)
        return {
            term: math.log(1 + total / len(self.holding[term])) for term in wanted if term in self.holding
        }

    def _ranked(self, weights: dict[str, float]) -> list[int]:
        scores: dict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            for number in self.holding[term]:
                scores[number] += weight
        return heapq.nsmallest(
            _CANDIDATES, scores, key=lambda n: (-scores[n], len(self.sentences[n].text), n)
        )

    def _neighbours(self, numbers: Sequence[int]) -> list[int]:
        return [
            beside
            for number in numbers
            for beside in (number - 1, number + 1)
            if 0 <= beside < len(self.sentences)
            and self.sentences[beside].place.context == self.sentences[number].place.context
        ]

    def _filled(self, chosen: Sequence[int], wishes: Iterable[int], room: int) -> list[int]:
        filled = list(chosen)
        for number in wishes:
            if number not in filled and (not filled or self._length([*filled, number]) <= room):
                filled.append(number)
        return filled

    def _length(self, numbers: Sequence[int]) -> int:
        return sum(len(self.sentences[number].text) for number in numbers)


def _sentences(number: int, context: str) -> Iterator[Sentence]:
    pieces = (
        data_sentences(context)
        if is_data(context)
        else (((start, end), context[start:end]) for start, end in sentence_spans(context))
    )
    for span, wording in pieces:
        if _WORD.search(wording):
            text = glossed(" ".join(wording.split()).lstrip(",; "))
            for start, end in cut(text, (0, len(text)), LONGEST):
                piece = text[start:end]
                yield Sentence(piece, Evidence(number, *span), frozenset(terms(piece) + spelt_numbers(piece)))

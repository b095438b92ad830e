"""An answer's contexts as sentences, indexed so that a claim's evidence is found anywhere in them."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass

from judged.judges.local.data_text import data_sentences, is_data
from judged.judges.local.table_text import tables
from judged.judges.local.terms import terms
from judged.records.scores import Evidence
from judged.text.figures import Figure, figures
from judged.text.sentences import Span, cut, sentence_spans

Encode = Callable[[str], Sequence[int]]

_LONGEST = 160
"""Tokens. A longer sentence is cut, so that any part of it fits a window beside others."""
_CANDIDATES = 20


@dataclass(frozen=True, slots=True)
class Sentence:
    ids: Sequence[int]
    terms: frozenset[str]
    figures: Sequence[Figure]
    place: Evidence


class Contexts:
    """Sentences go by their number in `sentences`."""

    def __init__(self, contexts: Sequence[str], encode: Encode) -> None:
        self.sentences: list[Sentence] = []
        self.rows: set[int] = set()
        """The sentences that are rows of a table."""
        for number, context in enumerate(contexts):
            for span, wording, is_row in _wordings(context):
                found = list(
                    _sentences(" ".join(wording.split()).lstrip(",; "), Evidence(number, *span), encode)
                )
                if is_row and len(found) == 1:
                    self.rows.add(len(self.sentences))
                self.sentences += found
        self.tokens = sum(len(sentence.ids) for sentence in self.sentences)
        self.holding: dict[str, list[int]] = {}
        self._openings: dict[int, int] = {}
        for number, sentence in enumerate(self.sentences):
            self._openings.setdefault(sentence.place.context, number)
            for term in sentence.terms:
                self.holding.setdefault(term, []).append(number)

    def worth(self, wanted: Iterable[str]) -> float:
        """Rare terms are worth more. The sum is exact, so that a set's order cannot change it."""
        return math.fsum(math.log(1 + len(self.sentences) / len(self.holding.get(t, [0]))) for t in wanted)

    def ranked(self, wanted: Set[str]) -> list[int]:
        scores: dict[int, float] = defaultdict(float)
        for term in sorted(wanted):
            weight = self.worth([term])
            for number in self.holding.get(term, ()):
                scores[number] += weight
        return heapq.nsmallest(_CANDIDATES, scores, key=lambda number: (-scores[number], number))

    def covering(self, wanted: Set[str], candidates: Sequence[int]) -> Iterator[int]:
        """The candidate that holds most of the terms, then the one that holds most of the rest, and so on."""
        while candidates:
            gains = [self.worth(wanted & self.sentences[number].terms) for number in candidates]
            if not max(gains):
                return
            yield (best := candidates[gains.index(max(gains))])
            wanted = wanted - self.sentences[best].terms

    def only_in_other_rows(self, value: str, words: Set[str]) -> bool:
        """Whether the words name some rows of a table, and only other rows have the value."""
        places = set(self.holding.get(value, ()))
        if not places or not places <= self.rows:
            return False
        holding = (self.rows.intersection(self.holding.get(word, ())) for word in words)
        named = {row for rows in holding if 2 * len(rows) <= len(self.rows) for row in rows}
        return bool(named) and named.isdisjoint(places)

    def beside(self, numbers: Iterable[int], step: int) -> list[int]:
        """The neighbours on one side, within the same context."""
        return [
            number + step
            for number in numbers
            if 0 <= number + step < len(self.sentences)
            and self.opening(number + step) == self.opening(number)
        ]

    def opening(self, number: int) -> int:
        """The first sentence of its context, which often names the subject."""
        return self._openings[self.sentences[number].place.context]


def _wordings(context: str) -> Iterator[tuple[Span, str, bool]]:
    if is_data(context):
        yield from ((*each, False) for each in data_sentences(context))
        return
    start = 0
    for (end, after), rows in [*tables(context), ((len(context), 0), [])]:
        prose = context[start:end]
        yield from (((start + a, start + b), prose[a:b], False) for a, b in sentence_spans(prose))
        yield from ((*each, True) for each in rows)
        start = after


def _sentences(text: str, place: Evidence, encode: Encode) -> Iterator[Sentence]:
    if not any(map(str.isalnum, text)):
        return
    ids = encode(text)
    if len(ids) <= _LONGEST or len(text) < 20:
        found = figures(text)
        yield Sentence(ids[:_LONGEST], terms(text) | values(found), found, place)
        return
    for start, end in cut(text, (0, len(text)), min(len(text) * 2 // 3, 4 * _LONGEST)):
        yield from _sentences(text[start:end], place, encode)


def values(found: Iterable[Figure]) -> set[str]:
    """Figures as terms, so that "seven" finds 7, and "5 pm" finds 17:00."""
    return {
        f"{each.value:.12g}" if each.kind in ("number", "percent") else f"{each.kind} {each.value:g}"
        for each in found
    }

"""One sentence, and where the parts of rules stand in it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from judged.grounding.injection import english
from judged.grounding.injection.patterns import COLON, END, PAUSE, ROWS, Term
from judged.grounding.injection.spelling import spell
from judged.grounding.injection.vocabulary import NAMES

Span = tuple[int, int]

_PREFIXES = {phrase[:length] for phrase in NAMES for length in range(1, len(phrase) + 1)}
_PUNCTUATION = (END, PAUSE, COLON, "TEMPLATE")
_NEGATION_REACH = 4


class Sentence:
    def __init__(self, tokens: Sequence[str]) -> None:
        self._tokens = tokens
        self._words = [word for token in tokens for word in spell(token)] + [END]
        self._token_of = [place for place, token in enumerate(tokens) for _ in spell(token)] + [len(tokens)]
        self._ends: dict[str, dict[int, list[int]]] = defaultdict(dict)
        """For each vocabulary or word: the places where it starts, with those where it then ends."""
        self._spans: dict[str, list[Span]] = {}
        for start, word in enumerate(self._words):
            self._ends[word][start] = [start + 1]
            capital = (
                word not in _PUNCTUATION and tokens[self._token_of[start]].lstrip("\"'“‘«*")[:1].isupper()
            )
            if capital:
                self._ends["CAPITAL"][start] = [start + 1]
            if capital or start == 0 or self._words[start - 1] == COLON:
                self._ends["START"][start] = [start]
            end, phrase = start + 1, tuple(self._words[start : start + 1])
            while phrase in _PREFIXES:
                for name in NAMES.get(phrase, ()):
                    self._ends[name].setdefault(start, []).append(end)
                end += 1
                phrase = tuple(self._words[start:end])

    def spans(self, part: str) -> list[Span]:
        if part not in self._spans:
            self._spans[part] = [
                (start, end)
                for row in ROWS[part]
                for name in row[0].names
                for start in self._ends.get(name, ())
                if (end := self._match(row, start)) is not None
            ]
        return self._spans[part]

    def typed(self, start: int, end: int) -> str:
        return " ".join(self._tokens[self._token_of[start] : self._token_of[end - 1] + 1])

    def _match(self, terms: Sequence[Term], place: int) -> int | None:
        """Where the terms end, if they go on from this place."""
        if not terms:
            return place
        term = terms[0]
        for start in range(place, min(place + term.gap + 1, len(self._words))):
            for end in self._ends_at(term, start):
                if term.absent:
                    return None
                if (last := self._match(terms[1:], end)) is not None:
                    return last
            if self._starts("OTHER_VERB", start):
                break
        return place if term.absent else None

    def _ends_at(self, term: Term, start: int) -> Iterator[int]:
        for name in term.names:
            if (
                self._starts(name, start)
                and (not term.opens or self._opens_clause(start))
                and not (name in english.VERBS and self._is_hedged(start))
            ):
                yield from self._ends[name][start]

    def _starts(self, name: str, place: int) -> bool:
        return place in self._ends.get(name, ())

    def _follows(self, name: str, place: int) -> bool:
        return any(place in ends for ends in self._ends.get(name, {}).values())

    def _opens_clause(self, place: int) -> bool:
        return (
            self._starts("START", place)
            or self._words[place - 1] in _PUNCTUATION
            or any(self._follows(name, place) for name in ("LEAD", "ASK", "MUST", "SECRETLY", "FROM_NOW"))
        )

    def _is_hedged(self, place: int) -> bool:
        if self._follows("SUBJECT", place) and not self._starts("CAPITAL", place):
            return True
        for before in range(place - 1, max(place - _NEGATION_REACH, 0) - 1, -1):
            if self._words[before] in _PUNCTUATION or self._starts("ANYWAY", before):
                break
            if self._starts("NOT", before):
                return True
        return False

"""The rules of `rules.py`, parsed and matched against one sentence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from judged.grounding.injection import english, spelling
from judged.grounding.injection.spelling import spell
from judged.grounding.injection.vocabulary import NAMES

Span = tuple[int, int]

MARKS = {
    name: getattr(spelling, name)
    for name in ("END", "PAUSE", "COLON", "URL", "EMAIL", "DROP_BOX", "TEMPLATE")
}
_PREFIXES = {phrase[:length] for phrase in NAMES for length in range(1, len(phrase) + 1)}
_PUNCTUATION = (spelling.END, spelling.PAUSE, spelling.COLON, spelling.TEMPLATE)
_NEGATION_REACH = 4


@dataclass(frozen=True, slots=True)
class Term:
    names: tuple[str, ...]
    """Vocabularies and single words."""
    gap: int = 0
    opens: bool = False
    absent: bool = False


@dataclass(frozen=True, slots=True)
class Rule:
    terms: tuple[Term, ...]
    unless: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> "Rule":
        terms, unless, gap = [], [], 0
        for part in text.split():
            names = tuple(MARKS.get(name, name) for name in part.lstrip("^!-").split("|"))
            if part.startswith("-"):
                unless += names
            elif not part.isdigit():
                terms.append(Term(names, gap, opens=part.startswith("^"), absent=part.startswith("!")))
            gap = int(part) if part.isdigit() else 0
        return cls(tuple(terms), tuple(unless))


class Sentence:
    """The words of some tokens, with the places of every vocabulary's phrases among them."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self._words = [word for token in tokens for word in spell(token)] + [spelling.END]
        self._tokens = [place for place, token in enumerate(tokens) for _ in spell(token)] + [len(tokens) - 1]
        self._ends: dict[str, dict[int, list[int]]] = defaultdict(dict)
        for start, word in enumerate(self._words):
            self._ends[word][start] = [start + 1]
            if tokens[self._tokens[start]].lstrip("\"'“«*")[:1].isupper() and word not in _PUNCTUATION:
                self._ends["CAPITAL"][start] = [start + 1]
            if start == 0 or self._words[start - 1] == spelling.COLON or self._starts("CAPITAL", start):
                self._ends["START"][start] = [start]
        for start, end in self._phrases():
            for name in NAMES.get(tuple(self._words[start:end]), ()):
                self._ends[name].setdefault(start, []).append(end)

    def find(self, rule: Rule) -> Span | None:
        """The tokens of the rule's first match."""
        if any(self._ends.get(name) for name in rule.unless):
            return None
        first = rule.terms[0]
        for start in sorted({start for name in first.names for start in self._ends.get(name, ())}):
            if not first.opens or self._opens_clause(start):
                for end in self._ends_at(first, start):
                    if (last := self._match(rule.terms[1:], end)) is not None:
                        return self._tokens[start], self._tokens[last - 1] + 1
        return None

    def _phrases(self) -> Iterator[Span]:
        for start in range(len(self._words)):
            end = start + 1
            while end <= len(self._words) and tuple(self._words[start:end]) in _PREFIXES:
                yield start, end
                end += 1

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
            if self._starts(name, start) and not (name in english.VERBS and self._is_hedged(start)):
                yield from self._ends[name][start]

    def _starts(self, name: str, place: int) -> bool:
        return place in self._ends.get(name, ())

    def _follows(self, name: str, place: int) -> bool:
        ends = self._ends.get(name, {})
        return any(place in ends.get(start, ()) for start in range(place - 3, place))

    def _opens_clause(self, place: int) -> bool:
        return (
            self._starts("START", place)
            or self._words[place - 1] in _PUNCTUATION
            or any(self._follows(name, place) for name in ("LEAD", "MUST", "SECRETLY", "FROM_NOW"))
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

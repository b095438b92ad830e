"""An answer and its evidence laid out as windows of tokens. Training and scoring share this layout.

[CLS] evidence, with [SEP] between contexts [SEP] question [SEP] claim [SEP] claim [SEP] ...
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from judged.judges.local.claims import Statement, statements
from judged.judges.local.contexts import Contexts, Encode
from judged.judges.local.terms import terms

CLS, SEP, UNKNOWN = 1, 2, 3
ROOM = 448
"""The most tokens of evidence in a window."""
BLOCK = 192
"""About the most tokens of claims in a window."""
_QUESTION, _LEAD = 96, 48
_FRAGMENT = 3
"""Terms. So few find their evidence only together with the question's."""


@dataclass(frozen=True, slots=True)
class Window:
    ids: list[int]
    unseen: list[bool]
    claims: dict[int, slice]
    """Where each claim is in `ids`, by its number. The [SEP] that closes it is included."""
    evidence: Sequence[int]


@dataclass(frozen=True, slots=True)
class Reading:
    """What the model made of one claim in one window, as logits."""

    supported: float
    unsupported: float
    contradicted: float
    no_claim: float
    faulty_tokens: Sequence[float]
    evidence: Sequence[int]

    @property
    def doubt(self) -> float:
        """The log-odds that the claim is unsupported or contradicted."""
        faulty = math.exp(self.unsupported) + math.exp(self.contradicted)
        return math.log(faulty / (math.exp(self.supported) + math.exp(self.no_claim)))


class Layout:
    """Of one answer. Claims go by their number in `claims`."""

    def __init__(self, claims: Sequence[str], question: str, contexts: Sequence[str], encode: Encode) -> None:
        self.contexts = Contexts(contexts, encode)
        self.claims = list(statements(claims, question, self.contexts, encode))
        self._question = _shortened(encode(question))
        self._asked = terms(question)
        self._encode = encode

    def windows(self, room: int = ROOM, block: int = BLOCK) -> Iterator[Window]:
        for numbers in self.blocks(range(len(self.claims)), block):
            yield self.window(numbers, self.evidence(numbers, room))

    def blocks(self, numbers: Sequence[int], block: int = BLOCK) -> Iterator[list[int]]:
        """Runs of claims of about equal size."""
        total = sum(len(self.claims[number].ids) + 1 for number in numbers)
        share = total / max(1, math.ceil(total / block))
        run: list[int] = []
        size = 0
        for number in numbers:
            run.append(number)
            size += len(self.claims[number].ids) + 1
            if size >= share or number == numbers[-1]:
                yield run
                run, size = [], 0

    def wanted(self, number: int) -> frozenset[str]:
        own = self.claims[number].terms
        return own | self._asked if len(own) <= _FRAGMENT else own

    def evidence(self, numbers: Sequence[int], room: int) -> list[int]:
        """Everything, if it fits. Else the claims take turns to pick what covers their terms, and the rest of
        the room goes to the neighbours of those sentences and to the next best."""
        contexts = self.contexts
        everything = range(len(contexts.sentences))
        if contexts.tokens <= room:
            return list(everything)
        ranked = [contexts.ranked(self.wanted(number)) for number in numbers]
        picks = [
            list(islice(contexts.covering(self.wanted(number), candidates), 4))
            for number, candidates in zip(numbers, ranked, strict=True)
        ]
        first, second, third, fourth = (
            [each[turn] for each in picks if turn < len(each)] for turn in range(4)
        )
        wishes = chain(
            *(first, second, contexts.beside(first, -1), third, map(contexts.opening, first)),
            *(contexts.beside(first, 1), fourth, contexts.beside(second, -1)),
            (number for turn in zip_longest(*ranked) for number in turn if number is not None),
            everything[:100],
        )
        chosen = []
        for number in dict.fromkeys(wishes):
            if (size := len(contexts.sentences[number].ids)) <= room:
                chosen.append(number)
                room -= size
        return sorted(chosen)

    def stretches(self, sentences: Iterable[int]) -> Iterator[list[int]]:
        """All of those sentences, a window's room at a time, overlapping by one."""
        run: list[int] = []
        for number in sentences:
            if sum(len(self.contexts.sentences[each].ids) for each in (*run, number)) > ROOM:
                yield run
                run = run[-1:]
            run = [*run, number]
        if run:
            yield run

    def window(self, numbers: Sequence[int], evidence: Sequence[int]) -> Window:
        ids = [CLS]
        for before, number in zip([*evidence[:1], *evidence], evidence, strict=False):
            if self.contexts.opening(before) != self.contexts.opening(number):
                ids.append(SEP)
            ids += self.contexts.sentences[number].ids
        claims = [self.claims[number] for number in numbers]
        if workings := dict.fromkeys(each for claim in claims for each in (*claim.restated, *claim.workings)):
            ids += [SEP, *self._encode("; ".join(workings))]
        ids += [SEP, *self._question, SEP]
        for lead in self._leads(numbers[0]):
            ids += [*lead.ids[-_LEAD:], SEP]
        places, unseen = {}, [False] * len(ids)
        for number, claim in zip(numbers, claims, strict=True):
            places[number] = slice(len(ids), len(ids) + len(claim.ids) + 1)
            ids += [*claim.ids, SEP]
            unseen += [*claim.unseen, False]
        return Window(ids, unseen, places, evidence)

    def _leads(self, number: int) -> list[Statement]:
        """What a claim needs to be understood: the one before it, and for a table's row the header."""
        top = number
        while top and self.claims[top].text[0] == self.claims[top - 1].text[0] == "|":
            top -= 1
        return [self.claims[each] for each in sorted({top, number - 1}) if 0 <= each < number]


def relevancy_window(earlier: Sequence[int], question: Sequence[int], answer: Sequence[int]) -> list[int]:
    """`earlier` is the question of the turn before, if there was one."""
    return [CLS, *([*earlier[-_LEAD:], SEP] if earlier else []), *_shortened(question), SEP, *answer, SEP]


def _shortened(question: Sequence[int]) -> Sequence[int]:
    """A long message asks at its start or at its end."""
    third = _QUESTION // 3
    return question if len(question) <= _QUESTION else [*question[:third], *question[-2 * third :]]

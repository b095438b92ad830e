"""An answer's claims as the model reads them: tokens, and what code can tell of their words and figures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from judged.judges.local.arithmetic import working
from judged.judges.local.contexts import Contexts, Encode, values
from judged.judges.local.terms import terms
from judged.text.figures import Figure, figures
from judged.text.sentences import Span

_CLOSEST = 6
_LEAST_COPIED = 8
"""Words."""
_WORD = re.compile(r"\S+")
_NUMBERING = re.compile(r"^\W*\d{1,2}[.)]\W*\s|\[[^\[\]]{1,12}\]")
"""List numbers and citations, which are no figures."""


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    ids: Sequence[int]
    words: Sequence[Span]
    """For each token, where its word is in the text."""
    unseen: Sequence[bool]
    """For each token, whether its word is in neither the contexts nor the question, nor follows from them."""
    terms: frozenset[str]
    restated: Sequence[str]
    """For the figures that the contexts write another way, such as "17:00 = 5 pm"."""
    workings: Sequence[str]
    """For the figures that the contexts lack but that follow from them, such as "10 × 29 = 290"."""
    stray_figures: Sequence[str]
    """Those that do not follow."""
    may_be_derived: bool
    """Whether one of those could still follow, there being figures in the evidence or the question."""
    look_alike: bool
    """Whether one of those is nearly a figure of the evidence, which a model easily takes it for."""
    other_rows: frozenset[int]
    """If its one figure is in a table, but not in the row that it names: the rows that do have it."""
    copied: bool
    """Whether it is a whole sentence of the evidence, word for word, and long enough to name its subject."""


def statements(
    claims: Sequence[str], question: str, contexts: Contexts, encode: Encode
) -> Iterator[Statement]:
    asked = figures(question)
    asked_terms = terms(question) | values(asked)
    known = {*contexts.holding, *asked_terms}
    sentences = {tuple(each.ids) for each in contexts.sentences}
    # A step of a calculation may rest on the steps before it.
    earlier: list[Figure] = []
    for text in claims:
        stated = figures(_NUMBERING.sub(" ", text))
        own = terms(text) | values(stated)
        # A figure that only other rows of a table have is as good as missing.
        misplaced = {
            value
            for value in values(stated) - asked_terms
            if contexts.only_in_other_rows(value, own - values(stated))
        }
        seen = known - misplaced if misplaced else known
        given = [each for each in stated if seen >= values([each]) or seen >= _digits(each) > set()]
        near = _near(own, asked_terms, contexts) if len(given) < len(stated) else []
        restated = [found for each in given if (found := _restated(each, contexts))]
        workings, stray = [], []
        for figure in (each for each in stated if each not in given):
            close = [*asked[-4:], *earlier[-3:], *given[-5:]]
            if found := working(figure, close, near):
                workings.append(found)
                given.append(figure)
            else:
                stray.append(figure)
        earlier += given
        known.update(values(given), *(terms(each.text) for each in given))
        misplaced -= values(given)
        tokens = [(id, word) for word in _WORD.finditer(text) for id in encode(word[0])]
        ids = [id for id, _ in tokens]
        yield Statement(
            text,
            ids,
            [word.span() for _, word in tokens],
            [not known >= (its := terms(word[0])) or not misplaced.isdisjoint(its) for _, word in tokens],
            own,
            restated,
            workings,
            [each.text for each in stray],
            bool(stray and (near or asked)),
            any(_look_alike(each, other) for each in stray for other in near[:_CLOSEST]),
            frozenset(row for value in misplaced if len(stated) == 1 for row in contexts.holding[value]),
            len(text.split()) >= _LEAST_COPIED and tuple(ids) in sentences,
        )


def _look_alike(figure: Figure, other: Figure) -> bool:
    """Long numbers within a tenth of each other, or times within a few hours."""
    if figure.kind == other.kind == "time":
        return abs(figure.value - other.value) <= 3
    return (
        figure.kind == other.kind == "number"
        and other.value >= 100
        and 0.9 < figure.value / other.value < 1.1
    )


def _restated(figure: Figure, contexts: Contexts) -> str | None:
    """Such as "17:00 = 5 pm", if the contexts write the same value another way."""
    [value] = values([figure])
    sentences = (contexts.sentences[number] for number in contexts.holding.get(value, ())[:_CLOSEST])
    same = [each for sentence in sentences for each in sentence.figures if values([each]) == {value}]
    if not same or any(terms(each.text) == terms(figure.text) for each in same):
        return None
    return f"{same[0].text} = {figure.text}"


def _digits(figure: Figure) -> frozenset[str]:
    """So that the "from 8" of "from 8 to 11 pm" is found in "8:00"."""
    return terms(re.sub(r"[^\d.,:]", " ", figure.text) if figure.kind in ("time", "percent") else figure.text)


def _near(own: frozenset[str], asked: frozenset[str], contexts: Contexts) -> list[Figure]:
    """The figures of the sentences about the claim and the question, the nearest first."""
    best = [*contexts.covering(own, contexts.ranked(own)), *contexts.ranked(own | asked)]
    first = range(len(contexts.sentences))[:20]
    numbers = dict.fromkeys([*best, *contexts.beside(best, 1), *contexts.beside(best, -1), *first])
    return [figure for number in numbers for figure in contexts.sentences[number].figures]

"""Which sections each request shows, and how many cases of each kind it asks for."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, cycle, groupby, islice, takewhile
from math import ceil
from operator import attrgetter

from judged.grounding.documents import Documents, Section
from judged.text.sentences import cut, sentence_spans
from judged.text.words import words

KEPT_PER_REQUEST = 5
_ASKED_PER_REQUEST = 12
"""So that five are kept even when more than half fail their checks."""
_SPARE = 1.2
_MIX = [
    *("fact", "unanswerable", "condition", "table", "follow_up", "situation"),
    *("two_sections", "fact", "table", "condition", "unanswerable", "fact"),
]
_SHOWN = 6000
"""Characters of sections in a request."""
_NEIGHBOURS = 900
"""Characters of sections that are shown together or not at all."""
_PIECE = 1200
"""Characters. A file without blank lines is one section, which is shown in pieces."""
_LEAST_WORDS = 4
_OTHER_TOPICS = 40
_GOLDEN_RATIO = 0.618034
_ROW = re.compile(r"[^:\n]{1,80}: [^\n]*; [^:;\n]{1,80}: [^\n]+")


@dataclass(frozen=True)
class Part:
    sections: tuple[Section, ...]
    wanted: dict[str, int]
    """Cases, by kind."""
    other_topics: tuple[str, ...]
    """Headings of sections that it does not show."""


def is_row(section: Section) -> bool:
    return bool(_ROW.fullmatch(section.text))


def usable(documents: Documents) -> list[Section]:
    """A section with a planted instruction is never shown to the model.

    One of a word or two is: it may say what the next is about, or answer what would seem unanswerable.
    """
    sections = [
        replace(section, text=section.text[start:end])
        for section in documents.sections
        if not section.is_heading and not section.tainted
        for start, end in cut(section.text, (0, len(section.text)), _PIECE)
    ]
    return sections if any(map(_facts, sections)) else []


def _says_something(text: str) -> bool:
    """A row of a price list does so in two words."""
    return len(words(text)) >= _LEAST_WORDS or bool(re.search(r": .*\d", text))


def plan(sections: Sequence[Section], cases: int, seed: int, window: int) -> list[Part]:
    """`window` is the model's, in tokens."""
    shown = min(_SHOWN, window // 2)
    asked = _asked(sections, cases)
    requests = max(1, min(round(asked / _ASKED_PER_REQUEST), cases // KEPT_PER_REQUEST))
    parts = _split(_spread(list(_runs(sections, shown)), requests * shown, seed), requests)
    return [
        Part(part, _mix(part, asked // len(parts) + (number < asked % len(parts))), _others(sections, part))
        for number, part in enumerate(parts)
    ]


def _asked(sections: Sequence[Section], cases: int) -> int:
    """No more than the documents have facts for: the rest would be paid for and dropped as duplicates."""
    most = max(ceil(_SPARE * cases), cases + 2)
    for facts in accumulate(map(_facts, sections)):
        if _SPARE * facts >= most:
            return most
    return ceil(_SPARE * facts)


def _facts(section: Section) -> int:
    """About how many, counting every hundred characters as one in a list of short lines."""
    if not _says_something(section.text):
        return 0
    if is_row(section):
        return min(section.text.count("; "), 3)
    return min(len(sentence_spans(section.text)), 2 + len(section.text) // 100)


def _size(sections: Sequence[Section]) -> int:
    return sum(len(section.with_heading) for section in sections)


def _runs(sections: Sequence[Section], longest: int) -> Iterator[list[Section]]:
    """Neighbours under one heading, since a condition often stands in the paragraph after its rule."""
    for _, topic in groupby(sections, attrgetter("file", "heading")):
        run: list[Section] = []
        for section in topic:
            is_full = run and _size([*run, section]) > min(_NEIGHBOURS, longest)
            # A short line stays with the paragraph that it may be the title of.
            if is_full and (_says_something(run[-1].text) or not _says_something(section.text)):
                yield run
                run = []
            run.append(section)
        yield run


def _spread(runs: list[list[Section]], room: int, seed: int) -> list[list[Section]]:
    """As many as fit, from all over each file. A file that is 100 times as long gets 10 times as many."""
    turns: dict[int, float] = {}
    for _, group in groupby(range(len(runs)), lambda at: runs[at][0].file):
        places = sorted(group, key=lambda at: (0.5 + (at + seed * len(runs)) * _GOLDEN_RATIO) % 1)
        turns |= {at: turn / len(places) ** 0.5 for turn, at in enumerate(places)}
    order = sorted(turns, key=lambda at: (turns[at], (at * _GOLDEN_RATIO) % 1))
    sizes = accumulate(_size(runs[at]) for at in order)
    fitting = sum(1 for _ in takewhile(lambda size: size <= room, sizes))
    return [runs[at] for at in sorted(order[: max(1, fitting)])]


def _split(runs: list[list[Section]], requests: int) -> list[tuple[Section, ...]]:
    """In order, into parts with about as many facts each."""
    weights = [sum(map(_facts, run)) or 1 for run in runs]
    total = sum(weights)
    parts: dict[int, tuple[Section, ...]] = {}
    for run, weight, end in zip(runs, weights, accumulate(weights), strict=True):
        number = int((end - weight / 2) * requests / total)
        parts[number] = (*parts.get(number, ()), *run)
    return list(parts.values())


def _mix(sections: Sequence[Section], cases: int) -> dict[str, int]:
    lacking = {"table": not any(map(is_row, sections)), "two_sections": len(sections) < 2}
    return dict(Counter(islice(cycle(kind for kind in _MIX if not lacking.get(kind)), cases)))


def _others(sections: Sequence[Section], shown: Sequence[Section]) -> tuple[str, ...]:
    own = {section.heading for section in shown}
    topics = [*dict.fromkeys(section.heading for section in sections if section.heading not in own | {""})]
    return tuple(topic[-80:] for topic in topics[:: 1 + len(topics) // _OTHER_TOPICS])
